package tools

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

const (
	// maxAimChunks bounds the chunks that one aim may read, and maxKeptChunks those kept for the next.
	maxAimChunks  = 2048
	maxKeptChunks = 512
	// nudge carries a ray over the side of a cell, at the world's edge too.
	nudge = 1e-5
)

// Ray is a player's line of sight.
type Ray struct {
	Eye       world.Point
	Direction mgl64.Vec3 // Of length 1.
	// The ray ends at the horizon. It meets every block within DetailBlocks, and beyond that whatever is large enough to be drawn.
	DetailBlocks, HorizonBlocks float64
	// AirBlocks, if it is not zero, is how far away in the air the target hangs when the ray meets nothing.
	AirBlocks float64
}

// Target is the block that a ray meets, and the side that it goes in by.
type Target struct {
	Pos  world.Pos
	Face world.Face
	Cell world.Cell
}

// Before returns the place in front of the side that was met.
func (t Target) Before() world.Pos { return t.Pos.Add(t.Face.Normal()) }

// Aim finds the ground along a ray at any distance. It crosses far land by coarse
// chunks, and reads finer ones only where those have something. It belongs to one goroutine.
type Aim struct {
	// Read returns a chunk of any level.
	Read func(world.ChunkKey) (*world.Chunk, error)

	chunks     map[world.ChunkKey]*world.Chunk
	from, way  mgl64.Vec3
	underwater bool
	reads      int
	err        error
}

// Forget drops the chunks that were kept, for when the world may have changed.
func (a *Aim) Forget() { clear(a.chunks) }

// At returns the first block along a ray that is solid or, seen from the air, liquid.
func (a *Aim) At(ray Ray) (target Target, found bool, err error) {
	a.from, a.way, a.reads, a.err = ray.Eye.Vec(), ray.Direction, 0, nil
	eye, _ := a.cell(ray.Eye.Block, 0)
	a.underwater = eye.Info().Liquid || eye.Flooded()
	near, _ := a.crossing(ray.Eye.Block, 1, 1)
	start, distance := near, near
	for level, far := 0, ray.DetailBlocks; !found && near < ray.HorizonBlocks; level, far = min(level+1, world.MaxLevel), 2*far {
		target, distance, found = a.march(level, near, min(far, ray.HorizonBlocks))
		near = far
	}
	// Coarse land may lie a little below the true ground, so the ray may have been in that for some way.
	for found && distance > max(start, ray.DetailBlocks) {
		earlier, at, ok := a.march(0, max(distance-world.ChunkSize, start), distance)
		if !ok {
			break
		}
		target, distance = earlier, at
	}
	if found {
		_, axis := a.crossing(target.Pos, 1, -1)
		if target.Face = world.Face(2 * axis); a.way[axis] > 0 {
			target.Face = target.Face.Opposite()
		}
	}
	if pos := ray.Eye.Add(ray.Direction.Mul(ray.AirBlocks)).Block; !found && ray.AirBlocks > 0 && pos.Valid() {
		target, found = Target{Pos: pos, Face: world.Up}, true
	}
	return target, found && a.err == nil, a.err
}

// march follows the ray through the cells of one level, between two distances.
func (a *Aim) march(level int, near, far float64) (_ Target, distance float64, found bool) {
	for distance = near; distance < far-nudge && a.err == nil && a.reads < maxAimChunks; {
		point := a.from.Add(a.way.Mul(distance + nudge))
		if max(math.Abs(point[0]), math.Abs(point[2])) > world.MaxXZ {
			break
		}
		pos := world.PointAt(point).Block
		cell, width := a.cell(pos, level)
		next, _ := a.crossing(pos, width, 1)
		switch info := cell.Info(); {
		case !info.Solid && (a.underwater || !info.Liquid && !cell.Flooded()):
		case level == 0:
			return Target{Pos: pos, Cell: cell}, distance, true
		default:
			if target, at, ok := a.march(level-1, distance, min(next, far)); ok {
				return target, at, true
			}
		}
		distance = max(next, distance+nudge)
	}
	return Target{}, 0, false
}

// cell returns the cell of a level that holds a block, and the width of the cube round it that is known to be the same.
func (a *Aim) cell(pos world.Pos, level int) (_ world.Cell, widthBlocks int32) {
	key := pos.Chunk(level)
	if key.Origin().Y > world.MaxY || key.Origin().Y+key.SpanBlocks() <= world.MinY {
		return 0, key.SpanBlocks()
	}
	chunk := a.chunks[key]
	if chunk == nil {
		if chunk, a.err = a.Read(key); a.err != nil {
			return 0, key.SpanBlocks()
		}
		if a.reads++; a.chunks == nil || len(a.chunks) >= maxKeptChunks {
			a.chunks = map[world.ChunkKey]*world.Chunk{}
		}
		a.chunks[key] = chunk
	}
	if cell, uniform := chunk.Uniform(); uniform {
		return cell, key.SpanBlocks()
	}
	return chunk.At(pos.Cell(level)), key.CellBlocks()
}

// crossing returns where the ray leaves the aligned cube that holds a block, or with a sign of -1 enters it.
func (a *Aim) crossing(pos world.Pos, width int32, sign float64) (distance float64, axis int) {
	nearest := math.Inf(1)
	for i, block := range [3]int32{pos.X, pos.Y, pos.Z} {
		side := float64(block &^ (width - 1))
		if sign*a.way[i] > 0 {
			side += float64(width)
		}
		if d := sign * (side - a.from[i]) / a.way[i]; a.way[i] != 0 && d < nearest {
			nearest, axis = d, i
		}
	}
	return sign * nearest, axis
}
