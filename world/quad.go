package world

// Quad is one rectangle of a mesh, in the 8 bytes that shaders read.
//
//	bits  0-17  x+1, y+1, z+1 of its lowest cell, six bits each (the apron is -1 and 32)
//	bits 18-27  width-1 and height-1 in cells, five bits each; for a part, its Box
//	bits 28-30  Face
//	bit  31     set for a part: a side of a box smaller than the cell
//	bits 32-55  the low 24 bits of its Cell: block, fill and tint
//	bits 56-63  occlusion at each cell's corners (0,0), (1,0), (0,1), (1,1), 0 open to 3 closed
//
// Width and height run along z and y on the sides East and West, x and z on Up
// and Down, and x and y on South and North. The fill lowers an Up quad, and the
// top edge of an upright one. Occlusion repeats in every cell of the quad, so
// cells merge whenever their bytes are equal.
//
// Two fields that would be idle carry the exact look. If the block's row has
// variants and no tint, the tint's byte is the variant. A part has no occlusion,
// so that byte, unless it is 0, numbers a face of the look's Model from 1. That
// face is drawn, and the box and Face only come near to it.
type Quad uint64

const partBit Quad = 1 << 31

// NewQuad returns a quad over width by height cells.
func NewQuad(x, y, z, width, height int, face Face, cell Cell, occlusion uint8) Quad {
	return Quad(x+1) | Quad(y+1)<<6 | Quad(z+1)<<12 | Quad(width-1)<<18 | Quad(height-1)<<23 |
		Quad(face)<<28 | Quad(cell&0xffffff)<<32 | Quad(occlusion)<<56
}

// NewPart returns the quad for one side of a box within a cell.
func NewPart(x, y, z int, box BoxID, face Face, cell Cell) Quad {
	return NewQuad(x, y, z, 1, 1, face, cell, 0) | Quad(box)<<18 | partBit
}

// At returns the quad's lowest cell.
func (q Quad) At() (x, y, z int) { return int(q&63) - 1, int(q>>6&63) - 1, int(q>>12&63) - 1 }

// Size returns the number of cells that the quad covers each way.
func (q Quad) Size() (width, height int) {
	if q&partBit != 0 {
		return 1, 1
	}
	return int(q>>18&31) + 1, int(q>>23&31) + 1
}

// Part returns the box that the quad is a side of, if it is a part.
func (q Quad) Part() (BoxID, bool) { return BoxID(q >> 18 & (MaxBoxes - 1)), q&partBit != 0 }

// Face returns the direction that the quad looks in.
func (q Quad) Face() Face { return Face(q >> 28 & 7) }

// Cell returns the quad's block, fill and tint.
func (q Quad) Cell() Cell { return Cell(q >> 32 & 0xffffff) }

// Occlusion returns the ambient occlusion of a cell's four corners.
func (q Quad) Occlusion() uint8 {
	if q&partBit != 0 {
		return 0
	}
	return uint8(q >> 56)
}

// Exact returns the look that the quad's textures and model are those of.
func (q Quad) Exact() Block {
	row := q.Cell().Block()
	if row.Info().Tinted != TintNone {
		return row
	}
	return row.variant(int(q.Cell().Tint()))
}

// ModelFace returns the index in its look's Model of the face that the quad draws, if it draws one.
func (q Quad) ModelFace() (index int, ok bool) { return int(q>>56) - 1, q&partBit != 0 && q>>56 != 0 }

// WithModelFace returns a part that draws one face of its look's Model.
func (q Quad) WithModelFace(index int) Quad { return q&^(255<<56) | Quad(index+1)<<56 }

// ForQuad returns the cell as a quad must be given it, if it is to keep its exact look.
func (c Cell) ForQuad() Cell {
	if row := c.Block(); len(row.Variants()) > 0 && row.Info().Tinted == TintNone {
		c = c.WithTint(Tint(c >> variantShift))
	}
	return c & 0xffffff
}

// BoxID is a row of the table of boxes that block shapes are built from.
type BoxID uint16

// MaxBoxes is the number of boxes that a quad can name.
const MaxBoxes = 1 << 10

// Box is a part of a block's shape, in sixteenths of a block along x, y and z.
type Box struct{ Min, Max [3]uint8 }
