package land

import (
	"cmp"
	"math"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
)

// Heights in this file are in eighths of a block, above the bottom of a coarse cell.
const (
	eighths   = 8
	seaHeight = world.SeaLevel * eighths
)

// halver makes the cells of one level from those of the level below. A cell
// depends only on the four columns beneath it, so the result is the same in
// whatever order the land arrives.
type halver struct {
	*table
	level int32 // Of the cells being made.
	// rank says which of four columns, from the highest, gives a cell its height.
	// Neither of the middle two is fair, so the levels take turns, and neither
	// forests nor coasts swell from level to level.
	rank int
	// roofed says of each of the four columns that something solid, other than leaves, is anywhere above the cell.
	roofed [4]bool
}

// pillar is the two cells of one column beneath a coarse cell.
type pillar struct {
	block          world.Block
	solid, surface int32 // Heights without and with water.
	exposed        bool  // Nothing solid lies on it.
}

// roof is what lies above the cell being made.
type roof struct {
	pillars    [4]bool     // Each column's next cell is solid.
	solid, wet bool        // The coarse cell above.
	cover      world.Block // Its block, if that fills only a part of it.
}

// halveInto fills one quarter of parent, which must be empty.
func (t *table) halveInto(parent *stack, quarter int, child *stack, level int32) {
	h := halver{table: t, level: level, rank: 2 - int(level%2)}
	x0, z0 := quarterOrigin(quarter)
	low, high := child.span()
	for z := range half {
		for x := range half {
			var made id
			var above roof
			h.roofed = [4]bool{}
			for y := high; y >= low; y-- {
				from := child.at(y)
				if from == nil {
					above = roof{}
					continue
				}
				columns := [4]*[size]id{from.column(2*x, 2*z), from.column(2*x+1, 2*z), from.column(2*x, 2*z+1), from.column(2*x+1, 2*z+1)}
				to := parent.make(y>>1).column(x0+x, z0+z)[y&1*half:]
				made |= h.halveColumns((*[half]id)(to), &columns, y*half<<level, &above)
			}
			// Tints are stored only with cells, and a stack must be the same whether just made or read back.
			if t := child.tints[2*z*size+2*x:]; made != 0 {
				parent.tints[(z0+z)*size+x0+x] = cmp.Or(t[0], t[1], t[size], t[size+1])
				if level > 1 { // At level 1 that would only fray the edges of paths and roofs.
					h.shareColour(parent, x0+x, z0+z, child, high)
				}
			}
		}
	}
}

var noCells [size]id

// halveColumns returns zero if it made only air.
func (h *halver) halveColumns(to *[half]id, from *[4]*[size]id, bottomY int32, above *roof) (made id) {
	const bothHide = hidingBit<<16 | hidingBit
	buried := roof{pillars: [4]bool{true, true, true, true}, solid: true}
	if *from[0] == noCells && *from[1] == noCells && *from[2] == noCells && *from[3] == noCells {
		*above = roof{}
		return 0
	}
	var rock, coarseRock id // The last buried cell, which most repeat.
	for y := half - 1; y >= 0; y-- {
		a, b, c, d := pairAt(from[0], y), pairAt(from[1], y), pairAt(from[2], y), pairAt(from[3], y)
		switch {
		case a&b&c&d&bothHide == bothHide && *above == buried:
			if id(a>>16) != rock {
				rock, coarseRock = id(a>>16), h.coarseID(h.trait(id(a>>16)).far, uint64(world.Full))
			}
			to[y] = coarseRock
		case a|b|c|d == 0:
			*above = roof{}
		case above.wet && h.allWater(a, b, c, d):
			to[y], above.pillars = h.coarseID(water, uint64(world.Full)), [4]bool{}
		default:
			cellY := bottomY + int32(y)<<h.level
			var pillars [4]pillar
			for i, pair := range [4]uint32{a, b, c, d} {
				lower := h.trait(id(pair))
				pillars[i] = h.pillarOf(lower, h.trait(id(pair>>16)), cellY, above.pillars[i])
				if pillars[i].block == farSnow {
					pillars[i].block = h.snowOver(from[i], 2*y)
				}
				above.pillars[i] = lower.far != world.Air
			}
			to[y] = h.cellFrom(&pillars, cellY, above)
			for i := 0; i < 4 && h.roofed != [4]bool{true, true, true, true}; i++ {
				h.roofed[i] = h.roofed[i] || pillars[i].solid > 0 && !patch.IsLeaves(pillars[i].block)
			}
			t := h.trait(to[y])
			above.solid, above.wet = t.far != world.Air, t.wet && t.far == world.Air
			if above.cover = world.Air; t.fill != world.Full {
				above.cover = t.far
			}
		}
		made |= to[y]
	}
	return made
}

// snowOver returns the block for the pair of cells from y up, whose top is of snow.
func (h *halver) snowOver(column *[size]id, y int) world.Block {
	if h.trait(column[y+1]).far != world.Air {
		y++
	}
	if top := h.trait(column[y]); y > 0 && patch.ThinSnow(top.far, top.fill) {
		return patch.UnderSnow(h.trait(column[y-1]).far)
	}
	return farSnow
}

func (h *halver) allWater(a, b, c, d uint32) bool {
	return a == b && a == c && a == d && id(a) == id(a>>16) && *h.trait(id(a)) == trait{wet: true}
}

// pairAt returns the two cells beneath coarse cell y, the upper in the high half.
func pairAt(column *[size]id, y int) uint32 {
	pair := (*[2]id)(column[2*y&(size-2):])
	return uint32(pair[0]) | uint32(pair[1])<<16
}

