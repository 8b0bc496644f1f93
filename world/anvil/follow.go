package anvil

import (
	"io/fs"
	"time"
)

// busyTime is longer than the coarsest clock of a file system, FAT's two
// seconds. A file written since may be written again with no change to its time.
const busyTime = 2500 * time.Millisecond

// stamp is what a listing shows of a region file's contents.
type stamp struct {
	size, modified int64
	fault          string
}

func (f *regionFile) describe(stat fs.FileInfo) {
	f.size, f.modified, f.busy = stat.Size(), stat.ModTime().UnixNano(), time.Since(stat.ModTime()).Abs() < busyTime
}

// Busy reports whether the game may have been writing the tile's file when it
// was listed. A chunk of it that seems damaged may then be only half written.
func (t Tile) Busy() bool { return t.file.busy }

// Watcher finds what the game writes to a source. It belongs to one goroutine.
type Watcher struct {
	source *Source
	seen   map[string]stamp
}

// Watch returns a watcher that has seen the source's Tiles. It refuses an archive.
func (s *Source) Watch() (*Watcher, error) {
	if s.archive != nil {
		return nil, &Error{Code: CodeUnreadable, Source: s.name, Cause: "an archive cannot be followed, as the game never writes to one",
			Expected: "the folder of a save", Hint: "name the folder that the game or the server plays, or leave out --follow"}
	}
	w := &Watcher{source: s, seen: map[string]stamp{}}
	for _, tile := range s.Tiles {
		w.note(tile.file)
	}
	return w, nil
}

func (w *Watcher) note(f regionFile) (changed bool) {
	now := stamp{f.size, f.modified, f.fault}
	before, known := w.seen[f.name]
	if w.seen[f.name] = now; f.busy {
		delete(w.seen, f.name)
	}
	return !known || now != before
}

// Changed returns the tiles of the files that have been written since it last
// looked. It goes on returning a file's tiles until they are no longer Busy.
func (w *Watcher) Changed() (tiles []Tile, err error) {
	files, err := w.list()
	if err != nil {
		refused := unreadable(causeOf(err))
		refused.Source = w.source.name
		return nil, refused
	}
	for _, file := range files {
		if w.note(file) {
			tiles = append(tiles, file.tiles()...)
		}
	}
	return tiles, nil
}

func (w *Watcher) list() ([]regionFile, error) {
	s := w.source
	if len(s.Tiles) == 0 || s.Tiles[0].file.name != s.given {
		files, _, err := regionFiles(s.files, s.regionDir)
		return files, err
	}
	only := s.Tiles[0].file
	stat, err := fs.Stat(s.files, only.name)
	if err == nil {
		only.describe(stat)
	}
	return []regionFile{only}, err
}
