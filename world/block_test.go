package world

import "testing"

func TestEveryRowComesBackFromItsState(t *testing.T) {
	for b := range Block(BlockCount()) {
		if cell, known := CellForState(b.State()); !known || cell != b.Cell() {
			t.Errorf("%s gives %s, known %t", b, cell.Block(), known)
		}
	}
}
