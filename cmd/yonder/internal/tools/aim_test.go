package tools

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/terrain"
)

func TestAimMeetsTheTrueSurfaceAtAnyDistanceForFewChunks(t *testing.T) {
	natural, err := terrain.Builtin(world.TerrainID{Name: world.NaturalTerrain, Version: 1, Seed: 1}, false)
	if err != nil {
		t.Fatal(err)
	}
	worker, reads := natural.NewWorker(), 0
	aim := Aim{Read: func(key world.ChunkKey) (*world.Chunk, error) { reads++; return worker.Generate(key), nil }}
	cellAt := func(p world.Pos) world.Cell { return worker.Generate(p.Chunk(0)).At(p.Cell(0)) }
	farthest := 0.0
	for i := range 40 {
		yaw, dip := float64(i), 0.04*math.Pow(1.1, float64(i))
		ray := Ray{
			Eye: world.PointAt(mgl64.Vec3{0.5, 3000, 0.5}), DetailBlocks: 256, HorizonBlocks: 131_072,
			Direction: mgl64.Vec3{math.Sin(yaw), -dip, math.Cos(yaw)}.Normalize(),
		}
		reads = 0
		target, found, err := aim.At(ray)
		if !found || err != nil {
			t.Fatalf("ray %d met nothing: %v", i, err)
		}
		offset := world.Point{Block: target.Pos, Frac: mgl64.Vec3{0.5, 0.5, 0.5}}.Sub(ray.Eye)
		if before := cellAt(target.Before()).Info(); before.Solid || before.Liquid || cellAt(target.Pos) != target.Cell || offset.Cross(ray.Direction).Len() > 0.87 {
			t.Errorf("ray %d ends at %+v, which is not a surface on its way", i, target)
		}
		if farthest = max(farthest, offset.Len()); reads > 300 {
			t.Errorf("ray %d read %d chunks to go %.0f blocks", i, reads, offset.Len())
		}
	}
	if _, found, _ := aim.At(Ray{Eye: world.PointAt(mgl64.Vec3{0, 3000, 0}), Direction: mgl64.Vec3{0, 1, 0}, DetailBlocks: 256, HorizonBlocks: 131_072}); found || farthest < 30_000 {
		t.Errorf("the sky was met (%v), or nothing beyond %.0f blocks", found, farthest)
	}
}
