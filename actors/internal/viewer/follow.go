package viewer

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

const (
	// cameraCredits is how many Cameras may be on their way round the loop.
	cameraCredits = 4
	// Anything faster is a teleport, which says nothing of where the eye goes next.
	mostBlocksPerSecond = 10_000
)

// follower turns each frame's view into Camera messages. It sends none while
// nothing changes, so a steady frame costs the actors nothing.
type follower struct {
	distances lod.Distances
	sent      messages.Camera
	// recheck asks for a Camera to be sent round even if it is the same.
	recheck bool
	unsent  bool

	seen   lod.Camera
	seenAt time.Time
}

// follow returns the Camera to send, if any. echoed is the last serial to have come back.
func (f *follower) follow(view *render.View, now time.Time, echoed uint64, settled bool) *messages.Camera {
	camera := lod.Camera{Eye: view.Eye, Forward: view.Forward()}
	if elapsed := now.Sub(f.seenAt).Seconds(); f.sent.Serial > 0 && elapsed > 0 {
		camera.Velocity = view.Eye.Sub(f.seen.Eye).Mul(1 / elapsed)
	}
	if camera.Velocity.Len() > mostBlocksPerSecond {
		camera.Velocity = mgl64.Vec3{}
	}
	f.seen, f.seenAt = camera, now

	// Only the order of the work depends on the heading.
	last := f.sent.Camera
	f.unsent = f.recheck || f.sent.Serial == 0 || f.distances != f.sent.Distances || camera.Eye != last.Eye || !settled && camera != last
	if !f.unsent || f.sent.Serial-echoed >= cameraCredits {
		return nil
	}
	f.sent = messages.Camera{Serial: f.sent.Serial + 1, Camera: camera, Distances: f.distances}
	f.recheck, f.unsent = false, false
	message := f.sent
	return &message
}

// caughtUp reports whether the actors have answered for the latest view.
func (f *follower) caughtUp(echoed uint64) bool {
	return echoed == f.sent.Serial && !f.unsent && !f.recheck
}

// CheckView keeps from the planner what would spoil its odometer for good, or overflow its coordinates.
func CheckView(view *render.View) error {
	if sum := view.Eye.Frac.Len() + view.Yaw + view.Pitch; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return system.BadSetting("the view", fmt.Sprintf("at %v, yaw %v, pitch %v", view.Eye.Vec(), view.Yaw, view.Pitch), "finite")
	}
	const reach = world.MaxXZ + lod.MaxHorizonBlocks
	return cmp.Or(
		system.CheckRange("the eye's x", int64(view.Eye.Block.X), -reach, reach),
		system.CheckRange("the eye's z", int64(view.Eye.Block.Z), -reach, reach),
	)
}
