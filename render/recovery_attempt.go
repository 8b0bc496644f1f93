package render

import (
	"errors"
	"sync/atomic"
	"time"
)

// job is slow driver work on a goroutine of its own. Each job of a renderer
// begins by waiting for the one before, so only one is ever inside the driver.
type job struct {
	done chan struct{}
	err  error // What could not be cleaned up. Read it after done.
}

func startJob(work func() error) *job {
	j := &job{done: make(chan struct{})}
	go func() {
		defer close(j.done)
		j.err = work()
	}()
	return j
}

// attempt is one candidate being built by a job. The candidate belongs to the
// job until it has been received from built.
type attempt struct {
	number  int
	started time.Time

	progress  atomic.Pointer[progress]
	built     chan built // Unbuffered, so that a candidate is either taken or abandoned.
	abandoned chan struct{}
}

// built is a candidate that is ready to publish or, with an error, has been discarded.
type built struct {
	*candidate
	err             error
	cleanupFailures []string
}

var errAbandoned = errors.New("the attempt was abandoned")

func startAttempt(number int, c *candidate, previous *job) (*attempt, *job) {
	a := &attempt{number: number, started: time.Now(), built: make(chan built), abandoned: make(chan struct{})}
	a.progress.Store(&progress{phase: PhaseRelease, since: a.started, owner: "device"})
	return a, startJob(func() error { return a.build(c, previous) })
}

func (a *attempt) build(c *candidate, previous *job) error {
	release := step{PhaseRelease, func() error {
		<-previous.done
		return nil
	}}
	result := built{candidate: c}
	result.err = guarded(func() error { return c.run(append([]step{release}, c.steps()...), a.proceed) })
	<-previous.done // Also when abandoned before the first step.
	unclean := []error{previous.err}
	if result.err != nil {
		unclean = append(unclean, c.discard())
	}
	for _, err := range unclean {
		if err != nil {
			result.cleanupFailures = append(result.cleanupFailures, err.Error())
		}
	}
	finished := c.progress
	finished.since = time.Time{} // A result that waits to be taken is not late.
	a.progress.Store(&finished)
	select {
	case a.built <- result:
		return nil
	case <-a.abandoned:
		if result.err == nil {
			unclean = append(unclean, c.discard())
		}
		return errors.Join(unclean...)
	}
}

func (a *attempt) proceed(p progress) error {
	select {
	case <-a.abandoned:
		return errAbandoned
	default:
		a.progress.Store(&p)
		return nil
	}
}
