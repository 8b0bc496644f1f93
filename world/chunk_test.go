package world

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/yonder/yonder/world/internal/grid"
)

type plainCells [grid.Cells]Cell

// scribble makes one random change to both a builder and a plain array.
func scribble(rng *rand.Rand, b *Builder, want *plainCells, kinds int) {
	x, y, z := rng.IntN(grid.Side)-1, rng.IntN(grid.Side)-1, rng.IntN(grid.Side)-1
	cell, mask := Cell(rng.IntN(kinds)), uint64(0)
	switch rng.IntN(3) {
	case 0:
		mask = 1 << (y + 1)
		b.Set(x, y, z, cell)
	case 1:
		y0, y1 := rng.IntN(50)-10, rng.IntN(50)-5
		for y := max(y0, -1); y < y1; y++ {
			mask |= 1 << (y + 1)
		}
		b.Run(x, z, y0, y1, cell)
	default:
		mask = rng.Uint64()
		b.SetMasked(x, z, mask, cell)
	}
	for bit := range grid.Side {
		if mask>>bit&1 != 0 {
			want[grid.Offset(x, bit-1, z)] = cell
		}
	}
}

func checkCells(t *testing.T, what string, at func(x, y, z int) Cell, want *plainCells) {
	t.Helper()
	for offset, cell := range want {
		x, y, z := offset/grid.Side%grid.Side-1, offset%grid.Side-1, offset/grid.Columns-1
		if got := at(x, y, z); got != cell {
			t.Fatalf("%s: cell %d,%d,%d is %d, want %d", what, x, y, z, got, cell)
		}
	}
}

func TestBuilderMatchesPlainArray(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var b, reloaded Builder
	// The longest case overflows a 16-bit palette with overwritten cells.
	for _, c := range []struct{ kinds, changes int }{{3, 900}, {256, 5000}, {257, 5000}, {1 << 24, 150_000}, {9, 50}, {1, 5}} {
		var want plainCells
		for range c.changes {
			scribble(rng, &b, &want, c.kinds)
		}
		checkCells(t, "builder", b.At, &want)
		chunk := b.Build()
		b.Reset()
		checkCells(t, "chunk", chunk.At, &want)

		data, _ := chunk.AppendBinary(nil)
		decoded, err := DecodeChunk(data)
		if err != nil || !decoded.Equal(chunk) {
			t.Fatalf("%d kinds do not survive encoding: %v", c.kinds, err)
		}
		reloaded.Load(decoded)
		scribble(rng, &reloaded, &want, c.kinds)
		checkCells(t, "reloaded", reloaded.Build().At, &want)
	}
}

func TestStrataMatchPlainArray(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var b Builder
	for _, kinds := range []int{4, 2000, 3} {
		var want plainCells
		b.Stratify(func(x, z int) (strata []Stratum) {
			for range rng.IntN(6) {
				s := Stratum{rng.Int32N(50) - 10, Cell(rng.IntN(kinds))}
				for y := max(int(s.FromY), -1); y <= ChunkSize; y++ {
					want[grid.Offset(x, y, z)] = s.Cell
				}
				strata = append(strata, s)
			}
			return strata
		})
		checkCells(t, "chunk", b.Build().At, &want)
	}
}

func TestUniformChunksAreSmall(t *testing.T) {
	var b Builder
	b.Fill(7)
	b.Set(32, 32, 32, 8)
	if _, uniform := b.Build().Uniform(); uniform {
		t.Error("a chunk with another cell in its apron is uniform")
	}
	b.Set(32, 32, 32, 7)
	chunk := b.Build()
	if cell, uniform := chunk.Uniform(); !uniform || cell != 7 || chunk.SizeBytes() > 64 {
		t.Errorf("got cell %d, uniform %v, %d bytes", cell, uniform, chunk.SizeBytes())
	}
}

func FuzzDecodeChunk(f *testing.F) {
	var b Builder
	b.Set(1, 2, 3, 4)
	good, _ := b.Build().AppendBinary(nil)
	f.Add(good)
	f.Add(good[:len(good)-1])
	f.Add(append(good[:len(good)-1:len(good)-1], 9))
	f.Add([]byte{0, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		chunk, err := DecodeChunk(data)
		if err != nil {
			if !errors.Is(err, ErrDamagedChunk) {
				t.Fatal(err)
			}
			return
		}
		b.Load(chunk)
		if !b.Build().Equal(chunk) {
			t.Fatal("a decoded chunk changed in a builder")
		}
	})
}

func TestNearbyFollowsChanges(t *testing.T) {
	var n Nearby
	p := Pos{-1, 40, MaxXZ}
	for _, want := range []Cell{5, 6} {
		n.Put(p.Chunk(0), UniformChunk(want))
		if cell, loaded := n.Cell(p); cell != want || !loaded {
			t.Errorf("got cell %d, loaded %v; want %d", cell, loaded, want)
		}
	}
	n.Drop(p.Chunk(0))
	if _, loaded := n.Cell(p); loaded {
		t.Error("a dropped chunk is still loaded")
	}
}
