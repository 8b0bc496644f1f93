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

// Fault makes a Stage misbehave, or any Actor that it names as the inspector does, to show how the
// rest copes. It panics on message number PanicAt, before its handler or Inside it, holds each message
// up by Delay, or keeps the upload stage's credit number LeakAt. It sets Fired once it has happened.
type Fault = system.Fault
