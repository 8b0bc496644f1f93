package viewer

import (
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
)

// frameClock is how the main thread keeps time, for a goroutine that must see it even when it stalls.
type frameClock struct {
	// These are on the recorder's clock. fullAt is when a frame last carried about all that it may.
	began, ended, fullAt atomic.Int64
	interval, work       atomic.Int64
	frameCap             atomic.Int64
}

func (c *frameClock) begin(now time.Duration) {
	c.interval.Store(int64(now) - c.began.Swap(int64(now)))
}

func (c *frameClock) end(now time.Duration) {
	c.work.Store(int64(now) - c.began.Load())
	c.ended.Store(int64(now))
}

func (c *frameClock) loop(now time.Duration) trace.FrameLoop {
	began, full := time.Duration(c.began.Load()), time.Duration(c.fullAt.Load())
	interval := time.Duration(c.interval.Load())
	return trace.FrameLoop{
		Interval: interval, Work: time.Duration(c.work.Load()), Age: now - began, InFrame: time.Duration(c.ended.Load()) < began,
		BudgetFull: full > 0 && full >= began-max(interval, trace.SampleInterval), Cap: int(c.frameCap.Load()),
	}
}

// noteUploads is told how much geometry the frame carries. Edits keep an eighth of the budget for themselves.
func (p *frameProbe) noteUploads(sizeBytes int64) {
	if p != nil && 4*sizeBytes >= 3*p.viewer.config.UploadBudgetBytes {
		p.clock.fullAt.Store(int64(p.began))
	}
}

// NoteFrameCap tells a viewer how many frames a second the program allows itself. Any goroutine may call it.
func (v *Viewer) NoteFrameCap(framesPerSecond int) {
	if v.probe != nil {
		v.probe.clock.frameCap.Store(int64(framesPerSecond))
	}
}

// AddWaits adds what the chunks of a viewer with a recorder wait for, and returns
// the time between its frames. Any goroutine may call it.
func (v *Viewer) AddWaits(waits *trace.Waits, now time.Duration) (pace time.Duration) {
	w, loop := v.Tally().Waits, v.probe.clock.loop(now)
	frames, memory := loop.Cause(), trace.Memory
	if frames != trace.NextFrame && w.Frames > 0 {
		memory = frames // It is full of meshes that wait for frames.
	}
	waits[trace.Cache] += w.Cache
	waits[trace.Workers] += w.Workers
	waits[frames] += w.Frames
	waits[trace.Device] += w.Device
	waits[trace.GPUMemory] += w.GPUMemory
	waits[memory] += w.Memory
	return loop.Pace()
}
