package shade_test

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
)

func lensEffects() render.Effects {
	e := render.MediumEffects()
	e.Reflections, e.Bloom, e.Clouds, e.Shadows, e.LightVolume = true, false, render.Low, 0, 0
	return e
}

// areaDifference compares an area of one picture with the same area, moved, of another.
func areaDifference(a, b *image.RGBA, area image.Rectangle, moved image.Point) (sum float64) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			sum += math.Abs(float64(a.RGBAAt(x, y).G) - float64(b.RGBAAt(x+moved.X, y+moved.Y).G))
		}
	}
	return sum / float64(area.Dx()*area.Dy())
}

func TestTileKeepsTheExposureAndMirrorsWhatIsOffIt(t *testing.T) {
	s, effects := drawingStage(t).withIsland(), lensEffects()
	effects.Probe = false
	view := s.view(shore)
	view.Lens.Tiling = render.Overview
	whole := s.still(effects, view)
	// This tile starts half way down, so it holds the water and not the trees.
	view.Lens = render.Lens{Tiling: render.Tile, HoldExposure: true, Shift: mgl64.Vec2{0, 0.5}}
	tile := s.still(effects, view)
	view.Lens.Tiling = render.Untiled
	alone := s.still(effects, view)

	water, up := image.Rect(0, pictureHeight/2+4, pictureWidth, pictureHeight), image.Pt(0, -pictureHeight/2)
	if tiled, untiled := areaDifference(whole, tile, water, up), areaDifference(whole, alone, water, up); tiled > 2 || tiled > untiled/2 {
		t.Errorf("the tile is %.2f off the whole picture, and %.2f without the overview", tiled, untiled)
	}
}

func TestBlurLeavesWhatIsInFocus(t *testing.T) {
	s, effects := drawingStage(t).withIsland(), lensEffects()
	view := s.view(noon)
	sharp, pillar := s.still(effects, view), image.Rect(-8, -8, 8, 8).Add(image.Pt(pictureWidth/2, pictureHeight/2-6))
	change := func(focusBlocks float64) float64 {
		view.Lens = render.Lens{Blur: 0.05, FocusBlocks: focusBlocks}
		return areaDifference(sharp, s.still(effects, view), pillar, image.Point{})
	}
	if in, out := change(21), change(2); out < 3 || in > out/2 {
		t.Errorf("the pillar changes by %.2f in focus, and by %.2f out of it", in, out)
	}
}

func TestWeatherAndExposureShow(t *testing.T) {
	s, effects := drawingStage(t).withIsland(), render.LowEffects()
	take := func(at shot, weather render.Weather, stops float64) mgl64.Vec3 {
		view := s.view(at)
		view.Weather, view.Lens.ExposureStops, view.HorizonBlocks = weather, stops, 100_000
		picture := s.still(effects, view)
		return meanColour(picture, image.Rect(-4, -4, 4, 4).Add(picture.Rect.Max.Div(2)))
	}
	sky, land := shot{mgl64.Vec3{0, 80, 0}, mgl64.Vec3{0, 100, 10}, 10}, shot{mgl64.Vec3{40, 700, 0}, mgl64.Vec3{40, 66, 1}, 10}
	blueness := func(c mgl64.Vec3) float64 { return c[2] - c[0] }
	if clear, overcast := take(sky, render.Weather{Cloud: -1}, 0), take(sky, render.Weather{Cloud: 1}, 0); blueness(clear) < blueness(overcast)+20 {
		t.Errorf("a clear sky is %.0f, and an overcast one %.0f", clear, overcast)
	}
	clear := take(land, render.Weather{Haze: -1}, 0)
	if hazy := take(land, render.Weather{Haze: 1}, 0); hazy[2] < clear[2]+20 {
		t.Errorf("the meadow is %.0f in clear air, and %.0f in haze", clear, hazy)
	}
	if dark := take(land, render.Weather{Haze: -1}, -2); luminance(dark) > luminance(clear)*0.7 {
		t.Errorf("the meadow is %.0f, and %.0f two stops darker", clear, dark)
	}
}
