package noise

import "slices"

// Volume is one octave of 3D gradient noise. Its values stay within about ±Amplitude.
type Volume struct {
	Seed Seed
	// WavelengthBlocks is the lattice's spacing along x, y and z.
	WavelengthBlocks [3]int32
	Amplitude        float32
}

// position moves a coordinate so that it is positive, and the zeros of different volumes lie apart.
func (v Volume) position(axis int, coordinate int32) int64 {
	return int64(coordinate) + 1<<32 + int64(v.Seed.With(int64(axis))>>40)
}

// Box is a regular grid of places.
type Box struct {
	Origin     [3]int32
	Count      [3]int
	StepBlocks [3]int32
}

// axisSample is a place along one axis: its lattice cell, counted from the box's
// first, and the weights of the corners before and after it.
type axisSample struct {
	cell                  int
	before, after         float32
	beforeRamp, afterRamp float32 // The weights times the offset from each corner.
}

// Grid samples a Volume over a Box, one level plane at a time. Gradient noise
// is linear in its corners, so the grid blends them along x once a lattice
// line, along z once a lattice plane, and is left with four products a point.
// The zero value is ready for Start. It keeps its memory from box to box, and
// its lattice planes too while the boxes lie above one another.
type Grid struct {
	simd    bool
	volume  Volume
	box     Box
	first   [3]int32 // The lattice cell of the box's origin.
	samples [3][]axisSample
	// sheets holds the lattice planes last used, by the low bits of their index.
	sheets [8]sheet
	// lines holds a lattice plane's lines along x: their value, y gradient and z gradient.
	lines [3][]float32
}

// sheet is the noise on a lattice plane and its rate of change with height.
type sheet struct {
	index       int32
	known       bool
	value, rise []float32
}

// Start prepares to sample v over box.
func (g *Grid) Start(simd bool, v Volume, box Box) {
	moved := g.box
	moved.Origin[1] = box.Origin[1]
	sameColumn := v == g.volume && box == moved
	g.simd, g.volume, g.box = simd, v, box
	g.placeSamples(1)
	if sameColumn {
		return
	}
	g.placeSamples(0)
	g.placeSamples(2)
	for i := range g.sheets {
		g.sheets[i].known = false
	}
}

func (g *Grid) placeSamples(axis int) {
	wavelength, start := g.volume.WavelengthBlocks[axis], g.volume.position(axis, g.box.Origin[axis])
	g.first[axis] = int32(start / int64(wavelength))
	within, cell := int32(start%int64(wavelength)), 0
	g.samples[axis] = g.samples[axis][:0]
	for range g.box.Count[axis] {
		t := float32(within) / float32(wavelength)
		after := Mul(Mul(Mul(t, t), t), Mul(Mul(t, 6)-15, t)+10)
		g.samples[axis] = append(g.samples[axis], axisSample{cell, 1 - after, after, Mul(1-after, t), Mul(after, t-1)})
		for within += g.box.StepBlocks[axis]; within >= wavelength; within -= wavelength {
			cell++
		}
	}
}

// Plane writes the noise at the box's yth height, as rows along x. out needs Padded capacity.
func (g *Grid) Plane(y int, out []float32) {
	s := g.samples[1][y]
	index := g.first[1] + int32(s.cell)
	below, above := g.sheet(index), g.sheet(index+1)
	args := blendArgs{out, below.value, below.rise, above.value, above.rise, s.before, s.beforeRamp, s.after, s.afterRamp}
	args.blend(g.simd, len(g.samples[0])*len(g.samples[2]))
}

func resized(row []float32, count int) []float32 { return slices.Grow(row[:0], count)[:count] }

func (g *Grid) sheet(index int32) *sheet {
	s := &g.sheets[index&int32(len(g.sheets)-1)]
	if s.known && s.index == index {
		return s
	}
	s.known = true
	width, depth := len(g.samples[0]), len(g.samples[2])
	// A row's last vector runs into the next row, which is written after it.
	s.index, s.value, s.rise = index, resized(s.value, width*depth+laneCount), resized(s.rise, width*depth+laneCount)
	g.blendLines(index)
	var args sheetArgs
	cell := -1
	for z, at := range g.samples[2] {
		if at.cell != cell {
			cell = at.cell
			near, far := cell*width, (cell+1)*width
			args.nearValue, args.nearRise, args.nearLean = g.lines[0][near:], g.lines[1][near:], g.lines[2][near:]
			args.farValue, args.farRise, args.farLean = g.lines[0][far:], g.lines[1][far:], g.lines[2][far:]
		}
		args.value, args.rise = s.value[z*width:], s.rise[z*width:]
		args.before, args.after, args.beforeRamp, args.afterRamp = at.before, at.after, at.beforeRamp, at.afterRamp
		args.sheet(g.simd, width)
	}
	return s
}

// blendLines fills lines for one lattice plane.
func (g *Grid) blendLines(index int32) {
	width, lineCount := len(g.samples[0]), g.samples[2][len(g.samples[2])-1].cell+2
	for i := range g.lines {
		g.lines[i] = resized(g.lines[i], width*lineCount+laneCount)
	}
	plane := g.volume.Seed.With(int64(index))
	for line := range lineCount {
		value, rise, lean := g.lines[0][line*width:], g.lines[1][line*width:], g.lines[2][line*width:]
		cell := -1
		var before, after [3]float32
		for x, at := range g.samples[0] {
			if at.cell != cell {
				cell = at.cell
				cornerX, cornerZ := g.first[0]+int32(cell), g.first[2]+int32(line)
				before, after = g.gradient(plane.At(cornerX, cornerZ)), g.gradient(plane.At(cornerX+1, cornerZ))
			}
			value[x] = Mul(before[0], at.beforeRamp) + Mul(after[0], at.afterRamp)
			rise[x] = Mul(before[1], at.before) + Mul(after[1], at.after)
			lean[x] = Mul(before[2], at.before) + Mul(after[2], at.after)
		}
	}
}

// gradient returns the direction to one of a cube's twelve edges.
func (g *Grid) gradient(corner Seed) [3]float32 {
	a := g.volume.Amplitude
	signed := [2]float32{a, -a}
	gradient := [3]float32{signed[corner&1], signed[corner>>1&1], signed[corner>>2&1]}
	gradient[corner>>32*3>>32] = 0
	return gradient
}
