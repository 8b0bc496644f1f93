package terrain

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// cpuLane is the twin of cull.comp without its occlusion test.
type cpuLane struct{ spans [maxPages][]span }

// everySide has a bit for each side of a cube, and one for the diagonals.
const everySide = 1<<(world.SideCount+1) - 1

func (t *Terrain) cullOnCPU(f *gpu.Frame, d *drawing) (counts [LevelCount]Counts) {
	lane, planes := &t.cpuLane, d.frustum()
	for slot := range t.table.rows {
		row := &t.table.rows[slot]
		if row.flags&flagResident == 0 {
			continue
		}
		count, chunks := &counts[row.level], uint32(1)
		if row.flags&flagContinues != 0 {
			chunks = 0
		}
		count.Resident += chunks
		if row.flags&flagShown == 0 {
			count.Covered += chunks
			continue
		}
		b, sides := boundsOf(row, &d.data), uint64(everySide)
		tested := planes[:]
		if t.lanes.Culling == CullNothing {
			tested = planes[:1] // A view's reach shapes its picture, so it is no mere saving.
		} else {
			sides = b.facing(&d.data)
		}
		if !b.within(tested) {
			count.Rejected += chunks
			continue
		}
		count.Visible += chunks
		count.Quads += lane.list(row, slot, groupsFacing(sides, row.flags, d.Water))
	}
	lane.upload(f, &t.lists)
	return counts
}

// groupsFacing returns a bit for each group to draw.
func groupsFacing(sides uint64, flags uint32, water bool) uint64 {
	inward := sides&0x15<<1 | sides&0x2a>>1
	groups := sides | sides<<world.FaceGroup(world.Cutout, 0) | uint64(flags)&(sides&63|inward<<plugShift)<<world.CapGroup(0)
	if water {
		groups |= everySide << world.FaceGroup(world.Water, 0)
	}
	return groups
}

// list adds a chunk's groups to its page's spans, and returns how many quads they hold.
func (c *cpuLane) list(row *record, slot int, groups uint64) (quads uint32) {
	spans := c.spans[row.page]
	for g := range row.ends {
		start, end := row.group(g)
		if groups>>g&1 == 0 || start == end {
			continue
		}
		quads += end - start
		owner := uint32(slot)
		if g < int(world.CapGroup(0)) {
			owner |= uint32(g) / uint32(world.FaceGroup(world.Cutout, 0)) << layerShift
		}
		for at := row.firstQuad + start; at < row.firstQuad+end; at += spanQuads {
			size := min(row.firstQuad+end-at, spanQuads)
			spans = append(spans, span{Indices: 6 * size, Instances: 1, VertexOffset: int32(4 * at), FirstInstance: owner})
		}
	}
	c.spans[row.page] = spans
	return quads
}

// upload gives the spans to the rasteriser, and empties them.
func (c *cpuLane) upload(f *gpu.Frame, l *lists) {
	var counters [maxPages]counter
	for page, spans := range c.spans {
		l.most[page], counters[page] = len(spans), counterOf(len(spans))
		f.WriteApart(l.spans, int64(l.firstSpans[page])*spanBytes, rhi.SliceBytes(spans))
		c.spans[page] = spans[:0]
	}
	f.Write(l.counters, 0, rhi.Bytes(&counters))
}

// box is a chunk's bounds relative to the eye.
type box struct{ low, high mgl32.Vec3 }

func boundsOf(row *record, view *ViewData) (b box) {
	cell, eye := float32(uint32(1)<<row.level), view.EyeBlock
	origin := mgl32.Vec3{float32(row.origin.X - eye.X), float32(row.origin.Y - eye.Y), float32(row.origin.Z - eye.Z)}.Sub(view.EyeFrac)
	for axis := range origin {
		low, high := row.low[axis], row.high[axis]
		if row.flags&wallFlags != 0 {
			low, high = 0, world.ChunkSize
		}
		const margin = 1.0 / 16 // Of a cell: more than the rasteriser's slack and any rounding.
		b.low[axis], b.high[axis] = origin[axis]+(float32(low)-margin)*cell, origin[axis]+(float32(high)+margin)*cell
	}
	return b
}

func (b *box) within(planes []mgl32.Vec4) bool {
	for _, p := range planes {
		reach := p[3]
		for axis := range b.low {
			if p[axis] > 0 {
				reach += p[axis] * b.high[axis]
			} else {
				reach += p[axis] * b.low[axis]
			}
		}
		if reach < 0 {
			return false
		}
	}
	return true
}

// facing returns the sides that may face the eye from somewhere in the box.
func (b *box) facing(view *ViewData) uint64 {
	low, high, sides := b.low, b.high, uint64(1)<<world.Diagonal
	if view.DepthScale != 0 {
		low, high = view.Forward, view.Forward
	}
	for axis := range low {
		if low[axis] < 0 {
			sides |= 1 << (2 * axis)
		}
		if high[axis] > 0 {
			sides |= 2 << (2 * axis)
		}
	}
	return sides
}

// reach returns how far along the view a chunk may start.
func (d *drawing) reach() float32 {
	switch {
	case d.ReachBlocks != 0:
		return float32(d.ReachBlocks)
	case d.data.DepthScale != 0:
		return 1 / d.data.DepthScale
	}
	return math.MaxFloat32
}

// frustum returns the planes that bound the view, the far one first.
func (d *drawing) frustum() [6]mgl32.Vec4 {
	v := &d.data
	w := v.Forward.Vec4(0)
	if v.DepthScale != 0 {
		w = mgl32.Vec4{3: 1}
	}
	return [6]mgl32.Vec4{
		v.Forward.Mul(-1).Vec4(d.reach()), w,
		v.ToPixelX, w.Mul(float32(v.Width)).Sub(v.ToPixelX), v.ToPixelY, w.Mul(float32(v.Height)).Sub(v.ToPixelY),
	}
}
