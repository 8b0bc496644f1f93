package mesh

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
	"github.com/yonder/yonder/world/mesh/internal/planes"
)

// findShade prepares the exact occlusion of level 0.
func (m *Mesher) findShade() {
	m.shade = m.full
	if m.source.hasLeaves {
		m.shade = &m.shadingCells
		m.mark(m.shade, shading)
	}
	// A face's shade differs from the next one's if the cells in front of it change
	// anywhere from one step back to two on.
	shade, up := m.shade, m.shade.At(planes.Y)
	m.kernels.Differ(&m.changes[axisY][1], shade.Words(), shade.At(planes.Y.Times(-1)), up, up, 1)
	for _, axis := range [...]int{axisX, axisZ} {
		for i := range shade {
			p, step := &shade[i], axes[axis].Columns
			m.kernels.Differ(&m.changes[axis][i], p.Words(), p.Beside(-step), p.Beside(step), p.Beside(2*step), 0)
		}
	}
}

// addShadedFaces merges two faces only if the three by three cells in front of
// each shade alike, so that one byte of occlusion serves a whole quad.
func (m *Mesher) addShadedFaces(side world.Face) {
	front := outward(side)
	run, join := mergeAxes(side)
	for i, pair := range [2][2]int{{run, join}, {join, run}} {
		changes, across := &m.changes[pair[0]], axes[pair[1]]
		m.kernels.Without(&m.alike[i], m.same[pair[0]].Words(),
			changes.At(front.Plus(across.Times(-1))), changes.At(front), changes.At(front.Plus(across)))
	}
	m.brush.Shade, m.brush.Front = m.shade, front
	m.mergeFaces(side, &m.alike[0], &m.alike[1])
	m.brush.Shade = nil
}

// A step one block high has a mean occlusion of one at level 0.
const stepOcclusion = 0b01_01_01_01

// shadeCoarse gives merged quads the mean occlusion that their ground has at
// level 0. A coarse cell is a few pixels wide, so only the mean shows, and
// shading after merging costs no quads.
func (s *source) shadeCoarse(side world.Face, quads []uint64) {
	if side == world.Up {
		s.shadeTerraces(quads)
		return
	}
	for i, quad := range quads {
		occlusion := uint64(stepOcclusion << 56)
		if width, height := world.Quad(quad).Size(); (width-3)|(height-3) >= 0 {
			occlusion = 0 // A sheer wall has no steps.
		}
		quads[i] = quad | occlusion
	}
}

// shadeTerraces darkens each top by the slope up from its edges, since at level
// 0 a slope of one puts a step beside every top.
func (s *source) shadeTerraces(quads []uint64) {
	const x, z = grid.Side, grid.Columns
	// Heights are scaled so that a cell is as high at every level.
	const wholeBits = world.MaxLevel + 3
	var heights, raised [grid.NarrowPalette]int32 // raised is for a cell one higher up.
	for i, f := range s.forms[:s.formCount] {
		if f.height > 0 {
			heights[i] = f.height << (world.MaxLevel - s.level)
			raised[i] = heights[i] + 1<<wholeBits
		}
	}
	forms := s.formIndices
	for i, quad := range quads {
		width, depth := world.Quad(quad).Size()
		offset := grid.Offset(world.Quad(quad).At())
		top := heights[forms[offset]]
		// rise returns how far the ground at a cell stands above the top, from 0 to 32 for a whole cell or more.
		rise := func(offset int) int32 {
			return min((max(heights[forms[offset]], raised[forms[offset+1]], top)-top)>>(wholeBits-5), 32)
		}
		perWidth, perDepth := reciprocals[width], reciprocals[depth]
		// Each edge goes by its middle. A quad often starts at a wall, which would darken all its length.
		row, line := offset+depth>>1*z, offset+width>>1*x
		west, east := rise(row-x)*perWidth>>16, rise(row+width*x)*perWidth>>16
		north, south := rise(line-z)*perDepth>>16, rise(line+depth*z)*perDepth>>16
		// The corners are summed a byte each. Each rounds at its own threshold, which
		// keeps the mean of gentle slopes. A sum of four becomes three.
		corners := uint32(west*0x00010001+east*0x01000100+north*0x00000101+south*0x01010000+0x060e0a02) >> 4 & 0x07070707
		corners -= corners >> 2 & 0x01010101
		quads[i] = quad | uint64(corners*0x01041040>>24)<<56
	}
}

// reciprocals divide a number up to 32 exactly, with a shift by 16.
var reciprocals = func() (r [world.ChunkSize + 1]int32) {
	for n := range int32(world.ChunkSize) {
		r[n+1] = 1<<16/(n+1) + 1
	}
	return r
}()
