package save

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/yonder/yonder/world"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustOpen(t *testing.T, dir string, opts Options) *Save {
	t.Helper()
	s, err := Open(dir, opts)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func gridOf(text string) *Grid {
	var w GridWriter
	w.SkipTo(CellIndex(1, 2, 3))
	w.Append(Entry{State: StateOf(text)}, 1)
	return w.Finish()
}

func keyAt(x int32) Key { return Key{world.ChunkKey{X: x, Y: 2, Z: -3}, Edits} }

func batchOf(text string, xs ...int32) *Batch {
	b := &Batch{}
	for _, x := range xs {
		b.Records = append(b.Records, Record{keyAt(x), gridOf(text).Encode()})
	}
	return b
}

func wantBlock(t *testing.T, s *Save, x int32, text string) {
	t.Helper()
	grid, err := s.Read(keyAt(x))
	must(t, err)
	if got := grid.At(1, 2, 3).State; got != StateOf(text) {
		t.Fatalf("chunk %d holds %v; want %s", x, got, text)
	}
}

// closedWorld returns a world with stone in chunks 0 and 1, after running some SQL on it.
func closedWorld(t *testing.T, statement string) string {
	dir := t.TempDir()
	s := mustOpen(t, dir, Options{Create: true, DefaultSeed: 7, GeneratorVersion: 2})
	must(t, s.Commit(batchOf("stone", 0, 1)))
	_, err := s.writer.Exec(statement)
	must(t, errors.Join(err, s.Close()))
	return dir
}

func filesOf(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func TestGridSurvivesEncoding(t *testing.T) {
	states := []*State{nil, StateOf("air"), StateOf("oak_log[axis=x]"), StateOf("mod:thing")}
	rapid.Check(t, func(t *rapid.T) {
		var w GridWriter
		var cells []Entry
		for range rapid.IntRange(0, 100).Draw(t, "runs") {
			e := Entry{rapid.SampledFrom(states).Draw(t, "state"), rapid.Uint64().Draw(t, "shape")}
			count := rapid.IntRange(0, min(1000, GridCells-len(cells))).Draw(t, "count")
			w.Append(e, count)
			cells = append(cells, slices.Repeat([]Entry{e}, count)...)
		}
		grid := w.Finish()
		got, err := DecodeGrid(grid.Encode())
		if err != nil || !reflect.DeepEqual(got, grid) {
			t.Fatalf("got %v, %v; want %v", got, err, grid)
		}
		for i := 0; i < len(cells); i += 37 {
			if got.At(i/32%32, i%32, i/1024) != cells[i] {
				t.Fatalf("cell %d differs", i)
			}
		}
	})
}

func FuzzGrid(f *testing.F) {
	grid := *gridOf("oak_log[axis=x]")
	f.Add(grid.appendPlain(nil))
	grid.Tints = &[GridColumns]world.Tint{5: 9}
	f.Add(grid.appendPlain(nil))
	f.Fuzz(func(t *testing.T, plain []byte) {
		if g, err := parseGrid(plain); err == nil {
			again, err := parseGrid(g.appendPlain(nil))
			if err != nil || again.At(31, 31, 31) != g.At(31, 31, 31) {
				t.Fatalf("a grid changed on its second reading: %v", err)
			}
		}
	})
}

func TestEverythingIsThereAfterReopening(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "été 100% #1?mode=ro")
	seed := int64(-1 << 63)
	s := mustOpen(t, dir, Options{Create: true, Seed: &seed, GeneratorVersion: 1})
	batch := batchOf("oak_log[axis=x]", -31_250_000)
	batch.Player = &Player{Feet: world.Point{Block: world.Pos{X: world.MaxXZ}, Frac: [3]float64{0.1, 0, 1.0 / 3}}, Yaw: 2, DayFraction: 0.7, Hotbar: []string{"glass"}}
	must(t, errors.Join(s.Commit(batch), s.Close()))

	s = mustOpen(t, dir, Options{ReadOnly: true})
	wantBlock(t, s, -31_250_000, "oak_log[axis=x]")
	if player, _ := s.Player(); !reflect.DeepEqual(&player, batch.Player) || s.Info().Seed != seed {
		t.Fatalf("got %+v in %+v", player, s.Info())
	}
}

