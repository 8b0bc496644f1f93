package inspect

import (
	"cmp"
	"slices"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// journeyRecords is the most messages about one chunk that are looked at. One journey takes about fifteen.
const journeyRecords = 256

// journey is the latest time that a chunk went through the pipeline.
type journey struct {
	// Whole says that it comes from the messages, of which the recorder still holds the first.
	Whole bool  `json:"whole"`
	Legs  []leg `json:"legs"`

	began, ended time.Duration
}

// leg is one step of a journey: a wait in some actor's own queue, a wait in the mailbox, and then work.
type leg struct {
	Name  string `json:"name"`
	Actor string `json:"actor"`
	// QueuedFor is what the first wait was for.
	QueuedFor string  `json:"queued_for"`
	StartMS   float64 `json:"start_ms"` // From the start of the journey.
	QueueMS   float64 `json:"queue_ms"`
	MailboxMS float64 `json:"mailbox_ms"`
	WorkMS    float64 `json:"work_ms"`
}

// queuedFor says what a chunk waits for before each type of message is sent.
var queuedFor = map[string]string{
	"Load": "its turn", "Read": "a reader", "Generate": "a generate worker", "Make": "a remote worker", "Mesh": "a mesh worker",
	"Upload": "room among the uploads",
	"Batch":  "room in a frame", "Resident": "the frame's other uploads", "Scene": "its siblings, or a frame", "frame": "the next picture",
}

func asks(r trace.Record) bool {
	return r.Name == "Plan" || r.Name == "Request" || r.Name == "Invalidate"
}

// latestJourney cuts a chunk's messages, oldest first, to those of the last time that it was loaded.
func latestJourney(records []trace.Record) []trace.Record {
	first := 0
	for i, r := range records {
		if r.Name == "Load" {
			first = i
		}
	}
	for first > 0 && asks(records[first-1]) {
		first--
	}
	var kept []trace.Record
	resident := false
	for _, r := range records[first:] {
		if resident && asks(r) {
			break // It was let go, or is wanted again.
		}
		if r.Name == "Keep" || asks(r) && len(kept) > 0 {
			continue // The chunk waits for neither the cache's copy nor a second request.
		}
		kept, resident = append(kept, r), resident || r.Name == "Resident"
		if r.Answers || r.Kind == trace.KindFrame {
			break
		}
	}
	return kept
}

func journeyOf(events past, key world.ChunkKey) journey {
	var records []trace.Record
	events.backward(func(r *trace.Record) bool {
		if slices.Contains(r.Keys, key) {
			record := *r
			if record.Keys = nil; r.Kind == trace.KindFrame {
				record.Start = r.End // The messages that a frame takes in are legs of their own.
			}
			records = append(records, record)
		}
		return len(records) < journeyRecords
	})
	slices.SortFunc(records, func(a, b trace.Record) int { return cmp.Compare(a.Start, b.Start) })
	j := journey{Legs: []leg{}}
	for i, r := range latestJourney(records) {
		sent := r.Start - r.Waited
		if i == 0 {
			j.Whole, j.began, j.ended = asks(r), sent, sent
		}
		queued := max(sent-j.ended, 0)
		j.Legs = append(j.Legs, leg{
			Name: r.Name, Actor: r.Track, QueuedFor: queuedFor[r.Name], StartMS: trace.Millis(sent - queued - j.began),
			QueueMS: trace.Millis(queued), MailboxMS: trace.Millis(r.Waited), WorkMS: trace.Millis(r.End - r.Start),
		})
		j.ended = max(j.ended, r.End)
	}
	return j
}

// extendTo adds the time for which a chunk that is still on its way has been where it is.
func (j *journey) extendTo(now time.Duration) {
	if j.Whole {
		j.Legs = append(j.Legs, leg{Name: "since then", StartMS: trace.Millis(j.ended - j.began), QueueMS: trace.Millis(now - j.ended)})
	}
}

// journeyOfStates falls back on the coordinator's own notes, which last as long as it holds the chunk.
func journeyOfStates(history []messages.Step) journey {
	j := journey{Legs: []leg{}}
	waitsFor := map[messages.State]string{
		messages.Missing: "its turn", messages.Generated: "a mesh worker", messages.MeshReady: "room among the uploads", messages.Uploading: "a frame",
	}
	for i, step := range history {
		l := leg{Name: step.Event.String(), StartMS: trace.Millis(step.At - history[0].At)}
		if i > 0 {
			before := history[i-1]
			took := trace.Millis(step.At - before.At)
			if l.QueuedFor = waitsFor[before.State]; before.State == messages.Renderable {
				took = 0 // It was at rest.
			}
			if l.StartMS -= took; l.QueuedFor != "" {
				l.QueueMS = took
			} else {
				l.WorkMS = took
			}
		}
		j.Legs = append(j.Legs, l)
	}
	return j
}
