package patch

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// eachPair visits, in order, each stretch of cells over which neither grid changes.
func eachPair(a, b *save.Grid, visit func(from, to int, inA, inB save.Entry)) {
	for from, i, j := 0, 0, 0; from < save.GridCells; {
		to := min(a.Ends[i], b.Ends[j])
		visit(from, int(to), a.Palette[a.Indices[i]], b.Palette[b.Indices[j]])
		if a.Ends[i] == to {
			i++
		}
		if b.Ends[j] == to {
			j++
		}
		from = int(to)
	}
}

// slotSet has one bit for each slot of a Neighbourhood.
type slotSet uint32

// difference returns the chunks that see a change from one grid to the other,
// in their cells or their apron. It is zero if the grids are equal.
func difference(before, after *save.Grid) (touched slotSet) {
	const last = world.ChunkSize - 1
	low, high := [3]int{last, last, last}, [3]int{-1, -1, -1} // Along y, x and z.
	eachPair(before, after, func(from, to int, a, b save.Entry) {
		if a == b {
			return
		}
		for axis := range low {
			first, final := from>>(axis*world.ChunkShift), (to-1)>>(axis*world.ChunkShift)
			if first/world.ChunkSize != final/world.ChunkSize { // The stretch wraps round this axis.
				first, final = 0, last
			}
			low[axis], high[axis] = min(low[axis], first&last), max(high[axis], final&last)
		}
	})
	if touched = lampDifference(before, after); high[0] < 0 {
		return touched
	}
	sees := func(axis, offset int) bool {
		return offset == 0 || offset < 0 && low[axis] == 0 || offset > 0 && high[axis] == last
	}
	for slot := range neighbourhoodSize {
		if dx, dy, dz := slotOffset(slot); sees(0, dy) && sees(1, dx) && sees(2, dz) {
			touched |= 1 << slot
		}
	}
	return touched
}
