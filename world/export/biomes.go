package export

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
)

// Yonder keeps only a climate, and that only in blocks that it colours. So a
// biome is the one nearest that climate, or else the one that the ground suggests.

const biomeSide = 4

var (
	landBiomes = strings.Fields(`plains forest birch_forest dark_forest taiga snowy_plains windswept_hills meadow cherry_grove
		savanna desert jungle sparse_jungle swamp mangrove_swamp mushroom_fields pale_garden`)
	seaBiomes     = strings.Fields(`ocean cold_ocean lukewarm_ocean warm_ocean`)
	biomeOfGround = map[string]string{
		"snow": "snowy_plains", "snow_block": "snowy_plains", "powder_snow": "snowy_slopes", "packed_ice": "frozen_peaks", "ice": "frozen_ocean",
		"sand": "desert", "sandstone": "desert", "red_sand": "badlands", "terracotta": "badlands", "orange_terracotta": "badlands",
		"podzol": "taiga", "mycelium": "mushroom_fields", "mud": "mangrove_swamp", "netherrack": "nether_wastes", "end_stone": "end_highlands",
	}
)

func nearestBiome(tint world.Tint, names []string) string {
	distance := func(name string) int {
		other := world.TintForBiome(name)
		warmth, wetness := int(tint>>4)-int(other>>4), int(tint&15)-int(other&15)
		return warmth*warmth + wetness*wetness
	}
	return slices.MinFunc(names, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
}

var landByTint, seaByTint = byTint(landBiomes), byTint(seaBiomes)

func byTint(names []string) func() *[256]string {
	return sync.OnceValue(func() *[256]string {
		var table [256]string
		for tint := range table {
			table[tint] = nearestBiome(world.Tint(tint), names)
		}
		return &table
	})
}

// chooseBiomes gives a square that suggests no biome, such as one under a roof, that of the last that did.
func (c *column) chooseBiomes(ctx context.Context) (err error) {
	cells := map[world.ChunkKey]*world.Chunk{}
	tintAt := func(x, height, z int) world.Tint {
		p := c.key.Origin().Add(world.Pos{X: int32(x), Y: int32(height) + lowestY - c.ShiftY, Z: int32(z)})
		if key := p.Chunk(0); cells[key] == nil && err == nil {
			cells[key], err = c.source.ReadChunk(ctx, key)
		}
		if err != nil {
			return world.MildTint
		}
		return cells[p.Chunk(0)].At(p.Cell(0)).Tint()
	}
	last := ""
	for z := range c.biomes {
		for x := range c.biomes[z] {
			biome := ""
			for i := 0; i < biomeSide && biome == ""; i++ {
				biome = c.biomeAt(x*biomeSide+i, z*biomeSide+i, tintAt)
			}
			c.biomes[z][x], last = biome, cmp.Or(biome, last)
		}
	}
	for z := range c.biomes {
		for x, biome := range c.biomes[z] {
			last = cmp.Or(biome, last, "plains")
			c.biomes[z][x] = last
		}
	}
	return err
}

func (c *column) biomeAt(x, z int, tintAt func(x, height, z int) world.Tint) string {
	const deepWater, beachBlocks, deepestLook = 3, 3, 48
	top, water := c.top(x, z), 0
	for height := top; height >= max(top-deepestLook, 0); height-- {
		aboveSea := int32(height) + lowestY - c.ShiftY - world.SeaLevel
		switch name := c.palette[c.blocks[z][x][height]].Name; {
		case name == "grass_block":
			return landByTint()[tintAt(x, height, z)]
		case name == "water" && aboveSea < 0:
			if water++; water == deepWater {
				return seaByTint()[tintAt(x, height, z)]
			}
		case name == "sand" && aboveSea < beachBlocks && aboveSea > -2*beachBlocks:
			return "beach"
		case biomeOfGround[name] != "":
			return biomeOfGround[name]
		}
	}
	return ""
}

func (c *column) writeBiomes(corner world.Pos) {
	const perSide = sectionSide / biomeSide
	var cells [perSide * perSide * perSide]uint16
	var palette []string
	x0, _, z0 := corner.Cell(0)
	for i := range perSide * perSide {
		name := "minecraft:" + c.biomes[z0/biomeSide+i/perSide][x0/biomeSide+i%perSide]
		if !slices.Contains(palette, name) {
			palette = append(palette, name)
		}
		for y := range perSide {
			cells[y*perSide*perSide+i] = uint16(slices.Index(palette, name))
		}
	}
	c.writer.Texts("palette", palette...)
	c.writeIndices(cells[:], len(palette), 1)
}
