package rhi

// Call names an operation that [DeviceDesc].Fault can fail.
type Call string

const (
	CallNewDevice   Call = "new-device"
	CallNewBuffer   Call = "new-buffer"
	CallNewTexture  Call = "new-texture"
	CallNewSampler  Call = "new-sampler"
	CallNewPipeline Call = "new-pipeline"
	CallOpenSurface Call = "open-surface"
	CallSubmit      Call = "submit"
	CallPresent     Call = "present"
	CallPoll        Call = "poll"
	CallWait        Call = "wait"
	CallTimestamps  Call = "timestamps"
)

// Lose makes the device behave as a lost one does: every later call fails with
// CodeDeviceLost, waits return at once, and Destroy and Close still work. It is
// safe from any goroutine.
func (d *Device) Lose() { d.lost.CompareAndSwap(nil, NewError(CodeDeviceLost, "an injected loss")) }

// Err returns the error with which the device was lost, or nil. It is safe from any goroutine.
func (d *Device) Err() error {
	if lost := d.lost.Load(); lost != nil {
		return lost
	}
	return nil
}

// enter is the gate in front of every backend call that can fail.
func (d *Device) enter(call Call) error {
	if err := d.Err(); err != nil || d.fault == nil {
		return err
	}
	if code := d.fault(call); code != "" {
		return d.leave(NewError(code, "a fault injected at "+string(call)))
	}
	return nil
}

// leave makes a loss permanent, whichever call met it.
func (d *Device) leave(err error) error {
	if e, ok := err.(*Error); ok && e.Code == CodeDeviceLost { //nolint:errorlint // Backends do not wrap.
		d.lost.CompareAndSwap(nil, e)
	}
	return err
}

// misuse counts a caller's mistake as a validation error, so that it shows
// even where the error is dropped.
func (d *Device) misuse(err error) error {
	if code := CodeOf(err); code == CodeInvalid || code == CodeStaleHandle {
		d.instance.report(err.Error())
	}
	return err
}
