package land

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/save"
)

// searchedColumns bounds the search for a place to start in the Nether or the End.
const searchedColumns = 48

// cellReader reads the land of level 0. What is missing or damaged reads as air.
type cellReader struct {
	save  *save.Save
	grids map[world.ChunkKey]*save.Grid
}

func (r *cellReader) at(p world.Pos) *world.BlockInfo {
	key := p.Chunk(0)
	if r.grids[key] == nil {
		grid, err := r.save.Read(save.Key{ChunkKey: key, Layer: save.Land})
		if r.grids[key] = grid; err != nil {
			r.grids[key] = save.EmptyGrid()
		}
	}
	return cellOf(r.grids[key].At(p.Cell(0)), 0).Info()
}

// clear counts the steps from a place before the first block that is solid or liquid. It stops at most.
func (r *cellReader) clear(from, step world.Pos, most int32) (steps int32) {
	for ; steps < most && !r.at(from).Solid && !r.at(from).Liquid; steps++ {
		from = from.Add(step)
	}
	return steps
}

// floors yields places to stand, safe from lava and fire, in the columns nearest to a point.
func (r *cellReader) floors(columns []save.Column, near mgl64.Vec2) iter.Seq2[world.Pos, save.Column] {
	return func(yield func(world.Pos, save.Column) bool) {
		slices.SortStableFunc(columns, nearer(near))
		for _, c := range columns[:min(len(columns), searchedColumns)] {
			for i := range int32(16) {
				for feet := (world.Pos{X: c.X*size + i%4*8 + 4, Y: c.Top + 1, Z: c.Z*size + i/4*8 + 4}); feet.Y > c.Bottom; feet.Y-- {
					floor := r.at(feet.Add(world.Pos{Y: -1}))
					if floor.Occludes && floor.Emission == (world.RGB{}) && r.at(feet).Shape == world.ShapeNone && !yield(feet, c) {
						return
					}
				}
			}
		}
	}
}

// cavernSpawn returns the floor under the Nether's roof that has the widest view, or nil.
func (r *cellReader) cavernSpawn(columns []save.Column, near mgl64.Vec2) (best *save.Spawn) {
	const leastHeadroom, eyeBlocks, viewBlocks = 4, 3, 96
	bestView := int32(0)
	for feet, column := range r.floors(columns, near) {
		headroom := r.clear(feet, world.Pos{Y: 1}, column.Top+1-feet.Y)
		if headroom < leastHeadroom || feet.Y+headroom > column.Top {
			continue
		}
		spawn, view, longest := save.Spawn{Feet: feet, Eye: feet.Add(world.Pos{Y: eyeBlocks})}, headroom, int32(-1)
		for _, way := range [...]world.Pos{{X: 1}, {X: 1, Z: 1}, {Z: 1}, {X: -1, Z: 1}, {X: -1}, {X: -1, Z: -1}, {Z: -1}, {X: 1, Z: -1}} {
			steps := r.clear(spawn.Eye, way, viewBlocks) % viewBlocks // One that meets nothing has left the land.
			if view += steps; steps > longest {
				longest, spawn.Look = steps, spawn.Eye.Add(world.Pos{X: way.X * viewBlocks, Z: way.Z * viewBlocks})
			}
		}
		if view > bestView {
			best, bestView = &spawn, view
		}
	}
	return best
}

// islandSpawn returns a place near the edge of the End's main island that looks across it, or nil.
func (r *cellReader) islandSpawn(columns []save.Column) *save.Spawn {
	ground := world.MustBlock("end_stone").Info()
	for feet := range r.floors(columns, mgl64.Vec2{70, 45}) {
		if r.at(feet.Add(world.Pos{Y: -1})) == ground && r.clear(feet, world.Pos{Y: 1}, viewHeightBlocks) == viewHeightBlocks {
			return &save.Spawn{Feet: feet, Eye: feet.Add(world.Pos{Y: viewHeightBlocks / 2}), Look: world.Pos{Y: feet.Y + 10}}
		}
	}
	return nil
}

// dimensionSpawn returns nil unless the land is the Nether or the End, where the highest block is no place to start.
func dimensionSpawn(s *save.Save, columns []save.Column, middle mgl64.Vec2) *save.Spawn {
	r := cellReader{s, map[world.ChunkKey]*save.Grid{}}
	switch s.Info().Dimension {
	case anvil.Nether:
		return r.cavernSpawn(slices.Clone(columns), middle)
	case anvil.End:
		return r.islandSpawn(slices.Clone(columns))
	}
	return nil
}
