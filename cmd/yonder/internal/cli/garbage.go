package cli

import (
	"os"
	"runtime/debug"
)

// SetDefaultGCPercent sets the garbage collector's percentage, unless the user has chosen one with GOGC.
func SetDefaultGCPercent(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}
