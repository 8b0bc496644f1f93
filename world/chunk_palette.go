package world

const paletteSlotBits = 11

// palette numbers a builder's cells in the order that they come. Air is always
// number 0. The zero value holds only air.
type palette struct {
	cells []uint32
	// slots is a hash table with linear probing. An empty slot says that air has
	// index 0, and air's own slot stays empty, so air needs no special case.
	slots [1 << paletteSlotBits]paletteSlot
	// overflow takes over from slots once they are half full, which terrain never makes them.
	overflow map[Cell]uint16
}

type paletteSlot struct {
	cell  Cell
	index uint16
}

func homeOf(c Cell) uint32 { return uint32(c) * 0x9e3779b1 >> (32 - paletteSlotBits) }

// home returns the slot where c usually is.
func (p *palette) home(c Cell) paletteSlot { return p.slots[homeOf(c)] }

// intern returns the index of a cell that is not air, adding it if need be.
func (p *palette) intern(c Cell) uint16 {
	at := homeOf(c)
	for ; at == homeOf(0) || p.slots[at].cell != 0; at = (at + 1) % uint32(len(p.slots)) {
		if p.slots[at].cell == c {
			return p.slots[at].index
		}
	}
	if index, known := p.overflow[c]; known {
		return index
	}
	if p.cells == nil {
		p.cells, p.overflow = []uint32{0}, map[Cell]uint16{}
	}
	index := uint16(len(p.cells))
	if p.cells = append(p.cells, uint32(c)); len(p.cells) <= len(p.slots)/2 {
		p.slots[at] = paletteSlot{c, index}
	} else {
		p.overflow[c] = index
	}
	return index
}

func (p *palette) reset() {
	if len(p.cells) > 1 {
		p.cells = p.cells[:1]
		clear(p.slots[:])
		clear(p.overflow)
	}
}
