package tools

import (
	"math"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// MaxRadius bounds a brush's radius and its height, in blocks.
const MaxRadius = 128

// Brush is a round area about a block.
type Brush struct {
	Centre world.Pos
	Radius int32
	// Height is a cylinder's, and how far land is raised or lowered at the centre.
	Height int32
}

// spare returns by how much the square of the radius exceeds that of a column's distance. It is negative outside.
// Half a block is added to the radius, so that a circle has no single blocks standing out of its sides.
func (b Brush) spare(x, z int32) float64 {
	dx, dz, r := float64(x-b.Centre.X), float64(z-b.Centre.Z), float64(b.Radius)+0.5
	return r*r - dx*dx - dz*dz
}

// strength falls smoothly from 1 at the centre to 0 at the rim.
func (b Brush) strength(x, z int32) float64 {
	share := max(b.spare(x, z), 0) / b.spare(b.Centre.X, b.Centre.Z)
	return share * share
}

func (b Brush) box(high int32) patch.Box {
	return inWorld(grown(patch.Box{Min: b.Centre, Max: b.Centre}, b.Radius, high))
}

// Sphere sets a ball of blocks.
func (b Brush) Sphere(state *save.State) Operation {
	return func(j Job) (patch.Layers, error) {
		return j.write(b.box(b.Radius), nil, func(x, z int32, into []span) []span {
			if spare := b.spare(x, z); spare >= 0 {
				half := int32(math.Sqrt(spare))
				into = append(into, span{b.Centre.Y - half, b.Centre.Y + half + 1, state})
			}
			return into
		})
	}
}

// Cylinder sets an upright cylinder that stands on the centre, or with a negative height hangs from it.
func (b Brush) Cylinder(state *save.State) Operation {
	s := span{b.Centre.Y, b.Centre.Y + b.Height, state}
	if b.Height < 0 {
		s.from, s.to = s.to+1, s.from+1
	}
	return func(j Job) (patch.Layers, error) {
		return j.write(b.box(max(b.Height, -b.Height)), nil, func(x, z int32, into []span) []span {
			if b.spare(x, z) >= 0 {
				into = append(into, s)
			}
			return into
		})
	}
}

// Paint changes the top block of the ground.
func (b Brush) Paint(state *save.State) Operation {
	return func(j Job) (patch.Layers, error) {
		l := b.land(j, 0)
		return j.write(b.box(b.sight()), l.reader, func(x, z int32, into []span) []span {
			if b.spare(x, z) < 0 {
				return into
			}
			if spans, top, found := l.ground(x, z); found {
				into = append(into, span{spans[top].to - 1, spans[top].to, state})
			}
			return into
		})
	}
}

// Raise lifts the land into a round hill, or with a negative height sinks it.
func (b Brush) Raise() Operation {
	return func(j Job) (patch.Layers, error) {
		l := b.land(j, 0)
		if _, err := l.survey(j.part(0, 0.6)); err != nil {
			return nil, err
		}
		return l.reshape(j.part(0.6, 1), b, func(x, z int32) float64 { return float64(b.Height) * b.strength(x, z) })
	}
}

// Smooth brings the land towards the mean of its surroundings.
func (b Brush) Smooth() Operation {
	return func(j Job) (patch.Layers, error) {
		reach := max(b.Radius/4, 2)
		l := b.land(j, reach)
		heights, err := l.survey(j.part(0, 0.6))
		if err != nil {
			return nil, err
		}
		return l.reshape(j.part(0.6, 1), b, func(x, z int32) float64 {
			const plateau = 3 // The middle of the brush smooths fully.
			return (heights.mean(x, z, reach) - heights.mean(x, z, 0)) * min(plateau*b.strength(x, z), 1)
		})
	}
}