func TestARefusedWorldIsUntouched(t *testing.T) {
	folderWith := func(name, text string) string {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
		return dir
	}
	otherSeed := int64(8)
	for _, c := range []struct {
		dir  string
		opts Options
		want Code
	}{
		{closedWorld(t, "PRAGMA user_version = 1000"), Options{Create: true}, CodeNewerVersion},
		{closedWorld(t, ""), Options{GeneratorVersion: 1}, CodeNewerVersion},
		{closedWorld(t, ""), Options{Seed: &otherSeed}, CodeMismatch},
		{closedWorld(t, ""), Options{Dimension: "overworld"}, CodeMismatch},
		{closedWorld(t, "PRAGMA application_id = 1"), Options{Create: true}, CodeNotAWorld},
		{closedWorld(t, "UPDATE notes SET data = replace(data, '7', '8'); DELETE FROM notes_mirror"), Options{Create: true}, CodeDamagedSave},
		{folderWith("level.dat", "x"), Options{Create: true}, CodeNotAWorld},
		{folderWith(databaseName, strings.Repeat("not a database", 99)), Options{Create: true}, CodeDamagedSave},
		{folderWith(databaseName, ""), Options{Create: true}, CodeNotAWorld},
		{t.TempDir(), Options{}, CodeNotAWorld},
		{filepath.Join(t.TempDir(), "missing"), Options{ReadOnly: true}, CodeNotAWorld},
	} {
		before := filesOf(t, c.dir)
		if _, err := Open(c.dir, c.opts); !HasCode(err, c.want) {
			t.Errorf("got %v; want %s", err, c.want)
		}
		if !maps.Equal(before, filesOf(t, c.dir)) {
			t.Errorf("refusing with %s changed the folder", c.want)
		}
	}
}

func TestOneWriterAndAnyReaders(t *testing.T) {
	dir, copyDir := t.TempDir(), filepath.Join(t.TempDir(), "a copy #2")
	writer := mustOpen(t, dir, Options{Create: true})
	must(t, writer.Commit(batchOf("glass", 0)))
	if _, err := Open(dir, Options{}); !HasCode(err, CodeInUse) || !HasCode(Delete(dir), CodeInUse) {
		t.Fatalf("a world in use was opened or deleted: %v", err)
	}
	reader := mustOpen(t, dir, Options{ReadOnly: true})
	must(t, reader.Backup(copyDir))
	must(t, writer.Commit(batchOf("sand", 0)))
	wantBlock(t, reader, 0, "sand")
	if err := reader.Backup(copyDir); !HasCode(err, CodeExists) {
		t.Fatalf("a backup was overwritten: %v", err)
	}
	wantBlock(t, mustOpen(t, copyDir, Options{}), 0, "glass")
}

func TestAFailedCommitChangesNothingAndCanBeRepeated(t *testing.T) {
	s := mustOpen(t, closedWorld(t, ""), Options{})
	big := batchOf("glass", 0, 1, 2)
	big.Records[2].Data = bytes.Repeat([]byte{1}, 1<<20)
	_, err := s.writer.Exec("PRAGMA max_page_count = 30")
	must(t, err)
	s.FailCommits([]int{2})
	for _, batch := range []*Batch{big, batchOf("glass", 0, 1)} {
		if err := s.Commit(batch); !HasCode(err, CodeDiskFull) {
			t.Fatalf("got %v; want a full disk", err)
		}
		wantBlock(t, s, 0, "stone")
	}
	must(t, s.Commit(batchOf("glass", 0, 1)))
	wantBlock(t, s, 1, "glass")
}

func TestDamageIsNamedAndContained(t *testing.T) {
	for _, damage := range []string{"data = substr(data, 2)", "data = 'text'", "checksum = 'text'", "checksum = (SELECT checksum FROM chunks WHERE x = 0)"} {
		s := mustOpen(t, closedWorld(t, "UPDATE chunks SET "+damage+" WHERE x = 1"), Options{})
		_, readErr := s.Read(keyAt(1))
		_, checkErr := s.Check()
		for _, err := range []error{readErr, checkErr} {
			if !HasCode(err, CodeDamagedChunk) || !strings.Contains(err.Error(), "32,64,-96 to 63,95,-65") {
				t.Errorf("after %s: got %v", damage, err)
			}
		}
		wantBlock(t, s, 0, "stone")
	}
}

func TestListAndDelete(t *testing.T) {
	parent := t.TempDir()
	for _, name := range []string{" Castle ", "été"} {
		dir, err := FolderFor(parent, name)
		must(t, err)
		must(t, mustOpen(t, dir, Options{Create: true}).Close())
	}
	for _, name := range []string{"", "..", "a/b", "Castle", strings.Repeat("a", 300)} {
		if dir, err := FolderFor(parent, name); err == nil {
			t.Errorf("%q was accepted, as %s", name, dir)
		}
	}
	must(t, os.WriteFile(filepath.Join(parent, "Castle", "notes.txt"), nil, 0o644))
	must(t, Delete(filepath.Join(parent, "Castle")))
	worlds, err := List(parent)
	must(t, err)
	if left := filesOf(t, filepath.Join(parent, "Castle")); len(worlds) != 1 || worlds[0].Name != "été" || len(left) != 1 {
		t.Fatalf("got %+v, and %d files left", worlds, len(left))
	}
}
