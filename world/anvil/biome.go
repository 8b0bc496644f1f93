package anvil

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/nbt"
)

// A biome cell is four blocks wide, except before 1.15.
const biomeCellsPerSection = 64

// biomes is where a chunk's biomes lie in its bytes. They only give a colour,
// so any fault in them gives the mild one.
type biomes struct {
	numbered []byte // Before 1.18.
	wide     bool   // Its numbers are ints, not bytes.
	sections []biomeSection
	tints    []world.Tint
	byName   map[string]world.Tint
}

type biomeSection struct {
	y       int64
	palette []world.Tint
	packed  []byte
}

func (b biomes) emptied() biomes {
	return biomes{sections: b.sections[:0], tints: b.tints[:0], byName: b.byName}
}

func (b *biomes) add(raw *rawSection) {
	const mostNames = 1 << 12
	if raw.biomes.palette == nil {
		return
	}
	if b.byName == nil || len(b.byName) > mostNames {
		b.byName = map[string]world.Tint{}
	}
	r, first := nbt.Within(raw.biomes.palette), len(b.tints)
	element, count := r.List(nbt.List)
	for range min(count, biomeCellsPerSection) {
		name := r.Text(element)
		tint, known := b.byName[string(name)]
		if !known {
			tint = world.TintForBiome(string(name))
			b.byName[string(name)] = tint
		}
		b.tints = append(b.tints, tint)
	}
	b.sections = append(b.sections, biomeSection{raw.y, b.tints[first:], raw.biomes.packed})
}

// Tint returns the climate at a block: x and z are within the chunk, and y is the world's.
func (c *Chunk) Tint(x, y, z int) world.Tint {
	b := &c.biomes
	layer := z/4*4 + x/4
	for i := range b.sections {
		if s := &b.sections[i]; s.y == int64(y>>4) {
			return s.tint(y&15/4*16 + layer)
		}
	}
	const columns = chunkBlocks * chunkBlocks
	switch count := len(b.numbered) / 4; {
	case !b.wide && len(b.numbered) == columns:
		return numberedTints()[b.numbered[z*chunkBlocks+x]]
	case b.wide && count == columns:
		return numberedTints()[b.numbered[4*(z*chunkBlocks+x)+3]]
	case b.wide && count >= 16:
		return numberedTints()[b.numbered[4*(min(max(y/4, 0), count/16-1)*16+layer)+3]]
	}
	return world.MildTint
}

func (s *biomeSection) tint(cell int) world.Tint {
	index := 0
	if len(s.palette) > 1 {
		width := bits.Len(uint(len(s.palette) - 1))
		perLong := 64 / width
		if at := cell / perLong * 8; at < len(s.packed) {
			index = int(binary.BigEndian.Uint64(s.packed[at:]) >> (cell % perLong * width) & (1<<width - 1))
		}
	}
	if index >= len(s.palette) {
		return world.MildTint
	}
	return s.palette[index]
}

// numberedBiomes names the biomes from 0, and laterBiomes those from 168. The
// ones from 128 up to there are variants of the biome 128 lower.
const (
	numberedBiomes = `ocean plains desert mountains forest taiga swamp river nether_wastes the_end
		frozen_ocean frozen_river snowy_tundra snowy_mountains mushroom_fields mushroom_field_shore beach desert_hills
		wooded_hills taiga_hills mountain_edge jungle jungle_hills sparse_jungle deep_ocean stone_shore snowy_beach
		birch_forest birch_forest_hills dark_forest snowy_taiga snowy_taiga_hills giant_tree_taiga giant_tree_taiga_hills
		wooded_mountains savanna savanna_plateau badlands wooded_badlands_plateau badlands_plateau small_end_islands
		end_midlands end_highlands end_barrens warm_ocean lukewarm_ocean cold_ocean deep_warm_ocean deep_lukewarm_ocean
		deep_cold_ocean deep_frozen_ocean`
	laterBiomes = `bamboo_jungle bamboo_jungle_hills soul_sand_valley crimson_forest warped_forest basalt_deltas
		dripstone_caves lush_caves`
)

var numberedTints = sync.OnceValue(func() *[256]world.Tint {
	var names [256]string
	copy(names[:], strings.Fields(numberedBiomes))
	copy(names[128:168], names[:])
	copy(names[168:], strings.Fields(laterBiomes))
	var tints [256]world.Tint
	for id, name := range names {
		tints[id] = world.TintForBiome(name)
	}
	return &tints
})
