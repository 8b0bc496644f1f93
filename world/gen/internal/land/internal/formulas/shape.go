package main

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/lanes"
)

const (
	// landBias makes about three fifths of the world land.
	landBias = 0.1
	// The fields change by about 1 over these distances, which turns a value into blocks from its zero.
	coastBlocks, riverBlocks, brookBlocks, plateauBlocks = 13_000, 6_500, 2_600, 360

	brookHalfWidthBlocks, riverHalfWidthBlocks, lakeHalfWidthBlocks = 11, 42, 520

	// seaDepthBlocks is one of the fixed depths of world.Fill, so the deep sea is equally deep at every level.
	seaDepthBlocks = 40
	// fullErosionBlocks is the height of a mountain that takes gullies at full strength.
	fullErosionBlocks = 1_400
)

// shapeKernel works out the climate and the height before erosion, and how erosion should treat each place.
func shapeKernel() *lanes.Kernel {
	k := lanes.NewKernel("shape", &batch)
	continent, belt := k.Float("continent").Plus(landBias), slopedRow(k, "belt").abs()
	ashore := ramp(continent, -0.14, 0.12)
	foothills := ramp(belt.v, 0.38, 0.2).Mul(ashore)
	climate(k, foothills)
	sea := continent.Add(k.Float("coast")).Times(coastBlocks)
	k.Store("seaside", ramp(sea, 200, 60))
	shore := riverShoreBlocks(k, foothills).Min(sea)
	mountain, summit := mountains(k, belt, ashore)
	elevation := mountain.add(hills(k, foothills, mountain.v, shore))
	height := lowland(k, shore, elevation.v).Add(elevation.v).Add(plateaus(k, sea, shore, mountain.v))
	k.Store("height", height.Plus(world.SeaLevel))
	prepareErosion(k, elevation, summit)
	k.Store("reach", mountain.v.Times(3.2).Plus(480))
	return k
}

// climate stores warmth at sea level and wetness, each from about 0 to 1, and
// how much of a mesa and a marsh they make. Ranges temper the climate, so that
// most have both green feet and white tops.
func climate(k *lanes.Kernel, foothills floats) {
	warmth := foothills.Times(0.65).From(1.1).Mul(k.Float("warmth")).Add(foothills.Times(0.05).From(0.56))
	wetness := foothills.Times(0.05).Plus(0.49).Add(k.Float("wetness"))
	// Without these the border of a desert would be a smooth curve, kilometres long.
	warmth, wetness = k.Float("plateau").Times(0.025).Add(warmth), k.Float("grove").Times(0.04).Add(wetness)
	rugged, lowlands := k.Float("rugged"), foothills.From(1)
	k.Store("warmth", warmth)
	k.Store("wetness", wetness)
	k.Store("mesa", ramp(warmth, 0.63, 0.69).Mul(ramp(wetness, 0.46, 0.4)).Mul(ramp(rugged, -0.14, 0.02)).Mul(lowlands))
	k.Store("marsh", ramp(wetness, 0.68, 0.74).Mul(ramp(warmth, 0.4, 0.48)).Mul(ramp(rugged, 0, -0.15)).Mul(lowlands))
}

// riverShoreBlocks estimates the distance to the nearest fresh water, which is negative within it.
// Rivers and brooks follow the zeros of their fields. Rivers widen into lakes
// in gentle country, and brooks dry up in the foothills.
func riverShoreBlocks(k *lanes.Kernel, foothills floats) floats {
	meander := k.Float("meander")
	lake := ramp(k.Float("variety").Times(0.2).Add(k.Float("rugged")), -0.1, -0.45).Times(lakeHalfWidthBlocks)
	lake = k.Float("plateau").Times(0.9).Plus(1).Mul(lake).Add(k.Float("patch").Times(16)) // Bays and headlands.
	river := meander.Add(k.Float("river")).Abs().Times(riverBlocks).Plus(-riverHalfWidthBlocks).Sub(lake)
	brook := meander.Times(-3).Add(k.Float("brook")).Abs().Times(brookBlocks).Plus(-brookHalfWidthBlocks)
	return river.Min(ramp(foothills, 0.45, 1).Times(900).Add(brook))
}

// mountains returns the height of a range, and how near a summit the place is.
// Ranges follow the zeros of one field, and the rivers' valleys divide them into massifs.
func mountains(k *lanes.Kernel, belt sloped, ashore floats) (height sloped, summit floats) {
	massif := belt.ramp(0.3, 0.02).scaled(ashore)
	peaks, divide := slopedRow(k, "peaks"), slopedRow(k, "river").abs()
	// A flank that levelled off would make a dome, so it rises with the field all the way.
	flank := divide.ramp(0.01, 0.22).mul(divide).mul(divide.times(-1.1).plus(2.35)).mul(massif)
	passes := massif.ramp(0.5, 1).mul(peaks.ramp(-0.15, 0.5)).times(300)
	return flank.mul(peaks.times(640).plus(1_700)).add(passes), flank.v
}

