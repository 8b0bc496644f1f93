package land

import "github.com/yonder/yonder/world"

const (
	// landBias makes about three fifths of the world land.
	landBias = 0.1
	// The noise fields change by about 1 over these distances, which turns a value into blocks from its zero.
	coastBlocks, riverBlocks, brookBlocks, plateauBlocks = 13_000, 8_000, 2_600, 360

	riverHalfWidthBlocks = 24
	brookHalfWidthBlocks = 8

	// SeaBedY is the height of the deep sea's bed. It is one of the fixed heights
	// of world.Fill, so the deep sea is equally deep at every level.
	SeaBedY = world.SeaLevel - 40

	// Summits above the knee are squeezed to stay below the ceiling.
	summitKneeY, summitCeilingY = 2_700, 3_400
	// fullErosionBlocks is the height of a mountain that takes gullies at full strength.
	fullErosionBlocks = 1_000
)

// landform is what shaping learns of a place, for choosing its cover after erosion.
type landform struct {
	warmth, wetness float32 // At sea level, each from about 0 to 1.
	mesa, marsh     float32 // From 0 to 1.
	cliff           float32 // The steepness of a plateau's edge.
	shoreBlocks     float32 // The distance from open water; negative within it.
}

// shape works out a place's height before erosion, and how erosion should treat it.
func (s *Surveyor) shape(i int) {
	continent, rugged := s.plain[continentField][i]+landBias, s.plain[ruggedField][i]
	belt := slopedAt(&s.sloped[rangeField], i).abs()
	ashore := ramp(continent, -0.14, 0.12)
	foothills := mul(ramp(belt.v, 0.33, 0.13), ashore)

	form := &s.forms[i]
	form.warmth, form.wetness = s.plain[warmthField][i]+0.53, s.plain[wetnessField][i]+0.52
	form.mesa = mul(mul(ramp(form.warmth, 0.62, 0.7), ramp(form.wetness, 0.44, 0.36)), ramp(rugged, -0.12, 0.04))
	form.marsh = mul(mul(ramp(form.wetness, 0.66, 0.74), ramp(form.warmth, 0.4, 0.48)), mul(ramp(rugged, 0, -0.15), 1-foothills))
	form.shoreBlocks = s.shoreBlocks(i, continent, foothills)

	mountain, summit := s.mountain(i, belt, ashore)
	hillBlocks := mul(1-form.marsh, mul(1-mul(form.mesa, 0.75), 26+mul(150, ramp(rugged, -0.25, 0.45))+mul(190, foothills)))
	hill := slopedAt(&s.sloped[hillField], i).scaled(0.62).raised(0.55)
	relief := mountain.plus(hill.times(hill).scaled(mul(hillBlocks, ramp(form.shoreBlocks, 0, 120+mul(hillBlocks, 1.6)))))

	plateaus := mul(greater(form.mesa, mul(0.55, ramp(rugged, 0.08, 0.26))), ramp(mountain.v, 400, 100))
	height := world.SeaLevel + lowland(form, s.plain[patchField][i], relief.v) + relief.v + s.plateau(i, plateaus)
	s.prepareErosion(i, height, relief, summit)
}

// shoreBlocks estimates the distance to the nearest sea, river or brook. Rivers
// and brooks follow the zeros of their fields, and brooks dry up in the foothills.
func (s *Surveyor) shoreBlocks(i int, continent, foothills float32) float32 {
	meander := s.plain[meanderField][i]
	sea := mul(continent+s.plain[coastField][i], coastBlocks)
	river := mul(abs(s.sloped[riverField].Value[i]+meander), riverBlocks) - riverHalfWidthBlocks
	brook := mul(abs(s.plain[brookField][i]-mul(meander, 3)), brookBlocks) - brookHalfWidthBlocks
	return lesser(lesser(sea, river), brook+mul(900, ramp(foothills, 0.45, 1)))
}

