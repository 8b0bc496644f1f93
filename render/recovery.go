package render

import (
	"cmp"
	"fmt"
	"time"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

// loss is what a renderer has in place of a device.
type loss struct {
	at        time.Time
	cause     error
	pipelines []gpu.Declaration
	// framesLived is how many frames the lost device had taken.
	framesLived int64
	injected    bool
	// returnTo is set if the device was given up for a better GPU.
	returnTo gpuKey

	attempts int
	// A driver takes seconds to reset, and software is too slow to settle for before that.
	attemptsBeforeSoftware int
	running                *attempt
	lastJob                *job
}

// Lost reports whether the renderer is without a device. Its chunks are then
// gone, calls that return an error give ErrDeviceLost, and other calls on chunks
// do nothing. The next device has the next generation.
func (r *Renderer) Lost() bool { return r.loss != nil }

// LoseDevice injects the loss of a generation's device. If that device has
// already gone, the event is counted as stale and ignored.
func (r *Renderer) LoseDevice(generation uint64) {
	if r.active == nil || generation != r.generation {
		r.note(RecoveryEvent{Kind: EventStale, Generation: generation})
		return
	}
	r.faults.injectedLoss = true
	r.active.device.Lose()
	_ = r.watch(nil) // The next frame reports it.
}

// watch returns a call's error, unless the device has died, which it then acts on.
func (r *Renderer) watch(err error) error {
	cause := cmp.Or(r.active.device.Err(), r.active.scope.Err())
	if !endsDevice(rhi.CodeOf(cause)) {
		return err
	}
	r.lose(cause, gpuKey{})
	return r.errNoDevice()
}

func (r *Renderer) lose(cause error, returnTo gpuKey) {
	old := r.active
	r.peakGeometryBytes = r.Stats().Memory.GeometryPeakBytes
	r.loss = &loss{
		at: time.Now(), cause: cause, pipelines: old.scope.Declarations(),
		framesLived: r.deviceFrames, injected: r.faults.injectedLoss, returnTo: returnTo,
	}
	clear(r.gpus.failedAttempts)
	if r.gpus.lastFailure = cause; old.surfaceLosses > mostSurfaceLosses {
		r.gpus.failedToPresent[r.gpus.current]++
	} else if r.adapter.Kind != rhi.AdapterSoftware {
		r.loss.attemptsBeforeSoftware = 4
	}
	r.active, r.deviceFrames, r.faults.injectedLoss = nil, 0, false
	r.loss.lastJob = r.releaseDevice(old)
	r.note(RecoveryEvent{Kind: EventLost, Generation: r.generation, Cause: cause.Error(), Adapter: returnTo.name})
	r.deliverCaptures(true)
}

// releaseDevice closes a device on a job, after any probe.
func (r *Renderer) releaseDevice(d *deviceState) *job {
	probe := r.probe
	r.probe = nil
	return startJob(func() error {
		if probe != nil {
			<-probe.done
		}
		return d.close()
	})
}

func (r *Renderer) errNoDevice() error {
	if r.loss == nil {
		return r.recoveryError(CodeRendererClosed, RecoveryDetail{Guidance: GuidanceRebuildRenderer}, nil)
	}
	return r.recoveryError(CodeDeviceLost, RecoveryDetail{Guidance: GuidanceRetry}, r.loss.cause)
}

func (r *Renderer) recoveryError(code RecoveryCode, detail RecoveryDetail, cause error) *RecoveryError {
	detail.OldGeneration, detail.StaleLossEvents = r.generation, r.recovery.StaleLossEvents
	if r.loss != nil {
		detail.CandidateGeneration = r.generation + 1
	}
	return newRecoveryError(code, detail, cause)
}

// Recover starts one attempt to replace a lost device, and returns at once;
// AwaitRecovery gives its result. It never retries: that is a Retrier's job.
func (r *Renderer) Recover() error {
	l := r.loss
	switch {
	case r.active != nil:
		return r.recoveryError(CodeRecoverNotNeeded, RecoveryDetail{}, nil)
	case l == nil:
		return r.errNoDevice()
	case l.running != nil:
		return r.errInProgress()
	}
	l.attempts++
	l.running, l.lastJob = startAttempt(l.attempts, &candidate{
		config: r.config, generation: r.generation + 1, faults: r.faults, pipelines: l.pipelines, view: r.lastView,
		gpus: r.gpus.clone(), lost: r.adapter, returnTo: l.returnTo, refuseSoftware: l.attempts <= l.attemptsBeforeSoftware,
		renew: l.attempts > 1 || l.framesLived <= earlyLossFrames, injectFailure: r.faults.failsAttempt(),
	}, l.lastJob)
	return nil
}

func (r *Renderer) errInProgress() error {
	a := r.loss.running
	return r.recoveryError(CodeRecoverInProgress, a.detail(a.progress.Load(), GuidanceRetry, ""), nil)
}

func (a *attempt) detail(p *progress, guidance Guidance, outcome Outcome) RecoveryDetail {
	return RecoveryDetail{
		Phase: p.phase, Attempt: a.number, ElapsedMS: millisecondsSince(a.started), Guidance: guidance, Owner: p.owner,
		ResourceKind: phases[p.phase].resourceKind, Outcome: outcome, RootsRebuilt: p.roots, Receipt: p.receipt,
	}
}

// AwaitRecovery waits, no longer than patience, for the attempt that Recover
// started. It returns nil once the renderer has a device, which this call
// publishes. Otherwise it returns a *RecoveryError: CodeRecoverInProgress to be
// called again, or the attempt's failure.
func (r *Renderer) AwaitRecovery(patience time.Duration) error {
	if r.active != nil {
		return nil
	}
	if r.loss == nil || r.loss.running == nil {
		return r.errNoDevice()
	}
	a := r.loss.running
	for deadline := time.Now().Add(patience); ; {
		// The job moves from phase to phase unseen, so its bound is looked at again and again.
		const lookEvery = 20 * time.Millisecond
		select {
		case result := <-a.built:
			return r.conclude(a, result)
		case <-time.After(max(min(time.Until(deadline), lookEvery), time.Microsecond)):
		}
		if p := a.progress.Load(); !p.since.IsZero() && time.Since(p.since) > r.phaseBound(p.phase) {
			return r.abandon(a, p)
		}
		if !time.Now().Before(deadline) {
			return r.errInProgress()
		}
	}
}

func (r *Renderer) phaseBound(phase Phase) time.Duration {
	bound := phases[phase].bound
	if r.adapter.Kind == rhi.AdapterSoftware { // It compiles and draws on cores that the workers are using too.
		bound *= 10
	}
	return cmp.Or(r.config.PhaseBound, bound)
}

func (r *Renderer) conclude(a *attempt, result built) error {
	l := r.loss
	l.running = nil
	if result.err == nil {
		r.loss = nil
		defer r.noteMove(r.gpus.current)
		r.publish(result.candidate)
		r.note(RecoveryEvent{
			Kind: EventRecovered, Generation: r.generation, ElapsedMS: millisecondsSince(l.at), Adapter: result.gpu.Name,
			Phases: result.times, CleanupFailures: result.cleanupFailures,
		})
		return nil
	}
	if r.gpus.lastFailure = result.err; !result.injectFailure {
		r.gpus.failedAttempts[result.gpu.key]++
	}
	detail := a.detail(&result.progress, guidanceFor(result.phase, result.err), OutcomeDiscarded)
	detail.ResourceKind, detail.CleanupFailures = resourceKind(result.phase, result.err), result.cleanupFailures
	return r.noteFailure(r.recoveryError(CodeRecoverFailed, detail, result.err), result.times)
}

func (r *Renderer) abandon(a *attempt, p *progress) error {
	close(a.abandoned)
	r.loss.running = nil
	cause := fmt.Errorf("no answer in %v", r.phaseBound(p.phase))
	return r.noteFailure(r.recoveryError(CodeRecoverTimedOut, a.detail(p, GuidanceRetry, OutcomeAbandoned), cause), nil)
}

// publish is the one step in which a candidate becomes the renderer's device.
func (r *Renderer) publish(c *candidate) {
	r.active, r.adapter, r.gpus.current, r.generation = c.state, c.gpu.Adapter, c.gpu.key, c.generation
	r.active.configure(&r.config) // The settings may have changed meanwhile.
}

// noteMove records that a GPU other than the preferred one has taken over.
func (r *Renderer) noteMove(from gpuKey) {
	if g := &r.gpus; g.current != from && g.current != g.preferred {
		r.note(RecoveryEvent{Kind: EventMoved, Generation: r.generation, Adapter: g.current.name, Cause: fmt.Sprintf("%s cannot draw (%v)", g.preferred.name, g.lastFailure)})
	}
}

// closeLost abandons any attempt, and waits for the driver to be left alone.
func (r *Renderer) closeLost() error {
	l := r.loss
	r.loss = nil
	if l.running != nil {
		close(l.running.abandoned)
	}
	return r.awaitJob(l.lastJob)
}

// awaitJob waits for a device to be closed, which a driver that hangs may never do.
func (r *Renderer) awaitJob(j *job) error {
	bound := r.phaseBound(PhaseRelease)
	select {
	case <-j.done:
		return j.err
	case <-time.After(bound):
		return r.recoveryError(CodeRecoverTimedOut, RecoveryDetail{Guidance: GuidanceRebuildRenderer, Outcome: OutcomeAbandoned},
			fmt.Errorf("no answer in %v while closing", bound))
	}
}
