package shade_test

import (
	"bytes"
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

var bothPaths = map[string]render.Effects{"direct": render.LowEffects(), "hdr": quick(render.MediumEffects())}

// layOut covers a rectangle of chunks of one level, up to a height, with a landscape given in blocks.
func (s *stage) layOut(level int32, area image.Rectangle, heightBlocks int, at func(x, y, z, width int) world.Cell) {
	width := 1 << level
	for z := area.Min.Y; z < area.Max.Y; z++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			for y := range int32(max(heightBlocks/world.ChunkSize/width, 1)) {
				key := world.ChunkKey{X: int32(x), Y: y, Z: int32(z), Level: level}
				s.put(key, buildChunk(key, func(x, y, z int) world.Cell { return at(x*width, y*width, z*width, width) }))
			}
		}
	}
}

// sea is 31 blocks deep, at any level up to 5.
func sea(_, y, _, width int) world.Cell {
	switch {
	case y < 32:
		return sand
	case y+width < world.SeaLevel || width == 1 && y < world.SeaLevel:
		return water
	case y < world.SeaLevel:
		return water.WithFill(world.FillSea)
	}
	return 0
}

// hillside rises to the north, by one block in three.
func hillside(scale float64) func(x, y, z, width int) world.Cell {
	return func(x, y, z, width int) world.Cell {
		eighths := int(math.Round((90*scale - float64(z+width/2)/3 + float64(x+width/2)/9 - float64(y)) / float64(width) * 8))
		switch {
		case width == 1 && eighths >= 4 || eighths >= 8:
			return grass
		case width == 1 || eighths <= 0:
			return 0
		}
		return grass.WithFill(world.Fill(eighths))
	}
}

// colourShift returns the largest share by which a channel of a coarse level's colour differs from the finest's.
func colourShift(coarse, finest mgl64.Vec3) float64 {
	return largestChannel(mgl64.Vec3{coarse[0]/finest[0] - 1, coarse[1]/finest[1] - 1, coarse[2]/finest[2] - 1})
}

// A larger hill is seen from farther off, so that each level is compared where it would be drawn.
func TestBrightnessAndColourCarryAcrossLevels(t *testing.T) {
	s := drawingStage(t)
	middle := image.Rect(pictureWidth/2-10, pictureHeight/2-6, pictureWidth/2+10, pictureHeight/2+6)
	for name, effects := range bothPaths {
		for _, first := range []int32{0, 2, 4} {
			scale := float64(int(1) << first)
			at := shot{mgl64.Vec3{64, 200, 190}.Mul(scale), mgl64.Vec3{64, 76, 64}.Mul(scale), 10}
			var finest mgl64.Vec3
			for coarser := range int32(3) {
				s.clear()
				s.layOut(first+coarser, image.Rect(0, 0, 4>>coarser, 4>>coarser), 128<<first, hillside(scale))
				mean := meanColour(s.still(effects, s.view(at)), middle)
				if coarser == 0 {
					finest = mean
				}
				if colourShift(mean, finest) > 0.03 {
					t.Errorf("%s: a hillside is %.1f at level %d and %.1f at level %d", name, finest, first, mean, first+coarser)
				}
			}
		}
	}
}

func largestPixelDifference(a, b *image.RGBA, area image.Rectangle) (largest float64) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixel := image.Rect(x, y, x+1, y+1)
			largest = max(largest, largestChannel(meanColour(a, pixel).Sub(meanColour(b, pixel))))
		}
	}
	return largest
}

func TestLandAtTheTopOfASteepViewLeavesNoStreakInTheSea(t *testing.T) {
	s := drawingStage(t)
	view := s.view(shot{mgl64.Vec3{256, 200, 560}, mgl64.Vec3{256, 63, 200}, 10})
	view.FieldOfViewDegrees = 12
	seaBefore := func(shore world.Cell) mgl64.Vec3 {
		s.layOut(3, image.Rect(0, -1, 2, 2), 128, func(x, y, z, width int) world.Cell {
			if z < 96 && y < 72 {
				return shore
			}
			return sea(x, y, z, width)
		})
		return meanColour(s.still(render.LowEffects(), view), image.Rect(0, pictureHeight*2/3, pictureWidth, pictureHeight))
	}
	if pale, dark := seaBefore(block("snow_block")), seaBefore(block("obsidian")); largestChannel(pale.Sub(dark)) > 1 {
		t.Errorf("the sea is %.1f before a pale shore, and %.1f before a dark one", pale, dark)
	}
}

