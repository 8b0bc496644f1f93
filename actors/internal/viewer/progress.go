package viewer

import (
	"time"

	"github.com/yonder/yonder/actors/internal/budget"
	"github.com/yonder/yonder/actors/internal/coord"
	"github.com/yonder/yonder/world"
)

// Progress is the main thread's part of a viewer's status. The package actors explains its fields.
type Progress struct {
	Covered, Underfoot, Settled           bool
	CoverTime, SettleTime, CoverAfterLoss time.Duration
	DetailBlocks                          int
	MaxFrameUploadBytes                   int64

	lostAt        time.Time // Until the horizon is covered again.
	finishedEdits uint64    // Those that the last frame knew of.
}

func (v *Viewer) publishProgress() {
	p, scene := &v.view, &v.stage.scene
	p.Covered, p.Underfoot = scene.Progress.Covered, scene.Progress.Underfoot
	p.Settled = scene.Settled && v.follower.caughtUp(scene.CameraSerial) && !v.follower.sighting
	p.DetailBlocks, p.MaxFrameUploadBytes = scene.Progress.DetailBlocks, v.stage.maxFrameBytes
	if p.Covered && p.CoverTime == 0 {
		p.CoverTime = time.Since(v.started)
	}
	if v.stage.lost && p.lostAt.IsZero() {
		p.lostAt = time.Now()
	} else if p.Covered && !p.lostAt.IsZero() {
		p.CoverAfterLoss, p.lostAt = max(p.CoverAfterLoss, time.Since(p.lostAt)), time.Time{}
	}
	// With a Sight, the camera's next message may ask for more.
	if (p.Settled || scene.Settled && v.follower.sent.Camera.Sight.CellWidth == 0) && p.SettleTime == 0 {
		p.SettleTime = time.Since(v.started)
	}
	v.progress.Set(p)
}

// Progress returns how far the view has come. Any goroutine may call it.
func (v *Viewer) Progress() Progress {
	p := v.progress.Get()
	p.Settled = p.Settled && p.finishedEdits == v.host.Accepted()
	return p
}

// Tally returns the coordinator's counts. Any goroutine may call it.
func (v *Viewer) Tally() coord.Tally { return v.tally.Get() }

// Shown is a chunk of the scene. One that has no mesh is not Drawn.
type Shown struct {
	Drawn        bool
	Seams, Plugs world.Sides
}

// Scene returns the chunks that the render actor has been told to show.
func (v *Viewer) Scene() map[world.ChunkKey]Shown {
	scene := map[world.ChunkKey]Shown{}
	for key, s := range v.stage.chunks {
		if s.shown {
			scene[key] = Shown{s.published, s.seams, s.plugs}
		}
	}
	return scene
}

// MemoryUsed implements budget.Viewer.
func (v *Viewer) MemoryUsed() (used budget.ViewerShares) {
	for _, level := range v.Tally().Levels {
		used.Cells, used.Meshes = used.Cells+level.CellBytes, used.Meshes+level.WaitingMeshBytes
		for _, chunks := range level.States {
			used.Records += int64(chunks) * budget.RecordBytes
		}
	}
	return used
}
