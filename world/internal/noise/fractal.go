package noise

import (
	"math/bits"
	"slices"
)

// MaxReach bounds the coordinates of Points, which keeps lattice positions within 32 bits.
const MaxReach = 1 << 21

// Points is a batch of places on the ground plan. The noise at a place depends
// neither on the batch's origin nor on its other places.
type Points struct {
	SIMD             bool // Use AVX2, which needs HasSIMD.
	OriginX, OriginZ int32
	// X and Z count blocks from the origin. Like every row, they need Padded capacity.
	X, Z []int32
	// FinestBlocks is the shortest wavelength worth sampling. Shorter octaves are left out.
	FinestBlocks int32

	// Once measured, every point is within half of middle along x and z.
	measured     bool
	middle, half [2]int64
}

// Measure finds the points' bounds, which speeds up the broad octaves. It must be called again if they change.
func (p *Points) Measure() {
	for axis, row := range [2][]int32{p.X, p.Z} {
		low, high := slices.Min(row), slices.Max(row)
		p.half[axis] = int64(high-low+1) / 2
		p.middle[axis] = int64(low) + p.half[axis]
	}
	p.measured = true
}

// Sloped is a row of values with their slopes per block.
type Sloped struct{ Value, SlopeX, SlopeZ []float32 }

// octave is a square lattice, turned and moved at random. A place's position on
// it is (cos·x + sin·z, cos·z - sin·x) plus an offset, with shift bits of fraction.
type octave struct {
	wavelengthBlocks         int32
	cos, sin, shift          int32
	offsetU, offsetV         int64
	amplitude, fractionScale float32
}

// newOctave turns the lattice by twice the angle whose tangent is turn/256.
func newOctave(seed Seed, wavelengthBlocks int32, turn int64) octave {
	shift := bits.Len32(uint32(wavelengthBlocks)) + 8
	divisor := (256*256 + turn*turn) * int64(wavelengthBlocks)
	return octave{
		wavelengthBlocks: wavelengthBlocks,
		cos:              int32((256*256 - turn*turn) << shift / divisor),
		sin:              int32(2 * 256 * turn << shift / divisor),
		shift:            int32(shift),
		offsetU:          int64(seed.With(1) >> 2),
		offsetV:          int64(seed.With(2) >> 2),
		fractionScale:    1 / float32(int32(1)<<shift),
	}
}

// at returns the position of a place on the lattice.
func (o *octave) at(x, z int64) (u, v int64) {
	cos, sin := int64(o.cos), int64(o.sin)
	return cos*x + sin*z + o.offsetU, cos*z - sin*x + o.offsetV
}

// place places the batch's origin in 64 bits, which leaves the kernel small numbers.
func (o *octave) place(p *Points, a *latticeArgs) {
	u, v := o.at(int64(p.OriginX), int64(p.OriginZ))
	a.x, a.z, a.cos, a.sin, a.shift = p.X, p.Z, o.cos, o.sin, o.shift
	a.fractionMask, a.fractionScale = 1<<o.shift-1, o.fractionScale
	a.startU, a.startV = int32(u)&a.fractionMask, int32(v)&a.fractionMask
	a.hashU, a.hashV = int32(uint32(u>>o.shift)*primeU), int32(uint32(v>>o.shift)*primeV)
}

// placeInCell is place for a batch that lies within one cell of the lattice, and reports whether it does.
func (o *octave) placeInCell(p *Points, a *cellArgs) bool {
	shift, cos, sin := o.shift&63, int64(max(o.cos, -o.cos)), int64(max(o.sin, -o.sin))
	u, v := o.at(int64(p.OriginX)+p.middle[0], int64(p.OriginZ)+p.middle[1])
	reachU, reachV := cos*p.half[0]+sin*p.half[1], cos*p.half[1]+sin*p.half[0]
	if !p.measured || (u-reachU)>>shift != (u+reachU)>>shift || (v-reachV)>>shift != (v+reachV)>>shift {
		return false
	}
	originU, originV := o.at(int64(p.OriginX), int64(p.OriginZ))
	a.x, a.z, a.cos, a.sin, a.fractionScale = p.X, p.Z, o.cos, o.sin, o.fractionScale
	a.startU, a.startV = int32(originU-u>>shift<<shift), int32(originV-v>>shift<<shift)
	hashU, hashV := uint32(u>>shift)*primeU, uint32(v>>shift)*primeV
	a.du0, a.dv0 = gradientOf(hashU, hashV)
	a.du1, a.dv1 = gradientOf(hashU+primeU, hashV)
	a.du2, a.dv2 = gradientOf(hashU, hashV+primeV)
	a.du3, a.dv3 = gradientOf(hashU+primeU, hashV+primeV)
	return true
}

func gradientOf(hashU, hashV uint32) (du, dv float32) {
	pick := (hashU ^ hashV) * primeMix >> 29
	return plainGradientU[pick], plainGradientV[pick]
}

// Layer is one octave of a Fractal. Its values stay within ±Amplitude, and
// their standard deviation is about 0.3 of that.
type Layer struct {
	WavelengthBlocks int32
	Amplitude        float32
}

// Fractal is a sum of octaves of 2D gradient noise. It is immutable.
type Fractal struct{ octaves []octave }

// NewFractal returns the sum of the layers.
func NewFractal(seed Seed, layers []Layer) Fractal {
	var f Fractal
	for _, layer := range layers {
		turn := int64(seed.Below(256))
		o := newOctave(seed, layer.WavelengthBlocks, turn)
		o.amplitude = layer.Amplitude
		f.octaves = append(f.octaves, o)
	}
	return f
}

// Sample writes the noise at each point.
func (f Fractal) Sample(p *Points, value []float32) {
	clear(value[:Padded(len(p.X))])
	var anywhere plainArgs
	var inCell plainInCellArgs
	anywhere.value, inCell.value = value, value
	for i := range f.octaves {
		switch o := &f.octaves[i]; {
		case o.wavelengthBlocks < p.FinestBlocks:
		case o.placeInCell(p, &inCell.cellArgs):
			inCell.amplitude = o.amplitude
			inCell.plainInCell(p.SIMD, len(p.X))
		default:
			o.place(p, &anywhere.latticeArgs)
			anywhere.amplitude = o.amplitude
			anywhere.plain(p.SIMD, len(p.X))
		}
	}
}

// SampleSloped writes the noise at each point with its slopes. Fine octaves
// count towards a slope as much as broad ones, so none is left out.
func (f Fractal) SampleSloped(p *Points, out Sloped) {
	count := Padded(len(p.X))
	clear(out.Value[:count])
	clear(out.SlopeX[:count])
	clear(out.SlopeZ[:count])
	anywhere := slopedArgs{value: out.Value, slopeX: out.SlopeX, slopeZ: out.SlopeZ}
	inCell := slopedInCellArgs{value: out.Value, slopeX: out.SlopeX, slopeZ: out.SlopeZ}
	for i := range f.octaves {
		o := &f.octaves[i]
		perBlock := Mul(o.amplitude, o.fractionScale)
		slopeCos, slopeSin := Mul(float32(o.cos), perBlock), Mul(float32(o.sin), perBlock)
		if o.placeInCell(p, &inCell.cellArgs) {
			inCell.amplitude, inCell.slopeCos, inCell.slopeSin = o.amplitude, slopeCos, slopeSin
			inCell.slopedInCell(p.SIMD, count)
			continue
		}
		o.place(p, &anywhere.latticeArgs)
		anywhere.amplitude, anywhere.slopeCos, anywhere.slopeSin = o.amplitude, slopeCos, slopeSin
		anywhere.sloped(p.SIMD, count)
	}
}
