package cache

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
)

func newWorker() *gen.Worker {
	g, err := gen.New(gen.Options{Seed: 12345})
	if err != nil {
		panic(err)
	}
	return g.NewWorker()
}

// someChunks returns surface chunks of several levels.
var someChunks = sync.OnceValue(func() (chunks []Made) {
	w := newWorker()
	for i := range int32(48) {
		key := world.ChunkKey{X: 3 * i, Z: i, Level: i % 6}
		low, high := w.Bounds(int(key.Level), key.X, key.Z)
		key.Y = (low + high) / 2 >> (world.ChunkShift + key.Level)
		chunks = append(chunks, Made{key, Surveyed{w.Generate(key), lod.SurveyColumn(key, low, high)}})
	}
	return chunks
})

func mustOpenDisk(t testing.TB, dir string, limitBytes int64, id string) *Disk {
	t.Helper()
	d, err := OpenDisk(dir, limitBytes, save.Info{ID: id})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// hits counts the chunks that d has, and fails if it gives a wrong one.
func hits(t *testing.T, d *Disk, chunks []Made) (count int) {
	t.Helper()
	for _, want := range chunks {
		if got := d.Get(want.Key); got.Chunk != nil {
			if count++; got.Survey != want.Survey || !got.Chunk.Equal(want.Chunk) {
				t.Fatalf("chunk %v came back changed", want.Key)
			}
		}
	}
	return count
}

func TestDiskKeepsWorldsApart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd #?% name")
	d := mustOpenDisk(t, dir, 1<<24, "a")
	d.Put(someChunks())
	d.Close()
	for id, want := range map[string]int{"a": len(someChunks()), "b": 0} {
		d := mustOpenDisk(t, dir, 1<<24, id)
		if got := hits(t, d, someChunks()); got != want {
			t.Errorf("world %s found %d chunks; want %d", id, got, want)
		}
		d.Close()
	}
}

func TestDiskStaysUnderItsCapAndKeepsTheNewest(t *testing.T) {
	dir, r, b := t.TempDir(), rand.New(rand.NewPCG(1, 1)), new(world.Builder)
	for range 2000 {
		b.Set(r.IntN(32), r.IntN(32), r.IntN(32), world.Cell(r.IntN(200)))
	}
	noisy := b.Build()
	for _, limitBytes := range []int64{1 << 20, MinDiskBytes} {
		d := mustOpenDisk(t, dir, limitBytes, "a")
		batch := make([]Made, 4)
		for step := range int32(150) {
			for i := range batch {
				batch[i] = Made{world.ChunkKey{X: step, Y: int32(i)}, Surveyed{Chunk: noisy}}
			}
			d.Put(batch)
			if stat, err := os.Stat(d.path); err != nil || stat.Size() > limitBytes {
				t.Fatalf("the file is over its cap of %d: %v", limitBytes, err)
			}
		}
		if files, _ := os.ReadDir(dir); len(files) != 1 || hits(t, d, batch) != len(batch) {
			t.Fatalf("want one file with the last chunks in it; got %v", files)
		}
		if batch[0].Key.X = 0; hits(t, d, batch[:1]) != 0 {
			t.Fatal("the oldest chunk is still there, so the cap was never reached")
		}
		d.Close()
	}
}

func TestSoakDamagedDiskIsRebuilt(t *testing.T) {
	dir, chunks, r := t.TempDir(), someChunks()[:12], rand.New(rand.NewPCG(1, 1))
	d := mustOpenDisk(t, dir, 1<<24, "a")
	d.Put(chunks)
	d.Close()
	sound, _ := os.ReadFile(d.path)
	rounds := 60
	if os.Getenv("YONDER_SOAK") == "1" {
		rounds = 2000
	}
	for round := range rounds {
		damaged := append([]byte(nil), sound...)
		switch round % 4 {
		case 0:
			damaged = damaged[:r.IntN(len(damaged))]
		case 1: // SQLite's own structures lie at the starts of pages.
			damaged[r.IntN(len(damaged)/pageBytes)*pageBytes+r.IntN(16)] ^= 1 << r.IntN(8)
		default:
			for range 1 << r.IntN(8) {
				damaged[r.IntN(len(damaged))] ^= 1 << r.IntN(8)
			}
		}
		if err := os.WriteFile(d.path, damaged, 0o644); err != nil {
			t.Fatal(err)
		}
		d := mustOpenDisk(t, dir, 1<<24, "a")
		for range 2 { // A write may be the first to meet the damage.
			hits(t, d, chunks)
			d.Put(chunks)
		}
		// A key that was changed in the index can hide its neighbours, which is only a miss.
		if hits(t, d, chunks) == 0 {
			t.Fatalf("round %d: nothing can be cached again", round)
		}
		d.Close()
	}
}

// BenchmarkReadOrRemake shows the two costs that Disk.Worth weighs.
func BenchmarkReadOrRemake(b *testing.B) {
	d, w, chunks := mustOpenDisk(b, b.TempDir(), 1<<24, "a"), newWorker(), someChunks()
	defer d.Close()
	d.Put(chunks)
	b.Run("read", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			d.Get(chunks[i%len(chunks)].Key)
		}
	})
	b.Run("write", func(b *testing.B) {
		for i := 0; i < b.N; i += len(chunks) {
			d.Put(chunks)
		}
	})
	b.Run("remake", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			w.Generate(chunks[i%len(chunks)].Key)
		}
	})
}
