// Package anvil reads Minecraft Java Edition worlds, from 1.2 onwards. It never
// writes to one, and trusts nothing in one. docs/import.md lists its limits.
package anvil

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yonder/yonder/world"
)

// Overworld is the default dimension.
const Overworld = "overworld"

// Source is one dimension of a world. Any goroutine may read it.
type Source struct {
	// Dimension is "overworld", "the_nether", "the_end" or "namespace:name".
	Dimension string
	// Tiles covers every region file.
	Tiles []Tile
	// Spawn is from level.dat, and nil if that does not put it in this dimension.
	Spawn *world.Pos
	// Seed is from level.dat too, and nil if that has none. It tells worlds apart.
	Seed *int64

	name    string // As the user gave it.
	files   fs.FS
	archive io.Closer
	saveDir string // In files.
}

// Open finds the region files of a dimension under a path. An empty dimension
// means the one that the path names, or else the overworld.
func Open(name, dimension string) (*Source, error) {
	s := &Source{name: name}
	if err := s.open(dimension); err != nil {
		s.Close()
		err.Source = name
		return nil, err
	}
	return s, nil
}

// Close releases the source.
func (s *Source) Close() {
	if s.archive != nil {
		_ = s.archive.Close() // It was only read.
	}
}

// fromRoot splits a path into its file system and its name there. The whole
// path is kept, as the folders above a source name its dimension.
func fromRoot(name string) (fs.FS, string, error) {
	absolute, err := filepath.Abs(name)
	volume := filepath.VolumeName(absolute) + string(filepath.Separator)
	return os.DirFS(volume), path.Clean(filepath.ToSlash(strings.TrimPrefix(absolute, volume))), err
}

func (s *Source) open(dimension string) *Error {
	stat, err := os.Stat(s.name)
	if err != nil {
		return unreadable(errors.Unwrap(err))
	}
	var at string
	if s.files, at, err = fromRoot(s.name); err != nil {
		return unreadable(err)
	}
	switch extension := strings.ToLower(path.Ext(at)); {
	case stat.IsDir():
		return s.openFolder(at, dimension)
	case !stat.Mode().IsRegular():
		return unreadable(errors.New("it is neither a file nor a folder"))
	case extension == ".mcworld":
		return bedrock()
	case extension == ".mcr":
		return mcRegion()
	case extension == ".mca":
		return s.openRegion(at, stat.Size(), dimension)
	case path.Base(at) == "level.dat":
		return s.openFolder(path.Dir(at), dimension)
	}
	archive, err := zip.OpenReader(s.name)
	if err != nil {
		return unreadable(fmt.Errorf("it is not a region file, and as a zip: %w", err))
	}
	s.files, s.archive = archive, archive
	return s.openFolder(".", dimension)
}

func (s *Source) openFolder(dir, dimension string) *Error {
	dir, err := findSave(s.files, dir)
	if err != nil {
		return err
	}
	found, err := findDimensions(s.files, dir)
	if err != nil {
		return err
	}
	regionDir, err := s.choose(found, dimension)
	if err != nil {
		return err
	}
	for _, file := range regionFiles(s.files, regionDir) {
		s.Tiles = append(s.Tiles, file.tiles()...)
	}
	return nil
}

func (s *Source) openRegion(name string, size int64, dimension string) *Error {
	dir := path.Dir(name)
	if err := refuseNonTerrain(dir); err != nil {
		return err
	}
	own, _ := dimensionAt(dir)
	if _, err := s.choose(foundDimensions{map[string]string{own: dir}, own}, dimension); err != nil {
		return err
	}
	file, named := regionNamed(name, size)
	if !named {
		file.x, file.z = s.regionFromChunks(file)
	}
	s.Tiles = file.tiles()
	return nil
}

// choose picks one of the dimensions found, and returns its region folder.
func (s *Source) choose(found foundDimensions, wanted string) (string, *Error) {
	s.Dimension = found.resolve(wanted)
	dir, present := found.regionDirs[s.Dimension]
	if !present {
		names := slices.Sorted(maps.Keys(found.regionDirs))
		return "", &Error{Code: CodeNoDimension, Cause: fmt.Sprintf("it has no region files for the dimension %q", s.Dimension),
			Expected: "one of: " + strings.Join(names, ", "), Hint: "add --dimension " + names[0]}
	}
	_, s.saveDir = dimensionAt(dir)
	s.readLevel()
	return dir, nil
}

// regionFromChunks places a renamed region file by what its first sound chunk says.
func (s *Source) regionFromChunks(file regionFile) (x, z int32) {
	r := s.NewReader()
	for _, tile := range file.tiles() {
		r.Load(tile)
		for slot := range TileSlots {
			if chunk, err := r.Decode(slot); chunk != nil && err == nil {
				return chunk.claimedX >> regionShift, chunk.claimedZ >> regionShift
			}
		}
	}
	return 0, 0
}

// RefuseInside refuses a folder to write to that lies within the part of the Minecraft save that was named.
func (s *Source) RefuseInside(dir string) error {
	_, target, err := fromRoot(dir)
	if err != nil {
		return err
	}
	_, given, _ := fromRoot(s.name) // It worked in Open.
	within := func(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }
	// Both must hold it: a folder of saves, or the one above a loose region folder, may be anybody's.
	if s.archive != nil || !within(target, given) || !within(target, s.saveDir) {
		return nil
	}
	return &Error{Code: CodeInsideSource, Source: s.name, Cause: "the new world would lie inside the Minecraft save, which is never written to",
		Expected: "a folder outside the source", Hint: "name another folder with --world"}
}

// RefuseEmpty refuses a source with no finished chunk, and counts what it does have.
func (s *Source) RefuseEmpty() error {
	var counts Counts
	var example string
	r := s.NewReader()
	// The largest files are the likeliest to end the search at once.
	for _, tile := range slices.SortedStableFunc(slices.Values(s.Tiles), func(a, b Tile) int { return cmp.Compare(b.SizeBytes, a.SizeBytes) }) {
		r.Load(tile)
		for slot := range TileSlots {
			switch chunk, err := r.Decode(slot); {
			case err != nil:
				counts.Damaged++
				example = cmp.Or(example, "; "+r.Damage(slot, err).String())
			case chunk == nil:
			case chunk.Finished:
				return nil
			default:
				counts.Unfinished++
			}
		}
	}
	return &Error{Code: CodeNoFinishedChunk, Source: s.name, Counts: &counts,
		Cause:    fmt.Sprintf("it has no finished chunk: %d are unfinished and %d damaged%s", counts.Unfinished, counts.Damaged, example),
		Expected: "at least one chunk that the game has finished generating", Hint: "visit the land in Minecraft, save, and import it again"}
}
