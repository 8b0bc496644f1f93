package actors

import "github.com/yonder/yonder/actors/internal/system"

// Stage is a part of the pipeline that faults can be injected into.
type Stage = system.Stage

// The stages. The zero value is none of them.
const (
	StageGenerate = system.StageGenerate
	StageMesh     = system.StageMesh
	StageCache    = system.StageCache
	StageUpload   = system.StageUpload
)

// Fault makes a Stage misbehave, to show how the rest copes. It panics on message
// number PanicAt, before its handler or Inside it, or holds each message up by Delay.
type Fault = system.Fault
