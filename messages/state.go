package messages

// State is how far a chunk, at any level, has come.
type State uint8

// The states, in the order that a chunk passes through them.
const (
	Missing    State = iota // Waits its turn.
	Generating              // Is being loaded or generated.
	Generated               // Has cells, and waits for a mesher.
	Meshing
	MeshReady // Has a mesh, and waits for room in the upload budget.
	Uploading
	Renderable

	// StateCount is the number of states.
	StateCount = iota
)

func (s State) String() string {
	return [StateCount]string{"missing", "generating", "generated", "meshing", "mesh_ready", "uploading", "renderable"}[s]
}

// Event is something that happens to a chunk.
type Event uint8

// The events.
const (
	OnStart        Event = iota // It was given to cache I/O, and from there to a generator.
	OnCells                     // It was generated, found in the cache, or rejected by its bounds.
	OnMeshStart                 // It was given to a mesher.
	OnMesh                      // The mesher answered.
	OnOverflow                  // The GPU mesher could not take it, so a worker will.
	OnNoMesh                    // It is air, buried, or already meshed.
	OnUploadStart               // It was given to the upload actor.
	OnResident                  // The render actor published it.
	OnNoUpload                  // There is nothing to send.
	OnNoRoom                    // The device refused its mesh.
	OnNeedMore                  // Its cells, or the mesh of a buried chunk, are now wanted too.
	OnEdit                      // Its blocks changed.
	OnCancel                    // Nobody wants it any more, before it was done.
	OnEvict                     // Nobody wants it any more.
	OnFailure                   // The actor that had it crashed, or the device never had room for it.
	OnUploadLost                // The device was lost while its mesh was on the way.
	OnResidentLost              // The device that held its mesh was lost.

	eventCount = iota
)

func (e Event) String() string {
	return [eventCount]string{
		"started", "cells made", "meshing started", "mesh made", "overflowed the GPU mesher",
		"nothing to mesh", "upload started", "published",
		"nothing to upload", "no room", "more needed", "edited", "cancelled", "evicted", "failed",
		"device lost during upload", "device lost",
	}[e]
}

// moves holds every legal move. A late result needs no row: its revision is
// old, so it is dropped before it gets here.
var moves = [eventCount]struct {
	from []State
	to   State
}{
	OnStart:        {[]State{Missing}, Generating},
	OnCells:        {[]State{Generating}, Generated},
	OnMeshStart:    {[]State{Generated}, Meshing},
	OnMesh:         {[]State{Meshing}, MeshReady},
	OnOverflow:     {[]State{Meshing}, Generated},
	OnNoMesh:       {[]State{Generated}, MeshReady},
	OnUploadStart:  {[]State{MeshReady}, Uploading},
	OnResident:     {[]State{Uploading}, Renderable},
	OnNoUpload:     {[]State{MeshReady}, Renderable},
	OnNoRoom:       {[]State{Uploading}, MeshReady},
	OnNeedMore:     {[]State{Renderable}, Missing},
	OnEdit:         {[]State{Missing, Generating, Generated, Meshing, MeshReady, Uploading, Renderable}, Missing},
	OnCancel:       {[]State{Missing, Generating, Generated, Meshing, MeshReady, Uploading}, Missing},
	OnEvict:        {[]State{Renderable}, Missing},
	OnFailure:      {[]State{Generating, Meshing, MeshReady}, Missing},
	OnUploadLost:   {[]State{Uploading}, MeshReady},
	OnResidentLost: {[]State{Missing, Generating, MeshReady, Uploading, Renderable}, Missing},
}

// After returns the state that an event leads to, and whether it can happen in s.
func (s State) After(event Event) (State, bool) {
	for _, from := range moves[event].from {
		if from == s {
			return moves[event].to, true
		}
	}
	return s, false
}
