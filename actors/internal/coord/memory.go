package coord

import (
	"math"

	"github.com/yonder/yonder/actors/internal/budget"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
)

// reservedMeshBytes is kept for the mesh of each chunk that a mesher has. Rugged mountains average about half of it.
const reservedMeshBytes = 64 << 10

// partFor returns how much of a share a chunk may fill. The last of it is kept for the cover, the surroundings and edits.
func partFor(c *chunk, shareBytes int64) int64 {
	if c.rank().priority >= lod.NearbyPriority {
		return shareBytes
	}
	return shareBytes / 4 * 3
}

// mayLoad reports whether the memory budget has room for the cells of more chunks like the next to be loaded.
func (co *Coordinator) mayLoad(count int) bool {
	if co.Memory == nil {
		return true
	}
	c := co.toLoad.first()
	// However small the share, one chunk at a time gets through. An edit's must, as they are uploaded only together.
	if co.loading+co.running == 0 && (c.inGroup || co.cellBytes == 0) {
		return true
	}
	return co.cellBytes+int64(count+co.chunksIn[messages.Generating])*budget.CellsBytes <= partFor(c, co.Memory.OfViewer().Cells)
}

// meshRoom returns for how many of the chunks that wait for a mesher the memory budget has room.
func (co *Coordinator) meshRoom() int {
	if co.toMesh.len() == 0 {
		return 0
	}
	c := co.toMesh.first()
	if co.Memory == nil || c.inGroup { // An edit's meshes cannot make way for each other.
		return math.MaxInt
	}
	heldBytes := co.meshBytesIn[messages.MeshReady] + co.meshBytesIn[messages.Uploading] + int64(co.chunksIn[messages.Meshing])*reservedMeshBytes
	room := int((partFor(c, co.Memory.OfViewer().Meshes) - heldBytes) / reservedMeshBytes)
	if heldBytes == 0 {
		return max(room, 1)
	}
	return max(room, 0)
}
