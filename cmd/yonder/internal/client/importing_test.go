package client

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestWorldsAreFoundInEveryLauncher(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "AppData")) // What os.UserConfigDir gives.
	t.Setenv("XDG_DATA_HOME", "")
	var want []string
	for _, game := range []string{
		"AppData/.minecraft", ".minecraft", ".var/app/com.mojang.Minecraft/.minecraft", "AppData/PrismLauncher/instances/a/minecraft",
		".local/share/PrismLauncher/instances/Pack [1.12]/.minecraft", ".var/app/org.prismlauncher.PrismLauncher/data/PrismLauncher/instances/b/minecraft",
	} {
		want = append(want, filepath.Join(home, game, "saves/World"))
		if err := os.MkdirAll(want[len(want)-1], 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if got := minecraftSaves(); !slices.Equal(got, want) {
		t.Errorf("found %q", got)
	}
}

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
		if err := cmp.Or(os.MkdirAll(dir, 0o755), noteSource(dir, c.source, c.dimension)); err != nil {
			t.Fatal(err)
		}
	}
}
