package rhi

import (
	"errors"
	"fmt"
)

// Code is the closed set of ways in which a call can fail.
type Code string

const (
	CodeOutOfMemory Code = "out-of-memory" // The device is still usable.
	CodeDeviceLost  Code = "device-lost"   // Only Destroy and Close still work.
	CodeSurfaceLost Code = "surface-lost"  // OpenSurface makes another.
	CodeUnsupported Code = "unsupported"   // A driver, layer, feature or format is missing.
	CodeStaleHandle Code = "stale-handle"  // Destroyed, zero, or from another device.
	CodeInvalid     Code = "invalid-call"  // The caller broke a rule of this package.
	CodeBackend     Code = "backend"       // The driver failed in some other way.
)

// Error is the type of every error from this package and its backends.
type Error struct {
	Code     Code   `json:"-"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
	Got      string `json:"got"`
	Resource string `json:"resource,omitempty"` // The label of the resource at fault.
	Call     Call   `json:"call,omitempty"`     // Set where a resource could not be made.
}

func (e *Error) Error() string {
	subject := string(e.Code)
	if e.Resource != "" {
		subject += fmt.Sprintf(" (%s)", e.Resource)
	}
	if e.Code == CodeInvalid || e.Code == CodeStaleHandle { // These reach validation logs, which show nothing else.
		return fmt.Sprintf("%s: expected %s, got %s", subject, e.Expected, e.Got)
	}
	return subject + ": " + e.Got
}

// Problem describes the error for a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return string(e.Code), e.Expected, e.Hint, false
}

// CodeOf returns the code of the *Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

// NewError returns the error for a driver's failure, with the usual remedy for
// its code. got names the call and its result.
func NewError(code Code, got string) *Error {
	e := &Error{Code: code, Got: got}
	switch code {
	case CodeOutOfMemory:
		e.Expected, e.Hint = "enough free memory", "close other programs that use the GPU, or choose a lower preset"
	case CodeDeviceLost:
		e.Expected, e.Hint = "a working GPU", "close this device and make a new one"
	case CodeSurfaceLost:
		e.Expected, e.Hint = "a window to draw in", "open the surface again"
	default:
		e.Expected, e.Hint = "the graphics driver to succeed", "update the graphics driver"
	}
	return e
}

func invalid(resource, expected, got string) error {
	return &Error{Code: CodeInvalid, Resource: resource, Expected: expected, Got: got, Hint: "this is a fault in the calling program"}
}
