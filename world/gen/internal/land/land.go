// Package land is the world's ground plan: for any x and z it gives the height
// of the ground, its climate and what covers it. It knows nothing of chunks or
// levels. Each place is worked out alone, so any two batches agree where they meet.
//
// This package holds the fields of noise and the biomes. The arithmetic between
// the two is in internal/formulas, from which its kernels are generated.
package land

import "github.com/yonder/yonder/world/internal/noise"

//go:generate go run ./internal/formulas -out kernels_amd64.s -pkg land

// octaves lists a field's wavelengths in blocks, each with its amplitude. The
// wavelengths share no small ratio, so that their lattices never line up.
type octaves []struct {
	wavelengthBlocks int32
	amplitude        float32
}

func (o octaves) layers() []noise.Layer {
	layers := make([]noise.Layer, len(o))
	for i, octave := range o {
		layers[i] = noise.Layer{WavelengthBlocks: octave.wavelengthBlocks, Amplitude: octave.amplitude}
	}
	return layers
}

// Sampler reads the land of one seed. It belongs to one goroutine.
type Sampler struct {
	batch       *batch // On its own, it is aligned for vectors.
	plain       []plainField
	sloped      []slopedField
	gullies     noise.Erosion
	heightfield noise.Heightfield
	blend       *blend // Nil unless the land surrounds imported land.
}

type plainField struct {
	noise.Fractal
	row []float32
}

type slopedField struct {
	noise.Fractal
	rows noise.Sloped
}

const batchPoints = len(batch{}.height)

// NewSampler returns a sampler of a seed's land.
func NewSampler(seed noise.Seed) *Sampler {
	b := new(batch)
	s := &Sampler{batch: b}
	plain := func(row *[batchPoints]float32, o octaves) {
		s.plain = append(s.plain, plainField{noise.NewFractal(seed.At(1, int32(len(s.plain))), o.layers()), row[:]})
	}
	plain(&b.continent, octaves{{110_000, 1}, {41_000, 0.45}})
	plain(&b.coast, octaves{{15_000, 0.22}, {5_300, 0.1}, {1_900, 0.045}, {610, 0.016}, {190, 0.005}})
	plain(&b.meander, octaves{{1_050, 0.06}, {370, 0.018}})
	plain(&b.brook, octaves{{3_300, 1}})
	plain(&b.rugged, octaves{{6_100, 1}})
	plain(&b.plateau, octaves{{930, 1}, {310, 0.36}, {83, 0.08}})
	plain(&b.warmth, octaves{{27_000, 0.58}, {6_700, 0.2}})
	plain(&b.wetness, octaves{{17_000, 0.56}, {3_100, 0.26}})
	plain(&b.variety, octaves{{1_700, 1}})
	plain(&b.grove, octaves{{770, 0.9}, {230, 0.45}})
	plain(&b.patch, octaves{{97, 0.85}, {29, 0.35}})
	plain(&b.knolls, octaves{{47, 1}, {19, 0.42}, {8, 0.12}})

	sloped := func(value, x, z *[batchPoints]float32, o octaves) {
		rows := noise.Sloped{Value: value[:], SlopeX: x[:], SlopeZ: z[:]}
		s.sloped = append(s.sloped, slopedField{noise.NewFractal(seed.At(2, int32(len(s.sloped))), o.layers()), rows})
	}
	sloped(&b.belt, &b.beltX, &b.beltZ, octaves{{59_000, 1}, {23_000, 0.3}})
	sloped(&b.river, &b.riverX, &b.riverZ, octaves{{8_300, 1}, {3_700, 0.16}})
	sloped(&b.peaks, &b.peaksX, &b.peaksZ, octaves{{8_900, 0.8}, {3_300, 0.6}})
	sloped(&b.hills, &b.hillsX, &b.hillsZ, octaves{{1_500, 1}, {560, 0.36}, {210, 0.1}})

	s.gullies = noise.NewErosion(seed.At(0, 0), octaves{{2_300, 1.2}, {1_090, 1.2}, {510, 1.1}, {240, 1}, {113, 0.9}, {53, 0.7}}.layers())
	s.heightfield = noise.Heightfield{
		Sloped: noise.Sloped{Value: b.height[:], SlopeX: b.heightX[:], SlopeZ: b.heightZ[:]},
		FlowX:  b.flowX[:], FlowZ: b.flowZ[:], Freedom: b.freedom[:], Crest: b.crest[:], Strength: b.strength[:], Reach: b.reach[:],
	}
	return s
}

// Sample describes each of the points in sites. Points that are far apart get
// less detail: none of the smallest bumps, and fewer tints.
func (s *Sampler) Sample(points noise.Points, spacingBlocks int32, sites []Site) {
	// Waves of keptBlocks and more place woods, crags and shores, whose shares of the land would change without them.
	const keptBlocks, sparseBlocks = 90, 64
	points.FinestBlocks, s.batch.tintStep = min(2*spacingBlocks, keptBlocks), 1
	if spacingBlocks >= sparseBlocks {
		s.batch.tintStep = 2
	}
	x, z := points.X, points.Z
	for start := 0; start < len(x); start += batchPoints {
		end := min(start+batchPoints, len(x))
		points.X, points.Z = x[start:end], z[start:end]
		points.Measure()
		s.sampleBatch(&points, spacingBlocks, sites[start:end])
	}
}

func (s *Sampler) sampleBatch(points *noise.Points, spacingBlocks int32, sites []Site) {
	for _, field := range s.plain {
		field.Sample(points, field.row)
	}
	for i := range s.sloped {
		s.sloped[i].SampleSloped(points, s.sloped[i].rows)
	}
	s.batch.shape(points.SIMD, len(sites))
	s.gullies.Cut(points, &s.heightfield)
	if s.blend != nil {
		s.blend.shape(s.batch, points, spacingBlocks)
	}
	s.batch.cover(points.SIMD, len(sites))
	for i := range sites {
		s.batch.describe(i, &sites[i])
	}
	for i := 0; s.blend != nil && i < len(sites); i++ {
		s.blend.cover(s.batch, i, &sites[i])
	}
}
