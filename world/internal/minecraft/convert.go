package minecraft

import (
	"slices"
	"strings"

	"github.com/yonder/yonder/world"
)

// Modern returns a state from an older release as Release names it.
func Modern(s State) State {
	if block, known := world.BlockByName(s.Name); known {
		s.Name = block.Name()
	}
	switch level := s.Get("level"); {
	case s.Name == "cauldron" && level == "0":
		return s.Without("level")
	case s.Name == "cauldron" && level != "":
		s.Name = "water_cauldron"
	case strings.HasSuffix(s.Name, "_wall") && !strings.Contains(s.Name, ":"):
		for _, side := range [...]string{"north", "east", "south", "west"} {
			if value, old := map[string]string{"true": "low", "false": "none"}[s.Get(side)]; old {
				s = s.With(side, value)
			}
		}
	}
	return s
}

// A substitute replaces a part of each name that matches, or with no part the whole.
type substitute struct{ pattern, part, with string }

// standIn is for a block of which nothing is known. It is easily seen, and so found.
const standIn = "magenta_concrete"

// ownBlocks are in no release of the game.
var ownBlocks = []substitute{
	{"redstone_lamp", "", "redstone_lamp"},
	{"*gray_lamp", "", "sea_lantern"}, {"white_lamp", "", "sea_lantern"}, {"*blue_lamp", "", "sea_lantern"}, {"cyan_lamp", "", "sea_lantern"},
	{"red_lamp", "", "shroomlight"}, {"orange_lamp", "", "shroomlight"}, {"brown_lamp", "", "glowstone"}, {"yellow_lamp", "", "ochre_froglight"},
	{"lime_lamp", "", "verdant_froglight"}, {"green_lamp", "", "verdant_froglight"}, {"black_lamp", "", "crying_obsidian"},
	{"*_lamp", "", "pearlescent_froglight"},
	{"far_snowy_*", "", "snow_block"}, {"far_*", "far_", ""}, {"unknown", "", standIn},
}

// newerBlocks came after Release.
var newerBlocks = []substitute{
	{"*_poplar_leaves", "", "birch_leaves"}, {"*poplar*", "poplar", "birch"},
	{"*golden_dandelion", "golden_", ""}, {"red_shrub", "", "dead_bush"}, {"shelf_mushroom", "", "cocoa"}, {"straw_bed", "", "yellow_bed"},
	{"sulfur_spike", "", "pointed_dripstone"}, {"potent_sulfur", "", "yellow_terracotta"}, {"*sulfur*", "sulfur", "tuff"}, {"*cinnabar*", "cinnabar", "tuff"},
	{"*_wool_stairs", "", "quartz_stairs"}, {"*_concrete_stairs", "", "quartz_stairs"}, {"*_wool_slab", "", "quartz_slab"}, {"*_concrete_slab", "", "quartz_slab"},
}

func substituted(name string, substitutes []substitute) string {
	for _, s := range substitutes {
		switch {
		case !matches(name, s.pattern):
		case s.part == "":
			return s.with
		default:
			return strings.Replace(name, s.part, s.with, 1)
		}
	}
	return name
}

// ForSchematic returns a state as a schematic should hold it. That is the state
// as it is, unless the game would refuse it or show it otherwise. Modded blocks
// and those of newer releases are kept, for a game that has them.
func ForSchematic(text string) (s State, isSubstitute bool) {
	s = Modern(Split(text))
	if strings.HasPrefix(s.Name, "legacy:") { // An id from before 1.13 with no known name.
		return State{Name: standIn}, true
	}
	if _, known := world.BlockByName(s.Name); !known {
		return s, false
	}
	name := s.Name
	s.Name = substituted(name, ownBlocks)
	return settled(s, false), s.Name != name
}

// ForWorld returns a state that Release has, with every property, as the game writes them.
func ForWorld(text string) (s State, isSubstitute bool) {
	s = Modern(Split(text))
	if _, known := world.BlockByName(s.Name); !known {
		return State{Name: standIn}, true
	}
	name := s.Name
	s.Name = substituted(substituted(name, ownBlocks), newerBlocks)
	return settled(s, true), s.Name != name
}

// settled drops the properties that the game would refuse, and spells out those
// that are missing: all, exactly as in Release, or only those whose default would change the block.
func settled(s State, all bool) State {
	rules := Rules(s.Name)
	s.Properties = slices.DeleteFunc(slices.Clone(s.Properties), func(p Property) bool {
		return !slices.ContainsFunc(rules, func(r Rule) bool {
			return r.Key == p.Key && (slices.Contains(r.Values, p.Value) || !all && slices.Contains(r.Others, p.Value))
		})
	})
	for _, rule := range rules {
		if len(rule.Values) == 0 || s.Get(rule.Key) != "" {
			continue
		}
		value := s.Implied(rule)
		if rule.Key == "persistent" { // Otherwise the game would let every leaf of ours decay.
			value = "true"
		}
		if all || value != rule.Values[0] {
			s = s.With(rule.Key, value)
		}
	}
	if all {
		return s.Sorted()
	}
	return s
}
