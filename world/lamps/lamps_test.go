package lamps

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

func chunkOf(cells map[[3]int]string) *world.Chunk {
	var b world.Builder
	for i := range 34 * 34 {
		b.Run(i%34-1, i/34-1, -1, 4, world.MustBlock("stone").Cell())
	}
	for at, name := range cells {
		b.Set(at[0], at[1], at[2], world.MustBlock(name).Cell())
	}
	return b.Build()
}

func TestALampLightsItsRoomAndAPostIsNoWall(t *testing.T) {
	cells := map[[3]int]string{{12, 5, 12}: "torch", {28, 4, 28}: "stone", {28, 5, 28}: "stone", {28, 6, 28}: "glowstone", {5, 1, 5}: "glowstone"}
	for i := range 7 * 7 * 4 {
		if x, y, z := 10+i%7, 4+i/49, 10+i/7%7; y == 7 || x%6 == 4 || z%6 == 4 {
			cells[[3]int{x, y, z}] = "stone"
		}
	}
	cells[[3]int{16, 4, 13}], cells[[3]int{16, 5, 13}], cells[[3]int{12, 5, 10}] = "air", "air", "red_stained_glass"
	found := new(Finder).InChunk(world.ChunkKey{}, chunkOf(cells))
	if len(found) != 3 {
		t.Fatalf("want a torch, a street lamp and a window, and not the buried lamp; got %+v", found)
	}
	if torch := found[0]; !torch.Indoors || torch.LitMin != [3]int32{11, 4, 11} || torch.LitMax != [3]int32{16, 7, 16} {
		t.Errorf("the torch is %+v", torch)
	}
	if street := found[1]; street.Indoors || street.LitMin != [3]int32{28 - ReachBlocks, 4, 28 - ReachBlocks} {
		t.Errorf("the street lamp is %+v", street)
	}
	if window := found[2]; !window.Window || window.LitMax[2] != 11 || window.Light[0] < 2*window.Light[1] {
		t.Errorf("the red window is %+v", window)
	}
}

func randomLamps(random *rand.Rand, count int) (all []world.Lamp) {
	for range count {
		l := world.Lamp{Count: 1, Light: [3]uint8{255, uint8(random.IntN(256)), 0}, Glow: uint8(random.IntN(256))}
		for axis := range l.Min {
			l.Min[axis] = random.Int32N(64)
			l.Max[axis], l.LitMin[axis], l.LitMax[axis] = l.Min[axis]+1, l.Min[axis]-5, l.Min[axis]+5
		}
		all = append(all, l)
	}
	return all
}

func TestMergingKeepsTheLightAndIgnoresOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	all := randomLamps(random, 5000)
	merged := Fit(slices.Clone(all), 100)
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	count := uint32(0)
	for _, l := range merged {
		count += l.Count
	}
	if len(merged) > 100 || count != 5000 || !slices.Equal(merged, Fit(all, 100)) {
		t.Errorf("%d lamps stand for %d, or depend on the order", len(merged), count)
	}
}

func TestLampsSurviveTheSaveAndTheCache(t *testing.T) {
	all := randomLamps(rand.New(rand.NewPCG(2, 2)), 50)
	stored := *save.EmptyGrid()
	stored.Lamps = all
	if read, err := save.DecodeGrid(stored.Encode()); err != nil || !slices.Equal(read.Lamps, all) {
		t.Errorf("a grid: %v", err)
	}
	var b world.Builder
	b.Load(chunkOf(nil))
	b.Lamps = all
	data, _ := b.Build().AppendBinary(nil)
	if read, err := world.DecodeChunk(data); err != nil || !slices.Equal(read.Lamps(), all) {
		t.Errorf("a chunk: %v", err)
	}
}

func FuzzDecodeLamps(f *testing.F) {
	f.Add(world.AppendLamps(nil, randomLamps(rand.New(rand.NewPCG(3, 3)), 2)))
	chunk := chunkOf(nil)
	f.Fuzz(func(t *testing.T, data []byte) {
		all, err := world.DecodeLamps(data)
		if again, _ := world.DecodeLamps(world.AppendLamps(nil, all)); err == nil && !slices.Equal(again, all) {
			t.Error("lamps change when they are written again")
		}
		var b world.Builder
		b.Load(chunk)
		b.Lamps = all
		for _, l := range new(Finder).InChunk(world.ChunkKey{Level: int32(len(data) % 16)}, b.Build()) {
			if !l.Valid() {
				t.Errorf("the mesh would be refused for %+v", l)
			}
		}
	})
}

// BenchmarkInChunk is what lamps add to meshing a lit cave.
func BenchmarkInChunk(b *testing.B) {
	chunk, finder := chunkOf(map[[3]int]string{{12, 5, 12}: "torch", {20, 4, 8}: "glowstone"}), new(Finder)
	for b.Loop() {
		finder.InChunk(world.ChunkKey{}, chunk)
	}
}
