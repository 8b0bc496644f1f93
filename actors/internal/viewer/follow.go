package viewer

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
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
	// sighting says that the renderer may yet report more of what it sees.
	sighting bool

	seen   lod.Camera
	seenAt time.Time
}

// follow returns the Camera to send, if any. echoed is the last serial to have come back.
// renderer is nil while the device opens.
func (f *follower) follow(renderer *render.Renderer, view *render.View, now time.Time, echoed uint64, settled bool) *messages.Camera {
	camera := lod.Camera{Eye: view.Eye, Forward: view.Forward()}
	if elapsed := now.Sub(f.seenAt).Seconds(); f.sent.Serial > 0 && elapsed > 0 {
		camera.Velocity = view.Eye.Sub(f.seen.Eye).Mul(1 / elapsed)
	}
	if camera.Velocity.Len() > mostBlocksPerSecond {
		camera.Velocity = mgl64.Vec3{}
	}
	f.seen, f.seenAt = camera, now

	hasCredit, mostWorkers := f.sent.Serial-echoed < cameraCredits, 0
	var sightings *lod.Sightings
	if renderer != nil {
		camera.Sight, mostWorkers = renderer.Sight(*view), workersBesideFrames(renderer, view)
	}
	if renderer != nil && hasCredit {
		news, current := renderer.Sightings()
		if f.sighting = !current; !news.Empty() {
			sightings = &lod.Sightings{Seen: news.Seen, Unseen: news.Unseen}
		}
	}

	// Without a Sight, only the order of the work depends on the heading.
	last := f.sent.Camera
	f.unsent = f.recheck || f.sent.Serial == 0 || f.distances != f.sent.Distances || camera.Eye != last.Eye || !settled && camera != last ||
		camera.Sight != last.Sight || sightings != nil
	if !f.unsent || !hasCredit {
		return nil
	}
	f.sent = messages.Camera{Serial: f.sent.Serial + 1, Camera: camera, Distances: f.distances, Sightings: sightings, MostWorkers: mostWorkers}
	f.recheck, f.unsent = false, false
	message := f.sent
	return &message
}

// workersBesideFrames leaves a quarter of many cores to the frames of a GPU and to the small actors. A frame
// that waits for a core loses milliseconds, which is several frames. Few cores have none to spare.
func workersBesideFrames(renderer *render.Renderer, view *render.View) int {
	const manyCores = 8
	if cores := runtime.NumCPU(); cores >= manyCores && !view.SkipDraw && renderer.Adapter().Kind != rhi.AdapterSoftware {
		return cores * 3 / 4
	}
	return 0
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
