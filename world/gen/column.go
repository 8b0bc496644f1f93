package gen

import (
	"math"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/land"
	"github.com/yonder/yonder/world/internal/noise"
	"github.com/yonder/yonder/world/internal/outline"
)

const (
	// side counts a chunk's cells along one edge, with its apron.
	side       = world.ChunkSize + 2
	stackCount = side * side
	// paddedStackCount leaves room for the noise kernels' last vector.
	paddedStackCount = (stackCount + 7) &^ 7

	// snowCells is the depth of snow, which lies on slopes so steep that a thinner coat would show stripes of rock.
	snowCells = 10

	seaTint = outline.SeaTint
)

var (
	stone     = world.MustBlock("stone").Cell()
	deepslate = world.MustBlock("deepslate").Cell()
	bedrock   = world.MustBlock("bedrock").Cell()
	water     = world.MustBlock("water").Cell().WithTint(seaTint)
	snow      = world.MustBlock("snow_block")
	grass     = world.MustBlock("grass_block")
	ice       = world.MustBlock("ice").Cell()
	snowLayer = world.MustBlock("snow")
	kelp      = world.MustBlock("kelp_plant")
)

// columnKey names all the chunks of one level that lie above one another.
type columnKey struct{ x, z, level int32 }

// origin returns the column's lowest x and z, in blocks.
func (k columnKey) origin() (x, z int32) {
	return k.x << (world.ChunkShift + k.level), k.z << (world.ChunkShift + k.level)
}

// sampleOffset is where within a cell the land is read: at its middle.
func (k columnKey) sampleOffset() int32 { return 1 << k.level >> 1 }

// blockWithin returns the place at which the cell that holds x and z is read, counted from the origin.
func (k columnKey) blockWithin(x, z int32) (int32, int32) {
	originX, originZ := k.origin()
	return (x-originX)>>k.level<<k.level + k.sampleOffset(), (z-originZ)>>k.level<<k.level + k.sampleOffset()
}

// cellAt returns the world's cell coordinates of a stack.
func (k columnKey) cellAt(index int) (x, z int32) {
	return k.x*world.ChunkSize + int32(index%side) - 1, k.z*world.ChunkSize + int32(index/side) - 1
}

func stackIndex(x, z int) int { return (z+1)*side + x + 1 }

// stack is one upright line of cells. From the top down it holds a plant, the
// top cell, soil, the rock of the place, and then plain stone.
type stack struct {
	top, soil   world.Cell
	rock, plant world.Block
	// topY is the surface's height in blocks, and end the number of the cell above the top one.
	topY, end             int16
	soilCells, plantCells uint8
	tint                  world.Tint
	ornament              ornament
	// wet is set if the sea lies on it, and icy if that is frozen.
	wet, icy bool
}

// column is all that the chunks above one another have in common.
type column struct {
	key    columnKey
	stacks [stackCount]stack
	// trees holds the trees that reach into the column, at the levels that draw each of them.
	trees []tree
	// roofs, flares and pillars shape the caves, at the levels that have them; see noise.Hollows.
	roofs, flares, pillars [paddedStackCount]float32
	highestRoof            int32
	hasMouths              bool

	lowY, highY int32
	// plainBelow is a cell below which the stacks hold only plain stone.
	plainBelow int32
}

func (w *Worker) fillColumn(c *column, key columnKey) {
	c.key, c.trees = key, c.trees[:0]
	c.highY = world.SeaLevel - 1
	originX, originZ := key.origin()
	w.places.start(originX, originZ)
	w.places.addSquare(key.sampleOffset()-1<<key.level, 1<<key.level)
	if key.level <= stampedLevel {
		w.addTreeSites(key)
	}
	sites := w.places.survey(1 << key.level)
	w.growTrees(c, sites)
	lowEnd, highY, plainBelow := int32(math.MaxInt16), c.highY, int32(math.MaxInt32)
	for i := range c.stacks {
		s := &c.stacks[i]
		if key.level == 0 {
			w.fineStack(s, &sites[i], w.generator.plantSeed.At(key.cellAt(i)))
		} else {
			coarseStack(s, &sites[i], w.canopy[i], key.level)
		}
		lowEnd, highY = min(lowEnd, int32(s.end)), max(highY, int32(s.topY)+int32(s.plantCells)-1)
		plainBelow = min(plainBelow, int32(s.end)-1-int32(s.soilCells)-s.rockCells(key.level))
	}
	c.lowY, c.highY, c.plainBelow = (lowEnd-1)<<key.level, highY, plainBelow
	if key.level <= caveLevels {
		c.setRoofs(sites)
	}
}

// rockCells returns the depth of the place's own rock, which is enough to face its cliffs.
func (s *stack) rockCells(level int32) int32 {
	if s.rock == land.BandedRock {
		return 40>>level + 4
	}
	return 8
}

// fineStack fills a stack of level 0.
func (w *Worker) fineStack(s *stack, site *land.Site, chance noise.Seed) {
	y := int16(site.GroundY())
	// Go would build a literal on its stack, and stall on copying it from there.
	s.top, s.soil, s.rock, s.plant = tinted(site.Top, site.Tint), world.CellOf(site.Soil), site.Rock, 0
	s.topY, s.end, s.soilCells, s.plantCells = y, y, 3, 0
	s.tint, s.ornament, s.wet, s.icy = site.Tint, ornamentFor(site, chance), site.Submerged(), site.Icy
	if s.icy && !s.wet {
		s.plant, s.plantCells = snowLayer, 1
		return
	}
	if site.Soil == snow {
		s.soilCells = snowCells
	}
	// Plants grow in clumps, and flowers in drifts, each of mostly one kind.
	biome := site.Biome()
	drift := site.Patch < -0.2 && biome.Flowers != nil
	if chance.Unit(0) >= noise.Mul(biome.PlantChance, 1.7+noise.Mul(site.Knolls, 3.5)) || site.Top == snow {
		return
	}
	s.plant, s.plantCells = biome.Plants[int(uint16(chance>>16))%len(biome.Plants)], 1
	if drift && chance.Unit(2) < 0.5 {
		s.plant = biome.Flowers[int(site.HeightBlocks/5+chance.Unit(1))%len(biome.Flowers)]
	}
	if site.Submerged() {
		const deepestPlantBlocks = 24
		depth := world.SeaLevel - y
		if depth < 2 || depth > deepestPlantBlocks {
			s.plantCells = 0
		} else if s.plant == kelp {
			s.plantCells = uint8(1 + noise.Mul(chance.Unit(2), float32(depth-2)))
		}
	}
}

// tinted returns a block's cell, with the tint only if it shows, so that more faces merge.
func tinted(block world.Block, tint world.Tint) world.Cell {
	cell := world.CellOf(block)
	if block.Info().Tinted != world.TintNone {
		cell = cell.WithTint(tint)
	}
	return cell
}
