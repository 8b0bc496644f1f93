package land

import (
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/lamps"
	"github.com/yonder/yonder/world/save"
)

// undergroundBlocks is how far below the top of its column a lamp is taken to be hidden from afar. It allows for a tall tree.
const undergroundBlocks = 32

// quarterLamps holds a chunk's lamps by the quarter that they lie in, since a quarter is made at a time.
type quarterLamps [4][]world.Lamp

func (q *quarterLamps) all() []world.Lamp { return slices.Concat(q[:]...) }

// keep takes those of a stored chunk's lamps that lie in the given quarters.
func (q *quarterLamps) keep(stored []world.Lamp, level int32, quarters [4]bool) {
	for _, l := range stored {
		if quarter := int(l.Min[0]>>level/half&1 + l.Min[2]>>level/half&1*2); quarters[quarter] {
			q[quarter] = append(q[quarter], l)
		}
	}
}

// halveLampsInto gives one quarter of parent, which is of the given level, the lamps of child.
func halveLampsInto(parent *stack, quarter int, child *stack, level int32) {
	low, high := child.span()
	for y := low >> 1; y <= high>>1; y++ {
		var children [8][]world.Lamp
		for upper := range int32(2) {
			children[quarter%2|int(upper)<<1|quarter/2<<2] = child.lamps[2*y+upper-lowestChunk].all()
		}
		parent.lamps[y-lowestChunk][quarter] = lamps.Fit(lamps.Coarsen(&children, level), world.MaxLamps/4)
	}
}

// dropUnderground leaves out the lamps of level 0 that lie deep below the tops of their columns.
func (s *stack) dropUnderground(tops *[save.GridColumns]int32) {
	for i := range s.lamps {
		bottom := (int32(i) + lowestChunk) * size
		s.lamps[i][0] = slices.DeleteFunc(s.lamps[i][0], func(l world.Lamp) bool {
			return bottom+l.Max[1] < tops[l.Min[2]*size+l.Min[0]]-undergroundBlocks
		})
	}
}
