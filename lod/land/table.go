package land

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// id is a row of a table, and perhaps hidingBit; 0 is air.
type id = uint16

const (
	tableRows = 1 << 15
	rowMask   = tableRows - 1
	// hidingBit marks a whole cube that cannot be seen through, so that buried
	// cells, which are most, need no look-up.
	hidingBit = tableRows
	// Rows past this many are kept for coarse cells.
	mostStates = tableRows / 4 * 3
)

var water, dirt, farSnow = world.MustBlock("water"), world.MustBlock("dirt"), world.MustBlock("snow").Info().Far

// trait is what an entry adds to the view from afar.
type trait struct {
	far  world.Block // Air if it is not solid enough to be seen.
	fill world.Fill
	wet  bool // It is water, or flooded.
}

// table numbers the entries of the cells in hand, so that they take two bytes
// each. No number is ever stored.
type table struct {
	entries []save.Entry
	ids     map[save.Entry]id
	traits  [tableRows]trait
	coarse  [2 * floodedShape][world.MaxBlocks]id // Registered blocks, which are few, are not remembered here.
}

// resetIfLarge bounds the table. Call it only while no stack is in use.
func (t *table) resetIfLarge() {
	if t.ids == nil || len(t.entries) > tableRows/8 {
		t.entries, t.ids = append(t.entries[:0], save.Entry{}), map[save.Entry]id{{}: 0}
		clear(t.coarse[:])
	}
}

// idOf returns air if the table is full, which callers see to it that it is not.
func (t *table) idOf(e save.Entry) id {
	row, known := t.ids[e]
	if known || e.State == nil || len(t.entries) == tableRows {
		return row
	}
	row = id(len(t.entries))
	cell := e.State.Cell
	if e.Shape != 0 {
		cell = cellOf(e, 1)
	}
	info := cell.Info()
	tr := trait{far: info.Far, fill: cell.Fill(), wet: cell.Flooded()}
	switch tr.far {
	case water:
		tr = trait{fill: world.Fill(e.Shape), wet: true}
	case world.Air:
		tr.fill = world.Full
	}
	t.traits[row] = tr
	if info.Occludes && cell.Fill() == world.Full && tr.far != world.Air {
		row |= hidingBit
	}
	t.ids[e], t.entries = row, append(t.entries, e)
	return row
}

func (t *table) trait(cell id) *trait { return &t.traits[cell&rowMask] }

// coarseID returns the row of a coarse cell.
func (t *table) coarseID(block world.Block, shape uint64) id {
	if block < world.MaxBlocks && t.coarse[shape][block] != 0 {
		return t.coarse[shape][block]
	}
	return t.addCoarse(block, shape)
}

func (t *table) addCoarse(block world.Block, shape uint64) id {
	row := t.idOf(save.Entry{State: save.StateOf(block.State()), Shape: shape})
	if block < world.MaxBlocks {
		t.coarse[shape][block] = row
	}
	return row
}
