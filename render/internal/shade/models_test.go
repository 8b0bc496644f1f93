package shade_test

import (
	"bytes"
	"errors"
	"image"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi/vulkan"
	"github.com/yonder/yonder/world"
)

// card is a square two blocks wide that faces west, with its upper edge on a second joint.
func card() render.ModelMesh {
	return render.ModelMesh{
		Positions: []mgl32.Vec3{{0, 0, -1}, {0, 0, 1}, {0, 2, -1}, {0, 2, 1}}, Normals: slices.Repeat([]mgl32.Vec3{{-1, 0, 0}}, 4),
		UVs: [][]mgl32.Vec2{{{0, 1}, {1, 1}, {0, 0}, {1, 0}}}, Indices: []uint16{0, 1, 2, 2, 1, 3},
		JointCount: 2, Joints: [][4]uint8{{0}, {0}, {1}, {1}}, Weights: slices.Repeat([][4]float32{{1}}, 4),
	}
}

// cardAt is red to the north and blue to the south.
func cardAt(place mgl64.Vec3) render.ModelInstance {
	return render.ModelInstance{
		Model: must(render.NewModel(card())), At: world.PointAt(place), Pose: []mgl32.Mat4{mgl32.Ident4(), mgl32.Ident4()}, ID: 1,
		Material: render.ModelMaterial{Texture: &image.NRGBA{Pix: []byte{230, 20, 20, 255, 20, 20, 230, 255}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}},
	}
}

func withModels(view render.View, instances ...render.ModelInstance) render.View {
	view.Models = &render.ModelList{Instances: instances}
	return view
}

func isRed(c mgl64.Vec3) bool  { return c[0] > 1.6*max(c[1], c[2]) }
func isBlue(c mgl64.Vec3) bool { return c[2] > 1.6*max(c[0], c[1]) }

func TestModelsAreTexturedPosedInstancedAndHiddenByTerrain(t *testing.T) {
	s, at := drawingStage(t).withIsland(), shot{mgl64.Vec3{8, 68, 0}, mgl64.Vec3{15, 68, 0}, 15}
	before := cardAt(mgl64.Vec3{13, 66, -3})
	raised, behind := before, before
	raised.At, raised.ID, raised.Pose = world.PointAt(mgl64.Vec3{13, 66, 3}), 2, []mgl32.Mat4{mgl32.Ident4(), mgl32.Translate3D(0, 2, 0)}
	behind.At, behind.ID = world.PointAt(mgl64.Vec3{18, 67, 0}), 3
	for preset, effects := range presets {
		picture := s.still(effects, withModels(s.view(at), before, raised, behind))
		red := func(x, y, z float64) bool { return isRed(colourAt(picture, at, mgl64.Vec3{x, y, z})) }
		if !red(13, 67, -3.5) || !isBlue(colourAt(picture, at, mgl64.Vec3{13, 67, -2.5})) {
			t.Errorf("%s: the card is not red and blue", preset)
		}
		if red(13, 69.3, -3.5) || !red(13, 69.3, 2.5) {
			t.Errorf("%s: only the second card's joint should be raised", preset)
		}
		if red(18, 68, -0.5) {
			t.Errorf("%s: a card shows through the pillar", preset)
		}
	}
}

func TestAModelCastsAShadowAndIsDarkUnderground(t *testing.T) {
	s, above := drawingStage(t).withIsland(), shot{mgl64.Vec3{28, 73, 11}, mgl64.Vec3{28, 66, 10}, 16.75}
	for name, effects := range bothPaths {
		effects.Clouds, effects.AutoExposure = render.Off, false
		caster := cardAt(mgl64.Vec3{26, 66, 10})
		east := func() float64 {
			return luminance(colourAt(s.still(effects, withModels(s.view(above), caster)), above, mgl64.Vec3{28, 66, 10}))
		}
		shaded := east()
		if caster.NoShadow = true; shaded > 0.9*east() {
			t.Errorf("%s: the ground is %.0f in a card's shadow and %.0f without", name, shaded, east())
		}
		buried := s.still(effects, withModels(s.view(darkRoom), cardAt(mgl64.Vec3{23, 51.5, -2})))
		if c := colourAt(buried, darkRoom, mgl64.Vec3{23, 52.5, -2.5}); largestChannel(c) > 56 || !isRed(c) {
			t.Errorf("%s: in a dark room a red card is %.0f", name, c)
		}
	}
}

