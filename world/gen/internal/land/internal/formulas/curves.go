package main

import "github.com/yonder/yonder/world/internal/lanes"

// progress returns how far v is from one value to another, from 0 to 1.
func progress(v floats, from, to float32) floats {
	return v.Plus(-from).Times(1 / (to - from)).AtLeast(0).AtMost(1)
}

// ramp rises smoothly from 0 at from to 1 at to, which may be the lower.
func ramp(v floats, from, to float32) floats { return progress(v, from, to).Eased() }

// sloped is a value with its slopes along x and z, which arithmetic carries along.
type sloped struct{ v, x, z floats }

func slopedRow(k *lanes.Kernel, name string) sloped {
	return sloped{k.Float(name), k.Float(name + "X"), k.Float(name + "Z")}
}

func (a sloped) add(b sloped) sloped    { return sloped{a.v.Add(b.v), a.x.Add(b.x), a.z.Add(b.z)} }
func (a sloped) plus(c float32) sloped  { return sloped{a.v.Plus(c), a.x, a.z} }
func (a sloped) times(c float32) sloped { return sloped{a.v.Times(c), a.x.Times(c), a.z.Times(c)} }
func (a sloped) abs() sloped            { return sloped{a.v.Abs(), a.x.Signed(a.v), a.z.Signed(a.v)} }
func (a sloped) steepness() floats      { return a.x.Squared().Add(a.z.Squared()).Sqrt() }

// scaled multiplies by something whose own slope is too slight to matter.
func (a sloped) scaled(by floats) sloped { return sloped{a.v.Mul(by), a.x.Mul(by), a.z.Mul(by)} }

func (a sloped) mul(b sloped) sloped {
	return sloped{a.v.Mul(b.v), a.x.Mul(b.v).Add(a.v.Mul(b.x)), a.z.Mul(b.v).Add(a.v.Mul(b.z))}
}

func (a sloped) ramp(from, to float32) sloped {
	t := progress(a.v, from, to)
	rate := t.From(1).Mul(t).Times(6 / (to - from))
	return sloped{t.Eased(), a.x.Mul(rate), a.z.Mul(rate)}
}
