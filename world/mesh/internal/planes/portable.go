package planes

import (
	"encoding/binary"
	"math/bits"

	"github.com/yonder/yonder/world/internal/grid"
)

// Portable implements Kernels in Go.
type Portable struct{}

const (
	lowBitOfBytes = 0x0101010101010101
	// Multiplying by gatherBytes brings the low bit of each byte into the top byte.
	gatherBytes = 0x0102040810204080
	// Equal stops at the last row, which has no row after it.
	comparedColumns = grid.Columns - grid.Side + 2
)

// Name implements Kernels.
func (Portable) Name() string { return "off" }

// Members implements Kernels.
func (Portable) Members(dst *Plane, cells *grid.Bytes, set *Set) {
	var member [256]uint8
	for index := range member {
		if set.has(uint8(index)) {
			member[index] = 1
		}
	}
	for column := range dst.Words() {
		c := (*[grid.Side]byte)(cells[column*grid.Side:])
		word := uint64(member[c[33]]<<1 | member[c[32]])
		for y := 24; y >= 0; y -= 8 {
			c := (*[8]byte)(c[y:])
			low := member[c[0]] + 2*member[c[1]] + 4*member[c[2]] + 8*member[c[3]]
			high := member[c[4]] + 2*member[c[5]] + 4*member[c[6]] + 8*member[c[7]]
			word = word<<8 | uint64(high<<4|low)
		}
		dst.Words()[column] = word
	}
}

// Equal implements Kernels.
func (Portable) Equal(dst *Plane, cells *grid.Bytes, step Step) {
	next := cells[step.Cells():]
	for column := range comparedColumns {
		a, b := (*[40]byte)(cells[column*grid.Side:]), (*[40]byte)(next[column*grid.Side:])
		differ := differing(a[0:], b[0:]) | differing(a[8:], b[8:])<<8 | differing(a[16:], b[16:])<<16 |
			differing(a[24:], b[24:])<<24 | differing(a[32:], b[32:])<<32
		dst.Words()[column] = ColumnBits &^ differ
	}
}

// differing returns a bit for each of eight bytes that differ.
func differing(a, b []byte) uint64 {
	const low7 = 0x7f * lowBitOfBytes
	x := binary.LittleEndian.Uint64(a) ^ binary.LittleEndian.Uint64(b)
	return (x&low7 + low7 | x) >> 7 & lowBitOfBytes * gatherBytes >> 56
}

// Changes implements Kernels.
func (Portable) Changes(dst, src *Plane, step Step) {
	back, next, far := src.At(step.Times(-1)), src.At(step), src.At(step.Times(2))
	for column, here := range src.Words() {
		dst.Words()[column] = (here ^ back.Word(column)) | (here ^ next.Word(column)) | (here ^ far.Word(column))
	}
}

// Without implements Kernels.
func (Portable) Without(dst, src *Plane, views []View) bool {
	var all uint64
	for _, view := range views {
		all = 0
		for column, word := range src.Words() {
			word &^= view.Word(column)
			dst.Words()[column] = word
			all |= word
		}
		src = dst
	}
	return all != 0
}

// Upright implements Kernels.
func (Portable) Upright(dst []uint64, m *Merge, sameUp, sameAcross *Plane, across Step, brush *Brush) []uint64 {
	faces, links, joins := m.Faces.Words(), m.links.Words(), m.joins.Words()
	for column, f := range faces {
		links[column] = f & (f >> 1) & sameUp.Words()[column]
	}
	nextFaces, nextLinks := m.Faces.beside(across.Columns), m.links.beside(across.Columns)
	for column, f := range faces {
		link := links[column]
		odd := link ^ nextLinks[column]
		alike := f & nextFaces[column] & sameAcross.Words()[column] &^ (odd | odd<<1)
		// A carry from the bottom of a run reaches its top only through cells that are alike.
		joins[column] = (alike&link + f&^(link<<1)) & alike &^ link
	}
	return writeUpright(dst, m, m.findHeads(links, m.joins.beside(-across.Columns)), across, brush)
}

// Flat implements Kernels.
func (Portable) Flat(dst []uint64, m *Merge, sameZ, sameX *Plane, brush *Brush) []uint64 {
	faces, links, joins := m.Faces.Words(), m.links.Words(), m.joins.Words()
	for column, f := range faces {
		links[column] = f & m.Faces.beside(grid.Side)[column] & sameZ.Words()[column]
	}
	linksBehind := m.links.beside(-grid.Side)
	for column := grid.Columns - 1; column >= 0; column-- {
		odd := (links[column] ^ m.links.beside(1)[column]) | (linksBehind[column] ^ m.links.beside(1 - grid.Side)[column])
		alike := faces[column] & m.Faces.beside(1)[column] & sameX.Words()[column] &^ odd
		joins[column] = alike &^ (links[column] &^ m.joins.beside(grid.Side)[column])
	}
	return writeFlat(dst, m, m.findHeads(linksBehind, m.joins.beside(-1)), brush)
}

