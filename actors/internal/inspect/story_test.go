package inspect

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

const ms = time.Millisecond

func TestPositionsAreReadAsPeoplePasteThem(t *testing.T) {
	for _, text := range []string{
		"160,64,-97", "160.5, 64, -96.2", "(160.5, 64, -96.2)", "[160.5 64 -96.2]\n", " 160\t64\t−97 ", "XYZ: 160.500 / 64.00000 / -96.200",
		"Block: 160 64 -97", "{x=160.5, y=64, z=-96.2}", "X: 160 Y: 64 Z: -97", `"160; 64; -97"`,
		"/execute in minecraft:overworld run tp @s 160.50 64.00 -96.20 -31.5 12.0", "/tp 160 64 -97", "--pos 160,64,-97 --look 0,0,0",
	} {
		if got, err := parsePlace(text); got.block != (world.Pos{X: 160, Y: 64, Z: -97}) || got.key != (world.ChunkKey{X: 5, Y: 2, Z: -4}) || err != nil {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"": "name a chunk", "1 2": "name a chunk", "1 2 3 4": "name a chunk", "nan 1 2": "name a chunk", "1e99 1 2": "name a chunk",
		"L1:0.5,1,2": "name a chunk", "L99:0,0,0": "level is from 0", "0 999999 0": "outside the world",
	} {
		if _, err := parsePlace(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestAnswersReadPlainlyInTheUnitsTyped(t *testing.T) {
	key, coarse := world.ChunkKey{X: 5, Y: 2, Z: -4}, world.ChunkKey{X: 1, Z: -1, Level: 2}
	waiting := messages.Story{Key: key, State: messages.Generating, Waiting: "it waits for a generate worker", Plan: "it is wanted", Drawn: &coarse}
	far := messages.Story{Key: key, Plan: "it is too far off, so L2:1,0,-1 is drawn in its place", Drawn: &coarse}
	for _, c := range []struct {
		typed string
		story messages.Story
		want  string
	}{
		{"L0:5,2,-4", waiting, "L0:5,2,-4 is not ready: it waits for a generate worker. In its place is [L2:1,0,-1]."},
		{"L0:5,2,-4", far, "L0:5,2,-4 is not drawn: it is too far off, so [L2:1,0,-1] is drawn in its place."},
		{"160 64 -97", far, "The block at 160, 64, -97 is not drawn in full detail: it is too far off, " +
			"so [the chunk of 4-block cells that starts at 128, 0, -128] is drawn in its place."},
		{"160 64 -97", messages.Story{Key: key, Plan: "it is drawn", Drawn: &key}, "The block at 160, 64, -97 is on screen whenever it is in view."},
	} {
		asked, _ := parsePlace(c.typed)
		var got strings.Builder
		for _, p := range answer(asked, &c.story) {
			if p.Chunk == coarse.String() {
				p.Text = "[" + p.Text + "]"
			}
			got.WriteString(p.Text)
		}
		if got.String() != c.want {
			t.Errorf("the answer is %q, want %q", &got, c.want)
		}
	}
}

func TestAJourneyIsTheLatestAndAccountsForAllItsTime(t *testing.T) {
	r, key := trace.NewRecorder(), world.ChunkKey{X: 1}
	for _, first := range []time.Duration{0, time.Minute} {
		for _, m := range []struct {
			name             string
			sent, start, end time.Duration
		}{
			{"Request", 0, 1, 2}, {"Request", 5, 5, 6}, {"Load", 30, 31, 32}, {"Keep", 33, 33, 99}, {"Generate", 40, 42, 50}, {"Answers", 50, 53, 54}, {"Batch", 70, 71, 72},
		} {
			timing := trace.Timing{Start: first + m.start*ms, End: first + m.end*ms, Waited: (m.start - m.sent) * ms, Answers: m.name == "Answers"}
			r.Add(trace.Event{Timing: timing, Name: r.Name(m.name)}, []world.ChunkKey{{}, key})
		}
	}
	j := journeyOf(past{recorder: r, before: math.MaxUint64}, key)
	if !j.Whole || len(j.Legs) != 4 || j.began != time.Minute {
		t.Fatalf("the journey is %+v", j)
	}
	var at float64
	for _, l := range j.Legs {
		if l.StartMS != at {
			t.Errorf("%+v does not start at %v", l, at)
		}
		at += l.QueueMS + l.MailboxMS + l.WorkMS
	}
	if want := (leg{"Generate", "", "a generate worker", 32, 8, 2, 8}); j.Legs[2] != want || at != 54 {
		t.Errorf("in %v ms, generating was %+v", at, j.Legs[2])
	}
	outline := journeyOfStates([]messages.Step{{At: 10 * ms, State: messages.Generating}, {At: 30 * ms, State: messages.Generated}, {At: 35 * ms, State: messages.Meshing}})
	if legs := outline.Legs; outline.Whole || legs[1].WorkMS != 20 || legs[2].StartMS != 20 || legs[2].QueueMS != 5 {
		t.Errorf("the outline is %+v", outline)
	}
}

func TestAMailboxKeepsAPeakThatNoLookSaw(t *testing.T) {
	m, actors := mailboxes{}, []Actor{{Name: "coordinator"}, {Name: "render", Depth: 7}}
	m.addMessage(&trace.Record{Timing: trace.Timing{Start: time.Second, End: 3 * time.Second, Value: 1480}, Track: "coordinator"})
	m.addMessage(&trace.Record{Track: "stopped"})
	m.addDepths(actors, 3*time.Second)
	got := m.report(actors, 3*time.Second)
	if c := got["coordinator"]; c.Peak != 1481 || c.Depths[depthSteps-1-8] != 1481 || math.Abs(c.Busy-2.0/3) > 0.01 || got["render"].Peak != 7 || len(m) != 2 {
		t.Errorf("the mailboxes are %+v", got)
	}
	if later := m.report(actors, time.Minute); later["coordinator"].Peak != 0 {
		t.Errorf("a minute on they are %+v", later)
	}
}
