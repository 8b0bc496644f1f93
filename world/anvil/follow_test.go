package anvil

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
)

func TestWatcherFindsWhatIsWritten(t *testing.T) {
	dir := worldOf("stone").Write(t, t.TempDir())
	file := filepath.Join(dir, "r.-1.1.mca")
	age := func(name string, by time.Duration) {
		if err := os.Chtimes(name, time.Time{}, time.Now().Add(-by)); err != nil {
			t.Fatal(err)
		}
	}
	age(file, time.Hour)
	for _, source := range []string{file, dir} {
		w, err := mustOpen(t, source, "").Watch()
		if err != nil {
			t.Fatal(err)
		}
		want := func(when string, count int, busy bool) {
			t.Helper()
			if tiles, err := w.Changed(); err != nil || len(tiles) != count || count > 0 && tiles[0].Busy() != busy {
				t.Fatalf("%s, %s gives %+v, %v", source, when, tiles, err)
			}
		}
		want("at first", 0, false)
		for range 2 { // It comes again and again, for as long as it is fresh.
			age(file, -2*time.Second)
			want("just written", 4, true)
		}
		age(file, time.Minute)
		want("at rest", 4, false)
		want("after that", 0, false)
		if source == dir {
			age(mc.WriteFile(t, []byte("x"), dir, "r.5.5.mca"), time.Minute)
			want("with a new region", 4, false)
		}
	}
	if _, err := mustOpen(t, zipped(t, dir), "").Watch(); err == nil {
		t.Error("a zip can be followed")
	}
}
