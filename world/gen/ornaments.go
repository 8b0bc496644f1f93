package gen

import (
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/land"
	"github.com/yonder/yonder/world/internal/noise"
)

// ornament is what adorns the cave floors and ceilings beneath a place.
type ornament uint8

const (
	bareCave ornament = iota
	mossyCave
	fernyCave
	glowingVines
	drippingCave
	smallSpikes
	greatSpikes
	glowingRock
	crystalBed
	crystals
)

// lining is the block that replaces a floor or a ceiling, then those that grow
// out of it, one after another. It has at most caveMargin blocks.
type lining []world.Cell

func newLining(names string) (l lining) {
	for name := range strings.FieldsSeq(names) {
		l = append(l, tinted(world.MustBlock(name), world.MildTint))
	}
	return l
}

// poolLight is set in the bed of a pool, which would else be black.
var poolLight = world.MustBlock("sea_lantern").Cell()

var ornaments = [...]struct{ floor, ceiling lining }{
	mossyCave:    {newLining("moss_block"), newLining("moss_block")},
	fernyCave:    {newLining("moss_block fern"), newLining("moss_block")},
	glowingVines: {newLining("moss_block"), newLining("moss_block cave_vines cave_vines cave_vines")},
	drippingCave: {newLining("dripstone_block"), newLining("dripstone_block")},
	smallSpikes:  {newLining("dripstone_block pointed_dripstone"), newLining("dripstone_block dripstone_block")},
	greatSpikes: {
		newLining("dripstone_block dripstone_block dripstone_block pointed_dripstone"),
		newLining("dripstone_block dripstone_block dripstone_block dripstone_block"),
	},
	glowingRock: {nil, newLining("glowstone glowstone")},
	crystalBed:  {newLining("amethyst_block"), nil},
	crystals:    {newLining("amethyst_block amethyst_cluster"), nil},
}

// ornamentFor divides the caves into mossy and dripping stretches, with bare rock and beds of crystal between.
func ornamentFor(site *land.Site, chance noise.Seed) ornament {
	draw := chance.Unit(3)
	pick := func(rare, uncommon, usual ornament) ornament {
		switch {
		case draw < 0.035:
			return rare
		case draw < 0.12:
			return uncommon
		}
		return usual
	}
	switch {
	case draw > 0.994:
		return glowingRock
	case site.Patch > 0.1:
		return pick(glowingVines, fernyCave, mossyCave)
	case site.Patch < -0.2:
		return pick(greatSpikes, smallSpikes, drippingCave)
	case site.Knolls > 0.35:
		return pick(crystals, crystals, crystalBed)
	}
	return bareCave
}

// adorn lines the floors and ceilings of a stack whose ground ends at a cell.
func (c *caveStack) adorn(kind ornament, end int) {
	const bareBlocks = 8 // Ornaments keep out of the daylight.
	air, rock := c.cave&^c.pooled, layersBelow(end-bareBlocks)&^c.cave
	if kind == glowingRock {
		c.set((c.cave&c.pooled)>>1&rock, poolLight)
	}
	reached := air >> 1 & rock
	for _, cell := range ornaments[kind].floor {
		c.set(reached, cell)
		reached = reached << 1 & air
	}
	reached = air << 1 & rock
	for _, cell := range ornaments[kind].ceiling {
		c.set(reached, cell)
		reached = reached >> 1 & air
	}
}
