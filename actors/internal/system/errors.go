package system

import (
	"errors"
	"fmt"

	"github.com/yonder/yonder/world"
)

// The codes of an Error.
const (
	CodeBadSetting     = "bad-setting"
	CodeActorFailed    = "actor-failed"
	CodeCallbackFailed = "callback-failed"
)

// ErrShutDown is returned by whatever has been shut down.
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
	switch e.Code {
	case CodeActorFailed:
		return fmt.Sprintf("the %s actor failed: %s", e.Subject, e.Got)
	case CodeCallbackFailed:
		return fmt.Sprintf("the program's own %s panicked: %s", e.Subject, e.Got)
	}
	return fmt.Sprintf("%s is %s, but must be %s", e.Subject, e.Got, e.Expected)
}

// Problem describes the error to a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return e.Code, e.Expected, e.Hint, e.Code == CodeBadSetting
}

// Export gives an Error the type that programs know it by. The package actors sets it.
var Export = func(e *Error) error { return e }

// BadSetting returns the error for a value that cannot be used.
func BadSetting(setting, got, expected string) error {
	return Export(&Error{Code: CodeBadSetting, Subject: setting, Got: got, Expected: expected, Hint: "choose a value within these limits"})
}

// CheckRange refuses a setting that is not from least to most.
func CheckRange(setting string, got, least, most int64) error {
	if got < least || got > most {
		return BadSetting(setting, fmt.Sprint(got), fmt.Sprintf("from %d to %d", least, most))
	}
	return nil
}

func actorFailed(name, reason string, stack []byte) error {
	return Export(&Error{
		Code: CodeActorFailed, Subject: name, Got: reason, Stack: string(stack),
		Expected: "an actor that a restart mends", Hint: "this is a fault in Yonder: please report it with the output of --json",
	})
}

func callbackFailed(name, reason string, stack []byte) error {
	return Export(&Error{
		Code: CodeCallbackFailed, Subject: name, Got: reason, Stack: string(stack),
		Expected: "a function that returns", Hint: "mend the function that the program gave as " + name + "; the stack shows where it panicked",
	})
}

// CheckKey refuses a chunk that lies wholly outside the world.
func CheckKey(key world.ChunkKey) error {
	if key.Level < 0 || key.Level > world.MaxLevel {
		return CheckRange("a chunk's level", int64(key.Level), 0, world.MaxLevel)
	}
	low := world.Pos{X: -world.MaxXZ, Y: world.MinY, Z: -world.MaxXZ}.Chunk(int(key.Level))
	high := world.Pos{X: world.MaxXZ, Y: world.MaxY, Z: world.MaxXZ}.Chunk(int(key.Level))
	if key.X < low.X || key.X > high.X || key.Y < low.Y || key.Y > high.Y || key.Z < low.Z || key.Z > high.Z {
		return BadSetting("the chunk", key.String(), "from "+low.String()+" to "+high.String())
	}
	return nil
}
