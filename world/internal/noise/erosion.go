package noise

const (
	// gulliesPerCell is the number of gullies across a lattice cell. More makes
	// them longer and straighter, and more distorted where the slope turns.
	gulliesPerCell = 0.9
	// gullyDepth is a crest's height at full strength, as a share of the gullies' spacing.
	gullyDepth = 0.2
	// flankSlope is the slope of a gully's side that follows from that depth.
	flankSlope = -gullyDepth * 0.55 * 2 * 3.1416
	// Gullies closer than broadBlocks count less towards the slopes, which would else change from cell to cell of a far chunk.
	broadBlocks = 300
	// flowTurn is how far a flank turns a flow of length one.
	flowTurn = -0.9
)

// Heightfield is the ground that Erosion works on. Each field is a row with one value a point.
type Heightfield struct {
	// Sloped holds the height and its slopes.
	Sloped
	// FlowX and FlowZ point uphill. They start with length one.
	FlowX, FlowZ []float32
	// Freedom, from 0 to 1, is how much gullies may shape a place. It must start
	// at 0 wherever the flow turns sharply: on summits, saddles and valley floors.
	Freedom []float32
	// Crest is what a place without freedom is: 1 a summit, -1 a hollow. It ends
	// high along ridges and low along the beds of gullies.
	Crest []float32
	// Strength scales the gullies; 1 suits slopes of about 45 degrees.
	Strength []float32
	// Reach is the distance in blocks over which the flow keeps its direction. Gullies
	// much farther apart than that would be twisted into spikes, and are left out.
	Reach []float32
}

// Erosion cuts branching gullies into a slope, one point at a time and with no
// simulation. Each octave is a wave whose ridges run downhill. Its flanks turn
// the flow that the next octave follows, and its ridges and beds are kept clear
// of finer ones, which leaves them sharp. It is immutable.
type Erosion struct {
	octaves []octave
}

// NewErosion returns an erosion with one octave a layer. A layer's wavelength
// is the spacing of its gullies, and its amplitude scales their depth.
func NewErosion(seed Seed, layers []Layer) Erosion {
	var e Erosion
	for i, layer := range layers {
		o := newOctave(seed.With(int64(i)), int32(Mul(float32(layer.WavelengthBlocks), gulliesPerCell)), 0)
		o.amplitude = layer.Amplitude
		e.octaves = append(e.octaves, o)
	}
	return e
}

// Cut erodes the heightfield at each point. It pays no heed to FinestBlocks, so
// that steep ground is as common in a sparse batch as in a dense one.
func (e Erosion) Cut(p *Points, r *Heightfield) {
	var longest float32
	for i, reach := range r.Reach[:len(p.X)] {
		if reach > longest && r.Strength[i] > 0 {
			longest = reach
		}
	}
	for i := range e.octaves {
		o := &e.octaves[i]
		gripScale := 2 / float32(o.wavelengthBlocks)
		if Mul(longest, gripScale) <= 1 {
			continue
		}
		args := erodeArgs{
			height: r.Value, slopeX: r.SlopeX, slopeZ: r.SlopeZ,
			flowX: r.FlowX, flowZ: r.FlowZ, freedom: r.Freedom, crest: r.Crest, strength: r.Strength, reach: r.Reach,
			angleScale: gulliesPerCell * (1 << 28),
			gripScale:  gripScale,
			depth:      Mul(Mul(float32(o.wavelengthBlocks), gullyDepth/gulliesPerCell), o.amplitude),
			steepness:  Mul(Mul(flankSlope, o.amplitude), min(float32(o.wavelengthBlocks)/broadBlocks, 1)),
			turn:       flowTurn,
		}
		o.place(p, &args.latticeArgs)
		args.erode(p.SIMD, len(p.X))
	}
}
