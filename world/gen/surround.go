package gen

import (
	"cmp"
	"slices"

	"github.com/yonder/yonder/world/gen/internal/land"
	"github.com/yonder/yonder/world/internal/noise"
	"github.com/yonder/yonder/world/internal/outline"
)

// Around returns the terrain bent to meet the outline of imported land, or with
// ocean set an island of it, and how far out the bending reaches. It is for the package surround, which others should use.
func (g *Generator) Around(o *outline.Outline, ocean bool) (around *Generator, reachBlocks int32) {
	margins, p := make([]float32, len(o.Edges)), g.newPlaces()
	// A mountain just beyond the edge needs room too, though less than one upon it.
	const asideBlocks, asideShare = 256, 0.6
	for _, probe := range [...]struct {
		x, z  int32
		share float32
	}{{0, 0, 1}, {asideBlocks, 0, asideShare}, {-asideBlocks, 0, asideShare}, {0, asideBlocks, asideShare}, {0, -asideBlocks, asideShare}} {
		p.surveyEdges(o.Edges, probe.x, probe.z, func(i int, site *land.Site) {
			if ocean {
				site.HeightBlocks = land.OceanBedY
			}
			margins[i] = max(margins[i], land.MarginBlocks(noise.Mul(probe.share, site.HeightBlocks-float32(middleOf(&o.Edges[i]).Y))))
		})
	}
	around = new(*g)
	around.field, around.ocean = outline.NewField(o, margins), ocean
	return around, int32(land.ReachBlocks(around.field))
}

func middleOf(e *outline.Edge) outline.Spot { return e.Spots[outline.ChunkBlocks/2] }

// surveyEdges visits the terrain's own land at the middle of each edge, moved by x and z.
func (p *places) surveyEdges(edges []outline.Edge, asideX, asideZ int32, visit func(edge int, site *land.Site)) {
	// A survey counts from one origin, so it takes only the edges near that.
	const sparseBlocks, mostBlocks = 32, 1 << 16
	for first := 0; first < len(edges); first += p.count {
		p.start(edges[first].X, edges[first].Z)
		for i := first; i < len(edges) && p.count < maxPlaces; i++ {
			x, z := edges[i].Place(outline.ChunkBlocks / 2)
			if x, z = x-p.originX, z-p.originZ; max(x, -x, z, -z) > mostBlocks {
				break
			}
			p.add(x+asideX, z+asideZ)
		}
		sites := p.survey(sparseBlocks)
		for i := range sites {
			visit(first+i, &sites[i])
		}
	}
}

// SeedAround returns a seed whose land is like the outline's where that lies,
// and has mountains in sight of it. It is for the package surround.
func SeedAround(o *outline.Outline) int64 {
	const seeds, finalists, mostEdges = 6_000, 300, 40
	var edges []outline.Edge
	for i := range min(mostEdges, len(o.Edges)) {
		edges = append(edges, o.Edges[i*len(o.Edges)/min(mostEdges, len(o.Edges))])
	}
	type candidate struct {
		seed int64
		cost float32
	}
	p, candidates := &places{simd: noise.HasSIMD()}, make([]candidate, seeds)
	use := func(seed int64) { p.sampler = land.NewSampler(landSeedOf(seed)) }
	cheapest := func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) }
	for i := range candidates {
		use(int64(i))
		candidates[i] = candidate{int64(i), p.mismatch(edges)}
	}
	slices.SortStableFunc(candidates, cheapest)
	for i := range candidates[:finalists] {
		use(candidates[i].seed)
		candidates[i].cost += p.dullness(edges[0].X, edges[0].Z)
	}
	return slices.MinFunc(candidates[:finalists], cheapest).seed
}

// mismatch is the mean difference from the edges, counted as blocks of height.
func (p *places) mismatch(edges []outline.Edge) (cost float32) {
	const coastBlocks, warmthBlocks, wetnessBlocks = 25, 5, 2
	p.surveyEdges(edges, 0, 0, func(i int, site *land.Site) {
		spot := middleOf(&edges[i])
		height, warmth, wetness := site.GroundY()-int32(spot.Y), int32(site.Tint>>4)-int32(spot.Tint>>4), int32(site.Tint&15)-int32(spot.Tint&15)
		cost += float32(max(height, -height) + warmthBlocks*max(warmth, -warmth) + wetnessBlocks*max(wetness, -wetness))
		if site.Submerged() != spot.Wet {
			cost += coastBlocks
		}
	})
	return cost / float32(len(edges))
}

// dullness is least for country with a high range in sight but not overhead, and some water.
func (p *places) dullness(x, z int32) float32 {
	const steps, stepBlocks, fineSummitY, gentleY = 10, 700, 2_200, 250
	p.start(x, z)
	for i := range int32((2*steps + 1) * (2*steps + 1)) {
		p.add((i%(2*steps+1)-steps)*stepBlocks, (i/(2*steps+1)-steps)*stepBlocks)
	}
	var summit, nearSummit, water float32
	for i, site := range p.survey(stepBlocks) {
		if max(p.x[i], -p.x[i], p.z[i], -p.z[i]) <= 2*stepBlocks {
			nearSummit = max(nearSummit, site.HeightBlocks)
		}
		if summit = max(summit, site.HeightBlocks); site.Submerged() {
			water++
		}
	}
	water = water/float32(p.count) - 0.2
	return noise.Mul(80, max(1-summit/fineSummitY, 0)) + noise.Mul(25, max(water, -water)) + noise.Mul(0.06, max(nearSummit-gentleY, 0))
}
