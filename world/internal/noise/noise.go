// Package noise makes the gradient noise that terrain is built from.
//
// Every result is the same to the bit on every CPU. Positions are an integer
// lattice plus a small fraction, so quality does not fall with distance. The
// inner loops exist as AVX2 and AVX-512 assembly and as Go twins, both written by kernelgen.
// Go may fuse a product with a sum unless the product is converted, so every
// floating-point product here goes through Mul.
package noise

import (
	"math"

	"golang.org/x/sys/cpu"
)

//go:generate go run ./internal/kernelgen -out kernels_amd64.s -pkg noise

// HasSIMD reports whether this CPU can run the AVX2 kernels.
func HasSIMD() bool { return cpu.X86.HasAVX2 }

const laneCount = 8

// Padded returns the capacity that a row of count values needs, as kernels work on whole vectors.
func Padded(count int) int { return (count + laneCount - 1) &^ (laneCount - 1) }

// Mul returns a product that is rounded before any further use.
func Mul(a, b float32) float32 { return float32(a * b) }

// Seed is a source of random bits, from which others are derived.
type Seed uint64

// With returns an unrelated seed for each value of n.
func (s Seed) With(n int64) Seed {
	h := uint64(s) + (uint64(n)+1)*0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return Seed(h ^ h>>31)
}

// At returns an unrelated seed for each pair.
func (s Seed) At(x, z int32) Seed { return s.With(int64(x)<<32 | int64(uint32(z))) }

// Below draws a number from 0 to n-1, and moves s on.
func (s *Seed) Below(n int) int {
	*s = s.With(0)
	return int(uint64(*s) >> 32 * uint64(n) >> 32)
}

// Between draws a number from low to high inclusive, and moves s on.
func (s *Seed) Between(low, high int) int { return low + s.Below(high-low+1) }

// Unit returns one of the seed's four 16-bit parts, as a number in [0, 1).
func (s Seed) Unit(part uint) float32 { return Mul(float32(uint16(s>>(16*part))), 0x1p-16) }

// Sqrt returns the square root, which IEEE 754 defines to the bit.
func Sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }
