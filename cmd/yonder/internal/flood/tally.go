package flood

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// tally counts answers as they come, in memory that does not grow with the flood.
type tally struct {
	answered, edits, editsHeld atomic.Int64

	mu       sync.Mutex
	verdicts [messages.VerdictCount]int
	repeated int
	quads    int64
	latency  meter.Durations // Of completed requests.
	levels   [world.MaxLevel + 1]int
	ledgers  []ledger

	// blocks is the last state of each block that the flood checks, of which there are a few for each chunk of a tile.
	blocks      map[world.Pos]string
	editLatency meter.Durations
}

func newTally(clients int) *tally {
	return &tally{ledgers: make([]ledger, clients), blocks: map[world.Pos]string{}}
}

func (t *tally) noteEdit(edit actors.BlockEdit, latency time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.blocks[edit.Pos] = edit.State
	t.editLatency.Add(latency)
}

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
		t.levels[a.Key.Level]++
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
