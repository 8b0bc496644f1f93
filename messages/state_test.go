package messages

import "testing"

func TestAChunkPassesThroughEveryStateInOrder(t *testing.T) {
	state := Missing
	for i, event := range []Event{OnStart, OnCells, OnMeshStart, OnMesh, OnUploadStart, OnResident} {
		next, legal := state.After(event)
		if !legal || next != State(i+1) {
			t.Fatalf("%v then %q gives %v, legal %v", state, event, next, legal)
		}
		state = next
	}
}

func TestEveryStateCanBeLeftAndEveryEventHappen(t *testing.T) {
	for state := range State(StateCount) {
		_, cancels := state.After(OnCancel)
		_, evicts := state.After(OnEvict)
		if next, legal := state.After(OnEdit); cancels == evicts || !legal || next != Missing {
			t.Errorf("%v: cancels %v, evicts %v, and an edit leads to %v", state, cancels, evicts, next)
		}
	}
	for event := range Event(eventCount) {
		if len(moves[event].from) == 0 || event.String() == "" {
			t.Errorf("event %d has no row or no name", event)
		}
	}
}

func TestOnlyPublishingMakesAChunkRenderable(t *testing.T) {
	for state := range State(StateCount) {
		for event := range Event(eventCount) {
			if next, legal := state.After(event); legal && next == Renderable && state < MeshReady {
				t.Errorf("%q takes a chunk from %v to renderable", event, state)
			}
		}
	}
}
