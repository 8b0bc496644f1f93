package terrain_test

import (
	"errors"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/terrain"
)

func nameAt(w world.TerrainWorker, pos world.Pos) string {
	return w.Generate(pos.Chunk(0)).At(pos.Cell(0)).Block().Name()
}

func TestFlatIsGrassDirtAndStone(t *testing.T) {
	w := terrain.Flat().NewWorker()
	for y, want := range map[int32]string{64: "air", 63: "grass_block", 62: "dirt", 60: "dirt", 59: "stone", world.MinY: "stone"} {
		if got := nameAt(w, world.Pos{X: -70_000, Y: y, Z: 31}); got != want {
			t.Errorf("at y = %d lies %s, want %s", y, got, want)
		}
	}
	surface := terrain.NewSurface(terrain.Flat())
	for level := range world.MaxLevel + 1 {
		if spot := surface.At(5000, -9, level); spot.Y != 64 || spot.Cell.Block().Name() != "grass_block" {
			t.Errorf("level %d has %s up to %d", level, spot.Cell.Block().Name(), spot.Y)
		}
	}
}

func TestVoidIsAirAtEveryLevel(t *testing.T) {
	w := terrain.Void().NewWorker()
	for level := range int32(world.MaxLevel + 1) {
		key := world.Pos{Y: world.MinY}.Chunk(int(level))
		_, highY := w.Bounds(int(level), 0, 0)
		if cell, uniform := w.Generate(key).Uniform(); !uniform || cell != 0 || highY >= key.Origin().Y {
			t.Errorf("level %d holds something, up to %d", level, highY)
		}
	}
}

// onlyLevelZero fails the test if it is asked for anything coarser.
type onlyLevelZero struct {
	world.Terrain
	world.TerrainWorker
	t *testing.T
}

func (onlyLevelZero) AllLevels() bool { return false }

func (o onlyLevelZero) NewWorker() world.TerrainWorker {
	o.TerrainWorker = o.Terrain.NewWorker()
	return o
}

func (o onlyLevelZero) Generate(key world.ChunkKey) *world.Chunk {
	if key.Level != 0 {
		o.t.Fatalf("%v was asked for", key)
	}
	return o.TerrainWorker.Generate(key)
}

func TestLevelZeroAloneGetsAHorizon(t *testing.T) {
	sand := world.MustBlock("sand").Cell()
	ramp := terrain.FromHeights(world.TerrainID{Name: "ramp"}, func(x, _ int32, _ int) terrain.Column {
		return terrain.Column{Height: 64 + x/32, Top: sand, Sea: true}
	})
	surface := terrain.NewSurface(onlyLevelZero{Terrain: ramp, t: t})
	for level := range 9 {
		slack := int32(1<<level/8 + 1)
		if spot := surface.At(10_240, 77, level); spot.Cell.Block() != sand.Block() || spot.Y < 384-slack || spot.Y > 384+slack {
			t.Errorf("level %d has %s up to %d, want sand up to 384", level, spot.Cell.Block().Name(), spot.Y)
		}
		if spot := surface.At(-1024, 77, level); spot.Cell.Block().Name() != "water" || spot.Y != world.SeaLevel {
			t.Errorf("level %d has %s up to %d, want the sea", level, spot.Cell.Block().Name(), spot.Y)
		}
	}
}

func TestAnUnknownTerrainIsNamed(t *testing.T) {
	for _, id := range []world.TerrainID{{Name: "moon", Version: 1}, {Name: "flat", Version: 2}, {Name: "natural", Version: 1, Params: "x"}} {
		_, err := terrain.Builtin(id, false)
		if unknown, ok := errors.AsType[*terrain.UnknownError](err); !ok || unknown.Terrain != id {
			t.Errorf("%v gave %v", id, err)
		}
	}
}
