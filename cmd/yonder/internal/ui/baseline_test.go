package ui

import (
	"bytes"
	"cmp"
	"flag"
	"image"
	"image/png"
	"os"
	"testing"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/vulkan"
)

var update = flag.Bool("update", false, "write the baseline picture")

const baselinePath = "testdata/timings.png"

var baselineSize = image.Pt(640, 360)

// sampleTimings stands in for real ones, which differ from run to run.
func sampleTimings() *Timings {
	t := &Timings{
		gpu:       5 * time.Millisecond,
		passes:    []render.PassTime{{Name: "terrain", Time: 3 * time.Millisecond}, {Name: "shade", Time: 2 * time.Millisecond}},
		mailboxes: []actors.MailboxStatus{{Name: "coordinator", Depth: 3, MaxDepth: 40, Bound: 512}},
	}
	counts := render.Counts{Resident: 60, Visible: 30, Rejected: 20, Covered: 10, Quads: 54321}
	t.stats.Adapter, t.stats.Generation, t.stats.Levels[0], t.stats.Total = rhi.Adapter{Name: "A device"}, 1, counts, counts
	for i := range graphFrames {
		t.frames = append(t.frames, frameTime{time.Duration(8+i%13) * time.Millisecond, t.gpu})
	}
	return t
}

// wrongTiles counts the tiles of 4 by 4 pixels whose mean colour is further off than drivers' rounding explains.
func wrongTiles(got *image.RGBA, want image.Image) (wrong int) {
	const side, tolerance = 4, 12
	for y := 0; y < baselineSize.Y; y += side {
		for x := 0; x < baselineSize.X; x += side {
			var off int
			for i := range side * side {
				r, g, b, _ := want.At(x+i%side, y+i/side).RGBA()
				pixel := got.RGBAAt(x+i%side, y+i/side)
				off += int(r>>8+g>>8+b>>8) - int(pixel.R) - int(pixel.G) - int(pixel.B)
			}
			if max(off, -off) > 3*side*side*tolerance {
				wrong++
			}
		}
	}
	return wrong
}

func baseline(t *testing.T, got image.Image) image.Image {
	t.Helper()
	if *update {
		var encoded bytes.Buffer
		if err := cmp.Or(png.Encode(&encoded, got), os.WriteFile(baselinePath, encoded.Bytes(), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	encoded, readErr := os.ReadFile(baselinePath)
	want, err := png.Decode(bytes.NewReader(encoded))
	if err = cmp.Or(readErr, err); err != nil {
		t.Fatal(err)
	}
	return want
}

// The curtain is down, so that the baseline is of the overlay alone and not of the sky behind it.
func TestOverlayMatchesItsBaselineAndOutlivesTheDeviceSoak(t *testing.T) {
	instance, err := vulkan.Open(vulkan.Options{Validate: true, Options: rhi.Options{Report: func(message string) { t.Error(message) }}})
	if err != nil {
		t.Fatal(err)
	}
	defer instance.Close()
	u := newTestUI(t)
	u.Timings, u.Curtain, u.Warning = sampleTimings(), 1, "The disk is full"
	presets := settings.Presets[:1]
	if os.Getenv("YONDER_SOAK") == "1" {
		presets = settings.Presets
	}
	for _, preset := range presets {
		checkOverlay(t, instance, settings.Defaults(preset).Effects, u.Draw(baselineSize, 1, 0))
	}
}

func checkOverlay(t *testing.T, instance *rhi.Instance, effects render.Effects, overlay *render.Overlay) {
	renderer, err := render.New(render.Config{Instance: instance, Width: baselineSize.X, Height: baselineSize.Y, Settings: render.Settings{Effects: effects}})
	if err != nil {
		t.Fatal(err)
	}
	defer renderer.Close()
	draw := func() *image.RGBA {
		frameErr := renderer.Frame(render.View{HorizonBlocks: 1024, Overlay: overlay})
		picture, err := renderer.Capture()
		if err = cmp.Or(frameErr, err); err != nil {
			t.Fatal(err)
		}
		return picture
	}
	first := draw()
	want := baseline(t, first)
	if wrong := wrongTiles(first, want); wrong > 0 {
		t.Errorf("%d tiles differ from %s; if that is meant, run with -update and look at it", wrong, baselinePath)
	}

	renderer.LoseDevice(renderer.Generation())
	if err := cmp.Or(renderer.Recover(), renderer.AwaitRecovery(time.Hour)); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(draw().Pix, first.Pix) {
		t.Error("the overlay differs on the new device")
	}

	whole := *overlay
	whole.Draws = overlay.Draws[:len(overlay.Draws)-1]
	if overlay = &whole; wrongTiles(draw(), want) == 0 {
		t.Error("the comparison misses a draw that is left out")
	}
}
