package wire

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// MostChunks bounds the chunks of one Grids.
const MostChunks = 1 << 16

// numbering gives each value the next number, the first time that it is seen.
type numbering[T comparable] map[T]uint32

func (n numbering[T]) of(value T) (number uint32, isNew bool) {
	number, known := n[value]
	if !known {
		number = uint32(len(n))
		n[value] = number
	}
	return number, !known
}

// GridsOf returns the form of some layers, or of any grids by chunk.
func GridsOf(layers patch.Layers) *Grids {
	g := &Grids{}
	states, entries, grids := numbering[*save.State]{nil: 0}, numbering[save.Entry]{}, numbering[*save.Grid]{}
	var palette []uint32
	var last world.ChunkKey
	for _, key := range slices.SortedFunc(maps.Keys(layers), compareKeys) {
		g.Keys, last = appendKey(g.Keys, key, last), key
		grid := layers[key]
		number, isNew := grids.of(grid)
		if !isNew {
			g.Shared = append(g.Shared, number+1)
			continue
		}
		if grid.Lamps != nil {
			if g.Lamps == nil {
				g.Lamps = map[uint32][]byte{}
			}
			g.Lamps[number] = world.AppendLamps(nil, grid.Lamps)
		}
		g.Shared, palette = append(g.Shared, 0), palette[:0]
		for _, e := range grid.Palette {
			entry, isNew := entries.of(e)
			if palette = append(palette, entry); isNew {
				state, isNew := states.of(e.State)
				if g.EntryStates, g.EntryShapes = append(g.EntryStates, state), append(g.EntryShapes, e.Shape); isNew {
					g.States = append(g.States, strings.ToValidUTF8(e.State.Text, "?"))
				}
			}
		}
		start := uint16(0)
		for run, end := range grid.Ends {
			g.RunLengths, g.RunEntries, start = append(g.RunLengths, uint32(end-start)), append(g.RunEntries, palette[grid.Indices[run]]), end
		}
		g.RunLengths[len(g.RunLengths)-1] = 0
	}
	return g
}

func compareKeys(a, b world.ChunkKey) int {
	return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z), cmp.Compare(a.Y, b.Y))
}

func appendKey(numbers []int32, key, last world.ChunkKey) []int32 {
	return append(numbers, key.Level-last.Level, key.X-last.X, key.Z-last.Z, key.Y-last.Y)
}

// NumbersOf returns the form of a list of chunks.
func NumbersOf(keys []world.ChunkKey) (numbers []int32) {
	var last world.ChunkKey
	for _, key := range keys {
		numbers, last = appendKey(numbers, key, last), key
	}
	return numbers
}

// KeysOf reads what NumbersOf returned: at most so many chunks, all within the world.
func KeysOf(numbers []int32, most int) ([]world.ChunkKey, error) {
	if len(numbers)%4 != 0 || len(numbers)/4 > most {
		return nil, malformed("%d numbers for at most %d chunks", len(numbers), most)
	}
	keys := make([]world.ChunkKey, 0, len(numbers)/4)
	var key world.ChunkKey
	for n := range slices.Chunk(numbers, 4) {
		key = world.ChunkKey{Level: key.Level + n[0], X: key.X + n[1], Z: key.Z + n[2], Y: key.Y + n[3]}
		if err := system.CheckKey(key); err != nil {
			return nil, malformed("%v", err)
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// Layers reads the grids. Names come from names, which is nil for data of our own.
func (g *Grids) Layers(names *Names) (patch.Layers, error) {
	keys, err := KeysOf(g.GetKeys(), MostChunks)
	if err != nil || g == nil {
		return nil, err
	}
	entries, err := g.entries(names)
	if err != nil {
		return nil, err
	}
	if len(g.Shared) != len(keys) || len(g.RunLengths) != len(g.RunEntries) {
		return nil, malformed("lists that belong together differ in length")
	}
	layers, runs := make(patch.Layers, len(keys)), runReader{lengths: g.RunLengths, indices: g.RunEntries, entries: entries}
	var grids []*save.Grid
	for i, key := range keys {
		number := int(g.Shared[i])
		if number == 0 {
			grid := runs.grid()
			if data, has := g.Lamps[uint32(len(grids))]; has && grid != nil {
				lit := *grid
				if lit.Lamps, err = world.DecodeLamps(data); err != nil {
					return nil, malformed("%v", err)
				}
				lit.Lamps, grid = append([]world.Lamp{}, lit.Lamps...), &lit
			}
			grids = append(grids, grid)
			number = len(grids)
		}
		if number > len(grids) || grids[number-1] == nil {
			return nil, malformed("chunk %v has no whole grid", key)
		}
		layers[key] = grids[number-1]
	}
	return layers, nil
}

func (g *Grids) entries(names *Names) ([]save.Entry, error) {
	if len(g.EntryStates) != len(g.EntryShapes) || len(g.States) > len(g.EntryStates) {
		return nil, malformed("lists that belong together differ in length")
	}
	states := make([]*save.State, 1, len(g.States)+1)
	for _, text := range g.States {
		state, err := names.State(text)
		if err != nil {
			return nil, err
		}
		states = append(states, state)
	}
	entries := make([]save.Entry, len(g.EntryStates))
	for i, state := range g.EntryStates {
		if int(state) >= len(states) {
			return nil, malformed("there is no state %d", state)
		}
		entries[i] = save.Entry{State: states[state], Shape: g.EntryShapes[i]}
	}
	return entries, nil
}

type runReader struct {
	lengths, indices []uint32
	entries          []save.Entry
	writer           save.GridWriter
}

// grid returns the next grid, or nil if its runs do not make one.
func (r *runReader) grid() *save.Grid {
	for left := uint32(save.GridCells); len(r.lengths) > 0; {
		length, index := r.lengths[0], r.indices[0]
		if r.lengths, r.indices = r.lengths[1:], r.indices[1:]; length >= left || int(index) >= len(r.entries) {
			return nil
		}
		r.writer.Append(r.entries[index], int(cmp.Or(length, left)))
		if left -= length; length == 0 {
			return r.writer.Finish()
		}
	}
	return nil
}
