package flora

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/noise"
)

// sketch is a shape being drawn. Radii are in tenths of a block.
type sketch struct {
	random      noise.Seed
	crown, wood [side][side]uint64
}

// spot is a block, counted from the foot of the trunk.
type spot struct{ x, y, z int }

// compass holds eight directions, in tenths of a block.
var compass = [8][2]int{{10, 0}, {7, 7}, {0, 10}, {-7, 7}, {-10, 0}, {-7, -7}, {0, -10}, {7, -7}}

// towards returns the spot some blocks away in one of eight directions, and some higher.
func (p spot) towards(direction, blocks, rise int) spot {
	step := compass[direction&7]
	return spot{p.x + step[0]*blocks/10, p.y + rise, p.z + step[1]*blocks/10}
}

func (p spot) up(blocks int) spot { return spot{p.x, p.y + blocks, p.z} }

func (s *sketch) between(low, high int) int { return s.random.Between(low, high) }

func mark(columns *[side][side]uint64, p spot) {
	if max(p.x, -p.x, p.z, -p.z) <= ReachBlocks && p.y >= -RootBlocks {
		columns[p.z+ReachBlocks][p.x+ReachBlocks] |= 1 << (p.y + RootBlocks)
	}
}

// trunk draws an upright trunk and returns its top.
func (s *sketch) trunk(height, width int) spot {
	for i := range width * width {
		s.limb(spot{i % width, -RootBlocks, i / width}, spot{i % width, height - 1, i / width})
	}
	return spot{0, height - 1, 0}
}

// limb draws a line of wood and returns its end.
func (s *sketch) limb(from, to spot) spot {
	x, y, z := to.x-from.x, to.y-from.y, to.z-from.z
	steps := max(x, -x, y, -y, z, -z, 1)
	for i := range steps + 1 {
		mark(&s.wood, spot{from.x + x*i/steps, from.y + y*i/steps, from.z + z*i/steps})
	}
	return to
}

// disc draws a level circle of crown.
func (s *sketch) disc(centre spot, radius int) {
	s.dome(centre, radius, 5, 5)
}

// dome draws an ellipsoid of crown whose upper and lower halves differ in height.
func (s *sketch) dome(centre spot, radius, above, below int) {
	for y := -below / 10; y <= above/10; y++ {
		tall := above
		if y < 0 {
			tall = below
		}
		for z := -radius / 10; z <= radius/10; z++ {
			for x := -radius / 10; x <= radius/10; x++ {
				if 100*((x*x+z*z)*tall*tall+y*y*radius*radius) <= radius*radius*tall*tall {
					mark(&s.crown, spot{centre.x + x, centre.y + y, centre.z + z})
				}
			}
		}
	}
}

// boughs spreads limbs evenly round a fork, and calls tuft at the end of each.
func (s *sketch) boughs(fork spot, count, reach, lowRise, highRise int, tuft func(end spot)) {
	first := s.between(0, 7)
	for i := range count {
		tuft(s.limb(fork, fork.towards(first+i*8/count, reach, s.between(lowRise, highRise))))
	}
}

// cone draws a conifer's tiers, from its skirt up to a spire at the given height.
func (s *sketch) cone(skirt, height, radius int) {
	for y := skirt; y < height; y++ {
		r := 9 + radius*(height-2-y)/(height-skirt)
		tierPercent := [...]int{100, 85, 60}[(height-y)%3]
		s.disc(spot{0, y, 0}, max(r*tierPercent/100, min(5*(height-y-1), 10), 5))
	}
}

func (s *sketch) shape(crown, wood world.Block) Shape {
	shape := Shape{Crown: crown, Wood: wood, crowns: s.crown}
	var canopySum int32
	for z := range side {
		for x := range side {
			// Wood inside the crown would cost quads that leaves all but hide.
			strand := Strand{int32(x - ReachBlocks), int32(z - ReachBlocks), s.crown[z][x], s.wood[z][x] &^ s.crown[z][x]}
			if strand.Crown|strand.Wood == 0 {
				continue
			}
			shape.Strands = append(shape.Strands, strand)
			shape.HeightBlocks = max(shape.HeightBlocks, Top(strand.Crown|strand.Wood))
			if strand.Crown != 0 {
				shape.crownArea++
				canopySum += Top(strand.Crown)
			}
		}
	}
	shape.Trunk = s.wood[ReachBlocks][ReachBlocks] &^ s.crown[ReachBlocks][ReachBlocks]
	shape.CanopyBlocks = canopySum / int32(max(shape.crownArea, 1))
	return shape
}
