// Package problem describes a failure to the user: what went wrong, what was
// expected, and what to do next. It imports no other part of Yonder.
package problem

import (
	"context"
	"errors"
	"fmt"
)

// Problem is an error that can explain itself. The exported fields of its
// concrete type are its detail.
type Problem interface {
	error
	Problem() (code, expected, hint string, badInput bool)
}

// Error is the Problem of the command line and the client.
type Error struct {
	Code     string `json:"-"`
	Message  string `json:"-"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
	BadInput bool   `json:"-"`
	Cause    error  `json:"-"`

	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	Key  string `json:"key,omitempty"` // A setting or a flag.
	Got  string `json:"got,omitempty"`
}

func (e *Error) Error() string {
	text := e.Message
	if e.Cause != nil {
		text += ": " + e.Cause.Error()
	}
	switch {
	case e.Line > 0:
		return fmt.Sprintf("%s, line %d: %s", e.Path, e.Line, text)
	case e.Path != "":
		return e.Path + ": " + text
	}
	return text
}

func (e *Error) Unwrap() error { return e.Cause }

// Problem implements Problem.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return e.Code, e.Expected, e.Hint, e.BadInput
}

// BadFlag reports a flag whose value cannot be used.
func BadFlag(flag, got, expected, hint string) *Error {
	return &Error{
		Code: "bad-flag", Message: fmt.Sprintf("%s cannot be %q", flag, Clip(got)),
		Expected: expected, Hint: hint, BadInput: true, Key: flag, Got: Clip(got),
	}
}

// Unwritable reports an output that cannot be written.
func Unwritable(path string, cause error) *Error {
	return &Error{
		Code: "unwritable-output", Message: "cannot be written", Cause: cause, Path: path, BadInput: true,
		Expected: "a path in a folder that exists, that you may write to and that has room",
		Hint:     "make the folder, free some space or choose another path",
	}
}

// Clip shortens a user's text to what a message can quote.
func Clip(text string) string {
	const most = 80
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// Report is any error in the form that is printed.
type Report struct {
	Code     string  `json:"code"`
	Message  string  `json:"message"`
	Expected string  `json:"expected"`
	Hint     string  `json:"hint"`
	Detail   Problem `json:"detail"`
	BadInput bool    `json:"-"`
}

// Describe explains err by the outermost Problem in its chain.
func Describe(err error) Report {
	detail, found := errors.AsType[Problem](err)
	switch {
	case found:
	case errors.Is(err, context.Canceled):
		detail = &Error{Code: "interrupted", Message: "interrupted", Expected: "the command to run to its end", Hint: "run it again"}
		err = detail
	default:
		detail = &Error{Code: "failed", Expected: "the command to succeed", Hint: "mend the cause named above and run it again"}
	}
	report := Report{Message: err.Error(), Detail: detail}
	report.Code, report.Expected, report.Hint, report.BadInput = detail.Problem()
	return report
}
