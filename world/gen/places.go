package gen

import (
	"github.com/yonder/yonder/world/gen/internal/land"
	"github.com/yonder/yonder/world/internal/noise"
)

// maxPlaces is enough for a column with the sites of its trees.
const maxPlaces = 1_600

// places is a list of places to survey together.
type places struct {
	// x and z count blocks from the origin. They come first, to be aligned for vectors.
	x, z             [maxPlaces]int32
	sampler          *land.Sampler
	simd             bool
	originX, originZ int32
	count            int
	sites            [maxPlaces]land.Site
}

func (g *Generator) newPlaces() *places {
	p := &places{sampler: land.NewSampler(g.landSeed), simd: g.simd}
	if g.field != nil {
		p.sampler.Surround(g.field, g.ocean)
	}
	return p
}

// start empties the list.
func (p *places) start(originX, originZ int32) { p.originX, p.originZ, p.count = originX, originZ, 0 }

func (p *places) add(x, z int32) {
	p.x[p.count], p.z[p.count] = x, z
	p.count++
}

// addSquare adds the places of a column's stacks, which start at first along both axes.
func (p *places) addSquare(first, step int32) {
	xs, zs := (*[stackCount]int32)(p.x[p.count:]), (*[stackCount]int32)(p.z[p.count:])
	for row := range int32(side) {
		for i := range int32(side) {
			xs[row*side+i], zs[row*side+i] = first+i*step, first+row*step
		}
	}
	p.count += stackCount
}

// survey returns a site for each place, in the detail that suits their spacing. The sites last until the next survey.
func (p *places) survey(spacingBlocks int32) []land.Site {
	points := noise.Points{SIMD: p.simd, OriginX: p.originX, OriginZ: p.originZ, X: p.x[:p.count], Z: p.z[:p.count]}
	p.sampler.Sample(points, spacingBlocks, p.sites[:p.count])
	return p.sites[:p.count]
}
