package shade_test

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

func TestWaterTintsTheViewFromWithinAndHidesTheFarEdge(t *testing.T) {
	const level, horizonBlocks = 3, 256 // One chunk of that level.
	sea := func(_, y, _, _ int) world.Cell {
		switch {
		case y < 40:
			return sand
		case y < 56:
			return water
		case y < world.SeaLevel:
			return water.WithFill(world.FillSea)
		}
		return 0
	}
	s, at := drawingStage(t), shot{mgl64.Vec3{0, 45, -1}, mgl64.Vec3{0, 45, -horizonBlocks}, 12}
	for name, effects := range bothPaths {
		effects.AutoExposure, effects.Bloom = false, false
		dive := func(reachChunks int, roundTheEye world.Cell) *image.RGBA {
			s.clear()
			s.layOut(level, image.Rect(-reachChunks, -reachChunks, reachChunks, 0), 128, sea)
			view := s.view(at)
			view.HorizonBlocks = horizonBlocks
			s.nearby.Put(view.Eye.Block.Chunk(0), world.UniformChunk(roundTheEye))
			return s.still(effects, view)
		}
		dry, ending, endless := dive(1, 0), dive(1, water), dive(2, water)
		bed := image.Rect(0, pictureHeight*3/4, pictureWidth, pictureHeight)
		if inAir, inWater := meanColour(dry, bed), meanColour(ending, bed); inWater[2]/inWater[0] < 1.2*inAir[2]/inAir[0] {
			t.Errorf("%s: sand is %.0f through air, and hardly bluer at %.0f through water", name, inAir, inWater)
		}
		if step := largestPixelDifference(ending, endless, ending.Rect); step > 2 {
			t.Errorf("%s: the edge of the world shows under water, by %v/255", name, step)
		}
	}
}
