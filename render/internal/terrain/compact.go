package terrain

import (
	"github.com/yonder/yonder/render/internal/gpu"
)

// A frame looks at this many rows of the table, and moves at most about this many quads.
const compactRows, compactQuads = 512, 1 << 17

// compact moves meshes down out of the highest page while the others have room for
// them. A coarse chunk may stay for hours, and one that arrived at a busy moment
// would otherwise keep a whole page from going back to the device.
func (t *Terrain) compact(f *gpu.Frame) {
	top, ok := t.pool.spareTop()
	if !ok {
		return
	}
	moved := 0
	for range min(compactRows, len(t.table.rows)) {
		t.compactedTo = (t.compactedTo + 1) % len(t.table.rows)
		if row := &t.table.rows[t.compactedTo]; int(row.page) == top && row.quads() > 0 {
			if moved += t.moveDown(f, t.compactedTo); moved > compactQuads {
				return
			}
		}
	}
}

// moveDown copies a row's quads to a lower page, and returns how many that was.
func (t *Terrain) moveDown(f *gpu.Frame, slot int) int {
	from := t.table.rows[slot].place()
	to, ok := t.pool.takeBelow(from.page, from.count)
	if !ok {
		return 0
	}
	source, target := &t.pool.pages[from.page], &t.pool.pages[to.page]
	f.CopyApart(target.buffer, int64(to.first)*quadBytes, source.buffer, int64(from.first)*quadBytes, int64(from.count)*quadBytes)
	t.pool.give(from)

	row := t.table.edit(slot)
	t.pool.count(row, -1)
	row.page, row.firstQuad = uint32(to.page), uint32(to.first)
	t.pool.count(row, +1)
	return from.count
}
