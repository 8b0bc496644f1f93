package flora

// Broadleaved trees.
var (
	Oak = newSpecies("oak_leaves", "oak_log", func(s *sketch) {
		top := s.trunk(s.between(7, 9), 1)
		s.dome(top.up(1), s.between(33, 38), s.between(34, 44), 22)
		s.boughs(top, 3, 3, -1, 1, func(end spot) { s.dome(end, s.between(22, 27), 24, 16) })
	})
	GreatOak = newSpecies("oak_leaves", "oak_log", func(s *sketch) {
		top := s.trunk(s.between(11, 14), 1)
		s.dome(top.up(1), s.between(36, 42), 36, 22)
		s.boughs(top.up(-6), 4, 4, 2, 5, func(end spot) { s.dome(end.up(1), s.between(28, 35), 27, 15) })
	})
	DarkOak = newSpecies("dark_oak_leaves", "dark_oak_log", func(s *sketch) {
		top := s.trunk(s.between(8, 11), 2)
		s.dome(top.up(1), s.between(45, 52), 34, 14)
		s.boughs(top.up(-3), 3, 4, 1, 3, func(end spot) { s.dome(end, 33, 24, 13) })
	})
	Birch = newSpecies("birch_leaves", "birch_log", func(s *sketch) {
		top := s.trunk(s.between(9, 13), 1)
		s.dome(top, s.between(27, 33), s.between(52, 66), 42)
		s.dome(top.towards(s.between(0, 7), 2, -1), 23, 28, 18)
	})
	Cherry = newSpecies("cherry_leaves", "cherry_log", func(s *sketch) {
		fork := s.trunk(s.between(3, 5), 1)
		s.boughs(fork, 3, 3, 3, 6, func(end spot) { s.dome(end.up(1), s.between(33, 40), 26, 14) })
	})
	Willow = newSpecies("mangrove_leaves", "oak_log", func(s *sketch) {
		top := s.trunk(s.between(7, 9), 1)
		s.dome(top, 48, 34, 8)
		for direction := range 8 {
			s.dome(top.towards(direction, 4+direction%2, 0), 6, 5, s.between(20, 50))
		}
	})
	Acacia = newSpecies("acacia_leaves", "acacia_log", func(s *sketch) {
		fork := s.trunk(s.between(3, 5), 1)
		s.boughs(fork, 2, 3, 3, 6, func(end spot) { s.dome(end.up(1), s.between(36, 46), 14, 5) })
	})
)

// Trees of the tropics.
var (
	JungleTree = newSpecies("jungle_leaves", "jungle_log", func(s *sketch) {
		s.dome(s.trunk(s.between(8, 15), 1), s.between(42, 52), 32, 14)
	})
	Kapok = newSpecies("jungle_leaves", "jungle_log", func(s *sketch) {
		top := s.trunk(s.between(22, 30), 2)
		s.dome(top.up(1), 52, 28, 12)
		s.boughs(top.up(-6), 3, 4, 2, 5, func(end spot) { s.dome(end.up(1), 36, 22, 8) })
	})
	Palm = newSpecies("jungle_leaves", "jungle_log", func(s *sketch) {
		bend := s.trunk(s.between(4, 6), 1)
		lean := bend.towards(2*s.between(0, 3), 1, 0)
		top := s.limb(lean, lean.up(s.between(3, 5))).up(1)
		s.dome(top, 15, 12, 5)
		for direction := range 8 {
			for blocks, droop := range []int{0, 0, 0, 0, -1} {
				mark(&s.crown, top.towards(direction, blocks, droop))
			}
			mark(&s.crown, top.towards(direction, 4, direction%2-2))
		}
	})
)

// Conifers.
var (
	Spruce = newSpecies("spruce_leaves", "spruce_log", func(s *sketch) {
		s.cone(s.trunk(s.between(4, 5), 1).y, s.between(16, 23), s.between(38, 46))
	})
	Fir = newSpecies("spruce_leaves", "spruce_log", func(s *sketch) {
		s.cone(s.trunk(3, 1).y, s.between(10, 16), s.between(30, 38))
	})
	GreatSpruce = newSpecies("spruce_leaves", "spruce_log", func(s *sketch) {
		s.cone(s.trunk(s.between(9, 13), 2).y, s.between(30, 38), s.between(46, 54))
	})
)

// What lies between trees.
var (
	Bush = newSpecies("oak_leaves", "air", func(s *sketch) {
		s.dome(spot{}, s.between(13, 19), s.between(20, 29), 25)
		s.dome(spot{}.towards(s.between(0, 7), 2, 0), s.between(11, 15), s.between(10, 16), 25)
	})
	Boulder      = newSpecies("andesite", "air", boulder)
	MossyBoulder = newSpecies("mossy_cobblestone", "air", boulder)
	Cactus       = newSpecies("air", "cactus", func(s *sketch) { s.trunk(s.between(2, 4), 1) })
	Corals       = []*Species{
		newSpecies("brain_coral_block", "air", boulder),
		newSpecies("horn_coral_block", "air", boulder),
		newSpecies("tube_coral_block", "air", boulder),
	}
)

func boulder(s *sketch) {
	s.dome(spot{}, s.between(15, 27), s.between(15, 29), 25)
	s.dome(spot{}.towards(s.between(0, 7), 2, 0), s.between(12, 19), 14, 25)
}
