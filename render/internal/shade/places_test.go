package shade_test

import (
	"bytes"
	"image"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

func TestARoomIsDarkFromAfarAndAWoodIsNot(t *testing.T) {
	s, at := drawingStage(t), shot{mgl64.Vec3{64, 80, 240}, mgl64.Vec3{64, 64, 84}, 12}
	for name, effects := range bothPaths {
		effects.AutoExposure, effects.Clouds = false, render.Off
		floorUnder := func(roof world.Cell) float64 {
			s.clear()
			s.layOut(0, image.Rect(1, 1, 3, 4), 96, func(x, y, z, _ int) world.Cell {
				if y == 70 && z < 100 {
					return roof
				}
				return flatStone(x, y, z)
			})
			view := s.view(at)
			view.FieldOfViewDegrees = 4
			return luminance(meanColour(s.still(effects, view), image.Rect(68, 41, 76, 43)))
		}
		if rock, wood := floorUnder(stone), floorUnder(leaves); rock > 0.66*wood {
			t.Errorf("%s: from 150 blocks the floor is %.0f under stone, and %.0f under leaves", name, rock, wood)
		}
	}
}

func TestATowersFarShadowIsUnbroken(t *testing.T) {
	s := drawingStage(t)
	s.layOut(4, image.Rect(-3, -1, 1, 1), 512, func(x, y, z, _ int) world.Cell {
		if y < 64 || y < 496 && x >= 0 && x < 32 && z >= -96 && z < 96 {
			return stone
		}
		return 0
	})
	above := shot{mgl64.Vec3{-400, 900, 1}, mgl64.Vec3{-400, 64, 0}, 7.25}
	for name, effects := range bothPaths {
		effects.Clouds = render.Off
		view := s.view(above)
		view.HorizonBlocks = 16384
		picture := s.still(effects, view)
		lit := luminance(colourAt(picture, above, mgl64.Vec3{-400, 64, 350}))
		for x := -60.0; x > -800; x -= 15 {
			if shaded := luminance(colourAt(picture, above, mgl64.Vec3{x, 64, 0})); shaded > 0.85*lit {
				t.Errorf("%s: at x = %v the shadow is %.0f, and the lit ground %.0f", name, x, shaded, lit)
				break
			}
		}
	}
}

func TestAStepShowsFromAbove(t *testing.T) {
	s, at := drawingStage(t), shot{mgl64.Vec3{16, 67.5, 20}, mgl64.Vec3{16, 65, 16}, 12}
	s.layOut(0, image.Rect(0, 0, 1, 1), 96, func(x, y, z, _ int) world.Cell { return flatStone(x, y-z/16, z) })
	for name, effects := range bothPaths {
		effects.Textures = false
		picture, row := s.still(effects, s.view(at)), image.Rect(60, pictureHeight/2-1, 84, pictureHeight/2)
		if beyond, before := luminance(meanColour(picture, row)), luminance(meanColour(picture, row.Add(image.Pt(0, 3)))); beyond > 0.9*before {
			t.Errorf("%s: the ground is %.0f before the edge of a step, and %.0f just beyond it", name, before, beyond)
		}
	}
}

func TestTheCornerOfAShadedStepIsNoDarkSpeck(t *testing.T) {
	s, at := drawingStage(t), shot{mgl64.Vec3{16, 67, 10}, mgl64.Vec3{16, 64, 17}, 12}
	s.layOut(0, image.Rect(0, 0, 1, 1), 96, func(_, y, z, _ int) world.Cell {
		if y < 63 || y == 63 && z != 16 {
			return grass
		}
		return 0
	})
	for name, effects := range bothPaths {
		effects.Textures, effects.Clouds = false, render.Off
		picture, darkest := s.still(effects, s.view(at)), 255.0
		row := func(y int) float64 { return luminance(meanColour(picture, image.Rect(60, y, 84, y+1))) }
		for y := pictureHeight/2 - 3; y < pictureHeight/2+6; y++ {
			darkest = min(darkest, row(y))
		}
		if open := row(pictureHeight/2 + 15); darkest < 0.8*open {
			t.Errorf("%s: the far side of a ditch is %.0f, and the turf round it %.0f", name, darkest, open)
		}
	}
}

func TestFromInsideRockNothingElseShows(t *testing.T) {
	s, at := drawingStage(t).withIsland(), shot{mgl64.Vec3{5.5, 52.5, 0.5}, mgl64.Vec3{13, 53, -3}, 12}
	for name, effects := range bothPaths {
		picture := s.still(effects, s.view(at))
		if brightest := largestPixelDifference(picture, image.NewRGBA(picture.Rect), picture.Rect); brightest > 60 {
			t.Errorf("%s: something as bright as %v shows", name, brightest)
		}
	}
}

func TestTheNetherAndTheEndHaveNoDayAndNoBlackRock(t *testing.T) {
	s, sky := drawingStage(t).withIsland(), image.Rect(0, 0, pictureWidth, 8)
	for name, effects := range bothPaths {
		take := func(at shot, sky render.Sky, hour time.Duration) *image.RGBA {
			view := s.view(at)
			view.Sky, view.TimeOfDay = sky, hour*time.Hour
			return s.still(effects, view)
		}
		nether, end := take(shore, render.SkyNether, 12), take(shore, render.SkyEnd, 12)
		if !bytes.Equal(nether.Pix, take(shore, render.SkyNether, 23).Pix) || !bytes.Equal(end.Pix, take(shore, render.SkyEnd, 6).Pix) {
			t.Errorf("%s: the hour shows", name)
		}
		if n, e := meanColour(nether, sky), meanColour(end, sky); !isRed(n) || luminance(e) > 50 || e[2] < e[1] {
			t.Errorf("%s: the Nether's sky is %.0f and the End's %.0f", name, n, e)
		}
		if wall := colourAt(take(darkRoom, render.SkyNether, 12), darkRoom, darkRoom.target); luminance(wall) < 70 {
			t.Errorf("%s: in the Nether a closed room is %.0f", name, wall)
		}
	}
}
