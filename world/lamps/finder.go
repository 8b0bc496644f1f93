// Package lamps derives the lamps that light the land from afar. It finds them among a chunk's
// cells, with the room that each one lights, and merges them from level to level. It imports only world.
package lamps

import (
	"bytes"
	"math"
	"math/bits"
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
)

const (
	// ReachBlocks is how far a lamp's light goes: the twin of LAMP_STEPS in the renderer's light/far.glsl.
	ReachBlocks = 18
	// keptPerBlock is what is left of a light's root after each block of its way.
	keptPerBlock = 0.893
	// groupShift bounds a group of touching sources, to a cube of four cells.
	groupShift = 2
	// dimmest is the least emission that is worth a lamp.
	dimmest = 0.03
)

// Wall reports whether a block stops light: a cube of half its height or more, or a shape with a box
// that spans its floor plan and half its height, as in the stairs and upper slabs of which roofs are built.
func Wall(info *world.BlockInfo) bool {
	if info.Occludes {
		return info.Fill == world.Full || info.Fill >= 4
	}
	return !info.Translucent && info.Shape == world.ShapeBoxes && slices.ContainsFunc(info.Boxes, func(id world.BoxID) bool {
		b := world.Boxes()[id]
		return b.Max[0]-b.Min[0] == 16 && b.Max[2]-b.Min[2] == 16 && b.Max[1]-b.Min[1] >= 8
	})
}

// Shines reports whether a block gives enough light to be a lamp.
func Shines(info *world.BlockInfo) bool {
	return max(info.Emission[0], info.Emission[1], info.Emission[2]) >= dimmest
}

// columns has a bit for each cell of a chunk and its apron: bit y+1 of a column.
type columns [grid.Columns]uint64

// run is the shining cells of one block in one column.
type run struct {
	x, z int32
	ys   uint64
	info *world.BlockInfo
}

// Finder finds the lamps in one chunk after another. The zero value is ready. It belongs to one goroutine.
type Finder struct {
	walls, glass, shining columns
	kinds                 []kind
	runs, panes           []run
	// unread marks the columns of cells that are yet to be told of. Most are far from any lamp, and never are.
	cells  *grid.Grid
	unread [grid.Columns]bool
	// known bounds the cells that have been told of, which may include the apron.
	knownMin, knownMax int32
	level              int32

	groups  groups
	windows []window
	found   []world.Lamp
}

func (f *Finder) reset(level, apronCells int32) {
	f.walls, f.glass, f.shining, f.runs, f.panes = columns{}, columns{}, columns{}, f.runs[:0], f.panes[:0]
	f.cells, f.unread = nil, [grid.Columns]bool{}
	f.level, f.knownMin, f.knownMax = level, -apronCells, world.ChunkSize+apronCells
}

// kind is what a block is to the finder.
type kind struct {
	info                *world.BlockInfo
	wall, glass, shines bool
}

func kindOf(cell world.Cell) kind {
	info := cell.Info()
	return kind{info, Wall(info), info.Translucent, Shines(info)}
}

func (f *Finder) add(column, y0, y1 int, k kind) {
	ys := uint64(1)<<(y1+1) - 1<<(y0+1)
	r := run{int32(column%grid.Side - 1), int32(column/grid.Side - 1), ys, k.info}
	if k.wall {
		f.walls[column] |= ys
	}
	if k.glass {
		f.glass[column], f.panes = f.glass[column]|ys, append(f.panes, r)
	}
	if k.shines {
		f.shining[column], f.runs = f.shining[column]|ys, append(f.runs, r)
	}
}

// InChunk returns the lamps of a chunk's mesh: those of its own cells, and any that it carries.
func (f *Finder) InChunk(key world.ChunkKey, chunk *world.Chunk) []world.Lamp {
	g, carried := (*grid.Grid)(chunk), chunk.Lamps()
	for i := range carried {
		settle(&carried[i], key, chunk)
	}
	carried = slices.DeleteFunc(carried, func(l world.Lamp) bool { return !l.Valid() })
	if g.Low() == nil || !slices.ContainsFunc(g.Palette(), func(c uint32) bool { return Shines(world.Cell(c).Info()) }) {
		return carried
	}
	f.reset(key.Level, 1)
	kinds := f.kinds[:0]
	for _, cell := range g.Palette() {
		kinds = append(kinds, kindOf(world.Cell(cell)))
	}
	f.kinds, f.cells = kinds, g
	var mayShine [grid.Columns]bool
	for index, k := range kinds {
		for column := 0; k.shines && column < grid.Columns; column++ {
			at := bytes.IndexByte(g.Low()[column*grid.Side:grid.Cells], byte(index))
			if at < 0 {
				break
			}
			column += at / grid.Side
			mayShine[column] = true
		}
	}
	for column, shines := range &mayShine {
		if f.unread[column] = true; shines {
			f.read(column)
		}
	}
	return Fit(append(carried, f.find()...), world.MaxLamps)
}

// closed returns the cells of a column that are walls, and those of another set.
func (f *Finder) closed(column int, others *columns) uint64 {
	if f.unread[column] {
		f.read(column)
	}
	return f.walls[column] | others[column]
}

func (f *Finder) read(column int) {
	g, first := f.cells, column*grid.Side
	low := (*[grid.Side]byte)(g.Low()[first:])
	f.unread[column] = false
	for y := 0; y < grid.Side; {
		from := y
		for y++; y < grid.Side && low[y] == low[from] && g.High() == nil; {
			y++
		}
		if k := &f.kinds[g.Index(first+from)]; k.wall || k.glass || k.shines {
			f.add(column, from-1, y-1, *k)
		}
	}
}

