package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/yonder/yonder/world"
)

const ms = time.Millisecond

func handled(r *Recorder, actor, message string, timing Timing, keys ...world.ChunkKey) {
	r.AddActor(actor)
	r.Add(Event{Timing: timing, Track: r.Name(actor), From: r.Name("coordinator"), Name: r.Name(message)}, keys)
}

func keysFrom(first, count int) (keys []world.ChunkKey) {
	for i := range count {
		keys = append(keys, world.ChunkKey{X: int32(first + i)})
	}
	return keys
}

func newFile(t testing.TB, r *Recorder) (*File, string) {
	path := filepath.Join(t.TempDir(), "trace.json")
	f, err := Create(path, r, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	return f, path
}

func contents(t testing.TB, path string) []byte {
	text, err := os.ReadFile(path)
	if err != nil || !json.Valid(text) {
		t.Fatalf("%s is not JSON: %v", path, err)
	}
	return text
}

func summarised(t *testing.T, path string) *Summary {
	s, err := Summarise(bytes.NewReader(contents(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestLappedReaderCountsWhatItMissed(t *testing.T) {
	const extra, keysEach = 1000, 7
	r := NewRecorder()
	reader := r.NewReader()
	for i := range ringEvents + extra {
		r.Add(Event{Timing: Timing{Value: int64(i)}}, keysFrom(i, keysEach))
	}
	var next, keyless int64 = extra, 0
	reader.Drain(func(records []Record) {
		for _, record := range records {
			if record.Keys == nil {
				keyless++
			} else if !slices.Equal(record.Keys, keysFrom(int(next), keysEach)) {
				t.Fatalf("event %d has the keys %v", next, record.Keys)
			}
			if record.Value != next || record.Chunks != keysEach {
				t.Fatalf("event %d is %+v", next, record)
			}
			next++
		}
	})
	if reader.Dropped != extra || keyless != ringEvents-ringKeys/keysEach || reader.DroppedKeys != keyless*keysEach {
		t.Errorf("dropped %d events and %d keys, and %d events had none", reader.Dropped, reader.DroppedKeys, keyless)
	}
	r.Backward(math.MaxUint64, func(record *Record) bool {
		if next--; record.Value != next {
			t.Fatalf("going back, event %d is %d", next, record.Value)
		}
		return true
	})
	if next != extra {
		t.Errorf("going back stopped at %d", next)
	}
}

func TestQuantilesAreClose(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		times := rapid.SliceOfN(rapid.Int64Range(0, int64(time.Minute)), 1, 200).Draw(t, "times")
		var h Histogram
		for _, d := range times {
			h.Add(time.Duration(d))
		}
		slices.Sort(times)
		for _, share := range []float64{0.5, 0.99} {
			want := float64(times[int(math.Ceil(share*float64(len(times))))-1])
			if got := float64(h.Quantile(share)); math.Abs(got-want) > want/16 {
				t.Fatalf("quantile %v is %v, want %v", share, got, want)
			}
		}
	})
}

func TestFileOpensAfterEveryFlushAndStopsAtItsLimit(t *testing.T) {
	r := NewRecorder()
	f, path := newFile(t, r)
	f.limitBytes = 4000
	const total = 100
	for i := range time.Duration(total) {
		contents(t, path)
		handled(r, "mesh-0", `Odd "name"`, Timing{Start: i * ms, End: i*ms + ms/2})
		f.Flush()
	}
	s := summarised(t, path)
	if written := s.Messages[0].Count; s.Dropped.Events == 0 || written+s.Dropped.Events != total || len(contents(t, path)) > 4800 {
		t.Errorf("%d messages were written, and %v left out", written, s.Dropped)
	}
}

func TestFlowsFollowAChunkToItsFirstDraw(t *testing.T) {
	r := NewRecorder()
	f, path := newFile(t, r)
	wanted, other := world.ChunkKey{X: -1, Y: 2, Z: 3, Level: 4}, world.ChunkKey{X: 9}
	// The worker finishes before the actor that sent it the job does.
	handled(r, "generate-0", "Generate", Timing{Start: 2 * ms, End: 3 * ms}, wanted, other)
	handled(r, "coordinator", "Plan", Timing{Start: ms, End: 4 * ms, Requested: 1}, wanted, other)
	for _, at := range []time.Duration{5 * ms, 7 * ms} {
		r.Add(Event{Timing: Timing{Kind: KindFrame, Start: at, End: at + ms}, Track: r.Name("frames"), Name: r.Name("frame")}, []world.ChunkKey{wanted})
	}
	f.Flush()
	var file struct{ TraceEvents []fileEvent }
	if err := json.Unmarshal(contents(t, path), &file); err != nil {
		t.Fatal(err)
	}
	var steps []string
	var at float64
	for _, e := range file.TraceEvents {
		if e.Category == "chunk" {
			if steps = append(steps, e.Phase+" "+e.Name); e.At <= at {
				t.Errorf("%v goes back in time", steps)
			}
			at = e.At
		}
	}
	if name := wanted.String(); !slices.Equal(steps, []string{"s " + name, "t " + name, "f " + name}) {
		t.Errorf("the flow is %v", steps)
	}
}

func TestFlowsOfAFloodAreSampledInBoundedMemory(t *testing.T) {
	f := newFlows()
	const seconds, perSecond = 60, 1000
	for i := range seconds {
		record := Record{Timing: Timing{Start: time.Duration(i) * time.Second, Requested: perSecond}, Keys: keysFrom(i*perSecond, perSecond)}
		f.follow(&record, func(string, int64, world.ChunkKey) {})
	}
	if f.count != firstFlows+(seconds-1)*flowsPerSecond || f.count+f.unfollowed != seconds*perSecond || len(f.open) != maxOpenFlows {
		t.Errorf("%d were followed, %d were not, and %d are open", f.count, f.unfollowed, len(f.open))
	}
}

// smallDisk is a file that cannot grow past a size.
type smallDisk struct {
	output
	sizeBytes int64
}

func (d smallDisk) WriteAt(p []byte, offset int64) (int, error) {
	n, err := d.output.WriteAt(p[:min(int64(len(p)), d.sizeBytes-offset)], offset)
	if err == nil && n < len(p) {
		err = &os.PathError{Op: "write", Path: "trace.json", Err: syscall.ENOSPC}
	}
	return n, err
}

func TestTraceCutShortByAFullDiskSaysSo(t *testing.T) {
	const total = 1000
	for sizeBytes := int64(600); sizeBytes < 3000; sizeBytes += 97 {
		r := NewRecorder()
		f, path := newFile(t, r)
		f.file = smallDisk{f.file, sizeBytes}
		for i := range time.Duration(total) {
			if handled(r, "mesh-0", "Mesh", Timing{Start: i * ms, End: i*ms + ms/2}); i < 30 {
				f.Flush()
			}
		}
		if err := f.Close(); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("closing gives %v", err)
		}
		s, written := summarised(t, path), int64(0)
		for _, m := range s.Messages {
			written += m.Count
		}
		if written+s.Dropped.Events != total || !strings.Contains(s.String(), "Left out: the end of the run (no space left on device)") {
			t.Fatalf("in %d bytes, %d messages were written, and %v left out", sizeBytes, written, s.Dropped)
		}
	}
}

func sampleTrace(t testing.TB) string {
	r := NewRecorder()
	f, path := newFile(t, r)
	for i := range time.Duration(10) {
		start := i*10*ms + i/5*time.Minute
		handled(r, "upload", "Upload", Timing{Start: start, End: start + 9*ms, Waited: 2 * ms, Value: 3}, keysFrom(0, 6)...)
	}
	r.Note("upload", "crash", "\x1b[2Jpanicked")
	f.Flush()
	return path
}

func TestSummaryLooksPastARest(t *testing.T) {
	s := summarised(t, sampleTrace(t))
	m := s.Messages[0]
	if s.Bottleneck.Stage != "upload" || s.TotalSeconds < 60 || m.Chunks != 60 || m.WaitMS.Max != 2 || m.HandlingMS.Max != 9 || s.Stages[0].MaxDepth != 4 {
		t.Errorf("the summary is %+v", s)
	}
	if text := s.String(); !strings.Contains(text, "Bottleneck: upload") || !strings.Contains(text, "panicked") || strings.Contains(text, "\x1b") {
		t.Errorf("it prints as %q", text)
	}
}

func TestSummaryReadsATraceThatWasReformatted(t *testing.T) {
	path := sampleTrace(t)
	var indented bytes.Buffer
	if err := json.Indent(&indented, contents(t, path), "\r", "\t"); err != nil {
		t.Fatal(err)
	}
	if got, err := Summarise(&indented); err != nil || got.String() != summarised(t, path).String() {
		t.Errorf("it gives %v, %v", got, err)
	}
}

func TestBrokenTracesAreRefused(t *testing.T) {
	whole := string(contents(t, sampleTrace(t)))
	for text, want := range map[string]string{
		"":                      "cut short",
		whole[:len(whole)/2]:    "cut short",
		"\x1f\x8b\x08":          "invalid character",
		"[]":                    "{ is missing",
		`{"traceEvents":[]}`:    "not a trace that this version",
		`{"traceEvents":[[1]]}`: "cannot unmarshal",
		`{"traceEvents":["` + strings.Repeat("a", 2*maxValueBytes): "longer than",
	} {
		if _, err := Summarise(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzSummarise(f *testing.F) {
	f.Add(contents(f, sampleTrace(f)))
	f.Fuzz(func(t *testing.T, text []byte) {
		if s, err := Summarise(bytes.NewReader(text)); err == nil {
			if _, err := json.Marshal(s); err != nil || s.String() == "" {
				t.Fatal(err)
			}
		}
	})
}
