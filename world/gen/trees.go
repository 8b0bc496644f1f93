package gen

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/flora"
	"github.com/yonder/yonder/world/gen/internal/land"
	"github.com/yonder/yonder/world/internal/noise"
)

const (
	// The land is divided into square plots, each with one site where a tree may stand.
	plotShift  = 3
	plotBlocks = 1 << plotShift
	// A site keeps off two sides of its plot, so that trunks never touch.
	siteChoices = plotBlocks - 2

	// Up to drawnLevel each tree is drawn. At stampedLevel the same trees raise the
	// stacks beneath their crowns. Above it a tree is smaller than a cell, and
	// the share of cells that are canopy is the share of the ground that trees shade.
	drawnLevel, stampedLevel = 1, 2
	// maxDrawnTrees is the number of plots that can reach a column of drawnLevel.
	maxDrawnTrees = 12 * 12
	// From solidLevel a gap in a thick wood would be far wider than a real one. Such
	// a wood is solid instead, and gives up the same share of its area at its fringe.
	solidLevel, thickShade = 4, 0.3
)

// tree is a shape that stands on the ground. x and z count from its column's origin.
type tree struct {
	shape   *flora.Shape
	crown   world.Cell
	x, y, z int32
}

// crown is the canopy over one coarse stack. The zero value is none.
type crown struct {
	cell world.Cell
	topY int32
}

// addTreeSites adds to the batch every site from which a tree could reach the column.
func (w *Worker) addTreeSites(key columnKey) {
	originX, originZ := key.origin()
	first := (int32(-1)<<key.level - flora.ReachBlocks) >> plotShift
	last := (int32(world.ChunkSize+1)<<key.level + flora.ReachBlocks - 1) >> plotShift
	for z := first; z <= last; z++ {
		for x := first; x <= last; x++ {
			chance := w.generator.treeSeed.At(originX>>plotShift+x, originZ>>plotShift+z)
			w.places.add(x<<plotShift+int32(uint16(chance))%siteChoices, z<<plotShift+int32(uint16(chance>>16))%siteChoices)
		}
	}
}

// growTrees gives the column its trees, or its canopy. sites holds the stacks' and then the trees'.
func (w *Worker) growTrees(c *column, sites []land.Site) {
	clear(w.canopy[:])
	if c.key.level > stampedLevel {
		w.spreadCanopy(c.key, sites)
		return
	}
	for i := stackCount; i < len(sites); i++ {
		t, stands := w.treeAt(&sites[i], w.places.x[i], w.places.z[i])
		switch {
		case !stands:
		case c.key.level <= drawnLevel:
			c.trees = append(c.trees, t)
			c.highY = max(c.highY, (t.y+t.shape.HeightBlocks-1)|(1<<c.key.level-1))
		case !sites[i].Submerged():
			w.stampCanopy(&t, sites)
		}
	}
}

// treeAt returns the tree, bush or boulder on a site, if it has one.
func (w *Worker) treeAt(site *land.Site, x, z int32) (t tree, stands bool) {
	chance := w.generator.treeSeed.With(1).At(w.places.originX+x, w.places.originZ+z)
	t = tree{x: x, y: site.GroundY(), z: z}
	switch {
	case chance.Unit(0) < site.Woods:
		t.shape = site.Biome().Trees.Pick(uint16(chance >> 16))
	case chance.Unit(2) < noise.Mul(site.Biome().LitterChance, 1+noise.Mul(site.Patch, 3)) && site.Openness == 0:
		t.shape = site.Biome().Litter.Pick(uint16(chance >> 16))
		const deepestCoralBlocks = 20
		if site.Submerged() && (t.y+t.shape.HeightBlocks >= world.SeaLevel-2 || t.y < world.SeaLevel-deepestCoralBlocks) {
			return t, false
		}
	default:
		return t, false
	}
	// Trees differ a little in colour, as if some were thirstier.
	thirst := int(chance>>48%3) - 1
	t.crown = tinted(t.shape.Crown, world.TintOf(int(site.Tint>>4)+thirst, int(site.Tint&15)-2*thirst))
	return t, true
}

// topAt returns the height of the tree's crown over a block of its column, or 0.
func (t *tree) topAt(x, z int32) (topY int32, cell world.Cell) {
	if x, z = x-t.x, z-t.z; max(x, -x, z, -z) > flora.ReachBlocks {
		return 0, 0
	}
	if mask := t.shape.CrownAt(x, z); mask != 0 {
		return t.y + flora.Top(mask), t.crown
	}
	return 0, 0
}

// stampCanopy raises the canopy wherever the tree's crown is over a cell's middle.
func (w *Worker) stampCanopy(t *tree, sites []land.Site) {
	const middle = 1 << stampedLevel >> 1
	cells := func(trunk int32) (first, last int) {
		return max(int(trunk-flora.ReachBlocks)>>stampedLevel, -1), min(int(trunk+flora.ReachBlocks)>>stampedLevel, world.ChunkSize)
	}
	firstX, lastX := cells(t.x)
	firstZ, lastZ := cells(t.z)
	for z := firstZ; z <= lastZ; z++ {
		for x := firstX; x <= lastX; x++ {
			i := stackIndex(x, z)
			topY, cell := t.topAt(int32(x)<<stampedLevel+middle, int32(z)<<stampedLevel+middle)
			if cell == 0 || sites[i].Submerged() {
				continue
			}
			if topY = t.y + squat(topY-t.y, &sites[i]); w.canopy[i].cell == 0 || topY > w.canopy[i].topY {
				w.canopy[i] = crown{cell, topY}
			}
		}
	}
}

