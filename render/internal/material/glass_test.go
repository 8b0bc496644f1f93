package material_test

import (
	"bytes"
	"image"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// A chunk high above the sea, whose middle the tests look at.
var (
	high   = world.ChunkKey{Y: 4}
	middle = mgl64.Vec3{16.5, 128, 16.5}
)

func sheet(b *world.Builder, y int, c world.Cell) {
	for i := range 34 * 34 {
		b.Set(i%34-1, y, i/34-1, c)
	}
}

func centre(picture *image.RGBA) (mean mgl64.Vec3) {
	x, y := picture.Rect.Dx()/2, picture.Rect.Dy()/2
	for i := range 16 {
		c := picture.RGBAAt(x-2+i%4, y-2+i/4)
		mean = mean.Add(mgl64.Vec3{float64(c.R), float64(c.G), float64(c.B)}.Mul(1.0 / 16))
	}
	return mean
}

func paths() map[string]render.Effects {
	return map[string]render.Effects{
		"direct": {Textures: true, FarShadows: render.Low},
		"hdr":    {Textures: true, HDR: true, Shadows: render.Low, LightVolume: render.Low},
	}
}

func TestGlass(t *testing.T) {
	s := newStage(t, 48, 0)
	// seen lays sheets over a white floor, from the bottom up, and looks at the floor from a height.
	seen := func(effects render.Effects, eyeY float64, sheets ...string) mgl64.Vec3 {
		s.put(high, func(b *world.Builder) {
			sheet(b, 0, cell("white_concrete"))
			for i, state := range sheets {
				sheet(b, 1+i, cell(state).WithTint(world.MildTint))
			}
		})
		view := s.view(middle.Add(mgl64.Vec3{0, eyeY, 0.01}), middle)
		view.FieldOfViewDegrees = 10
		return centre(s.still(render.Settings{Effects: effects}, view))
	}
	for path, effects := range paths() {
		t.Run(path, func(t *testing.T) {
			open := seen(effects, 3)
			if roofed := seen(effects, 3, "air", "air", "air", "air", "glass"); roofed.Sub(open).Len() > 3 {
				t.Errorf("the floor is %v under a glass roof, and %v in the open", roofed, open)
			}
			// Yellow stops blue, and cyan stops red. The clear sheets lie nearest, so both need the deeper layers.
			if c := seen(effects, 9, "yellow_stained_glass", "cyan_stained_glass", "glass", "air", "glass"); c[1] < 1.25*max(c[0], c[2]) {
				t.Errorf("through yellow and cyan the floor is %v, want green", c)
			}
			water := seen(effects, 9, "air", "water")
			for _, sheets := range [][]string{{"red_stained_glass", "water"}, {"air", "water", "red_stained_glass"}} {
				if c := seen(effects, 9, sheets...); c[0]/c[1] < 1.3*water[0]/water[1] {
					t.Errorf("through %v the floor is %v, and through water alone %v", sheets, c, water)
				}
			}
			if c := seen(effects, 3, "air", "air", "air", "air", "red_stained_glass"); effects.HDR && c[0] < 1.15*c[1] {
				t.Errorf("under a red roof the floor is %v", c)
			}
		})
	}
	t.Run("running water", func(t *testing.T) {
		if c := seen(paths()["direct"], 9, "water[level=7]"); c[2] < 1.15*c[0] {
			t.Errorf("the shallowest stream is %v on a white floor, want it plainly blue", c)
		}
		if c := seen(paths()["direct"], 9, "water"); c[2] < 1.15*c[0] {
			t.Errorf("a source is %v on a white floor, want it as blue as its stream", c)
		}
	})
	t.Run("coarse", func(t *testing.T) {
		s.Release(high)
		for roof, red := range map[string]bool{"glass": true, "ice": false} {
			s.put(world.ChunkKey{Level: 4}, func(b *world.Builder) {
				sheet(b, 8, cell("red_concrete"))
				sheet(b, 12, cell(roof).WithFill(1))
			})
			view := s.view(mgl64.Vec3{256, 400, 256}, mgl64.Vec3{})
			view.Pitch = -math.Pi / 2
			if picture := s.still(render.Settings{Effects: paths()["direct"]}, view); (strongest(picture, 24, 24) == 0) != red {
				t.Errorf("a red floor under %s is %v from afar", roof, centre(picture))
			}
		}
	})
}

// This block has a strip of three frames. It is registered before any test can fill the table.
var _ = func() world.Block {
	strip := image.NewGray(image.Rect(0, 0, 1, 3))
	strip.Pix[2] = 255
	b, err := world.RegisterBlock(world.BlockDef{Name: "test:blinking", Side: strip})
	if err != nil {
		panic(err)
	}
	return b
}()

func TestWhatMovesAndWhatStaysStill(t *testing.T) {
	s := newStage(t, 64, 0)
	for state, moves := range map[string]bool{
		"short_grass": true, "oak_leaves": true, "fire": true, "lava": true, "nether_portal": true, "test:blinking": true, "stone": false, "potted_poppy": false,
	} {
		s.put(high, func(b *world.Builder) { b.Set(16, 0, 16, cell(state).WithTint(world.MildTint)) })
		view := s.view(middle.Add(mgl64.Vec3{0, 0.5, 2}), middle.Add(mgl64.Vec3{0, 0.5, 0}))
		for _, waves := range []bool{true, false} {
			settings := render.Settings{Effects: render.Effects{Textures: true, Waves: waves}}
			view.Clock = 0
			before := s.still(settings, view)
			view.Clock = 1750 * time.Millisecond
			if moved := !bytes.Equal(s.still(settings, view).Pix, before.Pix); moved != (moves && waves) {
				t.Errorf("%s, waves %t: moved is %t", state, waves, moved)
			}
		}
	}
}
