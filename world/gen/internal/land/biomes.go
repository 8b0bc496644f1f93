package land

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/flora"
)

// Biome is a kind of country: its ground and what grows there. It is immutable.
type Biome struct {
	Name string
	// Trees holds the biome's trees, and Litter what may lie where none stands. Either may be nil.
	Trees, Litter *flora.Stand
	// LitterChance is the share of the empty tree sites that have litter.
	LitterChance float32
	// Plants holds the small plants, each as often as it grows. Flowers are the same in a drift.
	Plants, Flowers []world.Block
	// PlantChance is the share of the ground that has a plant.
	PlantChance float32

	top, soil, rock world.Block
	// patch replaces top where the patch noise is above patchAbove.
	patch      world.Block
	patchAbove float32
	// Groves cover the share wooded of the biome. Trees take groveTrees of their sites there, and loneTrees elsewhere.
	wooded, groveTrees, loneTrees float32
}

func blocks(names ...string) []world.Block {
	list := make([]world.Block, len(names))
	for i, name := range names {
		list[i] = world.MustBlock(name)
	}
	return list
}

func bare(name, top, soil string) Biome {
	return Biome{Name: name, top: world.MustBlock(top), soil: world.MustBlock(soil), rock: stone, patchAbove: 9, wooded: copses}
}

func grassy(name string) Biome {
	return bare(name, "grass_block", "dirt").growing(0.09, "short_grass").littered(0.07, flora.Bush, flora.Bush, flora.Bush, flora.Boulder)
}

func (b Biome) patched(above float32, block string) Biome {
	b.patchAbove, b.patch = above, world.MustBlock(block)
	return b
}

func (b Biome) on(rock world.Block) Biome {
	b.rock = rock
	return b
}

func (b Biome) treed(wooded, groveTrees, loneTrees float32, trees ...*flora.Species) Biome {
	b.wooded, b.groveTrees, b.loneTrees, b.Trees = wooded, groveTrees, loneTrees, flora.NewStand(trees...)
	return b
}

func (b Biome) littered(chance float32, litter ...*flora.Species) Biome {
	b.LitterChance, b.Litter = chance, flora.NewStand(litter...)
	return b
}

func (b Biome) growing(chance float32, plants ...string) Biome {
	b.PlantChance, b.Plants = chance, blocks(plants...)
	return b
}

func (b Biome) flowering(flowers ...string) Biome {
	b.Flowers = blocks(flowers...)
	return b
}

// How much of a biome is wooded.
const mostly, half, copses = 0.66, 0.45, 0.19

