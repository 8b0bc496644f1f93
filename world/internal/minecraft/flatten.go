package minecraft

import (
	"cmp"
	"slices"
	"strings"
)

// oldNames holds the names that Minecraft 1.12 gave to the ids from 0 to 218. It has - where the id's first name in numeric.txt serves.
var oldNames = strings.Fields(`air stone grass dirt - planks sapling - flowing_water - flowing_lava - sand - - -
	- log leaves sponge - - - - sandstone noteblock bed golden_rail - - web tallgrass
	deadbush - - wool piston_extension yellow_flower red_flower - - - - double_stone_slab stone_slab brick_block - -
	- - torch - mob_spawner - - - - - - - - - lit_furnace standing_sign
	wooden_door - - stone_stairs wall_sign - - - wooden_pressure_plate - lit_redstone_ore unlit_redstone_torch redstone_torch - snow_layer -
	snow - - reeds - fence pumpkin - - - portal lit_pumpkin - unpowered_repeater powered_repeater stained_glass
	trapdoor monster_egg stonebrick brown_mushroom_block red_mushroom_block - - melon_block - - - fence_gate - - - waterlily
	nether_brick - - - - - - - - - - - lit_redstone_lamp double_wooden_slab wooden_slab -
	- - - - - - - - - - - cobblestone_wall - - - wooden_button
	skull anvil - - - unpowered_comparator powered_comparator - - quartz_ore - quartz_block - - - stained_hardened_clay
	stained_glass_pane leaves2 log2 - - slime - - prismarine - - carpet hardened_clay - - double_plant
	standing_banner wall_banner daylight_detector_inverted red_sandstone - double_stone_slab2 stone_slab2 - - - - - - - - -
	- - - - - - - - - - - - purpur_double_slab - end_bricks -
	grass_path - - - - magma - red_nether_brick - - -`)

// oldVariants gives the start of today's name, for a variant that is not that already.
var oldVariants = map[string]string{
	"smooth_granite": "polished_granite", "smooth_diorite": "polished_diorite", "smooth_andesite": "polished_andesite",
	"smooth_sandstone": "cut", "smooth_red_sandstone": "cut", "silver": "light_gray", "wood_old": "petrified", "houstonia": "azure",
	"tall_grass": "short", "syringa": "lilac", "double_grass": "tall", "double_fern": "large", "double_rose": "rose", "paeonia": "peony",
	"mossy_stonebrick": "mossy", "cracked_stonebrick": "cracked", "chiseled_stonebrick": "chiseled", "stem": "mushroom", "all_stem": "mushroom",
	"mossy_brick": "mossy", "cracked_brick": "cracked", "chiseled_brick": "chiseled", "stone": "",
	"lines_x": "quartz_pillar", "lines_y": "quartz_pillar", "lines_z": "quartz_pillar",
}

// Flattened returns today's state for one as Minecraft 1.12 named it, such as stone[variant=granite].
func Flattened(old State) State {
	s := State{Name: strings.Replace(old.Name, "silver_", "light_gray_", 1)}
	id := slices.Index(oldNames, old.Name)
	switch {
	case strings.Contains(old.Name, ":"):
		return old
	case old.Name == "concrete" || old.Name == "concrete_powder":
		s.Name = cmp.Or(oldVariants[old.Get("color")], old.Get("color"), "white") + "_" + old.Name
	case id >= 0:
		s = Split(NumericState(id, oldVariant(id, old)))
	}
	if axis, lying := strings.CutPrefix(old.Get("variant"), "lines_"); lying {
		old = old.With("axis", axis)
	}
	if old.Get("axis") == "none" {
		s.Name = strings.Replace(s.Name, "_log", "_wood", 1)
	}
	if strings.HasSuffix(s.Name, "_slab") && old.Get("half") != "" {
		old = old.With("type", old.Get("half"))
	}
	// Buttons and levers now say apart what they are fixed to.
	upright, _, _ := strings.Cut(old.Get("facing"), "_")
	old = old.With("face", cmp.Or(map[string]string{"up": "floor", "down": "ceiling"}[upright], "wall"))
	for _, rule := range Rules(s.Name) {
		if value := old.Get(rule.Key); slices.Contains(rule.Values, value) || slices.Contains(rule.Others, value) {
			s = s.With(rule.Key, value)
		}
	}
	return s
}

// oldVariant returns the data that picks an old state's name among those of its id.
func oldVariant(id int, old State) int {
	word := cmp.Or(old.Get("variant"), old.Get("color"), old.Get("type"))
	if start, renamed := oldVariants[word]; renamed {
		word = start
	}
	switch facing := old.Get("facing"); {
	case old.Get("wet") == "true":
		word = "wet"
	case old.Name == "anvil":
		word = map[string]string{"1": "chipped", "2": "damaged"}[old.Get("damage")]
	case (strings.HasSuffix(old.Name, "torch") || old.Name == "skull") && facing != "" && facing != "up":
		word = "wall"
	}
	return max(0, slices.IndexFunc(strings.Split(numericRules()[id][0], ","), func(name string) bool {
		name = strings.TrimPrefix(name, "infested_") + "_"
		return word != "" && (strings.HasPrefix(name, word+"_") || name == word+"s_" || word == "wall" && strings.Contains(name, "wall_"))
	}))
}
