package planes

import (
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

func (k *avx2) Members(dst *Plane, cells *grid.Bytes, set *Set) {
	packMembers(&k.packed[0], &cells[0], &set[0])
	unpackColumns(&dst.Words()[0], &k.packed[0])
}

func (k *avx2) Equal(dst *Plane, cells *grid.Bytes, step Step) {
	packEqual(&k.packed[0], &cells[0], &cells[step.Cells()])
	unpackColumns(&dst.Words()[0], &k.packed[0])
}

func (*avx2) Changes(dst, src *Plane, step Step) {
	a, b, c := src.At(step.Times(-1)), src.At(step), src.At(step.Times(2))
	changes(&dst.Words()[0], &src.Words()[0], &a.words[0], a.shift, &b.words[0], b.shift, &c.words[0], c.shift)
}

func (*avx2) Without(dst, src *Plane, views []View) bool {
	a := views[0]
	if len(views) == 1 {
		return withoutOne(&dst.Words()[0], &src.Words()[0], &a.words[0], a.shift)
	}
	b, c := views[1], views[2]
	return withoutThree(&dst.Words()[0], &src.Words()[0], &a.words[0], a.shift, &b.words[0], b.shift, &c.words[0], c.shift)
}

func (*avx2) Upright(dst []uint64, m *Merge, sameUp, sameAcross *Plane, across Step, brush *Brush) []uint64 {
	faces, links, joins := &m.Faces.Words()[0], &m.links.Words()[0], &m.joins.Words()[0]
	linkUpright(links, faces, &sameUp.Words()[0])
	joinUpright(joins, faces, links, &sameAcross.Words()[0], &m.Faces.beside(across.Columns)[0], &m.links.beside(across.Columns)[0])
	queued := queueHeads(&m.heads[0], &m.Seen.Words()[0], faces, links, &m.joins.beside(-across.Columns)[0], &labels[0])
	if brush.High != nil {
		return writeUpright(dst, m, queued, across, brush)
	}
	room := dst[len(dst) : len(dst)+MaxQuads]
	return dst[:len(dst)+emitUpright(&room[0], &m.heads[0], queued, links, joins,
		&brush.Low[0], &brush.Looks[0], brush.Face, brush.shadeWords(), &occlusions[0], across.Columns*8)]
}

func (*avx2) Flat(dst []uint64, m *Merge, sameZ, sameX *Plane, brush *Brush) []uint64 {
	faces, links, joins := &m.Faces.Words()[0], &m.links.Words()[0], &m.joins.Words()[0]
	linkFlat(links, faces, &sameZ.Words()[0])
	joinFlat(joins, faces, links, &sameX.Words()[0])
	queued := queueHeads(&m.heads[0], &m.Seen.Words()[0], faces, &m.links.beside(-grid.Side)[0], &m.joins.beside(-1)[0], &labels[0])
	if brush.High != nil {
		return writeFlat(dst, m, queued, brush)
	}
	room := dst[len(dst) : len(dst)+MaxQuads]
	return dst[:len(dst)+emitFlat(&room[0], &m.heads[0], queued, links, joins,
		&brush.Low[0], &brush.Looks[0], brush.Face, brush.shadeWords(), &occlusions[0], brush.Shade.shift)]
}

func (b *Brush) shadeWords() *uint64 {
	if b.Shade.words == nil {
		return nil
	}
	return &b.Shade.words[0]
}
