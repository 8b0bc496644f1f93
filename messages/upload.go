package messages

import "github.com/yonder/yonder/world"

// Upload hands the upload actor finished chunks. Drops take effect first.
type Upload struct {
	// Generation is the device that the items are for. A new one voids all
	// that the upload actor still holds.
	Generation uint64
	Drops      []Drop
	Items      []UploadItem
}

// Keys yields the chunks handed over and dropped.
func (m *Upload) Keys(yield func(world.ChunkKey) bool) {
	_ = eachKey(m.Items, yield) && eachKey(m.Drops, yield)
}

// UploadItem is what the main thread needs of one chunk. It replaces any
// earlier item of that chunk that has not been published.
type UploadItem struct {
	Job
	Mesh  *world.Mesh  // Nil leaves the chunk's mesh as it is.
	Cells *world.Chunk // Set for a chunk near the player.
	// Urgent items go ahead of all others.
	Urgent bool
	// WithNext holds the item back, to be published in one frame with the next.
	WithNext bool
}

// Drop withdraws a chunk's unpublished item, and frees its mesh, its cells or both.
type Drop struct {
	Key         world.ChunkKey
	Mesh, Cells bool
}

// ChunkKey returns the dropped chunk.
func (d Drop) ChunkKey() world.ChunkKey { return d.Key }

// UploadTaken returns the credit for an Upload.
type UploadTaken struct{ noKeys }

// Batch is work for the render actor that fits what is left of a frame's byte
// budget. Its fields take effect in order, within one frame.
type Batch struct {
	Generation uint64
	Drops      []Drop
	Parts      []Part
	Publishes  []UploadItem // Those whose last part has been sent.
	SizeBytes  int64        // Of the parts.
}

// Keys yields the chunks published, in part sent, and dropped.
func (m *Batch) Keys(yield func(world.ChunkKey) bool) {
	if !eachKey(m.Publishes, yield) || !eachKey(m.Drops, yield) {
		return
	}
	for _, part := range m.Parts {
		if part.FirstQuad+part.QuadCount < part.Mesh.Words() && !yield(part.Key) {
			return
		}
	}
}

// Part is a run of one mesh's quads.
type Part struct {
	Job
	Mesh                 *world.Mesh
	FirstQuad, QuadCount int
}

// BatchesDone returns the credits for the Batches of one frame.
type BatchesDone struct {
	noKeys
	Batches   int
	SizeBytes int64
}

// Resident tells the coordinator what came of the items of one frame.
type Resident struct {
	Generation uint64
	Published  []Job
	Refused    []Job // There was no room for these.
	// Counted answers the items whose mesh was uncounted. A nil Mesh overflowed.
	Counted []MeshResult
}

// Keys yields the chunks published, refused and counted.
func (m *Resident) Keys(yield func(world.ChunkKey) bool) {
	_ = eachKey(m.Published, yield) && eachKey(m.Refused, yield) && eachKey(m.Counted, yield)
}

// Device tells the coordinator that the device was lost, and again when one of
// the new generation is ready for uploads.
type Device struct {
	noKeys
	Generation uint64
	Ready      bool
}