func TestMotionVectorsFollowAModelWithAnID(t *testing.T) {
	s, effects := drawingStage(t).withIsland(), quick(render.MediumEffects())
	at := shot{mgl64.Vec3{10, 67, 6}, mgl64.Vec3{13, 67, 6}, 15}
	after := func(id uint64, blur bool, step float64) []byte {
		effects.MotionBlur = blur
		moving := cardAt(at.target)
		moving.ID = id
		s.still(effects, withModels(s.view(at), moving))
		moving.At = moving.At.Add(mgl64.Vec3{0, 0, step})
		s.draw(withModels(s.view(at), moving), 1)
		return must(s.Capture()).Pix
	}
	if bytes.Equal(after(1, true, 0.5), after(1, false, 0.5)) {
		t.Error("a moving model is not blurred")
	}
	if !bytes.Equal(after(1, true, 0), after(1, false, 0)) || !bytes.Equal(after(0, true, 0.5), after(0, false, 0.5)) {
		t.Error("a model that is still, or has no ID, is blurred")
	}
}

// loseDevice replaces the stage's device, and leaves it with no chunks.
func (s *stage) loseDevice() {
	s.LoseDevice(s.Generation())
	s.check(s.Recover())
	s.check(s.AwaitRecovery(10 * time.Minute))
	s.clear()
}

func TestModelsComeBackAfterADeviceLoss(t *testing.T) {
	s := ownStage(t, must(vulkan.Open(vulkan.Options{}))).withIsland()
	view := withModels(s.view(noon), cardAt(mgl64.Vec3{4, 70, -4}))
	before := s.still(render.LowEffects(), view)
	s.loseDevice()
	if !bytes.Equal(before.Pix, s.withIsland().still(render.LowEffects(), view).Pix) {
		t.Error("the picture has changed")
	}
}

func TestAModelThatDisagreesWithItsShaderIsRefusedBeforeAnyDraw(t *testing.T) {
	s := nullStage(t, 0)
	for name, c := range map[string]struct {
		want  render.ReceiptCode
		spoil func(*render.ModelMesh, *render.ModelInstance)
	}{
		"no UVs":          {render.CodeMissingUV, func(m *render.ModelMesh, _ *render.ModelInstance) { m.UVs = nil }},
		"too few UVs":     {render.CodeMissingUV, func(m *render.ModelMesh, _ *render.ModelInstance) { m.UVs[0] = m.UVs[0][1:] }},
		"a second set":    {render.CodeMissingUV, func(_ *render.ModelMesh, in *render.ModelInstance) { in.Material.UVSet = 1 }},
		"a stray joint":   {render.CodeSkinReceiptMismatch, func(m *render.ModelMesh, _ *render.ModelInstance) { m.Joints[0][3] = 2 }},
		"too many joints": {render.CodeSkinReceiptMismatch, func(m *render.ModelMesh, _ *render.ModelInstance) { m.JointCount = 257 }},
		"no weights":      {render.CodeSkinReceiptMismatch, func(m *render.ModelMesh, _ *render.ModelInstance) { m.Weights = nil }},
		"a short pose":    {render.CodeSkinReceiptMismatch, func(_ *render.ModelMesh, in *render.ModelInstance) { in.Pose = in.Pose[1:] }},
	} {
		mesh, in, serial := card(), cardAt(noon.target), s.Stats().Serial
		c.spoil(&mesh, &in)
		var err error
		if in.Model, err = render.NewModel(mesh); err == nil {
			err = s.Frame(withModels(s.view(noon), in))
		}
		if e, ok := errors.AsType[*render.ReceiptError](err); !ok || e.Code != c.want || e.Hint == "" || s.Stats().Serial != serial {
			t.Errorf("%s: got %v, want %s and nothing submitted", name, err, c.want)
		}
		s.draw(withModels(s.view(noon), cardAt(noon.target)), 1)
	}
}

func TestModelsAllocateNothingInASteadyFrameAndAreFreedWhenIdle(t *testing.T) {
	s := nullStage(t, 0)
	s.draw(s.view(noon), 10)
	bare, view := s.Stats().Memory.OtherBytes, withModels(s.view(noon), cardAt(noon.target))
	s.draw(view, 10)
	if allocations := testing.AllocsPerRun(50, func() { s.check(s.Frame(view)) }); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
	if s.draw(s.view(noon), 300); s.Stats().Memory.OtherBytes > bare+1024 {
		t.Errorf("%d bytes are held, and were %d", s.Stats().Memory.OtherBytes, bare)
	}
}
