package terrain

import (
	"github.com/yonder/yonder/render/internal/gpumesh"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// partQuads is the most of a mesh that lies in one piece. A larger mesh has several parts,
// each with its own row, so it needs no large gap and costs only its own bytes.
// What the compute mesher writes is always one part.
const partQuads = gpumesh.MaxQuads

// chunk is what the terrain knows of one key.
type chunk struct {
	slots []int        // A row for each part. There is always one.
	lamps []world.Lamp // Of the published mesh.
	// pending is the mesh that is being uploaded, which nothing draws yet.
	pending   *world.Mesh
	pendingAt []place
	// These say what the published mesh has.
	glass, modelFaces bool
}

func (t *Terrain) chunk(key world.ChunkKey) chunk {
	c, ok := t.chunks[key]
	if !ok {
		c.slots = []int{t.table.add()}
		t.chunks[key] = c
	}
	return c
}

// reserve finds room for a mesh, in place of any that is still unpublished.
func (t *Terrain) reserve(key world.ChunkKey, mesh *world.Mesh) ([]place, error) {
	quads := int(mesh.Ends[world.GroupCount-1])
	places := make([]place, max((quads+partQuads-1)/partQuads, 1))
	for part := range places {
		var err error
		if places[part], err = t.pool.take(min(quads-part*partQuads, partQuads)); err != nil {
			t.pool.giveUnused(places[:part])
			return nil, err
		}
	}
	c := t.chunk(key)
	t.pool.give(c.pendingAt...)
	c.pending, c.pendingAt = mesh, places
	t.chunks[key] = c
	return places, nil
}

// Upload copies some of a mesh's quads to the pool. The first call takes the room for all of it.
func (t *Terrain) Upload(key world.ChunkKey, mesh *world.Mesh, firstQuad, quadCount int) error {
	if mesh.Uncounted() {
		return t.uploadSource(mesh, firstQuad, quadCount, place{})
	}
	c := t.chunks[key]
	places := c.pendingAt
	if c.pending != mesh {
		var err error
		if places, err = t.reserve(key, mesh); err != nil {
			return err
		}
	}
	if mesh.Source != nil {
		return t.uploadSource(mesh, firstQuad, quadCount, places[0])
	}
	for from, end := firstQuad, firstQuad+quadCount; from < end; {
		at, into := places[from/partQuads], from%partQuads
		to := min(end, from-into+partQuads)
		t.scope.Frame().WriteApart(t.pool.pages[at.page].buffer, int64(at.first+into)*quadBytes, rhi.SliceBytes(mesh.Quads[from:to]))
		from = to
	}
	return t.scope.Err()
}

// Publish makes the key's uploaded mesh the one that is drawn.
func (t *Terrain) Publish(key world.ChunkKey) {
	c := t.chunks[key]
	if c.pending == nil {
		return
	}
	flags, slots := t.table.rows[c.slots[0]].flags|flagResident, c.slots[:1]
	t.unpublish(c)
	for part, at := range c.pendingAt {
		if part > 0 {
			flags, slots = flags|flagContinues, append(slots, t.table.add())
		}
		row := t.table.edit(slots[part])
		*row = record{origin: key.Origin(), level: uint32(key.Level), page: uint32(at.page), firstQuad: uint32(at.first), flags: flags}
		for g, end := range c.pending.Ends {
			row.ends[g] = uint32(min(max(int(end)-part*partQuads, 0), partQuads))
		}
		copy(row.low[:], c.pending.Min[:])
		copy(row.high[:], c.pending.Max[:])
		t.pool.count(row, +1)
		t.levelBytes[row.level] += row.quads() * quadBytes
		t.touch(row)
	}
	c = chunk{slots: slots, lamps: c.pending.Lamps, glass: holdsGlass(c.pending), modelFaces: holdsModelFaces(c.pending)}
	t.chunks[key] = c
	t.countContents(c, +1)
}

func (t *Terrain) countContents(c chunk, sign int) {
	if c.glass {
		t.glassChunks += sign
	}
	if c.modelFaces {
		t.modelledChunks += sign
	}
}

// unpublish frees a chunk's published quads, and all its rows but the first.
func (t *Terrain) unpublish(c chunk) {
	t.countContents(c, -1)
	for part, slot := range c.slots {
		row := &t.table.rows[slot]
		t.pool.count(row, -1)
		t.levelBytes[row.level] -= row.quads() * quadBytes
		t.pool.give(row.place())
		if t.touch(row); part > 0 {
			t.table.remove(slot)
		}
	}
}

// touch notes a change to a row, if it is in the picture.
func (t *Terrain) touch(row *record) {
	if row.flags&flagShown != 0 {
		t.revision++
	}
}

// Show draws a chunk, with the caps and plugs of the given sides.
func (t *Terrain) Show(key world.ChunkKey, caps, plugs world.Sides) {
	c := t.chunk(key)
	t.sightings.show(c.slots[0], t.scope.Frame().Serial())
	for _, slot := range c.slots {
		row := t.table.edit(slot)
		t.pool.count(row, -1)
		row.flags = row.flags&^wallFlags | flagShown | uint32(caps) | uint32(plugs)<<plugShift
		t.pool.count(row, +1)
		t.touch(row)
	}
}

// Hide stops drawing a chunk, and keeps it resident.
func (t *Terrain) Hide(key world.ChunkKey) {
	for _, slot := range t.chunks[key].slots {
		row := t.table.edit(slot)
		t.touch(row)
		t.pool.count(row, -1)
		row.flags &^= wallFlags | flagShown
		t.pool.count(row, +1)
		t.sightings.hide(slot)
	}
}

// Release forgets a chunk, and any unfinished upload of it.
func (t *Terrain) Release(key world.ChunkKey) {
	if c, ok := t.chunks[key]; ok {
		t.unpublish(c)
		t.pool.give(c.pendingAt...)
		t.table.remove(c.slots[0])
		t.sightings.hide(c.slots[0])
		delete(t.chunks, key)
	}
}

// Lamps reports whether a chunk is drawn, and if so returns its lamps.
func (t *Terrain) Lamps(key world.ChunkKey) (lamps []world.Lamp, drawn bool) {
	c, ok := t.chunks[key]
	if !ok || t.table.rows[c.slots[0]].flags&(flagResident|flagShown) != flagResident|flagShown {
		return nil, false
	}
	return c.lamps, true
}
