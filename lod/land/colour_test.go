package land

import (
	"math"
	"testing"

	"github.com/yonder/yonder/world"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
)

func TestAScatteredBlockKeepsItsShareAtEveryLevel(t *testing.T) {
	w := newWorld(t)
	w.bringIn(mc.Square(0, 3, func(x, y, z int) string {
		switch {
		case y >= 72:
			return "air"
		case uint32(x/2*73856093^z/2*19349663)>>8%4 == 0:
			return "gravel"
		}
		return "sand"
	}), false)
	_, want := w.view(0)
	for level := 1; level <= 3; level++ {
		if _, shares := w.view(level); math.Abs(shares["gravel"]-want["gravel"]) > 0.06 {
			t.Errorf("level %d shows %.2v; want about %.2v", level, shares, want)
		}
	}
}

func TestAHouseKeepsItsWallsAndHidesItsFloors(t *testing.T) {
	for low := 16; low < 20; low++ {
		w, high := newWorld(t), low+21
		w.bringIn(mc.Square(0, 3, func(x, y, z int) string {
			switch {
			case y < 64:
				return "grass_block"
			case y > 88 || min(x, z) < low || max(x, z) > high:
				return "air"
			case y == 88 || min(x, z) == low || max(x, z) == high:
				return "bricks"
			case y == 72:
				return "oak_planks"
			}
			return "air"
		}), false)
		for level := 1; level <= 3; level++ {
			for y := int32(66); y < 84; y += 2 {
				chunk := w.chunk(world.Pos{Y: y}.Chunk(level))
				_, cellY, cellZ := world.Pos{Y: y, Z: 28}.Cell(level)
				for from, step := range map[int]int{0: 1, 62 >> level: -1} {
					x := from
					for x >= 0 && x < size && chunk.At(x, cellY, cellZ) == 0 {
						x += step
					}
					if got := chunk.At(x, cellY, cellZ).Block().Name(); got != "bricks" || (x<<level < 28) != (step > 0) {
						t.Fatalf("at level %d and y=%d, the house from %d to %d first shows %s at x=%d", level, y, low, high, got, x<<level)
					}
				}
			}
		}
	}
}
