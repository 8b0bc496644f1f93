package shade_test

import (
	"bytes"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

var (
	roomsChunk = world.ChunkKey{Y: 1}
	// Both look at the wall between the rooms, from either side.
	litRoom  = shot{mgl64.Vec3{15.5, 52.5, -2}, mgl64.Vec3{20, 52.5, -2}, 12}
	darkRoom = shot{mgl64.Vec3{26, 52.5, -2}, mgl64.Vec3{21, 52.5, -2}, 12}
)

func quick(e render.Effects) render.Effects {
	e.TAA, e.Reflections, e.Probe, e.Clouds = false, false, false, min(e.Clouds, render.Low)
	e.Shadows, e.FarShadows, e.LightVolume = min(e.Shadows, render.Low), render.Low, render.Low
	return e
}

func (s *stage) colourSeen(effects render.Effects, at shot, place mgl64.Vec3) mgl64.Vec3 {
	return colourAt(s.still(effects, s.view(at)), at, place)
}

func TestALampTintsTheNextWallButNotTheRoomBehindIt(t *testing.T) {
	s := drawingStage(t).withIsland()
	s.edit(world.ChunkKey{Y: 1, Z: -1}, func(x, y, z int, was world.Cell) world.Cell {
		if x == 19 && y == 51 && z == -4 {
			return redLamp
		}
		return was
	})
	for name, effects := range map[string]render.Effects{"volume": render.LowEffects(), "volume and points": quick(render.HighEffects())} {
		if wall := s.colourSeen(effects, litRoom, litRoom.target); wall[0] < 150 || wall[0] < 1.5*wall[1] {
			t.Errorf("%s: the wall by a red lamp is %.0f", name, wall)
		}
		for _, place := range []mgl64.Vec3{{21, 51.5, -3.5}, {21.4, 50, -3.5}} {
			if behind := s.colourSeen(effects, darkRoom, place); largestChannel(behind) > 56 || behind[0] > behind[1] {
				t.Errorf("%s: at noon, underground and behind that wall, the white plaster at %v is %.0f", name, place, behind)
			}
		}
	}
}

func TestAnEditRelightsWithinAFewFramesAndAsIfFromScratch(t *testing.T) {
	const frames = 4
	s, effects := drawingStage(t).withIsland(), render.LowEffects()
	view := s.view(darkRoom)
	before := colourAt(s.still(effects, view), darkRoom, darkRoom.target)
	s.edit(roomsChunk, func(x, y, z int, was world.Cell) world.Cell {
		if x == 23 && y == 50 && z == 1 {
			return blueLamp
		}
		return was
	})
	s.draw(view, frames)
	relit := must(s.Capture())
	if after := colourAt(relit, darkRoom, darkRoom.target); after[2] < before[2]+80 {
		t.Errorf("%d frames after a blue lamp was placed the wall went from %.0f to %.0f", frames, before, after)
	}
	if !bytes.Equal(relit.Pix, s.still(effects, view).Pix) {
		t.Error("the relit room differs from one lit from scratch")
	}
	if waits := s.Stats().IdleWaits; waits != 0 {
		t.Errorf("%d waits on the whole device", waits)
	}
}

func TestShadowsFallAwayFromTheSun(t *testing.T) {
	s := drawingStage(t).withIsland()
	east, west := mgl64.Vec3{22, 66, 0}, mgl64.Vec3{10.5, 66, 0} // Of the pillar.
	for name, effects := range map[string]render.Effects{"heightmap": render.LowEffects(), "cascades": quick(render.MediumEffects())} {
		effects.Clouds = render.Off
		// At these hours the sun stands due east and due west.
		for hour, places := range map[float64][2]mgl64.Vec3{7.25: {west, east}, 16.75: {east, west}} {
			above := shot{mgl64.Vec3{16, 84, 4}, mgl64.Vec3{16, 66, 0}, hour}
			picture := s.still(effects, s.view(above))
			shaded, lit := luminance(colourAt(picture, above, places[0])), luminance(colourAt(picture, above, places[1]))
			if shaded > 0.9*lit {
				t.Errorf("%s at %v h: the ground behind the pillar is %.0f, and on the sun's side %.0f", name, hour, shaded, lit)
			}
		}
	}
}

func TestAMountainShadesTheValleyFarOff(t *testing.T) {
	const level = 6 // Cells are 64 blocks wide.
	s := drawingStage(t)
	for i := range int32(4) {
		key := world.ChunkKey{X: i%2 - 1, Z: i/2 - 1, Level: level}
		s.put(key, buildChunk(key, func(x, y, _ int) world.Cell {
			if y < 2 || y < 12 && x >= -2 && x < 2 {
				return stone
			}
			return 0
		}))
	}
	above := shot{mgl64.Vec3{0, 2600, 300}, mgl64.Vec3{0, 128, 0}, 7.25}
	for name, effects := range map[string]render.Effects{"direct": render.LowEffects(), "hdr": quick(render.MediumEffects())} {
		effects.Clouds = render.Off
		view := s.view(above)
		view.HorizonBlocks = 16384
		picture := s.still(effects, view)
		shaded, lit := colourAt(picture, above, mgl64.Vec3{-900, 128, 0}), colourAt(picture, above, mgl64.Vec3{900, 128, 0})
		if luminance(shaded) > 0.85*luminance(lit) {
			t.Errorf("%s: in the morning the valley west of a ridge is %.0f, and the one east of it %.0f", name, shaded, lit)
		}
	}
}

// lampEvery fills the lit room's floor and ceiling with lamps, this far apart.
func lampEvery(gap int) func(x, y, z int, was world.Cell) world.Cell {
	return func(x, y, z int, was world.Cell) world.Cell {
		if was == plaster && (y == 49 || y == 55) && x%gap == 0 && z%gap == 0 {
			return [...]world.Cell{redLamp, blueLamp}[(x+z)/gap&1]
		}
		return was
	}
}

func TestBothLanesOfPointLightsGiveTheSamePicture(t *testing.T) {
	s := drawingStage(t).withIsland()
	s.edit(roomsChunk, lampEvery(2))
	pictures := map[render.LightLane][]byte{}
	for _, lane := range []render.LightLane{render.LightsOff, render.LightsDirect, render.LightsClustered} {
		effects := quick(render.HighEffects())
		effects.PointLights = lane
		pictures[lane] = s.still(effects, s.view(cave)).Pix
		if r := s.Stats().Shading; r.ClusteredLights != (lane == render.LightsClustered) || (r.PointLights > 32) != (lane != render.LightsOff) {
			t.Errorf("lane %v reports %+v", lane, r)
		}
	}
	if !bytes.Equal(pictures[render.LightsDirect], pictures[render.LightsClustered]) {
		t.Error("the lanes differ")
	}
	if bytes.Equal(pictures[render.LightsDirect], pictures[render.LightsOff]) {
		t.Error("point lights change nothing")
	}
}

func TestTheHandLampThrowsItsCookieInABeam(t *testing.T) {
	s, effects := drawingStage(t).withIsland(), quick(render.MediumEffects())
	effects.LampCookie, effects.AutoExposure = writeCookie(t, 64, 64), false
	view := s.view(darkRoom)
	view.HandLamp = true
	picture := s.still(effects, view)
	// Facing west, north (-Z) is on the right.
	left, right := colourAt(picture, darkRoom, mgl64.Vec3{21, 52.5, -1.2}), colourAt(picture, darkRoom, mgl64.Vec3{21, 52.5, -3.2})
	outside := colourAt(picture, darkRoom, mgl64.Vec3{21, 52.5, 3})
	if left[0] < 1.5*left[1] || right[1] < 1.5*right[0] || largestChannel(outside) > left[0]/2 {
		t.Errorf("a cookie that is red and then green gave %.0f and %.0f, and %.0f outside the beam", left, right, outside)
	}
}

func TestTheOutlineMarksOnlyTheBlocksEdges(t *testing.T) {
	s := drawingStage(t).withIsland()
	at := shot{mgl64.Vec3{12.5, 68.5, 0.5}, mgl64.Vec3{15, 68.5, 0.5}, 15}
	for name, effects := range map[string]render.Effects{"direct": render.LowEffects(), "hdr": quick(render.MediumEffects())} {
		view := s.view(at)
		plain := s.still(effects, view)
		view.Outline, view.Outlined = world.Pos{X: 15, Y: 68}, true
		marked := s.still(effects, view)
		darkening := func(place mgl64.Vec3) float64 {
			return luminance(colourAt(plain, at, place).Sub(colourAt(marked, at, place)))
		}
		if edge, middle := darkening(mgl64.Vec3{15, 69, 0.5}), darkening(at.target); edge < 30 || middle > 3 {
			t.Errorf("%s: the edge darkens by %.0f and the middle by %.0f", name, edge, middle)
		}
	}
}
