package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/rules"
)

// space is the world as a moving box meets it.
type space struct {
	nearby *world.Nearby
	origin world.Pos // What boxes are measured from.
	// Flight outruns loading, so it passes through what is not there yet.
	passUnloaded bool
}

// fenceHeight is more than a jump clears.
const fenceHeight = 1.5

type obstacle uint8

const (
	nothing obstacle = iota
	solid
	unloaded
)

// eachObstacle visits the boxes in the way within an area. The world's edges
// and floor are walls.
func (s space) eachObstacle(area box, visit func(box, obstacle)) {
	area.min[1] -= fenceHeight - 1
	for offset := range area.cells() {
		pos := s.origin.Add(offset)
		pos.Y = min(pos.Y, world.MaxY)
		cell, loaded := s.nearby.Cell(s.origin.Add(offset))
		switch {
		case !pos.Valid():
			visit(wholeCell.moved(vec(offset)), solid)
		case !loaded && !s.passUnloaded:
			visit(wholeCell.moved(vec(offset)), unloaded)
		case !cell.Info().Solid:
		case cell.Info().Shape == world.ShapeBoxes:
			s.eachPart(offset, cell, visit)
		default:
			for part := range shapeOf(cell) {
				visit(boxOf(part).moved(vec(offset)), solid)
			}
		}
	}
}

// eachPart visits the boxes of a shaped block as a body meets them, which is not always as they look.
func (s space) eachPart(offset world.Pos, cell world.Cell, visit func(box, obstacle)) {
	below, _ := s.nearby.Cell(s.origin.Add(offset).Add(world.Down.Normal()))
	for part := range shapeOf(cell) {
		b := boxOf(part)
		if rules.High(cell) {
			b.min[1], b.max[1] = 0, fenceHeight
		}
		// A trapdoor that stands open above a ladder would catch the climber's head.
		if b.max[1]-b.min[1] < 1 || !rules.Climbable(cell, below) {
			visit(b.moved(vec(offset)), solid)
		}
	}
}

// inside returns what a box overlaps. Solid ground counts before missing ground.
func (s space) inside(b box) (found obstacle) {
	s.eachObstacle(b, func(other box, kind obstacle) {
		if found != solid && b.overlaps(other) {
			found = kind
		}
	})
	return found
}

// sweep returns how much of a signed distance a box can move along an axis, and
// what stops it. It looks along the whole way, so no speed passes through a wall.
func (s space) sweep(b box, axis int, distance float64) (moved float64, stop obstacle) {
	if distance == 0 {
		return 0, nothing
	}
	area, room := b, math.Abs(distance)
	area.min[axis] += min(distance-2*touching, 0)
	area.max[axis] += max(distance+2*touching, 0)
	s.eachObstacle(area, func(other box, kind obstacle) {
		gap := other.min[axis] - b.max[axis]
		if distance < 0 {
			gap = b.min[axis] - other.max[axis]
		}
		if gap >= -touching && gap < room && b.overlapsAlong(other, (axis+1)%3) && b.overlapsAlong(other, (axis+2)%3) {
			room, stop = max(gap, 0), kind
		}
	})
	return math.Copysign(room, distance), stop
}

// Rising or falling comes first, so that a jump clears the ledge that it is for.
var axisOrder = [3]int{1, 0, 2}

// slide moves a box as far as it can go, one axis at a time.
func (s space) slide(b box, wanted mgl64.Vec3) (moved mgl64.Vec3, stops [3]obstacle) {
	for _, axis := range axisOrder {
		moved[axis], stops[axis] = s.sweep(b.moved(moved), axis, wanted[axis])
	}
	return moved, stops
}

// escape returns a move that takes a box out of solid ground: a short step if
// one will do, and otherwise up to the first room or the first missing chunk.
func (s space) escape(b box) mgl64.Vec3 {
	centre := b.min.Add(b.max).Mul(0.5)
	aligned := mgl64.Vec3{0.5 - centre[0], -b.min[1], 0.5 - centre[2]}
	for rise := math.Ceil(b.min[1]*16)/16 - b.min[1]; rise <= stepHeight; rise += 1.0 / 16 {
		if s.inside(b.moved(along(1, rise))) == nothing {
			return along(1, rise)
		}
	}
	for _, step := range [...]mgl64.Vec3{{}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}} {
		if move := aligned.Add(step); s.inside(b.moved(move)) == nothing {
			return move
		}
	}
	for s.inside(b.moved(aligned)) == solid {
		aligned[1]++
	}
	return aligned
}

// wet reports whether a point is under the surface of a liquid.
func wet(nearby *world.Nearby, p world.Point) bool {
	cell, _ := nearby.Cell(p.Block)
	return cell.Flooded() || cell.Info().Liquid && p.Frac[1] < cell.Fill().HeightBlocks(0, p.Block.Y)
}
