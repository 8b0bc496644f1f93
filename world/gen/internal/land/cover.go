package land

import (
	"math"

	"github.com/yonder/yonder/world"
)

// Site is what the plan holds for one place.
type Site struct {
	Biome *Biome
	// HeightBlocks is the y of the ground's surface, or of the bed beneath water.
	HeightBlocks float32
	// Woods is the chance that a tree which could stand here does.
	Woods float32
	// Openness is 1 where caves may reach daylight, and 0 where they keep well below. No tree stands on an opening.
	Openness float32
	// Patch varies over tens of blocks, from about -0.7 to 0.7.
	Patch float32
	// Top lies on Soil, and that on Rock.
	Top, Soil, Rock world.Block
	Tint            world.Tint
}

// GroundY returns the y just above the highest block of the ground.
func (s *Site) GroundY() int32 { return int32(s.HeightBlocks + 0.5) }

// Submerged reports whether water lies on the ground.
func (s *Site) Submerged() bool { return s.GroundY() < world.SeaLevel }

// BandedRock, as a site's Rock, stands for level bands of coloured terracotta.
var BandedRock = world.MustBlock("terracotta")

var (
	stone     = world.MustBlock("stone")
	snow      = world.MustBlock("snow_block")
	gravel    = world.MustBlock("gravel")
	sandstone = world.MustBlock("sandstone")
	// strata are the beds of rock that show on mountain faces.
	strata = [8]world.Block{
		stone, world.MustBlock("andesite"), stone, world.MustBlock("tuff"),
		stone, stone, world.MustBlock("andesite"), world.MustBlock("tuff"),
	}
)

// lapsePerBlock is the warmth lost by climbing one block.
const lapsePerBlock = 1.0 / 3_000

// cover finishes a place after erosion: its height, biome, materials and woods.
func (s *Surveyor) cover(i int, site *Site) {
	form, patch := &s.forms[i], s.plain[patchField][i]
	ground := slopedAt(&s.relief.Sloped, i)
	height, steepness := belowCeiling(ground.v), ground.steepness()+form.cliff
	// Gullies hold snow and shelter trees, and ridges shed both.
	crest := mul(s.relief.Crest[i], s.relief.Strength[i])
	altitude := height - world.SeaLevel + mul(patch, 45) + mul(s.plain[groveField][i], 130)
	warmth := form.warmth - mul(height-world.SeaLevel, lapsePerBlock)
	aboveTrees := altitude + mul(crest, 120) - 330 - mul(form.warmth, 1_050)
	aboveSnow := altitude - mul(crest, 330) - mul(form.warmth-0.17, 4_100)

	biome := s.biomeAt(i, height, warmth, aboveTrees)
	*site = Site{Biome: biome, HeightBlocks: height, Patch: patch, Top: biome.top, Soil: biome.soil, Rock: biome.rock}
	site.Tint = world.TintOf(int(mul(warmth, 15)+0.5+patch), int(mul(form.wetness, 15)+0.5+mul(patch, 1.5)))
	if patch > biome.patchAbove {
		site.Top = biome.patch
	}
	if site.Rock == stone {
		site.Rock = strata[int(mul(height+mul(s.plain[plateauField][i], 150)+1_000, 1.0/70))&7]
	}
	holds := 1.12 + mul(patch, 0.2) - lesser(mul(greater(aboveTrees, 0), 1.0/750), 1.5)
	snowHolds := 1.15 + lesser(mul(aboveSnow, 1.0/1_500), 0.6)
	switch {
	case site.Submerged():
		return
	case aboveSnow > 0 && steepness < snowHolds:
		site.Top, site.Soil = snow, snow
	case steepness > holds || biome == &badlands && steepness > 0.5:
		site.Top, site.Soil, site.Biome = site.Rock, site.Rock, &crags
		if steepness < 0.8 && biome == &alpine {
			site.Top = gravel
		}
	case steepness > 0.8:
		site.Soil = site.Rock
	}
	s.wood(i, site, mul(ramp(steepness, 1.25, 0.95), ramp(aboveTrees, 0, -220)))
}

// wood sets where trees stand, and opens caves in the widest clearings.
func (s *Surveyor) wood(i int, site *Site, room float32) {
	grove, biome := s.plain[groveField][i]+mul(site.Patch, 0.12), site.Biome
	site.Openness = mul(ramp(grove, -0.3, -0.38), ramp(site.HeightBlocks, world.SeaLevel+10, world.SeaLevel+22))
	if site.Openness == 0 {
		thick := ramp(grove, biome.groveAbove-0.06, biome.groveAbove+0.06)
		site.Woods = mul(room, biome.loneTrees+mul(thick, biome.groveTrees-biome.loneTrees))
	}
}

// biomeAt picks a biome. Patch noise frays every border, so that neighbours mingle.
func (s *Surveyor) biomeAt(i int, height, warmth, aboveTrees float32) *Biome {
	form, patch, variety := &s.forms[i], s.plain[patchField][i], s.plain[varietyField][i]
	fray := mul(patch, 0.03)
	switch {
	case height < world.SeaLevel-0.5:
		return waterBiome(form, warmth+fray)
	case form.marsh+mul(patch, 0.3) > 0.6:
		return &swamp
	case height < world.SeaLevel+1.6+patch+mul(variety, 3):
		return shoreBiome(warmth + fray)
	case aboveTrees > 0:
		return &alpine
	case form.mesa+mul(patch, 0.2) > 0.35:
		return &badlands
	}
	choices := &climateBiomes[band(warmth+fray, &warmthBands)][band(form.wetness-fray, &wetnessBands)]
	if variety+mul(patch, 0.15) > 0.22 {
		return choices[1]
	}
	return choices[0]
}

func waterBiome(form *landform, warmth float32) *Biome {
	switch {
	case form.marsh > 0.6:
		return &swampPool
	case form.shoreBlocks >= -riverHalfWidthBlocks:
		return &shallows
	case warmth > 0.72:
		return &warmOcean
	}
	return &ocean
}

func shoreBiome(warmth float32) *Biome {
	switch {
	case warmth < 0.33:
		return &shingle
	case warmth > 0.68:
		return &palmBeach
	}
	return &beach
}

// band counts the limits that v is above, with no branch to mispredict.
func band(v float32, limits *[4]float32) (count uint32) {
	for _, limit := range limits {
		count += math.Float32bits(limit-v) >> 31
	}
	return count
}
