package flood

import (
	"sync"
	"sync/atomic"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/messages"
)

// tally counts answers as they come, in memory that does not grow with the flood.
type tally struct {
	answered, edits atomic.Int64

	mu       sync.Mutex
	verdicts [messages.VerdictCount]int
	repeated int
	quads    int64
	latency  meter.Durations // Of completed requests.
	ledgers  []ledger
}

func newTally(clients int) *tally { return &tally{ledgers: make([]ledger, clients)} }

func (t *tally) answer(client int, a actors.Answer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ledgers[client].mark(a.ID - 1) {
		t.repeated++
		return
	}
	t.answered.Add(1)
	t.verdicts[a.Verdict]++
	if a.Verdict == messages.Completed {
		t.quads += int64(a.Quads)
		t.latency.Add(a.Latency)
	}
}

// ledger is the set of one client's answered requests, a bit each. It forgets
// the leading words once they are full.
type ledger struct {
	firstWord uint64
	words     []uint64
}

// mark adds a request, and reports whether it was new.
func (l *ledger) mark(request uint64) bool {
	if request/64 < l.firstWord {
		return false
	}
	word, bit := request/64-l.firstWord, uint64(1)<<(request%64)
	for uint64(len(l.words)) <= word {
		l.words = append(l.words, 0)
	}
	isNew := l.words[word]&bit == 0
	l.words[word] |= bit
	for len(l.words) > 0 && l.words[0] == ^uint64(0) {
		l.words, l.firstWord = l.words[1:], l.firstWord+1
	}
	return isNew
}
