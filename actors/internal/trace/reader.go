package trace

import (
	"context"
	"slices"
	"time"

	"github.com/yonder/yonder/world"
)

const batchEvents = 512

// Reader follows a Recorder from the oldest event that it still holds. It belongs to one goroutine.
type Reader struct {
	// Dropped counts the events that were overwritten before they could be read,
	// and DroppedKeys the chunks that events lost in the same way.
	Dropped, DroppedKeys int64

	recorder *Recorder
	next     uint64
	records  []Record
	keys     []world.ChunkKey
}

// NewReader returns a reader at the oldest event.
func (r *Recorder) NewReader() *Reader {
	oldest, _ := r.held()
	return &Reader{recorder: r, next: oldest}
}

func (r *Recorder) held() (oldest, end uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.eventCount - min(r.eventCount, ringEvents), r.eventCount
}

// Next returns the ID of the event that will be read next.
func (rd *Reader) Next() uint64 { return rd.next }

// Backward visits the events that are held and have an ID below before, newest first, until visit returns false.
func (r *Recorder) Backward(before uint64, visit func(*Record) bool) {
	reader := Reader{recorder: r}
	oldest, end := r.held()
	for end = min(end, before); end > oldest && reader.Dropped == 0; end -= min(end, batchEvents) {
		reader.next = max(oldest, end-min(end, batchEvents))
		records := reader.read(end)
		for i := range slices.Backward(records) {
			if !visit(&records[i]) {
				return
			}
		}
	}
}

// Drain visits, in batches, the events that have been added so far. A batch lasts until visit returns.
func (rd *Reader) Drain(visit func([]Record)) {
	for _, end := rd.recorder.held(); rd.next < end; {
		visit(rd.read(end))
	}
}

// read copies out a batch that is small enough not to hold up the actors.
func (rd *Reader) read(end uint64) []Record {
	r := rd.recorder
	rd.records, rd.keys = rd.records[:0], rd.keys[:0]
	r.mu.Lock()
	defer r.mu.Unlock()
	if behind := r.eventCount - rd.next; behind > ringEvents {
		rd.Dropped += int64(behind - ringEvents)
		rd.next += behind - ringEvents
	}
	for ; rd.next < end && len(rd.records) < batchEvents; rd.next++ {
		e := &r.events[rd.next%ringEvents]
		record := Record{Timing: e.Timing, ID: rd.next, Track: r.names[e.Track], From: r.names[e.From], Name: r.names[e.Name], Chunks: int(e.keyCount)}
		if r.keyCount-e.firstKey <= ringKeys {
			first, tail := len(rd.keys), r.keys[e.firstKey%ringKeys:]
			beforeWrap := min(len(tail), record.Chunks)
			rd.keys = append(append(rd.keys, tail[:beforeWrap]...), r.keys[:record.Chunks-beforeWrap]...)
			record.Keys = rd.keys[first:]
		} else {
			rd.DroppedKeys += int64(e.keyCount)
		}
		if e.Kind == KindNote && r.noteCount-uint64(e.Value) <= ringNotes {
			record.Text = r.notes[e.Value%ringNotes]
		}
		rd.records = append(rd.records, record)
	}
	return rd.records
}

// Every calls work at an interval until the context ends. Readers poll, so that recording wakes nobody.
func Every(ctx context.Context, interval time.Duration, work func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			work()
		case <-ctx.Done():
			return
		}
	}
}
