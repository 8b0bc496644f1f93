package observe

import (
	"errors"
	"fmt"
	"os"

	"github.com/yonder/yonder/actors/internal/inspect"
)

// The codes of an Error.
const (
	CodeInspectRefused  = "inspect-refused"
	CodeTraceUnwritable = "trace-unwritable"
	CodeTraceInvalid    = "trace-invalid"
)

// Error is a trace that cannot be written or read, or an address that cannot be served.
type Error struct {
	Code     string `json:"-"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
	Cause    error  `json:"-"`
	// Subject is the file or the address.
	Subject string `json:"subject"`

	action   string
	badInput bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("cannot %s %q: %v", e.action, e.Subject, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Problem describes the error to a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return e.Code, e.Expected, e.Hint, e.badInput
}

func inspectorRefused(address string, cause error) *Error {
	e := &Error{
		Code: CodeInspectRefused, Subject: address, Cause: cause, action: "serve the inspector at", badInput: true,
		Expected: "a free port of this machine, such as :6060", Hint: "choose another port, or :0 for any that is free",
	}
	if errors.Is(cause, inspect.ErrExposed) || errors.Is(cause, inspect.ErrWeakToken) {
		e.Expected = fmt.Sprintf("a loopback address, or else --inspect-remote and a token of at least %d characters", inspect.MinTokenLength)
		e.Hint = "leave the host out; or add --inspect-remote, and give --inspect-token or set YONDER_INSPECT_TOKEN"
	}
	return e
}

func traceUnwritable(path string, cause error, badInput bool) *Error {
	if onPath, ok := errors.AsType[*os.PathError](cause); ok {
		cause = onPath.Err
	}
	return &Error{
		Code: CodeTraceUnwritable, Subject: path, Cause: cause, action: "write the trace", badInput: badInput,
		Expected: "a plain file in a folder that you may write to and that has room", Hint: "make the folder, free some space or choose another path",
	}
}

func traceInvalid(path string, cause error) *Error {
	return &Error{
		Code: CodeTraceInvalid, Subject: path, Cause: cause, action: "read the trace", badInput: true,
		Expected: "a file that --trace or F8 wrote, uncompressed", Hint: "record one with: yonder stress --trace F.json",
	}
}