// A label holds a column's number, and above it the column's x and z as a quad has them.
const (
	labelColumnShift = 32
	labelPlaceShift  = 46
)

var labels = func() (labels Words) {
	for column := range labels {
		x, z := uint64(column%grid.Side), uint64(column/grid.Side)
		labels[column] = uint64(column)<<labelColumnShift | (x|z<<12)<<labelPlaceShift
	}
	return labels
}()

// findHeads queues the columns that hold a face which is in neither a nor b.
func (m *Merge) findHeads(a, b *Words) (queued int) {
	for column, f := range m.Faces.Words() {
		m.Seen.Words()[column] |= f
		heads := f &^ (a[column] | b[column]) >> 1
		m.heads[queued] = heads | labels[column]
		queued += int(-heads >> 63)
	}
	return queued
}

// takeHead returns the lowest head of a queued column, and queues the column
// again if it has more. A loop over each column's heads would mispredict its exit.
func (m *Merge) takeHead(taken, queued int) (column int, bit uint, place uint64, nowQueued int) {
	entry := m.heads[taken]
	rest := entry & (entry - 1)
	m.heads[queued] = rest
	column, bit = int(entry>>labelColumnShift&0x7ff), uint(bits.TrailingZeros64(entry))+1
	return column, bit & 63, entry >> labelPlaceShift, queued + int(-uint64(uint32(rest))>>63)
}

// reach counts the columns, from one on and a stride apart, that have a bit in a row.
func (p *Plane) reach(column, stride int, bit uint) (count uint64) {
	for i := margin + column; p.padded[i]>>bit&1 != 0; i += stride {
		count++
	}
	return count
}

func (b *Brush) look(column int, bit uint) uint64 {
	offset := column*grid.Side + int(bit)
	index := int(b.Low[offset])
	if b.High != nil {
		index |= int(b.High[offset]) << 8
	}
	return uint64(b.Looks[index])<<32 | b.Face
}

func writeUpright(dst []uint64, m *Merge, queued int, across Step, brush *Brush) []uint64 {
	for taken := 0; taken < queued; taken++ {
		column, top, place, nowQueued := m.takeHead(taken, queued)
		queued = nowQueued
		below := uint64(bits.LeadingZeros64(^(m.links.Words()[column] << (-top & 63))))
		quad := place | (uint64(top)-below)<<6 | m.joins.reach(column, across.Columns, top)<<18 | below<<23
		if shade := brush.Shade; shade.words != nil {
			var around uint64
			for u := range 3 {
				around |= shade.words[column+(u-1)*across.Columns] >> (top - 1) & 7 << (3 * u)
			}
			quad |= uint64(occlusions[around]) << 56
		}
		dst = append(dst, quad|brush.look(column, top))
	}
	return dst
}

func writeFlat(dst []uint64, m *Merge, queued int, brush *Brush) []uint64 {
	for taken := 0; taken < queued; taken++ {
		column, bit, place, nowQueued := m.takeHead(taken, queued)
		queued = nowQueued
		quad := place | uint64(bit)<<6 | m.joins.reach(column, 1, bit)<<18 | m.links.reach(column, grid.Side, bit)<<23
		if shade := brush.Shade; shade.words != nil {
			var around uint64
			for i := range 9 {
				around |= shade.Word(column+i/3-1+(i%3-1)*grid.Side) >> bit & 1 << i
			}
			quad |= uint64(occlusions[around]) << 56
		}
		dst = append(dst, quad|brush.look(column, bit))
	}
	return dst
}

// occlusions gives a face's occlusion from the three by three cells in front of
// it: bit 3u+v, for u along its width and v along its height.
var occlusions = func() (table [512]uint8) {
	for around := range table {
		for corner := range 4 {
			u, v := corner&1*2, corner>>1*2
			at := func(u, v int) uint8 { return uint8(around >> (3*u + v) & 1) }
			closed := at(u, 1) + at(1, v) + at(u, v)
			if at(u, 1)&at(1, v) != 0 {
				closed = 3
			}
			table[around] |= closed << (2 * corner)
		}
	}
	return table
}()
