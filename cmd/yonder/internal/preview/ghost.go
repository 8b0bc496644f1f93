package preview

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/tools"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
)

const (
	// ghostCells bounds a ghost's cells each way, and so the work of a frame.
	ghostCells   = 40
	ghostOpacity = 150
)

var sideLight = [world.SideCount]float64{world.East: 0.7, world.West: 0.7, world.Up: 1, world.Down: 0.55, world.South: 0.85, world.North: 0.85}

// Ghost is the outside of a clipboard, as plain boxes. Once made it belongs to the goroutine that draws it.
type Ghost struct {
	size      world.Pos
	pieces    []piece
	sortedFor mgl64.Vec3
}

// piece is a box, measured from the clipboard's lowest corner.
type piece struct {
	low, high mgl64.Vec3
	open      world.Sides
	colour    color.NRGBA
	distance  float64
}

// NewGhost makes the ghost of a clipboard, given the colour of each cell.
func NewGhost(c *tools.Clipboard, colourOf func(world.Cell) color.NRGBA) *Ghost {
	t := c.Thumbnail(ghostCells)
	g, step := &Ghost{size: t.Blocks, sortedFor: mgl64.Vec3{math.Inf(1)}}, float64(t.CellBlocks)
	whole := func(cell world.Cell) bool {
		return cell != 0 && (step > 1 || cell.Info().Shape == world.ShapeCube && cell.Fill() == world.Full)
	}
	limit := world.Point{Block: t.Blocks}.Vec()
	for i := range t.Size.X * t.Size.Y * t.Size.Z {
		at := world.Pos{X: i % t.Size.X, Y: i / t.Size.X % t.Size.Y, Z: i / t.Size.X / t.Size.Y}
		cell, corner, open := t.At(at), world.Point{Block: at}.Vec().Mul(step), world.Sides(0)
		for side := range world.Face(world.SideCount) {
			if !whole(cell) || !whole(t.At(at.Add(side.Normal()))) {
				open = open.With(side)
			}
		}
		if cell == 0 || open == 0 {
			continue
		}
		for _, box := range boxesOf(cell, whole(cell)) {
			p := piece{open: open, colour: colourOf(cell)}
			for axis := range 3 {
				p.low[axis], p.high[axis] = corner[axis]+step*float64(box.Min[axis])/16, min(corner[axis]+step*float64(box.Max[axis])/16, limit[axis])
			}
			g.pieces = append(g.pieces, p)
		}
	}
	return g
}

func boxesOf(cell world.Cell, whole bool) (boxes []world.Box) {
	switch info := cell.Info(); {
	case whole:
		return []world.Box{{Max: [3]uint8{16, 16, 16}}}
	case info.Shape == world.ShapeCube:
		return []world.Box{{Max: [3]uint8{16, uint8(16 * cell.Fill().HeightBlocks(0, 0)), 16}}}
	case info.Shape == world.ShapeCross:
		return []world.Box{{Min: [3]uint8{6, 0, 6}, Max: [3]uint8{10, 10, 10}}}
	}
	for _, id := range cell.Info().Boxes {
		boxes = append(boxes, world.Boxes()[id])
	}
	return boxes
}

// Ghost draws a clipboard as a paste would put it, with the lowest corner of its box at a place.
func (s *Sketch) Ghost(g *Ghost, corner world.Pos, t blockstate.Transform) {
	// The eye and its lens are taken into the clipboard's own space, so the pieces never turn.
	middleOf := func(local world.Pos) mgl64.Vec3 {
		return s.offset(corner.Add(t.Move(local, g.size))).Add(mgl64.Vec3{0.5, 0.5, 0.5})
	}
	first := middleOf(world.Pos{})
	turn := mgl64.Mat3FromCols(middleOf(world.Pos{X: 1}).Sub(first), mgl64.Vec3{0, 1, 0}, middleOf(world.Pos{Z: 1}).Sub(first))
	eye, lens := mgl64.Vec3{0.5, 0.5, 0.5}.Sub(turn.Transpose().Mul3x1(first)), s.lens.Mul3(turn)
	g.sortFor(eye)
	for i := range g.pieces {
		p := &g.pieces[i]
		low, high := p.low.Sub(eye), p.high.Sub(eye)
		for side := range world.Face(world.SideCount) {
			if light := sideLight[side]; p.open.Has(side) && planeOf(low, high, side) < 0 == (side%2 == 0) {
				// It is paler than the real blocks, so that it stands out against land of its own kind.
				pale := func(c uint8) uint8 { return uint8((float64(c)*0.8 + 51) * light) }
				s.face(&lens, sideOf(low, high, side), color.NRGBA{pale(p.colour.R), pale(p.colour.G), pale(p.colour.B), ghostOpacity})
			}
		}
	}
}

// sortFor puts the farthest pieces first, as an overlay has no depth. The order holds while the eye moves a little.
func (g *Ghost) sortFor(eye mgl64.Vec3) {
	if eye.Sub(g.sortedFor).Len() < 0.5+eye.Len()/20 {
		return
	}
	g.sortedFor = eye
	for i, p := range g.pieces {
		g.pieces[i].distance = p.low.Add(p.high).Mul(0.5).Sub(eye).LenSqr()
	}
	slices.SortFunc(g.pieces, func(a, b piece) int { return cmp.Compare(b.distance, a.distance) })
}
