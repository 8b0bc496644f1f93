package main

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/lanes"
)

const (
	// Summits above the knee are squeezed to stay below the ceiling.
	summitKneeY, summitCeilingY = 2_800, 3_350
	// lapsePerBlock is the warmth lost by climbing one block.
	lapsePerBlock = 1.0 / 3_000
)

// The limits between the rows and the columns of the land package's table of biomes.
var (
	warmthBands  = []float32{0.17, 0.37, 0.63, 0.73}
	wetnessBands = []float32{0.33, 0.46, 0.58, 0.7}
)

// place is the eroded ground.
type place struct {
	*lanes.Kernel
	height, steepness, warmth floats
	// outcrop is the part of the steepness that comes from low crags.
	outcrop floats
	// aboveTrees and aboveSnow are the blocks by which the place is above the tree line and the snow line.
	aboveTrees, aboveSnow floats
}

// coverKernel finishes each place: its height, zone, surface, tint and woods.
func coverKernel() *lanes.Kernel {
	k := lanes.NewKernel("cover", &batch)
	const room = summitCeilingY - summitKneeY
	ground, seaWarmth := slopedRow(k, "height"), k.Float("warmth")
	crest := k.Float("crest").Mul(k.Float("strength"))
	ground.v = sharpenRidges(k, ground.v, crest)
	over := ground.v.Plus(-summitKneeY).AtLeast(0)
	p := place{Kernel: k, height: over.Times(room).Div(over.Plus(room)).Add(ground.v.AtMost(summitKneeY))}
	p.steepness = ground.steepness()
	p.roughen()
	k.Store("height", p.height)
	altitude := p.height.Plus(-world.SeaLevel)
	p.warmth = altitude.Times(-lapsePerBlock).Add(seaWarmth)

	// Gullies hold snow and shelter trees, and ridges shed both.
	altitude = k.Float("patch").Times(15).Add(k.Float("grove").Times(90)).Add(altitude)
	p.aboveTrees = crest.Times(120).Add(altitude).Sub(seaWarmth.Times(1_050).Plus(330))
	p.aboveSnow = crest.Times(-560).Add(altitude).Sub(seaWarmth.Plus(-0.17).Times(3_700))

	p.storeWoods()
	p.storeSurface(p.zone())
	p.storeTint()
	k.StoreWords("stratum", k.Float("plateau").Times(170).Add(k.Float("patch").Times(25)).Add(p.height).Plus(1_000).Times(1.0/45).Truncated())
	return k
}

// sharpenRidges notches high ridges into teeth and sets crags on their sides. It returns
// the new height, and stores as cliff where the rock is too steep for snow.
func sharpenRidges(k *lanes.Kernel, height, crest floats) floats {
	const toothBlocks, cragBlocks = 290, 12
	patch, high := k.Float("patch"), ramp(height, 900, 1_900)
	// The teeth fade slowly down a ridge's sides, or they would deepen every small gully there into a slot.
	teeth := k.Float("plateau").Abs().From(0.2)
	height = progress(crest, -0.2, 0.9).Mul(high).Mul(teeth).Times(toothBlocks).Add(height)
	tips := ramp(patch.Times(0.12).Add(teeth), 0.05, 0.2).Mul(ramp(crest, 0, 0.5))
	sides := ramp(crest, 0.1, 0.4).Mul(ramp(crest, 0.95, 0.7)).Max(tips).Mul(high)
	// Coarse levels leave the knolls out, so they must add as much rock as they take.
	crags := k.Float("knolls").Add(patch.Times(0.7))
	k.Accumulate("cliff", crags.Plus(0.72).Mul(sides))
	return crags.Mul(sides).Times(cragBlocks).Add(height)
}

// roughen breaks slopes with knolls and low crags, as an even slope of blocks looks like a flight of stairs.
func (p *place) roughen() {
	const outcropBlocks = 8
	knolls := p.Float("knolls")
	knollBlocks := p.steepness.AtMost(1).Times(8).Add(ramp(p.height, world.SeaLevel+2, world.SeaLevel+30).Times(2.6))
	outcrop := knolls.Times(0.2).Add(p.Float("patch")).Sub(p.Float("grove").Times(0.3))
	share, rise := ramp(p.steepness, 0.25, 0.65), progress(outcrop, 0.26, 0.35)
	p.height = rise.Eased().Mul(share).Times(outcropBlocks).Add(knolls.Mul(knollBlocks)).Add(p.height)
	p.outcrop = rise.From(1).Mul(rise).Mul(share).Times(4)
	p.steepness = p.outcrop.Add(p.steepness).Add(p.Float("cliff"))
}

func (p place) zoneIf(condition lanes.Mask, name string, otherwise words) words {
	return condition.PickWords(zones.word(p.Kernel, name), otherwise)
}

func (p place) isMesa() lanes.Mask {
	return p.Float("patch").Times(0.2).Add(p.Float("mesa")).Above(0.35)
}

