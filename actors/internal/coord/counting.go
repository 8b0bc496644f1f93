package coord

import "github.com/yonder/yonder/messages"

// With the GPU mesher a chunk stays in Meshing until the device has counted its
// quads. A worker packs it, it waits in toCount, and it goes up as any upload does.

// CountCredits is the most chunks that may be on their way to be counted.
const CountCredits = 512

const (
	// packedBytes is about what a packed chunk holds while it waits, with its cells.
	packedBytes = 64 << 10
	// The answer takes this many frames, each of which carries a source twice.
	countFrames = 4
	sourceBytes = 16 << 10
)

// packs reports whether a chunk goes to the GPU mesher. An edit cannot
// wait for its count, and an answer cannot carry quads that only the device has.
func (co *Coordinator) packs(c *chunk) bool {
	_, meshAsked := c.asked()
	return co.GPUMesher && !c.inGroup && !c.overflowed && !meshAsked
}

// takeCounts adds the packed chunks that may go up now to items.
func (co *Coordinator) takeCounts(items []messages.UploadItem) []messages.UploadItem {
	limit := min(1+int(countFrames*co.UploadBudgetBytes/(2*sourceBytes)), CountCredits)
	for co.toCount.len() > 0 && co.chunksIn[messages.Meshing]-co.toCount.len() < limit {
		c := co.toCount.first()
		co.toCount.remove(c)
		c.sentMesh = true // So that giving the chunk up withdraws the item.
		items = append(items, messages.UploadItem{Job: c.job(), Mesh: c.packed})
	}
	return items
}

func (co *Coordinator) counted(r messages.MeshResult) {
	switch c := co.current(r.Job); {
	case c == nil:
	case r.Mesh == nil:
		c.overflowed = true
		co.tally.Overflowed++
		co.move(c, messages.OnOverflow)
		co.toMesh.push(c)
	default:
		co.tally.MeshedOnGPU++
		co.takeMesh(c, r.Mesh)
	}
}
