package shade_test

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
)

func meanDifference(a, b *image.RGBA) (mean float64) {
	for i := range a.Pix {
		mean += math.Abs(float64(a.Pix[i])-float64(b.Pix[i])) / float64(len(a.Pix))
	}
	return mean
}

func TestUpsamplingRegainsDetailAndTheOverlayStaysSharp(t *testing.T) {
	s := drawingStage(t).withIsland()
	view := s.view(shot{mgl64.Vec3{-4, 72, 26}, mgl64.Vec3{12, 67, 0}, 10})
	const lineX, white = 71, 0xffffffff
	view.Overlay = &render.Overlay{
		Vertices: []render.OverlayVertex{{X: lineX, Y: 60, Colour: white}, {X: lineX + 1, Y: 60, Colour: white}, {X: lineX, Y: 4000, Colour: white}},
		Indices:  []uint16{0, 1, 2},
		Draws:    []render.OverlayDraw{{Clip: image.Rect(0, 0, pictureWidth, pictureHeight), IndexCount: 3}},
	}
	still := func(scale float64, taa bool) *image.RGBA {
		settings := render.Settings{Effects: render.LowEffects(), RenderScale: scale}
		settings.Effects.HDR, settings.Effects.TAA = true, taa
		s.Configure(settings)
		s.ResetHistory()
		s.draw(view, settings.StillFrames())
		picture := must(s.Capture())
		if on, beside := picture.RGBAAt(lineX, 70), picture.RGBAAt(lineX+1, 70); picture.Rect.Dx() != pictureWidth || on.B != 255 || beside.B > 200 {
			t.Errorf("at scale %v a line of one pixel shows as %v beside %v", scale, on, beside)
		}
		return picture
	}
	full := still(1, true)
	upsampled, enlarged := meanDifference(still(0.5, true), full), meanDifference(still(0.5, false), full)
	if upsampled == 0 || upsampled > 0.5*enlarged {
		t.Errorf("upsampling is %.2f from the full picture, and plain enlarging %.2f", upsampled, enlarged)
	}
}
