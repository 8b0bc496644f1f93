// Package anvil reads Minecraft Java Edition worlds, from 1.2 onwards. It never
// writes to one, and trusts nothing in one. docs/import.md lists its limits.
package anvil

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/archive"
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
	// Seed tells worlds apart. It is nil if the save does not say.
	Seed *int64
	// Skipped names the files that may have held something, and are not used.
	Skipped []SkippedFile

	name    string // As the user gave it.
	files   fs.FS
	archive *archive.Archive // Nil unless the source is a zip or a tarball.
	// These are in files.
	given, saveDir, regionDir string
	modBlocks                 modBlocks
}

// Open finds the region files of a dimension under a path. An empty dimension
// means the one that the path names, or else the overworld. The path may go on
// into an archive, as in backup.zip/saves/Survival.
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

// fromRoot splits an absolute path into its volume and its name there.
func fromRoot(absolute string) (volume, name string) {
	volume = filepath.VolumeName(absolute) + string(filepath.Separator)
	return volume, path.Clean(filepath.ToSlash(strings.TrimPrefix(absolute, volume)))
}

// splitAtFile returns the file that a path runs through, if there is one, and the rest of the path.
func splitAtFile(absolute string) (file, within string) {
	for file, within = absolute, "."; file != filepath.Dir(file); file, within = filepath.Dir(file), path.Join(filepath.Base(file), within) {
		if stat, err := os.Stat(file); err == nil && stat.Mode().IsRegular() {
			return file, within
		}
	}
	return absolute, "."
}

func (s *Source) open(dimension string) *Error {
	absolute, err := filepath.Abs(s.name)
	if err != nil {
		return unreadable(err)
	}
	absolute, within := splitAtFile(absolute)
	stat, err := os.Stat(absolute)
	if err != nil {
		return unreadable(errors.Unwrap(err))
	}
	// The whole path is kept, as the folders above a source name its dimension.
	volume, at := fromRoot(absolute)
	if s.files, err = archive.Open(volume); err != nil {
		return unreadable(err)
	}
	s.given = at
	switch extension := strings.ToLower(path.Ext(at)); {
	case stat.IsDir():
		return s.openFolder(at, folderDepth, dimension)
	case !stat.Mode().IsRegular():
		return unreadable(errors.New("it is neither a file nor a folder"))
	case extension == ".mcworld":
		return bedrock()
	case extension == ".mcr":
		return mcRegion()
	case extension == ".mca":
		return s.openRegion(at, stat, dimension)
	case isNamed(at, levelName):
		return s.openFolder(path.Dir(at), 0, dimension)
	}
	return s.openArchive(absolute, within, dimension)
}

func (s *Source) openArchive(file, dir, dimension string) *Error {
	var err error
	if s.archive, err = archive.Open(file); err != nil {
		return badArchive(err)
	}
	s.files, s.given = s.archive, dir
	refused := s.openFolder(dir, archiveDepth, dimension)
	if refused != nil && refused.Code == CodeNoRegions {
		if err := s.archive.Nested(); err != nil {
			return badArchive(err)
		}
	}
	return refused
}

func (s *Source) openFolder(dir string, depth int, dimension string) *Error {
	dir, err := s.findSave(dir, depth)
	if err != nil {
		return err
	}
	found, err := findDimensions(s.files, dir)
	if err != nil {
		return err
	}
	if err := s.choose(found, dimension); err != nil {
		return err
	}
	files, skipped, listErr := regionFiles(s.files, s.regionDir)
	if listErr != nil {
		return unreadable(listErr)
	}
	for _, file := range files {
		s.Tiles = append(s.Tiles, file.tiles()...)
	}
	s.Skipped = append(s.Skipped, skipped...)
	return nil
}

func (s *Source) openRegion(name string, stat fs.FileInfo, dimension string) *Error {
	dir := path.Dir(name)
	if err := refuseNonTerrain(dir); err != nil {
		return err
	}
	own, _ := dimensionAt(dir)
	if err := s.choose(foundDimensions{map[string]string{own: dir}, own}, dimension); err != nil {
		return err
	}
	file, named := regionNamed(name)
	if file.describe(stat); !named {
		file.x, file.z = s.regionFromChunks(file)
	}
	s.Tiles = file.tiles()
	return nil
}

// choose picks one of the dimensions found.
func (s *Source) choose(found foundDimensions, wanted string) *Error {
	s.Dimension = found.resolve(wanted)
	dir, present := found.regionDirs[s.Dimension]
	if !present {
		names := slices.Sorted(maps.Keys(found.regionDirs))
		return &Error{Code: CodeNoDimension, Cause: fmt.Sprintf("it has no region files for the dimension %q", s.Dimension),
			Expected: "one of: " + strings.Join(names, ", "), Hint: "add --dimension " + names[0]}
	}
	_, s.saveDir = dimensionAt(dir)
	s.regionDir = dir
	s.readLevel()
	return nil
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
