package render

import (
	"iter"

	"github.com/yonder/yonder/world"
)

// Counted yields the uncounted meshes whose uploads the device has now answered,
// a few frames later and each once. With each comes the mesh to upload and
// publish, or nil if the chunk overflowed and must be meshed on the CPU.
func (r *Renderer) Counted() iter.Seq2[*world.Mesh, *world.Mesh] {
	return func(yield func(packed, sized *world.Mesh) bool) {
		r.onDevice(func(d *deviceState) {
			for _, count := range d.terrain.Counted() {
				if !yield(count.Packed, count.Sized) {
					return
				}
			}
		})
	}
}
