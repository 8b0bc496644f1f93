package land

import (
	"slices"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
)

func importedAs(t *testing.T, dimension string, chunks mc.World) imported {
	s, err := save.Open(t.TempDir(), save.Options{Create: true, Dimension: dimension})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	w := imported{s, t}
	w.bringIn(chunks, false)
	return w
}

func TestTheNetherStartsInACavernAndTheEndOnItsIsland(t *testing.T) {
	cavern := func(x, y, z int) string {
		switch {
		case y > 100 || x > 0 && x < 40 && z > 0 && z < 40 && y > 20 && y < 50:
			return "minecraft:air"
		case y == 20 && x < 20:
			return "minecraft:lava"
		}
		return "minecraft:netherrack"
	}
	spawn, err := ChooseSpawn(importedAs(t, anvil.Nether, mc.Square(-1, 2, cavern)).Save, &world.Pos{})
	if must(t, err); spawn.Feet.Y != 21 || spawn.Feet.X < 20 || spawn.Eye.Y >= 50 {
		t.Errorf("in the Nether: %+v", spawn)
	}
	island := func(x, y, z int) string {
		if x*x+z*z < 40*40 && y > 30 && y < 60 {
			return "minecraft:end_stone"
		}
		return "minecraft:air"
	}
	spawn, err = ChooseSpawn(importedAs(t, anvil.End, mc.Square(-3, 4, island)).Save, &world.Pos{X: 70, Z: 70})
	if must(t, err); spawn.Feet.Y != 60 || spawn.Look.X != 0 || spawn.Look.Z != 0 {
		t.Errorf("in the End: %+v", spawn)
	}
}

func TestCoarseLandKeepsTheLampsThatShowInAnyOrderOfImport(t *testing.T) {
	chunks := mc.Square(-2, 1, func(x, y, z int) string {
		switch {
		case x&7 == 0 && z&7 == 0 && (y == 70 || y == 10):
			return "minecraft:torch"
		case y < 70 && y != 11:
			return "minecraft:stone"
		}
		return "minecraft:air"
	})
	whole, parts := importedAs(t, anvil.Overworld, chunks), importedAs(t, anvil.Overworld, chunks.Part(func(x, _ int) bool { return x == 1 }))
	parts.bringIn(chunks, false)
	for level := 1; level < 10; level++ {
		key, count := world.Pos{Y: 70}.Chunk(level), uint32(0)
		for _, l := range whole.grid(key, save.Land).Lamps {
			count += l.Count
		}
		if count != 16 || !slices.Equal(whole.grid(key, save.Land).Lamps, parts.grid(key, save.Land).Lamps) {
			t.Errorf("level %d has %d of the 16 torches above ground, or depends on the order", level, count)
		}
	}
}
