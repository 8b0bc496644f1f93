package world

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// MaxModelFaces is the most faces that one look's model may have.
const MaxModelFaces = 255

// ModelFace is one rectangle of a model, at any slant, in sixteenths of a block.
// It shows only from the side where Across runs right and Down runs down. It
// may reach out of its block, but spans at most one block along each axis.
type ModelFace struct {
	Corner, Across, Down mgl32.Vec3
	// UV is the place in the picture, from 0 to 16 each way, that is shown at
	// Corner, at the end of Across and at the end of Down.
	UV [3]mgl32.Vec2
	// Picture is an index into BlockInfo.Pictures.
	Picture int
}

// BoxFace returns one side of the box between two corners. It shows the part of
// its picture that a whole block would show there.
func BoxFace(low, high mgl32.Vec3, side Face) ModelFace {
	x, y, z := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}
	across := [SideCount]mgl32.Vec3{z.Mul(-1), z, x, x, x, x.Mul(-1)}[side]
	down := [SideCount]mgl32.Vec3{y.Mul(-1), y.Mul(-1), z, z.Mul(-1), y.Mul(-1), y.Mul(-1)}[side]
	f, towardsCorner := ModelFace{Corner: low}, down.Cross(across).Sub(across).Sub(down)
	for axis, sign := range towardsCorner {
		if sign > 0 {
			f.Corner[axis] = high[axis]
		}
		f.Across[axis], f.Down[axis] = across[axis]*(high[axis]-low[axis]), down[axis]*(high[axis]-low[axis])
	}
	for i, p := range [3]mgl32.Vec3{f.Corner, f.Corner.Add(f.Across), f.Corner.Add(f.Down)} {
		p = p.Sub(blockCentre)
		f.UV[i] = mgl32.Vec2{8 + p.Dot(across), 8 + p.Dot(down)}
	}
	return f
}

var blockCentre = mgl32.Vec3{8, 8, 8}

// Normal returns the unit vector that points out of the face.
func (f ModelFace) Normal() mgl32.Vec3 { return f.Down.Cross(f.Across).Normalize() }

// Side returns the side that the face most nearly looks towards, and whether it does so squarely.
func (f ModelFace) Side() (side Face, square bool) {
	normal, most := f.Normal(), float32(0)
	for s := range Face(SideCount) {
		if along := normal[s>>1] * float32(1-2*int(s&1)); along > most {
			side, most = s, along
		}
	}
	return side, most > 0.99999
}

// Moved returns the face after a transform, which may mirror it, about a point.
func (f ModelFace) Moved(about mgl32.Vec3, by mgl32.Mat3) ModelFace {
	// Rounding makes quarter turns exact, so that faces which met still do.
	tidy := func(v mgl32.Vec3) mgl32.Vec3 {
		for i, c := range v {
			v[i] = float32(math.RoundToEven(float64(c)*4096) / 4096)
		}
		return v
	}
	f.Corner, f.Across, f.Down = tidy(by.Mul3x1(f.Corner.Sub(about)).Add(about)), tidy(by.Mul3x1(f.Across)), tidy(by.Mul3x1(f.Down))
	if by.Det() < 0 {
		return f.reversed()
	}
	return f
}

// reversed returns the back of the face.
func (f ModelFace) reversed() ModelFace {
	f.Across, f.Down, f.UV[1], f.UV[2] = f.Down, f.Across, f.UV[2], f.UV[1]
	return f
}

func (f ModelFace) empty() bool { return f.Across.Len() == 0 || f.Down.Len() == 0 }

// model is the faces of a built-in look.
type model []ModelFace

// faces returns the named sides of a box, or else all that have an area, with an upright block's textures.
func (b Box) faces(sides ...Face) (m model) {
	corner := func(c [3]uint8) mgl32.Vec3 { return mgl32.Vec3{float32(c[0]), float32(c[1]), float32(c[2])} }
	for side := range Face(SideCount) {
		if f := BoxFace(corner(b.Min), corner(b.Max), side); !f.empty() && (sides == nil || slices.Contains(sides, side)) {
			f.Picture = int(upright[side])
			m = append(m, f)
		}
	}
	return m
}

func (m model) changed(change func(ModelFace) ModelFace) model {
	m = slices.Clone(m)
	for i, f := range m {
		m[i] = change(f)
	}
	return m
}

func (m model) moved(about mgl32.Vec3, by mgl32.Mat3) model {
	return m.changed(func(f ModelFace) ModelFace { return f.Moved(about, by) })
}

func (m model) shifted(x, y, z float32) model {
	return m.changed(func(f ModelFace) ModelFace {
		f.Corner = f.Corner.Add(mgl32.Vec3{x, y, z})
		return f
	})
}

func (m model) showing(s slot) model {
	return m.changed(func(f ModelFace) ModelFace {
		f.Picture = int(s)
		return f
	})
}

// twoSided adds the back of each face.
func (m model) twoSided() model { return slices.Concat(m, m.changed(ModelFace.reversed)) }

// turnedBy turns the model clockwise, seen from above.
func (m model) turnedBy(degrees float32) model {
	return m.moved(blockCentre, mgl32.Rotate3DY(-mgl32.DegToRad(degrees)))
}

// leaning tips the model's top towards the north, about a point.
func (m model) leaning(about mgl32.Vec3, degrees float32) model {
	return m.moved(about, mgl32.Rotate3DX(-mgl32.DegToRad(degrees)))
}

// modelled returns the look drawn by a model of its boxes, whose textures then turn with it.
func (l look) modelled() look {
	l.model = nil
	for _, b := range l.boxes {
		l.model = append(l.model, b.faces()...)
	}
	return l
}
