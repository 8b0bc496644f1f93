// Yonder is a voxel world that reaches to a far horizon. This command opens its
// client, and also renders, measures, edits and imports worlds with no display.
package main

import (
	"os"
	"runtime"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
)

// The window system must be called from the thread that started the process.
func init() { runtime.LockOSThread() }

func main() {
	// QUIC would otherwise complain on standard error wherever the system keeps UDP buffers small, as Linux does by default.
	_ = os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true")
	ended := leaveOwnConsole(os.Args[1:])
	app := cli.NewApp(os.Stdout, os.Stderr)
	status := app.Execute(newRootCommand(app), os.Args[1:])
	ended(status)
	os.Exit(status)
}
