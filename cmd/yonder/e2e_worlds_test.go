package main

import (
	"testing"

	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/world"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
)

func TestTwoWorldsOfThreeDimensionsHoldNoForeignBlockAtAnyLevel(t *testing.T) {
	u := newUser(t)
	imports := []struct{ source, folder, dimension, block string }{
		{"a", "region", "overworld", "stone"}, {"b", "DIM-1/region", "nether", "basalt"}, {"a", "DIM1/region", "end", "end_stone"},
		{"b", "region", "overworld", "dirt"}, {"a", "DIM-1/region", "nether", "netherrack"}, {"b", "DIM1/region", "end", "obsidian"},
	}
	for _, c := range imports {
		mc.Square(0, 0, func(int, int, int) string { return c.block }).Write(t, u.path(c.source, c.folder))
	}
	for _, c := range imports {
		u.succeed("import", c.source, "--dimension", c.dimension, "--world", c.block)
	}
	for _, c := range imports {
		s, err := save.Open(u.path(c.block), save.Options{ReadOnly: true})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { s.Close() })
		for level := range int32(world.MaxLevel + 1) {
			tops, err := cache.SavedTops(s, save.ColumnKey{Level: level})
			// The land is 16 blocks wide, and need not show in wider cells.
			if err != nil || level <= 4 && (tops == nil || tops[0].Cell == 0) {
				t.Fatalf("the %s of %s has no land at level %d: %v", c.dimension, c.source, level, err)
			}
			for i := 0; tops != nil && i < len(tops); i++ {
				if cell := tops[i].Cell; cell != 0 && cell.Block().Name() != c.block {
					t.Fatalf("the %s of %s holds %v at level %d", c.dimension, c.source, cell.Block(), level)
				}
			}
		}
	}
}
