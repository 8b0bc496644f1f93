package render

import (
	"time"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
)

// Stats is a renderer's counters.
type Stats struct {
	Adapter    rhi.Adapter
	Generation uint64
	Lanes      Lanes
	// Frames counts the pictures drawn, and Serial the submissions on this device.
	Frames int64
	Serial rhi.Serial
	// Waited is how long the last Frame spent waiting for an earlier one.
	Waited time.Duration

	// Levels and their Total come from one visibility pass. On the GPU lane they
	// arrive a few frames late, or after Finish.
	Levels [terrain.LevelCount]Counts
	Total  Counts

	Memory Memory
	// MaxFrameUploadBytes is the most geometry that any one frame has carried.
	MaxFrameUploadBytes int64
	// TexturesPending counts the staged texture layers that the last frame left waiting.
	TexturesPending int
	Shading         ShadingReport
	// IdleWaits and ValidationErrors are counted over all of the instance's devices.
	IdleWaits, ValidationErrors int64
}

// Counts describes the chunks of one frame. Resident is Visible + Rejected + Covered.
type Counts struct {
	Resident int64 `json:"resident"`
	Visible  int64 `json:"visible"`
	Rejected int64 `json:"rejected"` // Outside the view, or behind other terrain.
	Covered  int64 `json:"covered"`  // Resident, but another level is shown there.
	Quads    int64 `json:"quads"`    // Handed to the rasteriser.
	// OccludedQuads are in the view and face the eye, but were culled behind other terrain.
	OccludedQuads int64 `json:"occluded_quads"`
}

func (c *Counts) add(level terrain.Counts) {
	c.Resident += int64(level.Resident)
	c.Visible += int64(level.Visible)
	c.Rejected += int64(level.Rejected)
	c.Covered += int64(level.Covered)
	c.Quads += int64(level.Quads)
	c.OccludedQuads += int64(level.OccludedQuads)
}

// Memory is what the renderer holds on the device.
type Memory struct {
	// GeometryBytes is the size of the pages of quads, and GeometryPeakBytes the most that it has been.
	GeometryBytes       int64 `json:"gpu_bytes"`
	GeometryPeakBytes   int64 `json:"gpu_peak_bytes"`
	GeometryBudgetBytes int64 `json:"gpu_budget_bytes"`
	// UsedBytes is the part of those pages that meshes fill. LevelBytes splits what is resident by level.
	UsedBytes  int64                     `json:"gpu_used_bytes"`
	LevelBytes [terrain.LevelCount]int64 `json:"gpu_level_bytes"`
	// RetiredBytes, of geometry and all else, is released but waits for a fence.
	RetiredBytes int64 `json:"retired_bytes"`
	StagingBytes int64 `json:"staging_bytes"`
	// OtherBytes is targets, textures and tables, which the budget does not cover.
	OtherBytes int64 `json:"other_bytes"`
}

// Stats returns the counters. It allocates nothing.
func (r *Renderer) Stats() Stats {
	if r.config.Instance == nil {
		return Stats{}
	}
	instance := r.config.Instance.Stats()
	s := Stats{
		Adapter: r.adapter, Generation: r.generation, Frames: r.frames, MaxFrameUploadBytes: r.maxFrameUploadBytes,
		IdleWaits: instance.IdleWaits, ValidationErrors: instance.ValidationErrors,
		Memory: Memory{GeometryPeakBytes: r.peakGeometryBytes, GeometryBudgetBytes: r.config.GeometryBudgetBytes},
	}
	if r.active == nil {
		s.Lanes = chooseLanes(r.config.Settings, r.adapter)
	} else {
		r.active.report(&s)
	}
	return s
}

// report fills in the counters that die with a device.
func (d *deviceState) report(s *Stats) {
	s.Lanes, s.Serial, s.Waited = d.lanes, d.device.Submitted(), d.scope.Frame().Waited()
	m, pool, device := &s.Memory, d.terrain.Memory(), d.device.Stats()
	m.GeometryBytes, m.GeometryPeakBytes = pool.Held, max(m.GeometryPeakBytes, pool.Peak)
	m.UsedBytes, m.LevelBytes, m.RetiredBytes = pool.Used, pool.ByLevel, pool.Retired+d.scope.RetiredBytes()
	m.StagingBytes, m.OtherBytes = d.scope.StagingBytes(), device.BufferBytes+device.TextureBytes-pool.Held
	for level, counts := range d.terrain.Counts() {
		s.Levels[level].add(counts)
		s.Total.add(counts)
	}
	s.TexturesPending, s.Shading = d.shader.TexturesPending(), d.shader.Report()
}

// Timing is how long the GPU took over one submission: its Serial, its Total,
// and its Passes in order.
type Timing = gpu.Timing

// PassTime is a pass's Name and Time.
type PassTime = gpu.PassTime

// Timings returns the submissions that the last Frame, and any Finish since,
// saw finish. Each is reported once, and lasts until the next Frame.
func (r *Renderer) Timings() (timings []Timing) {
	r.onDevice(func(d *deviceState) { timings = d.scope.Frame().Timings() })
	return timings
}
