package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// Hit is where a ray meets a block.
type Hit struct {
	Pos      world.Pos
	Cell     world.Cell
	Face     world.Face // The side that the ray goes in by.
	Within   mgl64.Vec3 // The point hit, from the block's lowest corner.
	Distance float64
}

// Place returns where a block goes that is placed against the hit.
func (h Hit) Place() world.Pos {
	if h.Cell.Info().Replaceable {
		return h.Pos
	}
	return h.Pos.Add(h.Face.Normal())
}

// Pick returns the first block within reach along a ray, by its real shape. It
// passes through liquids, and ends at a chunk that has not loaded.
func Pick(nearby *world.Nearby, from world.Point, direction mgl64.Vec3, reachBlocks float64) (Hit, bool) {
	return pick(nearby, from, direction, reachBlocks, false)
}

// PickLiquid is Pick for a player with a bucket: it stops at a cell that is full of liquid too.
func PickLiquid(nearby *world.Nearby, from world.Point, direction mgl64.Vec3, reachBlocks float64) (Hit, bool) {
	return pick(nearby, from, direction, reachBlocks, true)
}

func pick(nearby *world.Nearby, from world.Point, direction mgl64.Vec3, reachBlocks float64, liquids bool) (Hit, bool) {
	length := direction.Len()
	if !(length > 0 && length < mgl64.InfPos) {
		return Hit{}, false
	}
	direction = direction.Mul(1 / length)
	// Beyond the world's top and bottom nothing would end an endless ray.
	reachBlocks = min(reachBlocks, world.MaxY-world.MinY)
	var offset [3]int32
	for travelled := 0.0; travelled <= reachBlocks; {
		step := world.Pos{X: offset[0], Y: offset[1], Z: offset[2]}
		cell, loaded := nearby.Cell(from.Block.Add(step))
		if !loaded {
			break
		}
		start := from.Frac.Sub(vec(step))
		passed := cell.Info().Liquid && (!liquids || cell.Fill() != world.Full)
		if hit, ok := hitCell(cell, start, direction); ok && !passed {
			hit.Pos = from.Block.Add(step)
			return hit, hit.Distance <= reachBlocks
		}
		_, leave := wholeCell.crossing(start, direction)
		travelled = leave.distance
		offset[leave.axis] += int32(math.Copysign(1, direction[leave.axis]))
	}
	return Hit{}, false
}

// hitCell meets a ray, measured from the cell's corner, with the cell's shape.
func hitCell(cell world.Cell, start, direction mgl64.Vec3) (hit Hit, ok bool) {
	hit = Hit{Cell: cell, Distance: mgl64.InfPos}
	for part := range shapeOf(cell) {
		// A box that the ray starts in is passed over, so that a plant round the eye hides nothing.
		enter, leave := boxOf(part).crossing(start, direction)
		if enter.distance >= 0 && enter.distance <= leave.distance && enter.distance < hit.Distance {
			ok, hit.Distance, hit.Face = true, enter.distance, world.Face(2*enter.axis)
			if direction[enter.axis] > 0 {
				hit.Face = hit.Face.Opposite()
			}
		}
	}
	hit.Within = start.Add(direction.Mul(hit.Distance))
	return hit, ok
}

// crossing is where a ray passes a plane that is square to an axis.
type crossing struct {
	distance float64
	axis     int
}

// crossing returns where a ray enters and leaves the box. It misses if it leaves first.
func (b box) crossing(start, direction mgl64.Vec3) (enter, leave crossing) {
	enter.distance, leave.distance = mgl64.InfNeg, mgl64.InfPos
	for axis := range 3 {
		if direction[axis] == 0 {
			if start[axis] < b.min[axis] || start[axis] > b.max[axis] {
				enter.distance = mgl64.InfPos
			}
			continue
		}
		near, far := (b.min[axis]-start[axis])/direction[axis], (b.max[axis]-start[axis])/direction[axis]
		if near > far {
			near, far = far, near
		}
		if near > enter.distance {
			enter = crossing{near, axis}
		}
		if far < leave.distance {
			leave = crossing{far, axis}
		}
	}
	return enter, leave
}
