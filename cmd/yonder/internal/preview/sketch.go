// Package preview draws what a tool is about to do: the selection, a brush's
// outline and the ghost of a paste. It projects them into an overlay, so they
// show through the land, and need nothing of the renderer.
package preview

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// nearest is the depth at which lines and faces are cut off.
const nearest = 0.05

// Sketch is one frame's drawing. The zero value is ready for Begin.
type Sketch struct {
	eye  world.Point
	size image.Point
	// lens takes an offset from the eye to pixels right and down of the middle, each times the depth, and the depth.
	lens       mgl64.Mat3
	linePixels float64
	overlay    render.Overlay
}

// Begin starts a drawing over a view, in a picture of size pixels.
func (s *Sketch) Begin(view *render.View, size image.Point) {
	forward, right := view.Forward(), (&render.View{Yaw: view.Yaw + math.Pi/2}).Forward()
	focal := float64(size.Y) / 2 / math.Tan(mgl64.DegToRad(view.FieldOfViewDegrees)/2)
	s.eye, s.size, s.lens = view.Eye, size, mgl64.Mat3FromRows(right.Mul(focal), forward.Cross(right).Mul(focal), forward)
	s.linePixels = max(float64(size.Y)/540, 1.5)
	o := &s.overlay
	o.Vertices, o.Indices, o.Draws = o.Vertices[:0], o.Indices[:0], o.Draws[:0]
}

// Under returns the drawing with another overlay over it. It is good until the next Begin.
func (s *Sketch) Under(top *render.Overlay) *render.Overlay {
	o := &s.overlay
	if len(o.Draws) == 0 {
		return top
	}
	for _, draw := range top.Draws {
		draw.FirstIndex, draw.FirstVertex = draw.FirstIndex+len(o.Indices), draw.FirstVertex+len(o.Vertices)
		o.Draws = append(o.Draws, draw)
	}
	o.Vertices, o.Indices = append(o.Vertices, top.Vertices...), append(o.Indices, top.Indices...)
	return o
}

// offset returns the way from the eye to a block's lowest corner.
func (s *Sketch) offset(pos world.Pos) mgl64.Vec3 { return world.Point{Block: pos}.Sub(s.eye) }

// Box draws the edges of a box, and tints the sides that face the eye.
func (s *Sketch) Box(box patch.Box, colour color.NRGBA, tint uint8) {
	low, high := s.offset(box.Min), s.offset(box.Max).Add(mgl64.Vec3{1, 1, 1})
	for side := range world.Face(world.SideCount) {
		if corners := sideOf(low, high, side); tint > 0 && faces(corners[0], side) {
			s.face(&s.lens, corners, color.NRGBA{colour.R, colour.G, colour.B, tint})
		}
	}
	for axis := range 3 {
		u, v := (axis+1)%3, (axis+2)%3
		for corner := range 4 {
			from, sideU, sideV := low, world.Face(2*u+corner&1), world.Face(2*v+corner>>1)
			from[u], from[v] = planeOf(low, high, sideU), planeOf(low, high, sideV)
			to, edge := from, colour
			if to[axis] = high[axis]; !faces(from, sideU) && !faces(from, sideV) {
				edge.A /= 2 // Fainter edges behind say which way round the box is.
			}
			s.line(from, to, edge)
		}
	}
}

// Ring draws a level circle about the middle of a block, raised by some blocks.
func (s *Sketch) Ring(centre world.Pos, radius, rise float64, colour color.NRGBA) {
	s.circle(s.offset(centre).Add(mgl64.Vec3{0.5, 0.5 + rise, 0.5}), mgl64.Vec3{radius, 0, 0}, mgl64.Vec3{0, 0, radius}, colour)
}

// Globe draws the outline of a sphere about the middle of a block, and its equator.
func (s *Sketch) Globe(centre world.Pos, radius float64, colour color.NRGBA) {
	s.Ring(centre, radius, 0, color.NRGBA{colour.R, colour.G, colour.B, colour.A / 2})
	middle := s.offset(centre).Add(mgl64.Vec3{0.5, 0.5, 0.5})
	if squared := 1 - radius*radius/middle.LenSqr(); squared > 0 {
		across := mgl64.Vec3{-middle[2], 0, middle[0] + 1e-9}.Normalize().Mul(radius * math.Sqrt(squared))
		s.circle(middle.Mul(squared), across, middle.Normalize().Cross(across), colour)
	}
}

func (s *Sketch) circle(middle, u, v mgl64.Vec3, colour color.NRGBA) {
	const segments = 64
	last := middle.Add(u)
	for i := 1.0; i <= segments; i++ {
		sin, cos := math.Sincos(2 * math.Pi * i / segments)
		next := middle.Add(u.Mul(cos)).Add(v.Mul(sin))
		s.line(last, next, colour)
		last = next
	}
}

func planeOf(low, high mgl64.Vec3, side world.Face) float64 {
	if side%2 == 0 {
		return high[side/2]
	}
	return low[side/2]
}

