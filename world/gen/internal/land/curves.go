package land

import "github.com/yonder/yonder/world/internal/noise"

// mul is the only way to multiply here: a bare product may be fused with a sum
// on some CPUs, and would then round differently.
func mul(a, b float32) float32 { return noise.Mul(a, b) }

func lesser(a, b float32) float32  { return noise.Lesser(a, b) }
func greater(a, b float32) float32 { return noise.Greater(a, b) }
func abs(v float32) float32        { return noise.Abs(v) }

// ramp rises smoothly from 0 at from to 1 at to, which may be the lower.
func ramp(v, from, to float32) float32 {
	t := mul(v-from, 1/(to-from))
	if t <= 0 {
		return 0
	}
	if t >= 1 {
		return 1
	}
	return mul(mul(t, t), 3-t-t)
}

// sloped is a value with its slopes along x and z, which arithmetic carries along.
type sloped struct{ v, x, z float32 }

func slopedAt(row *noise.Sloped, i int) sloped {
	return sloped{row.Value[i], row.SlopeX[i], row.SlopeZ[i]}
}

func (a sloped) plus(b sloped) sloped     { return sloped{a.v + b.v, a.x + b.x, a.z + b.z} }
func (a sloped) raised(by float32) sloped { return sloped{a.v + by, a.x, a.z} }
func (a sloped) scaled(by float32) sloped {
	return sloped{float32(a.v * by), float32(a.x * by), float32(a.z * by)}
}

func (a sloped) times(b sloped) sloped {
	return sloped{float32(a.v * b.v), float32(a.x*b.v) + float32(a.v*b.x), float32(a.z*b.v) + float32(a.v*b.z)}
}

func (a sloped) abs() sloped {
	if a.v < 0 {
		return sloped{-a.v, -a.x, -a.z}
	}
	return a
}

func (a sloped) ramp(from, to float32) sloped {
	perUnit := 1 / (to - from)
	t := mul(a.v-from, perUnit)
	if t <= 0 {
		return sloped{}
	}
	if t >= 1 {
		return sloped{v: 1}
	}
	rate := mul(mul(t, 1-t), mul(6, perUnit))
	return sloped{mul(mul(t, t), 3-t-t), mul(a.x, rate), mul(a.z, rate)}
}

func (a sloped) steepness() float32 { return noise.Sqrt(mul(a.x, a.x) + mul(a.z, a.z)) }
