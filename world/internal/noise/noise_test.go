package noise

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const pointCount = 4096

var (
	testLayers = []Layer{{110_000, 1}, {930, 0.5}, {11, 0.25}}
	origins    = [][2]int32{{0, 0}, {1_000_000_000, -1_000_000_000}, {-999_999_937, 123}}
)

func row() []float32 { return make([]float32, pointCount) }

func filled(v float32) []float32 { return slices.Repeat([]float32{v}, pointCount) }

func scattered(origin [2]int32, reach int32) *Points {
	random := rand.New(rand.NewPCG(1, 2))
	p := &Points{SIMD: HasSIMD(), OriginX: origin[0], OriginZ: origin[1]}
	for range pointCount {
		p.X, p.Z = append(p.X, random.Int32N(2*reach)-reach), append(p.Z, random.Int32N(2*reach)-reach)
	}
	return p
}

// everything runs each kernel of the ground plan, and returns all their rows.
func everything(p *Points) []float32 {
	plain := row()
	r := Heightfield{Sloped{row(), row(), row()}, filled(0.6), filled(0.8), filled(1), filled(0.2), filled(0.7), filled(700)}
	NewFractal(1, testLayers).Sample(p, plain)
	NewFractal(2, testLayers).SampleSloped(p, r.Sloped)
	NewErosion(3, []Layer{{1000, 1}, {400, 1}, {50, 1}}).Cut(p, &r)
	return slices.Concat(plain, r.Value, r.SlopeX, r.SlopeZ, r.FlowX, r.FlowZ, r.Freedom, r.Crest)
}

func expectSameBits(t *testing.T, got, want []float32) {
	t.Helper()
	for i := range want {
		if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
			t.Fatalf("value %d is %v, and should be %v", i, got[i], want[i])
		}
	}
}

func sampleBox(simd bool, v Volume, box Box) (values []float32) {
	var grid Grid
	grid.Start(simd, v, box)
	count := box.Count[0] * box.Count[2]
	plane := make([]float32, Padded(count))
	for y := range box.Count[1] {
		grid.Plane(y, plane)
		values = append(values, plane[:count]...)
	}
	return values
}

func TestMeasuringPointsChangesNoBit(t *testing.T) {
	for _, origin := range origins {
		for step := range int32(60) {
			p := scattered([2]int32{origin[0] + 97*step, origin[1]}, 1<<(step%15))
			for i := range p.X {
				p.X[i] -= 30_000 * step // The origin need not be among them.
			}
			want := everything(p)
			p.Measure()
			p.SIMD = p.SIMD && step%7 != 0
			expectSameBits(t, everything(p), want)
		}
	}
}

func TestTwinsGiveTheSameBits(t *testing.T) {
	for _, origin := range origins {
		p := scattered(origin, MaxReach)
		native := everything(p)
		p.SIMD = false
		expectSameBits(t, native, everything(p))

		v, box := Volume{4, [3]int32{13, 7, 50}, 1}, Box{[3]int32{origin[0], -77, origin[1]}, [3]int{34, 19, 21}, [3]int32{1, 4, 2}}
		expectSameBits(t, sampleBox(HasSIMD(), v, box), sampleBox(false, v, box))
	}
}

func TestNoiseDoesNotDependOnTheBatchOrigin(t *testing.T) {
	for _, origin := range origins {
		const moveX, moveZ = 777_777, -54_321
		p := scattered(origin, MaxReach/2)
		want := everything(p)
		p.OriginX, p.OriginZ = p.OriginX+moveX, p.OriginZ+moveZ
		for i := range p.X {
			p.X[i], p.Z[i] = p.X[i]-moveX, p.Z[i]-moveZ
		}
		expectSameBits(t, everything(p), want)
	}
}

func rootMeanSquare(values []float32) float64 {
	var sum float64
	for _, v := range values {
		sum += float64(v) * float64(v)
	}
	return math.Sqrt(sum / float64(len(values)))
}

// Rounded coordinates would show as a wrong spread, or as steps that the slopes do not foretell.
func TestNoiseIsEquallyGoodFarAway(t *testing.T) {
	const wavelengthBlocks = 200
	f := NewFractal(5, []Layer{{wavelengthBlocks, 1}})
	for _, origin := range origins {
		p, here, next := scattered(origin, 100_000), Sloped{row(), row(), row()}, Sloped{row(), row(), row()}
		f.SampleSloped(p, here)
		p.OriginX, p.OriginZ = p.OriginX+1, p.OriginZ-1
		f.SampleSloped(p, next)
		if spread := rootMeanSquare(here.Value); spread < 0.28 || spread > 0.38 {
			t.Errorf("at %v the spread is %.3f", origin, spread)
		}
		for i, v := range here.Value {
			foretold := (here.SlopeX[i] + next.SlopeX[i] - here.SlopeZ[i] - next.SlopeZ[i]) / 2
			if step := next.Value[i] - v; math.Abs(float64(step-foretold)) > 0.003/wavelengthBlocks {
				t.Fatalf("at %v a step is %v, and its slopes say %v", origin, step, foretold)
			}
		}
	}
}

// textbookNoise is gradient noise as it is defined: eight corners for every point.
func textbookNoise(v Volume, at [3]int32) (sum float64) {
	grid := Grid{volume: v}
	for corner := range 8 {
		var cell [3]int32
		var offset [3]float64
		weight := 1.0
		for axis, wavelength := range v.WavelengthBlocks {
			position, far := v.position(axis, at[axis]), corner>>axis&1
			t := float64(position%int64(wavelength)) / float64(wavelength)
			cell[axis], offset[axis] = int32(position/int64(wavelength))+int32(far), t-float64(far)
			weight *= math.Abs(float64(1-far) - t*t*t*(t*(6*t-15)+10))
		}
		for axis, g := range grid.gradient(v.Seed.With(int64(cell[1])).At(cell[0], cell[2])) {
			sum += weight * float64(g) * offset[axis]
		}
	}
	return sum
}

func TestGridEqualsTextbookGradientNoise(t *testing.T) {
	for _, origin := range origins {
		v, box := Volume{6, [3]int32{13, 7, 50}, 1}, Box{[3]int32{origin[0], -20, origin[1]}, [3]int{34, 12, 30}, [3]int32{1, 4, 3}}
		values := sampleBox(HasSIMD(), v, box)
		for i, got := range values {
			at := [3]int32{origin[0] + int32(i%34), -20 + 4*int32(i/34/30), origin[1] + 3*int32(i/34%30)}
			if want := textbookNoise(v, at); math.Abs(float64(got)-want) > 1e-5 {
				t.Fatalf("at %v the noise is %v, and should be %v", at, got, want)
			}
		}
		if spread := rootMeanSquare(values); spread < 0.2 || spread > 0.35 {
			t.Errorf("at %v the spread is %.3f", origin, spread)
		}
	}
}

func TestAShortRowPanicsBeforeTheKernelRuns(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a row with no room for its last vector was accepted")
		}
	}()
	p := &Points{SIMD: HasSIMD(), X: make([]int32, 9), Z: make([]int32, 9)}
	NewFractal(7, testLayers).Sample(p, row())
}
