package world

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	// ChunkShift is the base-2 logarithm of ChunkSize.
	ChunkShift = 5
	// ChunkSize is the number of cells along a chunk's edge, at every level.
	ChunkSize = 1 << ChunkShift
	// MaxLevel is the coarsest level. A cell of level L is 2^L blocks wide.
	MaxLevel = 15

	// MaxXZ bounds the x and z of a block, in both directions.
	MaxXZ = 1_000_000_000
	// MinY is the y of the lowest block.
	MinY = -2048
	// MaxY is the y of the highest block.
	MaxY = 4095
	// SeaLevel is the height of the sea's surface: its top block is one lower.
	SeaLevel = 63
)

// Pos is the position of a block. Y is up.
type Pos struct{ X, Y, Z int32 }

// Valid reports whether a block can exist at p.
func (p Pos) Valid() bool {
	return p.X >= -MaxXZ && p.X <= MaxXZ && p.Z >= -MaxXZ && p.Z <= MaxXZ && p.Y >= MinY && p.Y <= MaxY
}

// Add returns p moved by d.
func (p Pos) Add(d Pos) Pos { return Pos{p.X + d.X, p.Y + d.Y, p.Z + d.Z} }

// Chunk returns the chunk of the given level that holds p.
func (p Pos) Chunk(level int) ChunkKey {
	shift := ChunkShift + level
	return ChunkKey{p.X >> shift, p.Y >> shift, p.Z >> shift, int32(level)}
}

// Cell returns the cell that holds p, within its chunk of the given level.
func (p Pos) Cell(level int) (x, y, z int) {
	const mask = ChunkSize - 1
	return int(p.X >> level & mask), int(p.Y >> level & mask), int(p.Z >> level & mask)
}

func (p Pos) String() string { return fmt.Sprintf("%d,%d,%d", p.X, p.Y, p.Z) }

// Point is a place between blocks. It is a block plus a fraction, so that it
// is as precise at the edge of the world as at the origin.
type Point struct {
	Block Pos
	Frac  mgl64.Vec3 // Each in [0, 1).
}

// PointAt returns the point at finite coordinates that fit a Pos.
func PointAt(v mgl64.Vec3) Point { return Point{}.Add(v) }

// Add returns p moved by d blocks.
func (p Point) Add(d mgl64.Vec3) Point {
	var whole [3]int32
	for axis := range whole {
		sum := p.Frac[axis] + d[axis]
		floor := math.Floor(sum)
		if sum-floor == 1 { // A tiny negative sum rounds up to a whole block.
			floor, sum = 0, 0
		}
		whole[axis], p.Frac[axis] = int32(floor), sum-floor
	}
	p.Block = p.Block.Add(Pos{whole[0], whole[1], whole[2]})
	return p
}

// Sub returns the vector from q to p, in blocks.
func (p Point) Sub(q Point) mgl64.Vec3 {
	return mgl64.Vec3{
		float64(p.Block.X) - float64(q.Block.X),
		float64(p.Block.Y) - float64(q.Block.Y),
		float64(p.Block.Z) - float64(q.Block.Z),
	}.Add(p.Frac.Sub(q.Frac))
}

// Vec returns p's coordinates, for display. Use Sub for geometry.
func (p Point) Vec() mgl64.Vec3 { return p.Sub(Point{}) }

// ChunkKey names a chunk: X, Y and Z count chunks of its own level. It has no
// padding, so that maps hash it in one step.
type ChunkKey struct{ X, Y, Z, Level int32 }

// CellBlocks returns the width of one of the chunk's cells.
func (k ChunkKey) CellBlocks() int32 { return 1 << k.Level }

// SpanBlocks returns the width of the chunk.
func (k ChunkKey) SpanBlocks() int32 { return ChunkSize << k.Level }

// Origin returns the chunk's lowest block.
func (k ChunkKey) Origin() Pos {
	span := k.SpanBlocks()
	return Pos{k.X * span, k.Y * span, k.Z * span}
}

// Parent returns the chunk one level coarser that holds k.
func (k ChunkKey) Parent() ChunkKey { return ChunkKey{k.X >> 1, k.Y >> 1, k.Z >> 1, k.Level + 1} }

// Child returns one of k's eight finer chunks. Bits 0, 1 and 2 of octant pick
// the upper half of x, y and z.
func (k ChunkKey) Child(octant int) ChunkKey {
	o := int32(octant)
	return ChunkKey{k.X<<1 | o&1, k.Y<<1 | o>>1&1, k.Z<<1 | o>>2&1, k.Level - 1}
}

// Neighbour returns the chunk of the same level beyond one of the six sides.
func (k ChunkKey) Neighbour(side Face) ChunkKey {
	n := side.Normal()
	return ChunkKey{k.X + n.X, k.Y + n.Y, k.Z + n.Z, k.Level}
}

func (k ChunkKey) String() string { return fmt.Sprintf("L%d:%d,%d,%d", k.Level, k.X, k.Y, k.Z) }

// Face is the direction that a quad looks in.
type Face uint8

// The six sides of a cube, then the two upright diagonal planes of a plant,
// which are seen from both sides.
const (
	East         Face = iota // +X
	West                     // -X
	Up                       // +Y
	Down                     // -Y
	South                    // +Z
	North                    // -Z
	Diagonal                 // The plane x = z of a cell.
	AntiDiagonal             // The plane x = 1 - z of a cell.
)

// SideCount is the number of faces that are sides of a cube.
const SideCount = 6

// Normal returns the unit step out of a side. It is zero for a diagonal.
func (f Face) Normal() Pos {
	return [8]Pos{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}[f&7]
}

// Opposite returns the side that looks the other way.
func (f Face) Opposite() Face { return f ^ 1 }

// Sides is a set of the six sides of a chunk: bit f stands for Face f.
type Sides uint8

// Has reports whether side is in the set.
func (s Sides) Has(side Face) bool { return s>>side&1 != 0 }

// With returns the set with side added.
func (s Sides) With(side Face) Sides { return s | 1<<side }
