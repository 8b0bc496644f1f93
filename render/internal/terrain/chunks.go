package terrain

import (
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// chunk is what the terrain knows of one key.
type chunk struct {
	slot      int
	published place
	// pending is the mesh that is being uploaded, which nothing draws yet.
	pending   *world.Mesh
	pendingAt place
}

func (t *Terrain) chunk(key world.ChunkKey) chunk {
	c, ok := t.chunks[key]
	if !ok {
		c.slot = t.table.add()
		t.chunks[key] = c
	}
	return c
}

// reserve finds room for a mesh, in place of any that is still unpublished.
func (t *Terrain) reserve(key world.ChunkKey, mesh *world.Mesh) (place, error) {
	at, err := t.pool.take(int(mesh.Ends[world.GroupCount-1]))
	if err != nil {
		return at, err
	}
	c := t.chunk(key)
	t.pool.give(c.pendingAt)
	c.pending, c.pendingAt = mesh, at
	t.chunks[key] = c
	return at, nil
}

// Upload copies part of a mesh to the pool. The first part takes the room for all of it.
func (t *Terrain) Upload(key world.ChunkKey, mesh *world.Mesh, firstQuad, quadCount int) error {
	c := t.chunks[key]
	at := c.pendingAt
	if c.pending != mesh && !mesh.Uncounted() {
		var err error
		if at, err = t.reserve(key, mesh); err != nil {
			return err
		}
	}
	if mesh.Source != nil {
		return t.uploadSource(mesh, firstQuad, quadCount, at)
	}
	if quadCount > 0 {
		part := rhi.SliceBytes(mesh.Quads[firstQuad : firstQuad+quadCount])
		t.scope.Frame().WriteApart(t.pool.pages[at.page].buffer, int64(at.first+firstQuad)*quadBytes, part)
	}
	return t.scope.Err()
}

// Publish makes the key's uploaded mesh the one that is drawn.
func (t *Terrain) Publish(key world.ChunkKey) {
	c := t.chunks[key]
	if c.pending == nil {
		return
	}
	t.unpublish(c)
	row, mesh := t.table.edit(c.slot), c.pending
	*row = record{
		origin: key.Origin(), level: uint32(key.Level), page: uint32(c.pendingAt.page), firstQuad: uint32(c.pendingAt.first),
		flags: row.flags | flagResident, ends: mesh.Ends,
	}
	copy(row.low[:], mesh.Min[:])
	copy(row.high[:], mesh.Max[:])
	t.pool.pages[row.page].spans += row.mostSpans()
	t.levelBytes[row.level] += row.quads() * quadBytes
	t.chunks[key] = chunk{slot: c.slot, published: c.pendingAt}
	t.touch(row)
}

func (t *Terrain) unpublish(c chunk) {
	row := &t.table.rows[c.slot]
	t.pool.pages[row.page].spans -= row.mostSpans()
	t.levelBytes[row.level] -= row.quads() * quadBytes
	t.pool.give(c.published)
	t.touch(row)
}

// touch notes a change to a row, if it is in the picture.
func (t *Terrain) touch(row *record) {
	if row.flags&flagShown != 0 {
		t.revision++
	}
}

// Show draws a chunk, with the caps and plugs of the given sides.
func (t *Terrain) Show(key world.ChunkKey, caps, plugs world.Sides) {
	row := t.table.edit(t.chunk(key).slot)
	row.flags = row.flags&flagResident | flagShown | uint32(caps) | uint32(plugs)<<plugShift
	t.touch(row)
}

// Hide stops drawing a chunk, and keeps it resident.
func (t *Terrain) Hide(key world.ChunkKey) {
	if c, ok := t.chunks[key]; ok {
		row := t.table.edit(c.slot)
		t.touch(row)
		row.flags &= flagResident
	}
}

// Release forgets a chunk, and any unfinished upload of it.
func (t *Terrain) Release(key world.ChunkKey) {
	if c, ok := t.chunks[key]; ok {
		t.unpublish(c)
		t.pool.give(c.pendingAt)
		t.table.remove(c.slot)
		delete(t.chunks, key)
	}
}
