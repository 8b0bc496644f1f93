package actors

import (
	"context"

	"github.com/yonder/yonder/actors/internal/budget"
)

// The default and the limits of a world's memory budget.
const (
	DefaultMemoryBudgetBytes = budget.DefaultBytes
	MinMemoryBudgetBytes     = budget.MinBytes
	MaxMemoryBudgetBytes     = budget.MaxBytes
)

// MemoryUse is one use of the memory budget, and its share.
type MemoryUse struct {
	Name                  string
	UsedBytes, LimitBytes int64
}

// Memory returns what the world and its viewers hold on the CPU, by use.
func (w *World) Memory() (uses []MemoryUse) {
	for _, use := range w.host.Memory() {
		uses = append(uses, MemoryUse(use))
	}
	return uses
}

// CreditStatus is the most messages that one kind of credit has had waiting for an actor, and the most that it may.
type CreditStatus struct {
	Actor, Name     string
	MaxDepth, Bound int
}

// Credits divides each of Mailboxes by the kinds of credit that bound it.
func (w *World) Credits() (list []CreditStatus) {
	for _, m := range w.host.Group.Mailboxes() {
		for _, c := range m.Credits {
			list = append(list, CreditStatus{m.Name, c.Name, c.MaxDepth, c.Bound})
		}
	}
	return list
}

// LeakedCredits pumps with no camera until no actor of the world has a message, when every credit
// should be back with its owner. It returns how many of each kind are not. Other viewers must keep pumping.
func (v *Viewer) LeakedCredits(ctx context.Context) (map[string]int, error) {
	return v.inner.LeakedCredits(ctx)
}

// NoteFrameCap says how many frames a second the program allows itself, or zero for
// any number, so that the inspector can tell a cap from a slow loop. Any goroutine may call it.
func (v *Viewer) NoteFrameCap(framesPerSecond int) { v.inner.NoteFrameCap(framesPerSecond) }