func TestTheSeaShowsNoLineWhereLevelsMeet(t *testing.T) {
	s := drawingStage(t)
	for name, effects := range bothPaths {
		for place, at := range map[string]shot{
			"above": {mgl64.Vec3{256, 150, 560}, mgl64.Vec3{256, 63, 256}, 10},
			"below": {mgl64.Vec3{256, 45, 280}, mgl64.Vec3{256, 42, 256}, 10},
		} {
			s.clear()
			s.layOut(4, image.Rect(0, 0, 1, 1), 128, sea)
			// Only the water round the eye is needed at level 0, to say that the eye is in it.
			eyeChunk := world.PointAt(at.eye).Block.Chunk(0)
			aroundEye := buildChunk(eyeChunk, func(x, y, z int) world.Cell { return sea(x, y, z, 1) })
			s.nearby.Put(eyeChunk, aroundEye)
			whole := s.still(effects, s.view(at))

			s.clear()
			s.layOut(3, image.Rect(0, 0, 2, 1), 128, sea)
			s.layOut(2, image.Rect(0, 2, 4, 4), 128, sea)
			s.nearby.Put(eyeChunk, aroundEye)
			if step := largestPixelDifference(whole, s.still(effects, s.view(at)), whole.Rect.Inset(30)); step > 2 {
				t.Errorf("%s, from %s: a sea of two levels differs from a sea of one by %v/255", name, place, step)
			}
		}
	}
}

func TestHazeHidesTheFarEdge(t *testing.T) {
	const horizonBlocks = 2000
	s := drawingStage(t)
	plain := func(_, y, _, _ int) world.Cell {
		if y < 64 {
			return grass
		}
		return 0
	}
	at := shot{mgl64.Vec3{0, 700, 0}, mgl64.Vec3{0, 64, -horizonBlocks}, 10}
	for name, effects := range bothPaths {
		for _, effects.Haze = range []bool{true, false} {
			effects.AutoExposure, effects.Bloom = false, false
			view := s.view(at)
			view.HorizonBlocks = horizonBlocks
			s.clear()
			empty := s.still(effects, view)
			s.layOut(6, image.Rect(-1, -1, 1, 0), 128, plain) // It ends 2,048 blocks away.
			land := s.still(effects, view)
			edge := image.Rect(0, 0, pictureWidth, pictureHeight/2+1)
			if step := largestPixelDifference(empty, land, edge); step > 2 {
				t.Errorf("%s, haze %v: land at the horizon differs from the sky by %v/255", name, effects.Haze, step)
			}
			if largestPixelDifference(empty, land, land.Rect) < 30 {
				t.Errorf("%s, haze %v: the land near by is hidden too", name, effects.Haze)
			}
		}
	}
}

func TestAStillDependsOnNeitherEarlierFramesNorPlace(t *testing.T) {
	const farthest = world.MaxXZ &^ (1<<16 - 1) // The weather repeats every 65,536 blocks.
	everything := render.HighEffects()
	everything.Clouds, everything.Shadows, everything.FarShadows, everything.LightVolume = render.Medium, render.Low, render.Low, render.Low
	for preset, effects := range map[string]render.Effects{"low": render.LowEffects(), "every effect": everything} {
		s := drawingStage(t).withIsland()
		first := s.still(effects, s.view(shore))
		s.draw(s.view(night), 3)
		if !bytes.Equal(first.Pix, s.still(effects, s.view(shore)).Pix) {
			t.Errorf("%s: other frames in between changed the picture", preset)
		}
		s.clear()
		s.offset = world.Pos{X: farthest, Z: -farthest}
		if !bytes.Equal(first.Pix, s.withIsland().still(effects, s.view(shore)).Pix) {
			t.Errorf("%s: the picture at %v differs from the one at the origin", preset, s.offset)
		}
		s.clear()
	}
}

func TestMotionBlurSmearsOnlyAMovingPicture(t *testing.T) {
	s, effects := drawingStage(t).withIsland(), quick(render.MediumEffects())
	after := func(blur bool, turn float64) []byte {
		effects.MotionBlur = blur
		view := s.view(noon)
		s.still(effects, view)
		view.Yaw += turn
		s.draw(view, 1)
		return must(s.Capture()).Pix
	}
	if !bytes.Equal(after(true, 0), after(false, 0)) {
		t.Error("a still picture is blurred")
	}
	if bytes.Equal(after(true, 0.1), after(false, 0.1)) {
		t.Error("a turning picture is not blurred")
	}
}

func TestTAALeavesNoGhostOfARemovedBlock(t *testing.T) {
	s, effects := drawingStage(t).withIsland(), quick(render.MediumEffects())
	effects.TAA, effects.AutoExposure = true, false
	view := s.view(noon)
	s.still(effects, view)
	for _, z := range []int32{-1, 0} {
		s.edit(world.ChunkKey{Y: 2, Z: z}, func(_, _, _ int, was world.Cell) world.Cell {
			if was == plaster {
				return 0
			}
			return was
		})
	}
	s.draw(view, 2)
	pillar := mgl64.Vec3{15, 72, 0}
	got := colourAt(must(s.Capture()), noon, pillar)
	if want := colourAt(s.still(effects, view), noon, pillar); largestChannel(got.Sub(want)) > 8 {
		t.Errorf("two frames after the pillar went its place is %.0f, not %.0f", got, want)
	}
}
