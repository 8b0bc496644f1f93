package actors

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

func openTestWorld(t testing.TB, config WorldConfig) *World {
	t.Helper()
	w, err := OpenWorld(config)
	must(t, err)
	t.Cleanup(func() {
		checkCredits(t, w)
		must(t, w.Close())
	})
	return w
}

// applied returns what waits for the first answer to any way of editing.
func applied(t testing.TB) func(*Pending, error) (step uint64) {
	return func(p *Pending, err error) uint64 {
		t.Helper()
		must(t, err)
		step, err := p.Applied(patience(t))
		must(t, err)
		return step
	}
}

func set(author string, pos world.Pos, state string) Batch {
	return Batch{Author: author, Blocks: []BlockEdit{{pos, state}}}
}

func wantStates(t testing.TB, w *World, want map[world.Pos]string) {
	t.Helper()
	for pos, state := range want {
		got, err := w.States(patience(t), pos)
		if must(t, err); got[0] != state {
			t.Fatalf("%v holds %s, want %s", pos, got[0], state)
		}
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for ctx := patience(t); !done(); time.Sleep(time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("never saw %s", what)
		}
	}
}

// terraces is a terrain of the test's own, which can make only level 0.
type terraces struct{ world.Terrain }

func (terraces) AllLevels() bool { return false }

func newTerraces() world.Terrain {
	return terraces{terrain.FromHeights(world.TerrainID{Name: "terraces", Version: 3, Params: "64"}, func(x, _ int32, _ int) terrain.Column {
		return terrain.Column{Height: 70 + x>>6&7, Top: world.MustBlock("sand").Cell()}
	})}
}

func TestAWorldWithNoRendererIsEditedReadAndWatched(t *testing.T) {
	s, err := save.Open(t.TempDir(), save.Options{Create: true, Terrain: newTerraces().ID()})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	w := openTestWorld(t, WorldConfig{Terrain: newTerraces(), Storage: StorageConfig{Save: s}})
	box, seen := patch.Box{Min: world.Pos{X: -5, Y: 60, Z: 0}, Max: world.Pos{X: 40, Y: 90, Z: 3}}, make(chan []world.ChunkKey, 8)
	watcher, err := w.Watch(patch.Box{Min: world.Pos{X: 32, Y: 64}, Max: world.Pos{X: 500, Y: 64}}, func(chunks []world.ChunkKey) { seen <- chunks })
	must(t, err)

	pending, err := w.Apply(Batch{Boxes: []BoxEdit{{box, "gold_block"}}, Blocks: []BlockEdit{{box.Max, "oak_log[axis=x]"}}})
	if must(t, err); w.SaveStatus().Unsaved == 0 {
		select { // The disk may really have been that quick.
		case <-pending.Answered():
			wantEdit(t, s, box.Min, "gold_block")
		default:
			t.Error("nothing is unsaved straight after a batch")
		}
	}
	must(t, pending.Durable(patience(t)))
	if wantEdit(t, s, box.Min, "gold_block"); w.SaveStatus() != (SaveStatus{}) {
		t.Errorf("once it is durable the status is %+v", w.SaveStatus())
	}
	wantStates(t, w, map[world.Pos]string{box.Min: "gold_block", box.Max: "oak_log[axis=x]", {X: 64, Y: 70}: "sand", {X: 64, Y: 71}: "air"})
	if got := <-seen; !slices.Equal(got, []world.ChunkKey{{X: 1, Y: 2}}) {
		t.Errorf("the watcher saw %v", got)
	}
	must(t, watcher.Close())
	blocks, err := w.ReadBlocks(patience(t), box.Max.Chunk(0))
	if must(t, err); blocks.At(box.Max.Cell(0)).State.Text != "oak_log[axis=x]" || blocks.At(31, 31, 31).State.Text != "air" {
		t.Errorf("the chunk's palette is %v", blocks.Palette)
	}
	inside := world.Pos{X: 8, Y: 80}
	for level := range 3 {
		chunk, err := w.ReadChunk(patience(t), inside.Chunk(level))
		if must(t, err); chunk.At(inside.Cell(level)).Block().Name() != "gold_block" {
			t.Errorf("level %d has %s", level, chunk.At(inside.Cell(level)).Block().Name())
		}
	}
}

