//go:build !windows

package photomode

import (
	"os"
	"os/exec"
	"time"
)

// prepare lets a cancelled command tidy up before it is killed.
func prepare(cmd *exec.Cmd) {
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 5*time.Second
}
