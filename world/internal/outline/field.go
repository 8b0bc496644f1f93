package outline

import (
	"math"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/noise"
)

// The things that a Field spreads.
const (
	Height    = iota // In blocks.
	Roughness        // The mean step from one column to the next, in blocks.
	Warmth           // From 0 to 1, as is wetness.
	Wetness
	Canopy
	Margin // How far the blend reaches, in blocks.
	valueCount
)

// Values is a weighted mean of the edges round a place.
type Values [valueCount]float32

// Sample is a Field at one place.
type Sample struct {
	Values
	// DistanceBlocks is about how far off the land is. It rounds corners, and has no creases between two edges.
	DistanceBlocks float32
	// Look and Leaves are the nearest edge's.
	Look   Look
	Leaves world.Block
}

// pointBlocks is the length of the stretch of edge that one point stands for.
const pointBlocks = 8

// node is a point of an edge, or the mean of all the points in a square.
type node struct {
	Sample
	x, z                 int32
	points, radiusBlocks float32
	children             []node
}

// Field weights every edge by the inverse fifth power of its distance. It sums
// them over a quadtree, so a sample costs little however long the outline. It is immutable.
type Field struct {
	*Outline
	root    node
	byChunk map[[2]int32][]*Edge
	// low and high bound the edges, as x and z.
	low, high [2]int32
	// WidestMarginBlocks is the largest Margin.
	WidestMarginBlocks float32
}

// NewField takes the margin of each of the edges, of which there must be at least one.
func NewField(o *Outline, marginsBlocks []float32) *Field {
	f := &Field{Outline: o, byChunk: map[[2]int32][]*Edge{}, low: [2]int32{math.MaxInt32, math.MaxInt32}, high: [2]int32{math.MinInt32, math.MinInt32}}
	points := make([]node, 0, len(o.Edges)*ChunkBlocks/pointBlocks)
	for i := range o.Edges {
		e := &o.Edges[i]
		chunk := [2]int32{e.X >> ChunkShift, e.Z >> ChunkShift}
		f.byChunk[chunk] = append(f.byChunk[chunk], e)
		f.low = [2]int32{min(f.low[0], e.X), min(f.low[1], e.Z)}
		f.high = [2]int32{max(f.high[0], e.X+ChunkBlocks), max(f.high[1], e.Z+ChunkBlocks)}
		f.WidestMarginBlocks = max(f.WidestMarginBlocks, marginsBlocks[i])
		for first := int32(0); first < ChunkBlocks; first += pointBlocks {
			points = append(points, e.point(first, marginsBlocks[i]))
		}
	}
	f.root = gather(points, 31)
	return f
}

func (e *Edge) point(first int32, marginBlocks float32) node {
	var heights, steps, warmth, wetness int32
	spots := e.Spots[first:][:pointBlocks]
	for i, s := range spots {
		step := int32(s.Y) - int32(spots[max(i-1, 0)].Y)
		heights, steps = heights+int32(s.Y), steps+min(max(step, -step), 2) // A cliff or a pit is not roughness.
		warmth, wetness = warmth+int32(s.Tint>>4), wetness+int32(s.Tint&15)
	}
	n := node{points: 1, Sample: Sample{Look: e.usualLook(), Leaves: e.Leaves}}
	n.x, n.z = e.Place(first + pointBlocks/2)
	n.Values = Values{
		Height: float32(heights) / pointBlocks, Roughness: float32(steps) / (pointBlocks - 1), Canopy: e.Canopy, Margin: marginBlocks,
		Warmth: float32(warmth) / (15 * pointBlocks), Wetness: float32(wetness) / (15 * pointBlocks),
	}
	return n
}

// usualLook is the commonest, so that a lone rock or puddle does not spread.
func (e *Edge) usualLook() (usual Look) {
	most := 0
	for _, s := range e.Spots {
		count := 0
		for _, other := range e.Spots {
			if other.Look == s.Look {
				count++
			}
		}
		if count > most {
			usual, most = s.Look, count
		}
	}
	return usual
}

