// Package budget divides the memory that a world and its viewers may use on the
// CPU. Each use has a fixed share, so that none can starve another, and its owner keeps to it.
package budget

import (
	"slices"
	"sync"
	"sync/atomic"
)

// The default and the limits of a budget.
const (
	DefaultBytes = 1 << 30
	MinBytes     = 32 << 20
	MaxBytes     = 1 << 40
)

const (
	// CellsBytes is what the cells of a chunk take, with up to 256 kinds of block.
	CellsBytes = 40 << 10
	// RecordBytes is what the planner, the coordinator and the main thread keep about a wanted chunk.
	RecordBytes = 512
)

// Budget is one world's. Any goroutine may use it.
type Budget struct {
	TotalBytes int64

	viewerCount atomic.Int64 // The length of viewers, for those who ask with every message.
	mu          sync.Mutex
	viewers     []Viewer
}

// Viewer is what has a ViewerShares.
type Viewer interface {
	// MemoryUsed returns how much it takes of each. Any goroutine may call it.
	MemoryUsed() ViewerShares
}

// WorldShares is the bytes that the world's own actors may use.
type WorldShares struct {
	Cache int64
	// CacheWrites and Edits are what waits for the disk.
	CacheWrites, Edits int64
}

// ViewerShares is the bytes that one viewer may use.
type ViewerShares struct {
	// Cells and Meshes are those of chunks on their way.
	Cells, Meshes int64
	Records       int64
}

// part is the unit in which the budget is divided: the shares add up to 32.
func (b *Budget) part() int64 { return b.TotalBytes / 32 }

// OfWorld returns the world's shares.
func (b *Budget) OfWorld() WorldShares {
	return WorldShares{Cache: 2 * b.part(), CacheWrites: b.part(), Edits: 4 * b.part()}
}

// OfViewer returns each viewer's shares, which shrink as more are opened.
func (b *Budget) OfViewer() ViewerShares {
	return viewerShares(b.part() / max(b.viewerCount.Load(), 1))
}

func viewerShares(part int64) ViewerShares {
	return ViewerShares{Cells: 6 * part, Meshes: 3 * part, Records: 16 * part}
}

// AddViewer gives a viewer its shares, until remove is called.
func (b *Budget) AddViewer(v Viewer) (remove func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.viewers = append(b.viewers, v)
	b.viewerCount.Add(1)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.viewers = slices.DeleteFunc(b.viewers, func(other Viewer) bool { return other == v })
		b.viewerCount.Store(int64(len(b.viewers)))
	}
}

// ViewerUses adds up what all the viewers take.
func (b *Budget) ViewerUses() []Use {
	b.mu.Lock()
	defer b.mu.Unlock()
	var used ViewerShares
	for _, v := range b.viewers {
		own := v.MemoryUsed()
		used = ViewerShares{used.Cells + own.Cells, used.Meshes + own.Meshes, used.Records + own.Records}
	}
	limit := viewerShares(b.part())
	return []Use{{"Chunk cells", used.Cells, limit.Cells}, {"Waiting meshes", used.Meshes, limit.Meshes}, {"Chunk records", used.Records, limit.Records}}
}

// Use is how much of its share one use takes now.
type Use struct {
	Name                  string
	UsedBytes, LimitBytes int64
}
