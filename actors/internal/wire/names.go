package wire

import (
	"strings"
	"sync"
	"unicode"

	"github.com/yonder/yonder/world/save"
)

// mostNameBytes is several times what all of Minecraft's states take.
const mostNameBytes = 16 << 20

// Names admits the names of blocks that come from a peer. A name that has been
// seen is kept for as long as the program runs, so their total is bounded. The
// zero value is ready, and any goroutine may use it.
type Names struct {
	mu        sync.Mutex
	seen      map[string]*save.State
	sizeBytes int
}

// State returns the state with a name. A nil Names admits any.
func (n *Names) State(text string) (*save.State, error) {
	if n == nil {
		return save.StateOf(text), nil
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if state := n.seen[text]; state != nil {
		return state, nil
	}
	if text == "" || len(text) > save.MaxStateBytes || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return nil, malformed("%.40q is not the name of a block", text)
	}
	const overheadBytes = 64
	if n.sizeBytes+len(text)+overheadBytes > mostNameBytes {
		return nil, malformed("too many different blocks have been named")
	}
	if n.seen == nil {
		n.seen = map[string]*save.State{}
	}
	n.seen[text], n.sizeBytes = save.StateOf(text), n.sizeBytes+len(text)+overheadBytes
	return n.seen[text], nil
}
