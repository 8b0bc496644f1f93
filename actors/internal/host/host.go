// Package host runs a world: the actors that own its edits, its history, its
// save and its caches. It needs no renderer and no eye.
//
//	Apply ─▶ editor ─Commit─▶ writer
//	           │ Edited
//	           ▼
//	viewers ◀▶ cache ─Read─▶ readers, ─ListRegions─▶ index-reader, ─Spill─▶ cache-writer
//
// The cache never waits for a disk, and the writer never waits for a read. In a
// joined world a Remote stands in for the editor, the writer and the index-reader.
package host

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/budget"
	"github.com/yonder/yonder/actors/internal/coord"
	"github.com/yonder/yonder/actors/internal/history"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
	"github.com/yonder/yonder/world/terrain"
)

const (
	mostReaders = 8
	// A reader of a joined world spends its time waiting for the server.
	remoteReaders = 16
	// smallNews is room in a mailbox for the messages that come one at a time, such as those of a commit.
	smallNews = 64
)

// Config describes a Host.
type Config struct {
	System *system.System
	// Terrain is nil for the one that the save names, or with no save for a void.
	Terrain    world.Terrain
	NoSIMD     bool
	Save       *save.Save
	CacheDir   string
	CacheBytes int64
	NoRetry    bool
	// BudgetBytes is for the world and its viewers. MemoryBytes, if it is set, replaces the share of the cache in memory.
	BudgetBytes, MemoryBytes int64
	Threads                  int
	// Remote is set for a joined world, which has no Save.
	Remote Remote
}

// Remote is the server's side of a joined world.
type Remote interface {
	// Start spawns the actor that answers Apply, SaveNotes, ListRegions and Flush, and tells cache of every change.
	Start(g *system.Group, cache *system.Address) *system.Address
	// Unsaved counts the batches that the server has applied, and has yet to store.
	Unsaved() int
	// Streams reports whether the ground comes from the server, and not from Config.Terrain.
	Streams() bool
	// Ground, GroundBlocks and SavedTops are as the Host's.
	Ground(ctx context.Context, keys []world.ChunkKey, dig []bool) ([]cache.Surveyed, error)
	GroundBlocks(ctx context.Context, key world.ChunkKey) (*save.Grid, error)
	SavedTops(ctx context.Context, column save.ColumnKey) (*cache.Tops, error)
}

// Host is a running world. Any goroutine may use it.
type Host struct {
	Group *system.Group
	// Terrain is nil if the ground is imported land, or comes from a server.
	Terrain world.Terrain
	// Cache is where a viewer sends its loads.
	Cache  *system.Address
	Budget *budget.Budget

	config  Config
	loader  *cache.Loader
	outside *system.Address
	editor  *system.Address
	others  []*system.Address // They stop after the editor and the cache.
	release func()
	// surround is read apart from the caches, so that reading a block of plain imported land need not open those.
	surround func() (surround.Kind, error)

	gate      gate
	scratch   chan *scratch // One for each read that may run at once.
	watchers  atomic.Int64
	importing atomic.Bool

	editorStatus system.Published[editorStatus]
	cacheStatus  system.Published[cacheStatus]
	refusal      system.Published[warning]

	// OpenCaches readies what only whole chunks need. Call it before the first Load.
	OpenCaches func() error
	// Close returns once every edit is durable, or with the reason why not. It leaves the save open.
	Close func() error
}

// Open starts a world.
func Open(cfg Config) (h *Host, err error) {
	memory := &budget.Budget{TotalBytes: cmp.Or(cfg.BudgetBytes, budget.DefaultBytes)}
	cfg.MemoryBytes = cmp.Or(cfg.MemoryBytes, memory.OfWorld().Cache)
	h = &Host{Group: cfg.System.NewGroup(1), Budget: memory, config: cfg, loader: &cache.Loader{Save: cfg.Save}, release: func() {}}
	if h.Terrain, err = chooseTerrain(&cfg); err != nil {
		return nil, err
	}
	var steps *history.History
	var hasEdits bool
	if cfg.Save != nil {
		if h.release, err = cfg.Save.Claim(); err != nil {
			return nil, err
		}
		hasEdits, err = cfg.Save.HasEdits()
	}
	if err == nil {
		steps, err = history.Open(h.writableSave())
	}
	if err == nil {
		h.loader.Memory, err = cache.NewMemory(cfg.MemoryBytes)
	}
	if err != nil {
		h.release()
		return nil, err
	}
	h.OpenCaches, h.Close = sync.OnceValue(h.openCaches), sync.OnceValue(h.close)
	h.surround = sync.OnceValues(func() (surround.Kind, error) { return surround.KindOf(cfg.Save) })
	h.spawnAll(steps, hasEdits)
	return h, nil
}

// chooseTerrain refuses a terrain that contradicts the save, whose chunks would be wrong and would be cached.
func chooseTerrain(cfg *Config) (world.Terrain, error) {
	if cfg.Remote != nil && cfg.Remote.Streams() {
		return nil, nil
	}
	if cfg.Save == nil {
		return cmp.Or(cfg.Terrain, terrain.Void()), nil
	}
	info := cfg.Save.Info()
	switch {
	case cfg.Terrain == nil && info.Imported:
		return nil, nil
	case cfg.Terrain == nil:
		return terrain.Builtin(info.Terrain, cfg.NoSIMD)
	case cfg.Terrain.ID() == info.Terrain:
		return cfg.Terrain, nil
	}
	has := "the terrain " + info.Terrain.String()
	if info.Imported {
		has = "imported land"
	}
	return nil, &save.Error{
		Code: save.CodeMismatch, Dir: info.Dir, Cause: fmt.Sprintf("the world has %s, not the terrain %v", has, cfg.Terrain.ID()),
		Expected: has, Hint: "give the terrain that the world was made with, or none if it is built in",
	}
}

