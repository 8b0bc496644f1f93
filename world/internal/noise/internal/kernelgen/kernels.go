package main

// These must equal the noise package's own.
const (
	primeU   = 0x9e3779b1
	primeV   = 0x85ebca77
	primeMix = 0x27d4eb2f
)

// latticeRecord takes points to a turned lattice in fixed point; see noise.octave.
var latticeRecord = record{
	name:     "latticeArgs",
	wordRows: "x z",
	words:    "cos sin startU startV shift fractionMask hashU hashV",
	floats:   "fractionScale",
}

// site is where points lie in a lattice: their cell's hash terms, and their place within it.
type site struct {
	hashU, hashV words
	u, v         floats
}

func (k *kernel) locate() site {
	x, z, cos, sin := k.word("x"), k.word("z"), k.word("cos"), k.word("sin")
	split := func(fixed words, prime uint32, start string) (words, floats) {
		return fixed.floorShift(k.word("shift")).mul(k.integer(prime)).add(k.word(start)),
			fixed.and(k.word("fractionMask")).converted().mul(k.float("fractionScale"))
	}
	var s site
	s.hashU, s.u = split(x.mul(cos).add(z.mul(sin)).add(k.word("startU")), primeU, "hashU")
	s.hashV, s.v = split(z.mul(cos).sub(x.mul(sin)).add(k.word("startV")), primeV, "hashV")
	return s
}

// east and south return the site as the next corner sees it.
func (s site) east() site {
	s.hashU, s.u = s.hashU.add(s.u.k.integer(primeU)), s.u.plus(-1)
	return s
}

func (s site) south() site {
	s.hashV, s.v = s.hashV.add(s.u.k.integer(primeV)), s.v.plus(-1)
	return s
}

func (s site) hash() words { return s.hashU.xor(s.hashV).mul(s.u.k.integer(primeMix)) }

func cubic(t floats) floats   { return t.add(t).from(3).mul(t.squared()) }
func quintic(t floats) floats { return t.times(6).plus(-15).mul(t).plus(10).mul(t).mul(t.squared()) }

func quinticSlope(t floats) floats { return t.sub(t.squared()).squared().times(30) }

// sample is a noise value with its slopes along the lattice.
type sample struct{ value, du, dv floats }

// gradients returns the function that gives a corner's ramp. No direction lies along the lattice.
func (k *kernel) gradients() func(site) sample {
	const long, short = 1.3066, 0.5412
	alongU := k.table("GradientU", [8]float32{long, short, -short, -long, -long, -short, short, long})
	alongV := k.table("GradientV", [8]float32{short, long, long, short, -short, -long, -long, -short})
	return func(s site) sample {
		pick := s.hash().top(3)
		du, dv := alongU(pick), alongV(pick)
		return sample{du.mul(s.u).add(dv.mul(s.v)), du, dv}
	}
}

// plainKernel adds one octave of 2D gradient noise.
func plainKernel() *kernel {
	k := newKernel("plain", record{embeds: &latticeRecord, floatRows: "value", floats: "amplitude"})
	corner, s := k.gradients(), k.locate()
	east, across := s.east(), cubic(s.u)
	north := corner(s).value.towards(corner(east).value, across)
	below := s.south()
	east.hashV, east.v = below.hashV, below.v
	south := corner(below).value.towards(corner(east).value, across)
	k.accumulate("value", north.towards(south, cubic(s.v)).mul(k.float("amplitude")))
	return k.end()
}

// slopedKernel adds one octave of 2D gradient noise and its slopes.
func slopedKernel() *kernel {
	k := newKernel("sloped", record{
		embeds: &latticeRecord, floatRows: "value slopeX slopeZ", floats: "amplitude slopeCos slopeSin",
	})
	corner, s := k.gradients(), k.locate()
	across := quintic(s.u)
	edge := func(west site) sample {
		a, b := corner(west), corner(west.east())
		rise := b.value.sub(a.value)
		value, du, dv := rise.mul(across).add(a.value), a.du.towards(b.du, across), a.dv.towards(b.dv, across)
		return sample{value, du.add(rise.mul(quinticSlope(west.u))), dv}
	}
	north, south := edge(s), edge(s.south())
	down, rise := quintic(s.v), south.value.sub(north.value)
	k.accumulate("value", rise.mul(down).add(north.value).mul(k.float("amplitude")))
	du, dv := north.du.towards(south.du, down), north.dv.towards(south.dv, down).add(rise.mul(quinticSlope(s.v)))
	cos, sin := k.float("slopeCos"), k.float("slopeSin")
	k.accumulate("slopeX", du.mul(cos).sub(dv.mul(sin)))
	k.accumulate("slopeZ", du.mul(sin).add(dv.mul(cos)))
	return k.end()
}

