package textures

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/bits"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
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
	return "texture-pack-invalid", "a folder or a zip with PNG files in assets/minecraft/textures/block",
		"name a Java Edition resource pack in texture_pack, or clear that setting", true
}

// imageFolders are where the images may be, in a pack or in a zip of its
// folder. Before 1.13 the last folder was called blocks.
var imageFolders = []string{
	"assets/minecraft/textures/block", "assets/minecraft/textures/blocks",
	"*/assets/minecraft/textures/block", "*/assets/minecraft/textures/blocks",
}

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
}

// LoadPack returns the built-in textures with those of a Minecraft resource
// pack laid over them. A texture that the pack lacks stays built in, and so does
// one that cannot be read, which is listed in skipped. An animation shows its
// first frame. Every error is a *PackError.
func LoadPack(packPath string) (set *Set, skipped []error, err error) {
	p := &pack{path: packPath, images: map[string]string{}, skipped: map[string]error{}}
	info, err := os.Stat(packPath)
	switch {
	case err != nil:
		return nil, nil, &PackError{Pack: packPath, Cause: errors.Unwrap(err)}
	case info.IsDir():
		p.files = os.DirFS(packPath)
	case !info.Mode().IsRegular():
		return nil, nil, &PackError{Pack: packPath, Cause: errors.New("it is neither a folder nor a file")}
	default:
		archive, err := zip.OpenReader(packPath)
		if err != nil {
			return nil, nil, &PackError{Pack: packPath, Cause: err}
		}
		defer archive.Close()
		p.files = archive
	}
	if p.listImages(); len(p.images) == 0 {
		return nil, nil, &PackError{Pack: packPath, Cause: errors.New("it holds no block textures")}
	}
	set = p.load()
	for _, file := range slices.Sorted(maps.Keys(p.skipped)) {
		skipped = append(skipped, &PackError{packPath, file, p.skipped[file]})
	}
	return set, skipped, nil
}

func (p *pack) listImages() {
	for _, folder := range imageFolders {
		files, _ := fs.Glob(p.files, folder+"/*") // The pattern is well formed.
		for _, file := range files {
			name, isPNG := strings.CutSuffix(strings.ToLower(path.Base(file)), ".png")
			if _, seen := p.images[name]; isPNG && !seen && !strings.HasPrefix(name, ".") {
				p.images[name] = file
			}
		}
	}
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
	if err != nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.skipped[file] = err
		return nil
	}
	return role.picture(frame)
}
