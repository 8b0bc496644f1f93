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
		return &avx2{wide: cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI}
	}
	return Portable{}
}

type avx2 struct {
	// packed holds a bit for each cell with no gaps, before it is cut into columns.
	packed [len(grid.Bytes{})/8 + 32]byte
	// wide packs it with AVX-512.
	wide bool
}

func (*avx2) Name() string { return "avx2" }

func (k *avx2) Members(dst *Volume, cells *grid.Bytes, set *Set) {
	var members [128]byte
	switch {
	case k.wide && set.Size <= len(members):
		for index := range uint8(set.Size) {
			if set.has(index) {
				members[index] = 0x80
			}
		}
		packMembersWide(&k.packed[0], &cells[0], &members[0])
	case set.Size <= 16:
		packFewMembers(&k.packed[0], &cells[0], &set.rows[0])
	default:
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
	if k.wide {
		packEqualWide(&k.packed[0], &cells[0], &cells[step.Cells()])
	} else {
		packEqual(&k.packed[0], &cells[0], &cells[step.Cells()])
	}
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
	if across == Z {
		return m.emit(emitUprightAlongZ, &occlusions[0], dst, queued, brush)
	}
	return m.emit(emitUprightAlongX, &occlusionsByRow[0], dst, queued, brush)
}

func (*avx2) Flat(dst []uint64, m *Merge, sameZ, sameX *Plane, brush *Brush) []uint64 {
	faces, links, joins := &m.Faces.Words()[0], &m.links.Words()[0], &m.joins.Words()[0]
	linkFlat(links, faces, &sameZ.Words()[0])
	joinFlat(joins, faces, links, &sameX.Words()[0])
	queued := m.queue(&m.links.Beside(-grid.Side)[0], &m.joins.Beside(-1)[0])
	return m.emit(emitFlat, &occlusionsByRow[0], dst, queued, brush)
}

func (m *Merge) queue(a, b *uint32) int {
	return queueHeads(&m.heads[0], &m.Seen.Words()[0], &m.Faces.Words()[0], a, b, &labels.Words()[0])
}

type emitKernel func(dst *uint64, queue *uint32, queued int, links *uint32, low, high *byte, looks *uint32,
	face uint64, shade *uint32, occlusions *uint8) int

func (m *Merge) emit(kernel emitKernel, occlusions *uint8, dst []uint64, queued int, b *Brush) []uint64 {
	var high *byte
	if b.High != nil {
		high = &b.High[0]
	}
	var front *uint32
	if b.Shade != nil {
		front = &b.Shade.At(b.Front)[0]
	}
	room := dst[len(dst) : len(dst)+MaxQuads]
	written := kernel(&room[0], &m.heads[0], queued, &m.links.Words()[0], &b.Low[0], high, &b.Looks[0], b.Face, front, occlusions)
	return dst[:len(dst)+written]
}

// occlusionsByRow is occlusions with bit 4v+u for each cell, as vectors along x give them.
var occlusionsByRow = func() (table [0x778]uint8) {
	for around, occlusion := range occlusions {
		byRow := 0
		for bit := range 9 {
			byRow |= around >> bit & 1 << (bit%3*4 + bit/3)
		}
		table[byRow] = occlusion
	}
	return table
}()

// The assembly finds joins after links, and headLabels after heads, at the
// distances that kernelgen states. These fail to compile if they change.
var (
	_ [5216]struct{}   = [unsafe.Offsetof(Merge{}.joins) - unsafe.Offsetof(Merge{}.links)]struct{}{}
	_ [131872]struct{} = [unsafe.Offsetof(Merge{}.headLabels) - unsafe.Offsetof(Merge{}.heads)]struct{}{}
)
