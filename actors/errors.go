package actors

import (
	"errors"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/observe"
	"github.com/yonder/yonder/actors/internal/system"
)

// The codes of an Error.
const (
	CodeBadSetting  = system.CodeBadSetting
	CodeActorFailed = system.CodeActorFailed
	// CodeCallbackFailed is a panic in a function of the embedding program's, which Subject names.
	CodeCallbackFailed = system.CodeCallbackFailed
)

// ErrShutDown is returned by a World, a Viewer, an Engine or a Client that has been closed.
var ErrShutDown = system.ErrShutDown

// Error is a setting that the engine cannot work with, or a failure that it cannot
// recover from. It has a Code, the Subject, what it Got, what was Expected, a Hint and any Stack.
type Error system.Error

func (e *Error) Error() string { return (*system.Error)(e).Error() }

// Problem describes the error to a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return (*system.Error)(e).Problem()
}

// The packages under internal cannot name this type, and their errors reach callers by too many ways to be converted on each.
func init() { system.Export = func(e *system.Error) error { return (*Error)(e) } }

// Refusal says why nothing of a batch was applied. It has a Reason, and a Cause in words.
type Refusal = host.Refusal

// The reasons of a Refusal.
const (
	BadEdit   = host.BadEdit   // The batch can never be applied as it is.
	Overload  = host.Overload  // The same batch may be applied a moment later.
	Forbidden = host.Forbidden // The author's role in a joined world does not allow it.
)

// ErrNotStored is what Durable returns in a world that has no save to write to.
var ErrNotStored = host.ErrNotStored

// The codes of an ObserverError.
const (
	CodeInspectRefused  = observe.CodeInspectRefused
	CodeTraceUnwritable = observe.CodeTraceUnwritable
	CodeTraceInvalid    = observe.CodeTraceInvalid
)

// ObserverError is a trace that cannot be written or read, or an address that cannot be served.
type ObserverError observe.Error

func (e *ObserverError) Error() string { return (*observe.Error)(e).Error() }

func (e *ObserverError) Unwrap() error { return e.Cause }

// Problem describes the error to a user.
func (e *ObserverError) Problem() (code, expected, hint string, badInput bool) {
	return (*observe.Error)(e).Problem()
}

func observerError(err error) error {
	if inner, ok := errors.AsType[*observe.Error](err); ok {
		return (*ObserverError)(inner)
	}
	return err
}
