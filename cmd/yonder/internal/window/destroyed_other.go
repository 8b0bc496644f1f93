//go:build !linux

package window

func (w *Window) watchForDestruction() {}

func destroyed() bool { return false }
