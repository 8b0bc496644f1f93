package session

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/yonder/yonder/cmd/yonder/internal/chart"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
)

// World is a save and the generator that goes with it.
type World struct {
	Save      *save.Save     // Nil for a throwaway world.
	Generator *gen.Generator // Nil for an imported one.
	name      string
}

// SaveOptions adds the --seed flag to a way of opening a save.
func SaveOptions(app *cli.App, options save.Options) save.Options {
	options.DefaultSeed = app.Seed
	if app.SeedGiven() {
		options.Seed = &app.Seed
	}
	return options
}

// OpenWorld opens the save in dir, or with no dir a throwaway world of the default seed.
func OpenWorld(dir string, options save.Options, s settings.Settings) (w *World, err error) {
	w = &World{name: fmt.Sprint("seed ", options.DefaultSeed)}
	info := save.Info{Seed: options.DefaultSeed, GeneratorVersion: gen.LatestVersion}
	if dir != "" {
		options.GeneratorVersion = gen.LatestVersion
		if w.Save, err = save.Open(dir, options); err != nil {
			return nil, err
		}
		info, w.name = w.Save.Info(), filepath.Base(dir)
	}
	if info.Imported {
		return w, nil
	}
	if w.Generator, err = gen.New(gen.Options{Seed: info.Seed, Version: info.GeneratorVersion, NoSIMD: s.NoSIMD()}); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	go w.Generator.Spawn() // The search then runs while the device opens.
	return w, nil
}

// Close closes the save.
func (w *World) Close() error {
	if w.Save == nil {
		return nil
	}
	return w.Save.Close()
}

// spawn returns the eye and the point looked at of the world's first view.
func (w *World) spawn() (eye, look world.Pos) {
	if w.Generator != nil {
		spawn := w.Generator.Spawn()
		return spawn.Eye, spawn.Look
	}
	spawn := w.Save.Info().Spawn
	return spawn.Eye, spawn.Look
}

// Surveyor sees a world from above, and may wait for the disk. It belongs to one goroutine.
type Surveyor struct {
	session *Session
	worker  *gen.Worker
	saved   map[world.ChunkKey]*cache.Tops // By the column's chunk at y = 0.
}

// NewSurveyor returns a surveyor that is good until the session closes.
func (s *Session) NewSurveyor() *Surveyor {
	surveyor := &Surveyor{session: s, saved: map[world.ChunkKey]*cache.Tops{}}
	if s.World.Generator != nil {
		surveyor.worker = s.World.Generator.NewWorker()
	}
	return surveyor
}

// Spot returns what lies at x and z, at a level.
func (s *Surveyor) Spot(x, z int32, level int) (spot chart.Spot) {
	if s.worker != nil {
		spot.Y, spot.Cell = s.worker.Surface(x, z, level)
		if spot.Cell.Block().Info().Liquid {
			bed, _ := s.worker.Ground(x, z, level)
			spot.WaterDepth = spot.Y - bed
		}
	}
	if top := s.savedTop(world.Pos{X: x, Z: z}, level); top.Cell != 0 && (s.worker == nil || top.Y >= spot.Y) {
		spot = chart.Spot{Y: top.Y, Cell: top.Cell}
	}
	return spot
}

func (s *Surveyor) savedTop(place world.Pos, level int) (top cache.Top) {
	const mostColumns = 256
	key := place.Chunk(level)
	tops, known := s.saved[key]
	if !known {
		if len(s.saved) >= mostColumns {
			clear(s.saved)
		}
		// The engine reports damage when it streams the same chunks. Here it is only a gap.
		tops, _ = s.session.SavedTops(level, key.X, key.Z)
		s.saved[key] = tops
	}
	if x, _, z := place.Cell(level); tops != nil {
		top = tops[z*world.ChunkSize+x]
	}
	return top
}

// Height returns the y just above whatever lies at x and z, at a level.
func (s *Surveyor) Height(x, z int32, level int) int32 { return s.Spot(x, z, level).Y }
