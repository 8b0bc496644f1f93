package anvil

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yonder/yonder/world/anvil/internal/nbt"
	"github.com/yonder/yonder/world/save"
)

const (
	leastIndexBits = 4
	// A palette can outgrow its section only by entries that have fallen out of use.
	maxPaletteEntries = 2 * SectionCells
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
			text, err := parseEntry(element, entry)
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

// parseEntry reads a bare name, {Name, Properties}, {id, properties} or {"": name}.
func parseEntry(tag nbt.Tag, entry []byte) (string, error) {
	r := nbt.Within(entry)
	var name string
	var properties []string
	if tag == nbt.String {
		name = word(&r, r.Text(tag))
	} else if r.Enter(tag) {
		for tag, field := r.Field(); tag != nbt.End; tag, field = r.Field() {
			switch string(field) {
			case "Name", "id", "":
				name = word(&r, r.Text(tag))
			case "Properties", "properties":
				properties = readProperties(&r, tag)
			default:
				r.Skip(tag)
			}
		}
	}
	text := strings.TrimPrefix(name, "minecraft:")
	if text == "" {
		r.Fail(errors.New("it names no block"))
	}
	if len(properties) > 0 {
		text += "[" + strings.Join(properties, ",") + "]"
	}
	if len(text) > save.MaxStateBytes {
		r.Fail(fmt.Errorf("it is longer than %d bytes", save.MaxStateBytes))
	}
	return text, r.Err()
}

func readProperties(r *nbt.Reader, tag nbt.Tag) (properties []string) {
	if !r.Enter(tag) {
		return nil
	}
	for tag, key := r.Field(); tag != nbt.End; tag, key = r.Field() {
		properties = append(properties, word(r, key)+"="+word(r, r.Text(tag)))
	}
	slices.Sort(properties)
	return properties
}

// word admits only text that is safe to print and cannot be mistaken for a part of a state.
func word(r *nbt.Reader, text []byte) string {
	unfit := func(c rune) bool { return !unicode.IsPrint(c) || strings.ContainsRune("[]=,", c) }
	if !utf8.Valid(text) || strings.ContainsFunc(string(text), unfit) {
		r.Fail(fmt.Errorf("%.40q is not a name", text))
	}
	return string(text)
}

// unpack reads a section's indices from big-endian longs, low bits first.
func unpack(packed []byte, entries int, padded bool, cells *[SectionCells]uint16) error {
	if entries == 1 && len(packed) == 0 {
		clear(cells[:])
		return nil
	}
	width := max(bits.Len(uint(entries-1)), leastIndexBits)
	perLong := 64 / width
	wantLongs := SectionCells * width / 64
	if padded {
		wantLongs = (SectionCells + perLong - 1) / perLong
	}
	if len(packed) != 8*wantLongs {
		return fmt.Errorf("has %d longs of data where %d blocks need %d", len(packed)/8, entries, wantLongs)
	}
	var highest uint16
	if padded || 64%width == 0 {
		highest = unpackPadded(packed, width, cells)
	} else {
		highest = unpackStraddling(packed, width, cells)
	}
	if int(highest) >= entries {
		return fmt.Errorf("has the index %d in a palette of %d", highest, entries)
	}
	return nil
}

func unpackPadded(packed []byte, width int, cells *[SectionCells]uint16) (highest uint16) {
	mask, perLong := uint16(1)<<width-1, 64/width
	for rest := cells[:]; len(rest) > 0; packed = packed[8:] {
		long, some := binary.BigEndian.Uint64(packed), rest[:min(perLong, len(rest))]
		for i := range some {
			index := uint16(long) & mask
			some[i], highest, long = index, max(highest, index), long>>(width&63)
		}
		rest = rest[len(some):]
	}
	return highest
}

func unpackStraddling(packed []byte, width int, cells *[SectionCells]uint16) (highest uint16) {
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
