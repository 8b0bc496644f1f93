package planes

import (
	"encoding/binary"

	"github.com/yonder/yonder/world/internal/grid"
)

// Portable implements Kernels in Go.
type Portable struct{}

const (
	lowBitOfBytes = 0x0101010101010101
	// Multiplying by gatherBytes brings the low bit of each byte into the top byte.
	gatherBytes = 0x0102040810204080
)

// Name implements Kernels.
func (Portable) Name() string { return "off" }

// Members implements Kernels.
func (Portable) Members(dst *Volume, cells *grid.Bytes, set *Set) {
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
		for i := range dst {
			dst[i].Words()[column] = uint32(word >> i)
		}
	}
}

// Equal implements Kernels.
func (Portable) Equal(dst *Plane, cells *grid.Bytes, step Step) {
	here, next := cells[1:], cells[1+step.Cells():]
	for column := range grid.Columns - step.Columns {
		a, b := (*[32]byte)(here[column*grid.Side:]), (*[32]byte)(next[column*grid.Side:])
		dst.Words()[column] = ^uint32(differing(a[0:], b[0:]) | differing(a[8:], b[8:])<<8 |
			differing(a[16:], b[16:])<<16 | differing(a[24:], b[24:])<<24)
	}
}

// differing returns a bit for each of eight bytes that differ.
func differing(a, b []byte) uint64 {
	const low7 = 0x7f * lowBitOfBytes
	x := binary.LittleEndian.Uint64(a) ^ binary.LittleEndian.Uint64(b)
	return (x&low7 + low7 | x) >> 7 & lowBitOfBytes * gatherBytes >> 56
}

// Differ implements Kernels.
func (Portable) Differ(dst *Plane, src, a, b, c *Words, cShift uint) {
	for column, here := range src {
		dst.Words()[column] = (here ^ a[column]) | (here ^ b[column]) | (here ^ c[column]>>(cShift&31))
	}
}

// Without implements Kernels.
func (Portable) Without(dst *Plane, src, a, b, c *Words) bool {
	if b == nil {
		b, c = a, a
	}
	var all uint32
	for column, word := range src {
		word &^= a[column] | b[column] | c[column]
		dst.Words()[column] = word
		all |= word
	}
	return all != 0
}

// Level implements Kernels.
func (Portable) Level(src *Words, y int) (sheet Sheet) {
	for z := range 32 {
		for x, word := range (*Sheet)(src[grid.Column(0, z):]) {
			sheet[x] |= word >> (y & 31) & 1 << z
		}
	}
	return sheet
}

// Shadows implements Kernels.
func (Portable) Shadows(src *Words) (byX Sheet, alongZ uint32) {
	for z := range 32 {
		var row uint32
		for x, word := range (*Sheet)(src[grid.Column(0, z):]) {
			byX[x] |= word
			row |= word
		}
		alongZ |= min(row, 1) << z
	}
	return byX, alongZ
}

// Joins returns the tops of a word's runs that the next word repeats.
func Joins(faces, links, nextFaces, nextLinks uint32) uint32 {
	odd := links ^ nextLinks
	alike := faces & nextFaces &^ (odd | odd<<1)
	// A carry from the bottom of a run reaches its top only through cells that are alike.
	return (alike&links + faces&^(links<<1)) & alike &^ links
}

// Upright implements Kernels.
func (Portable) Upright(dst []uint64, m *Merge, sameUp, sameAcross *Plane, across Step, brush *Brush) []uint64 {
	faces, links, joins := m.Faces.Words(), m.links.Words(), m.joins.Words()
	for column, f := range faces {
		links[column] = f & (f >> 1) & sameUp.Words()[column]
	}
	nextFaces, nextLinks := m.Faces.Beside(across.Columns), m.links.Beside(across.Columns)
	for column, f := range faces {
		joins[column] = Joins(f, links[column], nextFaces[column]&sameAcross.Words()[column], nextLinks[column])
	}
	return writeUpright(dst, m, m.findHeads(links, m.joins.Beside(-across.Columns)), across, brush)
}

// Flat implements Kernels.
func (Portable) Flat(dst []uint64, m *Merge, sameZ, sameX *Plane, brush *Brush) []uint64 {
	faces, links, joins := m.Faces.Words(), m.links.Words(), m.joins.Words()
	for column, f := range faces {
		links[column] = f & m.Faces.Beside(grid.Side)[column] & sameZ.Words()[column]
	}
	linksBehind := m.links.Beside(-grid.Side)
	for column := grid.Columns - 1; column >= 0; column-- {
		odd := (links[column] ^ m.links.Beside(1)[column]) | (linksBehind[column] ^ m.links.Beside(1 - grid.Side)[column])
		alike := faces[column] & m.Faces.Beside(1)[column] & sameX.Words()[column] &^ odd
		joins[column] = alike &^ (links[column] &^ m.joins.Beside(grid.Side)[column])
	}
	return writeFlat(dst, m, m.findHeads(linksBehind, m.joins.Beside(-1)), brush)
}
