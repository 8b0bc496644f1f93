// Package derived is the one lifecycle for GPU state that is computed from a
// CPU description, such as the sky's lighting or a reflection probe.
//
// A value is built as a candidate, over one frame or many, and published in one
// step as the active one. When the description changes, the active value
// becomes the last known good and stands in until the next is published. A
// State dies with its device, so after a loss it starts empty and is rebuilt
// from the same description.
package derived

import "github.com/yonder/yonder/rhi"

// Frame is the submission being recorded. A *gpu.Frame is one.
type Frame interface {
	Serial() rhi.Serial
	Completed() rhi.Serial
}

// Source says how good a leased value is.
type Source uint8

// The sources, from worst to best.
const (
	None          Source = iota // Nothing is built; the caller uses its plain fallback.
	LastKnownGood               // Built for an earlier signature.
	Active                      // Built for the wanted signature.
)

func (s Source) String() string { return [...]string{"none", "last-known-good", "active"}[s] }

// Version is a value and the signature that it is built for.
type Version[S comparable, T any] struct {
	Signature S
	Value     T
	// Step is 0 in a new candidate. A builder that takes several frames counts them here.
	Step int

	leasedTo rhi.Serial
}

// State holds the versions of one value, keyed by a signature of its
// description. Values are recycled once their leases have run out, so a steady
// state allocates nothing; the scope that made them frees them.
type State[S comparable, T any] struct {
	create                      func() (T, error)
	candidate, active, lastGood *Version[S, T]
	spare                       []*Version[S, T]
}

// New returns an empty state. create makes the resources of one blank value.
func New[S comparable, T any](create func() (T, error)) *State[S, T] {
	return &State[S, T]{create: create}
}

// Want returns the candidate to build in this frame, or nil if the signature is
// already built. A candidate for another signature is discarded. If a value
// cannot be made it returns the error, and the last known good stays.
func (s *State[S, T]) Want(f Frame, signature S) (*Version[S, T], error) {
	matches := func(v *Version[S, T]) bool { return v != nil && v.Signature == signature }
	if !matches(s.candidate) {
		s.recycle(&s.candidate)
	}
	switch {
	case matches(s.active):
		return nil, nil
	case matches(s.lastGood):
		s.active, s.lastGood = s.lastGood, s.active
		return nil, nil
	case s.active != nil:
		s.recycle(&s.lastGood)
		s.active, s.lastGood = nil, s.active
	}
	if s.candidate == nil {
		blank, err := s.blank(f.Completed())
		if err != nil {
			return nil, err
		}
		blank.Signature, blank.Step, s.candidate = signature, 0, blank
	}
	s.candidate.leasedTo = f.Serial()
	return s.candidate, nil
}

// Publish makes the candidate that Want has just returned the active value.
func (s *State[S, T]) Publish() { s.active, s.candidate = s.candidate, nil }

// Lease returns the best value there is, and keeps it from being rebuilt until
// the frame has finished. With None it is nil.
func (s *State[S, T]) Lease(f Frame) (*Version[S, T], Source) {
	best, source := s.active, Active
	if best == nil {
		best, source = s.lastGood, LastKnownGood
	}
	if best == nil {
		return nil, None
	}
	best.leasedTo = f.Serial()
	return best, source
}

// Reset forgets every version, for when none is worth showing any more.
func (s *State[S, T]) Reset() {
	s.recycle(&s.candidate)
	s.recycle(&s.active)
	s.recycle(&s.lastGood)
}

func (s *State[S, T]) recycle(v **Version[S, T]) {
	if *v != nil {
		s.spare, *v = append(s.spare, *v), nil
	}
}

func (s *State[S, T]) blank(completed rhi.Serial) (*Version[S, T], error) {
	for i, v := range s.spare {
		if v.leasedTo <= completed {
			s.spare = append(s.spare[:i], s.spare[i+1:]...)
			return v, nil
		}
	}
	value, err := s.create()
	return &Version[S, T]{Value: value}, err
}
