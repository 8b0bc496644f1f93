// Command kernelgen describes the noise package's kernels, and writes their assembly and their Go twins.
package main

import (
	"fmt"

	"github.com/yonder/yonder/world/internal/lanes"
)

type (
	floats = lanes.Floats
	words  = lanes.Words
)

func main() {
	lanes.Generate("noise", fmt.Sprintf("const primeU, primeV, primeMix = %#x, %#x, %#x\n\nconst slabLayers = %d\n", primeU, primeV, primeMix, slabLayers),
		plainKernel("plain", &latticeRecord), plainKernel("plainInCell", &cellRecord),
		slopedKernel("sloped", &latticeRecord), slopedKernel("slopedInCell", &cellRecord),
		erodeKernel(), blendKernel(), sheetKernel(), hollowKernel())
}

// A corner's hash is (u·primeU ^ v·primeV)·primeMix.
const (
	primeU   = 0x9e3779b1
	primeV   = 0x85ebca77
	primeMix = 0x27d4eb2f
)

// latticeRecord takes points to a turned lattice in fixed point; see noise.octave.
var latticeRecord = lanes.Record{
	Name:     "latticeArgs",
	WordRows: "x z",
	Words:    "cos sin startU startV shift fractionMask hashU hashV",
	Floats:   "fractionScale",
}

// cellRecord is for points that all lie in one cell of the lattice. It holds the gradients at its corners, which halves the work.
var cellRecord = lanes.Record{
	Name:     "cellArgs",
	WordRows: "x z",
	Words:    "cos sin startU startV",
	Floats:   "fractionScale du0 dv0 du1 dv1 du2 dv2 du3 dv3",
}

// site is where points lie in a lattice: their cell's hash terms, and their place within it.
type site struct {
	hashU, hashV words
	u, v         floats
	// With a cellRecord there are no hash terms, and corner counts 1 for east and 2 for south.
	inCell bool
	corner int
}

func locate(k *lanes.Kernel, lattice *lanes.Record) site {
	x, z, cos, sin := k.Word("x"), k.Word("z"), k.Word("cos"), k.Word("sin")
	s := site{inCell: lattice == &cellRecord}
	split := func(fixed words, prime uint32, start string) (hash words, within floats) {
		if !s.inCell {
			hash, fixed = fixed.Right(k.Word("shift")).Mul(k.Integer(prime)).Add(k.Word(start)), fixed.And(k.Word("fractionMask"))
		}
		return hash, fixed.Converted().Mul(k.Float("fractionScale"))
	}
	s.hashU, s.u = split(x.Mul(cos).Add(z.Mul(sin)).Add(k.Word("startU")), primeU, "hashU")
	s.hashV, s.v = split(z.Mul(cos).Sub(x.Mul(sin)).Add(k.Word("startV")), primeV, "hashV")
	return s
}

// east and south return the site as the next corner sees it.
func (s site) east() site {
	if s.u, s.corner = s.u.Plus(-1), s.corner|1; !s.inCell {
		s.hashU = s.hashU.Add(s.u.Kernel().Integer(primeU))
	}
	return s
}

func (s site) south() site {
	if s.v, s.corner = s.v.Plus(-1), s.corner|2; !s.inCell {
		s.hashV = s.hashV.Add(s.u.Kernel().Integer(primeV))
	}
	return s
}

func (s site) hash() words { return s.hashU.Xor(s.hashV).Mul(s.u.Kernel().Integer(primeMix)) }

func quintic(t floats) floats { return t.Times(6).Plus(-15).Mul(t).Plus(10).Mul(t).Mul(t.Squared()) }

func quinticSlope(t floats) floats { return t.Sub(t.Squared()).Squared().Times(30) }

// sample is a noise value with its slopes along the lattice.
type sample struct{ value, du, dv floats }

// gradients returns the function that gives a corner's ramp. No direction lies along the lattice.
func gradients(k *lanes.Kernel, lattice *lanes.Record) func(site) sample {
	ramp := func(s site, du, dv floats) sample { return sample{du.Mul(s.u).Add(dv.Mul(s.v)), du, dv} }
	if lattice == &cellRecord {
		return func(s site) sample {
			return ramp(s, k.Float(fmt.Sprint("du", s.corner)), k.Float(fmt.Sprint("dv", s.corner)))
		}
	}
	const long, short = 1.3066, 0.5412
	alongU := k.Table("GradientU", [8]float32{long, short, -short, -long, -long, -short, short, long})
	alongV := k.Table("GradientV", [8]float32{short, long, long, short, -short, -long, -long, -short})
	return func(s site) sample {
		pick := s.hash().Top(3)
		return ramp(s, alongU(pick), alongV(pick))
	}
}

