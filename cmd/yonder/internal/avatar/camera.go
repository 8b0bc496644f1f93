package avatar

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// Viewpoint is where a player sees from.
type Viewpoint uint8

// The viewpoints, in the order in which a key steps through them.
const (
	FirstPerson Viewpoint = iota
	Behind
	InFront
	viewpointCount
)

const (
	cameraBlocks = 4
	// clearanceBlocks keeps the near plane out of walls.
	clearanceBlocks = 0.2
	// bodyBlocks is how far off the camera must be for the head not to fill the picture.
	bodyBlocks = 0.8
)

// Camera is the player's choice of viewpoint. The zero value is the first person.
type Camera struct {
	Viewpoint  Viewpoint
	awayBlocks float64
}

// Next steps to the next viewpoint.
func (c *Camera) Next() { *c = Camera{(c.Viewpoint + 1) % viewpointCount, cameraBlocks} }

// Move turns a view from the player's eye into the camera's, and reports whether the player's body is in it.
// A wall pushes the camera in at once, and it eases out again.
func (c *Camera) Move(view *render.View, nearby *world.Nearby, elapsed time.Duration) (showsBody bool) {
	if c.Viewpoint == FirstPerson {
		return false
	}
	way := view.Forward()
	if c.Viewpoint == Behind {
		way = way.Mul(-1)
	}
	const stepBlocks, blocksPerSecond = 0.05, 8
	away, most := 0.0, min(c.awayBlocks+blocksPerSecond*elapsed.Seconds(), cameraBlocks)
	for away < most && roomAt(nearby, view.Eye.Add(way.Mul(away+stepBlocks))) {
		away += stepBlocks
	}
	if c.awayBlocks = min(away, most); c.awayBlocks < bodyBlocks {
		return false
	}
	if view.Eye = view.Eye.Add(way.Mul(c.awayBlocks)); c.Viewpoint == InFront {
		view.Yaw, view.Pitch, view.Outlined = view.Yaw+math.Pi, -view.Pitch, false
	}
	return true
}

func roomAt(nearby *world.Nearby, at world.Point) bool {
	for corner := range 8 {
		off := mgl64.Vec3{float64(corner&1*2 - 1), float64(corner&2 - 1), float64(corner>>1&2 - 1)}.Mul(clearanceBlocks)
		if cell, _ := nearby.Cell(at.Add(off).Block); cell.Info().Solid {
			return false
		}
	}
	return true
}
