package rhi

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/yonder/yonder/rhi/internal/op"
)

const (
	gpuHangBound = 8 * time.Second
	// A software device shares the cores with everything else, and one large picture can take minutes.
	softwareHangBound = 20 * time.Minute
)

// watchdog measures how long a device has been waited for without finishing anything.
type watchdog struct {
	bound    time.Duration // Zero means the usual one for the adapter.
	stalled  time.Duration
	lookedAt time.Time
	injected bool
}

// Hang makes the device behave as one that is stuck in a shader: it takes
// submissions, finishes none, and is declared lost once a wait has outlasted the bound.
func (d *Device) Hang() { d.watchdog.injected = true }

// Completed returns the last serial that has finished, without waiting. On a
// lost device everything counts as finished.
func (d *Device) Completed() Serial {
	if d.completed < d.submitted && !d.watchdog.injected && d.enter(CallPoll) == nil {
		_ = d.poll() // Only a loss matters, and that is kept.
	}
	if d.Err() != nil {
		return d.submitted
	}
	return d.completed
}

func (d *Device) poll() error {
	serial, err := d.driver.Completed()
	if err == nil {
		d.advance(serial)
	}
	return d.leave(err)
}

// Wait blocks until a submission has finished, or the device is lost. One that
// finishes nothing for DeviceDesc.HangBound is declared lost.
func (d *Device) Wait(serial Serial) error {
	_, err := d.WaitFor(serial, math.MaxInt64)
	return err
}

// WaitFor is Wait for a caller that has events to answer. It gives up after about patience.
func (d *Device) WaitFor(serial Serial, patience time.Duration) (finished bool, err error) {
	if serial > d.submitted {
		return false, d.misuse(invalid("", fmt.Sprintf("a serial up to %d", d.submitted), fmt.Sprint(serial)))
	}
	if serial <= d.completed {
		return true, d.Err()
	}
	if err := d.enter(CallWait); err != nil {
		return false, err
	}
	for start := time.Now(); ; {
		if d.watchdog.injected {
			time.Sleep(op.WaitSlice)
		} else if err := cmp.Or(d.leave(d.driver.Wait(serial)), d.poll()); err != nil {
			return false, err
		}
		if serial <= d.completed {
			return true, nil
		}
		if d.noteStall(); d.Err() != nil || time.Since(start) >= patience {
			return false, d.Err()
		}
	}
}

func (d *Device) noteStall() {
	w, now := &d.watchdog, time.Now()
	if !w.lookedAt.IsZero() {
		w.stalled += min(now.Sub(w.lookedAt), time.Second) // A longer gap is a machine asleep, or a stopped process.
	}
	w.lookedAt = now
	bound := gpuHangBound
	if d.adapter.Kind == AdapterSoftware && !w.injected {
		bound = softwareHangBound
	}
	if bound = cmp.Or(w.bound, bound); w.stalled > bound {
		d.lost.CompareAndSwap(nil, NewError(CodeDeviceLost, fmt.Sprintf("the GPU hung, finishing nothing in %v", bound)))
	}
}

// WaitIdle waits for all submitted work, and is counted in InstanceStats.IdleWaits.
func (d *Device) WaitIdle() error {
	d.instance.idleWaits.Add(1)
	return d.Wait(d.submitted)
}

// outlastWork returns once nothing is running: the work has finished, or the driver has reported a loss.
func (d *Device) outlastWork() {
	for d.completed < d.submitted {
		if cmp.Or(d.driver.Wait(d.submitted), d.poll()) != nil {
			d.advance(d.submitted)
		}
	}
}

func (d *Device) advance(serial Serial) {
	if serial > d.completed {
		d.completed, d.watchdog.stalled, d.watchdog.lookedAt = serial, 0, time.Time{}
	}
	for len(d.doomed) > 0 && d.doomed[0].lastUse <= d.completed {
		d.driver.Destroy(d.doomed[0].object)
		d.doomed = d.doomed[1:]
	}
}
