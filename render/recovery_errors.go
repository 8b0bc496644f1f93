package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/yonder/yonder/rhi"
)

// RecoveryCode is the closed set of RecoveryError's codes.
type RecoveryCode string

// The codes.
const (
	CodeDeviceLost        RecoveryCode = "device-lost"         // The call needs a device, and there is none.
	CodeRecoverNotNeeded  RecoveryCode = "recover-not-needed"  // The renderer is healthy.
	CodeRecoverInProgress RecoveryCode = "recover-in-progress" // An attempt is still running.
	CodeRecoverFailed     RecoveryCode = "recover-failed"      // A phase failed.
	CodeRecoverTimedOut   RecoveryCode = "recover-timed-out"   // A phase outlasted its bound.
	CodeRecoverExhausted  RecoveryCode = "recover-exhausted"   // A Retrier has used all its attempts.
	CodeDeviceUnstable    RecoveryCode = "device-unstable"     // A Retrier has seen too many devices die.
	CodeRendererClosed    RecoveryCode = "renderer-closed"
)

const checkTheDriver = "start Yonder again; if it recurs, update the graphics driver or choose a lower preset"

var recoveryAdvice = map[RecoveryCode]struct{ summary, expected, hint string }{
	CodeDeviceLost:        {"the GPU was lost", "a working GPU", "call Recover, or draw through a Retrier"},
	CodeRecoverNotNeeded:  {"there is nothing to recover", "a lost device", "go on drawing"},
	CodeRecoverInProgress: {"the GPU is being recovered", "the running attempt to finish", "call AwaitRecovery"},
	CodeRecoverFailed:     {"the GPU could not be recovered", "every phase of recovery to succeed", checkTheDriver},
	CodeRecoverTimedOut:   {"the graphics driver stopped answering", "each phase of recovery to end in time", checkTheDriver},
	CodeRecoverExhausted:  {"the GPU was lost and did not come back", "a working GPU", checkTheDriver},
	CodeDeviceUnstable:    {"the GPU keeps being lost", "a GPU that keeps working", checkTheDriver},
	CodeRendererClosed:    {"the renderer is closed", "an open renderer", "make a new one"},
}

// Guidance says what a program should do about a RecoveryError.
type Guidance string

// The kinds of guidance.
const (
	GuidanceRetry           Guidance = "retry"            // Another attempt may succeed.
	GuidanceRepairOwner     Guidance = "repair-owner"     // The named owner's CPU data or shaders are at fault.
	GuidanceRebuildRenderer Guidance = "rebuild-renderer" // This renderer, as it is configured, is finished.
)

// Outcome is what became of a candidate.
type Outcome string

// The outcomes of a candidate that was not published.
const (
	OutcomeDiscarded Outcome = "discarded" // Freed whole.
	OutcomeAbandoned Outcome = "abandoned" // Inside a driver call; freed whole when that returns.
)

// ScopeReceipt counts the resources of a candidate's scope. They are equal once it is discarded.
type ScopeReceipt struct {
	Created  int `json:"created"`
	Released int `json:"released"`
}

// RecoveryDetail describes an attempt. Codes that involve none leave its own fields zero.
type RecoveryDetail struct {
	Phase               Phase        `json:"phase"`
	OldGeneration       uint64       `json:"old_generation"`
	CandidateGeneration uint64       `json:"candidate_generation"`
	Attempt             int          `json:"attempt"` // From 1, since the loss.
	ElapsedMS           float64      `json:"elapsed_ms"`
	Retryable           bool         `json:"retryable"`
	Guidance            Guidance     `json:"guidance"`
	Owner               string       `json:"owner"`         // The root that was being rebuilt, or "device".
	ResourceKind        string       `json:"resource_kind"` // Such as "buffer" or "pipeline".
	Outcome             Outcome      `json:"outcome"`
	RootsRebuilt        []string     `json:"roots_rebuilt"`
	StaleLossEvents     int          `json:"stale_loss_events"`
	Cause               string       `json:"cause"`
	CauseCode           string       `json:"cause_code"` // The cause's own closed code.
	CleanupFailures     []string     `json:"cleanup_failures"`
	Receipt             ScopeReceipt `json:"receipt"`
}