// squat lowers the crown of a lone tree. A coarse crown reaches to the ground, and at full height would be a pillar.
func squat(heightBlocks int32, site *land.Site) int32 {
	const loneWoods = 0.25
	if site.Woods < loneWoods {
		return (2*heightBlocks + 2) / 3
	}
	return heightBlocks
}

// spreadCanopy covers each cell with the chance that a crown is over its middle.
func (w *Worker) spreadCanopy(key columnKey, sites []land.Site) {
	seed := w.generator.treeSeed.With(int64(key.level))
	for i := range w.canopy {
		site := &sites[i]
		if site.Woods == 0 {
			continue
		}
		x, z := key.cellAt(i)
		chance, stand := seed.At(x, z), site.Biome().Trees
		draw, shaded := chance.Unit(0), shadedShare(noise.Mul(site.Woods, stand.CrownArea))
		if key.level >= solidLevel && shaded > thickShade {
			draw, chance = site.Fringe, seed.At(x>>1, z>>1)
		}
		if draw < shaded {
			shape := stand.PickSeen(uint16(chance >> 16))
			w.canopy[i] = crown{tinted(shape.Crown, site.Tint), site.GroundY() + squat(shape.CanopyBlocks, site)}
		}
	}
}

// shadedShare returns the share of the ground under crowns, given their mean
// area a plot. About two plots can reach any place, and each misses it by its own chance.
func shadedShare(crownArea float32) float32 {
	miss := 1 - noise.Mul(crownArea, 1.0/(2*plotBlocks*plotBlocks))
	return 1 - noise.Mul(miss, miss)
}

// plantTrees draws the column's trees: crowns first, so that none hides a neighbour's trunk.
func (w *Worker) plantTrees(c *column, bottom int32) {
	if bottom+world.ChunkSize < c.lowY>>c.key.level {
		return
	}
	for _, wood := range [2]bool{false, true} {
		for i := range c.trees {
			t := &c.trees[i]
			// rise is the height of the shape's lowest bit above the apron's bottom, in blocks.
			rise := t.y - flora.RootBlocks - (bottom-1)<<c.key.level
			if rise < side<<c.key.level && rise+flora.RootBlocks+t.shape.HeightBlocks > 0 {
				w.drawTree(c, t, bottom, rise, wood)
			}
		}
	}
}

func (w *Worker) drawTree(c *column, t *tree, bottom, rise int32, wood bool) {
	level, timber := c.key.level, world.CellOf(t.shape.Wood)
	if wood && level > 0 {
		w.drawStrand(c, t.x>>level, t.z>>level, bottom, placed(t.shape.Trunk, rise, level), timber)
		return
	}
	for _, strand := range t.shape.Strands {
		x, z, mask, cell := t.x+strand.X, t.z+strand.Z, strand.Crown, t.crown
		if wood {
			mask, cell = strand.Wood, timber
		}
		// At level 1 a cell takes the strand at its middle, where both x and z are odd.
		if mask != 0 && x&z&level == level {
			w.drawStrand(c, x>>level, z>>level, bottom, placed(mask, rise, level), cell)
		}
	}
}

// placed turns a strand's mask into one of cells, with the strand's lowest bit rise blocks above the first cell.
func placed(mask uint64, rise, level int32) uint64 {
	if level > 0 {
		mask, rise = pairs(mask<<(rise&1)), rise>>1
	}
	if rise < 0 {
		return mask >> -rise
	}
	return mask << rise
}

// pairs returns a bit for each two of mask, set if either is.
func pairs(mask uint64) uint64 {
	mask = (mask | mask>>1) & 0x5555555555555555
	mask = (mask | mask>>1) & 0x3333333333333333
	mask = (mask | mask>>2) & 0x0f0f0f0f0f0f0f0f
	mask = (mask | mask>>4) & 0x00ff00ff00ff00ff
	mask = (mask | mask>>8) & 0x0000ffff0000ffff
	return (mask | mask>>16) & 0xffffffff
}

// drawStrand sets the cells of a mask that the ground does not fill.
func (w *Worker) drawStrand(c *column, x, z, bottom int32, mask uint64, cell world.Cell) {
	if min(x, z) < -1 || max(x, z) > world.ChunkSize {
		return
	}
	s := &c.stacks[stackIndex(int(x), int(z))]
	floor := int32(s.topY) >> c.key.level
	if s.wet && cell.Block().Info().Layer != world.Opaque {
		floor = world.SeaLevel>>c.key.level + 1 // Leaves would leave a hole in the sea.
	}
	w.builder.SetMasked(int(x), int(z), mask&^span(-1, int(floor-bottom)), cell)
}
