// Package derived is the one lifecycle of GPU state that is computed from a
// description on the CPU: a candidate is built apart, published as the active
// value, and kept as the last known good once it is out of date.
//
// A State dies with its device. After a loss a new one starts empty, and its
// user builds a candidate from the same description.
package derived

import "github.com/yonder/yonder/rhi"

// Standing says which value a lease was given.
type Standing uint8

// The standings, from worst to best.
const (
	Missing Standing = iota
	LastKnownGood
	Active
)

// Entry is a value and the signature of the description that it was built from.
type Entry[Signature comparable, Value any] struct {
	Signature Signature
	Value     Value
	leasedTo  rhi.Serial
}

// State holds one piece of derived state. The zero value is empty. Values are
// reused once their leases have run out, so a steady state allocates nothing.
type State[Signature comparable, Value any] struct {
	entries                 []*Entry[Signature, Value]
	candidate, active, good *Entry[Signature, Value]
}

// Current reports whether the active value was built from this signature.
func (s *State[S, V]) Current(signature S) bool {
	return s.active != nil && s.active.Signature == signature
}

// Candidate returns the value being built, or nil.
func (s *State[S, V]) Candidate() *Entry[S, V] { return s.candidate }

// Begin starts a candidate, in place of any other. Its value is the zero value,
// or an old one that no frame after completed uses, to be overwritten.
func (s *State[S, V]) Begin(signature S, completed rhi.Serial) *Entry[S, V] {
	s.candidate = s.spare(completed)
	s.candidate.Signature = signature
	return s.candidate
}

func (s *State[S, V]) spare(completed rhi.Serial) *Entry[S, V] {
	for _, e := range s.entries {
		if e != s.active && e != s.good && e.leasedTo <= completed {
			return e
		}
	}
	s.entries = append(s.entries, &Entry[S, V]{})
	return s.entries[len(s.entries)-1]
}

// Publish makes the candidate, if there is one, the active value.
func (s *State[S, V]) Publish() {
	if s.candidate != nil {
		s.candidate, s.active, s.good = nil, s.candidate, nil
	}
}

// Abandon drops the candidate, and keeps the rest.
func (s *State[S, V]) Abandon() { s.candidate = nil }

// Outdate makes the active value the last known good.
func (s *State[S, V]) Outdate() {
	if s.active != nil {
		s.active, s.good = nil, s.active
	}
}

// Forget drops all three values, because none is any guide to the next.
func (s *State[S, V]) Forget() { s.candidate, s.active, s.good = nil, nil, nil }

// Lease returns the best value that there is, or nil, and keeps it unchanged
// until the frame with that serial has finished.
func (s *State[S, V]) Lease(serial rhi.Serial) (*Entry[S, V], Standing) {
	switch {
	case s.active != nil:
		s.active.leasedTo = serial
		return s.active, Active
	case s.good != nil:
		s.good.leasedTo = serial
		return s.good, LastKnownGood
	}
	return nil, Missing
}

// Release empties the state and hands every value to retire, which must wait
// for the frames in flight, as the deletion queue does.
func (s *State[S, V]) Release(retire func(V)) {
	for _, e := range s.entries {
		retire(e.Value)
	}
	*s = State[S, V]{}
}
