// Package land is the world's ground plan: for any x and z it gives the height
// of the ground, its climate and what covers it. It knows nothing of chunks or
// levels. Each place is worked out alone, so any two batches agree where they meet.
package land

import "github.com/yonder/yonder/world/internal/noise"

// The fields of noise that need no slopes.
const (
	continentField = iota
	coastField
	meanderField
	brookField
	ruggedField
	plateauField
	warmthField
	wetnessField
	varietyField
	groveField
	patchField
	plainFieldCount
)

// The fields whose slopes steer erosion.
const (
	rangeField = iota
	riverField
	peakField
	hillField
	slopedFieldCount
)

// octaves lists a field's wavelengths in blocks, each with its amplitude. The
// wavelengths share no small ratio, so that their lattices never line up.
type octaves []struct {
	wavelengthBlocks int32
	amplitude        float32
}

var plainOctaves = [plainFieldCount]octaves{
	continentField: {{110_000, 1}, {41_000, 0.45}},
	coastField:     {{15_000, 0.22}, {5_300, 0.1}, {1_900, 0.045}, {610, 0.016}, {190, 0.005}},
	meanderField:   {{1_050, 0.042}, {370, 0.014}},
	brookField:     {{3_300, 1}},
	ruggedField:    {{6_100, 1}},
	plateauField:   {{930, 1}, {310, 0.36}, {83, 0.08}},
	warmthField:    {{27_000, 0.58}, {6_700, 0.2}},
	wetnessField:   {{13_000, 0.52}, {3_100, 0.3}},
	varietyField:   {{1_700, 1}},
	groveField:     {{770, 0.9}, {230, 0.45}},
	patchField:     {{97, 0.8}, {31, 0.45}, {11, 0.16}},
}

var slopedOctaves = [slopedFieldCount]octaves{
	rangeField: {{67_000, 1}, {23_000, 0.3}},
	riverField: {{10_500, 1}, {4_300, 0.2}},
	peakField:  {{8_900, 1}},
	hillField:  {{1_500, 1}, {560, 0.36}, {210, 0.1}},
}

var gullyOctaves = octaves{{2_100, 1}, {990, 1}, {470, 0.95}, {220, 0.85}, {103, 0.75}, {47, 0.6}}

func (o octaves) layers() []noise.Layer {
	layers := make([]noise.Layer, len(o))
	for i, octave := range o {
		layers[i] = noise.Layer{WavelengthBlocks: octave.wavelengthBlocks, Amplitude: octave.amplitude}
	}
	return layers
}

// Plan is the land of one seed. It is immutable.
type Plan struct {
	plain   [plainFieldCount]noise.Fractal
	sloped  [slopedFieldCount]noise.Fractal
	gullies noise.Erosion
}

// NewPlan returns the land of a seed.
func NewPlan(seed noise.Seed) *Plan {
	plan := &Plan{gullies: noise.NewErosion(seed.At(0, 0), gullyOctaves.layers())}
	for field, o := range plainOctaves {
		plan.plain[field] = noise.NewFractal(seed.At(1, int32(field)), o.layers())
	}
	for field, o := range slopedOctaves {
		plan.sloped[field] = noise.NewFractal(seed.At(2, int32(field)), o.layers())
	}
	return plan
}

// batchPoints is how many places are worked on at once: few enough for all their rows to stay in the L1 cache.
const batchPoints = 200

// Surveyor reads a Plan. It belongs to one goroutine.
type Surveyor struct {
	plan   *Plan
	plain  [plainFieldCount][batchPoints]float32
	sloped [slopedFieldCount]noise.Sloped
	relief noise.Relief
	forms  [batchPoints]landform
}

// NewSurveyor returns a surveyor of the plan.
func (p *Plan) NewSurveyor() *Surveyor {
	row := func() []float32 { return make([]float32, batchPoints) }
	rows := func() noise.Sloped { return noise.Sloped{Value: row(), SlopeX: row(), SlopeZ: row()} }
	s := &Surveyor{plan: p}
	s.relief = noise.Relief{Sloped: rows(), FlowX: row(), FlowZ: row(), Freedom: row(), Crest: row(), Strength: row()}
	for field := range s.sloped {
		s.sloped[field] = rows()
	}
	return s
}

// Survey describes each of the points in sites.
func (s *Surveyor) Survey(points noise.Points, sites []Site) {
	for start := 0; start < len(points.X); start += batchPoints {
		end := min(start+batchPoints, len(points.X))
		batch := points
		batch.X, batch.Z = points.X[start:end], points.Z[start:end]
		s.surveyBatch(&batch, sites[start:end])
	}
}

func (s *Surveyor) surveyBatch(points *noise.Points, sites []Site) {
	for field := range s.plain {
		s.plan.plain[field].Sample(points, s.plain[field][:])
	}
	for field := range s.sloped {
		s.plan.sloped[field].SampleSloped(points, s.sloped[field])
	}
	var strongest float32
	for i := range sites {
		s.shape(i)
		strongest = greater(strongest, s.relief.Strength[i])
	}
	if strongest > 0 { // Erosion of no strength changes nothing, and the sea has none.
		s.plan.gullies.Cut(points, &s.relief)
	}
	for i := range sites {
		s.cover(i, &sites[i])
	}
}
