package main

import (
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"github.com/spf13/cobra"
	"golang.org/x/sys/windows"

	"github.com/yonder/yonder/cmd/yonder/internal/settings"
)

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

// Cobra would otherwise refuse to be started from Explorer.
func init() { cobra.MousetrapHelpText = "" }

// leaveOwnConsole closes the console that Windows opens for a double click or a shortcut
// to the client. The log then goes to a file, and ended shows a failure in a message box.
//
// Yonder is a console program, because a shell neither waits for any other kind nor shows what it prints.
func leaveOwnConsole(args []string) (ended func(status int)) {
	ended = func(int) {}
	opensClient := len(args) == 0 || args[0] == "play"
	if !opensClient || !aloneInConsole() {
		return ended
	}
	path := filepath.Join(settings.DataDir(), "log.txt")
	_ = os.MkdirAll(filepath.Dir(path), 0o755) // Create fails too.
	log, err := os.Create(path)
	if err != nil {
		return ended // The console stays, to show the log.
	}
	_, _, _ = kernel32.NewProc("FreeConsole").Call()
	_ = windows.SetStdHandle(windows.STD_ERROR_HANDLE, windows.Handle(log.Fd())) // Where a panic is printed.
	os.Stdout, os.Stderr = log, log
	return func(status int) {
		if status != 0 {
			showFailure(path)
		}
	}
}

// aloneInConsole reports whether standard error is a console that no other process, such as a shell, is using.
func aloneInConsole() bool {
	var mode, process uint32
	count, _, _ := kernel32.NewProc("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&process)), 1)
	return count == 1 && windows.GetConsoleMode(windows.Stderr, &mode) == nil
}

// showFailure shows the last error in the log.
func showFailure(path string) {
	const errorPrefix = "yonder: "
	log, _ := os.ReadFile(path) // The box names the file in any case.
	text := string(log)
	text = strings.TrimPrefix(text[strings.LastIndex(text, "\n"+errorPrefix)+1:], errorPrefix)
	text = strings.ReplaceAll(text, "\x00", "") + "\nThe whole log is in " + path
	_, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(text), windows.StringToUTF16Ptr("Yonder has stopped"), windows.MB_ICONERROR)
}
