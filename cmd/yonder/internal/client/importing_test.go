package client

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

func TestSourcesOfOneNameNeverShareAWorld(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	for _, c := range []struct{ source, dimension, want string }{
		{"/a/world", "", "world"},
		{"/b/world.zip", "", "world 2"},
		{"/c/world/region", "", "world 3"},
		{"/a/world", "nether", "world (nether)"},
		{"/b/world.zip", "", "world 2"},
		{"/a/world", "", "world"},
	} {
		dir := importDir(c.source, c.dimension)
		if got := filepath.Base(dir); got != c.want {
			t.Errorf("%s %s goes into %q, want %q", c.source, c.dimension, got, c.want)
		}
		if err := cmp.Or(os.MkdirAll(dir, 0o755), noteSource(dir, c.source)); err != nil {
			t.Fatal(err)
		}
	}
}