// plainKernel adds one octave of 2D gradient noise.
func plainKernel(name string, lattice *lanes.Record) *lanes.Kernel {
	k := lanes.NewKernel(name, &lanes.Record{Name: name + "Args", Embeds: lattice, FloatRows: "value", Floats: "amplitude"})
	corner, s := gradients(k, lattice), locate(k, lattice)
	east, across := s.east(), s.u.Eased()
	north := corner(s).value.Towards(corner(east).value, across)
	below := s.south()
	east.hashV, east.v, east.corner = below.hashV, below.v, 3
	south := corner(below).value.Towards(corner(east).value, across)
	k.Accumulate("value", north.Towards(south, s.v.Eased()).Mul(k.Float("amplitude")))
	return k
}

// slopedKernel adds one octave of 2D gradient noise and its slopes.
func slopedKernel(name string, lattice *lanes.Record) *lanes.Kernel {
	k := lanes.NewKernel(name, &lanes.Record{
		Name: name + "Args", Embeds: lattice, FloatRows: "value slopeX slopeZ", Floats: "amplitude slopeCos slopeSin",
	})
	corner, s := gradients(k, lattice), locate(k, lattice)
	across := quintic(s.u)
	edge := func(west site) sample {
		a, b := corner(west), corner(west.east())
		rise := b.value.Sub(a.value)
		value, du, dv := rise.Mul(across).Add(a.value), a.du.Towards(b.du, across), a.dv.Towards(b.dv, across)
		return sample{value, du.Add(rise.Mul(quinticSlope(west.u))), dv}
	}
	north, south := edge(s), edge(s.south())
	down, rise := quintic(s.v), south.value.Sub(north.value)
	k.Accumulate("value", rise.Mul(down).Add(north.value).Mul(k.Float("amplitude")))
	du, dv := north.du.Towards(south.du, down), north.dv.Towards(south.dv, down).Add(rise.Mul(quinticSlope(s.v)))
	cos, sin := k.Float("slopeCos"), k.Float("slopeSin")
	k.Accumulate("slopeX", du.Mul(cos).Sub(dv.Mul(sin)))
	k.Accumulate("slopeZ", du.Mul(sin).Add(dv.Mul(cos)))
	return k
}

// wave is two parabolas that stand in for the sine of a 32-bit angle, times 2^60.
func wave(angle words) floats {
	t := angle.Converted()
	return t.Abs().From(1 << 31).Mul(t)
}

// stripes returns the cosine and sine of a wave that runs along a unit vector.
// Each corner sends out its own, and their blend is scaled back towards length one.
func stripes(k *lanes.Kernel, alongX, alongZ floats) (cos, sin floats) {
	s := locate(k, &latticeRecord)
	angle := func(cells floats) words { return cells.Mul(k.Float("angleScale")).Truncated().Left(4) }
	start := angle(s.u.Mul(alongX).Add(s.v.Mul(alongZ)))
	stepU, across, down := angle(alongX), s.u.Eased(), s.v.Eased()
	edge := func(hashV, start words) (cos, sin floats) {
		west := site{hashU: s.hashU, hashV: hashV, u: s.u}.hash().Add(start)
		east := site{hashU: s.hashU.Add(k.Integer(primeU)), hashV: hashV, u: s.u}.hash().Add(start).Sub(stepU)
		quarter := k.Integer(1 << 30)
		return wave(west.Add(quarter)).Towards(wave(east.Add(quarter)), across), wave(west).Towards(wave(east), across)
	}
	northCos, northSin := edge(s.hashV, start)
	southCos, southSin := edge(s.hashV.Add(k.Integer(primeV)), start.Sub(angle(alongZ)))
	cos, sin = northCos.Towards(southCos, down).Times(0x1p-60), northSin.Towards(southSin, down).Times(0x1p-60)
	scale := k.Number(1).Div(cos.Squared().Add(sin.Squared()).Sqrt().AtLeast(0.6))
	return cos.Mul(scale), sin.Mul(scale)
}

