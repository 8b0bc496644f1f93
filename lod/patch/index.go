// Package patch keeps the player's edits at every level, apart from the terrain
// beneath them. A coarse chunk of edits depends only on its eight children, so
// it is the same however the edits were made. It is combined with the terrain
// when a chunk is loaded, and only where it holds a change.
package patch

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// savedRevision is the revision of the edits that a save was opened with. A
// chunk that has never held an edit has revision 0.
const savedRevision = 1

// Ref names one revision of a chunk of edits.
type Ref struct {
	Key      world.ChunkKey
	Revision uint64
	// Unsaved is the chunk itself, for as long as the disk does not have it.
	Unsaved *save.Grid
}

// Delta is a set of chunks that changed together.
type Delta struct {
	Changed []Ref
	// Stale lists every chunk whose cells or apron they alter.
	Stale []world.ChunkKey
}

// Index knows which chunks hold edits, and keeps those that are not yet saved.
// It belongs to one goroutine.
type Index struct {
	revisions    map[world.ChunkKey]uint64
	unsaved      map[world.ChunkKey]*save.Grid
	unsavedBytes int64
}

// NewIndex returns an index of the chunks of edits that a save holds.
func NewIndex(saved []world.ChunkKey) *Index {
	index := &Index{revisions: make(map[world.ChunkKey]uint64, len(saved)), unsaved: map[world.ChunkKey]*save.Grid{}}
	index.AddSaved(saved)
	return index
}

// AddSaved takes in more of the chunks that the save holds. Those that it knows already stay as they are.
func (x *Index) AddSaved(saved []world.ChunkKey) {
	for _, key := range saved {
		if x.revisions[key] == 0 {
			x.revisions[key] = savedRevision
		}
	}
}

// Ref returns the newest revision of a chunk.
func (x *Index) Ref(key world.ChunkKey) Ref { return Ref{key, x.revisions[key], x.unsaved[key]} }

// Around returns the chunks of edits that reach into a chunk or its apron, and
// the newest of their revisions.
func (x *Index) Around(key world.ChunkKey) (refs []Ref, revision uint64) {
	if len(x.revisions) == 0 {
		return nil, 0
	}
	for slot := range neighbourhoodSize {
		near := NeighbourAt(key, slot)
		if r := x.revisions[near]; r != 0 {
			refs, revision = append(refs, Ref{near, r, x.unsaved[near]}), max(revision, r)
		}
	}
	return refs, revision
}

// Record takes in changed chunks.
func (x *Index) Record(changed ...Ref) {
	for _, ref := range changed {
		x.unsavedBytes += bytesOf(ref.Unsaved) - bytesOf(x.unsaved[ref.Key])
		x.revisions[ref.Key], x.unsaved[ref.Key] = ref.Revision, ref.Unsaved
	}
}

// UnsavedCount returns the length of Unsaved.
func (x *Index) UnsavedCount() int { return len(x.unsaved) }

// UnsavedBytes returns about the memory that those chunks take.
func (x *Index) UnsavedBytes() int64 { return x.unsavedBytes }

func bytesOf(grid *save.Grid) int64 {
	if grid == nil {
		return 0
	}
	return grid.SizeBytes()
}

// Unsaved lists the chunks that the disk does not have.
func (x *Index) Unsaved() []Ref {
	refs := make([]Ref, 0, len(x.unsaved))
	for key := range x.unsaved {
		refs = append(refs, x.Ref(key))
	}
	return refs
}

// Saved lets go of chunks that reached the disk, unless they changed again.
func (x *Index) Saved(refs []Ref) {
	for _, ref := range refs {
		if x.revisions[ref.Key] == ref.Revision {
			x.unsavedBytes -= bytesOf(x.unsaved[ref.Key])
			delete(x.unsaved, ref.Key)
		}
	}
}

// Records encodes unsaved chunks for the save.
func Records(refs []Ref) []save.Record {
	encoded := map[*save.Grid][]byte{} // A fill shares a few grids among many chunks.
	records := make([]save.Record, len(refs))
	for i, ref := range refs {
		data, known := encoded[ref.Unsaved]
		if !known {
			data = ref.Unsaved.Encode()
			encoded[ref.Unsaved] = data
		}
		records[i] = save.Record{Key: save.Key{ChunkKey: ref.Key, Layer: save.Edits}, Data: data}
	}
	return records
}
