package tools

import (
	"cmp"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// maxHeldChunks bounds a reader's memory.
const maxHeldChunks = 4096

// reader gives the columns of a box as spans. It fetches a column of chunks at a time.
type reader struct {
	source Source
	box    patch.Box
	// missing stands for an empty entry.
	missing *save.State
	// err is the first failure. Columns are empty from then on.
	err error

	held map[world.ChunkKey]*chunkColumn
	last *chunkColumn
}

type chunkColumn struct {
	lowest world.ChunkKey
	grids  []*save.Grid
	hints  []int
}

func (j Job) reader(box patch.Box) *reader { return &reader{source: j.Source, box: box, missing: air} }

func (r *reader) fetch(key world.ChunkKey) *chunkColumn {
	if r.last != nil && r.last.lowest == key {
		return r.last
	}
	if r.last = r.held[key]; r.last != nil {
		return r.last
	}
	count := int(r.box.Max.Chunk(0).Y - key.Y + 1)
	if r.held == nil || len(r.held)*count > maxHeldChunks {
		r.held = map[world.ChunkKey]*chunkColumn{}
	}
	var grids map[world.ChunkKey]*save.Grid
	if r.err == nil {
		grids, r.err = r.source(inWorld(BoxAt(key.Origin(), world.Pos{X: world.ChunkSize, Y: int32(count) * world.ChunkSize, Z: world.ChunkSize})))
	}
	r.last = &chunkColumn{lowest: key, hints: make([]int, count)}
	for r.held[key] = r.last; len(r.last.grids) < count; key.Y++ {
		r.last.grids = append(r.last.grids, cmp.Or(grids[key], save.EmptyGrid()))
	}
	return r.last
}

// column appends the spans at x and z, from the bottom of the box to its top, each moved up by lift. Outside the box there are none.
func (r *reader) column(x, z, lift int32, into []span) []span {
	box, first := r.box, len(into)
	if x < box.Min.X || x > box.Max.X || z < box.Min.Z || z > box.Max.Z {
		return into
	}
	c := r.fetch(world.Pos{X: x, Y: box.Min.Y, Z: z}.Chunk(0))
	y := box.Min.Y
	for i, grid := range c.grids {
		cell := save.CellIndex(world.Pos{X: x, Y: y, Z: z}.Cell(0))
		c.hints[i] = grid.RunAt(cell, c.hints[i])
		for run, end := c.hints[i], min(box.Max.Y, y|(world.ChunkSize-1))+1; y < end; run++ {
			length := min(int32(int(grid.Ends[run])-cell), end-y)
			state := cmp.Or(grid.Palette[grid.Indices[run]].State, r.missing)
			if last := len(into) - 1; last >= first && into[last].state == state {
				into[last].to += length
			} else {
				into = append(into, span{y + lift, y + lift + length, state})
			}
			y, cell = y+length, cell+int(length)
		}
	}
	return into
}

// remembered returns f with its answers kept, as a few states come up again and again.
func remembered[T any](f func(*save.State) T) func(*save.State) T {
	known := map[*save.State]T{}
	return func(state *save.State) T {
		answer, found := known[state]
		if !found {
			answer = f(state)
			known[state] = answer
		}
		return answer
	}
}

// restate gives each span the state that change makes of its own.
func restate(spans []span, change func(*save.State) *save.State) []span {
	for i := range spans {
		spans[i].state = change(spans[i].state)
	}
	return spans
}