var (
	ocean     = bare("ocean", "sand", "sand").growing(0.012, "seagrass", "kelp_plant")
	warmOcean = bare("warm ocean", "sand", "sand").growing(0.012, "seagrass").littered(0.12, flora.Corals...)
	river     = bare("river", "sand", "sand").growing(0.015, "seagrass")
	swampPool = bare("swamp pool", "mud", "clay").growing(0.03, "seagrass")
	beach     = bare("beach", "sand", "sand")
	palmBeach = bare("palm beach", "sand", "sand").treed(half, 0.2, 0.03, flora.Palm)
	shingle   = bare("shingle", "gravel", "gravel").littered(0.06, flora.Boulder)
	crags     = bare("crags", "stone", "stone")

	alpine = grassy("alpine meadow").littered(0.04, flora.Boulder).flowering("azure_bluet", "cornflower", "oxeye_daisy")
	tundra = grassy("tundra").littered(0.02, flora.Boulder).treed(copses, 0.3, 0.004, flora.Fir)
	meadow = grassy("meadow").treed(copses, 0.7, 0.01, flora.Spruce, flora.Birch).
		flowering("cornflower", "allium", "oxeye_daisy", "dandelion", "poppy")
	plains = grassy("plains").treed(copses, 0.75, 0.008, flora.Oak, flora.Oak, flora.GreatOak).
		flowering("poppy", "dandelion", "oxeye_daisy", "red_tulip", "cornflower")

	snowyTaiga = grassy("snowy taiga").littered(0.02, flora.Boulder).treed(half, 0.7, 0.02, flora.Fir, flora.Spruce)
	taiga      = grassy("taiga").growing(0.05, "fern", "short_grass").treed(mostly, 0.85, 0.03, flora.Spruce, flora.Spruce, flora.Fir)
	oldTaiga   = grassy("old taiga").patched(0.25, "moss_block").growing(0.06, "fern").littered(0.12, flora.MossyBoulder).
			treed(mostly, 0.75, 0.03, flora.GreatSpruce, flora.Spruce, flora.Spruce)

	forest = grassy("forest").flowering("lily_of_the_valley", "poppy", "dandelion").
		treed(mostly, 0.85, 0.02, flora.Oak, flora.Oak, flora.Oak, flora.GreatOak, flora.GreatOak, flora.Birch, flora.Spruce)
	birchWood = grassy("birch wood").flowering("oxeye_daisy", "lily_of_the_valley", "allium").
			treed(mostly, 0.85, 0.03, flora.Birch, flora.Birch, flora.Birch, flora.Oak)
	cherryGrove = grassy("cherry grove").flowering("pink_tulip", "white_tulip", "allium").
			treed(copses, 0.6, 0.03, flora.Cherry, flora.Cherry, flora.Oak, flora.Birch)
	darkForest = grassy("dark forest").growing(0.03, "fern", "short_grass", "short_grass", "red_mushroom").
			treed(mostly, 0.9, 0.03, flora.DarkOak, flora.DarkOak, flora.GreatOak)
	swamp = grassy("swamp").patched(0.35, "mud").flowering("blue_orchid").treed(mostly, 0.35, 0.08, flora.Willow)

	savanna = grassy("savanna").patched(0.45, "coarse_dirt").growing(0.12, "short_grass").treed(half, 0.12, 0.025, flora.Acacia)
	jungle  = grassy("jungle").growing(0.08, "fern", "short_grass").littered(0.5, flora.Bush).
		treed(mostly+0.15, 0.95, 0.1, flora.Kapok, flora.JungleTree, flora.JungleTree)
	desert   = bare("desert", "sand", "sand").on(world.MustBlock("sandstone")).growing(0.003, "dead_bush").littered(0.035, flora.Cactus)
	badlands = bare("badlands", "red_sand", "terracotta").on(BandedRock).growing(0.004, "dead_bush").littered(0.015, flora.Cactus)
)

// climateBiomes runs from frozen to hot, then from dry to wet, and holds the usual biome and a rarer one.
var climateBiomes = [5][5][2]*Biome{
	{{&tundra, &tundra}, {&tundra, &snowyTaiga}, {&snowyTaiga, &tundra}, {&snowyTaiga, &snowyTaiga}, {&snowyTaiga, &snowyTaiga}},
	{{&meadow, &taiga}, {&meadow, &taiga}, {&taiga, &meadow}, {&taiga, &oldTaiga}, {&oldTaiga, &taiga}},
	{{&plains, &meadow}, {&plains, &cherryGrove}, {&forest, &meadow}, {&forest, &birchWood}, {&darkForest, &forest}},
	{{&desert, &savanna}, {&savanna, &plains}, {&plains, &forest}, {&forest, &jungle}, {&jungle, &jungle}},
	{{&desert, &desert}, {&desert, &savanna}, {&savanna, &savanna}, {&jungle, &savanna}, {&jungle, &jungle}},
}

// zoneBiomes holds the biome of each zone that the cover kernel gives.
var zoneBiomes = func() []*Biome {
	biomes := []*Biome{
		oceanZone: &ocean, warmOceanZone: &warmOcean, riverZone: &river, swampPoolZone: &swampPool,
		swampZone: &swamp, beachZone: &beach, palmBeachZone: &palmBeach, shingleZone: &shingle,
		alpineZone: &alpine, badlandsZone: &badlands, cragZone: &crags,
	}[:firstClimateZone]
	for _, row := range climateBiomes {
		for _, pair := range row {
			biomes = append(biomes, pair[:]...)
		}
	}
	return biomes
}()
