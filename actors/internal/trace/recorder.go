// Package trace records what the actors do, writes it in the form that Perfetto
// opens, and works out from it what holds the pipeline back. It knows nothing of
// Proto.Actor: package actors feeds it. Its only sibling import is world.
package trace

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/yonder/yonder/world"
)

// The recorder's memory, about 8 MiB in all. Each size is a power of two.
const (
	ringEvents = 1 << 16
	ringKeys   = 1 << 18
	ringNotes  = 1 << 7
	// MaxKeys is the most chunks that one event lists.
	MaxKeys = ringKeys / 4
)

// Kind is what an Event stands for.
type Kind uint8

// The kinds of event.
const (
	KindMessage    Kind = iota // An actor handled one. Value is the depth of the mailbox that it left.
	KindCrash                  // An actor panicked on a message.
	KindDeadLetter             // A message was sent to an actor that had stopped.
	KindFrame                  // A picture was drawn. Its keys are drawn for the first time.
	KindGPUFrame               // The GPU ran a frame.
	KindGPUPass
	KindSpan    // Anything else that takes time.
	KindCounter // Value is one series of the counter that Track names.
	KindNote    // Something worth telling, in Text.
)

var kindNames = []string{"message", "crash", "dead letter", "frame", "gpu", "pass", "span", "counter", "note"}

func (k Kind) String() string { return kindNames[k] }

// Name stands for a string that a Recorder knows. The zero Name is "".
type Name uint32

// Timing is the part of an event that is the same when it is written and when it is read.
type Timing struct {
	// Start and End count from the recorder's creation.
	Start, End time.Duration
	Waited     time.Duration // In the mailbox.
	Value      int64
	// Requested is how many of the event's first keys begin a journey here.
	Requested uint32
	Kind      Kind
	// Answers is set when the journeys of the event's keys end here.
	Answers bool
}

// Event is what is recorded. It holds no pointer, so the collector never scans the ring.
type Event struct {
	Timing
	Track, From, Name Name
	keyCount          uint32
	firstKey          uint64
}

// Record is an Event as it is read.
type Record struct {
	Timing
	// ID counts the recorder's events from zero.
	ID                      uint64
	Track, From, Name, Text string
	// Chunks is how many chunks it was about. Keys lists them, unless they have been overwritten.
	Chunks int
	Keys   []world.ChunkKey
}

// Recorder keeps the latest events in a ring. Any goroutine may use it, and it never waits for a reader.
type Recorder struct {
	epoch time.Time

	mu sync.Mutex
	// Each count is of all that there have been, and indexes its ring.
	eventCount, keyCount, noteCount uint64
	events                          *[ringEvents]Event
	keys                            *[ringKeys]world.ChunkKey
	notes                           [ringNotes]string
	names                           []string
	numbers                         map[string]Name
	actors                          []string
}

// NewRecorder returns a recorder whose clock starts now.
func NewRecorder() *Recorder {
	return &Recorder{
		epoch: time.Now(), events: new([ringEvents]Event), keys: new([ringKeys]world.ChunkKey),
		names: []string{""}, numbers: map[string]Name{"": 0},
	}
}

// Now reads the recorder's clock.
func (r *Recorder) Now() time.Duration { return time.Since(r.epoch) }

// Name returns the number of a string from a small, fixed set.
func (r *Recorder) Name(text string) Name {
	r.mu.Lock()
	defer r.mu.Unlock()
	name, known := r.numbers[text]
	if !known {
		name = Name(len(r.names))
		r.numbers[text], r.names = name, append(r.names, text)
	}
	return name
}

// AddActor gives an actor its track, even if it never gets a message.
func (r *Recorder) AddActor(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.actors, name) {
		r.actors = append(r.actors, name)
	}
}

// Actors returns every actor that there has been, oldest first.
func (r *Recorder) Actors() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.actors)
}

// Add records an event about some chunks.
func (r *Recorder) Add(e Event, keys []world.ChunkKey) {
	keys = keys[:min(len(keys), MaxKeys)]
	r.mu.Lock()
	defer r.mu.Unlock()
	e.firstKey, e.keyCount = r.keyCount, uint32(len(keys))
	copy(r.keys[:], keys[copy(r.keys[r.keyCount%ringKeys:], keys):])
	r.keyCount += uint64(len(keys))
	r.add(e)
}

func (r *Recorder) add(e Event) {
	r.events[r.eventCount%ringEvents] = e
	r.eventCount++
}

// Count records the value of one series of a counter.
func (r *Recorder) Count(now time.Duration, counter, series string, value int64) {
	r.Add(Event{Timing: Timing{Kind: KindCounter, Start: now, End: now, Value: value}, Track: r.Name(counter), Name: r.Name(series)}, nil)
}

// Copy returns a recorder that holds what this one does now, to be read at leisure.
func (r *Recorder) Copy() *Recorder {
	c := NewRecorder()
	// The pages of the rings are had from the system here, rather than while the actors wait for the lock.
	clear(c.events[:])
	clear(c.keys[:])
	r.mu.Lock()
	defer r.mu.Unlock()
	c.epoch, c.eventCount, c.keyCount, c.noteCount = r.epoch, r.eventCount, r.keyCount, r.noteCount
	*c.events, *c.keys, c.notes = *r.events, *r.keys, r.notes
	c.names, c.numbers, c.actors = slices.Clone(r.names), maps.Clone(r.numbers), slices.Clone(r.actors)
	return c
}

// Note records a line of text, such as the reason for a crash.
func (r *Recorder) Note(track, title, text string) {
	e := Event{Track: r.Name(track), Name: r.Name(title)}
	now := r.Now()
	r.mu.Lock()
	defer r.mu.Unlock()
	e.Timing = Timing{Kind: KindNote, Start: now, End: now, Value: int64(r.noteCount)}
	r.notes[r.noteCount%ringNotes] = text
	r.noteCount++
	r.add(e)
}
