package noise

import "math/bits"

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
}

// Sloped is a row of values with their slopes per block.
type Sloped struct{ Value, SlopeX, SlopeZ []float32 }

// octave is a square lattice, turned and moved at random. A place's position on
// it is (cos·x + sin·z, cos·z - sin·x) plus an offset, with shift bits of fraction.
type octave struct {
	wavelengthBlocks int32
	cos, sin, shift  int32
	offsetU, offsetV int64
	amplitude        float32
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
	}
}

func (o *octave) fractionScale() float32 { return 1 / float32(int32(1)<<o.shift) }

// lattice places the batch's origin in 64 bits, which leaves the kernel small numbers.
func (o *octave) lattice(p *Points) latticeArgs {
	x, z, cos, sin := int64(p.OriginX), int64(p.OriginZ), int64(o.cos), int64(o.sin)
	u, v := cos*x+sin*z+o.offsetU, cos*z-sin*x+o.offsetV
	mask := int32(1)<<o.shift - 1
	return latticeArgs{
		x: p.X, z: p.Z, cos: o.cos, sin: o.sin, shift: o.shift,
		startU: int32(u) & mask, startV: int32(v) & mask,
		hashU: int32(uint32(u>>o.shift) * primeU), hashV: int32(uint32(v>>o.shift) * primeV),
		fractionMask: mask, fractionScale: o.fractionScale(),
	}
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
	for i := range f.octaves {
		if o := &f.octaves[i]; o.wavelengthBlocks >= p.FinestBlocks {
			args := plainArgs{o.lattice(p), value, o.amplitude}
			args.plain(p.SIMD, len(p.X))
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
	for i := range f.octaves {
		o := &f.octaves[i]
		perBlock := Mul(o.amplitude, o.fractionScale())
		args := slopedArgs{
			o.lattice(p), out.Value, out.SlopeX, out.SlopeZ,
			o.amplitude, Mul(float32(o.cos), perBlock), Mul(float32(o.sin), perBlock),
		}
		args.sloped(p.SIMD, count)
	}
}
