package photomode

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// prepare keeps Windows from opening a console for the command.
func prepare(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