// gather returns the node of points whose coordinates agree above the given bit.
// Its squares are the world's own, so land that is added far off leaves them as they were.
func gather(points []node, bit int) node {
	if len(points) == 1 {
		return points[0]
	}
	if bit < 0 {
		return mean(points)
	}
	var quarters [4][]node
	for _, p := range points {
		quarter := p.x>>bit&1 + p.z>>bit&1*2
		quarters[quarter] = append(quarters[quarter], p)
	}
	var children []node
	for _, quarter := range quarters {
		if len(quarter) == len(points) {
			return gather(points, bit-1)
		} else if len(quarter) > 0 {
			children = append(children, gather(quarter, bit-1))
		}
	}
	return mean(children)
}

func mean(children []node) node {
	n, largest := node{children: children}, &children[0]
	var x, z int64
	for i := range children {
		c := &children[i]
		n.points, x, z = n.points+c.points, x+int64(c.x)*int64(c.points), z+int64(c.z)*int64(c.points)
		if c.points > largest.points {
			largest = c
		}
	}
	n.x, n.z, n.Look, n.Leaves = int32(x/int64(n.points)), int32(z/int64(n.points)), largest.Look, largest.Leaves
	for i := range children {
		c := &children[i]
		n.add(&c.Values, c.points/n.points)
		n.radiusBlocks = max(n.radiusBlocks, noise.Sqrt(squared(c.x, c.z, n.x, n.z))+c.radiusBlocks)
	}
	return n
}

func (v *Values) add(other *Values, weight float32) {
	for i := range v {
		v[i] += noise.Mul(other[i], weight)
	}
}

func squared(x0, z0, x1, z1 int32) float32 {
	x, z := float32(int64(x1)-int64(x0)), float32(int64(z1)-int64(z0))
	return noise.Mul(x, x) + noise.Mul(z, z)
}

// Ramp rises smoothly from 0 at from to 1 at to.
func Ramp(v, from, to float32) float32 {
	t := min(max((v-from)/(to-from), 0), 1)
	return noise.Mul(noise.Mul(t, t), 3-noise.Mul(2, t))
}

// Mix returns a where share is 0, and b where it is 1.
func Mix(a, b, share float32) float32 { return noise.Mul(a, 1-share) + noise.Mul(b, share) }

// sum gathers the weights of the edges at one place.
type sum struct {
	Sample
	x, z            int32
	weight, nearest float32
}

func (s *sum) visit(n *node, share float32) {
	// A node gives way to its children by degrees, as a sudden change would leave a step in the ground.
	const wholeBelow, splitAbove, softBlocks = 0.3, 0.5, 4
	square := squared(n.x, n.z, s.x, s.z) + softBlocks*softBlocks
	distance := noise.Sqrt(square)
	split := Ramp(n.radiusBlocks/distance, wholeBelow, splitAbove)
	for i := 0; split > 0 && i < len(n.children); i++ {
		s.visit(&n.children[i], noise.Mul(share, split))
	}
	if split == 1 {
		return
	}
	weight := noise.Mul(noise.Mul(share, 1-split), n.points) / noise.Mul(noise.Mul(square, square), distance)
	s.add(&n.Values, weight)
	if s.weight += weight; distance < s.nearest {
		s.nearest, s.Look, s.Leaves = distance, n.Look, n.Leaves
	}
}

// LeastDistanceBlocks is no more than the DistanceBlocks of a place, and costs next to nothing.
func (f *Field) LeastDistanceBlocks(x, z int32) float32 {
	return noise.Mul(0.5, noise.Sqrt(squared(x, z, min(max(x, f.low[0]), f.high[0]), min(max(z, f.low[1]), f.high[1]))))
}

func (f *Field) at(x, z int32) Sample {
	const slightest, farBlocks = 1e-30, 1e7
	s := sum{x: x, z: z, nearest: math.MaxFloat32}
	if s.visit(&f.root, 1); s.weight < slightest {
		return Sample{Values: f.root.Values, DistanceBlocks: farBlocks}
	}
	for i := range s.Values {
		s.Values[i] /= s.weight
	}
	// A straight edge at a distance d weighs 4 / (3 × pointBlocks × d⁴).
	s.DistanceBlocks = max(noise.Sqrt(noise.Sqrt(4.0/(3*pointBlocks)/s.weight)), f.LeastDistanceBlocks(x, z))
	return s.Sample
}
