package gen_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
)

func isLeaves(c world.Cell) bool { return strings.HasSuffix(c.Block().Name(), "_leaves") }

// seenFromAbove returns the highest cell that is not air, for each place in a column of chunks, with the y of its bottom.
func seenFromAbove(w *gen.Worker, level int, chunkX, chunkZ int32) (cells [world.ChunkSize][world.ChunkSize]world.Cell, bottoms [world.ChunkSize][world.ChunkSize]int32) {
	for _, key := range surfaceKeys(w, level, chunkX, chunkZ) {
		chunk := w.Generate(key)
		eachCell(0, world.ChunkSize-1, func(x, y, z int) {
			if cell := chunk.At(x, y, z); cell != 0 {
				cells[z][x], bottoms[z][x] = cell, key.Origin().Y+int32(y)<<level
			}
		})
	}
	return cells, bottoms
}

// census is what a region looks like from above at one level.
type census struct{ canopy, snow, rock, water, heightBlocks float64 }

// takeCensus reads a square through the columns that hold a regular grid of places, or all of them if they are few.
func takeCensus(w *gen.Worker, corner world.Pos, sideBlocks int32, level int) (c census) {
	const placesPerSide = 32
	span := int32(world.ChunkSize) << level
	step, count, stride := max(sideBlocks/placesPerSide, span), 0.0, int32(1)
	if step > span {
		stride = 7
	}
	for z := corner.Z + (step-span)/2&^(span-1); z < corner.Z+sideBlocks; z += step {
		for x := corner.X + (step-span)/2&^(span-1); x < corner.X+sideBlocks; x += step {
			for i := int32(0); i < world.ChunkSize*world.ChunkSize; i += stride {
				y, top := w.Surface(x+i%world.ChunkSize<<level, z+i/world.ChunkSize<<level, level)
				count++
				c.heightBlocks += float64(y)
				switch name := top.Block().Name(); {
				case isLeaves(top):
					c.canopy++
				case name == "snow_block":
					c.snow++
				case name == "stone" || name == "andesite" || name == "tuff":
					c.rock++
				case name == "water":
					c.water++
				}
			}
		}
	}
	return census{c.canopy / count, c.snow / count, c.rock / count, c.water / count, c.heightBlocks / count}
}

func TestLevelsShowTheSameCountry(t *testing.T) {
	const sideBlocks = 1 << 15
	g := generator(t, gen.Options{Seed: usualSeed})
	w, look := g.NewWorker(), g.Spawn().Look
	corner := world.Pos{X: (look.X - sideBlocks/2) &^ (sideBlocks/2 - 1), Z: (look.Z - sideBlocks/2) &^ (sideBlocks/2 - 1)}
	fine := takeCensus(w, corner, sideBlocks, 0)
	if fine.canopy < 0.1 || fine.snow+fine.rock < 0.03 {
		t.Fatalf("the region has too little to compare: %+v", fine)
	}
	for level := 1; level <= 8; level++ {
		c := takeCensus(w, corner, sideBlocks, level)
		t.Logf("level %d: %.3f against %.3f", level, c, fine)
		if math.Abs(c.canopy/fine.canopy-1) > 0.1 {
			t.Errorf("level %d has a canopy cover of %.3f, and level 0 of %.3f", level, c.canopy, fine.canopy)
		}
		if worst := max(math.Abs(c.snow-fine.snow), math.Abs(c.rock-fine.rock), math.Abs(c.water-fine.water)); worst > 0.015 {
			t.Errorf("level %d shows %.3f, and level 0 %.3f", level, c, fine)
		}
		if math.Abs(c.heightBlocks-fine.heightBlocks) > 8+float64(int(1)<<level)/32 {
			t.Errorf("level %d has a mean height of %.0f, and level 0 of %.0f", level, c.heightBlocks, fine.heightBlocks)
		}
	}
}

