package gen

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/land"
)

// Heights go in halves of a cell, then from these levels in quarters and in eighths.
// Finer steps stop faces merging, but without them whole hills would flatten into terraces.
const quarterLevel, eighthLevel = 3, 6

// deepBedY is the lowest fixed height of a fill, round which the bed of the deep sea undulates.
const deepBedY = world.SeaLevel - 40

// coarseStack fills a stack above level 0. Its surface goes deep enough to
// clothe a slope, so the sides of steps have the colour that the slope has near by.
func coarseStack(s *stack, site *land.Site, canopy crown, level int32) {
	surface, height, depthCells := tinted(site.Top, site.Tint), site.GroundY(), int32(3)
	if site.Top == snow {
		depthCells = snowCells
	}
	if site.Icy {
		if site.Submerged() {
			*s = stack{top: ice.WithFill(world.FillSea), soil: ice, rock: site.Rock, topY: world.SeaLevel, end: (world.SeaLevel-1)>>level + 1, soilCells: 1}
			return
		}
		surface = world.CellOf(snow)
	}
	if canopy.cell != 0 && canopy.topY > height {
		surface, height = canopy.cell, canopy.topY
		depthCells = (canopy.topY-site.GroundY())>>level + 2
	}
	topY, fill := quantised(height, level, site.SunkBlocks != 0)
	end := (topY-1)>>level + 1
	*s = stack{}
	s.top, s.soil, s.rock, s.soilCells = surface.WithFill(fill), surface, site.Rock, uint8(depthCells)
	s.topY, s.end, s.wet = int16(topY), int16(end), topY < world.SeaLevel && site.SunkBlocks == 0
	if site.Top == site.Rock && surface.Block() == site.Top {
		s.soilCells = 0
	}
	if s.wet && fill != world.Full {
		s.top = s.top.WithFlood().WithTint(seaTint)
	}
}

// quantised returns the height nearest to y that a cell of the level can have, and its fill.
// Land stays above the sea and its bed below, however wide the cell. Sunken land has no sea.
func quantised(y, level int32, sunken bool) (topY int32, fill world.Fill) {
	shift := level - 1
	if level >= quarterLevel {
		shift--
	}
	if level >= eighthLevel {
		shift--
	}
	step := int32(1) << shift
	if y == world.SeaLevel {
		y++
	}
	topY = (y + step/2) >> shift << shift
	if !sunken && step > 1 && y < world.SeaLevel+24+step {
		fixedY, fixed := nearSea(y, topY, step)
		if fixed != world.Full && fixedY&(step-1) != 0 {
			return fixedY, fixed
		}
		if fixed != world.Full {
			topY = fixedY
		}
	}
	return topY, world.Fill(topY << 3 >> level & 7)
}

// fixedFills holds the fills for fixed heights on land and under water.
var fixedFills = func() (fills [2][]fixedFill) {
	for fill := world.FillSea + 1; fill < 2*world.FillSea; fill++ {
		y := int32(fill.HeightBlocks(0, 0))
		fills[sideOfSea(y)] = append(fills[sideOfSea(y)], fixedFill{y, fill})
	}
	return fills
}()

type fixedFill struct {
	y    int32
	fill world.Fill
}

func sideOfSea(y int32) int {
	if y < world.SeaLevel {
		return 1
	}
	return 0
}

// nearSea returns a fixed height that suits y better than the regular one does, or else Full.
func nearSea(y, regularY, step int32) (fixedY int32, fill world.Fill) {
	distance := func(other int32) int32 { return max(other-y, y-other) }
	nearest := distance(regularY)
	// Water shows its depth, so its bed takes the same few heights at every coarse level.
	if sideOfSea(regularY) != sideOfSea(y) || y < world.SeaLevel && (step >= 8 || y < deepBedY+4) {
		nearest = world.MaxY
	}
	for _, f := range fixedFills[sideOfSea(y)] {
		if distance(f.y) < nearest {
			nearest, fixedY, fill = distance(f.y), f.y, f.fill
		}
	}
	return fixedY, fill
}
