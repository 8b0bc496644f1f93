package actors

import (
	"errors"
	"fmt"
)

// The codes of an Error.
const (
	CodeBadSetting  = "bad-setting"
	CodeActorFailed = "actor-failed"
)

// ErrShutDown is returned by an Engine, or a Client, that has been shut down.
var ErrShutDown = errors.New("the engine has been shut down")

// Error is a setting that the engine cannot work with, or a failure that it cannot recover from.
type Error struct {
	Code     string `json:"-"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
	// Subject is the setting or the actor, and Got its value or what it panicked with.
	Subject string `json:"subject"`
	Got     string `json:"got"`
	Stack   string `json:"stack,omitempty"`
}

func (e *Error) Error() string {
	if e.Code == CodeActorFailed {
		return fmt.Sprintf("the %s actor failed: %s", e.Subject, e.Got)
	}
	return fmt.Sprintf("%s is %s, but must be %s", e.Subject, e.Got, e.Expected)
}

// Problem describes the error to a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return e.Code, e.Expected, e.Hint, e.Code == CodeBadSetting
}

func badSetting(setting, got, expected string) *Error {
	return &Error{Code: CodeBadSetting, Subject: setting, Got: got, Expected: expected, Hint: "choose a value within these limits"}
}

func checkRange(setting string, got, least, most int64) error {
	if got < least || got > most {
		return badSetting(setting, fmt.Sprint(got), fmt.Sprintf("from %d to %d", least, most))
	}
	return nil
}

func actorFailed(name, reason string, stack []byte) *Error {
	return &Error{
		Code: CodeActorFailed, Subject: name, Got: reason, Stack: string(stack),
		Expected: "an actor that a restart mends", Hint: "this is a fault in Yonder: please report it with the output of --json",
	}
}
