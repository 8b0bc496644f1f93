package shade_test

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/render/internal/shade"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/vulkan"
	"github.com/yonder/yonder/world"
)

func (s *stage) expectNotice(code shade.Code, reason shade.Reason) {
	s.t.Helper()
	notices := s.Stats().Shading.Notices
	if !slices.ContainsFunc(notices, func(n render.Notice) bool { return n.Code == code && n.Reason == reason && n.Hint != "" }) {
		s.t.Errorf("want a notice %s (%s), got %+v", code, reason, notices)
	}
}

func (s *stage) expectNoNotice() {
	s.t.Helper()
	if notices := s.Stats().Shading.Notices; len(notices) > 0 {
		s.t.Errorf("want no notice, got %+v", notices)
	}
}

// A new renderer has neither sky nor probe.
func TestEachReflectionFallbackIsReachedAndNoneIsBlack(t *testing.T) {
	s, effects := ownStage(t, must(vulkan.Open(vulkan.Options{}))).withIsland(), quick(render.MediumEffects())
	effects.Probe = true
	s.use(effects)
	at := shot{mgl64.Vec3{-58, 63.6, 0}, mgl64.Vec3{-58, 63.6, -30}, 12}
	view, water := s.view(at), mgl64.Vec3{-58, 63, -8}
	var seen []shade.Fallback
	for frame := range 60 {
		if frame == 25 {
			view.Eye = view.Eye.Add(mgl64.Vec3{0, 0, 10})
		}
		s.draw(view, 1)
		if fallback := s.Stats().Shading.ReflectionFallback; len(seen) == 0 || seen[len(seen)-1] != fallback {
			seen = append(seen, fallback)
			// At so low an angle nearly all of the water's light is reflected.
			if colour := colourAt(must(s.Capture()), at, water); luminance(colour) < 70 {
				t.Errorf("with the fallback %s the water is %.0f", fallback, colour)
			}
		}
		if len(seen) == 5 {
			break
		}
	}
	want := []shade.Fallback{shade.FallbackNeutral, shade.FallbackSkylight, shade.FallbackProbe, shade.FallbackLastKnownGood, shade.FallbackProbe}
	if !slices.Equal(seen, want) {
		t.Errorf("the fallbacks were %v, want %v", seen, want)
	}
}

func TestWaterMirrorsTheShoreFromTheScreenAndFromTheProbe(t *testing.T) {
	s := drawingStage(t).withIsland()
	wall := block("red_concrete")
	for z := range int32(2) {
		s.edit(world.ChunkKey{X: -1, Y: 2, Z: z - 1}, func(x, y, _ int, was world.Cell) world.Cell {
			if x == -24 && y < 80 {
				return wall
			}
			return was
		})
	}
	at, water := shot{mgl64.Vec3{-50, 64.5, 0}, mgl64.Vec3{-24, 64.5, 0}, 16}, mgl64.Vec3{-42, 63, 0}
	redness := func(traced, probed bool) float64 {
		effects := quick(render.MediumEffects())
		effects.TAA, effects.Reflections, effects.Probe = true, traced, probed
		colour := s.colourSeen(effects, at, water)
		return colour[0] - colour[2]
	}
	if sky, screen, probe := redness(false, false), redness(true, false), redness(false, true); screen < sky+30 || probe < sky+30 {
		t.Errorf("before a red wall, red less blue is %.0f from the sky, %.0f from the screen and %.0f from the probe", sky, screen, probe)
	}
}

func TestScreenReflectionsWaitForHistoryAndFallback(t *testing.T) {
	s := nullStage(t, 0)
	s.use(render.MediumEffects())
	view := s.view(shore)
	expect := func(when string, want shade.Reason) {
		t.Helper()
		s.draw(view, 1)
		r := s.Stats().Shading
		if r.ScreenReflections != (want == "") || want != "" && (r.ReflectionRefusal.Reason != want || r.ReflectionRefusal.Hint == "") {
			t.Errorf("%s: admitted %v with the refusal %+v, want the reason %q", when, r.ScreenReflections, r.ReflectionRefusal, want)
		}
	}
	expect("first frame", shade.ReasonHistory)
	expect("while the sky is built", shade.ReasonFallback)
	s.expectNoNotice()
	s.draw(view, 3)
	expect("once settled", "")
	view.Eye = view.Eye.Add(mgl64.Vec3{50_000, 0, 0})
	expect("after a teleport", shade.ReasonHistory)
	expect("a frame later", "")
	s.check(s.Resize(1, 1))
	expect("after a resize", shade.ReasonHistory)

	effects := render.MediumEffects()
	effects.TAA = false
	s.use(effects)
	expect("without TAA", shade.ReasonHistory)
	s.expectNotice(shade.ReflectionsRefused, shade.ReasonHistory)
}

