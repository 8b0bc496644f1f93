package physics

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// touching is how far two boxes may overlap, through rounding, and only touch.
const touching = 1e-7

// box is measured from a nearby block, never from the world's origin, so that
// its arithmetic is the same everywhere.
type box struct{ min, max mgl64.Vec3 }

var wholeCell = box{max: mgl64.Vec3{1, 1, 1}}

func boxOf(b world.Box) (converted box) {
	for axis := range 3 {
		converted.min[axis], converted.max[axis] = float64(b.Min[axis])/16, float64(b.Max[axis])/16
	}
	return converted
}

func (b box) moved(by mgl64.Vec3) box { return box{b.min.Add(by), b.max.Add(by)} }

func (b box) overlapsAlong(other box, axis int) bool {
	return b.min[axis] < other.max[axis]-touching && other.min[axis] < b.max[axis]-touching
}

func (b box) overlaps(other box) bool {
	return b.overlapsAlong(other, 0) && b.overlapsAlong(other, 1) && b.overlapsAlong(other, 2)
}

// cells yields the blocks that the box reaches into.
func (b box) cells() iter.Seq[world.Pos] {
	return func(yield func(world.Pos) bool) {
		var low, high [3]int32
		for axis := range 3 {
			low[axis], high[axis] = int32(math.Floor(b.min[axis]+touching)), int32(math.Floor(b.max[axis]-touching))
		}
		for z := low[2]; z <= high[2]; z++ {
			for x := low[0]; x <= high[0]; x++ {
				for y := low[1]; y <= high[1]; y++ {
					if !yield(world.Pos{X: x, Y: y, Z: z}) {
						return
					}
				}
			}
		}
	}
}

func vec(p world.Pos) mgl64.Vec3 { return mgl64.Vec3{float64(p.X), float64(p.Y), float64(p.Z)} }

func along(axis int, distance float64) (v mgl64.Vec3) {
	v[axis] = distance
	return v
}

// A plant is aimed at by a box a little smaller than its cell.
var plantBox = world.Box{Min: [3]uint8{2, 0, 2}, Max: [3]uint8{14, 14, 14}}

// shapeOf yields the boxes that a level-0 cell's block is made of.
func shapeOf(cell world.Cell) iter.Seq[world.Box] {
	return func(yield func(world.Box) bool) {
		switch info := cell.Info(); info.Shape {
		case world.ShapeCube:
			height := uint8(16)
			if fill := cell.Fill(); fill != world.Full && fill < world.FillSea {
				height = 2 * uint8(fill)
			}
			yield(world.Box{Max: [3]uint8{16, height, 16}})
		case world.ShapeCross:
			yield(plantBox)
		case world.ShapeBoxes:
			for _, id := range info.Boxes {
				if !yield(world.Boxes()[id]) {
					return
				}
			}
		}
	}
}
