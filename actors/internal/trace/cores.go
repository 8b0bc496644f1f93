package trace

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// The counter that tells a stage that is busy from one that has no core, and its series, in microseconds.
const (
	coreCounter   = "core time"
	coreRunning   = "running"
	coreWaiting   = "waiting for a core"
	coreAvailable = "all cores"
)

// These have a series for each actor: the length of a sampled message, and the part of it for which the actor was awake.
const measuredCounter, awakeCounter = "sampled message µs", "sampled message µs awake"

// coreInterval keeps the reading of a file for each thread from costing anything that shows.
const coreInterval = 250 * time.Millisecond

// coreTime is how long the program's threads have run, and have been ready to run with no core.
type coreTime struct{ running, waiting, available time.Duration }

// readThreadTime asks the Linux scheduler. Other systems have no such file, nor has a thread that has just ended, and they give zero.
func readThreadTime(path string) (thread coreTime) {
	text, _ := os.ReadFile(path)
	_, _ = fmt.Sscan(string(text), &thread.running, &thread.waiting)
	return thread
}

func readCoreTime() (total coreTime) {
	paths, _ := filepath.Glob("/proc/self/task/*/schedstat") // The pattern is a valid one.
	for _, path := range paths {
		total.add(readThreadTime(path))
	}
	return total
}

// MeasureMessage finds how much of a message's time an actor is awake: on a core, or waiting for one. The
// rest it sleeps, as for a disk. The goroutine keeps its thread until it calls end, which costs some tens of microseconds.
func (r *Recorder) MeasureMessage(actor string) (end func()) {
	const ownThread = "/proc/thread-self/schedstat"
	runtime.LockOSThread()
	before, start := readThreadTime(ownThread), r.Now()
	return func() {
		now, after := r.Now(), readThreadTime(ownThread)
		runtime.UnlockOSThread()
		if after != (coreTime{}) {
			r.Count(now, measuredCounter, actor, (now - start).Microseconds())
			r.Count(now, awakeCounter, actor, (after.running - before.running + after.waiting - before.waiting).Microseconds())
		}
	}
}

func (c *coreTime) add(more coreTime) {
	c.running, c.waiting, c.available = c.running+more.running, c.waiting+more.waiting, c.available+more.available
}

// starves reports whether work that took so long by the clock spent much of it
// waiting for a core that something else had. Threads of ours that fill every
// core wait too, but for each other.
func (c coreTime) starves(work time.Duration) bool {
	return c.waiting > c.running/2 && c.waiting > work*3/10 && c.running < c.available*4/5
}

// coreMeter records the core time since its last reading. The zero value has had none.
type coreMeter struct {
	last coreTime
	at   time.Duration
}

func (m *coreMeter) sample(r *Recorder, now time.Duration) {
	if m.at != 0 && now-m.at < coreInterval {
		return
	}
	total := readCoreTime()
	if m.at != 0 && total.running > m.last.running {
		r.Count(now, coreCounter, coreRunning, (total.running - m.last.running).Microseconds())
		r.Count(now, coreCounter, coreWaiting, max(total.waiting-m.last.waiting, 0).Microseconds())
		r.Count(now, coreCounter, coreAvailable, (now-m.at).Microseconds()*int64(runtime.NumCPU()))
	}
	m.last, m.at = total, now
}