// mountain returns the height of a range, and how near a summit the place is.
// Ranges follow the zeros of one field, and the rivers' valleys divide them into massifs.
func (s *Surveyor) mountain(i int, belt sloped, ashore float32) (height sloped, summit float32) {
	massif := belt.ramp(0.21, 0.015).scaled(ashore)
	if massif.v == 0 {
		return sloped{}, 0
	}
	peaks := slopedAt(&s.sloped[peakField], i)
	flank := slopedAt(&s.sloped[riverField], i).abs().ramp(0.004, 0.5)
	// A flank that eased off towards its top would make a dome, so the field itself adds a point.
	flank = flank.plus(flank.times(slopedAt(&s.sloped[riverField], i).abs()).scaled(0.55))
	passes := massif.ramp(0.5, 1).times(peaks.ramp(-0.15, 0.5)).scaled(520)
	return massif.times(flank).times(peaks.scaled(620).raised(1_700)).plus(passes), mul(flank.v, massif.v)
}

// lowland returns the height above the sea of the plain that hills stand on, or of the bed beneath water.
func lowland(form *landform, patch, reliefBlocks float32) float32 {
	shore := form.shoreBlocks
	if shore < 0 {
		depth := lesser(mul(54, shore)/(shore-170), world.SeaLevel-SeaBedY)
		return mul(patch, lesser(mul(depth, 0.3), 2)) - depth
	}
	rise := shore / (shore + 90)
	bumps := mul(patch, 3.4+lesser(mul(reliefBlocks, 0.012), 7))
	return mul(rise, bumps+12-mul(form.marsh, 11.6))
}

// terraces are the steps of a plateau: the field's value at the foot of each
// cliff, its height, and the height of the scree that leans on it.
var terraces = [...]struct{ foot, cliffBlocks, screeBlocks float32 }{{0.1, 38, 20}, {0.3, 30, 14}, {0.47, 24, 8}}

// plateau returns the height of cliff-edged tablelands, which stop short of water.
func (s *Surveyor) plateau(i int, share float32) (height float32) {
	const cliffWidth, screeWidth = 0.02, 0.11
	form := &s.forms[i]
	form.cliff = 0
	if share == 0 {
		return 0
	}
	field := s.plain[plateauField][i] + mul(s.plain[patchField][i], 0.02)
	field = lesser(field, mul(form.shoreBlocks, 1.7/plateauBlocks))
	for _, t := range &terraces {
		height += mul(t.cliffBlocks, ramp(field, t.foot, t.foot+cliffWidth)) + mul(t.screeBlocks, ramp(field, t.foot-screeWidth, t.foot+cliffWidth))
		if field > t.foot && field < t.foot+cliffWidth {
			form.cliff = mul(share, mul(t.cliffBlocks, 1/(cliffWidth*plateauBlocks)))
		}
	}
	return mul(height, share)
}

// prepareErosion scales gullies to the relief, so that they never cut through it into the plain.
func (s *Surveyor) prepareErosion(i int, height float32, relief sloped, summit float32) {
	r := &s.relief
	strength, steepness := lesser(mul(relief.v, 1.0/fullErosionBlocks), 1), relief.steepness()+1e-6
	r.Value[i], r.SlopeX[i], r.SlopeZ[i] = height, relief.x, relief.z
	r.FlowX[i], r.FlowZ[i] = relief.x/steepness, relief.z/steepness
	r.Strength[i], r.Crest[i] = strength, lesser(mul(summit, 1.05), 1)-0.15
	free := lesser(steepness/(mul(strength, 0.55)+0.02), 1)
	r.Freedom[i] = mul(free, 2-free)
}

// belowCeiling squeezes the highest summits.
func belowCeiling(height float32) float32 {
	const room = summitCeilingY - summitKneeY
	if over := height - summitKneeY; over > 0 {
		return summitKneeY + mul(over, room)/(over+room)
	}
	return height
}
