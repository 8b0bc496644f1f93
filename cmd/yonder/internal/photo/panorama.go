package photo

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
)

// A panorama is drawn as the six faces of a cube. Each is wider than its share, so that neighbours can be faded together.
const (
	faceReach = 1.2 // The tangent of half a face's field of view.
	faceFade  = 0.1 // How far a face is used beyond the cube's edge, where the tangent is 1.
)

// face is one side of the cube, turned from the panorama's middle.
type face struct {
	yaw, pitch         float64
	right, up, forward mgl64.Vec3
}

func newFace(yaw, pitch float64) face {
	right, forward := mgl64.Vec3{math.Cos(yaw), 0, math.Sin(yaw)}, (&render.View{Yaw: yaw, Pitch: pitch}).Forward()
	return face{yaw, pitch, right, right.Cross(forward), forward}
}

var faces = [...]face{newFace(0, 0), newFace(math.Pi/2, 0), newFace(math.Pi, 0), newFace(-math.Pi/2, 0), newFace(0, math.Pi/2), newFace(0, -math.Pi/2)}

// project returns the tangents at which a direction meets the face, and how much the face counts there.
func (f *face) project(direction mgl64.Vec3) (x, y, weight float64) {
	ahead := direction.Dot(f.forward)
	if ahead <= 0 {
		return 0, 0, 0
	}
	x, y = direction.Dot(f.right)/ahead, direction.Dot(f.up)/ahead
	return x, y, mgl64.Clamp((1+faceFade-max(math.Abs(x), math.Abs(y)))/(2*faceFade), 0, 1)
}

func (p Picture) takePanorama(d Device, view render.View, progress func(float64)) (*image.RGBA, error) {
	picture, middle := image.NewRGBA(image.Rectangle{Max: p.Size}), view.Yaw
	// A face's pixels are largest at its centre, where they match the panorama's.
	side := int(math.Ceil(faceReach*float64(p.Size.X)/math.Pi)) + 1
	view.FieldOfViewDegrees = 2 * mgl64.RadToDeg(math.Atan(faceReach))
	for i, f := range faces {
		view.Yaw, view.Pitch = middle+f.yaw, f.pitch
		part, err := p.takeFlat(d, view, image.Pt(side, side), func(done float64) { progress((float64(i) + done) / float64(len(faces))) })
		if err != nil {
			return nil, err
		}
		addFace(picture, part, i)
		progress(float64(i+1) / float64(len(faces)))
	}
	return picture, nil
}

// addFace keeps each pixel the weighted mean of the faces so far.
func addFace(picture, part *image.RGBA, index int) {
	size, side := picture.Rect.Size(), float64(part.Rect.Dx())
	bearings := make([]mgl64.Vec2, size.X)
	for x := range bearings {
		bearings[x][0], bearings[x][1] = math.Sincos(((float64(x)+0.5)/float64(size.X) - 0.5) * 2 * math.Pi)
	}
	for y := range size.Y {
		rise, level := math.Sincos((0.5 - (float64(y)+0.5)/float64(size.Y)) * math.Pi)
		for x, bearing := range bearings {
			direction := mgl64.Vec3{bearing[0] * level, rise, -bearing[1] * level}
			across, up, weight := faces[index].project(direction)
			if weight == 0 {
				continue
			}
			total := weight
			for earlier := range index {
				_, _, theirs := faces[earlier].project(direction)
				total += theirs
			}
			mix(picture, x, y, bilinear(part, (1+across/faceReach)*side/2, (1-up/faceReach)*side/2), weight/total)
		}
	}
}

// bilinear returns the colour at a point. Pixels' centres are at a half.
func bilinear(picture *image.RGBA, x, y float64) (colour mgl64.Vec3) {
	last := picture.Rect.Max.Sub(image.Pt(1, 1))
	left, fx := math.Modf(max(x-0.5, 0))
	top, fy := math.Modf(max(y-0.5, 0))
	for corner, share := range [4]float64{(1 - fx) * (1 - fy), fx * (1 - fy), (1 - fx) * fy, fx * fy} {
		pixel := picture.Pix[picture.PixOffset(min(int(left)+corner&1, last.X), min(int(top)+corner>>1, last.Y)):]
		colour = colour.Add(mgl64.Vec3{float64(pixel[0]), float64(pixel[1]), float64(pixel[2])}.Mul(share))
	}
	return colour
}