// RecoveryError is every error that concerns the loss of a device.
type RecoveryError struct {
	Code     RecoveryCode
	Expected string
	Hint     string
	Detail   RecoveryDetail
	cause    error
}

// ErrDeviceLost matches, by errors.Is, the error of any call that needs a device while the renderer is Lost.
var ErrDeviceLost error = newRecoveryError(CodeDeviceLost, RecoveryDetail{}, nil)

func newRecoveryError(code RecoveryCode, detail RecoveryDetail, cause error) *RecoveryError {
	if cause != nil {
		detail.Cause = cause.Error()
	}
	if p, ok := errors.AsType[problem](cause); ok {
		detail.CauseCode, _, _, _ = p.Problem()
	}
	detail.Retryable = detail.Guidance == GuidanceRetry
	// Scripts get empty lists, not nulls.
	detail.RootsRebuilt = append([]string{}, detail.RootsRebuilt...)
	detail.CleanupFailures = append([]string{}, detail.CleanupFailures...)
	advice := recoveryAdvice[code]
	return &RecoveryError{Code: code, Expected: advice.expected, Hint: advice.hint, Detail: detail, cause: cause}
}

type problem interface {
	error
	Problem() (code, expected, hint string, badInput bool)
}

func (e *RecoveryError) Error() string {
	text := recoveryAdvice[e.Code].summary
	if e.Detail.Phase != "" {
		text += fmt.Sprintf(" (attempt %d, phase %s)", e.Detail.Attempt, e.Detail.Phase)
	}
	if e.cause != nil {
		text += ": " + e.cause.Error()
	}
	return text
}

// Unwrap returns the cause.
func (e *RecoveryError) Unwrap() error { return e.cause }

// Is matches any RecoveryError with the same code.
func (e *RecoveryError) Is(target error) bool {
	other, ok := target.(*RecoveryError)
	return ok && other.Code == e.Code
}

// Problem describes the error for a user.
func (e *RecoveryError) Problem() (code, expected, hint string, badInput bool) {
	return string(e.Code), e.Expected, e.Hint, false
}

// MarshalJSON gives the detail, as every error with a Problem method does.
func (e *RecoveryError) MarshalJSON() ([]byte, error) { return json.Marshal(e.Detail) }

// guidanceFor tells a driver's failure, which may pass, from our own, which would only repeat.
func guidanceFor(phase Phase, cause error) Guidance {
	if _, tooLarge := errors.AsType[*LimitError](cause); tooLarge {
		return GuidanceRebuildRenderer
	}
	switch code := rhi.CodeOf(cause); {
	case endsDevice(code), phase == PhaseAdapter, phase == PhaseSurface && code == rhi.CodeUnsupported:
		// A driver that is resetting may list no GPU, and another GPU may reach the window.
		return GuidanceRetry
	case code == rhi.CodeUnsupported:
		return GuidanceRebuildRenderer
	}
	return GuidanceRepairOwner
}

// endsDevice reports whether a failure that a scope could not get round calls for a new device.
func endsDevice(code rhi.Code) bool {
	return code == rhi.CodeDeviceLost || code == rhi.CodeOutOfMemory || code == rhi.CodeSurfaceLost || code == rhi.CodeBackend
}

// resourceKind names what was being made when a phase failed.
func resourceKind(phase Phase, cause error) string {
	if e, ok := errors.AsType[*rhi.Error](cause); ok {
		if kind, made := strings.CutPrefix(string(e.Call), "new-"); made {
			return kind
		}
	}
	return phases[phase].resourceKind
}
