package tools

import (
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
)

// Clipboard is a box of blocks that has been copied. It never changes.
type Clipboard struct {
	// Box is where the blocks were. A paste leaves the world as it is where Grids has an empty entry.
	Box   patch.Box
	Grids map[world.ChunkKey]*save.Grid
}

// Copy reads the blocks of a box.
func Copy(j Job, box patch.Box) (*Clipboard, error) {
	grids, err := j.repeat(box, box)
	return &Clipboard{box, grids}, err
}

func (c *Clipboard) reader() *reader {
	return &reader{box: c.Box, source: func(patch.Box) (map[world.ChunkKey]*save.Grid, error) { return c.Grids, nil }}
}

// Placement says where and how a clipboard is pasted.
type Placement struct {
	// Foot is where the middle of the bottom layer goes.
	Foot      world.Pos
	Transform blockstate.Transform
	// SkipAir leaves the world as it is where the clipboard has air.
	SkipAir bool
}

// Target returns the box that a paste fills.
func (c *Clipboard) Target(p Placement) patch.Box {
	size := p.Transform.Size(Size(c.Box))
	return BoxAt(p.Foot.Add(world.Pos{X: -size.X / 2, Z: -size.Z / 2}), size)
}

// Paste puts the clipboard's blocks down, with their states turned to match.
func (c *Clipboard) Paste(p Placement) Operation {
	return func(j Job) (patch.Layers, error) {
		r, target, t := c.reader(), c.Target(p), p.Transform
		turned := remembered(func(state *save.State) *save.State {
			if state == nil || p.SkipAir && isAir(state) {
				return nil
			}
			return save.StateOf(blockstate.Turn(state.Text, t))
		})
		unturn, unmirror := blockstate.Transform{Quarters: -t.Quarters}, blockstate.Transform{MirrorX: t.MirrorX, MirrorZ: t.MirrorZ}
		return j.write(target, r, func(x, z int32, into []span) []span {
			from := unmirror.Move(unturn.Move(world.Pos{X: x - target.Min.X, Z: z - target.Min.Z}, Size(target)), Size(c.Box)).Add(c.Box.Min)
			return restate(r.column(from.X, from.Z, target.Min.Y-c.Box.Min.Y, into), turned)
		})
	}
}

// Thumbnail is a clipboard in few enough cells to draw in every frame.
type Thumbnail struct {
	// Blocks is the clipboard's size, and Size its size in cells of CellBlocks.
	Blocks, Size world.Pos
	CellBlocks   int32
	cells        []world.Cell
}

// At returns one cell. Outside there is air.
func (t *Thumbnail) At(p world.Pos) world.Cell {
	if uint32(p.X) >= uint32(t.Size.X) || uint32(p.Y) >= uint32(t.Size.Y) || uint32(p.Z) >= uint32(t.Size.Z) {
		return 0
	}
	return t.cells[(p.Z*t.Size.X+p.X)*t.Size.Y+p.Y]
}

// Thumbnail returns the clipboard in at most the given number of cells each way. A cell shows the highest of its blocks.
func (c *Clipboard) Thumbnail(mostCells int32) *Thumbnail {
	const samplesAcross = 8
	blocks := Size(c.Box)
	step := (max(blocks.X, blocks.Y, blocks.Z) + mostCells - 1) / mostCells
	t := &Thumbnail{Blocks: blocks, CellBlocks: step, Size: world.Pos{X: (blocks.X-1)/step + 1, Y: (blocks.Y-1)/step + 1, Z: (blocks.Z-1)/step + 1}}
	t.cells = make([]world.Cell, t.Size.X*t.Size.Y*t.Size.Z)
	r, stride := c.reader(), (step-1)/samplesAcross+1
	var spans []span
	for z := int32(0); z < blocks.Z; z += stride {
		for x := int32(0); x < blocks.X; x += stride {
			column := t.cells[(z/step*t.Size.X+x/step)*t.Size.Y:]
			spans = r.column(c.Box.Min.X+x, c.Box.Min.Z+z, -c.Box.Min.Y, spans[:0])
			for _, s := range spans {
				if s.state == nil || s.state.Cell.Info().Shape == world.ShapeNone || step > 1 && s.state.Cell.Info().Far == world.Air {
					continue
				}
				for y := s.from / step; y <= (s.to-1)/step; y++ {
					column[y] = s.state.Cell
				}
			}
		}
	}
	return t
}
