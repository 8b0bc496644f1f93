package flood

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

func TestLedgerCatchesASecondAnswerInBoundedMemory(t *testing.T) {
	var l ledger
	random := rand.New(rand.NewPCG(1, 1))
	for window := range uint64(100) {
		for _, i := range random.Perm(500) {
			if !l.mark(500*window + uint64(i)) {
				t.Fatalf("request %d of window %d was taken for a repeat", i, window)
			}
		}
		if again := random.Uint64N(500 * (window + 1)); l.mark(again) || len(l.words) > 1 {
			t.Fatalf("request %d was answered twice unnoticed, or %d words are kept", again, len(l.words))
		}
	}
}

func TestEachBrokenPromiseFailsTheCommand(t *testing.T) {
	f := &Flood{Clients: 2, Window: 4, Pattern: Distinct}
	good := Report{Requests: 10, Completed: 7, Cancelled: 1, Rejected: 1, Failed: 1, PeakChunks: 8}
	lost, deep, hoarding, forgetful := good, good, good, good
	forgetful.EditsLost = 1
	lost.Completed, deep.Mailboxes, hoarding.PeakChunks = 6, []Mailbox{{MaxDepth: 2, Bound: 99, Credits: []Credit{{"scenes", 2, 1}}}}, 9
	for name, r := range map[string]Report{"lost": lost, "deep": deep, "hoarding": hoarding, "forgetful": forgetful, "good": good} {
		if r.Violations = f.violations(&r, 0); (r.Verdict() == nil) != (name == "good") {
			t.Errorf("%s: %v", name, r.Verdict())
		}
	}
	if len(f.violations(&good, 1)) != 1 {
		t.Error("a second answer is no violation")
	}
}

func TestDistinctAsksForDistinctSurfaceChunks(t *testing.T) {
	generator, err := gen.New(gen.Options{Seed: 12345})
	if err != nil {
		t.Fatal(err)
	}
	f, ground := &Flood{Clients: 3, Window: 8, Pattern: Distinct, land: &land{terrain: terrain.Natural(generator)}}, generator.NewWorker()
	seen, sampled, surface := map[world.ChunkKey]bool{}, 0, 0
	for client := range f.Clients {
		script := f.newScript(client)
		for i := range 3000 {
			key := script.next().key
			if seen[key] {
				t.Fatalf("%v is asked for twice", key)
			}
			if seen[key] = true; i%37 == 0 {
				sampled++
				if lowY, highY := ground.Bounds(0, key.X, key.Z); lod.SurveyColumn(key, lowY, highY).Kind == lod.Surface {
					surface++
				}
			}
		}
	}
	if surface < sampled*95/100 {
		t.Errorf("%d of %d chunks hold the surface", surface, sampled)
	}
}

func TestAnEditThatNeverReachedTheDiskIsFound(t *testing.T) {
	dir := t.TempDir()
	s, err := save.Open(dir, save.Options{Create: true, Terrain: terrain.Flat().ID()})
	if err != nil {
		t.Fatal(err)
	}
	w, err := actors.OpenWorld(actors.WorldConfig{Storage: actors.StorageConfig{Save: s}})
	if err != nil {
		t.Fatal(err)
	}
	_, err = w.Apply(actors.Batch{Blocks: []actors.BlockEdit{{Pos: world.Pos{X: 1}, State: "bricks"}}})
	if err := errors.Join(err, w.Close(), s.Close()); err != nil {
		t.Fatal(err)
	}
	if lost, err := editsNotOnDisk(t.Context(), dir, map[world.Pos]string{{X: 1}: "bricks", {X: 2}: "bricks"}); lost != 1 || err != nil {
		t.Errorf("%d edits are lost, %v", lost, err)
	}
}
