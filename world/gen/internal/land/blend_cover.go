package land

import (
	"sync"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/flora"
	"github.com/yonder/yonder/world/internal/noise"
	"github.com/yonder/yonder/world/internal/outline"
)

const (
	// The imported land's woods, snow and ice run on for about half of woodsBlocks, and its bare patches for half of patchBlocks.
	woodsBlocks, patchBlocks = 260, 32
	// No trunk stands this close to the land, where its crown would be cut off.
	clearBlocks = 2
)

var (
	grass, dirt = world.MustBlock("grass_block"), world.MustBlock("dirt")
	// fertile holds the grounds that bear trees, and widespread the bare ones that cover whole biomes.
	fertile    = setOf("grass_block", "podzol", "moss_block", "mud", "coarse_dirt", "dirt")
	widespread = setOf("grass_block", "podzol", "mycelium", "red_sand", "terracotta", "snow_block", "mud")
)

func setOf(names ...string) map[world.Block]bool {
	set := map[world.Block]bool{}
	for _, block := range blocks(names...) {
		set[block] = true
	}
	return set
}

// edgeWoods holds the biomes that carry on imported woods, by their leaves. Air stands for any others.
var edgeWoods = sync.OnceValue(func() map[world.Block]*Biome {
	young := flora.Young()
	oak, birch := young["oak_leaves"], young["birch_leaves"]
	woods := map[world.Block]*Biome{}
	for leaves, trees := range map[string][]*flora.Species{
		"air": {oak, oak, oak, oak, oak, birch, flora.Oak}, "birch_leaves": {birch, birch, birch, oak},
		"dark_oak_leaves": {young["dark_oak_leaves"], young["dark_oak_leaves"], young["dark_oak_leaves"], oak},
		"spruce_leaves":   {young["spruce_leaves"], young["spruce_leaves"], flora.Fir},
		"jungle_leaves":   {flora.JungleTree, flora.JungleTree, flora.Kapok, oak},
		"acacia_leaves":   {flora.Acacia}, "cherry_leaves": {flora.Cherry}, "mangrove_leaves": {flora.Willow},
	} {
		woods[world.MustBlock(leaves)] = new(grassy("edge").littered(0, flora.Bush).flowering("poppy", "dandelion").treed(mostly, 1, 0, trees...))
	}
	return woods
})

// cover carries the imported land's own ground and woods a little way out, to a frayed border.
func (bl *blend) cover(b *batch, i int, site *Site) {
	p := &bl.places[i]
	site.SunkBlocks, site.Icy, site.edge = 0, false, nil
	if !p.inReach {
		return
	}
	if bl.rimBlocks > 0 {
		bl.sink(p, site)
	}
	border := min(max(0.5+noise.Mul(0.55, b.patch[i])+noise.Mul(0.3, b.knolls[i]), 0.05), 0.95)
	if outline.Ramp(p.stretchedBlocks, 0, woodsBlocks) > border {
		return
	}
	beside := outline.Ramp(p.DistanceBlocks, 0, patchBlocks) < border
	// Outside the frozen biomes snow lies only on hilltops, and must not run down into the valleys.
	const frozen, snowLineBlocks = 0.15, 3
	site.Icy = p.Look.Icy && (p.Values[outline.Warmth] < frozen || site.HeightBlocks > p.Values[outline.Height]-snowLineBlocks)
	if beside {
		site.Tint = p.tint
	}
	if site.Submerged() {
		if site.Icy = site.Icy || p.Look.Top == snow; beside && p.Look.Wet {
			site.Top, site.Soil = p.Look.Top, p.Look.Top
		}
		return
	}
	switch inland := site.zone >= firstClimateZone; {
	case !p.Look.Wet && (beside || inland && widespread[p.Look.Top]):
		site.Top = p.Look.Top
	case site.Top == snow && inland:
		site.Top, site.Icy = grass, true
	}
	// Farther out the snow is the terrain's own kind, which keeps slopes white.
	if site.plant(p, border); site.Icy && !beside {
		site.Top, site.Soil, site.Icy = snow, snow, false
	}
}

// plant gives a site the soil of its top, and as much shade as the imported land has.
func (s *Site) plant(p *blended, rank float32) {
	const twoPlotsArea = 128 // See shadedShare.
	if !fertile[s.Top] {
		if s.Top != s.Biome().top {
			s.Soil, s.Woods, s.zone = s.Top, 0, beachZone
		}
		return
	}
	if s.edge = edgeWoods()[p.Leaves]; s.edge == nil {
		s.edge = edgeWoods()[world.Air]
	}
	s.Soil, s.Fringe, s.Woods = dirt, rank, 0
	if p.DistanceBlocks >= clearBlocks && s.Openness == 0 {
		s.Woods = min(noise.Mul(twoPlotsArea, 1-noise.Sqrt(max(1-p.Values[outline.Canopy], 0)))/s.edge.Trees.CrownArea, 1)
	}
}

// sink lowers the ground beside sunken land, and keeps the sea out of the hollow.
func (bl *blend) sink(p *blended, site *Site) {
	depth := noise.Mul(float32(bl.SunkBlocks), 1-outline.Ramp(p.stretchedBlocks, 0, bl.rimBlocks))
	if depth > 0 {
		// The ground is rounded once, or two sets of steps would cross.
		const positive = -world.MinY
		site.HeightBlocks = max(site.HeightBlocks, world.SeaLevel)
		site.SunkBlocks = int16(site.GroundY() - (int32(site.HeightBlocks-depth+positive+0.5) - positive))
	}
}