// erodeKernel cuts one octave of gullies; see noise.Erosion.
func erodeKernel() *lanes.Kernel {
	k := lanes.NewKernel("erode", &lanes.Record{
		Name: "erodeArgs", Embeds: &latticeRecord,
		FloatRows: "height slopeX slopeZ flowX flowZ freedom crest strength reach",
		Floats:    "angleScale gripScale depth steepness turn",
	})
	flowX, flowZ, freedom := k.Float("flowX"), k.Float("flowZ"), k.Float("freedom")
	scale := k.Number(1).Div(flowX.Squared().Add(flowZ.Squared()).Plus(1e-12).Sqrt())
	sideX, sideZ := flowZ.Mul(scale), flowX.Mul(scale).From(0)
	cos, sin := stripes(k, sideX, sideZ)

	grip := k.Float("reach").Mul(k.Float("gripScale")).Plus(-1).AtLeast(0).AtMost(1)
	strength, hold := grip.Mul(k.Float("strength")), grip.Mul(freedom)
	crest := k.Float("crest").Towards(cos.Times(0.55), hold)
	k.Store("crest", crest)
	k.Accumulate("height", crest.Mul(strength).Mul(k.Float("depth")))
	// Finer gullies, which keep clear of a ridge, leave it far steeper than the wave itself is.
	flank := sin.Abs().Times(1.4).AtMost(1)
	ridge := flank.From(1).Mul(cos.AtLeast(0)).Times(0.6).Signed(sin)
	slope := sin.Add(ridge).Mul(hold).Mul(strength).Mul(k.Float("steepness"))
	k.Accumulate("slopeX", sideX.Mul(slope))
	k.Accumulate("slopeZ", sideZ.Mul(slope))

	// At full grip the flow jumps where the sine changes sign, but there finer gullies lose their freedom.
	turn := sin.Div(grip.From(1.0001)).AtLeast(-1).AtMost(1).Mul(grip).Mul(k.Float("turn"))
	k.Accumulate("flowX", sideX.Mul(turn))
	k.Accumulate("flowZ", sideZ.Mul(turn))
	regained := freedom.Times(0.7).From(1.7).Mul(freedom).AtMost(1)
	k.Store("freedom", freedom.Towards(regained.Mul(flank.From(2).Mul(flank)), grip))
	return k
}

// blendKernel is a weighted sum of four rows.
func blendKernel() *lanes.Kernel {
	k := lanes.NewKernel("blend", &lanes.Record{Name: "blendArgs", FloatRows: "out a b c d", Floats: "weightA weightB weightC weightD"})
	term := func(row, weight string) floats { return k.Float(row).Mul(k.Float(weight)) }
	sum := term("a", "weightA").Add(term("b", "weightB")).Add(term("c", "weightC").Add(term("d", "weightD")))
	k.Store("out", sum)
	return k
}

// sheetKernel blends two lattice lines into one row of a sheet; see noise.Grid.
func sheetKernel() *lanes.Kernel {
	k := lanes.NewKernel("sheet", &lanes.Record{
		Name: "sheetArgs", FloatRows: "value rise nearValue nearRise nearLean farValue farRise farLean",
		Floats: "before after beforeRamp afterRamp",
	})
	term := func(row, weight string) floats { return k.Float(row).Mul(k.Float(weight)) }
	near, far := term("nearValue", "before").Add(term("nearLean", "beforeRamp")), term("farValue", "after").Add(term("farLean", "afterRamp"))
	k.Store("value", near.Add(far))
	k.Store("rise", term("nearRise", "before").Add(term("farRise", "after")))
	return k
}

// slabLayers is the number of layers from one plane of cave noise to the next.
const slabLayers = 4

// hollowKernel shifts a bit for each layer of a slab into each lane, set where a cave is; see noise.Hollows.
func hollowKernel() *lanes.Kernel {
	k := lanes.NewKernel("hollow", &lanes.Record{
		Name: "hollowArgs", WordRows: "bits",
		FloatRows: "roof flare pillar lowFirst lowSecond lowHall lowRough highFirst highSecond highHall highRough",
		Floats:    "boreSquared hallFloor lowY highY",
	})
	const first, second, bore, hall = 0, 1, 2, 3
	plane := func(name string) [4]floats {
		rough, depth := k.Float(name+"Rough"), k.Float("roof").Sub(k.Float(name+"Y"))
		shallow := depth.Times(1.0 / 32).From(1.25).AtLeast(0)
		flared := depth.Times(1.0 / 40).From(1).AtLeast(0).Mul(k.Float("flare")).Plus(1)
		return [...]floats{
			first:  rough.Add(k.Float(name + "First")),
			second: k.Float(name + "Second").Sub(rough),
			bore:   depth.Times(1.0 / 6).AtMost(1).Mul(flared).Mul(k.Float("boreSquared")),
			hall:   shallow.Add(k.Float("hallFloor")).Sub(k.Float(name + "Hall")).Add(rough.Add(rough)).Add(k.Float("pillar")),
		}
	}
	at, step := plane("high"), plane("low")
	for i := range step {
		step[i] = step[i].Sub(at[i]).Times(1.0 / slabLayers)
	}
	bits := k.Word("bits")
	for range slabLayers {
		for i := range at {
			at[i] = at[i].Add(step[i])
		}
		tunnel := at[first].Squared().Add(at[second].Squared()).Sub(at[bore])
		bits = tunnel.Min(at[hall]).Bits().Top(1).Add(bits.Add(bits))
	}
	k.StoreWords("bits", bits)
	return k
}
