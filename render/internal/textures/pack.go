package textures

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/bits"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/archive"
)

// The limits on a pack's images. The sharpest packs are 1,024 texels wide.
const (
	MaxImageBytes  = 32 << 20
	MaxImageWidth  = 2048
	MaxImageTexels = 1 << 25 // An animation's frames count together.
	// MaxSize is the largest edge that a layer is given. Sharper images are scaled down.
	MaxSize = 64
)

// PackError reports a pack that cannot be used, or one image that was left out of it.
type PackError struct {
	Pack string `json:"pack"`
	// Image is the file within the pack, if only that is at fault.
	Image string `json:"image,omitempty"`
	Cause error  `json:"-"`
}

func (e *PackError) Error() string {
	if e.Image != "" {
		return fmt.Sprintf("texture pack %s: left out %s: %v", e.Pack, e.Image, e.Cause)
	}
	return fmt.Sprintf("texture pack %s: %v", e.Pack, e.Cause)
}

func (e *PackError) Unwrap() error { return e.Cause }

// Problem describes the error for a user.
func (e *PackError) Problem() (code, expected, hint string, badInput bool) {
	if e.Image != "" {
		return "texture-invalid", fmt.Sprintf("a square PNG, or a strip of squares, at most %d texels wide", MaxImageWidth),
			"save the image again, or delete it to keep the built-in one", true
	}
	return "texture-pack-invalid", "a folder, zip or tarball with PNG files in assets/minecraft/textures/block",
		"name a Java Edition resource pack in texture_pack, or clear that setting", true
}

// imageFolders are where a pack's images may be. Before 1.13 the last folder was called blocks.
var imageFolders = []string{"assets/minecraft/textures/block", "assets/minecraft/textures/blocks"}

// packDepth is how many folders down a pack may lie, as in a zip of .minecraft.
const packDepth = 4

var errChangesNothing = errors.New("it changes no texture, as none of its images is named after a block that Yonder draws")

// otherNames are the files that serve for a texture that a pack does not have by its own name.
var otherNames = map[string]string{
	"short_grass": "grass", "dirt_path_top": "grass_path_top", "dirt_path_side": "grass_path_side",
	"torch_side": "torch", "soul_torch_side": "soul_torch", "copper_torch_side": "copper_torch", "redstone_torch_side": "redstone_torch",
}

// pack is a resource pack while it is read.
type pack struct {
	path   string
	files  fs.FS
	images map[string]string // From a texture's name to its file.

	mutex   sync.Mutex
	skipped map[string]error
	used    bool // One of its images is in the set.
}

// LoadPack returns the built-in textures with those of a Minecraft resource
// pack laid over them. A texture that the pack lacks stays built in, and so does
// one that cannot be read, which is listed in skipped, as is a pack that changes
// nothing. An animation shows its first frame. Every error is a *PackError.
func LoadPack(packPath string) (set *Set, skipped []error, err error) {
	files, err := archive.Open(packPath)
	if err != nil {
		return nil, nil, &PackError{Pack: packPath, Cause: err}
	}
	defer files.Close()
	roots := archive.Find(files, ".", packDepth, func(dir string) bool { return len(imagesUnder(files, dir)) > 0 })
	if len(roots) == 0 {
		return nil, nil, &PackError{Pack: packPath, Cause: cmp.Or(files.Nested(), errors.New("it holds no block textures"))}
	}
	for _, other := range roots[1:] {
		skipped = append(skipped, &PackError{Pack: packPath, Cause: fmt.Errorf("it holds several packs: %q is used, and %q is not", roots[0], other)})
	}
	p := &pack{path: packPath, files: files, skipped: map[string]error{}}
	p.listImages(roots[0])
	set = p.load()
	for _, file := range slices.Sorted(maps.Keys(p.skipped)) {
		skipped = append(skipped, &PackError{packPath, file, p.skipped[file]})
	}
	if !p.used && len(p.skipped) == 0 {
		skipped = append(skipped, &PackError{Pack: packPath, Cause: errChangesNothing})
	}
	return set, skipped, nil
}

// imagesUnder returns the files of a pack's block textures, by their names in lower case.
func imagesUnder(files fs.FS, root string) map[string]string {
	images := map[string]string{}
	for _, folder := range slices.Backward(imageFolders) {
		// Capitals sort first, so that a name as the game spells it comes last, and wins.
		entries, _ := fs.ReadDir(files, path.Join(root, folder)) // Most packs have only one of them.
		for _, entry := range entries {
			if name, isPNG := strings.CutSuffix(strings.ToLower(entry.Name()), ".png"); isPNG && !strings.HasPrefix(name, ".") {
				images[name] = path.Join(root, folder, entry.Name())
			}
		}
	}
	return images
}

func (p *pack) listImages(root string) {
	p.images = imagesUnder(p.files, root)
	for name, other := range otherNames {
		if p.images[name] == "" && p.images[other] != "" {
			p.images[name] = p.images[other]
		}
	}
}

func (p *pack) load() *Set {
	widest := canvasSize
	for _, layer := range Builtin().Layers {
		if file := p.images[layer.Name]; file != "" && !strings.HasSuffix(layer.Name, world.TurnedSuffix) {
			if width, err := measureImage(p.files, file); err == nil {
				widest = max(widest, width)
			}
		}
	}
	size, book := min(1<<bits.Len(uint(widest-1)), MaxSize), readRecipes(recipeText)
	return newSet(size, func(name string) *picture {
		builtin := book.paint(name)
		if replaced := p.replacement(name, builtin, size); replaced != nil {
			return replaced
		}
		return builtin.picture().enlarged(size)
	})
}

// replacement returns the pack's own picture, or nil. The built-in canvas says
// whether the texture is one that is tinted, glows or has holes.
func (p *pack) replacement(name string, builtin *canvas, size int) *picture {
	role := roleOf(builtin)
	// Packs draw the turf on the side of a grass block in a tinted image of its own.
	if name != "grass_block_side" {
		return p.read(name, role, size)
	}
	side := p.read(name, imageRole{}, size)
	if turf := p.read(name+"_overlay", imageRole{tinted: true, holed: true}, size); side != nil && turf != nil {
		for i, t := range turf.texels {
			if t[cover] > 0 {
				side.texels[i] = t
			}
		}
	}
	return side
}

func (p *pack) read(name string, role imageRole, size int) *picture {
	file := p.images[name]
	if file == "" {
		return nil
	}
	frame, err := readFirstFrame(p.files, file, size)
	if p.note(file, err); err != nil {
		return nil
	}
	return role.picture(frame)
}

func (p *pack) note(file string, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if err != nil {
		p.skipped[file] = err
	} else {
		p.used = true
	}
}
