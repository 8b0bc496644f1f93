package inspect

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// story is a chunk's history, and why it is or is not on screen.
type story struct {
	Chunk     string      `json:"chunk"`
	State     string      `json:"state"`
	Why       []string    `json:"why"`
	MeshBytes int64       `json:"mesh_bytes"`
	History   []storyStep `json:"history"`
	// Answer puts all that in plain sentences.
	Answer  []phrase `json:"answer"`
	Journey journey  `json:"journey"`
}

type storyStep struct {
	Seconds float64 `json:"seconds"`
	Event   string  `json:"event"`
	State   string  `json:"state"`
}

// phrase is some words, which may stand for another chunk.
type phrase struct {
	Text  string `json:"text"`
	Chunk string `json:"chunk,omitempty"`
}

func (s *Server) story(r *http.Request) (story, error) {
	asked, err := parsePlace(r.FormValue("chunk"))
	if err != nil {
		return story{}, err
	}
	events, err := s.pastOf(r)
	if err != nil {
		return story{}, err
	}
	told := story{Chunk: asked.key.String(), History: []storyStep{}, Journey: journeyOf(events, asked.key)}
	if events.paused {
		// The actors can speak only of the present.
		told.Answer = []phrase{{Text: "This is how far " + asked.name(asked.key) + " had come at the paused moment. Resume to ask what it waits for."}}
		return told, nil
	}
	now, err := s.source.Explain(r.Context(), asked.key)
	if err != nil {
		return story{}, err
	}
	told.add(now)
	told.Answer = answer(asked, now)
	if !told.Journey.Whole && len(now.History) > 0 {
		told.Journey = journeyOfStates(now.History)
	}
	if now.Waiting != "" {
		told.Journey.extendTo(s.live.recorder.Now())
	}
	return told, nil
}

func (told *story) add(s *messages.Story) {
	told.State, told.MeshBytes = s.State.String(), s.MeshBytes
	if !s.Known {
		told.State, told.Why = "not held", []string{"nothing asks for it now"}
	}
	for _, reason := range []string{s.Waiting, s.Plan} {
		if reason != "" {
			told.Why = append(told.Why, reason)
		}
	}
	for _, step := range s.History {
		told.History = append(told.History, storyStep{step.At.Seconds(), step.Event.String(), step.State.String()})
	}
}

var chunkName = regexp.MustCompile(`L\d+:-?\d+,-?\d+,-?\d+`)

// answer gives the one reason that matters, and what is drawn meanwhile.
func answer(asked place, s *messages.Story) []phrase {
	subject := asked.name(s.Key)
	var text string
	switch {
	case s.Drawn != nil && *s.Drawn == s.Key && s.Waiting != "":
		text = " is on screen, and is being made again: " + s.Waiting + "."
	case s.Drawn != nil && *s.Drawn == s.Key:
		text = " is on screen whenever it is in view."
	case s.Waiting != "":
		text = " is not ready: " + s.Waiting + "."
	case s.Drawn != nil && asked.isBlock:
		text = " is not drawn in full detail: " + s.Plan + "."
	case s.Plan == "":
		text = " is not drawn: nothing asks for it now."
	default:
		text = " is not drawn: " + s.Plan + "."
	}
	if s.Drawn != nil && *s.Drawn != s.Key && !strings.Contains(text, s.Drawn.String()) {
		text += " In its place is " + s.Drawn.String() + "."
	}
	phrases, from := []phrase{{Text: strings.ToUpper(subject[:1]) + subject[1:]}}, 0
	for _, match := range chunkName.FindAllStringIndex(text, -1) {
		other, _ := parsePlace(text[match[0]:match[1]]) // The planner printed it.
		phrases = append(phrases, phrase{Text: text[from:match[0]]}, linkTo(asked, other.key))
		from = match[1]
	}
	return append(phrases, phrase{Text: text[from:]})
}

func linkTo(asked place, key world.ChunkKey) phrase { return phrase{asked.name(key), key.String()} }
