package textures

import (
	"errors"
	"image"
	"image/color"
	"math/bits"
	"strings"
	"sync/atomic"

	"github.com/yonder/yonder/render/internal/resourcepack"
	"github.com/yonder/yonder/world"
)

var errChangesNothing = errors.New("it changes no texture, as none of its images is named after a block that Yonder draws")

// otherNames are the files that serve for a texture that a pack does not have by its own name.
var otherNames = map[string]string{
	"short_grass": "grass", "dirt_path_top": "grass_path_top", "dirt_path_side": "grass_path_side",
	"torch_side": "torch", "soul_torch_side": "soul_torch", "copper_torch_side": "copper_torch", "redstone_torch_side": "redstone_torch",
}

// pack is a stack of resource packs while its textures are read.
type pack struct {
	*resourcepack.Stack
	renamed map[string]string
	tints   tintTable
	mapped  [world.TintClassCount]bool // The classes that have a colour map.
	used    atomic.Bool                // Something of the packs is in the set.
}

// LoadPack returns the built-in textures with those of Minecraft resource packs
// laid over them, the first on top. A texture that the packs lack stays built in,
// and so does one that cannot be read, which is listed in skipped, as are packs
// that change nothing. Every error is a *resourcepack.Error.
func LoadPack(paths ...string) (set *Set, skipped []error, err error) {
	stack, err := resourcepack.Open(paths...)
	if err != nil {
		return nil, nil, err
	}
	defer stack.Close()
	p := &pack{Stack: stack, renamed: stack.Renamed(), tints: *builtinTints()}
	p.readColourMap(world.TintGrass, "colormap/grass")
	p.readColourMap(world.TintFoliage, "colormap/foliage")
	set = p.load()
	if skipped = stack.Skipped(); !p.used.Load() && len(skipped) == 0 && !stack.HasBlocks() {
		skipped = append(skipped, &resourcepack.Error{Pack: strings.Join(paths, ", "), Cause: errChangesNothing})
	}
	return set, skipped, nil
}

// RegisterBlocks puts the packs' models, and the blocks of any mods among them, in the block table.
func RegisterBlocks(paths ...string) (skipped []error, err error) {
	stack, err := resourcepack.Open(paths...)
	if err != nil {
		return nil, err
	}
	defer stack.Close()
	book := readRecipes(recipeText)
	stack.Register(func(name string) image.Image {
		if _, shown := builtin().numbers[name]; !shown {
			return nil
		}
		return book.paint(name).image()
	})
	return stack.Skipped(), nil
}

// image returns the canvas as a pack would hold it, with its tinted texels grey.
func (c *canvas) image() image.Image {
	square := image.NewNRGBA(image.Rect(0, 0, canvasSize, canvasSize))
	for i, t := range c.picture().texels {
		square.SetNRGBA(i%canvasSize, i/canvasSize,
			color.NRGBA{encodeSRGB(t[red] + t[tintedGrey]), encodeSRGB(t[green] + t[tintedGrey]), encodeSRGB(t[blue] + t[tintedGrey]), unorm(t[cover])})
	}
	return square
}

// file returns the packs' image for a built-in texture. Before 1.13 its folder was called blocks.
func (p *pack) file(name string) resourcepack.File {
	ids := []string{"block/" + name, "blocks/" + name}
	if other := otherNames[name]; other != "" {
		ids = append(ids, "block/"+other, "blocks/"+other)
	}
	if renamed := p.renamed[name]; renamed != "" {
		ids = append(ids, renamed)
	}
	return p.Texture(ids...)
}

// readColourMap takes a class's tints from a triangle that is hottest on the left and wettest at the top.
func (p *pack) readColourMap(class world.TintClass, id string) {
	colours := p.Read(p.Texture(id))
	if colours == nil {
		return
	}
	p.used.Store(true)
	p.mapped[class] = true
	last := float64(colours.Strip.Bounds().Dx() - 1)
	for tint := range p.tints[class] {
		// A mild climate, of warmth 8, has the game's temperature of 0.75.
		warmth, wetness := float64(tint>>4), float64(tint&15)/15
		temperature := min(warmth/8*0.75, 0.75+(warmth-8)/7*0.25)
		c := color.NRGBAModel.Convert(colours.Strip.At(int((1-temperature)*last), int((1-temperature*wetness)*last))).(color.NRGBA)
		p.tints[class][tint] = world.RGB{linearOf[c.R], linearOf[c.G], linearOf[c.B]}
	}
}

func (p *pack) load() *Set {
	widest := canvasSize
	for name := range builtin().numbers {
		if file := p.file(name); file.Exists() {
			if width, err := file.Width(); err == nil {
				widest = max(widest, width)
			}
		}
	}
	size, book := min(1<<bits.Len(uint(widest-1)), resourcepack.MaxSize), readRecipes(recipeText)
	tints := p.tints
	return newSet(size, &tints, func(name string, user *world.BlockInfo) *picture {
		builtin := book.paint(name)
		role := roleOf(builtin)
		if p.mapped[user.Tinted] {
			role.mildTint = p.tints[user.Tinted][world.MildTint]
		}
		if replaced := p.replacement(name, role, size); replaced != nil {
			return replaced
		}
		return builtin.picture()
	})
}

// replacement returns the packs' own picture, or nil.
func (p *pack) replacement(name string, role imageRole, size int) *picture {
	// Packs draw the turf on the side of a grass block in a tinted image of its own.
	if name != "grass_block_side" {
		return p.read(name, role, size)
	}
	side := p.read(name, imageRole{}, size)
	if turf := p.read(name+"_overlay", imageRole{tinted: true, holed: true, mildTint: role.mildTint}, size); side != nil && turf != nil {
		for i, t := range turf.texels {
			if t[cover] > 0 {
				side.texels[i] = t
			}
		}
	}
	return side
}

func (p *pack) read(name string, role imageRole, size int) *picture {
	a := p.Read(p.file(name))
	if a == nil {
		return nil
	}
	p.used.Store(true)
	return role.animate(a, size)
}
