package ui

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/rules"
)

type category struct {
	title string
	// words are parts of a name. A block belongs to the first category, in the order of rank, that has one of its own.
	words string
	rank  int
}

const commonCategory, lightsCategory, otherCategory = 0, 5, 7

var categories = [...]category{
	commonCategory: {title: "Common"},
	{"Stone", "stone cobblestone bricks brick granite diorite andesite deepslate tuff sandstone blackstone basalt prismarine purpur quartz " +
		"cinnabar sulfur calcite obsidian bedrock copper iron gold diamond emerald lapis coal netherite amethyst", 5},
	{"Wood", "planks log wood hyphae mosaic oak spruce birch jungle acacia mangrove cherry poplar crimson warped bamboo", 4},
	{"Colours", "wool concrete terracotta glass carpet banner shulker", 3},
	{"Nature", "ore leaves sapling propagule grass seagrass fern bush shrub vine vines roots moss mushroom fungus nylium coral kelp dirt sand gravel clay mud " +
		"podzol mycelium farmland soil snow ice water netherrack dripstone sponge cactus cane wheat carrots potatoes beetroots wart melon pumpkin crop cocoa " +
		"tulip dandelion poppy orchid allium bluet daisy cornflower lily rose torchflower eyeblossom sunflower lilac peony plant flower petals " +
		"wildflowers litter blossom azalea dripleaf sprouts egg hay sculk", 2},
	lightsCategory: {title: "Lights"},
	{"Fittings", "door trapdoor fence pane bars chain ladder scaffolding sign button plate lever rail bed chest barrel bookshelf shelf table furnace smoker " +
		"anvil cauldron composter lectern bell loom grindstone stonecutter pot potted cake candle", 1},
	otherCategory: {title: "Other"},
}

// items lists every block that can be held, in the order of the block table.
var items = sync.OnceValue(func() (all []world.Block) {
	for block := range world.LookCount() {
		b := world.Block(block)
		if b.Info().Shape != world.ShapeNone && !strings.HasPrefix(b.Name(), "far_") && b.Name() != "unknown" && rules.Item(b) == b {
			all = append(all, b)
		}
	}
	return all
})

var categoryBlocks = sync.OnceValue(func() (lists [len(categories)][]world.Block) {
	lists[commonCategory] = world.Palette()
	for _, b := range items() {
		lists[categoryOf(b)] = append(lists[categoryOf(b)], b)
	}
	return lists
})

func categoryOf(b world.Block) int {
	if b.Info().Emission != (world.RGB{}) {
		return lightsCategory
	}
	best, words := otherCategory, strings.Split(b.Name(), "_")
	for i, c := range categories {
		shares := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(" "+c.words+" ", " "+word+" ") })
		if shares && (best == otherCategory || c.rank < categories[best].rank) {
			best = i
		}
	}
	return best
}

// matchingBlocks returns the blocks whose names hold every word of a search: the exact
// name, then names that end in it, names with its whole words, and the rest.
func matchingBlocks(search string) []world.Block {
	words := strings.Fields(strings.ReplaceAll(strings.TrimPrefix(strings.ToLower(search), "minecraft:"), "_", " "))
	whole := strings.Join(words, "_")
	exact, _ := world.BlockByName(whole)
	rank := func(b world.Block) int {
		name := "_" + b.Name() + "_"
		return slices.Index([]bool{
			b == rules.Item(exact), strings.HasSuffix(name, "_"+whole+"_"), strings.Contains(name, "_"+whole+"_"), strings.HasPrefix(name, "_"+whole), true,
		}, true)
	}
	found := slices.DeleteFunc(slices.Clone(items()), func(b world.Block) bool {
		return b != rules.Item(exact) && slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(b.Name(), word) })
	})
	slices.SortStableFunc(found, func(a, b world.Block) int { return cmp.Compare(rank(a), rank(b)) })
	return found
}
