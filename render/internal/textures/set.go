// Package textures makes the pictures on blocks' faces and the material table
// that shaders find them by. The built-in pictures are painted at start-up from
// recipes.txt; a Minecraft resource pack can replace them. It touches no GPU,
// and its only sibling import is world.
package textures

import (
	"cmp"
	"maps"
	"math/bits"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/yonder/yonder/render/internal/resourcepack"
	"github.com/yonder/yonder/world"
)

// MaxLayers is the most layers that a Set may have.
const MaxLayers = 2048

// Set is every block's look. It is immutable.
type Set struct {
	// Size is the edge of each layer in texels, a power of two.
	Size int
	// MipCount is the number of mip levels, down to one texel.
	MipCount int
	// Layers holds the textures, and then the later frames of those that are animated.
	Layers []Layer
	// Materials is indexed by world.Block.
	Materials []Material

	numbers      map[string]uint16 // Of the layers, by name.
	textureCount int
	revision     int // Of the block table.
	tints        *tintTable
	grown        atomic.Pointer[Set] // The same, with blocks that were registered later.
	growing      sync.Mutex
}

// Layer is one picture, as two RGBA8 planes that each hold every mip level,
// largest first. A texel's albedo is Colour.rgb + Surface.r * tint, which stays
// true when the texels are filtered.
type Layer struct {
	Name string
	// Colour is the part that no climate tints, in sRGB. Unless the layer is
	// Translucent, alpha is 0 in a hole and else 255. A hole holds a colour from round it.
	Colour []byte
	// Surface is linear: the tinted grey, how much the texel glows, and the x
	// and y of its normal, which run along u and v from -1 to 1.
	Surface []byte

	// Translucent layers are blended, and Cloudy ones only near by.
	Translucent, Cloudy bool
	// Holed is set unless every texel is solid.
	Holed bool

	loose              bool
	motion             world.Motion
	later              []Layer // The rest of an animation.
	loopSeconds        float32
	firstLater, frames int // Where the frames that there was room for are in the set, and how many with this one.
}

// Material is how one look is shaded.
type Material struct {
	Layers           [world.SideCount]uint16
	Pictures         []uint16 // The layers of a model's faces.
	Tinted           world.TintClass
	Roughness, Metal uint8
	// Foliage is thin enough to let light through.
	Foliage bool
	// Loose marks a top that has no grain, and may be turned to hide its tiling.
	Loose    bool
	Motion   Motion
	Emission world.RGB
	// Mean is the sRGB colour of the top from far away, in a mild climate.
	Mean  [3]uint8
	Model []world.ModelFace
}

// Builtin returns Yonder's own textures, painting them on the first call.
func Builtin() *Set { return builtin().Current() }

var builtin = sync.OnceValue(paintBuiltin)

func paintBuiltin() *Set {
	book := readRecipes(recipeText)
	return newSet(canvasSize, builtinTints(), func(name string, _ *world.BlockInfo) *picture { return book.paint(name).picture() })
}

// painter makes a built-in texture, for the first look that shows it. It is called from several goroutines.
type painter func(name string, user *world.BlockInfo) *picture

// newSet builds the layers that the block table names.
func newSet(size int, tints *tintTable, draw painter) *Set {
	// Layer 0 is what a block with no faces would show.
	s := &Set{Size: size, Layers: []Layer{{Name: "unknown"}}, numbers: map[string]uint16{"": 0, "unknown": 0}, tints: tints}
	s.grow(draw)
	return s
}

// Current returns the set with every block that has been registered so far.
func (s *Set) Current() *Set {
	if newest := cmp.Or(s.grown.Load(), s); newest.revision == world.TableRevision() {
		return newest
	}
	s.growing.Lock()
	defer s.growing.Unlock()
	old := cmp.Or(s.grown.Load(), s)
	if old.revision != world.TableRevision() {
		grown := &Set{Size: old.Size, Layers: slices.Clone(old.Layers[:old.textureCount]), numbers: maps.Clone(old.numbers), tints: old.tints}
		grown.grow(nil)
		s.grown.Store(grown)
	}
	return cmp.Or(s.grown.Load(), s)
}

// grow describes every look, and adds the layers that the set lacks. Only built-in ones need draw.
func (s *Set) grow(draw painter) {
	users := map[uint16]*world.BlockInfo{0: world.Air.Info()}
	s.revision = world.TableRevision()
	s.Materials = make([]Material, world.LookCount())
	for b := range s.Materials {
		s.numberLayers(world.Block(b), users)
	}
	for s.Size < s.sizeWanted() {
		s.double()
	}
	s.MipCount = bits.Len(uint(s.Size))
	inParallel(len(s.Layers), func(i int) {
		if l := &s.Layers[i]; l.Colour == nil {
			*l = s.drawLayer(l.Name, users[uint16(i)], draw)
		}
	})
	for b := range s.Materials {
		s.describe(world.Block(b))
	}
	s.textureCount = len(s.Layers)
	s.addFrames()
}

