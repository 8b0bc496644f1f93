package patch

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// neighbourhoodSize counts a chunk and those that touch it.
const neighbourhoodSize = 27

// Neighbourhood holds the stored grids that a chunk and its apron are cut
// from. A nil grid is empty.
type Neighbourhood [neighbourhoodSize]*save.Grid

func slotOffset(slot int) (dx, dy, dz int) { return slot/3%3 - 1, slot%3 - 1, slot/9 - 1 }

// NeighbourAt returns the chunk in one slot of the neighbourhood of centre.
func NeighbourAt(centre world.ChunkKey, slot int) world.ChunkKey {
	dx, dy, dz := slotOffset(slot)
	return world.ChunkKey{X: centre.X + int32(dx), Y: centre.Y + int32(dy), Z: centre.Z + int32(dz), Level: centre.Level}
}

// Put stores the grid of key, which is centre or touches it.
func (n *Neighbourhood) Put(centre, key world.ChunkKey, grid *save.Grid) {
	n[(key.Z-centre.Z+1)*9+(key.X-centre.X+1)*3+key.Y-centre.Y+1] = grid
}

// Span is a piece of one column, from Y0 up to but not including Y1, in the
// coordinates of the central chunk.
type Span struct{ X, Z, Y0, Y1 int }

// reach returns the cells, along one axis, that a neighbour gives to the centre.
func reach(offset int) (from, to int) {
	switch offset {
	case -1:
		return world.ChunkSize - 1, world.ChunkSize
	case 1:
		return 0, 1
	}
	return 0, world.ChunkSize
}

// EachSpan visits everything that the grids hold within the chunk and its apron.
func (n *Neighbourhood) EachSpan(visit func(Span, save.Entry, *save.Grid)) {
	const size = world.ChunkSize
	for slot, g := range n {
		if g == nil || g.Empty() {
			continue
		}
		dx, dy, dz := slotOffset(slot)
		x0, x1 := reach(dx)
		y0, y1 := reach(dy)
		z0, z1 := reach(dz)
		run := 0
		for z := z0; z < z1; z++ {
			for x := x0; x < x1; x++ {
				base := save.CellIndex(x, 0, z)
				for y := y0; y < y1; {
					run = g.RunAt(base+y, run)
					end := min(int(g.Ends[run])-base, y1)
					if e := g.Palette[g.Indices[run]]; e != (save.Entry{}) {
						visit(Span{x + dx*size, z + dz*size, y + dy*size, end + dy*size}, e, g)
					}
					y = end
				}
			}
		}
	}
}