func TestADeviceWithoutHDRGetsAPlainerPictureAndANotice(t *testing.T) {
	s := ownStage(t, must(vulkan.Open(vulkan.Options{Options: rhi.Options{Mask: rhi.FeatureHDR}}))).withIsland()
	effects := quick(render.HighEffects())
	effects.Reflections = true
	for scene, at := range baselineShots {
		if mean, _ := difference(s.still(effects, s.view(at)), readBaseline("low", scene)); mean > 30 {
			t.Errorf("%s differs from the same with a computed sky by %.0f/255", scene, mean)
		}
	}
	s.expectNotice(shade.HDRUnavailable, shade.ReasonCapability)
	s.expectNotice(shade.LightResourceUnavailable, shade.ReasonCapability)
	s.expectNotice(shade.ReflectionsRefused, shade.ReasonFormat)
}

func writeFile(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "cookie.png")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// writeCookie makes a PNG that is red on the left and green on the right.
func writeCookie(t *testing.T, width, height int) string {
	picture := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}})
	for i := range picture.Pix {
		picture.Pix[i] = uint8(i % width * 2 / width)
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		t.Fatal(err)
	}
	return writeFile(t, encoded.Bytes())
}

func TestALightWhoseResourceCannotBeHadSaysWhy(t *testing.T) {
	s, effects := nullStage(t, 0).withIsland(), render.HighEffects()
	view := s.view(cave)
	view.HandLamp = true
	whole := must(os.ReadFile(writeCookie(t, 64, 64)))
	for path, reason := range map[string]shade.Reason{
		filepath.Join(t.TempDir(), "absent.png"): shade.ReasonAsset,
		t.TempDir():                              shade.ReasonAsset,
		writeFile(t, []byte("GIF89a")):           shade.ReasonFormat,
		writeFile(t, whole[:len(whole)-20]):      shade.ReasonFormat,
		writeCookie(t, 64, 32):                   shade.ReasonFormat,
		writeCookie(t, 2049, 2049):               shade.ReasonCapacity,
	} {
		effects.LampCookie = path
		s.use(effects)
		s.draw(view, 1)
		s.expectNotice(shade.LightResourceUnavailable, reason)
	}
	effects.LampCookie = ""
	s.use(effects)
	s.draw(view, 4)
	s.expectNoNotice()

	s.edit(roomsChunk, lampEvery(1))
	s.draw(view, 1)
	s.expectNotice(shade.LightResourceUnavailable, shade.ReasonCapacity)
}

func TestNoTextureLayerIsPendingAfterAnyFrame(t *testing.T) {
	root := t.TempDir()
	folder := filepath.Join(root, "assets", "minecraft", "textures", "block")
	if err := cmp.Or(os.MkdirAll(folder, 0o755), os.Rename(writeCookie(t, 16, 16), filepath.Join(folder, "stone.png"))); err != nil {
		t.Fatal(err)
	}
	pack, _, err := render.LoadTexturePack(root)
	if err != nil {
		t.Fatal(err)
	}
	for name, prepare := range map[string]func(*stage, *render.View, *render.Settings){
		"drawn":      func(*stage, *render.View, *render.Settings) {},
		"skipped":    func(_ *stage, v *render.View, _ *render.Settings) { v.SkipDraw = true },
		"minimised":  func(s *stage, _ *render.View, _ *render.Settings) { s.check(s.Resize(0, 0)) },
		"level view": func(_ *stage, _ *render.View, settings *render.Settings) { settings.LevelView = true },
	} {
		t.Run(name, func(t *testing.T) {
			s := nullStage(t, 0)
			view, settings := s.view(noon), render.Settings{Effects: render.LowEffects(), Textures: pack}
			prepare(s, &view, &settings)
			if s.Configure(settings); s.Stats().TexturesPending == 0 {
				t.Error("the pack staged no layer")
			}
			s.draw(view, 3)
			s.expectNoNotice()
		})
	}
}

func TestASteadyFrameAllocatesNothingAndEffectsLeaveNothingBehind(t *testing.T) {
	s := nullStage(t, 0).withIsland()
	view := s.view(cave)
	view.HandLamp = true
	step := func() {
		view.Clock += 10 * time.Millisecond
		view.TimeOfDay += time.Second * 20
		view.Yaw += 0.1
		s.check(s.Frame(view))
	}
	held := map[string]int64{}
	for _, preset := range []string{"high", "low", "medium", "high", "low", "medium"} {
		s.use(presets[preset])
		for range 300 {
			step()
		}
		if allocations := testing.AllocsPerRun(100, step); allocations != 0 {
			t.Errorf("%s: a frame allocates %v times", preset, allocations)
		}
		const slackBytes = 1 << 20
		other := s.Stats().Memory.OtherBytes
		if before, ok := held[preset]; ok && other > before+slackBytes {
			t.Errorf("%s held %d bytes, and %d after a round of the presets", preset, before, other)
		}
		held[preset] = other
	}
}
