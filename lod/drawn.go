package lod

import "github.com/yonder/yonder/world"

// Drawn returns the chunk that is drawn where key lies: key itself, or a coarser
// one. It reports false if nothing is drawn there, or finer chunks are.
func (p *Planner) Drawn(key world.ChunkKey) (world.ChunkKey, bool) {
	for n := p.roots.deepest(key); n != nil; n = n.parent {
		if n.shown {
			return n.key, true
		}
	}
	return world.ChunkKey{}, false
}
