// Package actors is the way into Yonder's engine. docs/embedding.md is its guide.
//
// A World owns a save, its terrain and its history, and needs no renderer. It is
// changed by batches, and can be read and watched. A Viewer is one eye on a world,
// and what is drawn from it. An Engine is one world with one viewer.
//
// The actors themselves, which run on Proto.Actor, are in the packages under internal.
package actors

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"math"
	"slices"
	"sync/atomic"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/observe"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// MaxThreads bounds the workers of a viewer or an import.
const MaxThreads = system.MaxThreads

// StorageConfig says where a world is kept. The zero value is a throwaway
// world, whose edits last until it is closed.
type StorageConfig struct {
	// Save stays the caller's, to close after the world. Only one world at a time
	// may edit it. Edits to one that is read-only are not stored.
	Save *save.Save
	// CacheDir is the folder of the disk cache, which a generated world with a
	// Save uses unless CacheBytes, its cap, is too small to be of use.
	CacheDir   string
	CacheBytes int64
	// MemoryBytes caps the cache in memory. Zero means its share of the budget, which by default is 64 MiB.
	MemoryBytes int64
	// NoRetry makes the first commit that fails the last, so that a batch which is reported
	// as failed is not stored later. It suits a program that exits on an error.
	NoRetry bool
}

// WorldConfig describes a World. The zero value is a throwaway void.
type WorldConfig struct {
	// Terrain must be the one that the save was made with. Nil means the built-in one that the save names.
	Terrain world.Terrain
	Storage StorageConfig
	// Threads sizes the pool that reads the save. Zero means one for each core.
	Threads int
	// NoSIMD makes a built-in terrain use plain Go.
	NoSIMD bool
	// MemoryBudgetBytes is for all that the world and its viewers hold on the CPU. Zero means the default.
	MemoryBudgetBytes int64
	// Faults apply to the world's viewers too.
	Faults []Fault
	// Log hears of restarts, of damage and of chunks that are set aside. Nil discards them.
	Log *slog.Logger
	// Observer, if it is set, records the world and its viewers, and its inspector shows Name.
	Observer *Observer
	Name     string
}

// World is a running world. Any goroutine may use it.
type World struct {
	host     *host.Host
	observer *observe.Observer
	viewers  atomic.Int64
}

// OpenWorld starts a world's actors.
func OpenWorld(config WorldConfig) (*World, error) { return openWorld(config, nil) }

func openWorld(config WorldConfig, remote host.Remote) (*World, error) {
	config.Threads = cmp.Or(config.Threads, system.DefaultThreads)
	config.MemoryBudgetBytes = cmp.Or(config.MemoryBudgetBytes, DefaultMemoryBudgetBytes)
	if err := cmp.Or(
		system.CheckFaults(innerFaults(config.Faults)), system.CheckRange("threads", int64(config.Threads), 1, MaxThreads),
		system.CheckRange("memory", config.MemoryBudgetBytes, MinMemoryBudgetBytes, MaxMemoryBudgetBytes),
	); err != nil {
		return nil, err
	}
	observer, storage := config.Observer.unwrap(), config.Storage
	h, err := host.Open(host.Config{
		System: system.New(config.Log, innerFaults(config.Faults), observer.Tracer()), Terrain: config.Terrain, NoSIMD: config.NoSIMD, Threads: config.Threads,
		Save: storage.Save, CacheDir: storage.CacheDir, CacheBytes: storage.CacheBytes, MemoryBytes: storage.MemoryBytes, Remote: remote,
		BudgetBytes: config.MemoryBudgetBytes, NoRetry: storage.NoRetry,
	})
	if err != nil {
		return nil, err
	}
	observer.WatchWorld(config.Name, h)
	return &World{host: h, observer: observer}, nil
}

// Terrain returns nil for imported land, and for ground that comes from a server.
func (w *World) Terrain() world.Terrain { return w.host.Terrain }

// SavePlayer stores the player, unless it is unchanged or holds a number that
// is not finite. Call it about once a second, and before Close.
func (w *World) SavePlayer(player save.Player) {
	if sum := player.Feet.Frac.Len() + player.Yaw + player.Pitch + player.DayFraction; !math.IsNaN(sum) && !math.IsInf(sum, 0) {
		player.Hotbar = slices.Clone(player.Hotbar)
		w.host.SavePlayer(&player)
	}
}

// SaveNote stores a small record of the program's own, as JSON, with the next commit. save.Save.Note reads it.
func (w *World) SaveNote(name string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		w.host.SaveNote(name, data)
	}
	return err
}

// Close makes every edit durable and stops the actors. Close the world's viewers first. It leaves the save open.
func (w *World) Close() error {
	w.observer.Unwatch(w.host.Group)
	return w.host.Close()
}
