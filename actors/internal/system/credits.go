package system

import (
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/yonder/yonder/messages"
)

// Credit is one kind of credit that pays for places in a mailbox. Each kind is
// held to its own bound, so that a large one cannot hide a leak in a small one.
type Credit struct {
	Name  string
	Bound int
	// For has one message of each type that it pays for.
	For []messages.Message
}

// CreditFor returns a kind of credit.
func CreditFor(name string, bound int, types ...messages.Message) Credit {
	return Credit{name, bound, types}
}

// gauge counts waiting messages against a bound.
type gauge struct{ bound, depth, maxDepth atomic.Int64 }

func (g *gauge) add() {
	depth := g.depth.Add(1)
	for most := g.maxDepth.Load(); depth > most && !g.maxDepth.CompareAndSwap(most, depth); {
		most = g.maxDepth.Load()
	}
}

// creditGauge counts the messages of one Credit.
type creditGauge struct {
	gauge
	name  string
	types []reflect.Type
}

// newCreditGauges returns a gauge for each of an actor's credits, and a last one for all its other messages.
func newCreditGauges(spec *Spec) []creditGauge {
	gauges := make([]creditGauge, len(spec.Credits)+1)
	for i, credit := range append(slices.Clip(spec.Credits), Credit{Name: "other messages", Bound: spec.Bound}) {
		gauges[i].name = credit.Name
		gauges[i].bound.Store(int64(credit.Bound))
		for _, m := range credit.For {
			gauges[i].types = append(gauges[i].types, reflect.TypeOf(m))
		}
	}
	return gauges
}

func (a *Address) creditOf(m messages.Message) *gauge {
	last, of := len(a.credits)-1, reflect.TypeOf(m)
	for i := range last {
		if slices.Contains(a.credits[i].types, of) {
			return &a.credits[i].gauge
		}
	}
	return &a.credits[last].gauge
}

// RaiseCredit accounts for a new sender of messages like m, or with a negative count for one that has gone.
func (a *Address) RaiseCredit(m messages.Message, credits int) {
	a.creditOf(m).bound.Add(int64(credits))
}

// RaiseBound is RaiseCredit for the messages that no Credit names.
func (a *Address) RaiseBound(credits int) { a.RaiseCredit(nil, credits) }

// CreditUse is the most messages that one kind of credit has had waiting for an actor.
type CreditUse struct {
	Name            string
	MaxDepth, Bound int
}

func (a *Address) creditUses() (uses []CreditUse, bound int) {
	for i := range a.credits {
		g := &a.credits[i]
		if use := (CreditUse{g.name, int(g.maxDepth.Load()), int(g.bound.Load())}); use.MaxDepth+use.Bound > 0 {
			uses, bound = append(uses, use), bound+use.Bound
		}
	}
	return uses, bound
}

// Quiet reports whether there was a moment during the call at which no actor had a message, waiting or in hand.
func (s *System) Quiet() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A message can slip past one look, from an actor not yet seen to one already seen, but that leaves its count changed.
	var begun [2]int64
	for look := range begun {
		for _, a := range s.actors {
			if a.mailbox.depth.Load() > 0 || a.working.Load() {
				return false
			}
			begun[look] += a.handled.Load() + a.restarts.Load()
		}
	}
	return begun[0] == begun[1]
}
