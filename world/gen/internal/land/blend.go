package land

import (
	"math/bits"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/noise"
	"github.com/yonder/yonder/world/internal/outline"
)

const (
	// A margin is leastMarginBlocks, and marginPerBlock more for each block that the ground must rise or fall.
	leastMarginBlocks, marginPerBlock, mostMarginBlocks = 224, 4, 6_000
	// The climate takes this far to become the terrain's own.
	climateBlocks = 900
	// Noise stretches distances, so that no contour runs parallel to an edge, but never shrinks them to less than this.
	leastStretch = 0.4

	// OceanBedY is the height of the bed round an island, which is that of the deep sea.
	OceanBedY = world.SeaLevel - 40
	// lapseBlocks is the climb that takes all warmth away, as in the cover kernel.
	lapseBlocks = 3_000
)

// MarginBlocks returns how far a blend must reach to make up a difference in height.
func MarginBlocks(differenceBlocks float32) float32 {
	return min(leastMarginBlocks+noise.Mul(marginPerBlock, max(differenceBlocks, -differenceBlocks)), mostMarginBlocks)
}

// blend bends the land to meet imported land. It works on a batch between
// erosion and cover, so that beaches, snow and woods follow the ground as it is bent.
type blend struct {
	*outline.Sampler
	ocean bool
	// rimBlocks is the width of the slope that rises from sunken land to the sea's level.
	rimBlocks, reachBlocks float32
	places                 [batchPoints]blended
}

// blended is one place of a batch.
type blended struct {
	outline.Sample
	// inReach is false for a place that the imported land leaves alone, and then nothing else is set.
	inReach bool
	// stretchedBlocks is DistanceBlocks as noise has stretched it.
	stretchedBlocks float32
	tint            world.Tint
}

// Surround makes the sampler's land meet imported land. With ocean set, there is only sea beyond that.
func (s *Sampler) Surround(field *outline.Field, ocean bool) {
	s.blend = &blend{Sampler: field.NewSampler(), ocean: ocean, rimBlocks: rimBlocks(field), reachBlocks: ReachBlocks(field)}
}

func rimBlocks(field *outline.Field) float32 {
	if field.SunkBlocks == 0 {
		return 0
	}
	return MarginBlocks(float32(field.SunkBlocks))
}

// ReachBlocks returns the distance from imported land beyond which the terrain is its own.
func ReachBlocks(field *outline.Field) float32 {
	return (rimBlocks(field) + max(field.WidestMarginBlocks, climateBlocks)) / leastStretch
}

// latticeShift gives the levels that draw the same trees the same lattice.
func latticeShift(level int) int32 {
	if level > 4 {
		return int32(level)
	}
	return int32(max(level+1, 3))
}

func (bl *blend) shape(b *batch, points *noise.Points, spacingBlocks int32) {
	level := bits.Len32(uint32(spacingBlocks)) - 1
	for i := range points.X {
		if bl.ocean {
			b.level(i, 0)
			b.height[i], b.seaside[i], b.warmth[i] = OceanBedY+noise.Mul(2, b.patch[i]), 1, 0.5
		}
		p := &bl.places[i]
		x, z := points.OriginX+points.X[i], points.OriginZ+points.Z[i]
		if p.inReach = bl.LeastDistanceBlocks(x, z) < bl.reachBlocks; p.inReach {
			bl.measure(p, b, i, x, z, level)
		}
		if p.inReach {
			bl.bend(p, b, i)
		}
	}
}

// level keeps a share of a place's slopes and of all that comes with them.
func (b *batch) level(i int, share float32) {
	for _, row := range [...]*[batchPoints]float32{&b.heightX, &b.heightZ, &b.cliff, &b.strength, &b.mesa, &b.marsh} {
		row[i] = noise.Mul(row[i], share)
	}
}

// measure finds what the imported land asks of a place.
func (bl *blend) measure(p *blended, b *batch, i int, x, z int32, level int) {
	const finestNearLevel, nearestWander, farthestWander = 2, 50, 400
	shift := latticeShift(level)
	p.Sample = bl.At(x, z, shift)
	distance := p.DistanceBlocks
	if bl.Coverage.Covers(x, z, 0) { // A coarse cell may be only partly imported.
		distance = 0
	} else if p.inReach = distance < bl.reachBlocks; !p.inReach {
		return
	}
	// Reading the edge from a little aside makes its valleys and woods wander, where they would run straight out.
	near, far := noise.Mul(min(distance, nearestWander), b.patch[i]), noise.Mul(0.6, min(distance, farthestWander))
	p.Sample = bl.At(x+int32(near+noise.Mul(far, b.grove[i])), z+int32(noise.Mul(far, b.plateau[i])-near), shift)
	p.tint = world.TintOf(int(noise.Mul(15, p.Values[outline.Warmth])+0.5), int(noise.Mul(15, p.Values[outline.Wetness])+0.5))
	if level <= finestNearLevel && distance > 0 && distance < 2*outline.NearBlocks {
		if edge, found := bl.Near(x, z); found {
			share := outline.Ramp(edge.DistanceBlocks, 1, outline.NearBlocks)
			distance = outline.Mix(edge.DistanceBlocks-1, distance, share)
			p.Values[outline.Height] = outline.Mix(edge.HeightBlocks, p.Values[outline.Height], share)
			if edge.DistanceBlocks < 4+noise.Mul(4, b.knolls[i]) {
				p.Look, p.tint = edge.Spot.Look, edge.Spot.Tint
			}
		}
	}
	stretch := 1 + noise.Mul(0.8, b.grove[i]) + noise.Mul(0.25, b.patch[i])
	p.DistanceBlocks, p.stretchedBlocks = distance, noise.Mul(distance, max(stretch, leastStretch))
}

func (bl *blend) bend(p *blended, b *batch, i int) {
	// The edge's height alone would make a smooth apron, so it gets bumps as rough as the edge, which spare the coast.
	height := p.Values[outline.Height]
	room := noise.Mul(0.7, max(height-world.SeaLevel, world.SeaLevel-height)) + 0.5
	bumps := noise.Mul(b.patch[i], outline.Ramp(p.DistanceBlocks, 0, 36)) + noise.Mul(b.plateau[i], outline.Ramp(p.DistanceBlocks, 16, 160))
	height += noise.Mul(bumps, min(3+noise.Mul(14, p.Values[outline.Roughness]), room))

	own := outline.Ramp(p.stretchedBlocks-bl.rimBlocks, 0, p.Values[outline.Margin])
	b.level(i, own)
	b.height[i], b.knolls[i] = outline.Mix(height, b.height[i], own), noise.Mul(b.knolls[i], outline.Ramp(p.DistanceBlocks, 0, 20))
	b.seaside[i] = noise.Mul(b.seaside[i], outline.Ramp(p.DistanceBlocks, 0, 60))

	own = outline.Ramp(p.stretchedBlocks-bl.rimBlocks, 0, max(p.Values[outline.Margin], climateBlocks))
	warmth := p.Values[outline.Warmth] + (p.Values[outline.Height]-world.SeaLevel)/lapseBlocks
	b.warmth[i], b.wetness[i] = outline.Mix(warmth, b.warmth[i], own), outline.Mix(p.Values[outline.Wetness], b.wetness[i], own)
}
