package shade_test

import (
	"bytes"
	"cmp"
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi/vulkan"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

var lava = block("lava")

// flatStone is level stone whose top is at y = 64, on a border between chunks.
func flatStone(_, y, _ int) world.Cell {
	if y < 64 {
		return stone
	}
	return 0
}

// unsaved is the source of an editor whose chunks all stay in memory.
type unsaved struct{}

func (unsaved) Edits(patch.Ref) (*save.Grid, error) { return save.EmptyGrid(), nil }

// built makes edits, and carries them to every level as a world does.
func built(blocks map[world.Pos]string) *patch.Editor {
	editor := patch.NewEditor(nil, unsaved{})
	var changes []patch.Change
	for pos, state := range blocks {
		changes = append(changes, patch.Change{Pos: pos, State: save.StateOf(state)})
	}
	must(editor.Set(changes...))
	must(editor.Coarsen())
	return editor
}

// putEdited shows the plain and its edits from 0 to 128 along x and z, at one level.
func (s *stage) putEdited(editor *patch.Editor, level int32) {
	s.putLand(func(key world.ChunkKey) *world.Chunk {
		p := patch.Patch{Key: key}
		refs, _ := editor.Around(key)
		for _, ref := range refs {
			p.Grids.Put(key, ref.Key, ref.Unsaved)
		}
		var b world.Builder
		b.Load(buildChunk(key, func(x, y, z int) world.Cell { return flatStone(x, y<<level, z) }))
		p.Apply(&b)
		return b.Build()
	}, level)
}

// closeUp takes a picture of a place from above and from some way off, through a lens that shows 28 blocks.
// It returns the mean colour within a block of that place.
func (s *stage) closeUp(effects render.Effects, place mgl64.Vec3, awayBlocks, hour float64) mgl64.Vec3 {
	view := s.view(shot{place.Add(mgl64.Vec3{0, 0.8, 0.6}.Mul(awayBlocks)), place, hour})
	view.FieldOfViewDegrees, view.HorizonBlocks = mgl64.RadToDeg(2*math.Atan(14/awayBlocks)), 1<<16
	return meanColour(s.still(effects, view), image.Rect(pictureWidth/2-2, pictureHeight/2-2, pictureWidth/2+2, pictureHeight/2+2))
}

func TestGroundBetweenLampsIsAsBrightFromAfar(t *testing.T) {
	s := drawingStage(t)
	for lamp, y := range map[string]int32{"glowstone": 64, "torch": 64, "sea_lantern": 63} {
		blocks := map[world.Pos]string{}
		for i := range int32(14 * 14) {
			blocks[world.Pos{X: 5 + i%14*9, Y: y, Z: 5 + i/14*9}] = lamp
		}
		editor := built(blocks)
		for name, effects := range map[string]render.Effects{"direct": render.LowEffects(), "hdr": quick(render.HighEffects())} {
			var near float64
			for _, from := range []struct {
				blocks float64
				level  int32
			}{{20, 0}, {110, 0}, {1000, 1}, {1000, 3}} {
				s.putEdited(editor, from.level)
				got := luminance(s.closeUp(effects, mgl64.Vec3{64, 64, 64}, from.blocks, 0))
				if near = cmp.Or(near, got); math.Abs(got-near) > 0.15*near {
					t.Errorf("%s, %s: the ground is %.0f from 20 blocks and %.0f from %+v", lamp, name, near, got, from)
				}
				t.Logf("%s, %s, %+v: %.0f", lamp, name, from, got)
			}
		}
	}
}

func TestATownGlowsInItsColourFromTenKilometres(t *testing.T) {
	s, blocks := drawingStage(t), map[world.Pos]string{}
	for i := range int32(14 * 14) {
		blocks[world.Pos{X: 5 + i%14*9, Y: 64, Z: 5 + i/14*9}] = "red_lamp"
	}
	for name, effects := range bothPaths {
		s.putEdited(built(blocks), 6)
		if c := s.closeUp(effects, mgl64.Vec3{50, 64, 50}, 10_000, 0); c[0] < 110 || !isRed(c) {
			t.Errorf("%s: it is %.0f", name, c)
		}
	}
}

func TestFarLampsDoNotSpotTheGroundAtNoon(t *testing.T) {
	s, editor := drawingStage(t), built(map[world.Pos]string{{X: 64, Y: 67, Z: 64}: "lantern"})
	s.putEdited(editor, 0)
	fine := s.closeUp(render.LowEffects(), mgl64.Vec3{64.5, 64, 64.5}, 300, 12)
	s.putEdited(editor, 1)
	if coarse := s.closeUp(render.LowEffects(), mgl64.Vec3{64.5, 64, 64.5}, 300, 12); colourShift(coarse, fine) > 0.03 {
		t.Errorf("beneath a lantern it is %.0f at level 0 and %.0f at level 1", fine, coarse)
	}
}

// hut has walls from 36 to 44 along x and z, a roof at y = 68, and a window to the south.
func hut(lamp string) map[world.Pos]string {
	blocks := map[world.Pos]string{{X: 40, Y: 64, Z: 42}: lamp}
	for i := range int32(9 * 9 * 5) {
		if p := (world.Pos{X: 36 + i%9, Y: 64 + i/81, Z: 36 + i/9%9}); p.Y == 68 || p.X%8 == 4 || p.Z%8 == 4 {
			blocks[p] = "stone"
		}
	}
	blocks[world.Pos{X: 40, Y: 65, Z: 44}] = "glass"
	return blocks
}

func TestALampIndoorsShinesOutThroughItsWindowAlone(t *testing.T) {
	s, effects := drawingStage(t), render.LowEffects()
	s.putEdited(built(hut("red_lamp")), 0)
	for place, lit := range map[mgl64.Vec3]bool{{40.5, 64, 46.5}: true, {47, 64, 40.5}: false, {40.5, 69, 41}: false} {
		if c := s.closeUp(effects, place, 110, 0); (c[0] > c[2]) != lit {
			t.Errorf("at %v it is %.0f, and should be lit: %v", place, c, lit)
		}
	}
}

func TestLavaLightsItsShoreAcrossAChunkBorderAndFollowsAnEdit(t *testing.T) {
	s, effects, shore := drawingStage(t), render.LowEffects(), mgl64.Vec3{35, 64, 16}
	for _, level := range []int32{0, 1} {
		s.clear()
		west, east := world.ChunkKey{Y: 1}, world.ChunkKey{X: 1, Y: 1}
		if s.put(east, buildChunk(east, flatStone)); level == 1 {
			west, east, shore = world.ChunkKey{X: -1, Level: 1}, world.ChunkKey{Y: 1}, mgl64.Vec3{3, 64, 16}
			s.put(east, buildChunk(east, flatStone))
		}
		dark := s.closeUp(effects, shore, 110, 0)
		s.put(west, buildChunk(west, func(x, y, z int) world.Cell {
			if y == 63>>level {
				return lava
			}
			return flatStone(x, y<<level, z)
		}))
		view := s.view(shot{shore.Add(mgl64.Vec3{0, 88, 66}), shore, 0})
		view.FieldOfViewDegrees = 14
		s.draw(view, 2)
		if c := meanColour(must(s.Capture()), image.Rect(70, 40, 74, 44)); c[0] < dark[0]+60 || c[0] < 1.3*c[2] {
			t.Errorf("two frames after lava of level %d came, the shore went from %.0f to %.0f", level, dark, c)
		}
		if s.Hide(west); s.closeUp(effects, shore, 110, 0) != dark {
			t.Errorf("the light of lava of level %d stays when that is hidden", level)
		}
	}
}

func TestFarLampsComeBackAfterADeviceLossAndLeaveNothingBehind(t *testing.T) {
	s, editor := ownStage(t, must(vulkan.Open(vulkan.Options{}))), built(hut("glowstone"))
	view := s.view(shot{mgl64.Vec3{40, 100, 110}, mgl64.Vec3{40, 64, 44}, 0})
	s.putEdited(editor, 0)
	before := s.still(render.LowEffects(), view)
	s.loseDevice()
	if s.putEdited(editor, 0); !bytes.Equal(before.Pix, s.still(render.LowEffects(), view).Pix) {
		t.Error("the picture has changed")
	}
	s.draw(view, 4)
	held := s.Stats().Memory.OtherBytes
	s.clear()
	if s.draw(view, 4); s.Stats().Memory.OtherBytes > held-1<<20 {
		t.Errorf("%d bytes are held with no lamp, and %d were with one", s.Stats().Memory.OtherBytes, held)
	}
}
