package messages

import (
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/world"
)

// Camera tells the streamer where the player is, and how far to draw.
//
// Its serial travels round the whole loop, in Plan, Report and Scene. When it
// comes back, every actor on the way has caught up, and the credit is returned.
type Camera struct {
	noKeys
	Serial    uint64
	Camera    lod.Camera
	Distances lod.Distances
	// Sightings is nil unless what the GPU can see has changed.
	Sightings *lod.Sightings
	// MostWorkers, unless it is zero, is how many may run at once beside the frames being drawn.
	MostWorkers int
}

// Plan tells the coordinator what the streamer wants and no longer wants.
type Plan struct {
	lod.Plan
	Serial        uint64 // Rises with each Plan that changes anything.
	CameraSerial  uint64
	AnswersReport bool // Returns the credit for a Report.
	MostWorkers   int  // The last Camera's.
}

// Keys yields the chunks wanted and given up.
func (m *Plan) Keys(yield func(world.ChunkKey) bool) {
	_ = eachKey(m.Wants, yield) && eachKey(m.Unwants, yield) && eachOf(m.NearbyIn, yield) && eachOf(m.NearbyOut, yield)
}

// Report tells the streamer what came of its Plans. Its fields take effect in order.
type Report struct {
	// Generation is the device that chunks are resident on. When it changes,
	// those reported before are gone.
	Generation uint64
	Outcomes   []lod.Outcome
	Resident   []lod.Claim
	// NoRoom says that the device keeps refusing meshes.
	NoRoom bool
	// Idle says that no chunk is on its way, as of the Plan with these serials.
	Idle                     bool
	PlanSerial, CameraSerial uint64
}

// Keys yields the chunks reported on.
func (m *Report) Keys(yield func(world.ChunkKey) bool) {
	_ = eachKey(m.Outcomes, yield) && eachKey(m.Resident, yield)
}

// Scene tells the render actor what to draw from the next frame on.
type Scene struct {
	lod.Scene
	Progress     lod.Progress
	Generation   uint64
	CameraSerial uint64
	// Settled says that every chunk wanted for that camera is drawn at its level.
	Settled bool
	// Err is set when no plan can meet the settings.
	Err error
}

// Keys yields the chunks shown and hidden.
func (m *Scene) Keys(yield func(world.ChunkKey) bool) {
	_ = eachKey(m.Shows, yield) && eachOf(m.Hides, yield)
}

// SceneShown returns the credit for a Scene.
type SceneShown struct{ noKeys }
