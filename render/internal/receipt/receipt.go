// Package receipt says why a pipeline or a material may not be drawn with.
// Everything that a draw depends on is checked against its shader's reflected
// layout first, because a GPU given a mismatch draws garbage and says nothing.
package receipt

import "fmt"

// Code is the closed set of reasons.
type Code string

// The reasons.
const (
	MissingMaterial     Code = "missing-material-receipt"
	ReflectionMismatch  Code = "reflection-mismatch"
	VertexInputMismatch Code = "vertex-input-mismatch"
	AlphaMaskMismatch   Code = "alpha-mask-mismatch"
	ResourceNotReady    Code = "resource-not-ready"
	StaleGeneration     Code = "stale-generation"
	MissingUV           Code = "missing-uv"
	SkinMismatch        Code = "skin-receipt-mismatch"
)

var hints = map[Code]string{
	MissingMaterial:     "prepare the textures and their cut-out masks before drawing",
	ReflectionMismatch:  "make the Go side match the shader, or run `make shaders`",
	VertexInputMismatch: "give the pipeline one vertex input for each that its shader reads",
	AlphaMaskMismatch:   "make the cut-out masks and the textures from one set, whose alpha is all or nothing",
	ResourceNotReady:    "make and upload the resource before the draw, and retire it after",
	StaleGeneration:     "rebuild the resource from its CPU data on the current device",
	MissingUV:           "give the mesh a UV for each vertex in that set, or have the material sample another",
	SkinMismatch:        "give each vertex joints below JointCount, and each instance a pose of that length",
}

// NoBinding is the Binding of an error that is not about one.
const NoBinding = -1

// Error is a refused receipt.
type Error struct {
	Code     Code   `json:"-"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
	// Subject is the pipeline or the material.
	Subject string `json:"subject"`
	Binding int    `json:"binding"`
	Got     string `json:"got"`
}

// Refuse returns an error with the usual hint for its code.
func Refuse(code Code, subject string, binding int, expected, got string) *Error {
	return &Error{Code: code, Expected: expected, Hint: hints[code], Subject: subject, Binding: binding, Got: got}
}

// Stale refuses what was made on an earlier device.
func Stale(subject string, binding int, current, got uint64) *Error {
	return Refuse(StaleGeneration, subject, binding, fmt.Sprintf("device generation %d", current), fmt.Sprintf("generation %d", got))
}

func (e *Error) Error() string {
	where := e.Subject
	if e.Binding != NoBinding {
		where += fmt.Sprintf(", binding %d", e.Binding)
	}
	return fmt.Sprintf("%s (%s): expected %s, got %s", e.Code, where, e.Expected, e.Got)
}

// Problem describes the error for a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return string(e.Code), e.Expected, e.Hint, false
}