// zone picks a biome of the land. Later rules win. Patch noise frays every border, so that neighbours mingle.
func (p place) zone() words {
	patch, variety := p.Float("patch"), p.Float("variety")
	warmth, wetness := patch.Times(0.03).Add(p.warmth), patch.Times(-0.03).Add(p.Float("wetness"))
	zone := zones.word(p.Kernel, "firstClimateZone")
	step := func(condition lanes.Mask, by int) { zone = condition.PickWords(zone.Add(p.Integer(uint32(by))), zone) }
	for _, limit := range warmthBands {
		step(warmth.Above(limit), 2*(len(wetnessBands)+1))
	}
	for _, limit := range wetnessBands {
		step(wetness.Above(limit), 2)
	}
	step(patch.Times(0.15).Add(variety).Above(0.22), 1)

	zone = p.zoneIf(p.aboveTrees.Above(0), "alpineZone", p.zoneIf(p.isMesa(), "badlandsZone", zone))
	beachY := variety.Add(p.Float("seaside")).Times(3).Add(patch).Plus(world.SeaLevel)
	beach := p.zoneIf(warmth.Below(0.33), "shingleZone", p.zoneIf(warmth.Above(0.68), "palmBeachZone", zones.word(p.Kernel, "beachZone")))
	return p.zoneIf(patch.Times(0.3).Add(p.Float("marsh")).Above(0.6), "swampZone", p.height.Less(beachY).PickWords(beach, zone))
}

func (p place) waterZone() words {
	zone := p.zoneIf(p.warmth.Above(0.72), "warmOceanZone", zones.word(p.Kernel, "oceanZone"))
	return p.zoneIf(p.Float("marsh").Above(0.6), "swampPoolZone", p.zoneIf(p.Float("seaside").Below(0.3), "riverZone", zone))
}

// storeSurface lets soil and snow lie where the ground is gentle enough to hold them. Later rules win.
func (p place) storeSurface(zone words) {
	surface := surfaces.word(p.Kernel, "soilSurface")
	rule := func(condition lanes.Mask, name string) {
		surface = condition.PickWords(surfaces.word(p.Kernel, name), surface)
	}
	soilHolds := p.Float("patch").Times(0.2).Plus(1.12).Sub(p.aboveTrees.AtLeast(0).Times(1.0 / 750))
	bare := soilHolds.Less(p.steepness).Or(p.isMesa().And(p.steepness.Above(0.5)))
	snowHolds := p.aboveSnow.Times(1.0 / 2_000).AtMost(0.3).Plus(1.08)
	submerged := p.height.Plus(0.5).Below(world.SeaLevel)
	rule(p.steepness.Above(0.8).Or(p.Float("openness").Above(0.3)), "thinSurface") // A cave's mouth is of rock.
	rule(bare, "rockSurface")
	rule(bare.And(p.steepness.Below(0.7)).And(p.aboveTrees.Above(0)), "screeSurface")
	rule(p.aboveSnow.Above(0).And(p.steepness.Sub(p.outcrop).Less(snowHolds)), "snowSurface")
	rule(submerged, "soilSurface")
	p.StoreWords("surface", surface)
	crag := bare.And(p.Float("mesa").Below(0.2))
	p.StoreWords("zone", submerged.PickWords(p.waterZone(), p.zoneIf(crag, "cragZone", zone)))
	p.Store("room", bare.Pick(p.Number(0), ramp(p.steepness, 1.25, 0.95).Mul(ramp(p.aboveTrees, 0, -220))))
}

// storeTint rounds the climate to multiples of tintStep. Patch noise breaks up the contours between them.
func (p place) storeTint() {
	step := p.Float("tintStep")
	rounded := func(v floats, fray float32) words {
		steps := p.Float("patch").Times(fray).Add(v.Times(15)).AtLeast(0).Div(step).Plus(0.5).Truncated()
		return steps.Converted().Mul(step).AtMost(15).Truncated()
	}
	p.StoreWords("tint", rounded(p.warmth, 1).Left(4).Add(rounded(p.Float("wetness"), 1.5)))
}

// storeWoods ranks each place for trees, and opens caves where the widest clearings are steep.
func (p place) storeWoods() {
	grove := p.Float("patch").Times(0.1).Add(p.Float("grove"))
	// This ramp is close to the share of the land whose grove noise is higher.
	rank := ramp(grove, 0.62, -0.62)
	// A lower rank spreads the woods, which clothe mountainsides more than plains.
	p.Store("groveRank", ramp(p.height, 150, 500).Times(0.35).From(1).Mul(rank))
	hillside := ramp(p.steepness.Sub(p.outcrop), 0.2, 0.45).Mul(ramp(p.height, world.SeaLevel+14, world.SeaLevel+26))
	p.Store("openness", ramp(grove, -0.3, -0.38).Mul(hillside))
}
