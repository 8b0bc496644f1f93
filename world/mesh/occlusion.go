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
	for i, quad := range quads {
		occlusion := uint64(stepOcclusion)
		if side == world.Up {
			occlusion = s.terraceOcclusion(world.Quad(quad))
		} else if width, height := world.Quad(quad).Size(); min(width, height) > 2 {
			occlusion = 0 // A sheer wall has no steps.
		}
		quads[i] = quad | occlusion<<56
	}
}

// terraceOcclusion darkens a top by the slope up from each of its edges, since
// at level 0 a slope of one puts a step beside every top.
func (s *source) terraceOcclusion(quad world.Quad) (occlusion uint64) {
	width, depth := quad.Size()
	offset := grid.Offset(quad.At())
	top := s.at(offset).height
	const x, z = grid.Side, grid.Side * grid.Side
	alongX := [2]uint32{s.rise(offset-x, top) / uint32(width), s.rise(offset+width*x, top) / uint32(width)}
	alongZ := [2]uint32{s.rise(offset-z, top) / uint32(depth), s.rise(offset+depth*z, top) / uint32(depth)}
	// Each corner rounds at its own threshold, which keeps the mean of gentle slopes.
	for corner, dither := range [4]uint32{2, 10, 14, 6} {
		occlusion |= uint64(min(3, (alongX[corner&1]+alongZ[corner>>1]+dither)>>4)) << (2 * corner)
	}
	return occlusion
}

// rise returns how far the ground at a cell stands above top, from 0 to 32 for a whole cell or more.
func (s *source) rise(offset int, top int32) uint32 {
	height, whole := s.at(offset).height, cellHeight(s.level)
	if above := s.at(offset + 1).height; above > 0 {
		height = whole + above
	}
	return uint32(min(max(height-top, 0), whole)) << 2 >> s.level
}
