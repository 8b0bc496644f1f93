package host

import "fmt"

// Reason is the kind of a Refusal.
type Reason string

// The reasons.
const (
	BadEdit   Reason = "bad-edit"   // The batch can never be applied as it is.
	Overload  Reason = "overloaded" // The same batch may be applied a moment later.
	Forbidden Reason = "forbidden"  // The author's role does not allow it.
)

// Refusal says why nothing of a batch was applied.
type Refusal struct {
	Reason Reason `json:"reason"`
	Cause  string `json:"cause"`
}

func (r *Refusal) Error() string { return r.Cause }

// Problem describes the refusal to a user.
func (r *Refusal) Problem() (code, expected, hint string, badInput bool) {
	switch r.Reason {
	case Overload:
		return string(r.Reason), "fewer edits at once", "wait for earlier edits to be answered, and try again", false
	case Forbidden:
		return string(r.Reason), "a role that allows it", "ask the world's owner for another invite", true
	}
	return string(r.Reason), fmt.Sprintf("known blocks inside the world, in at most %d chunks, and for a server at most 8 MiB", MaxBatchChunks), "mend the edit, or split it", true
}

// Overloaded returns the refusal of a batch that may be tried again.
func Overloaded(cause string) *Refusal { return &Refusal{Overload, cause} }

// BadInput returns the refusal of a batch that is wrong.
func BadInput(format string, args ...any) *Refusal {
	return &Refusal{BadEdit, fmt.Sprintf(format, args...)}
}
