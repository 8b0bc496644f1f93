package surround

import (
	"cmp"
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/outline"
	"github.com/yonder/yonder/world/save"
)

// role is what a block means for the surroundings. It goes by names and not by the block table, which may change.
type role struct {
	// ground is set for natural ground, which houses and trees are not; it is what the surroundings lay for it.
	ground, leaves world.Block
	water, icy     bool
}

var roles = func() map[string]role {
	roles := map[string]role{"snow": {icy: true}, "packed_ice": {icy: true}, "blue_ice": {icy: true}, "ice": {water: true, icy: true}}
	for name := range strings.FieldsSeq("water bubble_column kelp kelp_plant seagrass tall_seagrass") {
		roles[name] = role{water: true}
	}
	for name := range strings.FieldsSeq("oak birch spruce jungle acacia dark_oak cherry mangrove") {
		roles[name+"_leaves"] = role{leaves: world.MustBlock(name + "_leaves")}
	}
	for _, alike := range []string{
		"grass_block dirt_path grass_path farmland", "dirt rooted_dirt", "coarse_dirt", "podzol", "mycelium", "moss_block pale_moss_block", "mud", "clay",
		"sand", "red_sand", "gravel", "sandstone", "red_sandstone", "snow_block powder_snow", "granite", "diorite", "andesite", "calcite",
		"stone deepslate tuff bedrock dripstone_block magma_block coal_ore iron_ore copper_ore emerald_ore",
		"terracotta white_terracotta orange_terracotta yellow_terracotta red_terracotta brown_terracotta light_gray_terracotta",
	} {
		names := strings.Fields(alike)
		for _, name := range names {
			roles[name] = role{ground: world.MustBlock(names[0])}
		}
	}
	return roles
}()

var (
	grass, dirt = world.MustBlock("grass_block"), world.MustBlock("dirt")
	snow        = world.MustBlock("snow_block")
	stone, oak  = world.MustBlock("stone"), world.MustBlock("oak_leaves")
)

func roleOf(state *save.State) role {
	r, known := roles[state.Name()]
	if !known && strings.HasSuffix(state.Name(), "leaves") {
		r.leaves = oak
	}
	return r
}

// reader looks down on stored land. A damaged chunk is taken for air, as it is when drawn.
type reader struct {
	save    *save.Save
	columns map[save.ColumnKey]*column
	err     error // The first.
}

// column reads its chunks only as they are wanted, and most views end in the top one or two.
type column struct {
	save.Column
	grids map[int32]*save.Grid
}

func (r *reader) columnAt(key save.ColumnKey) *column {
	if r.columns[key] == nil {
		heights, err := r.save.Column(key)
		if r.err = cmp.Or(r.err, err); r.columns == nil {
			r.columns = map[save.ColumnKey]*column{}
		}
		r.columns[key] = &column{heights, map[int32]*save.Grid{}}
	}
	return r.columns[key]
}

func (r *reader) grid(c *column, y int32) *save.Grid {
	if c.grids[y] == nil {
		grid, err := r.save.Read(save.Key{ChunkKey: world.ChunkKey{X: c.X, Y: y, Z: c.Z, Level: c.Level}, Layer: save.Land})
		if c.grids[y] = cmp.Or(grid, save.EmptyGrid()); !save.HasCode(err, save.CodeDamagedChunk) {
			r.err = cmp.Or(r.err, err)
		}
	}
	return c.grids[y]
}

