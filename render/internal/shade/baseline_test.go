package shade_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
)

var update = flag.Bool("update", false, "write the baselines instead of comparing with them")

var (
	noon  = shot{mgl64.Vec3{-4, 73, -7}, mgl64.Vec3{16, 69, 2}, 12}
	dusk  = shot{mgl64.Vec3{28, 71, 6}, mgl64.Vec3{0, 72, -3}, 18.6}
	night = shot{mgl64.Vec3{2, 70, -28}, mgl64.Vec3{2, 76, 0}, 23}
	cave  = shot{mgl64.Vec3{18.5, 52.5, 0.5}, mgl64.Vec3{10, 51.5, 0.5}, 12}
	shore = shot{mgl64.Vec3{-30, 66, 3}, mgl64.Vec3{0, 64, 0}, 15}

	baselineShots = map[string]shot{"noon": noon, "dusk": dusk, "night": night, "cave": cave, "shore": shore}
	presets       = map[string]render.Effects{"low": render.LowEffects(), "medium": render.MediumEffects(), "high": render.HighEffects()}
)

// difference compares two pictures tile by tile, so that drivers may disagree on
// single pixels. It returns the mean difference, and the worst, of 255. One tile
// in fifty is not counted as the worst: lavapipe filters 8-bit textures in
// 8 bits, which moves the edge of a close shadow by a few pixels.
func difference(a, b *image.RGBA) (mean, worst float64) {
	const tile = 6
	var tiles []float64
	for y := 0; y+tile <= a.Rect.Dy(); y += tile {
		for x := 0; x+tile <= a.Rect.Dx(); x += tile {
			area := image.Rect(x, y, x+tile, y+tile)
			d := largestChannel(meanColour(a, area).Sub(meanColour(b, area)))
			mean, tiles = mean+d, append(tiles, d)
		}
	}
	slices.Sort(tiles)
	return mean / float64(len(tiles)), tiles[len(tiles)-1-len(tiles)/50]
}

func mismatch(got, want *image.RGBA) error {
	const meanTolerance, worstTolerance = 1.5, 14
	if mean, worst := difference(got, want); mean > meanTolerance || worst > worstTolerance {
		return fmt.Errorf("tiles differ by %.2f on average and by %.1f at worst", mean, worst)
	}
	return nil
}

func baselinePath(preset, scene string) string {
	return filepath.Join("testdata", preset+"-"+scene+".png")
}

func readBaseline(preset, scene string) *image.RGBA {
	decoded := must(png.Decode(bytes.NewReader(must(os.ReadFile(baselinePath(preset, scene))))))
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture
}

func TestBaselines(t *testing.T) {
	s := drawingStage(t).withIsland()
	for preset, effects := range presets {
		for scene, at := range baselineShots {
			got := s.still(effects, s.view(at))
			if *update {
				var encoded bytes.Buffer
				s.check(png.Encode(&encoded, got))
				s.check(os.WriteFile(baselinePath(preset, scene), encoded.Bytes(), 0o644))
			} else if err := mismatch(got, readBaseline(preset, scene)); err != nil {
				t.Errorf("%s: %v; if that is meant, run this test with -update and look at the result", baselinePath(preset, scene), err)
			}
		}
	}
}

func TestBaselinesCatchAMissingPass(t *testing.T) {
	s := drawingStage(t).withIsland()
	for _, c := range []struct {
		pass, scene string
		drop        func(*render.Effects)
	}{
		{"shadow-cascades", "dusk", func(e *render.Effects) { e.Shadows = render.Off }},
		{"clouds", "noon", func(e *render.Effects) { e.Clouds = render.Off }},
		{"light-volume", "cave", func(e *render.Effects) { e.LightVolume = render.Off }},
		{"bloom", "cave", func(e *render.Effects) { e.Bloom = false }},
	} {
		effects := render.MediumEffects()
		c.drop(&effects)
		if mismatch(s.still(effects, s.view(baselineShots[c.scene])), readBaseline("medium", c.scene)) == nil {
			t.Errorf("the %s baseline passes without the %s pass", c.scene, c.pass)
		}
	}
}
