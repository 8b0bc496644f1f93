package patch

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

var (
	air, gold  = save.StateOf("air"), save.StateOf("gold_block")
	someStates = []*save.State{nil, air, gold, save.StateOf("torch"), save.StateOf("water"), save.StateOf("oak_stairs[facing=east]")}
)

// disk holds encoded chunks, as the save does.
type disk map[world.ChunkKey][]byte

func (d disk) Edits(ref Ref) (*save.Grid, error) {
	grid, err := save.DecodeGrid(d[ref.Key])
	if err != nil {
		return nil, &save.Error{Code: save.CodeDamagedChunk}
	}
	return grid, nil
}

// fixture is an editor that fails its test on any error.
type fixture struct {
	*Editor
	t    *testing.T
	disk disk
}

func newFixture(t *testing.T) *fixture {
	d := disk{}
	return &fixture{NewEditor(nil, d), t, d}
}

func (f *fixture) must(delta Delta, err error) Delta {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
	return delta
}

func (f *fixture) commit() disk {
	f.must(f.Coarsen())
	dirty := f.Unsaved()
	for _, record := range Records(dirty) {
		if f.disk[record.Key.ChunkKey] = record.Data; record.Data == nil {
			delete(f.disk, record.Key.ChunkKey)
		}
	}
	f.Saved(dirty)
	return f.disk
}

const groundY = 72

// plain returns a chunk of flat grass, whose top is at groundY as nearly as its level allows.
func plain(key world.ChunkKey) *world.Builder {
	b, width := new(world.Builder), key.CellBlocks()
	top := int((groundY - key.Origin().Y) >> key.Level)
	grass := world.MustBlock("grass_block").Cell().WithTint(0x35)
	for i := range 34 * 34 {
		b.Run(i%34-1, i/34-1, -1, top, grass)
		if rest := groundY % width; rest > 0 {
			b.Run(i%34-1, i/34-1, top, top+1, grass.WithFill(world.Fill(max(1, rest*8/width))))
		}
	}
	return b
}

// load returns a chunk of the plain with the edits over it.
func (f *fixture) load(key world.ChunkKey) *world.Chunk {
	p, b := &Patch{Key: key}, plain(key)
	refs, _ := f.Around(key)
	for _, ref := range refs {
		grid, err := f.Grid(ref.Key)
		f.must(Delta{}, err)
		p.Grids.Put(key, ref.Key, grid)
	}
	p.Apply(b)
	return b.Build()
}

func (f *fixture) cellAt(pos world.Pos, level int) world.Cell {
	return f.load(pos.Chunk(level)).At(pos.Cell(level))
}

func randomPos(r *rand.Rand, reach int32) world.Pos {
	return world.Pos{X: r.Int32N(2*reach) - reach, Y: 64 + r.Int32N(2*reach) - reach, Z: r.Int32N(2*reach) - reach}
}

func TestEveryLevelEqualsARebuildAfter10000Edits(t *testing.T) {
	r, live, blocks := rand.New(rand.NewPCG(1, 2)), newFixture(t), map[world.Pos]*save.State{}
	for i := range 10_000 {
		pos, state := randomPos(r, 8<<(i%5)), someStates[r.IntN(len(someStates))]
		if blocks[pos] = state; i%100 > 0 {
			live.must(live.Set(Change{pos, state}))
		} else {
			box := BoxBetween(pos, pos.Add(world.Pos{X: r.Int32N(40), Y: -r.Int32N(12), Z: r.Int32N(12)}))
			live.must(live.Fill(state, box))
			for x := box.Min.X; x <= box.Max.X; x++ {
				for y := box.Min.Y; y <= box.Max.Y; y++ {
					for z := box.Min.Z; z <= box.Max.Z; z++ {
						blocks[world.Pos{X: x, Y: y, Z: z}] = state
					}
				}
			}
		}
		if r.IntN(400) == 0 {
			live.commit()
		}
	}
	rebuilt := newFixture(t)
	var changes []Change
	for pos, state := range blocks {
		changes = append(changes, Change{pos, state})
	}
	rebuilt.must(rebuilt.Set(changes...))
	got, want := live.commit(), rebuilt.commit()
	if want[world.ChunkKey{Level: world.MaxLevel}] == nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%d chunks differ from the %d of a rebuild", len(got), len(want))
	}
	for _, c := range changes[:200] {
		if now, _ := live.At(c.Pos); now != c {
			t.Fatalf("got %v; want %v", now, c)
		}
	}
}

func TestStaleListsEveryChunkThatChanges(t *testing.T) {
	r, f := rand.New(rand.NewPCG(3, 4)), newFixture(t)
	for range 12 {
		pos := world.Pos{X: r.Int32N(4) - 2, Y: 62 + r.Int32N(4), Z: r.Int32N(4) - 2}
		before := map[world.ChunkKey]*world.Chunk{}
		for i := range 2 * neighbourhoodSize {
			key := NeighbourAt(pos.Chunk(i%2), i/2)
			before[key] = f.load(key)
		}
		stale := slices.Concat(f.must(f.Set(Change{pos, someStates[1+r.IntN(2)]})).Stale, f.must(f.Coarsen()).Stale)
		for key, old := range before {
			if changed, listed := !old.Equal(f.load(key)), slices.Contains(stale, key); changed && !listed {
				t.Fatalf("an edit at %v changed %v, which is not among %v", pos, key, stale)
			}
		}
	}
	if stale := f.must(f.Set(Change{world.Pos{X: 5, Y: 5, Z: 5}, gold})).Stale; len(stale) != 1 {
		t.Fatalf("an edit in the middle of a chunk made %v stale", stale)
	}
}