func inParallel(count int, work func(i int)) {
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() {
			for i := first; i < count; i += workers {
				work(i)
			}
		})
	}
	group.Wait()
}

// numberLayers finds a look's layers, and notes it as the user of those that are new.
func (s *Set) numberLayers(b world.Block, users map[uint16]*world.BlockInfo) {
	info, m := b.Info(), &s.Materials[b]
	number := func(name string) uint16 {
		n, seen := s.numbers[name]
		if !seen {
			n = uint16(len(s.Layers))
			s.numbers[name], users[n], s.Layers = n, info, append(s.Layers, Layer{Name: name})
		}
		return n
	}
	for side, name := range &info.Textures {
		if side > 0 && name == info.Textures[side-1] {
			m.Layers[side] = m.Layers[side-1]
		} else {
			m.Layers[side] = number(name)
		}
	}
	if m.Model = info.Model; m.Model != nil {
		for _, name := range info.Pictures {
			m.Pictures = append(m.Pictures, number(name))
		}
	}
}

func unturned(name string) string { return strings.ReplaceAll(name, world.TurnedSuffix, "") }

// sizeWanted returns the edge that the registered textures deserve.
func (s *Set) sizeWanted() (widest int) {
	for _, l := range s.Layers {
		if source := world.RegisteredTexture(l.Name); source != nil {
			widest = max(widest, source.Rect.Dx())
		}
	}
	return min(widest, resourcepack.MaxSize)
}

// double gives each layer a mip of twice the edge, with its texels repeated.
func (s *Set) double() {
	s.Layers, s.Size = doubled(s.Layers, s.Size), 2*s.Size
}

func doubled(layers []Layer, size int) []Layer {
	layers = slices.Clone(layers)
	for i := range layers {
		l := &layers[i]
		if l.Colour == nil {
			continue
		}
		for _, plane := range []*[]byte{&l.Colour, &l.Surface} {
			top := make([]byte, 0, 16*size*size+len(*plane))
			for at := range 4 * size * size {
				top = append(top, (*plane)[4*(at/(4*size)*size+at%(2*size)/2):][:4]...)
			}
			*plane = append(top, *plane...)
		}
		l.later = doubled(l.later, size)
	}
	return layers
}

func (s *Set) drawLayer(name string, user *world.BlockInfo, draw painter) Layer {
	var p *picture
	if source := world.RegisteredTexture(unturned(name)); source != nil {
		role := imageRole{tinted: user.Tinted != world.TintNone, glowing: user.Emission != world.RGB{}, holed: true, blended: user.Translucent}
		p = role.animate(resourcepack.Evenly(source, world.TextureFrameTicks), s.Size)
	} else {
		p = draw(unturned(name), user)
	}
	if p.size < s.Size {
		p = p.enlarged(s.Size)
	}
	for range strings.Count(name, world.TurnedSuffix) {
		p = p.turned()
	}
	l := p.layer(name, user.Translucent)
	l.Cloudy, l.motion = user.Cloudy, user.Motion
	return l
}

func (s *Set) describe(b world.Block) {
	info, m := b.Info(), &s.Materials[b]
	m.Tinted, m.Emission = info.Tinted, info.Emission
	m.Roughness, m.Metal = unorm(info.Roughness), unorm(info.Metal)
	m.Foliage = info.Shape == world.ShapeCross || info.Layer == world.Cutout && (info.Tinted != world.TintNone || info.Motion == world.Rustle)
	switch m.Motion = Motion(info.Motion); {
	case s.Layers[m.Layers[world.East]].later != nil && info.Motion != world.Flicker && info.Layer != world.Water:
		// The animation is motion enough. But a flame keeps its first frame's outline, and water shows no texture.
		m.Motion = Motion(world.Still)
	case info.Motion == world.Sway && strings.Contains(b.State(), "half=upper"):
		m.Motion = swayOnStalk
	}
	m.Loose = s.Layers[m.Layers[world.Up]].loose
	for i, v := range s.MeanColour(b, world.Up, world.MildTint) {
		m.Mean[i] = encodeSRGB(v)
	}
}

// MipRange returns where a mip level lies in a layer's planes, and its edge.
func (s *Set) MipRange(level int) (offsetBytes, endBytes, edgeTexels int) {
	for l := range level + 1 {
		edgeTexels = s.Size >> l
		offsetBytes, endBytes = endBytes, endBytes+4*edgeTexels*edgeTexels
	}
	return offsetBytes, endBytes, edgeTexels
}

// MeanColour returns the albedo of one side of a block, seen from far away.
func (s *Set) MeanColour(b world.Block, side world.Face, tint world.Tint) world.RGB {
	layer := &s.Layers[s.Materials[b].Layers[side]]
	return layer.albedo(len(layer.Colour)-4, s.tints[b.Info().Tinted][tint])
}

func (l *Layer) albedo(offsetBytes int, tint world.RGB) (c world.RGB) {
	for i := range c {
		c[i] = linearOf[l.Colour[offsetBytes+i]] + float32(l.Surface[offsetBytes])/255*tint[i]
	}
	return c
}
