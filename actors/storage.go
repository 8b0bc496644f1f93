package actors

import (
	"cmp"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/coord"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	defaultMemoryCacheBytes = 64 << 20
	// editCredits is how many edits may be on their way to the screen.
	editCredits = 1 << 14
	mostReaders = 8
)

// StorageConfig says where a world is kept. The zero value is a throwaway
// world, whose edits last until Shutdown.
type StorageConfig struct {
	// Save stays the caller's, to close after Shutdown. Edits to one that is
	// read-only are not stored.
	Save *save.Save
	// CacheDir is the folder of the disk cache, which a generated world with a
	// Save uses unless CacheBytes, its cap, is too small to be of use.
	CacheDir   string
	CacheBytes int64
	// MemoryBytes caps the cache in memory. Zero means 64 MiB.
	MemoryBytes int64
}

// storage is the actors that keep blocks:
//
//	main ─Edit─▶ editor ─Commit─▶ writer
//	               │ Edited
//	               ▼
//	coordinator ◀▶ cache ─Read─▶ readers, ─Spill─▶ spiller
//
// The cache actor never waits for a disk, and the writer never waits for a read.
type storage struct {
	cache, editor, writer, spiller *station
	readers                        []*station
	surveyor                       *surveyor // Nil with no save.
	loader                         *cache.Loader
	log                            *slog.Logger
	// flushed carries the answers to Flush, for the goroutine that shuts down.
	flushed chan error
	// door sees to it that whatever was accepted from outside is ahead of the Flush.
	door struct {
		sync.Mutex
		shut   bool
		player *messages.SavePlayer // The latest, which may have found no credit.
	}

	playerInFlight               atomic.Bool
	editsInFlight, unsavedChunks atomic.Int64
	memoryHits, diskHits, misses atomic.Int64
	writeWarning, readWarning    atomic.Pointer[warning]
}

func (e *Engine) startStorage(cfg Config) error {
	s := &storage{log: cfg.Log, flushed: make(chan error, 1)}
	edited, err := s.open(cfg.Storage)
	if err != nil {
		return err
	}
	e.storage = s
	readers := 0
	if s.loader.Save != nil {
		readers = min(max(cfg.Threads, 2), mostReaders)
		s.surveyor = startSurveyor(e.system, s.loader.Save)
	}
	// An actor's state is made outside its producer, so that it outlives a restart.
	spawn := func(name string, bound int, r storageReceiver) *station {
		return e.system.spawn(stationSpec{name: name, stage: StageCache, bound: bound, make: r.at})
	}
	for i := range readers {
		s.readers = append(s.readers, spawn(fmt.Sprintf("reader-%d", i), 1, &readerActor{storage: s}))
	}
	s.writer = spawn("writer", 1, &writerActor{storage: s})
	s.spiller = spawn("spiller", 1, &spillerActor{storage: s})
	s.cache = spawn("cache", 2*coord.LoadCredits+storageBound, newCacheActor(e, patch.NewIndex(edited)))
	s.editor = spawn("editor", storageBound, &editorActor{storage: s, timer: e.main, edits: patch.NewEditor(edited, s.loader)})
	return nil
}

// storageReceiver is an actor that keeps its state through a restart.
type storageReceiver interface{ at(self *station) receiver }

// open prepares the caches, and returns the chunks that hold edits.
func (s *storage) open(cfg StorageConfig) (edited []world.ChunkKey, err error) {
	l := &cache.Loader{Save: cfg.Save}
	if cfg.Save != nil {
		if edited, err = cfg.Save.EditedChunks(); err != nil {
			return nil, err
		}
		if l.Land, err = land.ReadColumns(cfg.Save); err != nil {
			return nil, err
		}
	}
	if l.Memory, err = cache.NewMemory(cmp.Or(cfg.MemoryBytes, defaultMemoryCacheBytes)); err != nil {
		return nil, err
	}
	if cfg.Save != nil && l.Land == nil && cfg.CacheDir != "" && cfg.CacheBytes >= cache.MinDiskBytes {
		if l.Disk, err = cache.OpenDisk(cfg.CacheDir, cfg.CacheBytes, cfg.Save.Info()); err != nil {
			s.log.Warn("playing without a disk cache", "folder", cfg.CacheDir, "reason", err)
		}
	}
	s.loader = l
	return edited, nil
}

// stopStorage returns once every edit is durable, or with the reason why not.
// It closes nothing while a read is in flight.
func (e *Engine) stopStorage() error {
	s := e.storage
	s.door.Lock()
	if s.door.shut = true; s.door.player != nil {
		e.main.send(s.editor, s.door.player)
	}
	s.door.Unlock()
	e.main.send(s.editor, &messages.Flush{})
	err := e.awaitFlush()
	e.main.send(s.cache, &messages.Flush{})
	_ = e.awaitFlush() // A cache has nothing to lose.
	for _, st := range append([]*station{s.editor, s.writer, s.cache, s.spiller}, s.readers...) {
		st.stop()
	}
	if s.surveyor != nil {
		s.surveyor.stop()
	}
	s.loader.Memory.Close()
	if s.loader.Disk != nil {
		s.loader.Disk.Close()
	}
	return err
}

func (e *Engine) awaitFlush() error {
	answer, err := awaitDisk(e.system, e.storage.flushed)
	return cmp.Or(err, answer)
}

// awaitDisk waits however long the disk takes, unless an actor has given up on
// a message, which may be the one that it is waiting for.
func awaitDisk[T any](s *system, answers <-chan T) (answer T, err error) {
	const patienceAfterFailure = 30 * time.Second
	for {
		select {
		case answer = <-answers:
			return answer, nil
		case <-time.After(patienceAfterFailure):
			if failure := s.failure.Load(); failure != nil {
				return answer, failure
			}
		}
	}
}

func (e *Engine) receiveStorage(m messages.Message) {
	if finished, ok := m.(*messages.EditsFinished); ok {
		e.storage.editsInFlight.Add(-int64(finished.Count))
	}
}

func (s *storage) busy() bool { return s.editsInFlight.Load() > 0 }

type warning struct {
	text   string
	raised time.Time
}

// warn logs a fault and shows it to the player, unless it is being shown already.
func (s *storage) warn(shown *atomic.Pointer[warning], text string) {
	if old := shown.Swap(&warning{text, time.Now()}); old == nil || old.text != text {
		s.log.Warn(text)
	}
}
