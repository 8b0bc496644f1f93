package anvil

import (
	"errors"
	"fmt"

	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/save"
)

const (
	numericIDs = 1 << 12
	dataValues = 16
)

// numericDecoder gives sections of ids and data a palette.
type numericDecoder struct {
	states    map[uint16]*save.State
	modBlocks map[int]string
	// places holds one more than the palette index of each id<<4|data in the section in hand.
	places *[numericIDs * dataValues]uint16
	codes  []uint16
	used   bool // The chunk in hand has such a section.
}

func (n *numericDecoder) text(id, data int) string {
	if name, ofAMod := n.modBlocks[id]; ofAMod {
		return fmt.Sprintf("%s[data=%d]", name, data)
	}
	return minecraft.NumericState(id, data)
}

func nibble(array []byte, cell int) uint16 { return uint16(array[cell>>1] >> (cell & 1 * 4) & 15) }

var noNibbles = make([]byte, sectionCells/2)

func (n *numericDecoder) decode(raw *rawSection, cells *[sectionCells]uint16, palette []*save.State) ([]*save.State, error) {
	extra := raw.extra
	if extra == nil {
		extra = noNibbles
	}
	if len(raw.ids) != sectionCells || len(raw.data) != len(noNibbles) || len(extra) != len(noNibbles) {
		return palette, errors.New("has ids or data of the wrong length")
	}
	if n.places == nil {
		n.places, n.states = new([numericIDs * dataValues]uint16), map[uint16]*save.State{}
	}
	n.codes, n.used = n.codes[:0], true
	for i, id := range raw.ids {
		code := nibble(extra, i)<<12 | uint16(id)<<4 | nibble(raw.data, i)
		if n.places[code] == 0 {
			n.codes = append(n.codes, code)
			n.places[code] = uint16(len(n.codes))
		}
		cells[i] = n.places[code] - 1
	}
	for _, code := range n.codes {
		state, known := n.states[code]
		if !known {
			state = stateOf(n.text(int(code>>4), int(code&15)))
			n.states[code] = state
		}
		n.places[code], palette = 0, append(palette, state)
	}
	return palette, nil
}
