package host

import (
	"slices"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// CheckLayer refuses a grid from outside that cannot be laid over a chunk.
func CheckLayer(key world.ChunkKey, g *save.Grid) error {
	if key.Level != 0 || system.CheckKey(key) != nil {
		return BadInput("%v is not a chunk of level 0 inside the world", key)
	}
	if g == nil || len(g.Ends) == 0 || len(g.Ends) != len(g.Indices) || g.Ends[len(g.Ends)-1] != save.GridCells ||
		int(slices.Max(g.Indices)) >= len(g.Palette) || !slices.IsSorted(g.Ends) {
		return BadInput("the grid for %v is not whole", key)
	}
	for _, e := range g.Palette {
		if e.Shape != 0 && e != patch.Erased() || e.State != nil && (e.State.Text == "" || len(e.State.Text) > save.MaxStateBytes) {
			return BadInput("the grid for %v holds something that is no block", key)
		}
	}
	return nil
}
