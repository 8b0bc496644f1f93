package gen

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/land"
	"github.com/yonder/yonder/world/internal/noise"
)

// deepslateY is the height below which stone is deepslate.
const deepslateY = 0

// layGround starts a chunk from a column's stacks. bottom is the number of its lowest cell.
func (w *Worker) layGround(c *column, bottom int32) {
	b, level := &w.builder, c.key.level
	if bottom+world.ChunkSize < c.plainBelow {
		b.Fill(plainRock(bottom, level))
	} else {
		b.Stratify(func(x, z int) []world.Stratum { return c.stacks[stackIndex(x, z)].strata(&w.strata, bottom, level) })
		bands := bandsFor(bottom, level)
		for i := range c.stacks {
			if s := &c.stacks[i]; s.plantCells > 0 || s.rock == land.BandedRock || s.icy {
				w.finishStack(s, i%side-1, i/side-1, bottom, level, &bands)
			}
		}
	}
	if level == 0 {
		w.layDepths(c, bottom)
	}
}

// plainRock returns what lies deep in a chunk.
func plainRock(y, level int32) world.Cell {
	switch {
	case level > 0 || y >= deepslateY:
		return stone
	case y > world.MinY:
		return deepslate
	}
	return bedrock
}

// layDepths corrects the layers of a chunk whose plain rock is not that of its middle.
func (w *Worker) layDepths(c *column, bottom int32) {
	if bottom > deepslateY {
		return
	}
	laid := stone
	if bottom+world.ChunkSize < c.plainBelow {
		laid = plainRock(bottom, 0)
	}
	for y := int32(-1); y <= world.ChunkSize; y++ {
		if rock := plainRock(bottom+y, 0); rock != laid {
			for i := range stackCount {
				// Only beside sunken imported land does the ground come down so far.
				if s := &c.stacks[i]; bottom+y < int32(s.end)-1-int32(s.soilCells) {
					w.builder.Set(i%side-1, int(y), i/side-1, rock)
				}
			}
		}
	}
}

// mostStrata counts stone, rock, soil, the top, the sea, its surface and air.
const mostStrata = 7

// strata returns the ground and the sea, as they lie in the chunk whose lowest cell is bottom.
func (s *stack) strata(room *[mostStrata]world.Stratum, bottom, level int32) []world.Stratum {
	end := int32(s.end) - bottom
	soil := end - 1 - int32(s.soilCells)
	room[0] = world.Stratum{FromY: -1, Cell: stone}
	room[1] = world.Stratum{FromY: soil - s.rockCells(level), Cell: world.CellOf(s.rock)}
	room[2] = world.Stratum{FromY: soil, Cell: s.soil}
	room[3] = world.Stratum{FromY: end - 1, Cell: s.top}
	surface := (world.SeaLevel-1)>>level - bottom
	if !s.wet || end > surface {
		room[4] = world.Stratum{FromY: end}
		return room[:5]
	}
	room[4] = world.Stratum{FromY: end, Cell: water}
	room[5] = world.Stratum{FromY: surface, Cell: water}
	room[6] = world.Stratum{FromY: surface + 1}
	if level > 0 {
		room[5].Cell = water.WithFill(world.FillSea)
	}
	return room[:]
}

// finishStack adds what few stacks have.
func (w *Worker) finishStack(s *stack, x, z int, bottom, level int32, bands *bandMasks) {
	b, end := &w.builder, int(int32(s.end)-bottom)
	if end+int(s.plantCells) < 0 && !s.wet {
		return // All of it lies below the chunk.
	}
	if s.rock == land.BandedRock {
		w.layBands(s, x, z, end, level, bands)
	}
	if s.wet && s.icy {
		b.Run(x, z, int(world.SeaLevel-1-bottom), int(world.SeaLevel-bottom), ice)
	}
	if s.plantCells > 0 {
		b.Run(x, z, end, end+int(s.plantCells), s.plantCell())
	}
}

func (s *stack) plantCell() world.Cell {
	if s.wet {
		return s.plant.Cell().WithTint(seaTint)
	}
	if s.icy {
		return s.plant.Cell()
	}
	return tinted(s.plant, s.tint)
}

// span returns the mask of a stack's cells with from <= y < to. Bit y+1 stands for y.
func span(from, to int) uint64 {
	below := func(y int) uint64 { return 1<<min(max(y+1, 0), side) - 1 }
	return below(to) &^ below(from)
}

// bandColours are the beds of a mesa, other than plain terracotta.
var bandColours = [...]world.Block{
	world.MustBlock("orange_terracotta"), world.MustBlock("red_terracotta"),
	world.MustBlock("yellow_terracotta"), world.MustBlock("white_terracotta"),
}

// bandMasks holds the cells of a chunk that have each of the bandColours.
type bandMasks [len(bandColours)]uint64

// bandPattern holds an index into bandColours for each block of height, or a larger one for plain terracotta.
var bandPattern = func() (pattern [256]uint8) {
	random := noise.Seed(0)
	for y := 0; y < len(pattern); {
		colour := [...]uint8{0, 0, 0, 1, 2, 3, 4, 4, 4}[random.Below(9)]
		for end := min(y+random.Between(2, 5), len(pattern)); y < end; y++ {
			pattern[y] = colour
		}
	}
	return pattern
}()

func bandsFor(bottom, level int32) (masks bandMasks) {
	for y := range int32(side) {
		if colour := bandPattern[uint8((bottom+y-1)<<level+1<<level>>1)]; int(colour) < len(masks) {
			masks[colour] |= 1 << y
		}
	}
	return masks
}

// layBands colours the terracotta of a stack.
func (w *Worker) layBands(s *stack, x, z, end int, level int32, bands *bandMasks) {
	soil := end - 1 - int(s.soilCells)
	banded := span(soil-int(s.rockCells(level)), soil)
	if s.soil.Block() == land.BandedRock {
		banded |= span(soil, end-1)
	}
	for colour, mask := range bands {
		w.builder.SetMasked(x, z, mask&banded, world.CellOf(bandColours[colour]))
		if s.top.Block() == land.BandedRock {
			w.builder.SetMasked(x, z, mask&span(end-1, end), world.CellOf(bandColours[colour]).WithFill(s.top.Fill()))
		}
	}
}
