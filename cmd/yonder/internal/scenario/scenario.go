// Package scenario holds the camera paths that benchmarks fly. A path is a
// function of time, and keeps the eye above the ground.
package scenario

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/film"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

const (
	traversalBlocksPerSecond = 200
	turnInterval             = 500 * time.Millisecond
	teleportInterval         = 2 * time.Second
	teleportBlocks           = 50_000
	spyglassPower            = 6
	clearanceBlocks          = 48
)

// Ground returns the height of what is seen from above at x and z, at a level.
type Ground func(x, z int32, level int) int32

// Path moves a view to where it is after some time.
type Path func(view *render.View, elapsed time.Duration)

// Scenario is one benchmark's flight.
type Scenario struct {
	Name, Summary string
	// Settled starts the clock once the view is settled, and not at the first full cover.
	Settled bool
	// KeepsPitch leaves the spawn's view as it is, where the others look a little down.
	KeepsPitch bool
	// Plan returns the path from a starting view.
	Plan func(start render.View, ground Ground) Path
}

// All lists the scenarios.
var All = []Scenario{
	{Name: "stationary", Summary: "Time frames of a settled view", Settled: true, Plan: stationary},
	{Name: "traversal", Summary: "Time a straight flight at 200 blocks a second", Plan: traversal},
	{Name: "rapid-turn", Summary: "Time snap turns of 180°, twice a second", Plan: rapidTurn},
	{Name: "teleport", Summary: "Time jumps of 50,000 blocks, every two seconds", Plan: teleport},
	{Name: "spyglass", Summary: "Time raising the spyglass in a settled view", Settled: true, KeepsPitch: true, Plan: spyglass},
}

// Along returns the scenario that follows a camera path, wherever the ground is.
func Along(path film.Path) Scenario {
	follow := func(view *render.View, elapsed time.Duration) { path.At(elapsed).Aim(view) }
	return Scenario{Name: "path", Plan: func(render.View, Ground) Path { return follow }}
}

func stationary(start render.View, ground Ground) Path {
	eye := atLeast(start.Eye, float64(ground(start.Eye.Block.X, start.Eye.Block.Z, 0))+1)
	return func(view *render.View, _ time.Duration) { view.Eye = eye }
}

func spyglass(start render.View, ground Ground) Path {
	stand := stationary(start, ground)
	return func(view *render.View, elapsed time.Duration) {
		if stand(view, elapsed); elapsed > 0 {
			view.FieldOfViewDegrees, view.Magnification = start.FieldOfViewDegrees/spyglassPower, spyglassPower
		}
	}
}

func rapidTurn(start render.View, ground Ground) Path {
	stand := stationary(start, ground)
	return func(view *render.View, elapsed time.Duration) {
		stand(view, elapsed)
		view.Yaw = start.Yaw + math.Pi*float64(elapsed/turnInterval%2)
	}
}

func teleport(start render.View, ground Ground) Path {
	stand := stationary(start, ground)
	return func(view *render.View, elapsed time.Duration) {
		if elapsed < teleportInterval {
			stand(view, elapsed)
			return
		}
		eye := ahead(start, float64(elapsed/teleportInterval)*teleportBlocks)
		view.Eye = atLeast(eye, float64(ground(eye.Block.X, eye.Block.Z, 0))+clearanceBlocks)
	}
}

// traversal climbs in good time for what lies ahead: it stays above a cone on
// every sample of the ground along the way.
func traversal(start render.View, ground Ground) Path {
	const (
		stepBlocks = 16
		reachSteps = 256
		slope      = 0.75
		level      = 3
	)
	var heights []float32
	return func(view *render.View, elapsed time.Duration) {
		flown := elapsed.Seconds() * traversalBlocksPerSecond
		here := int(flown / stepBlocks)
		for len(heights) <= here+reachSteps {
			at := ahead(start, float64(len(heights)*stepBlocks)).Block
			heights = append(heights, float32(ground(at.X, at.Z, level)))
		}
		highest := math.Inf(-1)
		for i := max(here-reachSteps, 0); i <= here+reachSteps; i++ {
			highest = max(highest, float64(heights[i])-slope*math.Abs(float64(i*stepBlocks)-flown))
		}
		view.Eye = atLeast(ahead(start, flown), highest+clearanceBlocks)
	}
}

// ahead returns the place some way along the start's heading, at the start's height. It stops at the world's edge.
func ahead(start render.View, blocks float64) world.Point {
	sin, cos := math.Sincos(start.Yaw)
	return world.PointAt(coords.Clamp(start.Eye.Vec().Add(mgl64.Vec3{sin, 0, -cos}.Mul(blocks))))
}

func atLeast(eye world.Point, y float64) world.Point {
	return eye.Add(mgl64.Vec3{0, max(y-eye.Vec()[1], 0), 0})
}