// hills fade towards water, and on mountains, where they would turn the gullies this way and that.
func hills(k *lanes.Kernel, foothills, mountainBlocks, shore floats) sloped {
	blocks := ramp(k.Float("rugged"), -0.25, 0.45).Times(150).Add(foothills.Times(190)).Plus(26)
	blocks = blocks.Mul(k.Float("marsh").From(1)).Mul(k.Float("mesa").Times(0.88).From(1)).Mul(ramp(mountainBlocks, 520, 0))
	bank := ramp(shore.Div(blocks.Times(1.6).Plus(120)), 0, 1)
	hill := slopedRow(k, "hills").times(0.62).plus(0.55)
	return hill.mul(hill).scaled(blocks.Mul(bank))
}

// lowland returns the height above the sea of the plain that hills stand on, or of the bed beneath water.
func lowland(k *lanes.Kernel, shore, reliefBlocks floats) floats {
	patch, distance := k.Float("patch"), shore.Abs()
	depth := distance.Times(50).Div(distance.Plus(105)).AtMost(seaDepthBlocks)
	bed := depth.Times(0.3).AtMost(2).Mul(patch).Sub(depth)
	bumps := reliefBlocks.Times(0.03).AtMost(6).Plus(4).Mul(patch)
	plain := k.Float("marsh").Times(12).From(12).Add(bumps).Mul(distance.Div(distance.Plus(90)))
	return shore.Below(0).Pick(bed, plain)
}

// terraces are the steps of a plateau: the field's value at the foot of each
// cliff, its height, and the height of the scree that leans on it.
var terraces = [...]struct{ foot, top, screeFoot, cliffBlocks, screeBlocks float32 }{
	{0.1, 0.135, -0.01, 38, 20}, {0.3, 0.335, 0.19, 30, 14}, {0.47, 0.5, 0.36, 24, 8},
}

// plateaus returns the height of cliff-edged tablelands, which stop short of water, and stores their steepness.
func plateaus(k *lanes.Kernel, sea, shore, mountainBlocks floats) floats {
	coastal := ramp(sea, 700, 100) // Rugged country meets the sea in cliffs.
	// Crags rise, dip and break off along their length, where mesas keep level tops.
	uneven := k.Float("patch").Times(0.25).Add(k.Float("grove").Times(0.8)).Plus(0.9).AtLeast(0)
	share := ramp(k.Float("rugged"), 0.02, 0.2).Mul(coastal.Times(0.4).Plus(0.55)).Mul(uneven)
	share = share.Towards(k.Number(1.35), k.Float("mesa")).Mul(ramp(mountainBlocks, 400, 100))
	field := coastal.Times(0.22).Add(k.Float("plateau")).Min(k.Float("grove").Times(40).Add(shore).Times(1.6 / plateauBlocks))
	buttresses := k.Float("knolls").Abs().Times(0.13).Add(k.Float("patch").Times(0.07))
	field = field.Add(buttresses).Plus(-0.03).Min(shore.Times(5.0 / plateauBlocks))
	height, cliff := k.Number(0), k.Number(0)
	for _, t := range terraces {
		height = ramp(field, t.foot, t.top).Times(t.cliffBlocks).Add(ramp(field, t.screeFoot, t.top).Times(t.screeBlocks)).Add(height)
		beneath := field.Below(t.top)
		cliff = field.Above(t.screeFoot).And(beneath).Pick(k.Number(t.screeBlocks/(t.top-t.screeFoot)/plateauBlocks), cliff)
		cliff = field.Above(t.foot).And(beneath).Pick(k.Number(t.cliffBlocks/(t.top-t.foot)/plateauBlocks), cliff)
	}
	k.Store("cliff", cliff.Mul(share))
	return height.Mul(share)
}

// prepareErosion scales gullies to the elevation, so that they never cut through it into the plain.
func prepareErosion(k *lanes.Kernel, elevation sloped, summit floats) {
	strength, steepness := elevation.v.Div(elevation.v.Plus(fullErosionBlocks)).Times(2).AtMost(1), elevation.steepness().Plus(1e-6)
	k.Store("heightX", elevation.x)
	k.Store("heightZ", elevation.z)
	k.Store("flowX", elevation.x.Div(steepness))
	k.Store("flowZ", elevation.z.Div(steepness))
	k.Store("strength", strength)
	k.Store("crest", summit.Times(1.1).AtMost(1.05).Plus(-0.15))
	free := steepness.Div(strength.Times(0.62).Plus(0.02)).AtMost(1)
	k.Store("freedom", free) // The flow turns fastest where it is weakest.
	// Where freedom grows, the ground falls from the crest by more than erosion's slopes tell.
	k.Accumulate("cliff", free.From(1).Mul(free).Mul(summit).Mul(strength).Times(3.2))
}
