//go:build !linux

package window

const (
	displayVariable = ""
	displayExpected = "a desktop"
)

func (w *Window) watchForDestruction() {}

func destroyed() bool { return false }
