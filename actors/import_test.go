package actors

import (
	"bytes"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
)

func importOnce(t *testing.T, config ImportConfig) {
	t.Helper()
	job, err := StartImport(config)
	must(t, err)
	_, err = job.Wait()
	must(t, err)
}

func openImported(t *testing.T, dir string) *save.Save {
	s, err := save.Open(dir, save.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func TestARunningWorldFollowsItsSource(t *testing.T) {
	for _, surround := range []string{"none", "ocean"} {
		t.Run(surround, func(t *testing.T) {
			t.Parallel()
			chunks, dir := mc.Square(0, 1, mc.Hills), t.TempDir()
			source := chunks.Write(t, t.TempDir())
			importOnce(t, ImportConfig{Source: source, WorldDir: dir, Surround: surround})
			var log bytes.Buffer
			e := startEngine(t, Config{Storage: StorageConfig{Save: openImported(t, dir)}, Log: slog.New(slog.NewTextHandler(&log, nil))})
			w, view := e.world, viewFrom(world.Pos{X: 30, Y: 100, Z: 16})
			changed, added, edited := world.Pos{X: 20, Y: 120, Z: 4}, world.Pos{X: 40, Y: 120, Z: 4}, world.Pos{X: 21, Y: 120, Z: 4}
			applied(t)(w.Apply(set("me", edited, "glass")))
			area, err := w.Keep(patch.BoxBetween(changed, added))
			must(t, err)
			defer area.Close()
			settle(t, e, view)
			wantStates(t, w, map[world.Pos]string{changed: "air", added: "air"})
			job, err := w.Follow(source)
			must(t, err)

			// The game has written the header and half of one chunk.
			tower := func(x, z int) mc.Compound {
				return mc.Flat.Chunk(x, z, 0, 7, func(int, int, int) string { return "gold_block" })
			}
			chunks.Put(1, 0, tower(1, 0))
			chunks.Put(2, 0, tower(2, 0))
			torn := maps.Clone(chunks)
			whole := chunks[[2]int{2, 0}].Data
			torn[[2]int{2, 0}] = mc.Stored{Compression: mc.Zlib, Data: append(bytes.Clone(whole[:len(whole)/2]), make([]byte, len(whole)/2)...)}
			eventually(t, "the whole chunk", func() bool {
				torn.Write(t, source)
				return job.Progress().Chunks > 0
			})
			chunks.Write(t, source)
			eventually(t, "the torn chunk, once it is whole", func() bool {
				cell, _ := area.Cells().Cell(added)
				return cell.Block().Name() == "gold_block"
			})
			wantStates(t, w, map[world.Pos]string{changed: "gold_block", added: "gold_block", edited: "glass"})
			job.Cancel()
			if report, err := job.Wait(); err != nil || report.Chunks != 2 || report.Damaged != 0 || log.Len() > 0 {
				t.Fatalf("got %+v, %v, and the log %s", report, err, &log)
			}

			// The viewer must end with what one that starts now would draw.
			again := filepath.Join(t.TempDir(), "again")
			eventually(t, "the edit saved", func() bool { return w.SaveStatus().Unsaved == 0 })
			must(t, w.host.Save().Backup(again))
			want := settle(t, startEngine(t, Config{Storage: StorageConfig{Save: openImported(t, again)}}), view)
			eventually(t, "the same meshes as a new viewer's", func() bool {
				got := settle(t, e, view)
				return got.residentBytes() == want.residentBytes()
			})
		})
	}
}

func TestDamageInAFollowedSaveIsNamedOnceItIsAtRest(t *testing.T) {
	chunks := mc.Square(0, 0, mc.Hills)
	chunks[[2]int{1, 0}] = mc.Stored{Compression: 127}
	source, lines := chunks.Write(t, t.TempDir()), make(lineWriter, 16)
	job, err := StartImport(ImportConfig{Source: source, WorldDir: t.TempDir(), Follow: true, Log: slog.New(slog.NewTextHandler(lines, nil))})
	must(t, err)
	if line := <-lines; !bytes.Contains(line, []byte("chunk 1,0")) {
		t.Errorf("it logs %s", line)
	}
	must(t, os.Rename(source, source+" away"))
	if line := <-lines; !bytes.Contains(line, []byte("keep trying")) {
		t.Errorf("with the folder gone it logs %s", line)
	}
	must(t, os.Rename(source+" away", source))
	chunks.Put(2, 0, mc.Flat.Chunk(2, 0, 0, 5, mc.Hills))
	chunks.Write(t, source)
	eventually(t, "the new chunk", func() bool { return job.Progress().Chunks == 2 })
	job.Cancel()
	if report, err := job.Wait(); err != nil || report.Damaged != 1 || len(lines) > 0 {
		t.Errorf("got %+v, %v, and %d more lines", report, err, len(lines))
	}
}

type lineWriter chan []byte

func (w lineWriter) Write(line []byte) (int, error) {
	w <- bytes.Clone(line)
	return len(line), nil
}
