package trace

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

// The limits on a trace that is read. Each is far above what Yonder writes.
const (
	maxValueBytes = 1 << 20
	maxNames      = 1 << 12 // Of tracks, and of routes and passes together.
	maxNotes      = 64
	maxMicros     = 1e15
)

// Summary is the diagnosis of a whole trace. Its Report covers the time in
// which chunks were on their way, so that a long rest does not hide a bottleneck.
type Summary struct {
	Report
	TotalSeconds float64 `json:"total_seconds"`
	Events       int64   `json:"events"`
	Dropped      Dropped `json:"dropped"`
	Notes        []Note  `json:"notes"` // The latest.
}

// Note is a crash, a step of recovery or the like.
type Note struct {
	Seconds float64 `json:"seconds"`
	Track   string  `json:"track"`
	Text    string  `json:"text"`
}

// AddNote keeps a record's text in a list of the latest, if it is a note.
func AddNote(notes []Note, r *Record) []Note {
	if r.Kind != KindNote {
		return notes
	}
	return append(notes[max(len(notes)+1-maxNotes, 0):], Note{r.Start.Seconds(), r.Track, r.Text})
}

type fileEvent struct {
	Phase    string          `json:"ph"`
	Track    int64           `json:"tid"`
	At       float64         `json:"ts"`
	Duration float64         `json:"dur"`
	Category string          `json:"cat"`
	Name     string          `json:"name"`
	Args     json.RawMessage `json:"args"`
}

type fileArgs struct {
	Name   string  `json:"name"`
	Actor  bool    `json:"actor"`
	From   string  `json:"from"`
	Text   string  `json:"text"`
	Waited float64 `json:"wait_us"`
	Chunks int     `json:"chunks"`
	Depth  int64   `json:"depth"`
}

type summariser struct {
	Summary
	input               *rationedReader
	decoder             *json.Decoder
	tally               *Tally
	tracks              map[int64]string
	actors              []string
	first, last         time.Duration
	active, activeUntil time.Duration
}

// rationedReader stops a single huge value from being buffered.
type rationedReader struct {
	io.Reader
	leftBytes int
}

func (r *rationedReader) Read(p []byte) (int, error) {
	if r.leftBytes <= 0 {
		return 0, fmt.Errorf("a value is longer than %d bytes", maxValueBytes)
	}
	n, err := r.Reader.Read(p[:min(len(p), r.leftBytes)])
	r.leftBytes -= n
	return n, err
}

// Summarise reads a trace of any length in bounded memory.
func Summarise(from io.Reader) (*Summary, error) {
	s := &summariser{input: &rationedReader{bufio.NewReaderSize(from, 1<<16), maxValueBytes}, tally: NewTally(), tracks: map[int64]string{}}
	s.decoder, s.Notes = json.NewDecoder(s.input), []Note{}
	if err := s.readFile(); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("it is cut short after %d events", s.Events)
	} else if err != nil {
		return nil, fmt.Errorf("at byte %d: %w", s.decoder.InputOffset(), err)
	}
	s.TotalSeconds = (s.last - s.first).Seconds()
	if s.active == 0 {
		s.active = s.last - s.first
	}
	s.Report = s.tally.Report(s.actors, s.active)
	return &s.Summary, nil
}

func (s *summariser) expect(want json.Delim) error {
	token, err := s.decoder.Token()
	if err == nil && token != want {
		return fmt.Errorf("%v is missing", want)
	}
	return err
}

func (s *summariser) readFile() error {
	var other otherData
	err := s.expect('{')
	for err == nil && s.decoder.More() {
		var key json.Token
		switch key, err = s.decoder.Token(); key {
		case nil:
		case "traceEvents":
			err = s.readEvents()
		case "otherData":
			err = s.decoder.Decode(&other)
		default:
			err = s.decoder.Decode(new(json.RawMessage))
		}
	}
	if err == nil {
		err = s.expect('}')
	}
	if s.Dropped = other.Dropped; err == nil && other.Format != Format {
		return errors.New("it is JSON, but not a trace that this version of Yonder wrote")
	}
	return err
}

func (s *summariser) readEvents() error {
	if err := s.expect('['); err != nil {
		return err
	}
	for s.decoder.More() {
		var event fileEvent
		if err := s.decoder.Decode(&event); err != nil {
			return err
		}
		if err := s.add(&event); err != nil {
			return err
		}
		if t := s.tally; max(len(s.tracks), len(t.Stages)) > maxNames || len(t.Routes)+len(t.Passes) > maxNames {
			return fmt.Errorf("it has more than %d tracks or types of event", maxNames)
		}
		s.Events, s.input.leftBytes = s.Events+1, maxValueBytes
	}
	return s.expect(']')
}

func fromMicros(micros float64) time.Duration {
	return time.Duration(min(max(micros, 0), maxMicros)*1000 + 0.5)
}

func (s *summariser) add(event *fileEvent) error {
	kind := slices.Index(kindNames, event.Category)
	if kind < 0 && event.Phase != "M" || event.Args == nil {
		return nil
	}
	r := Record{Track: s.tracks[event.Track], Name: event.Name}
	r.Kind, r.Start, r.End = Kind(kind), fromMicros(event.At), fromMicros(event.At)+fromMicros(event.Duration)
	if r.Kind == KindCounter {
		var series map[string]int64
		err := json.Unmarshal(event.Args, &series)
		r.Track = event.Name
		for r.Name, r.Value = range series {
			if s.tally.Add(&r); r.Track == WaitCounter && r.Value > 0 {
				s.last = max(s.last, r.End)
				s.extendActive(r.Start, r.End)
			}
		}
		return err
	}
	var args fileArgs
	if err := json.Unmarshal(event.Args, &args); err != nil {
		return err
	}
	if event.Phase == "M" {
		if _, named := s.tracks[event.Track]; !named && event.Name == "thread_name" {
			if s.tracks[event.Track] = args.Name; args.Actor {
				s.actors = append(s.actors, args.Name)
			}
		}
		return nil
	}
	r.From, r.Text, r.Waited, r.Chunks, r.Value = args.From, args.Text, fromMicros(args.Waited), args.Chunks, args.Depth
	s.tally.Add(&r)
	s.Notes = AddNote(s.Notes, &r)
	s.measure(&r)
	return nil
}

// measure extends the trace's length, and the time in which chunks were on their way.
func (s *summariser) measure(r *Record) {
	if s.last == 0 || r.Start < s.first {
		s.first = r.Start
	}
	s.last = max(s.last, r.End)
	if r.Kind == KindMessage && r.Chunks > 0 {
		s.extendActive(r.Start, r.End)
	}
}

// extendActive notes that chunks were being worked on, or waiting.
func (s *summariser) extendActive(start, end time.Duration) {
	if end <= s.activeUntil {
		return
	}
	// A gap as long as a slow frame is part of the work, not a rest.
	const longestGap = 250 * time.Millisecond
	if s.activeUntil == 0 || start > s.activeUntil+longestGap {
		s.activeUntil = start
	}
	s.active, s.activeUntil = s.active+end-s.activeUntil, end
}
