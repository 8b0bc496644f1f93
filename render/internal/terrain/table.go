package terrain

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// record is a row of the chunk table: the twin of Chunk in terrain/chunk.glsl.
type record struct {
	origin          world.Pos
	level           uint32
	page, firstQuad uint32
	flags           uint32
	low, high       [4]uint8
	ends            [world.GroupCount]uint32
	_               [2]uint32
}

const (
	recordBytes = int64(unsafe.Sizeof(record{}))

	plugShift    = 6
	wallFlags    = 1<<12 - 1
	flagResident = 1 << 12
	flagShown    = 1 << 13
	// flagContinues marks the later parts of a mesh, which are not counted as chunks.
	flagContinues = 1 << 14

	firstTableRows = 1024
	smallMeshBytes = 6 << 10
)

func (r *record) group(g int) (start, end uint32) {
	if g > 0 {
		start = r.ends[g-1]
	}
	return start, r.ends[g]
}

func (r *record) quads() int64 { return int64(r.ends[world.GroupCount-1]) }

// place returns where the row's quads lie.
func (r *record) place() place {
	return place{int(r.page), extent{int(r.firstQuad), wholeGranules(int(r.quads()))}}
}

// mostSpans returns how many spans the chunk can put in one list, as it is shown now.
func (r *record) mostSpans() (spans int) {
	if r.flags&flagShown == 0 {
		return 0
	}
	for groups := groupsFacing(everySide, r.flags, true); groups != 0; groups &= groups - 1 {
		start, end := r.group(bits.TrailingZeros64(groups))
		spans += int(end-start+spanQuads-1) / spanQuads
	}
	return spans
}

// table is the chunk table on the GPU and its mirror here. Only changed rows are uploaded.
type table struct {
	rows    []record
	free    []int
	changed []int
	buffer  *gpu.Buffer
}

func (t *table) add() (slot int) {
	if last := len(t.free) - 1; last >= 0 {
		slot, t.free = t.free[last], t.free[:last]
		return slot
	}
	t.rows = append(t.rows, record{})
	t.changed = append(t.changed, len(t.rows)-1)
	return len(t.rows) - 1
}

// edit returns a row to change.
func (t *table) edit(slot int) *record {
	t.changed = append(t.changed, slot)
	return &t.rows[slot]
}

func (t *table) remove(slot int) {
	*t.edit(slot) = record{}
	t.free = append(t.free, slot)
}

func (t *table) capacity() int { return int(t.buffer.SizeBytes() / recordBytes) }

// flush brings the GPU's table up to date.
func (t *table) flush(f *gpu.Frame) {
	if old := t.buffer; old == nil || len(t.rows) > t.capacity() {
		t.buffer = f.Scope().Buffer("chunk table", int64(max(firstTableRows, len(t.rows)*5/4))*recordBytes)
		if old != nil {
			f.Copy(t.buffer, 0, old, 0, old.SizeBytes())
			old.Retire()
		}
	}
	// A driver takes longer over one more copy than over a few rows that have not changed.
	const mostGapRows = 16
	slices.Sort(t.changed)
	for rest := t.changed; len(rest) > 0; {
		run := 1
		for run < len(rest) && rest[run] <= rest[run-1]+mostGapRows {
			run++
		}
		f.WriteApart(t.buffer, int64(rest[0])*recordBytes, rhi.SliceBytes(t.rows[rest[0]:rest[run-1]+1]))
		rest = rest[run:]
	}
	t.changed = t.changed[:0]
}
