// Package terrain holds the terrains that Yonder ships, and what any terrain
// needs round it: coarse levels, a view from above and a place to start.
package terrain

import (
	"fmt"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
)

// Natural returns a generator as a terrain.
func Natural(g *gen.Generator) world.Terrain { return natural{g} }

type natural struct{ generator *gen.Generator }

func (n natural) ID() world.TerrainID {
	return world.TerrainID{Name: world.NaturalTerrain, Version: n.generator.Version(), Seed: n.generator.Seed()}
}
func (natural) AllLevels() bool                  { return true }
func (n natural) NewWorker() world.TerrainWorker { return n.generator.NewWorker() }
func (n natural) Spawn() gen.Spawn               { return n.generator.Spawn() }

// Flat returns endless grass at y = 63, over three blocks of dirt and then stone.
func Flat() world.Terrain {
	ground := Column{Height: world.SeaLevel + 1, Top: world.MustBlock("grass_block").Cell().WithTint(world.MildTint)}
	return FromHeights(world.TerrainID{Name: "flat", Version: 1}, func(_, _ int32, _ int) Column { return ground })
}

// Void returns a terrain of nothing but air.
func Void() world.Terrain {
	return FromHeights(world.TerrainID{Name: "void", Version: 1}, func(_, _ int32, _ int) Column { return Column{} })
}

// Builtin returns the terrain that Yonder ships under an identity. A version of
// zero means the latest. The error for any other terrain names it.
func Builtin(id world.TerrainID, noSIMD bool) (world.Terrain, error) {
	if id.Name == world.NaturalTerrain && id.Params == "" {
		g, err := gen.New(gen.Options{Seed: id.Seed, Version: id.Version, NoSIMD: noSIMD})
		if err != nil {
			return nil, err
		}
		return Natural(g), nil
	}
	for _, t := range [...]world.Terrain{Flat(), Void()} {
		if own := t.ID(); own.Name == id.Name && id.Params == "" && (id.Version == 0 || id.Version == own.Version) {
			return t, nil
		}
	}
	return nil, &UnknownError{id}
}

// UnknownError reports a world whose terrain this program lacks.
type UnknownError struct {
	Terrain world.TerrainID `json:"terrain"`
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("the world has the terrain %v, which this program lacks", e.Terrain)
}

// Problem explains the error to a user.
func (e *UnknownError) Problem() (code, expected, hint string, badInput bool) {
	return "unknown-terrain", "the terrain natural, flat or void", "open the world with the program that made it, or join it there", true
}
