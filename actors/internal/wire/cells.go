package wire

import (
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// ChunkCells is the number of cells in a chunk with its apron.
const ChunkCells = chunkSide * chunkSide * chunkSide

const (
	chunkSide  = world.ChunkSize + 2
	floodedBit = 1 << 12
)

// CellsOf returns the form of a list of cells. Blocks go by name, as builds number them differently.
func CellsOf(cells iter.Seq[world.Cell]) *Cells {
	c := &Cells{}
	looks, entries := numbering[world.Block]{}, numbering[world.Cell]{}
	var last world.Cell
	for cell := range cells {
		if len(c.RunLengths) > 0 && cell == last {
			c.RunLengths[len(c.RunLengths)-1]++
			continue
		}
		entry, isNew := entries.of(cell)
		if c.RunLengths, c.RunEntries, last = append(c.RunLengths, 1), append(c.RunEntries, entry), cell; !isNew {
			continue
		}
		state, isNew := looks.of(cell.Exact())
		if isNew {
			c.States = append(c.States, cell.Exact().State())
		}
		look := uint32(cell.Fill()) | uint32(cell.Tint())<<4
		if cell.Flooded() {
			look |= floodedBit
		}
		c.EntryStates, c.EntryLooks = append(c.EntryStates, state), append(c.EntryLooks, look)
	}
	return c
}

// EachRun visits the runs of exactly count cells, or stops with an error.
func (c *Cells) EachRun(count int, visit func(from, length int, cell world.Cell)) error {
	if len(c.GetEntryStates()) != len(c.GetEntryLooks()) || len(c.GetRunLengths()) != len(c.GetRunEntries()) ||
		len(c.GetStates()) > len(c.GetEntryStates()) || len(c.GetEntryStates()) > count {
		return malformed("lists that belong together differ in length")
	}
	blocks := make([]world.Block, len(c.GetStates()))
	for i, state := range c.GetStates() {
		cell, _ := world.CellForState(state[:min(len(state), save.MaxStateBytes)]) // One that this build lacks gets a stand-in.
		blocks[i] = cell.Exact()
	}
	from := 0
	for run, length := range c.GetRunLengths() {
		entry := int(c.RunEntries[run])
		if entry >= len(c.EntryStates) || int(c.EntryStates[entry]) >= len(blocks) || int(length) > count-from {
			return malformed("run %d has no cell, or is too long", run)
		}
		look := c.EntryLooks[entry]
		cell := world.CellOf(blocks[c.EntryStates[entry]]).WithFill(world.Fill(look & 15)).WithTint(world.Tint(look >> 4))
		if look&floodedBit != 0 {
			cell = cell.WithFlood()
		}
		visit(from, int(length), cell)
		from += int(length)
	}
	if from != count {
		return malformed("there are %d cells, not %d", from, count)
	}
	return nil
}

// CellsOfChunk returns the form of a chunk.
func CellsOfChunk(chunk *world.Chunk) *Cells {
	if cell, uniform := chunk.Uniform(); uniform {
		c := CellsOf(slices.Values([]world.Cell{cell}))
		c.RunLengths[0] = ChunkCells
		return c
	}
	c := CellsOf(func(yield func(world.Cell) bool) {
		for column := range chunkSide * chunkSide {
			for y := -1; y <= world.ChunkSize; y++ {
				yield(chunk.At(column%chunkSide-1, y, column/chunkSide-1))
			}
		}
	})
	c.Lamps = world.AppendLamps(nil, chunk.Lamps())
	return c
}

// Chunk reads what CellsOfChunk returned. It uses b as scratch.
func (c *Cells) Chunk(b *world.Builder) (*world.Chunk, error) {
	b.Reset()
	err := c.EachRun(ChunkCells, func(from, length int, cell world.Cell) {
		for column := from / chunkSide; column*chunkSide < from+length; column++ {
			y := from - column*chunkSide - 1
			b.Run(column%chunkSide-1, column/chunkSide-1, y, y+length, cell)
		}
	})
	if err != nil {
		return nil, err
	}
	if b.Lamps, err = world.DecodeLamps(c.Lamps); err != nil {
		return nil, malformed("%v", err)
	}
	return b.Build(), nil
}

// Hash tells cells apart by their content. It is never zero.
func (c *Cells) Hash() uint64 {
	data, _ := proto.MarshalOptions{Deterministic: true}.Marshal(c) // Its strings are the block table's.
	return xxhash.Sum64(data) | 1
}

// RegionNumbers returns the form of a list of regions.
func RegionNumbers(regions ...save.RegionKey) (numbers []int32) {
	for _, r := range regions {
		numbers = append(numbers, r.Level, r.X, r.Z)
	}
	return numbers
}

// RegionsOf reads what RegionNumbers returned.
func RegionsOf(numbers []int32) (regions []save.RegionKey, err error) {
	for n := range slices.Chunk(numbers, 3) {
		if len(n) < 3 || n[0] < 0 || n[0] > world.MaxLevel {
			return nil, malformed("%v is not a region", n)
		}
		// A viewer at the edge of the world looks as far again beyond it.
		if limit := int32(2*world.MaxXZ)>>(world.ChunkShift+save.RegionShift+n[0]) + 1; min(n[1], n[2]) < -limit || max(n[1], n[2]) > limit {
			return nil, malformed("the region %v is outside the world", n)
		}
		regions = append(regions, save.RegionKey{Level: n[0], X: n[1], Z: n[2]})
	}
	return regions, nil
}