// wave is two parabolas that stand in for the sine of a 32-bit angle, times 2^60.
func wave(angle words) floats {
	t := angle.converted()
	return t.abs().from(1 << 31).mul(t)
}

// stripes returns the cosine and sine of a wave that runs along a unit vector.
// Each corner sends out its own, and their blend is scaled back towards length one.
func (k *kernel) stripes(alongX, alongZ floats) (cos, sin floats) {
	s := k.locate()
	angle := func(cells floats) words { return cells.mul(k.float("angleScale")).truncated().left(4) }
	start := angle(s.u.mul(alongX).add(s.v.mul(alongZ)))
	stepU, across, down := angle(alongX), cubic(s.u), cubic(s.v)
	edge := func(hashV, start words) (cos, sin floats) {
		west := site{s.hashU, hashV, s.u, s.v}.hash().add(start)
		east := site{s.hashU.add(k.integer(primeU)), hashV, s.u, s.v}.hash().add(start).sub(stepU)
		quarter := k.integer(1 << 30)
		return wave(west.add(quarter)).towards(wave(east.add(quarter)), across), wave(west).towards(wave(east), across)
	}
	northCos, northSin := edge(s.hashV, start)
	southCos, southSin := edge(s.hashV.add(k.integer(primeV)), start.sub(angle(alongZ)))
	cos, sin = northCos.towards(southCos, down).times(0x1p-60), northSin.towards(southSin, down).times(0x1p-60)
	scale := k.number(1).div(cos.squared().add(sin.squared()).sqrt().atLeast(k.number(0.6)))
	return cos.mul(scale), sin.mul(scale)
}

// erodeKernel cuts one octave of gullies; see noise.Erosion.
func erodeKernel() *kernel {
	k := newKernel("erode", record{
		embeds:    &latticeRecord,
		floatRows: "height slopeX slopeZ flowX flowZ freedom crest strength",
		floats:    "angleScale depth steepness turn",
	})
	flowX, flowZ, freedom := k.float("flowX"), k.float("flowZ"), k.float("freedom")
	scale := k.number(1).div(flowX.squared().add(flowZ.squared()).plus(1e-12).sqrt())
	sideX, sideZ := flowZ.mul(scale), flowX.mul(scale).from(0)
	cos, sin := k.stripes(sideX, sideZ)

	crest := k.float("crest").towards(cos.times(0.55), freedom)
	k.store("crest", crest.value)
	k.accumulate("height", crest.mul(k.float("strength")).mul(k.float("depth")))
	slope := sin.mul(freedom).mul(k.float("strength")).mul(k.float("steepness"))
	k.accumulate("slopeX", sideX.mul(slope))
	k.accumulate("slopeZ", sideZ.mul(slope))

	// The flow jumps where the sine changes sign, but there finer gullies lose their freedom.
	turn := k.float("turn").signed(sin)
	k.accumulate("flowX", sideX.mul(turn))
	k.accumulate("flowZ", sideZ.mul(turn))
	flank := sin.abs().times(1.4).atMost(k.number(1))
	k.store("freedom", freedom.times(0.7).from(1.7).mul(freedom).atMost(k.number(1)).mul(flank.from(2).mul(flank)).value)
	return k.end()
}

// blendKernel is a weighted sum of four rows.
func blendKernel() *kernel {
	k := newKernel("blend", record{floatRows: "out a b c d", floats: "weightA weightB weightC weightD"})
	term := func(row, weight string) floats { return k.float(row).mul(k.float(weight)) }
	sum := term("a", "weightA").add(term("b", "weightB")).add(term("c", "weightC").add(term("d", "weightD")))
	k.store("out", sum.value)
	return k.end()
}

// hollowKernel shifts one bit into each lane, set where a cave is; see noise.Hollows.
func hollowKernel() *kernel {
	k := newKernel("hollow", record{
		wordRows: "bits", floatRows: "first second hall rough roof", floats: "y boreSquared hallFloor",
	})
	rough := k.float("rough")
	depth := k.float("roof").sub(k.float("y"))
	bore := depth.times(1.0 / 6).atMost(k.number(1)).mul(k.float("boreSquared"))
	tunnel := rough.add(k.float("first")).squared().add(k.float("second").sub(rough).squared()).sub(bore)
	shallow := depth.times(1.0 / 32).from(1.25).atLeast(k.number(0))
	hall := shallow.add(k.float("hallFloor")).sub(k.float("hall")).add(rough)
	bits := k.word("bits")
	k.store("bits", tunnel.atMost(hall).bits().top(1).add(bits.add(bits)).value)
	return k.end()
}