func TestAWorldRefusesASaveThatItWouldSpoil(t *testing.T) {
	natural := openSave(t, t.TempDir())
	other, err := gen.New(gen.Options{Seed: 7})
	must(t, err)
	if _, err := Start(Config{Generator: other, Storage: StorageConfig{Save: natural}}); !save.HasCode(err, save.CodeMismatch) {
		t.Errorf("another seed gave %v", err)
	}
	if _, err := OpenWorld(WorldConfig{Terrain: terrain.Flat(), Storage: StorageConfig{Save: natural}}); !save.HasCode(err, save.CodeMismatch) {
		t.Errorf("another terrain gave %v", err)
	}
	first := openTestWorld(t, WorldConfig{Storage: StorageConfig{Save: natural}})
	if _, err := OpenWorld(WorldConfig{Storage: StorageConfig{Save: natural}}); !save.HasCode(err, save.CodeInUse) {
		t.Errorf("a second world on one save gave %v", err)
	}
	must(t, first.Close())
	openTestWorld(t, WorldConfig{Storage: StorageConfig{Save: natural}})

	custom, err := save.Open(t.TempDir(), save.Options{Create: true, Terrain: newTerraces().ID()})
	must(t, err)
	defer custom.Close()
	if _, err := OpenWorld(WorldConfig{Storage: StorageConfig{Save: custom}}); err == nil || !strings.Contains(err.Error(), `"terraces" version 3`) {
		t.Errorf("a terrain that the program lacks gave %v", err)
	}
}

func TestRefusalsTellBadInputFromOverload(t *testing.T) {
	w := openTestWorld(t, WorldConfig{Faults: []Fault{{Stage: StageCache, Delay: time.Minute}}})
	reasonOf := func(b Batch) host.Reason {
		_, err := w.Apply(b)
		if refusal, refused := errors.AsType[*Refusal](err); refused {
			return refusal.Reason
		}
		must(t, err)
		return ""
	}
	for name, batch := range map[string]Batch{
		"place": set("", world.Pos{Y: world.MaxY + 1}, "stone"), "name": set("", world.Pos{}, "stoen"), "no name": set("", world.Pos{}, ""),
		"size":  {Boxes: []BoxEdit{{patch.Box{Max: world.Pos{X: world.MaxXZ, Y: 5, Z: world.MaxXZ}}, "stone"}}},
		"grid":  {Chunks: []ChunkEdit{{Grid: &save.Grid{Ends: []uint16{7}, Indices: []uint16{0}}}}},
		"level": {Chunks: []ChunkEdit{{world.ChunkKey{Level: 1}, save.EmptyGrid()}}},
	} {
		if got := reasonOf(batch); got != BadEdit {
			t.Errorf("a bad %s gave %q", name, got)
		}
	}
	for i := range host.EditCredits + 1 {
		if got := reasonOf(Batch{}); got == Overload != (i == host.EditCredits) {
			t.Fatalf("batch %d gave %q", i, got)
		}
	}
}

func TestUndoIsEachAuthorsOwnAndSurvivesARestart(t *testing.T) {
	s := openSave(t, t.TempDir())
	a, b, c := world.Pos{Y: 4000}, world.Pos{X: 1, Y: 4000}, world.Pos{X: 900, Y: 4000}
	w, done := openTestWorld(t, WorldConfig{Storage: StorageConfig{Save: s}}), applied(t)
	done(w.Apply(set("ann", c, "sand")))
	hole := done(w.Apply(Batch{Author: "ann", Boxes: []BoxEdit{{patch.Box{Min: a, Max: b}, "stone"}}}))
	done(w.Apply(set("bob", b, "glass")))
	done(w.Apply(Batch{Author: "ann", PartOf: hole, Blocks: []BlockEdit{{c, "water"}}}))
	must(t, w.Close())

	w = openTestWorld(t, WorldConfig{Storage: StorageConfig{Save: s}})
	for _, step := range []struct {
		do            func(string) (*Pending, error)
		author        string
		atA, atB, atC string
	}{
		{w.Undo, "ann", "air", "glass", "sand"}, {w.Undo, "ann", "air", "glass", "air"}, {w.Undo, "ann", "air", "glass", "air"},
		{w.Redo, "bob", "air", "glass", "air"}, {w.Redo, "ann", "air", "glass", "sand"}, {w.Redo, "ann", "stone", "glass", "water"},
		{w.Undo, "bob", "stone", "stone", "water"}, {w.Undo, "ann", "air", "stone", "sand"},
	} {
		done(step.do(step.author))
		wantStates(t, w, map[world.Pos]string{a: step.atA, b: step.atB, c: step.atC})
	}
}

