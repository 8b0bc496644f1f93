package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

// World is a running world, and the save that it owns.
type World struct {
	*actors.World
	Save *save.Save   // Nil for a throwaway or a joined world.
	Link *actors.Link // Set for a joined world.
	Name string
	// Dimension is set for land that came from Minecraft.
	Dimension string
	// Spawn returns where a new player starts. The first call may search for some tens of milliseconds.
	Spawn func() gen.Spawn

	endBackups func()
	following  *actors.Import // Nil unless the world follows a Minecraft save.
}

// SaveOptions adds the --seed and --terrain flags to a way of opening a save.
func SaveOptions(app *cli.App, options save.Options) save.Options {
	options.DefaultSeed, options.Terrain = app.Seed, TerrainNamed(app.Terrain)
	if app.SeedGiven() {
		options.Seed = &app.Seed
	}
	return options
}

// TerrainNamed returns what asks a save for a built-in terrain. The natural one has its seed apart.
func TerrainNamed(name string) world.TerrainID {
	id := world.TerrainID{Name: name}
	if t, err := terrain.Builtin(id, false); err == nil && name != world.NaturalTerrain {
		return t.ID()
	}
	return id
}

// OpenWorld opens the save in dir, or with no dir the world of --join, or else a throwaway world of the options' seed and terrain.
func OpenWorld(app *cli.App, dir string, options save.Options, s settings.Settings) (*World, error) {
	return openWorld(app, dir, options, s, false)
}

// OpenForScript opens the world of the flags for a command that ends when the disk fails, and then stores no more.
func OpenForScript(app *cli.App, options save.Options) (*World, error) {
	return openWorld(app, app.WorldDir, SaveOptions(app, options), app.Settings(), true)
}

func openWorld(app *cli.App, dir string, options save.Options, s settings.Settings, noRetry bool) (w *World, err error) {
	if dir == "" && app.Join != "" {
		return Join(context.Background(), app, s, Script(app.Join))
	}
	RegisterPackBlocks(app, s.TexturePack)
	w, config := &World{}, worldConfig(app, s)
	if dir == "" {
		w.Name, config.Terrain, err = throwaway(options, s)
	} else {
		options.GeneratorVersion = gen.LatestVersion
		w.Save, err = save.Open(dir, options)
	}
	if err != nil {
		return nil, err
	}
	if w.Save != nil {
		app.SayIfCreated()
		app.Faults.FailCommits(w.Save)
		w.Dimension = w.Save.Info().Dimension
		w.Name, config.Storage = w.Save.Info().Name, actors.StorageConfig{Save: w.Save, CacheDir: settings.CacheDir(), CacheBytes: s.CacheSizeBytes, NoRetry: noRetry}
	}
	if config.Observer, err = app.Observe(); err == nil {
		config.Name = w.Name
		w.World, err = actors.OpenWorld(config)
	}
	if err == nil && app.Follow.Source != "" && dir == app.WorldDir {
		err = w.follow(app)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.Spawn = sync.OnceValue(w.findSpawn)
	return w, nil
}

func worldConfig(app *cli.App, s settings.Settings) actors.WorldConfig {
	return actors.WorldConfig{Threads: s.Workers(), NoSIMD: s.NoSIMD(), MemoryBudgetBytes: s.MemoryBytes, Faults: app.Faults.OfActors(), Log: app.Logger()}
}

// OpenToView is OpenWorld, for a world that may be played. It searches for the spawn while the device opens.
func OpenToView(app *cli.App, dir string, options save.Options, s settings.Settings) (*World, error) {
	w, err := OpenWorld(app, dir, options, s)
	if err == nil {
		go w.Spawn()
		w.KeepBackups(app)
	}
	return w, err
}

func throwaway(options save.Options, s settings.Settings) (name string, t world.Terrain, err error) {
	id, name := options.Terrain, options.Terrain.Name
	if id.Name = cmp.Or(id.Name, world.NaturalTerrain); id.Name == world.NaturalTerrain {
		id.Seed, name = options.DefaultSeed, fmt.Sprint("seed ", options.DefaultSeed)
	}
	t, err = terrain.Builtin(id, s.NoSIMD())
	return name, t, err
}

func (w *World) findSpawn() gen.Spawn {
	if w.Imported() {
		spawn := w.Save.Info().Spawn
		return gen.Spawn{Feet: spawn.Feet, Eye: spawn.Eye, Look: spawn.Look}
	}
	return terrain.Spawn(w.Terrain())
}

// Imported reports whether the land came from Minecraft.
func (w *World) Imported() bool { return w.Dimension != "" }

// Close returns once every edit is on the disk, and the save is closed.
func (w *World) Close() (err error) {
	if w.Link != nil {
		return w.Link.Close()
	}
	if w.World != nil {
		err = errors.Join(w.stopFollowing(), w.World.Close())
	}
	if w.endBackups != nil {
		w.endBackups()
	}
	if w.Save != nil {
		err = errors.Join(err, w.Save.Close())
	}
	return err
}
