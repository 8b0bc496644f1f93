package lamps

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
)

// probeBlocks is how far from a lamp a wall is looked for. Its light is faint beyond that.
const probeBlocks = 9

// box is some cells, which end just before high.
type box struct{ low, high [3]int32 }

// beyond returns the layer of cells just outside one side.
func (b box) beyond(side world.Face) box {
	if axis := side >> 1; side&1 == 0 {
		b.low[axis], b.high[axis] = b.high[axis], b.high[axis]+1
	} else {
		b.low[axis], b.high[axis] = b.low[axis]-1, b.low[axis]
	}
	return b
}

func (b box) ys() uint64 { return uint64(1)<<(b.high[1]+1) - 1<<(b.low[1]+1) }

// walled reports whether most of a layer stops light. So a doorway leaves a wall a wall, and a post is none.
func (f *Finder) walled(layer box) bool {
	count, ys := 0, layer.ys()
	for z := layer.low[2]; z < layer.high[2]; z++ {
		first := grid.Column(int(layer.low[0]), int(z))
		for column := first; column < first+int(layer.high[0]-layer.low[0]); column++ {
			count += bits.OnesCount64(f.closed(column, &f.glass) & ys)
		}
	}
	return 5*count >= 3*int((layer.high[0]-layer.low[0])*(layer.high[1]-layer.low[1])*(layer.high[2]-layer.low[2]))
}

// findRoom grows a box round a lamp, a layer at a time, until each side has met a wall or is plainly open.
// A side that is stopped is tried again as the others grow, since what stopped it may be small.
func (f *Finder) findRoom(l *world.Lamp) {
	room, probeCells := box{l.Min, l.Max}, max(int32(probeBlocks)>>f.level, 1)
	var grown [world.SideCount]int32
	var open world.Sides
	for growing := true; growing; {
		growing = false
		for _, side := range [...]world.Face{world.Up, world.East, world.West, world.South, world.North, world.Down} {
			layer, axis := room.beyond(side), side>>1
			if grown[side] == probeCells || layer.low[axis] < f.knownMin || layer.high[axis] > f.knownMax {
				open = open.With(side)
				continue
			}
			tested := layer
			if axis != 1 { // Edits do not know the ground that a house stands on, and a low step stops no light.
				tested.low[1] = l.Min[1]
			}
			if !f.walled(tested) {
				extend(&room.low, &room.high, layer.low, layer.high)
				grown[side], growing = grown[side]+1, true
			}
		}
	}
	l.LitMin, l.LitMax = room.low, room.high
	walls := 0
	for side := range world.Face(world.SideCount) {
		switch axis := side >> 1; {
		case !open.Has(side) && axis != 1:
			walls++
			f.findWindows(l, room.beyond(side), side)
		case !open.Has(side):
		case side&1 == 0:
			l.LitMax[axis] = l.Max[axis] + ReachBlocks
		default:
			l.LitMin[axis] = l.Min[axis] - ReachBlocks
		}
	}
	l.Indoors = !open.Has(world.Up) && walls >= 2
}

// window is a cell of glass in a wall, and the light that comes out of it.
type window struct {
	at    [3]int32
	side  world.Face
	light [3]uint8
}

func (f *Finder) findWindows(l *world.Lamp, wall box, side world.Face) {
	for i := 0; f.level == 0 && i < len(f.panes); i++ {
		r := &f.panes[i]
		if r.x < max(wall.low[0], 0) || r.x >= min(wall.high[0], world.ChunkSize) || r.z < max(wall.low[2], 0) || r.z >= min(wall.high[2], world.ChunkSize) {
			continue
		}
		for ys := r.ys & wall.ys() & ((1<<world.ChunkSize - 1) << 1); ys != 0; ys &= ys - 1 {
			w, steps := window{at: [3]int32{r.x, int32(bits.TrailingZeros64(ys)) - 1, r.z}, side: side}, int32(0)
			for axis, at := range w.at {
				steps += max(l.Min[axis]-at, at+1-l.Max[axis], 0)
			}
			// Few strengths let the panes of one window make one lamp.
			kept := math.Pow(keptPerBlock, float64(steps/3*3+1))
			for c, passed := range lightOf(r.info.Filter) {
				w.light[c] = uint8(float64(l.Light[c]) * float64(passed) / 255 * kept)
			}
			if steps < ReachBlocks*2/3 {
				f.windows = append(f.windows, w)
			}
		}
	}
}

// windowLamps gives each pane the brightest light that reaches it, shining outwards. It spoils f.groups.
func (f *Finder) windowLamps() []world.Lamp {
	slices.SortFunc(f.windows, func(a, b window) int {
		return cmp.Or(slices.Compare(a.at[:], b.at[:]), cmp.Compare(strength(b.light), strength(a.light)), slices.Compare(a.light[:], b.light[:]), cmp.Compare(a.side, b.side))
	})
	f.groups.reset()
	for _, w := range slices.CompactFunc(f.windows, func(a, b window) bool { return a.at == b.at }) {
		const everywhere = 4 * world.ChunkSize // It is cut down to the lamp's reach later.
		l := world.Lamp{Light: w.light, Glow: 70, Window: true}
		l.LitMin, l.LitMax = [3]int32{-everywhere, -everywhere, -everywhere}, [3]int32{everywhere, everywhere, everywhere}
		if axis := w.side >> 1; w.side&1 == 0 {
			l.LitMin[axis] = w.at[axis]
		} else {
			l.LitMax[axis] = w.at[axis] + 1
		}
		f.groups.add(w.at, l)
	}
	return f.groups.lamps
}
