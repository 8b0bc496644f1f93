package render

import (
	"fmt"

	"github.com/yonder/yonder/render/internal/terrain"
)

var (
	// ErrNoRoom is returned by Upload when the geometry budget, or the driver's
	// memory, is used up. The caller releases some detail and tries again.
	ErrNoRoom = terrain.ErrNoRoom
	// ErrRoomPending is returned by Upload when released room only waits for a
	// fence. The caller tries again after the next frame.
	ErrRoomPending = terrain.ErrRoomPending
)

// LimitError says that a size is outside what the renderer or the device allows.
type LimitError struct {
	Name string `json:"name"`
	Got  int64  `json:"got"`
	Min  int64  `json:"min"`
	Max  int64  `json:"max"`
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s is %d, but must be from %d to %d", e.Name, e.Got, e.Min, e.Max)
}

// Problem describes the error for a user.
func (e *LimitError) Problem() (code, expected, hint string, badInput bool) {
	return "out-of-range", fmt.Sprintf("%s from %d to %d", e.Name, e.Min, e.Max), "choose a value within these limits", true
}

func checkLimit(name string, got, low, high int64) error {
	if got < low || got > high {
		return &LimitError{name, got, low, high}
	}
	return nil
}
