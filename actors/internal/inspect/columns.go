package inspect

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yonder/yonder/messages"
)

// mapColumn is a level, the x, y and z of the chunk that stands for its column, and that chunk's state.
type mapColumn [5]int32

// columnsOf sees chunks from above, coarsest first. A column shows its least
// finished chunk, or else its highest.
func columnsOf(chunks []messages.ChunkState) []mapColumn {
	byPlace := map[[3]int32]mapColumn{}
	for _, c := range chunks {
		place, column := [3]int32{c.Key.Level, c.Key.X, c.Key.Z}, mapColumn{c.Key.Level, c.Key.X, c.Key.Y, c.Key.Z, int32(c.State)}
		if shown, seen := byPlace[place]; !seen || cmp.Or(cmp.Compare(column[4], shown[4]), cmp.Compare(shown[2], column[2])) < 0 {
			byPlace[place] = column
		}
	}
	columns := slices.AppendSeq([]mapColumn{}, maps.Values(byPlace))
	slices.SortFunc(columns, func(a, b mapColumn) int { return cmp.Compare(b[0], a[0]) })
	return columns
}
