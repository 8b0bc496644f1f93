package land

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/noise"
)

// Site is what the land holds at one place.
type Site struct {
	// HeightBlocks is the y of the ground's surface, or of the bed beneath water.
	HeightBlocks float32
	// Woods is the chance that a tree which could stand here does.
	Woods float32
	// Fringe is spread evenly over a grove, from 0 at its heart to 1 at its edge, and is more outside it.
	Fringe float32
	// Openness is 1 where caves may reach daylight, and 0 where they keep well below. No tree stands on an opening.
	Openness float32
	// Patch varies over tens of blocks, and Knolls over a few, each from about -0.7 to 0.7.
	Patch, Knolls float32
	// Top lies on Soil, and that on Rock.
	Top, Soil, Rock world.Block
	Tint            world.Tint

	zone uint8

	// The rest are set only beside imported land. The ground lies SunkBlocks below
	// HeightBlocks, and is then dry at any height. Icy lays ice on water, and snow on the rest.
	SunkBlocks int16
	Icy        bool
	edge       *Biome
}

// Biome returns the kind of country that the site is in.
func (s *Site) Biome() *Biome {
	if s.edge != nil {
		return s.edge
	}
	return zoneBiomes[s.zone]
}

// GroundY returns the y just above the highest block of the ground.
func (s *Site) GroundY() int32 { return int32(s.HeightBlocks+0.5) - int32(s.SunkBlocks) }

// Submerged reports whether water lies on the ground.
func (s *Site) Submerged() bool { return int32(s.HeightBlocks+0.5) < world.SeaLevel }

// BandedRock, as a site's Rock, stands for level bands of coloured terracotta.
var BandedRock = world.MustBlock("terracotta")

var (
	stone  = world.MustBlock("stone")
	snow   = world.MustBlock("snow_block")
	gravel = world.MustBlock("gravel")
	// strata are the beds of rock that show on mountain faces.
	strata = [8]world.Block(blocks("stone", "andesite", "stone", "tuff", "stone", "stone", "andesite", "stone"))
)

// describe gives one place of a finished batch its blocks and its woods.
func (b *batch) describe(i int, site *Site) {
	biome := zoneBiomes[b.zone[i]]
	top, soil, rock := biome.top, biome.soil, biome.rock
	if b.patch[i] > biome.patchAbove {
		top = biome.patch
	}
	if rock == stone {
		rock = strata[b.stratum[i]&7]
	}
	switch b.surface[i] {
	case soilSurface:
	case thinSurface:
		soil = rock
	case snowSurface:
		top, soil = snow, snow
	case screeSurface:
		top, soil = gravel, rock
	case rockSurface:
		top, soil = rock, rock
	}
	site.Top, site.Soil, site.Rock, site.Tint, site.zone = top, soil, rock, world.Tint(b.tint[i]), uint8(b.zone[i])
	site.HeightBlocks, site.Patch, site.Knolls, site.Openness = b.height[i], b.patch[i], b.knolls[i], b.openness[i]
	site.Fringe = b.groveRank[i] / biome.wooded
	site.Woods = 0
	if site.Openness == 0 {
		site.Woods = noise.Mul(b.room[i], biome.treeChance(site.Fringe))
	}
}

// treeChance thins a grove out to lone trees across its edge.
func (b *Biome) treeChance(fringe float32) float32 {
	const inner, outer = 0.92, 1.08
	switch {
	case fringe <= inner:
		return b.groveTrees
	case fringe >= outer:
		return b.loneTrees
	}
	return b.groveTrees + noise.Mul(noise.Mul(fringe-inner, 1/(outer-inner)), b.loneTrees-b.groveTrees)
}