func TestLevelsZeroAndOneHoldTheSameTrees(t *testing.T) {
	w, random, crowns := usualWorker(t), rand.New(rand.NewPCG(4, 4)), 0
	for range 60 {
		x, z := random.Int32N(4000)-2000, random.Int32N(4000)-2000
		fine, fineY := seenFromAbove(w, 0, 2*x, 2*z)
		coarse, coarseY := seenFromAbove(w, 1, x, z)
		for i := range world.ChunkSize * world.ChunkSize / 4 {
			cx, cz := i%(world.ChunkSize/2), i/(world.ChunkSize/2)
			a, aY, b, bY := fine[2*cz+1][2*cx+1], fineY[2*cz+1][2*cx+1], coarse[cz][cx], coarseY[cz][cx]
			groundY, _ := w.Ground((x<<5+int32(cx))<<1+1, (z<<5+int32(cz))<<1+1, 0)
			if !isLeaves(a) || aY < groundY+2 || groundY < world.SeaLevel {
				continue
			}
			crowns++
			// A neighbour's crown or trunk may share the wider cell.
			if bY < aY&^1 || !isLeaves(b) && !strings.HasSuffix(b.Block().Name(), "_log") {
				t.Fatalf("column %d,%d has %v at y=%d at level 0, but %v at y=%d at level 1", x, z, a.Block(), aY, b.Block(), bY)
			}
		}
	}
	if crowns < 1000 {
		t.Errorf("only %d crowns were compared", crowns)
	}
}

func TestSoakTheSeaHasOneHeightAndLandIsAboveIt(t *testing.T) {
	w, random, seas := usualWorker(t), rand.New(rand.NewPCG(5, 5)), 0
	for range rounds(300) {
		key := randomKey(w, random)
		level := int(key.Level)
		cells, bottoms := seenFromAbove(w, level, key.X, key.Z)
		for i := range world.ChunkSize * world.ChunkSize {
			x, z := i%world.ChunkSize, i/world.ChunkSize
			cell, bottomY := cells[z][x], bottoms[z][x]
			topY := float64(bottomY) + cell.Fill().HeightBlocks(level, bottomY)
			wantY, _ := w.Surface(key.Origin().X+int32(x)<<level, key.Origin().Z+int32(z)<<level, level)
			switch {
			case cell.Block().Name() == "water":
				seas++
				if topY != world.SeaLevel {
					t.Fatalf("%v has water up to %v", key, topY)
				}
			case cell.Flooded():
				if topY >= world.SeaLevel || bottomY+key.CellBlocks() < world.SeaLevel {
					t.Fatalf("%v has a flooded top cell from %d to %v", key, bottomY, topY)
				}
			case level > 1 && (topY <= world.SeaLevel || topY != float64(wantY)):
				t.Fatalf("%v has dry %v up to %v, and its surface at %d", key, cell.Block(), topY, wantY)
			}
		}
	}
	if seas == 0 {
		t.Error("no sea was met")
	}
}

// A side of grass, sand or snow must not turn to rock where the next cell is one step lower.
func TestCoarseStepsKeepTheirSurface(t *testing.T) {
	w, random := usualWorker(t), rand.New(rand.NewPCG(6, 6))
	for range 100 {
		key := randomKey(w, random)
		if key.Level < 2 {
			continue
		}
		chunk := w.Generate(key)
		eachCell(0, world.ChunkSize-1, func(x, y, z int) {
			top := chunk.At(x, y, z).Block()
			soft := top.Name() == "grass_block" || top.Name() == "snow_block" || top.Name() == "sand"
			if below := chunk.At(x, y-1, z).Block(); soft && chunk.At(x, y+1, z) == 0 && below != top {
				t.Fatalf("%v has %v under %v", key, below, top)
			}
		})
	}
}

// At the coarsest levels a few chunks hold a whole continent, so they are compared with a finer level that the test above ties to level 0.
func TestTheCoarsestLevelsKeepTheirForests(t *testing.T) {
	w := usualWorker(t)
	for level := 9; level <= world.MaxLevel; level++ {
		sideBlocks := int32(8 * world.ChunkSize << level)
		coarse, finer := takeCensus(w, world.Pos{}, sideBlocks, level), takeCensus(w, world.Pos{}, sideBlocks, 6)
		if math.Abs(coarse.canopy/finer.canopy-1) > 0.1 {
			t.Errorf("level %d has a canopy cover of %.3f, and level 6 of %.3f", level, coarse.canopy, finer.canopy)
		}
	}
}
