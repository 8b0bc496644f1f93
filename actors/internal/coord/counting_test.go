package coord

import (
	"testing"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// meshOf marks a mesh with its chunk's edits, as packedOf marks a source.
func meshOf(key world.ChunkKey, edits uint16) *world.Mesh {
	mesh := &world.Mesh{Quads: make([]world.Quad, quadsOf(key, edits))}
	if len(mesh.Quads) > 0 {
		mesh.Quads[0] = world.Quad(edits)
	}
	return mesh
}

func packedOf(edits uint16) *world.Mesh {
	return &world.Mesh{Source: append([]uint64{uint64(edits)}, make([]uint64, 300)...)}
}

// runGPUMesher answers one count. A large mesh overflows.
func (s *simulation) runGPUMesher() bool {
	item, ok := popAny(s.random, &s.counting)
	if ok {
		result := messages.MeshResult{Job: item.Job, Mesh: meshOf(item.Key, uint16(item.Mesh.Source[0]))}
		if len(result.Mesh.Quads) > 500 {
			result.Mesh = nil
		}
		s.post(mainThread, &messages.Resident{Generation: s.generation, Counted: []messages.MeshResult{result}})
	}
	return ok
}

func TestGPUMesherLeavesOverflowAndEditsToWorkers(t *testing.T) {
	s := newSimulation(t, 2)
	small, large := world.ChunkKey{}, world.ChunkKey{X: 8}
	s.want(small, 1, false)
	s.want(large, 1, false)
	s.runToRest()
	s.edit(large)
	s.runToRest()
	if tally := s.co.Tally(); tally.MeshedOnGPU != 1 || tally.Overflowed != 1 || tally.Meshed != 3 || len(s.published) != 2 {
		t.Errorf("%d meshes, %d on the GPU, %d overflows and %d published; want 3, 1, 1 and 2",
			tally.Meshed, tally.MeshedOnGPU, tally.Overflowed, len(s.published))
	}
}
