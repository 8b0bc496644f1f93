package rhi

import (
	"slices"

	"github.com/yonder/yonder/rhi/internal/op"
)

type surfaceState uint8

const (
	surfaceClosed surfaceState = iota
	surfaceOpen
	surfaceLost
)

// OpenSurface joins the device to its instance's window, replacing any surface
// that it has. A window allows one surface, so another device's is closed first.
func (d *Device) OpenSurface() error {
	if !d.instance.windowed {
		return d.misuse(invalid("", "an instance with a window", "a headless one"))
	}
	if err := d.finishPresents(); err != nil {
		return err
	}
	d.CloseSurface()
	if err := d.enter(CallOpenSurface); err != nil {
		return err
	}
	if err := d.leave(d.driver.OpenSurface()); err != nil {
		return err
	}
	d.surface = surfaceOpen
	return nil
}

// finishPresents waits for the whole device if it has presented to its surface, which is about to go.
func (d *Device) finishPresents() error {
	if !d.presented || d.Err() != nil {
		return d.Err()
	}
	d.presented = false
	return d.WaitIdle()
}

// CloseSurface lets go of the window, once the last Present has finished, which
// counts as a wait for the whole device. It works on a lost device too.
func (d *Device) CloseSurface() {
	if d.surface != surfaceClosed {
		if d.finishPresents() != nil {
			d.outlastWork()
		}
		d.driver.CloseSurface()
		d.surface = surfaceClosed
	}
}

// SetVSync chooses whether presents wait for the display. They do at first.
func (d *Device) SetVSync(on bool) {
	if d.Err() == nil {
		d.driver.SetVSync(on)
	}
}

// admitPresent takes the Present out of a list that has no surface to go to.
func (d *Device) admitPresent(list *op.List) error {
	if !d.checker.presents {
		return nil
	}
	var err error
	if d.surface != surfaceOpen {
		err = NewError(CodeSurfaceLost, "no open surface")
	} else if err = d.enter(CallPresent); CodeOf(err) == CodeSurfaceLost {
		d.surface = surfaceLost
	}
	if err != nil {
		list.Commands = slices.DeleteFunc(list.Commands, func(c op.Command) bool { return c.Kind == op.Present })
	}
	return err
}