func TestWhatShowsFromAfar(t *testing.T) {
	at := func(x, y, z int32) world.Pos { return world.Pos{X: x, Y: y, Z: z} }
	grass := world.MustBlock("grass_block")
	for _, c := range []struct {
		name     string
		box      Box
		state    *save.State
		probe    world.Pos
		from, to int
		want     world.Block
	}{
		{"a castle", Box{at(5, 72, 5), at(70, 140, 70)}, gold, at(9, 90, 9), 0, 8, gold.Cell.Block()},
		{"a mast", Box{at(5, 72, 5), at(5, 255, 5)}, gold, at(5, 200, 5), 0, 9, gold.Cell.Block()},
		{"a road", Box{at(0, 71, 5), at(999, 71, 5)}, gold, at(5, 71, 5), 0, 8, gold.Cell.Block()},
		{"a stray block, near by", Box{at(5, 72, 5), at(5, 72, 5)}, gold, at(5, 72, 5), 0, 2, gold.Cell.Block()},
		{"a stray block, far off", Box{at(5, 72, 5), at(5, 72, 5)}, gold, at(5, 72, 5), 4, 15, grass},
		{"a cellar", Box{at(0, 0, 0), at(30, 20, 30)}, gold, at(5, 5, 5), 5, 8, grass},
		{"a quarry", Box{at(0, 0, 0), at(127, 80, 127)}, air, at(5, 5, 5), 0, 7, world.Air},
		{"air in the air", Box{at(0, 72, 0), at(511, 511, 511)}, air, at(5, 71, 5), 0, 7, grass},
	} {
		f := newFixture(t)
		f.must(f.Fill(c.state, c.box))
		f.commit()
		for level := c.from; level <= c.to; level++ {
			if got := f.cellAt(c.probe, level).Block(); got != c.want {
				t.Errorf("%s is %v at level %d; want %v", c.name, got, level, c.want)
			}
		}
	}
}

func TestOnlyCellsThatHoldAChangeDiffer(t *testing.T) {
	f, box := newFixture(t), Box{world.Pos{X: 3, Y: 60, Z: 9}, world.Pos{X: 25, Y: 90, Z: 14}}
	f.must(f.Fill(gold, box))
	f.commit()
	for level := range world.MaxLevel + 1 {
		key := world.Pos{Y: groundY}.Chunk(level)
		before, after := plain(key), f.load(key)
		for i := range save.GridCells {
			x, y, z := i%32, i/32%32, i/1024
			low := key.Origin().Add(world.Pos{X: int32(x << level), Y: int32(y << level), Z: int32(z << level)})
			overlaps := func(cell, from, to int32) bool { return cell>>level >= from>>level && cell>>level <= to>>level }
			holds := overlaps(low.X, box.Min.X, box.Max.X) && overlaps(low.Y, box.Min.Y, box.Max.Y) && overlaps(low.Z, box.Min.Z, box.Max.Z)
			if !holds && before.At(x, y, z) != after.At(x, y, z) {
				t.Fatalf("the cell at %v of level %d changed", low, level)
			}
		}
	}
}

func TestPlacedLeavesTakeTheClimateOfTheGround(t *testing.T) {
	f, pos := newFixture(t), world.Pos{Y: groundY + 3}
	f.must(f.Set(Change{pos, save.StateOf("oak_leaves")}))
	if got := f.cellAt(pos, 0).Tint(); got != 0x35 {
		t.Fatalf("got the tint %#x", got)
	}
}

func TestUndoLeavesNoTrace(t *testing.T) {
	r, f := rand.New(rand.NewPCG(5, 6)), newFixture(t)
	var h History
	for range 100 {
		f.must(h.Do(f.Editor, Change{randomPos(r, 2), someStates[1+r.IntN(3)]}))
	}
	done := maps.Clone(f.commit())
	for range 100 {
		f.must(h.Undo(f.Editor))
	}
	if left := f.commit(); len(left) != 0 {
		t.Fatalf("%d chunks are left", len(left))
	}
	for range 100 {
		f.must(h.Redo(f.Editor))
	}
	if !reflect.DeepEqual(f.commit(), done) {
		t.Fatal("redoing everything gave another world")
	}
}

func TestADamagedChunkIsNeverOverwritten(t *testing.T) {
	f, inside, beside := newFixture(t), world.Pos{}, world.Pos{X: 32}
	f.must(f.Set(Change{inside, gold}))
	f.commit()[inside.Chunk(0)] = []byte("damage")
	if _, err := f.Set(Change{beside, gold}, Change{inside, air}); !save.HasCode(err, save.CodeDamagedChunk) || f.UnsavedCount() != 0 {
		t.Fatalf("got %v, with %d chunks changed", err, f.UnsavedCount())
	}
	f.must(f.Set(Change{beside, gold}))
	if got := f.commit(); string(got[inside.Chunk(0)]) != "damage" || got[beside.Chunk(0)] == nil {
		t.Fatal("want the damage as it was, and its neighbour saved")
	}
}
