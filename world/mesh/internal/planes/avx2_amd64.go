package planes

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/yonder/yonder/world/internal/grid"
)

//go:generate go run ./kernelgen -out kernels_amd64.s -stubs kernels_amd64.go -pkg planes

// Fastest returns the fastest kernels that this CPU can run, for one goroutine.
func Fastest() Kernels {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		return new(avx2)
	}
	return Portable{}
}

type avx2 struct {
	// packed holds a bit for each cell with no gaps, before it is cut into columns.
	packed [len(grid.Bytes{})/8 + 32]byte
}

func (*avx2) Name() string { return "avx2" }

func (k *avx2) Members(dst *Volume, cells *grid.Bytes, set *Set) {
	if set.Size <= 16 {
		packFewMembers(&k.packed[0], &cells[0], &set.rows[0])
	} else {
		packMembers(&k.packed[0], &cells[0], &set.rows[0])
	}
	for i := range dst {
		unpackColumns(&dst[i].Words()[0], &k.packed[0], uint64(i))
	}
}

func (k *avx2) Equal(dst *Plane, cells *grid.Bytes, step Step) {
	firstCell := uint64(1)
	if step.Y < 0 {
		step, firstCell = Y, 0
	}
	packEqual(&k.packed[0], &cells[0], &cells[step.Cells()])
	unpackColumns(&dst.Words()[0], &k.packed[0], firstCell)
}

func (*avx2) Differ(dst *Plane, src, a, b, c *Words, cShift uint) {
	differ(&dst.Words()[0], &src[0], &a[0], &b[0], &c[0], uint64(cShift))
}

func (*avx2) Without(dst *Plane, src, a, b, c *Words) bool {
	if b == nil {
		return withoutOne(&dst.Words()[0], &src[0], &a[0])
	}
	return withoutThree(&dst.Words()[0], &src[0], &a[0], &b[0], &c[0])
}

func (*avx2) Level(src *Words, y int) (sheet Sheet) {
	level(&sheet[0], &src[grid.Column(0, 0)], uint64(y))
	return sheet
}

func (*avx2) Shadows(src *Words) (byX Sheet, alongZ uint32) {
	alongZ = shadows(&byX[0], &src[grid.Column(0, 0)])
	return byX, alongZ
}

func (*avx2) Upright(dst []uint64, m *Merge, sameUp, sameAcross *Plane, across Step, brush *Brush) []uint64 {
	faces, links, joins := &m.Faces.Words()[0], &m.links.Words()[0], &m.joins.Words()[0]
	linkUpright(links, faces, &sameUp.Words()[0])
	joinUpright(joins, faces, links, &sameAcross.Words()[0], &m.Faces.Beside(across.Columns)[0], &m.links.Beside(across.Columns)[0])
	queued := m.queue(links, &m.joins.Beside(-across.Columns)[0])
	emit := emitUprightAlongX
	if across == Z {
		emit = emitUprightAlongZ
	}
	return m.emit(emit, dst, queued, brush)
}

func (*avx2) Flat(dst []uint64, m *Merge, sameZ, sameX *Plane, brush *Brush) []uint64 {
	faces, links, joins := &m.Faces.Words()[0], &m.links.Words()[0], &m.joins.Words()[0]
	linkFlat(links, faces, &sameZ.Words()[0])
	joinFlat(joins, faces, links, &sameX.Words()[0])
	queued := m.queue(&m.links.Beside(-grid.Side)[0], &m.joins.Beside(-1)[0])
	return m.emit(emitFlat, dst, queued, brush)
}

func (m *Merge) queue(a, b *uint32) int {
	return queueHeads(&m.heads[0], &m.Seen.Words()[0], &m.Faces.Words()[0], a, b, &labels.Words()[0])
}

type emitKernel func(dst *uint64, queue *uint32, queued int, links *uint32, low, high *byte, looks *uint32,
	face uint64, shade *uint32, occlusions *uint8) int

func (m *Merge) emit(kernel emitKernel, dst []uint64, queued int, b *Brush) []uint64 {
	var high *byte
	if b.High != nil {
		high = &b.High[0]
	}
	var front *uint32
	if b.Shade != nil {
		front = &b.Shade.At(b.Front)[0]
	}
	room := dst[len(dst) : len(dst)+MaxQuads]
	written := kernel(&room[0], &m.heads[0], queued, &m.links.Words()[0], &b.Low[0], high, &b.Looks[0], b.Face, front, &occlusions[0])
	return dst[:len(dst)+written]
}

// The assembly finds joins after links, and headLabels after heads, at the
// distances that kernelgen states. These fail to compile if they change.
var (
	_ [5216]struct{}   = [unsafe.Offsetof(Merge{}.joins) - unsafe.Offsetof(Merge{}.links)]struct{}{}
	_ [131872]struct{} = [unsafe.Offsetof(Merge{}.headLabels) - unsafe.Offsetof(Merge{}.heads)]struct{}{}
)
