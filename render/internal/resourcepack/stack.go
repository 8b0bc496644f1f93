// Package resourcepack reads Minecraft Java resource packs and mod jars, laid one over
// another: their images and animations, and their block states and models. It touches no GPU.
package resourcepack

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/yonder/yonder/world/archive"
)

const (
	// MaxPacks bounds a stack. The largest mod collections have about 500 jars.
	MaxPacks = 1024
	// packDepth is how many folders down a pack may lie, as in a zip of .minecraft.
	packDepth = 4
	// Vanilla is the game's own namespace.
	Vanilla = "minecraft"
)

// Error reports a pack that cannot be used, or one file that was left out of it.
type Error struct {
	Pack string `json:"pack"`
	// Image is the file within the pack, if only that is at fault.
	Image string `json:"image,omitempty"`
	Cause error  `json:"-"`
}

func (e *Error) Error() string {
	if e.Image != "" {
		return fmt.Sprintf("texture pack %s: left out %s: %v", e.Pack, e.Image, e.Cause)
	}
	return fmt.Sprintf("texture pack %s: %v", e.Pack, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Problem describes the error for a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	switch strings.ToLower(path.Ext(e.Image)) {
	case "":
		return "texture-pack-invalid", "a folder, zip, jar or tarball with PNG files in assets/minecraft/textures/block, or a folder of mod jars",
			"name a Java Edition resource pack in texture_pack, or clear that setting", true
	case ".png":
		return "texture-invalid", fmt.Sprintf("a square PNG, or a strip of squares, at most %d texels wide", MaxImageWidth),
			"save the image again, or delete it to keep the built-in one", true
	}
	return "model-invalid", "a block state, model or animation as the game reads it", "mend the file, or delete it to keep the built-in look", true
}

type pack struct {
	path, root string
	files      *archive.Archive
	// game is set for the game's own jar, whose models only say what Yonder has built in.
	game bool
}

// File is one file of a pack. The zero value is none.
type File struct {
	pack *pack
	name string
}

// Exists reports whether there is such a file.
func (f File) Exists() bool { return f.pack != nil }

// Stack is several packs, of which the first to have a file supplies it. Any goroutine may read it.
type Stack struct {
	packs []*pack
	notes []error

	mutex   sync.Mutex
	skipped map[File]error
	models  map[string]*modelFile
}

// Open opens packs, each a folder, an archive or a folder of mod jars. An error is an *Error.
func Open(paths ...string) (*Stack, error) {
	s := &Stack{skipped: map[File]error{}, models: map[string]*modelFile{}}
	for _, name := range paths {
		if err := s.add(name, true); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// Close releases the packs' files.
func (s *Stack) Close() {
	for _, p := range s.packs {
		p.files.Close()
	}
}

func (s *Stack) add(name string, mayHoldJars bool) error {
	if len(s.packs) == MaxPacks {
		return &Error{Pack: name, Cause: fmt.Errorf("there are more than %d packs", MaxPacks)}
	}
	files, err := archive.Open(name)
	if err != nil {
		return &Error{Pack: name, Cause: err}
	}
	roots := archive.Find(files, ".", packDepth, func(dir string) bool { return holdsBlocks(files, dir) })
	if len(roots) == 0 {
		defer files.Close()
		if nested := files.Nested(); nested != nil || !mayHoldJars || !s.addJars(name, files) {
			return &Error{Pack: name, Cause: cmp.Or(nested, errors.New("it holds no block textures"))}
		}
		return nil
	}
	for _, other := range roots[1:] {
		s.notes = append(s.notes, &Error{Pack: name, Cause: fmt.Errorf("it holds several packs: %q is used, and %q is not", roots[0], other)})
	}
	_, err = fs.Stat(files, path.Join(roots[0], "version.json"))
	s.packs = append(s.packs, &pack{path: name, root: roots[0], files: files, game: err == nil})
	return nil
}

// addJars adds the mods in a folder, and reports whether any has blocks.
func (s *Stack) addJars(folder string, files fs.FS) bool {
	before := len(s.packs)
	for _, entry := range entries(files, ".") {
		if strings.EqualFold(path.Ext(entry), ".jar") {
			if err := s.add(filepath.Join(folder, entry), false); err != nil {
				s.notes = append(s.notes, err)
			}
		}
	}
	return len(s.packs) > before
}

// entries lists a folder that a pack need not have, without its hidden files.
func entries(files fs.FS, folder string) (names []string) {
	list, _ := fs.ReadDir(files, folder)
	for _, entry := range list {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

func holdsBlocks(files fs.FS, root string) bool {
	for _, namespace := range entries(files, path.Join(root, "assets")) {
		for _, folder := range []string{"textures/block", "textures/blocks", "textures/colormap", "blockstates", "models/block"} {
			if len(entries(files, path.Join(root, "assets", namespace, folder))) > 0 {
				return true
			}
		}
	}
	return false
}

// split returns the parts of a name such as "mod:block/ruby". With no namespace it is the game's.
func split(id string) (namespace, name string) {
	if namespace, name, found := strings.Cut(strings.ToLower(id), ":"); found {
		return cmp.Or(namespace, Vanilla), name
	}
	return Vanilla, strings.ToLower(id)
}

// find returns the file for a name in a folder such as "models". Each pack is asked for all the names before the next is.
func (s *Stack) find(folder, ending string, ids ...string) File {
	for _, p := range s.packs {
		for _, id := range ids {
			namespace, name := split(id)
			// A name that climbs out of the pack is no valid path, and so is not found.
			file := "assets/" + namespace + "/" + folder + "/" + name + ending
			if !fs.ValidPath(file) {
				continue
			}
			if _, err := fs.Stat(p.files, path.Join(p.root, file)); err == nil {
				return File{p, path.Join(p.root, file)}
			}
		}
	}
	return File{}
}

// Texture returns the first image with one of the names, such as "block/stone".
func (s *Stack) Texture(ids ...string) File { return s.find("textures", ".png", ids...) }

// modBlocks returns the names of the blocks that have states outside the game's namespace, in order.
func (s *Stack) modBlocks() []string {
	names := map[string]bool{}
	for _, p := range s.packs {
		for _, namespace := range entries(p.files, path.Join(p.root, "assets")) {
			for _, file := range entries(p.files, path.Join(p.root, "assets", namespace, "blockstates")) {
				if name, isJSON := strings.CutSuffix(strings.ToLower(namespace+":"+file), ".json"); isJSON && !strings.EqualFold(namespace, Vanilla) {
					names[name] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Skip notes that a file was left out. Its first cause is kept.
func (s *Stack) Skip(f File, cause error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.skipped[f] == nil {
		s.skipped[f] = cause
	}
}

// Skipped names whatever has been left out so far, each as an *Error.
func (s *Stack) Skipped() []error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	all := slices.Clone(s.notes)
	for _, f := range slices.SortedFunc(maps.Keys(s.skipped), func(a, b File) int {
		return cmp.Or(cmp.Compare(a.pack.path, b.pack.path), cmp.Compare(a.name, b.name))
	}) {
		all = append(all, &Error{f.pack.path, f.name, s.skipped[f]})
	}
	return all
}
