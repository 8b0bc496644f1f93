package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render/internal/terrain"
)

// spyglassCellPixels is enough to tell single trees apart at 5 km. A narrow view takes in far more land for each pixel.
const spyglassCellPixels = 2

func (s *Settings) cellPixels(view *View) float64 {
	pixels := 0.0
	if s.CellPixels > 0 {
		pixels = max(s.CellPixels, MinCellPixels)
	}
	switch {
	case !(view.Magnification > 1):
		return pixels
	case pixels == 0:
		return spyglassCellPixels
	}
	return min(pixels*view.Magnification, max(pixels, spyglassCellPixels))
}

// Sight returns what a planner should refine for a view. A view with SkipDraw settles
// by the view alone, so that a still picture is the same every time and in every lane.
func (r *Renderer) Sight(view View) lod.Sight {
	pixels := r.config.cellPixels(&view)
	if pixels == 0 || r.config.Width == 0 || r.config.Height == 0 {
		return lod.Sight{}
	}
	size := r.config.drawnSize(r.adapter)
	c := view.camera(size.X, size.Y)
	sight := lod.Sight{
		CellWidth: pixels * 2 * c.HalfHeight / float64(size.Y), Right: c.Right, Up: c.Up, Forward: c.Forward,
		HalfWidth: c.HalfHeight * float64(size.X) / float64(size.Y), HalfHeight: c.HalfHeight,
	}
	if c.Shift != (mgl64.Vec2{}) {
		turnToShifted(&sight, c.Shift.Mul(2*c.HalfHeight/float64(size.Y)))
	}
	switch {
	case view.SkipDraw:
		sight.Rule = lod.ByViewAlone
	case r.sighting():
		sight.Rule = lod.BySightings
	default:
		sight.Rule = lod.ByFrustum
	}
	return sight
}

// turnToShifted aims a sight at the middle of a picture that is off its line by these tangents, and widens it to hold the corners.
func turnToShifted(s *lod.Sight, shift mgl64.Vec2) {
	before := *s
	through := func(x, y float64) mgl64.Vec3 {
		return before.Forward.Add(before.Right.Mul(shift[0] + x*before.HalfWidth)).Sub(before.Up.Mul(shift[1] + y*before.HalfHeight))
	}
	s.Forward = through(0, 0).Normalize()
	s.Right = s.Forward.Cross(before.Up).Normalize()
	s.Up, s.HalfWidth, s.HalfHeight = s.Right.Cross(s.Forward), 0, 0
	for _, corner := range [...]mgl64.Vec3{through(-1, -1), through(1, -1), through(-1, 1), through(1, 1)} {
		ahead := max(corner.Dot(s.Forward), 1e-3)
		s.HalfWidth, s.HalfHeight = max(s.HalfWidth, math.Abs(corner.Dot(s.Right))/ahead), max(s.HalfHeight, math.Abs(corner.Dot(s.Up))/ahead)
	}
}

// sighting reports whether the GPU tells what is occluded, or will once it is back.
func (r *Renderer) sighting() bool {
	if d := r.active; d != nil {
		return d.lanes.Culling == CullingGPU && !d.terrain.Blind()
	}
	return chooseLanes(r.config.Settings, r.adapter).Culling == CullingGPU
}

// Sightings returns which shown chunks have come into sight or gone out of it, a few frames late
// and with no wait. current says that nothing more will come until the view or the chunks change.
func (r *Renderer) Sightings() (s lod.Sightings, current bool) {
	if r.active == nil || r.Sight(r.lastView).Rule != lod.BySightings {
		return s, true
	}
	s.Seen, s.Unseen, current = r.active.terrain.Sightings()
	return s, current
}

// CellPixels is how wide cells are on the screen, over a picture's pixels above level 0. Both are 0 if it has none.
type CellPixels struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
}

// MeasureCells waits for the last picture that was drawn, and measures it. A cell's
// width is that of its side, at its distance from the eye, in the middle of the picture.
func (r *Renderer) MeasureCells() (pixels CellPixels, err error) {
	err = r.tryOnDevice(func(d *deviceState) error {
		if !d.hasPicture {
			return nil
		}
		sizes, err := terrain.MeasureCells(d.scope.Frame(), &d.camera, d.visibility)
		round := func(x float64) float64 { return math.Ceil(x*100) / 100 }
		pixels = CellPixels{round(sizes.Quantile(0.5)), round(sizes.Quantile(0.99))}
		return err
	})
	return pixels, err
}
