package history

import (
	"cmp"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Summary says what one step did.
type Summary struct {
	Action messages.Action
	Blocks int64
	// State is what most of them became. It is empty if their edits were taken away.
	State string
	Box   patch.Box
}

// Summarise reads a step.
func Summarise(step *save.Step) (s Summary, err error) {
	record, err := decode(step)
	if err != nil {
		return s, err
	}
	after, err := record.After.Layers(nil)
	s.Action = messages.Action(record.Action)
	counts, extents := map[*save.State]int64{}, map[*save.Grid]*extent{}
	for key, grid := range after {
		if extents[grid] == nil {
			extents[grid] = extentOf(grid)
		}
		e := extents[grid]
		box := patch.Box{Min: key.Origin().Add(e.box.Min), Max: key.Origin().Add(e.box.Max)}
		if len(counts) > 0 {
			box = union(box, s.Box)
		}
		s.Box = box
		for state, count := range e.counts {
			counts[state], s.Blocks = counts[state]+count, s.Blocks+count
		}
	}
	var most int64
	for state, count := range counts {
		if text := cmp.Or(state, &save.State{}).Text; count > most || count == most && text > s.State {
			most, s.State = count, text
		}
	}
	return s, err
}

// extent is what one layer holds, and where in its chunk.
type extent struct {
	box    patch.Box
	counts map[*save.State]int64
}

func extentOf(layer *save.Grid) *extent {
	const size = world.ChunkSize
	e, start := &extent{counts: map[*save.State]int64{}}, int32(0)
	for run, end := range layer.Ends {
		entry := layer.Palette[layer.Indices[run]]
		for from := start; from < int32(end) && entry != (save.Entry{}); {
			to := min(from/size*size+size, int32(end)) // One column at a time.
			low := world.Pos{X: from / size % size, Y: from % size, Z: from / size / size}
			box := patch.Box{Min: low, Max: low.Add(world.Pos{Y: to - from - 1})}
			if len(e.counts) > 0 {
				box = union(box, e.box)
			}
			e.box, e.counts[entry.State], from = box, e.counts[entry.State]+int64(to-from), to
		}
		start = int32(end)
	}
	return e
}

func union(a, b patch.Box) patch.Box {
	return patch.Box{Min: patch.BoxBetween(a.Min, b.Min).Min, Max: patch.BoxBetween(a.Max, b.Max).Max}
}
