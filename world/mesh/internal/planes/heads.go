package planes

import (
	"math/bits"

	"github.com/yonder/yonder/world/internal/grid"
)

// A label holds a column's number in its low bits, and above them the column's
// x and z as a quad has them.
const labelPlaceShift = 14

var labels = func() *Plane {
	labels := new(Plane)
	for column := range uint32(grid.Columns) {
		labels.Words()[column] = column | (column%grid.Side|column/grid.Side<<12)<<labelPlaceShift
	}
	return labels
}()

// findHeads queues the columns that hold a face which is in neither a nor b.
func (m *Merge) findHeads(a, b *Words) (queued int) {
	for column, f := range m.Faces.Words() {
		m.Seen.Words()[column] |= f
		heads := f &^ (a[column] | b[column])
		m.heads[queued], m.headLabels[queued] = heads, labels.Words()[column]
		queued += int(-uint64(heads) >> 63)
	}
	return queued
}

// takeHead returns the lowest head of a queued column, and queues the column
// again if it has more. A loop over each column's heads would mispredict its exit.
func (m *Merge) takeHead(taken, queued int) (column int, y uint, place uint64, nowQueued int) {
	heads, label := m.heads[taken], m.headLabels[taken]
	rest := heads & (heads - 1)
	m.heads[queued], m.headLabels[queued] = rest, label
	return int(label % (1 << labelPlaceShift)), uint(bits.TrailingZeros32(heads)) & 31, uint64(label >> labelPlaceShift),
		queued + int(-uint64(rest)>>63)
}

// List returns the cells that are set in words, each as its column times 32 plus
// its y, in no useful order. The list lasts until the next merge.
func (m *Merge) List(words *Words) []uint32 {
	queued := 0
	for column, word := range words {
		m.heads[queued], m.headLabels[queued] = word, uint32(column)<<5
		queued += int(-uint64(word) >> 63)
	}
	for taken := 0; taken < queued; taken++ {
		word, label := m.heads[taken], m.headLabels[taken]
		rest := word & (word - 1)
		m.heads[queued], m.headLabels[queued] = rest, label
		m.headLabels[taken] = label | uint32(bits.TrailingZeros32(word))
		queued += int(-uint64(rest) >> 63)
	}
	return m.headLabels[:queued]
}

// reach counts the columns in a row, a stride apart, that have a bit at y.
func (p *Plane) reach(column, stride int, y uint) (count uint64) {
	for i := margin + column; p.padded[i]>>y&1 != 0; i += stride {
		count++
	}
	return count
}

// paint returns a quad's face, look and occlusion. u and v run along its width and height.
func (b *Brush) paint(column int, y uint, u, v Step) uint64 {
	offset := column*grid.Side + int(y) + 1
	index := int(b.Low[offset])
	if b.High != nil {
		index |= int(b.High[offset]) << 8
	}
	quad := uint64(b.Looks[index])<<32 | b.Face
	if b.Shade == nil {
		return quad
	}
	var around uint32
	for j := range 3 {
		middle := b.Front.Plus(v.Times(j - 1))
		words, at := &b.Shade[1+middle.Y].padded, margin+column+middle.Columns
		around |= (words[at-u.Columns]>>y&1 | words[at]>>y&1<<3 | words[at+u.Columns]>>y&1<<6) << j
	}
	return quad | uint64(occlusions[around])<<56
}

func writeUpright(dst []uint64, m *Merge, queued int, across Step, brush *Brush) []uint64 {
	for taken := 0; taken < queued; taken++ {
		column, top, place, nowQueued := m.takeHead(taken, queued)
		queued = nowQueued
		below := uint64(bits.LeadingZeros32(^uint32(uint64(m.links.Words()[column]) << (32 - top))))
		size := m.joins.reach(column, across.Columns, top)<<18 | below<<23
		dst = append(dst, place|(uint64(top)+1-below)<<6|size|brush.paint(column, top, across, Y))
	}
	return dst
}

func writeFlat(dst []uint64, m *Merge, queued int, brush *Brush) []uint64 {
	for taken := 0; taken < queued; taken++ {
		column, y, place, nowQueued := m.takeHead(taken, queued)
		queued = nowQueued
		size := m.joins.reach(column, 1, y)<<18 | m.links.reach(column, grid.Side, y)<<23
		dst = append(dst, place|uint64(y+1)<<6|size|brush.paint(column, y, X, Z))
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
