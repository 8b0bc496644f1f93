package inspect

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/world"
)

const tailLength = 100

var errMessageGone = errors.New("the recorder no longer holds this message's chunks")

// filter picks messages for the tail. An empty field picks all.
type filter struct {
	actor, messageType string
	chunk              *world.ChunkKey
}

func (f *filter) picks(r *trace.Record) bool {
	named := func(actor string) bool { return actor == f.actor || trace.StageOf(actor) == f.actor }
	return (r.Kind <= trace.KindDeadLetter || r.Kind == trace.KindFrame && f.chunk != nil) &&
		(f.actor == "" || named(r.Track) || named(r.From)) &&
		(f.messageType == "" || strings.EqualFold(r.Name, f.messageType)) &&
		(f.chunk == nil || slices.Contains(r.Keys, *f.chunk))
}

// tailLine is one message of the tail.
type tailLine struct {
	ID         uint64  `json:"id"`
	Seconds    float64 `json:"seconds"`
	Kind       string  `json:"kind"`
	From       string  `json:"from"`
	To         string  `json:"to"`
	Type       string  `json:"type"`
	Chunk      string  `json:"chunk"`
	Chunks     int     `json:"chunks"`
	WaitMS     float64 `json:"wait_ms"`
	HandlingMS float64 `json:"handling_ms"`
}

// tail returns the latest messages that the request's filter picks, newest first.
func (s *Server) tail(request *http.Request) ([]tailLine, error) {
	field := func(name string) string { return strings.TrimSpace(request.FormValue(name)) }
	f := filter{actor: strings.ToLower(field("actor")), messageType: field("type")}
	if text := field("chunk"); text != "" {
		asked, err := parsePlace(text)
		if err != nil {
			return nil, err
		}
		f.chunk = &asked.key
	}
	events, err := s.pastOf(request)
	if err != nil {
		return nil, err
	}
	lines := []tailLine{}
	events.backward(func(r *trace.Record) bool {
		if !f.picks(r) {
			return true
		}
		line := tailLine{
			ID: r.ID, Seconds: r.Start.Seconds(), Kind: r.Kind.String(), From: r.From, To: r.Track, Type: r.Name, Chunks: r.Chunks,
			WaitMS: trace.Millis(r.Waited), HandlingMS: trace.Millis(r.End - r.Start),
		}
		if f.chunk != nil {
			line.Chunk = f.chunk.String()
		} else if len(r.Keys) > 0 {
			line.Chunk = r.Keys[0].String()
		}
		lines = append(lines, line)
		return len(lines) < tailLength
	})
	return lines, nil
}

// messageChunks lists all the chunks of the message with the request's "id".
func (s *Server) messageChunks(request *http.Request) ([]string, error) {
	events, err := s.pastOf(request)
	if err != nil {
		return nil, err
	}
	id, err := strconv.ParseUint(request.FormValue("id"), 10, 63)
	if err != nil {
		return nil, errBadEvent
	}
	chunks, err := []string{}, errMessageGone
	events.recorder.Backward(id+1, func(r *trace.Record) bool {
		if r.ID == id && len(r.Keys) == r.Chunks {
			for _, key := range r.Keys {
				chunks = append(chunks, key.String())
			}
			err = nil
		}
		return false
	})
	return chunks, err
}