// tileAt finds a tile's Minecraft chunks. One that is mostly empty sky, as in a void world, is left to the surroundings.
func (r *reader) tileAt(key save.ColumnKey) tile {
	const shift = world.ChunkShift + tileLevel
	clear(r.columns)
	c := r.columnAt(key)
	var filled [save.GridColumns]bool
	for y := c.Bottom >> shift; y <= c.Top>>shift; y++ {
		grid, start := r.grid(c, y), 0
		for run, end := range grid.Ends {
			for i := start / world.ChunkSize; grid.Palette[grid.Indices[run]].State != nil && i*world.ChunkSize < int(end); i++ {
				filled[i] = true
			}
			start = int(end)
		}
	}
	t := tile{floorY: c.Bottom}
	for i := range 16 * 16 {
		x, z := i%16, i/16
		if cells := filled[2*z*world.ChunkSize+2*x:]; cells[0] && cells[1] && cells[world.ChunkSize] && cells[world.ChunkSize+1] {
			t.chunks[z] |= 1 << x
		}
	}
	return t
}

// edge measures the side of a Minecraft chunk that lies towards step.
func (r *reader) edge(chunkX, chunkZ int32, step [2]int32) outline.Edge {
	const last, rows, rowBlocks = outline.ChunkBlocks - 1, 3, 6
	e := outline.Edge{X: chunkX<<outline.ChunkShift + max(step[0], 0)*last, Z: chunkZ<<outline.ChunkShift + max(step[1], 0)*last, AlongX: step[0] == 0}
	counts, shaded, dry := map[world.Block]int{}, 0, 0
	for i := range int32(rows * outline.ChunkBlocks) {
		x, z := e.Place(i % outline.ChunkBlocks)
		inwards := i / outline.ChunkBlocks * rowBlocks
		spot, leaves := r.spot(x-step[0]*inwards, z-step[1]*inwards)
		if inwards == 0 {
			e.Spots[i] = spot
		}
		if !spot.Wet {
			dry++
		}
		if leaves != world.Air && !spot.Wet {
			if shaded, counts[leaves] = shaded+1, counts[leaves]+1; counts[leaves] > counts[e.Leaves] {
				e.Leaves = leaves
			}
		}
	}
	e.Canopy = float32(shaded) / float32(max(dry, 1))
	return e
}

// spot returns the ground of one column of blocks, and the highest leaves over it.
func (r *reader) spot(x, z int32) (spot outline.Spot, leaves world.Block) {
	place := world.Pos{X: x, Z: z}
	key := place.Chunk(0)
	cellX, _, cellZ := place.Cell(0)
	c := r.columnAt(save.ColumnKey{X: key.X, Z: key.Z})
	const none = world.MinY
	waterY, builtY := int32(none), int32(none)
	spot = outline.Spot{Tint: world.MildTint, Look: outline.Look{Top: stone}}
	for y := c.Top; y >= c.Bottom; y-- {
		grid := r.grid(c, y>>world.ChunkShift)
		state := grid.At(cellX, int(y&(world.ChunkSize-1)), cellZ).State
		if state == nil {
			continue
		}
		if grid.Tints != nil {
			spot.Tint = grid.Tints[cellZ*world.ChunkSize+cellX]
		}
		role := roleOf(state)
		spot.Icy, leaves = spot.Icy || role.icy, cmp.Or(leaves, role.leaves)
		switch {
		case role.ground != world.Air:
			return settle(spot, role.ground, y+1, waterY), leaves
		case role.water:
			waterY = max(waterY, y+1)
		case role.leaves == world.Air:
			builtY = max(builtY, y+1)
		}
	}
	// There is no natural ground, as in a world laid of concrete.
	return settle(spot, stone, max(builtY, c.Bottom), waterY), leaves
}

// settle decides whether a spot is under the sea. Other water, such as a lake in the hills, needs a bank as high as itself.
func settle(spot outline.Spot, top world.Block, groundY, waterY int32) outline.Spot {
	spot.Wet = groundY < world.SeaLevel && waterY >= world.SeaLevel-1 && waterY <= world.SeaLevel+1
	if spot.Top, spot.Y = top, int16(groundY); spot.Wet {
		return spot
	}
	spot.Icy = spot.Icy && top != snow                     // A layer on top would stand proud of the imported snow.
	if spot.Y = int16(max(groundY, waterY)); top == dirt { // It lay under a trunk or a floor.
		spot.Top = grass
	}
	return spot
}
