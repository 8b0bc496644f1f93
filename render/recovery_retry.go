package render

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

// RetryPolicy says how hard a Retrier tries. Zero and negative fields take the defaults.
type RetryPolicy struct {
	// Attempts is how many are made after each loss. The default is 6.
	Attempts int
	// FirstDelay follows the first failed attempt, and doubles after each
	// further one. The default is 250 ms, so that six attempts span about 8 s.
	FirstDelay time.Duration
	// StillbornDevices is how many in a row may die in their first two frames. The default is 10.
	StillbornDevices int
	// Losses is how many the driver may report within LossWindow. The defaults
	// are 10 and 5 minutes. Injected losses say nothing of the GPU, and are left out.
	Losses     int
	LossWindow time.Duration
}

func (p RetryPolicy) withDefaults() RetryPolicy {
	return RetryPolicy{
		cmp.Or(max(p.Attempts, 0), 6), cmp.Or(max(p.FirstDelay, 0), 250*time.Millisecond), cmp.Or(max(p.StillbornDevices, 0), 10),
		cmp.Or(max(p.Losses, 0), 10), cmp.Or(max(p.LossWindow, 0), 5*time.Minute),
	}
}

const (
	earlyLossFrames = 2
	// retryPace is how long a frame with no device takes, so that the caller's loop neither spins nor stalls.
	retryPace = 4 * time.Millisecond
)

// Retrier draws through a renderer, and recovers it by a policy whenever it is
// lost. While a lesser GPU stands in, it keeps trying the better. The zero value has the default policy.
type Retrier struct {
	Policy RetryPolicy

	seen        *loss
	nextAttempt time.Time
	earlyLosses int
	recent      []time.Time
	gaveUp      error
	nextProbe   time.Time
	probes      int
}

// Frame is Renderer.Frame, but for a loss it returns nil and mends the renderer
// over the following calls, never within the one that found it. When it gives
// up it returns a *RecoveryError, then and ever after.
func (t *Retrier) Frame(r *Renderer, view View) error {
	if t.gaveUp != nil {
		return t.gaveUp
	}
	if !r.Lost() {
		err := r.Frame(view)
		if r.active != nil && err == nil {
			t.seekPreferred(r)
		}
		if !r.Lost() {
			return err
		}
	}
	if t.seen != r.loss {
		t.gaveUp = t.begin(r)
	} else {
		t.gaveUp = t.persist(r)
	}
	return t.gaveUp
}

// begin weighs a new loss, and makes the first attempt at once.
func (t *Retrier) begin(r *Renderer) error {
	policy, l := t.Policy.withDefaults(), r.loss
	t.seen, t.earlyLosses = l, t.earlyLosses+1
	if l.framesLived > earlyLossFrames {
		t.earlyLosses = 0
	}
	t.recent = slices.DeleteFunc(t.recent, func(at time.Time) bool { return l.at.Sub(at) > policy.LossWindow })
	l.attemptsBeforeSoftware = min(l.attemptsBeforeSoftware, policy.Attempts-1)
	if !l.injected && l.returnTo == (gpuKey{}) {
		t.recent = append(t.recent, l.at)
	}
	if t.earlyLosses > policy.StillbornDevices || len(t.recent) > policy.Losses {
		return r.recoveryError(CodeDeviceUnstable, RecoveryDetail{Guidance: GuidanceRebuildRenderer}, l.cause)
	}
	if l.running != nil {
		return nil
	}
	return r.Recover()
}

func (t *Retrier) persist(r *Renderer) error {
	if r.loss.running == nil {
		if wait := time.Until(t.nextAttempt); wait > 0 {
			time.Sleep(min(wait, retryPace))
			return nil
		}
		return r.Recover()
	}
	failure, failed := errors.AsType[*RecoveryError](r.AwaitRecovery(retryPace))
	if !failed || failure.Code == CodeRecoverInProgress {
		return nil
	}
	policy, detail := t.Policy.withDefaults(), failure.Detail
	switch {
	case !detail.Retryable:
		return failure
	case detail.Attempt >= policy.Attempts:
		detail.Guidance = GuidanceRebuildRenderer
		return r.recoveryError(CodeRecoverExhausted, detail, failure.cause)
	}
	const mostDoublings = 10
	t.nextAttempt = time.Now().Add(policy.FirstDelay << min(detail.Attempt-1, mostDoublings))
	return nil
}
