package anvil

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/internal/nbt"
	"github.com/yonder/yonder/world/save"
)

const (
	leastIndexBits = 4
	// A palette can outgrow its section only by entries that have fallen out of use.
	maxPaletteEntries = 2 * sectionCells
	// maxStates bounds the distinct states that one reader takes in, as each is
	// kept for good. The game itself has about 30,000.
	maxStates = 1 << 18
)

// stateCache knows palette entries by their bytes, so that each is parsed once.
type stateCache map[string]*save.State

func (c *stateCache) appendPalette(palette []*save.State, list []byte) ([]*save.State, error) {
	r := nbt.Within(list)
	element, count := r.List(nbt.List)
	if count == 0 || count > maxPaletteEntries {
		return palette, fmt.Errorf("has a palette of %d entries", count)
	}
	if *c == nil {
		*c = stateCache{}
	}
	for range count {
		entry := r.Skip(element)
		state, known := (*c)[string(entry)]
		if !known {
			if len(*c) >= maxStates || len(entry) > 4*save.MaxStateBytes {
				return palette, fmt.Errorf("goes past %d block states, or has one of over %d bytes", maxStates, save.MaxStateBytes)
			}
			text, err := minecraft.ReadState(element, entry)
			if err != nil {
				return palette, fmt.Errorf("has a palette entry that cannot be read: %w", err)
			}
			state = stateOf(text)
			(*c)[string(entry)] = state
		}
		palette = append(palette, state)
	}
	return palette, nil
}

func stateOf(text string) *save.State {
	switch text {
	case "air", "cave_air", "void_air":
		return nil
	}
	return save.StateOf(text)
}

// unpack reads a section's indices from big-endian longs, low bits first.
func unpack(packed []byte, entries int, padded bool, cells *[sectionCells]uint16) error {
	if entries == 1 && len(packed) == 0 {
		clear(cells[:])
		return nil
	}
	width := max(bits.Len(uint(entries-1)), leastIndexBits)
	perLong := 64 / width
	wantLongs := sectionCells * width / 64
	if padded {
		wantLongs = (sectionCells + perLong - 1) / perLong
	}
	if len(packed) != 8*wantLongs {
		return fmt.Errorf("has %d longs of data where %d blocks need %d", len(packed)/8, entries, wantLongs)
	}
	var inRange bool
	if padded || 64%width == 0 {
		inRange = unpackPadded(packed, width, entries, cells)
	} else {
		inRange = int(unpackStraddling(packed, width, cells)) < entries
	}
	if !inRange {
		return fmt.Errorf("has an index past its palette of %d", entries)
	}
	return nil
}

// unpackPadded spreads four indices at a time over the lanes of a word. Where a
// long ends within a word, the next long overwrites the spare lanes.
func unpackPadded(packed []byte, width, entries int, cells *[sectionCells]uint16) (inRange bool) {
	const lanes, laneTops = 0x0001_0001_0001_0001, 0x8000_8000_8000_8000
	w, perLong := uint(width)&15, 64/width
	one, two := uint64(1)<<w-1, uint64(1)<<(2*w)-1
	used, evenLanes := ^uint64(0)>>(64%width), one|one<<32
	headroom := uint64(0x8000-entries) * lanes // Adding it sets the top bit of an index that is too high.
	var over uint64
	at := 0
	for ; at+perLong+3 <= sectionCells; at, packed = at+perLong, packed[8:] {
		long := binary.BigEndian.Uint64(packed) & used
		for i := at; i < at+perLong; i, long = i+4, long>>(4*w) {
			pairs := long&two | long>>(2*w)&two<<32
			word := pairs&evenLanes | pairs>>w&evenLanes<<16
			four := (*[4]uint16)(cells[i : i+4])
			four[0], four[1], four[2], four[3] = uint16(word), uint16(word>>16), uint16(word>>32), uint16(word>>48)
			over |= word + headroom
		}
	}
	for i := range cells[at:] {
		index := binary.BigEndian.Uint64(packed[i/perLong*8:]) >> (i % perLong * width) & one
		cells[at+i], over = uint16(index), over|(index+headroom)
	}
	return over&laneTops == 0
}

func unpackStraddling(packed []byte, width int, cells *[sectionCells]uint16) (highest uint16) {
	mask := uint16(1)<<width - 1
	var spare uint64
	spareBits := 0
	for i := range cells {
		index := spare
		if spareBits < width {
			long := binary.BigEndian.Uint64(packed)
			index |= long << spareBits
			spare, spareBits, packed = long>>(width-spareBits), spareBits+64-width, packed[8:]
		} else {
			spare, spareBits = spare>>width, spareBits-width
		}
		cells[i] = uint16(index) & mask
		highest = max(highest, cells[i])
	}
	return highest
}
