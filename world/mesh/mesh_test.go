package mesh

import (
	"math/rand/v2"
	"os"
	"reflect"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh/testdata/meshtest"
)

// eachCell calls visit with the cells that a quad covers, each with its own fill.
func eachCell(quad world.Quad, visit func(world.Pos, world.Cell)) {
	x, y, z := quad.At()
	width, height := quad.Size()
	u, v := tangents(quad.Face())
	for i := range width * height {
		cell := quad.Cell()
		if v.Y != 0 && i/width < height-1 {
			cell = cell.WithFill(world.Full)
		}
		visit(world.Pos{X: int32(x), Y: int32(y), Z: int32(z)}.Add(times(u, i%width)).Add(times(v, i/width)), cell)
	}
}

func checkFaces(t *testing.T, n naive, mesh *world.Mesh, options Options) {
	t.Helper()
	exact := n.key.Level == 0 || options.NoOcclusion
	want := n.faces(exact && !options.NoOcclusion)
	low, high := [3]uint8{32, 32, 32}, [3]uint8{}
	for group := range world.PlugGroup(0) {
		for _, quad := range mesh.Group(group) {
			eachCell(quad, func(p world.Pos, cell world.Cell) {
				face, got := unitFace{p, group, quad.Face(), 0}, paint{cell, quad.Occlusion()}
				if box, isPart := quad.Part(); isPart {
					face.box = int(box) + 1
				}
				if index, ok := quad.ModelFace(); ok {
					face.box = -1 - index
				}
				if !exact {
					got.occlusion = 0
				}
				if group >= world.CapGroup(0) {
					if quad.Face()>>1 != axisY && n.height(cell.Fill(), p) != n.ground(p) {
						t.Fatalf("cap %+v is not as high as its cell", face)
					}
					got = paint{}
				} else {
					for axis, c := range [3]int32{p.X, p.Y, p.Z} {
						low[axis], high[axis] = min(low[axis], uint8(c)), max(high[axis], uint8(c)+1)
					}
				}
				if wanted, ok := want[face]; !ok || wanted != got {
					t.Fatalf("face %+v has %x; wanted (%v) %x", face, got, ok, wanted)
				}
				delete(want, face)
			})
		}
	}
	for face := range want {
		t.Fatalf("%d faces are missing, such as %+v", len(want), face)
	}
	if high[0] > 0 && (mesh.Min != low || mesh.Max != high) {
		t.Fatalf("bounds are %v to %v, want %v to %v", mesh.Min, mesh.Max, low, high)
	}
}

func checkPlugs(t *testing.T, n naive, mesh *world.Mesh) {
	t.Helper()
	for side := range world.Face(world.SideCount) {
		plugged, open := map[world.Pos]bool{}, false
		for _, quad := range mesh.Group(world.PlugGroup(side)) {
			eachCell(quad, func(p world.Pos, _ world.Cell) { plugged[p] = quad.Face() == side.Opposite() })
		}
		for i := range world.ChunkSize * world.ChunkSize {
			x, y, z := sheetCell(side, i%32, i/32, 0)
			if p := (world.Pos{X: int32(x), Y: int32(y), Z: int32(z)}); n.ground(p) < 1 {
				open = true
				if !plugged[p.Add(side.Normal())] && len(mesh.Quads) > 0 {
					t.Fatalf("no plug closes side %d at %v", side, p)
				}
			}
		}
		if mesh.Open.Has(side) != open {
			t.Fatalf("side %d: open is %v, want %v", side, !open, open)
		}
	}
}

func TestMeshMatchesNaiveMesherSoak(t *testing.T) {
	seeds := uint64(64)
	if os.Getenv("YONDER_SOAK") == "1" {
		seeds = 2000
	}
	choices := []Options{{}, {}, {NoOcclusion: true}}
	var fast, plain []*Mesher
	for _, options := range choices {
		fast = append(fast, New(options))
		options.NoSIMD = true
		plain = append(plain, New(options))
	}
	for seed := range seeds {
		key, chunk := meshtest.RandomChunk(rand.New(rand.NewPCG(seed, 0)))
		choice := seed % uint64(len(choices))
		t.Logf("seed %d, %v", seed, key)
		mesh := fast[choice].Mesh(key, chunk)
		if !reflect.DeepEqual(mesh, plain[choice].Mesh(key, chunk)) {
			t.Fatal("the mesh differs without SIMD")
		}
		checkFaces(t, naive{key, chunk}, mesh, choices[choice])
		checkPlugs(t, naive{key, chunk}, mesh)
	}
}

func TestSeaIsOneQuadAtSeaLevel(t *testing.T) {
	m := New(Options{})
	water, sand := world.MustBlock("water").Cell(), world.MustBlock("sand").Cell()
	for level := range world.MaxLevel + 1 {
		key := world.Pos{Y: world.SeaLevel - 1}.Chunk(level)
		_, row, _ := world.Pos{Y: world.SeaLevel - 1}.Cell(level)
		var b world.Builder
		for i := range 34 * 34 {
			x, z := i%34-1, i/34-1
			b.Run(x, z, -1, row, sand)
			switch {
			case level == 0:
				b.Set(x, row, z, [2]world.Cell{water, world.MustBlock("kelp").Cell()}[i%3%2])
			case i%3 == 0:
				b.Set(x, row, z, water.WithFill(world.FillSea))
			case level < 6:
				b.Set(x, row, z, sand.WithFill(1).WithFlood())
			default:
				b.Set(x, row, z, sand.WithFill(world.FillSea+4+world.Fill(i%4)).WithFlood())
			}
		}
		mesh := m.Mesh(key, b.Build())
		quads := mesh.Quads[mesh.Ends[world.FaceGroup(world.Water, 0)-1]:mesh.Ends[world.CapGroup(0)-1]]
		if len(quads) != 1 {
			t.Fatalf("level %d: the sea has %d quads", level, len(quads))
		}
		bottom := key.Origin().Y + int32(row)<<level
		if top := float64(bottom) + quads[0].Cell().Fill().HeightBlocks(level, bottom); top != world.SeaLevel {
			t.Errorf("level %d: the sea is at %v", level, top)
		}
	}
}

func TestAHouseLaysNoStreakOnCoarseGround(t *testing.T) {
	var b world.Builder
	stone := world.MustBlock("stone").Cell()
	for i := range 34 * 34 {
		x, z, height := i%34-1, i/34-1, 4
		if x >= 10 && x < 14 && z >= 2 && z < 6+x%2 { // Its uneven wall cuts the ground into long strips.
			height = 8
		}
		b.Run(x, z, -1, height, stone)
	}
	for _, quad := range New(Options{}).Mesh(world.ChunkKey{Level: 1}, b.Build()).Quads {
		if width, depth := quad.Size(); quad.Face() == world.Up && max(width, depth) > 16 && quad.Occlusion() != 0 {
			t.Errorf("a top of %d by %d cells is shaded", width, depth)
		}
	}
}

func TestMeshAllocatesOnlyItsResult(t *testing.T) {
	m := New(Options{})
	for seed := range uint64(12) {
		key, chunk := meshtest.RandomChunk(rand.New(rand.NewPCG(seed, 1)))
		if allocations := testing.AllocsPerRun(3, func() { m.Mesh(key, chunk) }); allocations > float64(2+min(len(m.Mesh(key, chunk).Lamps), 1)) {
			t.Errorf("seed %d: %v allocations, want the mesh, its quads and any lamps", seed, allocations)
		}
	}
}
