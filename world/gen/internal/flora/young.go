package flora

import "sync"

// Young returns low trees with the given leaves, as tall as Minecraft's, for
// beside imported land. They are grown on first use, as most worlds have none.
var Young = sync.OnceValue(func() map[string]*Species {
	pair := func(low, high int) func(*sketch) {
		return func(s *sketch) {
			s.dome(s.trunk(s.between(low, high), 1), s.between(27, 31), 23, 12)
			foot := spot{}.towards(s.between(0, 7), 4, -RootBlocks)
			s.dome(s.limb(foot, foot.up(s.between(low, high)+1)), s.between(24, 29), 21, 12)
		}
	}
	return map[string]*Species{
		"oak_leaves":      newSpecies("oak_leaves", "oak_log", pair(4, 6)),
		"birch_leaves":    newSpecies("birch_leaves", "birch_log", pair(5, 7)),
		"dark_oak_leaves": newSpecies("dark_oak_leaves", "dark_oak_log", func(s *sketch) { s.dome(s.trunk(s.between(6, 8), 2), s.between(48, 58), 26, 12) }),
		"spruce_leaves": newSpecies("spruce_leaves", "spruce_log", func(s *sketch) {
			s.cone(s.trunk(3, 1).y, s.between(8, 12), s.between(30, 38))
		}),
	}
})