// faces reports whether a side through a point looks towards the eye, which is at the origin.
func faces(point mgl64.Vec3, side world.Face) bool { return point[side/2] < 0 == (side%2 == 0) }

func sideOf(low, high mgl64.Vec3, side world.Face) (corners [4]mgl64.Vec3) {
	axis, u, v := side/2, (side/2+1)%3, (side/2+2)%3
	low[axis] = planeOf(low, high, side)
	corners = [4]mgl64.Vec3{low, low, low, low}
	corners[1][u], corners[2][u], corners[2][v], corners[3][v] = high[u], high[u], high[v], high[v]
	return corners
}

// bounds returns how far a point that has been through the lens lies inside each limit of the picture.
func (s *Sketch) bounds(p mgl64.Vec3) [5]float64 {
	wide, high := float64(s.size.X)*p[2], float64(s.size.Y)*p[2] // Twice the picture, so that no cut is seen.
	return [5]float64{p[2] - nearest, wide - p[0], wide + p[0], high - p[1], high + p[1]}
}

// clip returns the part of a convex shape, or of a line, that is in front of the eye and near the picture.
func (s *Sketch) clip(shape []mgl64.Vec3) []mgl64.Vec3 {
	inside := true
	for _, p := range shape {
		b := s.bounds(p)
		inside = inside && min(b[0], b[1], b[2], b[3], b[4]) >= 0
	}
	for limit := 0; limit < 5 && !inside; limit++ {
		var kept []mgl64.Vec3
		for i, p := range shape {
			q := shape[(i+1)%len(shape)]
			a, b := s.bounds(p)[limit], s.bounds(q)[limit]
			if a >= 0 {
				kept = append(kept, p)
			}
			if a < 0 != (b < 0) && (len(shape) > 2 || i == 0) {
				kept = append(kept, p.Add(q.Sub(p).Mul(a/(a-b))))
			}
		}
		shape = kept
	}
	return shape
}

func (s *Sketch) pixel(p mgl64.Vec3) mgl64.Vec2 {
	return mgl64.Vec2{float64(s.size.X)/2 + p[0]/p[2], float64(s.size.Y)/2 + p[1]/p[2]}
}

func (s *Sketch) face(lens *mgl64.Mat3, corners [4]mgl64.Vec3, colour color.NRGBA) {
	for i := range corners {
		corners[i] = lens.Mul3x1(corners[i])
	}
	shape := s.clip(corners[:])
	if len(shape) < 3 {
		return
	}
	first := s.reserve(len(shape))
	for i, p := range shape {
		if s.vertex(s.pixel(p), colour); i >= 2 {
			s.triangle(first, first+uint16(i-1), first+uint16(i))
		}
	}
}

// line draws a strip whose edges fade through a shadow, so that it is smooth and shows on snow too.
func (s *Sketch) line(from, to mgl64.Vec3, colour color.NRGBA) {
	ends := s.clip([]mgl64.Vec3{s.lens.Mul3x1(from), s.lens.Mul3x1(to)})
	if len(ends) < 2 {
		return
	}
	a, b := s.pixel(ends[0]), s.pixel(ends[1])
	across := mgl64.Vec2{a[1] - b[1], b[0] - a[0]}
	if across.Len() < 0.01 {
		return
	}
	across = across.Normalize().Mul(s.linePixels)
	first := s.reserve(8)
	for i, offset := range [...]float64{-1.3, -0.35, 0.35, 1.3} {
		shade := [...]color.NRGBA{{}, colour, colour, {}}[i]
		s.vertex(a.Add(across.Mul(offset)), shade)
		if s.vertex(b.Add(across.Mul(offset)), shade); i > 0 {
			at := first + uint16(2*i)
			s.triangle(at-2, at-1, at)
			s.triangle(at-1, at+1, at)
		}
	}
}

// reserve returns the index that the next vertex will have, in a draw with room for count more.
func (s *Sketch) reserve(count int) uint16 {
	o := &s.overlay
	if len(o.Draws) == 0 || len(o.Vertices)+count-o.Draws[len(o.Draws)-1].FirstVertex > math.MaxUint16 {
		o.Draws = append(o.Draws, render.OverlayDraw{Clip: image.Rectangle{Max: s.size}, FirstIndex: len(o.Indices), FirstVertex: len(o.Vertices)})
	}
	return uint16(len(o.Vertices) - o.Draws[len(o.Draws)-1].FirstVertex)
}

func (s *Sketch) vertex(at mgl64.Vec2, c color.NRGBA) {
	packed := uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | uint32(c.A)<<24
	s.overlay.Vertices = append(s.overlay.Vertices, render.OverlayVertex{X: float32(at[0]), Y: float32(at[1]), Colour: packed})
}

func (s *Sketch) triangle(a, b, c uint16) {
	s.overlay.Indices = append(s.overlay.Indices, a, b, c)
	s.overlay.Draws[len(s.overlay.Draws)-1].IndexCount += 3
}