func TestAPanicInsideAHandlerNeverAppliesOrUndoesTwice(t *testing.T) {
	const steps = 40
	var faults []Fault
	for n := range int64(2000) {
		faults = append(faults, Fault{Stage: StageCache, PanicAt: 1 + 3*n, Inside: true})
	}
	s := openSave(t, t.TempDir())
	w, done := openTestWorld(t, WorldConfig{Storage: StorageConfig{Save: s}, Faults: faults}), applied(t)
	at := func(i int) world.Pos { return world.Pos{X: int32(i), Y: 4000} }
	for i := range steps {
		done(w.Apply(set("", at(i), "stone")))
	}
	for i := steps - 1; i > steps/2; i-- {
		done(w.Undo(""))
		wantStates(t, w, map[world.Pos]string{at(i): "air", at(i - 1): "stone"})
	}
	restarts := w.host.Group.Restarts()
	must(t, w.Close())
	history, err := s.Steps(save.StepQuery{})
	if must(t, err); len(history) != steps+steps/2-1 || restarts < steps {
		t.Errorf("the history has %d steps, after %d panics", len(history), restarts)
	}
	if coarse, err := s.Read(save.Key{ChunkKey: at(0).Chunk(world.MaxLevel), Layer: save.Edits}); err != nil || coarse.Empty() {
		t.Errorf("the coarsest level lacks the edits: %v", err)
	}
}

func TestAReadOnlyWorldReadsWhatAnotherHasSaved(t *testing.T) {
	dir, pos := t.TempDir(), world.Pos{Y: 4000}
	writing := openTestWorld(t, WorldConfig{Storage: StorageConfig{Save: openSave(t, dir)}})
	s, err := save.Open(dir, save.Options{ReadOnly: true})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	reading := openTestWorld(t, WorldConfig{Storage: StorageConfig{Save: s}})
	for _, state := range []string{"air", "stone", "glass"} {
		pending, err := writing.Apply(set("", pos, state))
		must(t, errors.Join(err, pending.Durable(patience(t))))
		wantStates(t, reading, map[world.Pos]string{pos: state})
	}
	if pending, err := reading.Apply(set("", pos, "sand")); err != nil || !errors.Is(pending.Durable(patience(t)), ErrNotStored) {
		t.Errorf("an edit of a read-only save was called durable, or refused with %v", err)
	}
}

func TestAnAreaShowsAnEditAtOnceAndPutsARefusedOneBack(t *testing.T) {
	s := openSave(t, t.TempDir())
	sound, damaged := world.Pos{Y: 4000}, world.Pos{X: 64, Y: 4000}
	must(t, s.Commit(&save.Batch{Records: []save.Record{{Key: save.Key{ChunkKey: damaged.Chunk(0), Layer: save.Edits}, Data: []byte("damage")}}}))
	w := openTestWorld(t, WorldConfig{Storage: StorageConfig{Save: s}})
	area, err := w.Keep(patch.Box{Min: sound, Max: damaged})
	must(t, err)
	defer area.Close()
	holds := func(pos world.Pos, name string) func() bool {
		return func() bool { cell, loaded := area.Cells().Cell(pos); return loaded && cell.Block().Name() == name }
	}
	eventually(t, "the area load", holds(damaged, "air"))
	cells := area.Cells()
	for _, pos := range []world.Pos{sound, damaged} {
		_, err := area.Apply(set("", pos, "stone"))
		if cell, _ := cells.Cell(pos); err != nil || cell.Block().Name() != "stone" {
			t.Fatalf("straight after the edit %v holds %s, with %v", pos, cell.Block().Name(), err)
		}
	}
	eventually(t, "the refused block go", holds(damaged, "air"))
	if !holds(sound, "stone")() || w.SaveStatus().Warning == "" {
		t.Errorf("the sound block is gone, or there is no warning in %+v", w.SaveStatus())
	}
	applied(t)(w.Undo(""))
	eventually(t, "the undo", holds(sound, "air"))
	must(t, area.Move(patch.Box{Min: world.Pos{X: 5000, Y: -500}, Max: world.Pos{X: 5000, Y: -500}}))
	eventually(t, "the area move", func() bool { _, loaded := area.Cells().Cell(sound); return !loaded && area.Cells().Len() == 1 })
}

type tick struct{ count int }

func TestAProgramsOwnActorsAndSpansAreTraced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	o := startObserver(t, ObserverConfig{TraceFile: path})
	w := openTestWorld(t, WorldConfig{Observer: o})
	weather, err := Spawn(w, "weather", 4, func(m tick) {
		defer w.Span("game", "rain")()
		if m.count == 2 {
			panic("hail")
		}
	})
	must(t, err)
	if !weather.Send(tick{1}) || !weather.Send(tick{2}) {
		t.Fatal("a message was refused")
	}
	if failure, _ := errors.AsType[*Error](weather.Close()); failure == nil || failure.Code != CodeCallbackFailed || weather.Send(tick{}) {
		t.Errorf("the panic came back as %v", failure)
	}
	must(t, errors.Join(w.Close(), o.Close()))
	events, tracks := readTrace(t, path)
	seen := map[string]int{}
	for _, e := range events {
		seen[tracks[e.Tid]+" "+e.Name]++
	}
	if seen["weather tick"] != 2 || seen["game rain"] != 2 {
		t.Errorf("the trace has %v", seen)
	}
}
