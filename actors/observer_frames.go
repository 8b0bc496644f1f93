package actors

import (
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// sampleInterval is how often the counters are recorded and published.
const sampleInterval = 50 * time.Millisecond

// frameProbe records the main thread's frames. It is nil when there is no observer.
type frameProbe struct {
	engine   *Engine
	recorder *trace.Recorder
	began    time.Duration
	// appearing holds the chunks that the next picture is the first to draw.
	appearing []world.ChunkKey
	// submitted remembers when the latest pictures were handed to the GPU.
	submitted [8]submission
	gpuFree   time.Duration

	nextSample time.Duration
	refused    int64
	published  published[frameSample]
}

type submission struct {
	serial rhi.Serial
	at     time.Duration
}

// frameSample is what only the main thread can read.
type frameSample struct {
	eye      world.Pos
	hasEye   bool
	device   string
	memory   render.Memory
	recovery render.RecoveryReport
}

// watchRecovery passes the renderer's news to the observer as well as to the caller.
func (o *Observer) watchRecovery(config *render.Config) {
	if o == nil {
		return
	}
	callers := config.OnRecovery
	config.OnRecovery = func(event render.RecoveryEvent) {
		if o.noteRecovery(&event); callers != nil {
			callers(event)
		}
	}
}

func (o *Observer) noteRecovery(event *render.RecoveryEvent) {
	const track = "recovery"
	r := o.recorder
	end := r.Now()
	for i := len(event.Phases) - 1; i >= 0; i-- {
		start := end - time.Duration(event.Phases[i].ElapsedMS*float64(time.Millisecond))
		r.Add(trace.Event{
			Timing: trace.Timing{Kind: trace.KindSpan, Start: start, End: end}, Track: r.Name(track), Name: r.Name(string(event.Phases[i].Phase)),
		}, nil)
		end = start
	}
	if event.Kind == render.EventLost {
		o.noteMishap(track, "device-lost", event.String())
	} else {
		r.Note(track, string(event.Kind), event.String())
	}
}

// watchEngine must be called before the first frame.
func (o *Observer) watchEngine(e *Engine) *frameProbe {
	if o == nil {
		return nil
	}
	p := &frameProbe{engine: e, recorder: o.recorder}
	e.render.probe.after = p.noteAppearing
	o.watched.Store(&watched{e.config.WorldName, e.system, p})
	return p
}

func (p *frameProbe) noteAppearing(keys []world.ChunkKey) {
	for _, key := range keys {
		if s := p.engine.stage.chunks[key]; s.published && s.shown && len(p.appearing) < trace.MaxKeys {
			p.appearing = append(p.appearing, key)
		}
	}
}

func (p *frameProbe) begin() {
	if p != nil {
		p.began = p.recorder.Now()
	}
}

func (p *frameProbe) end(view *render.View, hasEye bool) {
	if p == nil {
		return
	}
	renderer, now := p.engine.Renderer(), p.recorder.Now()
	if !view.SkipDraw && !renderer.Lost() {
		p.slice(trace.KindFrame, "frames", "frame", p.began, now-p.began, p.appearing)
		p.appearing = p.appearing[:0]
		serial := renderer.Stats().Serial
		p.submitted[int(serial)%len(p.submitted)] = submission{serial, now}
	}
	for _, timing := range renderer.Timings() {
		if s := &p.submitted[int(timing.Serial)%len(p.submitted)]; s.serial == timing.Serial {
			p.addPasses(&timing, s.at)
			*s = submission{}
		}
	}
	if now >= p.nextSample {
		p.nextSample = now + sampleInterval
		p.sample(view.Eye.Block, hasEye, now)
	}
}

func (p *frameProbe) slice(kind trace.Kind, track, name string, start, length time.Duration, keys []world.ChunkKey) {
	r := p.recorder
	r.Add(trace.Event{Timing: trace.Timing{Kind: kind, Start: start, End: start + length}, Track: r.Name(track), Name: r.Name(name)}, keys)
}

// addPasses lays a frame's passes end to end from its submission. Their lengths
// are the GPU's own, but its clock is not ours.
func (p *frameProbe) addPasses(timing *render.Timing, submitted time.Duration) {
	start := max(submitted, p.gpuFree)
	p.gpuFree = start + timing.Total
	p.slice(trace.KindGPUFrame, "GPU", "frame", start, timing.Total, nil)
	for _, pass := range timing.Passes {
		length := min(pass.Time, p.gpuFree-start)
		p.slice(trace.KindGPUPass, "GPU", pass.Name, start, length, nil)
		start += length
	}
}

func (p *frameProbe) sample(eye world.Pos, hasEye bool, now time.Duration) {
	r, status, stats := p.recorder, p.engine.Status(), p.engine.Renderer().Stats()
	count := func(counter, series string, value int64) {
		r.Add(trace.Event{Timing: trace.Timing{Kind: trace.KindCounter, Start: now, End: now, Value: value}, Track: r.Name(counter), Name: r.Name(series)}, nil)
	}
	for state := range messages.State(messages.StateCount) {
		chunks := 0
		for level := range status.Levels {
			chunks += status.Levels[level].States[state]
		}
		count(trace.ChunkCounter, state.String(), int64(chunks))
	}
	count("geometry", "bytes", stats.Memory.UsedBytes)
	count(trace.RefusalCounter, "for want of room", status.Refused-p.refused)
	p.refused = status.Refused
	p.published.set(&frameSample{eye, hasEye, stats.Adapter.Name, stats.Memory, p.engine.Renderer().Recovery()})
}
