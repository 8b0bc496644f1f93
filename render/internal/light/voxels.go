package light

import (
	"slices"
	"sync"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// A voxel is a block and these bits: the twins of those in voxels.glsl.
const (
	voxelLeafy = 1 << (12 + iota)
	voxelWall
	voxelLamp // Read only on the CPU.
	voxelStained
)

const (
	chunkVoxels = world.ChunkSize * world.ChunkSize * world.ChunkSize
	chunkBytes  = 2 * chunkVoxels
	// chunksPerFrame bounds the render thread's work; unpacking one takes about 0.1 ms.
	chunksPerFrame = 4
	// lampsPerChunk bounds the search for point lights. The light volume carries the rest.
	lampsPerChunk = 256
)

var blockVoxels = sync.OnceValue(func() *[world.MaxBlocks]uint16 {
	const dimmestLamp = 0.15
	var voxels [world.MaxBlocks]uint16
	for b := range voxels {
		info := world.Block(b).Info()
		voxels[b] = uint16(b)
		switch {
		case info.Occludes && (info.Fill == world.Full || info.Fill >= 4):
			voxels[b] |= voxelWall
		case info.Shape == world.ShapeCube && info.Layer == world.Cutout && info.Roughness > 0.4:
			voxels[b] |= voxelLeafy // Glass, which is smooth, stays clear.
		case info.Shape == world.ShapeBoxes && mostlyFilled(info.Boxes):
			voxels[b] |= voxelWall
		}
		if info.Translucent && !info.Cloudy && info.Filter != (world.RGB{1, 1, 1}) {
			voxels[b] |= voxelStained
		}
		if !info.Liquid && max(info.Emission[0], info.Emission[1], info.Emission[2]) >= dimmestLamp {
			voxels[b] |= voxelLamp
		}
	}
	return &voxels
})

// mostlyFilled reports whether one box spans its block's whole floor plan and half
// its height, as in stairs and upper slabs, of which roofs are built.
func mostlyFilled(boxes []world.BoxID) bool {
	for _, id := range boxes {
		if b := world.Boxes()[id]; b.Max[0]-b.Min[0] == 16 && b.Max[2]-b.Min[2] == 16 && b.Max[1]-b.Min[1] >= 8 {
			return true
		}
	}
	return false
}

// lamp is a block that shines.
type lamp struct {
	at    world.Pos
	block world.Block
}

// storedChunk is what one slot of the ring holds. A chunk that is not loaded counts as air.
type storedChunk struct {
	key     world.ChunkKey
	chunk   *world.Chunk
	filled  bool
	air     bool
	lamps   []lamp
	stained Bounds // Round its stained glass.
}

// voxelStore mirrors a box of chunks round the eye on the device.
type voxelStore struct {
	*pass.Context
	chunks, low world.Pos // Both count chunks.
	buffer      *gpu.Buffer
	ring        []storedChunk
	revision    uint64
	scratch     [chunkVoxels]uint16
}

func (v *voxelStore) resize(chunks world.Pos) {
	v.chunks, v.ring = chunks, make([]storedChunk, chunks.X*chunks.Y*chunks.Z)
	v.buffer.Retire()
	v.buffer, v.Slots[pass.SlotVoxels] = nil, v.BlankBuffer
	if len(v.ring) > 0 {
		v.buffer = v.Scope.Buffer("voxels", int64(len(v.ring))*chunkBytes)
		v.Slots[pass.SlotVoxels] = v.buffer.Whole()
	}
}

// turn returns where a chunk lies in the ring.
func (v *voxelStore) turn(chunk world.Pos) world.Pos {
	wrap := func(at, size int32) int32 { return (at%size + size) % size }
	return world.Pos{X: wrap(chunk.X, v.chunks.X), Y: wrap(chunk.Y, v.chunks.Y), Z: wrap(chunk.Z, v.chunks.Z)}
}

func (v *voxelStore) origin() world.Pos {
	return world.ChunkKey{X: v.low.X, Y: v.low.Y, Z: v.low.Z}.Origin()
}

// sync moves the box to start at a chunk, and reports whether the budget let it catch up.
func (v *voxelStore) sync(nearby *world.Nearby, low world.ChunkKey, budget int) bool {
	v.low = world.Pos{X: low.X, Y: low.Y, Z: low.Z}
	for i := range int32(len(v.ring)) {
		at := v.low.Add(world.Pos{X: i / v.chunks.Y % v.chunks.X, Y: i % v.chunks.Y, Z: i / v.chunks.Y / v.chunks.X})
		key, turn := world.ChunkKey{X: at.X, Y: at.Y, Z: at.Z}, v.turn(at)
		var chunk *world.Chunk
		if nearby != nil {
			chunk = nearby.Chunk(key)
		}
		slot := (turn.Z*v.chunks.X+turn.X)*v.chunks.Y + turn.Y
		stored := &v.ring[slot]
		if stored.filled && stored.key == key && stored.chunk == chunk {
			continue
		}
		if budget == 0 {
			return false
		}
		*stored = storedChunk{key: key, chunk: chunk, filled: true, lamps: stored.lamps[:0]}
		v.revision++
		if v.upload(stored, int64(slot)*chunkBytes) {
			budget--
		}
	}
	return true
}

func (v *voxelStore) allAir() bool {
	return !slices.ContainsFunc(v.ring, func(c storedChunk) bool { return !c.air })
}

// upload reports whether it had to unpack the chunk.
func (v *voxelStore) upload(stored *storedChunk, offsetBytes int64) bool {
	voxels, only, uniform := blockVoxels(), world.Cell(0), true
	if stored.chunk != nil {
		only, uniform = stored.chunk.Uniform()
	}
	if uniform {
		stored.air = only.Block() == world.Air
		v.Frame().Fill(v.buffer, offsetBytes, chunkBytes, uint32(voxels[rowOf(only)])*0x10001)
		return false
	}
	for column := range world.ChunkSize * world.ChunkSize {
		x, z := column%world.ChunkSize, column/world.ChunkSize
		for y := range world.ChunkSize {
			cell := stored.chunk.At(x, y, z)
			voxel := voxels[rowOf(cell)]
			v.scratch[column*world.ChunkSize+y] = voxel
			if voxel&voxelStained != 0 {
				stored.stained.include(stored.key.Origin().Add(world.Pos{X: int32(x), Y: int32(y), Z: int32(z)}))
			}
			if voxel&voxelLamp != 0 && len(stored.lamps) < lampsPerChunk && exposed(stored.chunk, x, y, z) {
				at := stored.key.Origin().Add(world.Pos{X: int32(x), Y: int32(y), Z: int32(z)})
				stored.lamps = append(stored.lamps, lamp{at, cell.Exact()})
			}
		}
	}
	v.Frame().WriteApart(v.buffer, offsetBytes, rhi.SliceBytes(v.scratch[:]))
	return true
}

func exposed(chunk *world.Chunk, x, y, z int) bool {
	for side := range world.Face(world.SideCount) {
		if n := side.Normal(); !chunk.At(x+int(n.X), y+int(n.Y), z+int(n.Z)).Block().Info().Occludes {
			return true
		}
	}
	return false
}
