package world

// Nearby holds the level-0 chunks round the player, for physics, picking and
// light. The zero value is empty. It belongs to one goroutine, even for reading.
type Nearby struct {
	chunks map[ChunkKey]*Chunk
	// Look-ups come in runs within one chunk, so the last one is remembered.
	lastKey   ChunkKey
	lastChunk *Chunk
	foreseen  map[Pos]Cell
}

// Put adds a level-0 chunk, or replaces it.
func (n *Nearby) Put(key ChunkKey, chunk *Chunk) {
	if n.chunks == nil {
		n.chunks = map[ChunkKey]*Chunk{}
	}
	n.chunks[key] = chunk
	n.lastChunk = nil
}

// Drop forgets a chunk, if it is held.
func (n *Nearby) Drop(key ChunkKey) {
	if n.chunks[key] != nil {
		delete(n.chunks, key)
		n.lastChunk = nil
	}
}

// Chunk returns a chunk, or nil if it is not held. A changed chunk is a new pointer.
func (n *Nearby) Chunk(key ChunkKey) *Chunk {
	if n.lastChunk == nil || key != n.lastKey {
		n.lastKey, n.lastChunk = key, n.chunks[key]
	}
	return n.lastChunk
}

// Cell returns the cell at p. Above and below the world's limits lies air,
// which is always loaded.
func (n *Nearby) Cell(p Pos) (cell Cell, loaded bool) {
	if p.Y < MinY || p.Y > MaxY {
		return 0, true
	}
	chunk := n.Chunk(p.Chunk(0))
	if chunk == nil {
		return 0, false
	}
	if cell, edited := n.foreseen[p]; edited {
		return cell, true
	}
	return chunk.At(p.Cell(0)), true
}

// Foresee makes Cell return a cell at p, whatever its chunk holds, until
// ForgetForeseen. It stands in for an edit whose chunk is still being remade.
func (n *Nearby) Foresee(p Pos, cell Cell) {
	if n.foreseen == nil {
		n.foreseen = map[Pos]Cell{}
	}
	n.foreseen[p] = cell
}

// ForgetForeseen makes Cell answer from the chunks alone.
func (n *Nearby) ForgetForeseen() { clear(n.foreseen) }

// Len returns the number of chunks held.
func (n *Nearby) Len() int { return len(n.chunks) }
