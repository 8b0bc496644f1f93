package gen

import "github.com/yonder/yonder/world"

// ore is a kind of vein: how many a chunk has between two heights, and how long each is.
type ore struct {
	inStone, inDeepslate world.Cell
	lowY, highY          int32
	veins, blocks        int
}

func newOre(name string, lowY, highY int32, veins, blocks int) ore {
	return ore{world.MustBlock(name).Cell(), world.MustBlock("deepslate_" + name).Cell(), lowY, highY, veins, blocks}
}

var ores = [...]ore{
	newOre("coal_ore", 0, world.MaxY, 8, 10),
	newOre("iron_ore", world.MinY, world.MaxY, 6, 7),
	newOre("copper_ore", -32, 256, 4, 8),
	newOre("gold_ore", world.MinY, 32, 2, 6),
	newOre("lapis_ore", world.MinY, 32, 1, 6),
	newOre("redstone_ore", world.MinY, 0, 3, 6),
	newOre("diamond_ore", world.MinY, -32, 2, 4),
	newOre("emerald_ore", 512, world.MaxY, 2, 2),
}

// layOres walks veins through the plain rock. They keep off the chunk's outermost
// cells, so that no neighbour's apron needs to know of them.
func (w *Worker) layOres(c *column, key world.ChunkKey) {
	const first, last = 1, world.ChunkSize - 2
	const coverBlocks = 6 // Ore in a cliff face would vanish at level 1.
	bottom := key.Y * world.ChunkSize
	random := w.generator.oreSeed.At(key.X, key.Z).With(int64(key.Y))
	for i := range ores {
		o := &ores[i]
		if bottom < o.lowY || bottom >= o.highY {
			continue
		}
		for range o.veins {
			at := [3]int{random.Between(first, last), random.Between(first, last), random.Between(first, last)}
			if bottom+int32(at[1])+coverBlocks > int32(c.stacks[stackIndex(at[0], at[2])].end) {
				continue
			}
			for range o.blocks {
				w.placeOre(o, at)
				step := random.Below(6)
				at[step>>1] = min(max(at[step>>1]+step&1*2-1, first), last)
			}
		}
	}
}

func (w *Worker) placeOre(o *ore, at [3]int) {
	switch w.builder.At(at[0], at[1], at[2]) {
	case stone:
		w.builder.Set(at[0], at[1], at[2], o.inStone)
	case deepslate:
		w.builder.Set(at[0], at[1], at[2], o.inDeepslate)
	}
}
