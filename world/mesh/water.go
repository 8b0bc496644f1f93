package mesh

import (
	"math/bits"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
	"github.com/yonder/yonder/world/mesh/internal/planes"
)

// waterAt returns the cell that the water of a wet cell is drawn with.
func (s *source) waterAt(column, y int) world.Cell {
	k := s.at(offsetOf(column, y))
	if k.class&flooded != 0 && y == s.seaRow {
		return k.water.WithFill(world.FillSea)
	}
	return k.water
}

func (s *source) waterHeight(column, y int) int32 {
	return fillHeight(s.waterAt(column, y).Fill(), s.level)
}

// addWater writes the faces between water and anything dry that does not hide
// it. Only a stream's steps have faces towards other water.
func (m *Mesher) addWater(side world.Face) {
	step, occluder := outward(side), m.full
	if side == world.Up {
		occluder = &m.cells // Whether ground above hides a top depends on its fill.
	}
	found := m.kernels.Without(&m.merge.Faces, m.own.Words(), m.cells.At(step), m.cells.At(step), occluder.At(step))
	if m.source.classes&flowing != 0 && step.Y == 0 {
		m.exposeSteps(step)
		found = true
	}
	if !found || !m.hideWaterBehindGround(side) {
		return
	}
	run, join := mergeAxes(side)
	m.findSameWater(&m.alike[0], run)
	m.findSameWater(&m.alike[1], join)
	quads := m.mergeFaces(side, &m.alike[0], &m.alike[1])
	for i, quad := range quads {
		x, y, z := world.Quad(quad).At()
		if _, height := world.Quad(quad).Size(); run == axisY {
			y += height - 1
		}
		quads[i] = uint64(uint32(quad)) | uint64(m.source.waterAt(grid.Column(x, z), y))<<32
	}
}

// exposeSteps adds the faces where water stands above flowing water one step away.
func (m *Mesher) exposeSteps(step planes.Step) {
	s, lower := &m.source, &m.shadingCells // Water is last, and has no shade.
	m.mark(lower, flowing)
	for column, own := range m.own.Words() {
		for near := own & lower.At(step)[column]; near != 0; near &= near - 1 {
			y := bits.TrailingZeros32(near)
			if s.waterHeight(column, y) > s.waterHeight(column+step.Columns, y) {
				m.merge.Faces.Words()[column] |= 1 << y
			}
		}
	}
}

// hideWaterBehindGround drops the faces that solid ground covers, in their own
// cell or the next, and reports whether any are left.
func (m *Mesher) hideWaterBehindGround(side world.Face) (left bool) {
	s, faces, step := &m.source, m.merge.Faces.Words(), outward(side)
	neighbours := m.solid.At(step)
	for column, word := range faces {
		if word == 0 {
			continue
		}
		for near := word & (m.solid.Words()[column] | neighbours[column]); near != 0; near &= near - 1 {
			y := bits.TrailingZeros32(near)
			offset := offsetOf(column, y)
			water := s.waterHeight(column, y)
			own, next := s.height(offset), s.height(offset+step.Cells())
			hidden := max(own, next) >= water
			switch side {
			case world.Up:
				hidden = own >= water || next > 0 && water == cellHeight(s.level)
			case world.Down:
				hidden = true
			}
			if hidden {
				faces[column] &^= 1 << y
			}
		}
		left = left || faces[column] != 0
	}
	return left
}

// findSameWater marks the faces whose water equals that of the next cell along
// an axis, so that the sea merges over a bed of many kinds.
func (m *Mesher) findSameWater(dst *planes.Plane, axis int) {
	s, step := &m.source, axes[axis]
	nextFaces := m.merge.Faces.Beside(step.Columns)
	for column, faces := range m.merge.Faces.Words() {
		if faces == 0 {
			continue
		}
		same := m.same[axis].Words()[column]
		if axis == axisY {
			same = 0 // Equal cells differ in the sea's row, and only full water links upward.
		}
		for pairs := faces & (nextFaces[column] >> step.Y) &^ same; pairs != 0; pairs &= pairs - 1 {
			y := bits.TrailingZeros32(pairs)
			water := s.waterAt(column, y)
			if water == s.waterAt(column+step.Columns, y+step.Y) && (axis != axisY || water.Fill() == world.Full) {
				same |= 1 << y
			}
		}
		dst.Words()[column] = same
	}
}
