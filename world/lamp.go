package world

import (
	"encoding/binary"
	"errors"
)

// MaxLamps is the most lamps that a chunk or a mesh has. More are merged.
const MaxLamps = 2048

// Lamp is a source of light, or several that lie close together: what lights the land beyond
// the blocks round the player. It is derived from blocks, by the package lamps.
// Places count blocks from the origin of its chunk, and a box ends just before its Max.
type Lamp struct {
	// Min and Max bound the sources.
	Min, Max [3]int32
	// LitMin and LitMax bound what they light: the room that they are in, or all within their reach.
	LitMin, LitMax [3]int32
	// Count is how many sources it stands for.
	Count uint32
	// Light is the square root of each one's emission, from 0 to 255.
	Light [3]uint8
	// Glow is the area of each one that shines, in 255ths of a block's face. A coarse chunk has
	// no cell for so small a thing, so it is drawn from this. It is 0 for cells that show at any level.
	Glow uint8
	// Window marks light that has come out through glass, and Indoors a lamp in a room or a cave.
	Window, Indoors bool
}

// ErrDamagedLamps is returned by DecodeLamps.
var ErrDamagedLamps = errors.New("damaged lamp encoding")

// Valid reports whether the lamp's boxes are in order, and within a few chunks of the coarsest level.
func (l *Lamp) Valid() bool {
	const farthest = 4 * ChunkSize << MaxLevel
	for axis := range l.Min {
		if l.Min[axis] >= l.Max[axis] || l.LitMin[axis] >= l.LitMax[axis] ||
			min(l.Min[axis], l.LitMin[axis]) < -farthest || max(l.Max[axis], l.LitMax[axis]) > farthest {
			return false
		}
	}
	return l.Count > 0
}

// AppendLamps appends lamps to dst, for a cache, a save or a link.
func AppendLamps(dst []byte, lamps []Lamp) []byte {
	for _, l := range lamps {
		var flags byte
		for bit, set := range [...]bool{l.Window, l.Indoors} {
			if set {
				flags |= 1 << bit
			}
		}
		dst = binary.AppendVarint(append(dst, flags, l.Light[0], l.Light[1], l.Light[2], l.Glow), int64(l.Count))
		for axis, low := range l.Min {
			for _, n := range [...]int32{low, l.Max[axis] - low, l.LitMin[axis] - low, l.LitMax[axis] - low} {
				dst = binary.AppendVarint(dst, int64(n))
			}
		}
	}
	return dst
}

// DecodeLamps reads what AppendLamps wrote. It returns at most MaxLamps, all valid.
func DecodeLamps(data []byte) (lamps []Lamp, err error) {
	next := func() int64 {
		n, size := binary.Varint(data)
		if size <= 0 || size > binary.MaxVarintLen32 {
			err = ErrDamagedLamps
			return 0
		}
		data = data[size:]
		return n
	}
	for len(data) > 0 {
		if len(data) < 5 || len(lamps) == MaxLamps {
			return nil, ErrDamagedLamps
		}
		l := Lamp{Window: data[0]&1 != 0, Indoors: data[0]&2 != 0, Light: [3]uint8(data[1:]), Glow: data[4]}
		data = data[5:]
		l.Count = uint32(next())
		for axis := range l.Min {
			low := int32(next())
			l.Min[axis], l.Max[axis], l.LitMin[axis], l.LitMax[axis] = low, low+int32(next()), low+int32(next()), low+int32(next())
		}
		if err != nil || !l.Valid() {
			return nil, ErrDamagedLamps
		}
		lamps = append(lamps, l)
	}
	return lamps, nil
}

// Lamps returns the lamps of a coarse chunk that are too small for its cells to show. See Builder.Lamps.
func (c *Chunk) Lamps() []Lamp {
	lamps, _ := DecodeLamps(c.grid().Lamps()) // A builder was given ones that are not valid.
	return lamps
}