// InRuns returns the lamps that the next level needs of a stored chunk of level 0, which has no apron.
// Its cells go along y, then x, then z, and ends holds the place just past each run. Lava is left out,
// and so is a chunk that is mostly lamps, as the coarse cells show both themselves.
func (f *Finder) InRuns(palette []world.Cell, indices, ends []uint16) []world.Lamp {
	const size, mostCells = world.ChunkSize, 4096
	if !slices.ContainsFunc(palette, func(c world.Cell) bool { return Shines(c.Info()) && !c.Info().Liquid }) {
		return nil
	}
	f.reset(0, 0)
	kinds := make([]kind, len(palette))
	for i, cell := range palette {
		kinds[i] = kindOf(cell)
		kinds[i].shines = kinds[i].shines && !kinds[i].info.Liquid
	}
	at, shining := 0, 0
	for i, end := range ends {
		k := kinds[indices[i]]
		if k.shines {
			shining += int(end) - at
		}
		for at < int(end) && (k.wall || k.glass || k.shines) {
			next := min(int(end), at/size*size+size)
			f.add(grid.Column(at/size%size, at/size/size), at%size, next-at/size*size, k)
			at = next
		}
		at = int(end)
	}
	if shining > mostCells {
		return nil
	}
	return Fit(append([]world.Lamp(nil), f.find()...), world.MaxLamps)
}

// exposed returns the chunk's own cells in a column that have an open cell beside them.
func (f *Finder) exposed(column int) uint64 {
	const own = (1<<world.ChunkSize - 1) << 1
	closed := func(column int) uint64 { return f.closed(column, &f.shining) }
	here := closed(column)
	return own &^ (here << 1 & (here >> 1) & closed(column-1) & closed(column+1) & closed(column-grid.Side) & closed(column+grid.Side))
}

// find returns lamps that last until its next call.
func (f *Finder) find() []world.Lamp {
	f.groups.reset()
	for _, r := range f.runs {
		if min(r.x, r.z) < 0 || max(r.x, r.z) >= world.ChunkSize {
			continue
		}
		source := world.Lamp{Light: lightOf(r.info.Emission), Glow: f.glowOf(r.info)}
		for ys := r.ys & f.exposed(grid.Column(int(r.x), int(r.z))); ys != 0; ys &= ys - 1 {
			f.groups.add([3]int32{r.x, int32(bits.TrailingZeros64(ys)) - 1, r.z}, source)
		}
	}
	f.windows = f.windows[:0]
	for i := range f.groups.lamps {
		f.findRoom(&f.groups.lamps[i])
	}
	f.found = append(f.found[:0], f.groups.lamps...)
	f.found = append(f.found, f.windowLamps()...)
	for i := range f.found {
		f.toBlocks(&f.found[i])
	}
	return f.found
}

func lightOf(emission world.RGB) (light [3]uint8) {
	for i, e := range emission {
		light[i] = uint8(255*math.Sqrt(float64(min(max(e, 0), 1))) + 0.5)
	}
	return light
}

func (f *Finder) glowOf(info *world.BlockInfo) uint8 {
	switch {
	case f.level > 0 || info.Liquid || info.Shape == world.ShapeNone:
		return 0
	case info.Shape == world.ShapeCube:
		return 255
	}
	return 60
}

func (f *Finder) toBlocks(l *world.Lamp) {
	for axis := range l.Min {
		l.Min[axis], l.Max[axis] = l.Min[axis]<<f.level, l.Max[axis]<<f.level
		l.LitMin[axis] = max(l.LitMin[axis]<<f.level, l.Min[axis]-ReachBlocks)
		l.LitMax[axis] = min(l.LitMax[axis]<<f.level, l.Max[axis]+ReachBlocks)
	}
	l.Count <<= min(2*f.level, 20)
}

// groups gathers sources that touch and are alike, in cells.
type groups struct {
	lamps []world.Lamp
	// last holds the newest group of each cube, and before the one before each group. Both count from 1.
	last   [1 << (3 * (world.ChunkShift - groupShift))]int32
	before []int32
}

func (g *groups) reset() {
	g.lamps, g.before = g.lamps[:0], g.before[:0]
	clear(g.last[:])
}

// add puts a cell of the chunk in a group.
func (g *groups) add(at [3]int32, source world.Lamp) {
	const across = world.ChunkSize >> groupShift
	cube := &g.last[(at[0]>>groupShift*across+at[1]>>groupShift)*across+at[2]>>groupShift]
	source.Min, source.Max, source.Count = at, [3]int32{at[0] + 1, at[1] + 1, at[2] + 1}, 1
	for i := *cube; i > 0; i = g.before[i-1] {
		l := &g.lamps[i-1]
		joins := l.Light == source.Light && l.Glow == source.Glow && l.LitMin == source.LitMin && l.LitMax == source.LitMax
		for axis := range at {
			joins = joins && at[axis] >= l.Min[axis]-1 && at[axis] <= l.Max[axis]
		}
		if joins {
			extend(&l.Min, &l.Max, source.Min, source.Max)
			l.Count++
			return
		}
	}
	g.lamps, g.before = append(g.lamps, source), append(g.before, *cube)
	*cube = int32(len(g.lamps))
}

// extend grows one box to hold another.
func extend(low, high *[3]int32, otherLow, otherHigh [3]int32) {
	for axis := range low {
		low[axis], high[axis] = min(low[axis], otherLow[axis]), max(high[axis], otherHigh[axis])
	}
}
