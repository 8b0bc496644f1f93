package world

// Block is one look of a block: a row of the block table, which is below
// BlockCount, or else a variant of a row, such as a stair's corner or a
// registered block. Its value may change between releases, so anything stored
// names blocks instead.
type Block uint16

const (
	// Air is the empty block.
	Air Block = 0
	// MaxBlocks is the number of rows that a quad can name.
	MaxBlocks = 1 << 12
	// MaxLooks is the number of looks that there is room for, rows included.
	MaxLooks = 1 << 16
)

// Tint is a climate, which colours grass, leaves and water: warmth in the
// high four bits and wetness in the low four, each from 0 to 15.
type Tint uint8

// Fill says how high a cell's block reaches. It gives a coarse cell a finer
// height than its width, and a slab or a snow layer its height at level 0.
type Fill uint8

const (
	// Full fills the whole cell. The values 1 to 7 fill that many eighths.
	Full Fill = 0
	// FillSea reaches exactly to SeaLevel. It and the values above it stand for
	// fixed heights near the sea, and are only for a coarse cell that holds that
	// height. They keep sea, shore and shallows apart however wide the cell is.
	FillSea Fill = 8
)

var fixedHeights = [8]int32{
	SeaLevel, SeaLevel + 1, SeaLevel + 6, SeaLevel + 20,
	SeaLevel - 2, SeaLevel - 6, SeaLevel - 16, SeaLevel - 40,
}

// HeightBlocks returns how far the fill reaches above the bottom of a cell of
// the given level, whose lowest block is at bottomY.
func (f Fill) HeightBlocks(level int, bottomY int32) float64 {
	width := float64(int32(1) << level)
	switch {
	case f == Full:
		return width
	case f < FillSea:
		return width * float64(f) / 8
	default:
		return float64(fixedHeights[f&7] - bottomY)
	}
}

// Cell is what a chunk holds at one place: a row of the block table in bits 0
// to 11, its fill in 12 to 15, its tint in 16 to 23, whether it is flooded in
// bit 24, and the row's variant in 25 to 31. The zero value is air.
type Cell uint32

const (
	floodedBit   Cell = 1 << 24
	variantShift      = 25
	maxVariants       = 1<<(32-variantShift) - 1
	blockBits    Cell = maxVariants<<variantShift | (MaxBlocks - 1)
)

// CellOf returns a full, dry cell of b with no tint.
func CellOf(b Block) Cell { return b.Info().cell & blockBits }

// Block returns the row that is nearest to the cell's look. It is below MaxBlocks.
func (c Cell) Block() Block { return Block(c & (MaxBlocks - 1)) }

// Exact returns the cell's own look, which may be a variant of its Block.
func (c Cell) Exact() Block {
	if c < 1<<variantShift {
		return c.Block()
	}
	return c.Block().variant(int(c >> variantShift))
}

// Info describes the cell's exact look.
func (c Cell) Info() *BlockInfo { return c.Exact().Info() }

// Fill returns how high the cell's block reaches.
func (c Cell) Fill() Fill { return Fill(c >> 12 & 15) }

// Tint returns the cell's climate.
func (c Cell) Tint() Tint { return Tint(c >> 16) }

// Flooded reports whether water shares the cell with its block: up to
// SeaLevel in a coarse cell that holds that height, and else to the cell's top.
// A sea bed and its surface can then lie in one cell, and kelp stands in water.
func (c Cell) Flooded() bool { return c&floodedBit != 0 }

// WithFill returns c reaching to f.
func (c Cell) WithFill(f Fill) Cell { return c&^(15<<12) | Cell(f&15)<<12 }

// WithTint returns c in climate t.
func (c Cell) WithTint(t Tint) Cell { return c&^(255<<16) | Cell(t)<<16 }

// WithFlood returns c sharing its cell with water.
func (c Cell) WithFlood() Cell { return c | floodedBit }
