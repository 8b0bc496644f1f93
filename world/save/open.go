// Package save keeps a world on disk, in one SQLite file: what it was made
// from, its imported land, the player's edits and the player. It stores block
// names, never rows of the block table. docs/saves.md describes the format.
package save

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/yonder/yonder/world"
)

const (
	// FormatVersion is the newest format that this release reads, and the one it writes.
	FormatVersion = 2

	databaseName = "world.db"
	draftName    = databaseName + ".new"
	logName      = databaseName + "-wal"
	lockName     = "world.lock"
	serverName   = "server.json" // A served world's secrets.
)

// Options says how to open a save. The zero value opens an existing one for writing.
type Options struct {
	// Create makes the world if the folder is missing or empty.
	Create bool
	// ReadOnly takes no lock, so it works while the world is being played.
	ReadOnly bool
	// Seed is the seed that the user asked for, if any. An existing world must have it.
	Seed *int64
	// DefaultSeed and GeneratorVersion are for a new world.
	// A version of zero makes version 1.
	DefaultSeed      int64
	GeneratorVersion int
	// Terrain, if it has a name, is the terrain of a new world, and an existing
	// one must have that name. The natural one goes by the three fields above.
	Terrain world.TerrainID
	// Dimension, if set, asks for an imported world of that Minecraft dimension.
	Dimension string
	// MinecraftSeed, if it is known, keeps one Minecraft world from being imported into another.
	MinecraftSeed *int64
}

// Open opens the world in dir. A world that it refuses is left untouched.
func Open(dir string, opts Options) (*Save, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, diskError(dir, err)
	}
	s := newSave(absolute)
	if err := s.open(opts); err != nil {
		_ = s.Close() // The first error is the one to report.
		return nil, diskError(dir, err)
	}
	return s, nil
}

func (s *Save) open(opts Options) error {
	if err := checkFolder(s.info.Dir, opts.Create); err != nil {
		return err
	}
	if !s.exists() {
		if err := s.create(opts); err != nil {
			return err
		}
	}
	if err := s.openReaders(opts.ReadOnly); err != nil {
		return err
	}
	if err := s.info.agreeWith(opts); err != nil || opts.ReadOnly {
		return err
	}
	if err := s.takeLock(); err != nil {
		return err
	}
	return s.openWriter()
}

func (s *Save) path(name string) string { return filepath.Join(s.info.Dir, name) }

func (s *Save) exists() bool {
	_, err := os.Stat(s.path(databaseName))
	return err == nil
}

func (s *Save) hasLog() bool {
	stat, err := os.Stat(s.path(logName))
	return err == nil && stat.Size() > 0
}

// checkFolder accepts a world, and if create is set a place where one may be made.
func checkFolder(dir string, create bool) error {
	stat, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && create:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return notAWorld(dir, "there is no such folder")
	case err != nil:
		return err
	case !stat.IsDir():
		return notAWorld(dir, "it is a file, not a folder")
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	foreign := ""
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == databaseName:
			return nil
		case name != lockName && !strings.HasPrefix(name, draftName): // Left by a creation that was cut short.
			foreign = name
		}
	}
	switch {
	case foreign != "":
		return notAWorld(dir, fmt.Sprintf("it holds other files, such as %q, and no %s", foreign, databaseName))
	case !create:
		return notAWorld(dir, "the folder is empty")
	}
	return nil
}

func (s *Save) takeLock() error {
	if s.lock != nil {
		return nil
	}
	lock := flock.New(s.path(lockName))
	taken, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !taken {
		return &Error{Code: CodeInUse, Dir: s.info.Dir, Cause: "the world is in use by another Yonder",
			Expected: "a world with one writer", Hint: "wait for it to end; or share the world (yonder serve, or Invite friends in the game), and use --join INVITE in place of --world"}
	}
	s.lock = lock
	return nil
}

func (s *Save) create(opts Options) error {
	if err := os.MkdirAll(s.info.Dir, 0o755); err != nil {
		return err
	}
	if err := s.takeLock(); err != nil || s.exists() {
		return err
	}
	err := writeDraft(s.info.Dir, func(db *sql.DB) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		w := newRowWriter(tx)
		w.note(originNote, originOf(opts))
		return errors.Join(w.err, tx.Commit())
	})
	if err != nil {
		return err
	}
	return publish(s.info.Dir)
}

// openReaders also checks the format and loads what the world was made from.
// The readers open the file for writing, although they cannot write, so that
// the last to close may fold the log into it.
func (s *Save) openReaders(readOnly bool) error {
	const connections = 8
	s.readers = connect(s.path(databaseName), "mode=rw&_query_only=true&_synchronous=FULL&_stmt_cache_size=8", connections)
	if _, err := s.readers.Exec(`PRAGMA schema_version`); err != nil && readOnly && !s.hasLog() {
		// Even a reader makes files beside the database, which a read-only or full
		// disk forbids. With no log there is no writer, and the file is all there is.
		_ = s.readers.Close() // It never opened.
		s.immutable = "&immutable=1"
		s.readers = connect(s.path(databaseName), "mode=ro"+s.immutable, connections)
	}
	if err := s.readFormat(); err != nil {
		return err
	}
	return s.loadInfo()
}

func (s *Save) openWriter() error {
	s.writer = connect(s.path(databaseName), "mode=rw&_journal_mode=WAL&_synchronous=FULL&_txlock=immediate", 1)
	var journal string
	var synchronous int
	if err := s.writer.QueryRow(`SELECT * FROM pragma_journal_mode, pragma_synchronous`).Scan(&journal, &synchronous); err != nil {
		return err
	}
	const full = 2
	if journal != "wal" || synchronous != full {
		return fmt.Errorf("cannot make writes durable here: journal mode %s, synchronous %d", journal, synchronous)
	}
	return s.migrate()
}

// Claim makes the caller the only one to edit the open save, until it calls
// release. Two editors would each store their own idea of a chunk.
func (s *Save) Claim() (release func(), err error) {
	if !s.ReadOnly() && s.claimed.Swap(true) {
		return nil, &Error{Code: CodeInUse, Dir: s.info.Dir, Cause: "the save is in use by another world of this program",
			Expected: "one running world for each save", Hint: "open it once with actors.OpenWorld, and start several viewers on that"}
	}
	return func() { s.claimed.Store(false) }, nil
}

// Close releases the save. No read or commit may be in flight.
func (s *Save) Close() error {
	var err error
	for _, db := range []*sql.DB{s.readers, s.writer} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	if s.lock != nil {
		err = errors.Join(err, s.lock.Unlock())
	}
	return diskError(s.info.Dir, err)
}
