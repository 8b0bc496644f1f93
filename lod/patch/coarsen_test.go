package patch

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

var bricks = save.StateOf("bricks")

// house builds four walls of gold, one block thick, under a flat roof of bricks.
func (f *fixture) house(corner, size world.Pos) Box {
	box := Box{corner, corner.Add(size).Add(world.Pos{X: -1, Y: -1, Z: -1})}
	f.must(f.Fill(gold, box))
	f.must(f.Fill(nil, Box{corner.Add(world.Pos{X: 1, Z: 1}), box.Max.Add(world.Pos{X: -1, Z: -1})}))
	f.must(f.Fill(bricks, Box{world.Pos{X: corner.X, Y: box.Max.Y, Z: corner.Z}, box.Max}))
	return box
}

// firstAlong returns the first block that is met on a walk of whole cells, or air.
func (f *fixture) firstAlong(chunks map[world.ChunkKey]*world.Chunk, from, step world.Pos, cells, level int) world.Block {
	for range cells {
		key := from.Chunk(level)
		if chunks[key] == nil {
			chunks[key] = f.load(key)
		}
		if cell := chunks[key].At(from.Cell(level)); cell != 0 {
			return cell.Block()
		}
		from = from.Add(world.Pos{X: step.X << level, Y: step.Y << level, Z: step.Z << level})
	}
	return world.Air
}

func TestHousesDoNotSwellOverTheirGardens(t *testing.T) {
	const side, plot = 512, 23
	f, r := newFixture(t), rand.New(rand.NewPCG(1, 9))
	for i := range int32(side / plot * (side / plot)) {
		corner := world.Pos{X: i%(side/plot)*plot + r.Int32N(7), Y: groundY, Z: i/(side/plot)*plot + r.Int32N(7)}
		f.house(corner, world.Pos{X: 9 + r.Int32N(7), Y: 6 + r.Int32N(5), Z: 9 + r.Int32N(7)})
	}
	f.commit()
	// A cell of level 4 is wider than any of them, and a house with no sample near it is kept.
	f.wantShareKept(bricks, side, 0.03, 0.03, 0.06, 0.25)
}

func TestAPlantedWoodKeepsItsClearings(t *testing.T) {
	const side, plot = 256, 8
	f, r, leaves := newFixture(t), rand.New(rand.NewPCG(3, 9)), save.StateOf("oak_leaves")
	for i := range int32(side / plot * (side / plot)) {
		foot := world.Pos{X: i%(side/plot)*plot + r.Int32N(plot), Y: groundY, Z: i/(side/plot)*plot + r.Int32N(plot)}
		f.must(f.Fill(save.StateOf("oak_log"), Box{foot, foot.Add(world.Pos{Y: 3})}))
		f.must(f.Fill(leaves, Box{foot.Add(world.Pos{X: -2, Y: 4, Z: -2}), foot.Add(world.Pos{X: 2, Y: 6 + r.Int32N(3), Z: 2})}))
	}
	f.commit()
	f.wantShareKept(leaves, side, 0.05, 0.1, 0.1, 0.1)
}

// wantShareKept compares how much of a square shows a block from above at level 0, and at each level after it.
func (f *fixture) wantShareKept(state *save.State, sideBlocks int32, allowed ...float64) {
	f.t.Helper()
	chunks := map[world.ChunkKey]*world.Chunk{}
	shareAt := func(level int) (share float64) {
		across := sideBlocks >> level
		for i := range across * across {
			above := world.Pos{X: i % across << level, Y: 95, Z: i / across << level}
			if f.firstAlong(chunks, above, world.Pos{Y: -1}, 32, level) == state.Cell.Block() {
				share += 1 / float64(across*across)
			}
		}
		return share
	}
	finest := shareAt(0)
	for i, most := range allowed {
		if share := shareAt(i + 1); math.Abs(share-finest) > most {
			f.t.Errorf("it covers %.2f at level 0, and %.2f at level %d", finest, share, i+1)
		}
	}
}

func TestAHouseKeepsItsFourWallsWhereverItStands(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 9))
	for range 40 {
		f, chunks := newFixture(t), map[world.ChunkKey]*world.Chunk{}
		box := f.house(world.Pos{X: r.Int32N(300) - 150, Y: groundY, Z: r.Int32N(300) - 150}, world.Pos{X: 26 + r.Int32N(9), Y: 30 + r.Int32N(40), Z: 26 + r.Int32N(9)})
		f.commit()
		for level := 1; level <= 3; level++ {
			for _, step := range []world.Pos{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
				middle := world.Pos{X: (box.Min.X + box.Max.X) / 2, Y: groundY + 8 + r.Int32N(8), Z: (box.Min.Z + box.Max.Z) / 2}
				if got := f.firstAlong(chunks, middle, step, 32>>level, level); got != gold.Cell.Block() {
					t.Fatalf("at level %d the house in %v has %v for a wall towards %v", level, box, got, step)
				}
			}
		}
	}
}

func TestAPitchedRoofHidesItsCeiling(t *testing.T) {
	const run = 16
	for offset := range int32(4) {
		f, chunks := newFixture(t), map[world.ChunkKey]*world.Chunk{}
		for z := range int32(run) {
			for dy, state := range []*save.State{gold, gold, bricks} {
				at := world.Pos{Y: groundY + 8 + offset + z + int32(dy), Z: z}
				f.must(f.Fill(state, Box{at, at.Add(world.Pos{X: 31})}))
			}
		}
		f.commit()
		for z := int32(2); z < run; z += 2 {
			// Each step shows down to the top of the one before it.
			for y := groundY + 8 + offset + z + 2; y > groundY+8+offset+z; y-- {
				if at := (world.Pos{X: 4 + z, Y: y, Z: z}); f.firstAlong(chunks, at, world.Pos{Y: -1}, 2, 1) != bricks.Cell.Block() {
					t.Errorf("the ceiling shows at %v", at)
				}
			}
		}
	}
}

func TestAWallOrATowerOnPavingIsSeenFromAfar(t *testing.T) {
	for offset := range int32(16) {
		f := newFixture(t)
		f.must(f.Fill(bricks, Box{world.Pos{Y: groundY - 1}, world.Pos{X: 255, Y: groundY - 1, Z: 255}}))
		mast, wall := world.Pos{X: 40 + offset, Y: groundY + 100, Z: 50 + 3*offset}, world.Pos{X: 150 + offset, Y: groundY + 20, Z: 100}
		f.must(f.Fill(gold, Box{world.Pos{X: mast.X, Y: groundY, Z: mast.Z}, mast}))
		f.must(f.Fill(gold, Box{world.Pos{X: wall.X, Y: groundY}, wall.Add(world.Pos{Z: 155})}))
		f.commit()
		for level := range 8 {
			if f.cellAt(mast, level).Block() != gold.Cell.Block() || level <= 4 && f.cellAt(wall, level).Block() != gold.Cell.Block() {
				t.Errorf("at level %d the mast at %v or the wall at %v is gone", level, mast, wall)
			}
		}
	}
}
