package world

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/yonder/yonder/world/internal/grid"
)

// ErrDamagedChunk is wrapped by every error from DecodeChunk.
var ErrDamagedChunk = errors.New("damaged chunk encoding")

// MaxChunkEncodingBytes bounds what AppendBinary appends.
const MaxChunkEncodingBytes = 2 + 4*grid.Cells + 2*grid.Cells

// AppendBinary appends the chunk, uncompressed, to dst. It never fails. Blocks
// are written by number, so the bytes are only for a cache that is dropped
// when the block table changes.
func (c *Chunk) AppendBinary(dst []byte) ([]byte, error) {
	g, start := c.grid(), len(dst)
	dst = binary.LittleEndian.AppendUint16(dst, uint16(len(g.Palette())))
	for _, cell := range g.Palette() {
		dst = binary.LittleEndian.AppendUint32(dst, cell)
	}
	for _, plane := range [...]*grid.Bytes{g.Low(), g.High()} {
		if plane != nil {
			dst = append(dst, plane[:grid.Cells]...)
		}
	}
	// The lamps lack room only in a chunk whose cells nearly all differ.
	if len(dst)-start+len(g.Lamps()) <= MaxChunkEncodingBytes {
		dst = append(dst, g.Lamps()...)
	}
	return dst, nil
}

// DecodeChunk reads what AppendBinary wrote. It keeps no reference to data.
func DecodeChunk(data []byte) (*Chunk, error) {
	if len(data) < 2 {
		return nil, fmt.Errorf("%w: no palette", ErrDamagedChunk)
	}
	length := int(binary.LittleEndian.Uint16(data))
	lampsAt := 2 + 4*length + planesFor(length)*grid.Cells
	if length == 0 || length > grid.Cells || len(data) < lampsAt || length == 1 && len(data) > lampsAt {
		return nil, fmt.Errorf("%w: %d bytes with a palette of %d", ErrDamagedChunk, len(data), length)
	}
	palette := make([]uint32, length)
	for i := range palette {
		palette[i] = binary.LittleEndian.Uint32(data[2+4*i:])
	}
	var planes [2]*grid.Bytes
	for i := range planesFor(length) {
		planes[i] = new(grid.Bytes)
		copy(planes[i][:grid.Cells], data[2+4*length+i*grid.Cells:])
	}
	lamps, err := DecodeLamps(data[lampsAt:])
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamagedChunk, err)
	}
	g := grid.New(palette, planes[0], planes[1]).WithLamps(AppendLamps(nil, lamps))
	if length > 1 && !withinPalette(g) {
		return nil, fmt.Errorf("%w: a cell is outside the palette", ErrDamagedChunk)
	}
	return (*Chunk)(g), nil
}

func withinPalette(g *grid.Grid) bool {
	length := len(g.Palette())
	if g.High() != nil {
		for offset := range grid.Cells {
			if g.Index(offset) >= length {
				return false
			}
		}
		return true
	}
	// Each byte gets a lane of 16 bits, where one that is too high carries into bit 8.
	const lanes, evenBytes = 0x0001_0001_0001_0001, 0x00ff_00ff_00ff_00ff
	headroom, carries := uint64(256-length)*lanes, uint64(0)
	for rest := g.Low()[:grid.Cells]; len(rest) >= 8; rest = rest[8:] { // 34³ is a multiple of 8.
		word := binary.LittleEndian.Uint64(rest)
		carries |= (word&evenBytes + headroom) | (word>>8&evenBytes + headroom)
	}
	return carries&^evenBytes == 0
}
