package world

import "strings"

// MildTint is the climate of a temperate plain, for a block whose own is not known.
const MildTint Tint = 8<<4 | 7

// biomeClimates is searched in order for a word of the biome's name, so that
// renamed, newer and modded biomes find a fitting climate too.
var biomeClimates = []struct {
	words           string
	warmth, wetness int
}{
	{"frozen snowy ice jagged grove", 0, 6},
	{"badlands mesa desert nether basalt soul crimson", 15, 0},
	{"savanna", 14, 1},
	{"mangrove", 12, 15},
	{"swamp swampland", 7, 15},
	{"sparse", 14, 11},
	{"jungle lush", 15, 15},
	{"mushroom", 12, 13},
	{"warm", 15, 8},
	{"lukewarm", 12, 8},
	{"cold", 3, 7},
	{"pale", 2, 1},
	{"dark roofed", 7, 13},
	{"taiga", 3, 10},
	{"windswept mountains mountain extreme stony stone", 3, 6},
	{"cherry", 10, 5},
	{"meadow", 5, 9},
	{"birch", 7, 8},
	{"forest wooded", 8, 10},
	{"ocean river", 7, 8},
}

// TintForBiome returns the climate of a Minecraft biome, such as "minecraft:snowy_taiga".
func TintForBiome(name string) Tint {
	name = "_" + strings.ToLower(name[strings.LastIndexAny(name, ":/")+1:]) + "_"
	for _, climate := range biomeClimates {
		for word := range strings.FieldsSeq(climate.words) {
			if strings.Contains(name, "_"+word+"_") {
				return TintOf(climate.warmth, climate.wetness)
			}
		}
	}
	return MildTint
}