func fillHeight(f world.Fill, level, bottomY int32) int32 {
	if f < world.FillSea {
		return (int32(f-1)%eighths + 1) << level // Full wraps round to eight.
	}
	return fixedHeights[f%eighths] - bottomY*eighths
}

var fixedHeights = func() (heights [8]int32) {
	for i := range heights {
		heights[i] = int32((world.FillSea+world.Fill(i)).HeightBlocks(0, 0)) * eighths
	}
	return heights
}()

// floodHeight returns how far the water of a flooded cell reaches.
func floodHeight(level, bottomY int32) int32 {
	if sea := seaHeight - bottomY*eighths; sea > 0 && sea < eighths<<level {
		return sea
	}
	return eighths << level
}

func (h *halver) pillarOf(lower, upper *trait, bottomY int32, covered bool) (p pillar) {
	level := h.level - 1
	for i, cell := range [2]*trait{lower, upper} {
		base, cellY := int32(i)*eighths<<level, bottomY+int32(i)<<level
		switch {
		case cell.far != world.Air:
			p.block, p.solid, p.exposed = cell.far, base+fillHeight(cell.fill, level, cellY), i == 0 || !covered
			if p.surface = p.solid; cell.wet {
				p.surface = max(p.solid, base+floodHeight(level, cellY))
			}
		case cell.wet:
			p.surface = base + fillHeight(cell.fill, level, cellY)
		}
	}
	return p
}

// ranked returns the second or third highest of four heights.
func (h *halver) ranked(a, b, c, d int32) int32 {
	low, high := max(min(a, b), min(c, d)), min(max(a, b), max(c, d))
	if h.rank == 1 {
		return max(low, high)
	}
	return min(low, high)
}

// isWall reports whether two of the pillars carry something. A wall is one cell
// thick at level 1, and by rank alone the next level would leave a roof on its corners.
func isWall(p *[4]pillar) bool {
	carrying := 0
	for _, one := range p {
		if one.solid > 0 && !one.exposed && !patch.IsLeaves(one.block) {
			carrying++
		}
	}
	return carrying == 2
}

func (h *halver) cellFrom(p *[4]pillar, bottomY int32, above *roof) id {
	solid := h.ranked(p[0].solid, p[1].solid, p[2].solid, p[3].solid)
	surface := h.ranked(p[0].surface, p[1].surface, p[2].surface, p[3].surface)
	if h.level == 2 && surface == 0 && isWall(p) {
		solid, surface = eighths<<h.level, eighths<<h.level
	}
	flood := floodHeight(h.level, bottomY)
	switch {
	case surface == 0:
		return 0
	case solid > 0 && above.solid: // Only the top of a column has a fill.
		for i := range p { // Its sides are what shows, and so a wall rather than the floor behind it.
			if p[i].exposed && h.roofed[i] {
				p[i].exposed, solid = false, eighths<<h.level
			}
		}
		block := visibleBlock(p, solid)
		if block == dirt && above.cover != world.Air { // A step on a gentle slope reaches this cell, and would show a band of soil.
			block = above.cover
		}
		return h.coarseID(block, uint64(world.Full))
	case solid == surface:
		fill, _ := h.nearestFill(solid, bottomY, math.MaxInt32)
		return h.coarseID(visibleBlock(p, solid), uint64(fill))
	case solid > 0 && (surface == flood || above.wet && flood == eighths<<h.level):
		if fill, found := h.nearestFill(solid, bottomY, flood); found {
			return h.coarseID(visibleBlock(p, solid), uint64(fill)|floodedShape)
		}
	}
	if above.wet || above.solid {
		return h.coarseID(water, uint64(world.Full))
	}
	fill, _ := h.nearestFill(surface, bottomY, math.MaxInt32)
	return h.coarseID(water, uint64(fill))
}

// visibleBlock returns the block that is seen from above at about the given height.
func visibleBlock(p *[4]pillar, height int32) (best world.Block) {
	if p[0].block == p[1].block && p[0].block == p[2].block && p[0].block == p[3].block {
		return p[0].block
	}
	bestScore := int32(math.MinInt32)
	for _, candidate := range p {
		score := -4 * max(candidate.solid-height, height-candidate.solid)
		if candidate.exposed {
			score += 1 << 24
		}
		for _, other := range p {
			if other.block == candidate.block {
				score++
			}
		}
		if candidate.solid > 0 && score > bestScore {
			best, bestScore = candidate.block, score
		}
	}
	return best
}

// Quarters of a cell are about a pixel apart; finer heights only defeat merging.
var fills = [...]world.Fill{
	world.Full, 6, 4, 2,
	world.FillSea, world.FillSea + 1, world.FillSea + 2, world.FillSea + 3,
	world.FillSea + 4, world.FillSea + 5, world.FillSea + 6, world.FillSea + 7,
}

// nearestFill returns the fill nearest to a height that is below a limit. What
// is above, at or below the sea's surface stays so.
func (h *halver) nearestFill(height, bottomY, limit int32) (best world.Fill, found bool) {
	top, sea := int32(eighths)<<h.level, seaHeight-bottomY*eighths
	if height == top && height < limit {
		return world.Full, true
	}
	bestCost := int32(math.MaxInt32)
	for _, fill := range fills {
		at := fillHeight(fill, h.level, bottomY)
		if at <= 0 || at > top || at >= limit {
			continue
		}
		cost := 2 * max(at-height, height-at)
		if at > height == (h.rank == 1) { // A tie leans against the rank.
			cost++
		}
		if cmp.Compare(at, sea) != cmp.Compare(height, sea) {
			cost += 4 * top
		}
		if cost < bestCost {
			best, bestCost, found = fill, cost, true
		}
	}
	return best, found
}