// writableSave returns nil if edits are not stored.
func (h *Host) writableSave() *save.Save {
	if s := h.config.Save; s != nil && !s.ReadOnly() {
		return s
	}
	return nil
}

// Streams reports whether the ground comes from a server.
func (h *Host) Streams() bool { return h.config.Remote != nil && h.config.Remote.Streams() }

// Joined reports whether the world is another machine's.
func (h *Host) Joined() bool { return h.config.Remote != nil }

// Save returns nil for a throwaway or a joined world.
func (h *Host) Save() *save.Save { return h.config.Save }

func (h *Host) spawnAll(steps *history.History, hasEdits bool) {
	cfg, g := &h.config, h.Group
	h.outside, h.scratch = g.Outside("main"), make(chan *scratch, remoteReaders)
	for range cap(h.scratch) {
		h.scratch <- nil
	}
	spawn := func(name string, bound int, start func(*system.Address) system.Receiver, credits ...system.Credit) *system.Address {
		return g.Spawn(system.Spec{Name: name, Stage: system.StageCache, Credits: credits, Bound: bound, New: start})
	}
	spawnOther := func(name string, bound int, start func(*system.Address) system.Receiver) *system.Address {
		h.others = append(h.others, spawn(name, bound, start))
		return h.others[len(h.others)-1]
	}
	c := newCacheActor(h.loader, h.Streams(), &h.cacheStatus, g.Log)
	for i := range h.readerCount() {
		c.addReader(spawnOther(fmt.Sprintf("reader-%d", i), 1, h.newReader))
	}
	c.diskWriter = spawnOther("cache-writer", 1, newCacheWriter(h.loader))
	c.mostSpills = int(h.Budget.OfWorld().CacheWrites / 2 / budget.CellsBytes) // As many again are being written.
	h.Cache = spawn("cache", smallNews+cap(h.scratch), c.start,
		system.CreditFor("edits", 2*EditCredits, &messages.Edited{}), system.CreditFor("readers", len(c.readers), &messages.ReadDone{}),
		system.CreditFor("loads", 0, &messages.Load{}), system.CreditFor("chunks to keep", 0, &messages.Keep{}))
	if cfg.Remote != nil {
		h.editor = cfg.Remote.Start(g, h.Cache)
		c.regions = newRegionIndex(h.editor, true)
		return
	}
	e := &editorActor{
		cache: h.Cache, memory: h.loader.Memory, log: g.Log, published: &h.editorStatus,
		edits: patch.NewEditor(nil, h.loader), history: steps, noRetry: cfg.NoRetry,
	}
	if hasEdits {
		e.edits.ListWith(cfg.Save.EditedIn)
		c.regions = newRegionIndex(spawnOther("index-reader", 1, newIndexReader(cfg.Save)), false)
	}
	if s := h.writableSave(); s != nil {
		e.writer = spawnOther("writer", 1, newWriter(s))
	}
	h.editor = spawn("editor", smallNews, e.start, system.CreditFor("edits", EditCredits, &messages.Apply{}))
}

// AddViewer gives a viewer its shares of memory until remove is called, and its credits with the cache.
func (h *Host) AddViewer(v budget.Viewer) (remove func()) {
	const subscription = 3
	h.Cache.RaiseCredit(&messages.Load{}, coord.LoadCredits)
	h.Cache.RaiseCredit(&messages.Keep{}, coord.LoadCredits)
	h.Cache.RaiseBound(subscription)
	return h.Budget.AddViewer(v)
}

func (h *Host) readerCount() int {
	switch {
	case h.Streams():
		return remoteReaders
	case h.config.Save == nil:
		return 0
	}
	return min(max(h.config.Threads, 2), mostReaders)
}

func (h *Host) openCaches() (err error) {
	cfg, l := &h.config, h.loader
	if cfg.Save == nil {
		return nil
	}
	ground, err := land.ReadGround(cfg.Save, cfg.NoSIMD)
	if err != nil {
		return err
	}
	if l.SetGround(ground); ground == nil && cfg.CacheDir != "" && cfg.CacheBytes >= cache.MinDiskBytes {
		if l.Disk, err = cache.OpenDisk(cfg.CacheDir, cfg.CacheBytes, cfg.Save.Info()); err != nil {
			h.Group.Log.Warn("playing without a disk cache", "folder", cfg.CacheDir, "reason", err)
		}
	}
	return nil
}

// close closes nothing while a read is in flight.
func (h *Host) close() error {
	h.shutGate()
	h.Group.BeginClose()
	err := h.flush(h.editor)
	for range cap(h.scratch) {
		<-h.scratch
	}
	_ = h.flush(h.Cache) // A cache has nothing to lose.
	system.Stop(h.editor)
	system.Stop(h.Cache)
	system.Stop(h.others...)
	h.loader.Memory.Close()
	if h.loader.Disk != nil {
		h.loader.Disk.Close()
	}
	h.release()
	return err
}

// flush waits however long the disk takes, unless an actor has given up on a
// message, which may be the one that it is waiting for.
func (h *Host) flush(of *system.Address) error {
	const patienceAfterFailure = 30 * time.Second
	done := make(chan error, 1)
	h.outside.WithReply(func(m messages.Message) {
		if answer := m.(*messages.Durable); !answer.Retrying {
			done <- answer.Err
		}
	}).Post(of, &messages.Flush{})
	select {
	case err := <-done:
		return err
	case <-h.Group.Failed():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(patienceAfterFailure):
		return h.Group.Failure()
	}
}
