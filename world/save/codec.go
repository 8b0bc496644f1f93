package save

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"github.com/yonder/yonder/world"
)

// maxGridBytes bounds a grid before compression: every cell with its own state.
const maxGridBytes = GridCells*(MaxStateBytes+32) + GridColumns

var errMalformedGrid = errors.New("its cells are malformed")

// The options are constants, so neither constructor can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithWindowSize(1<<16), zstd.WithLowerEncoderMem(true), zstd.WithAllLitEntropyCompression(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxGridBytes), zstd.WithDecoderConcurrency(runtime.GOMAXPROCS(0)))
		return d
	})
	scratches = sync.Pool{New: func() any { return new(scratch) }}
)

type scratch struct{ plain, packed []byte }

// Encode returns the grid as the save stores it, or nil if it is empty.
func (g *Grid) Encode() []byte {
	if g.Empty() {
		return nil
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.plain = g.appendPlain(s.plain[:0])
	s.packed = encoder().EncodeAll(s.plain, appendLampFrame(s.packed[:0], g.Lamps))
	return bytes.Clone(s.packed)
}

// DecodeGrid reads what Encode returned. It keeps no reference to data.
func DecodeGrid(data []byte) (*Grid, error) {
	if data == nil {
		return emptyGrid, nil
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	plain, err := decoder().DecodeAll(data, s.plain[:0])
	if err != nil {
		return nil, err
	}
	s.plain = plain
	g, err := parseGrid(plain)
	if err != nil {
		return nil, err
	}
	if g.Lamps, err = readLampFrame(data); err != nil {
		return nil, err
	}
	return g, nil
}

// CheckEncoding refuses data whose frames are not those of Encode, or that would
// be too large for a grid. It unpacks no cell, and so costs next to nothing beside DecodeGrid.
func CheckEncoding(data []byte) error {
	const blockHeaderBytes, repeatedByte = 3, 1
	if _, err := readLampFrame(data); err != nil {
		return err
	}
	var frame zstd.Header
	rest, err := frame.DecodeAndStrip(data)
	if err == nil && frame.Skippable && int64(frame.SkippableSize) <= int64(len(rest)) {
		rest, err = frame.DecodeAndStrip(rest[frame.SkippableSize:])
	}
	if err != nil || frame.Skippable || frame.HasCheckSum || frame.FrameContentSize > maxGridBytes {
		return errMalformedGrid
	}
	// RFC 8878, section 3.1.1.2.
	for len(rest) >= blockHeaderBytes {
		header := int(rest[0]) | int(rest[1])<<8 | int(rest[2])<<16
		size, last := blockHeaderBytes+header>>3, header&1 != 0
		if header>>1&3 == repeatedByte {
			size = blockHeaderBytes + 1
		}
		if last && size == len(rest) {
			return nil
		} else if last || size > len(rest) {
			break
		}
		rest = rest[size:]
	}
	return errMalformedGrid
}

func (g *Grid) appendPlain(dst []byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(g.Palette)))
	for _, e := range g.Palette {
		var text string
		if e.State != nil {
			text = e.State.Text
		}
		dst = append(binary.AppendUvarint(dst, uint64(len(text))), text...)
		dst = binary.AppendUvarint(dst, e.Shape)
	}
	dst = binary.AppendUvarint(dst, uint64(len(g.Ends)))
	start := uint16(0)
	for _, end := range g.Ends {
		dst, start = binary.AppendUvarint(dst, uint64(end-start)), end
	}
	for _, index := range g.Indices {
		dst = binary.AppendUvarint(dst, uint64(index))
	}
	if g.Tints != nil {
		dst = append(dst, tintBytes(g.Tints)...)
	}
	return dst
}

func tintBytes(tints *[GridColumns]world.Tint) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(tints)), GridColumns)
}

// varints reads numbers until one is out of range, and then only zeros.
type varints struct {
	rest   []byte
	failed bool
}

func (v *varints) next(limit uint64) uint64 {
	value, size := binary.Uvarint(v.rest)
	if size <= 0 || value > limit {
		v.rest, v.failed = nil, true
		return 0
	}
	v.rest = v.rest[size:]
	return value
}

func (v *varints) state() *State {
	length := int(v.next(MaxStateBytes))
	if length > len(v.rest) {
		v.rest, v.failed = nil, true
	}
	if length == 0 || v.failed {
		return nil
	}
	text := string(v.rest[:length])
	v.rest = v.rest[length:]
	return StateOf(text)
}

func parseGrid(plain []byte) (*Grid, error) {
	v := varints{rest: plain}
	g := &Grid{Palette: make([]Entry, v.next(GridCells))}
	for i := range g.Palette {
		g.Palette[i] = Entry{State: v.state(), Shape: v.next(1<<64 - 1)}
	}
	runs := v.next(GridCells)
	if len(g.Palette) == 0 {
		return nil, errMalformedGrid
	}
	both := make([]uint16, 2*runs)
	g.Ends, g.Indices = both[:runs:runs], both[runs:]
	end := uint64(0)
	for i := range g.Ends {
		length := v.next(GridCells - end)
		if length == 0 {
			return nil, errMalformedGrid
		}
		end += length
		g.Ends[i] = uint16(end)
	}
	for i := range g.Indices {
		g.Indices[i] = uint16(v.next(uint64(len(g.Palette) - 1)))
	}
	if v.failed || end != GridCells || len(v.rest) != 0 && len(v.rest) != GridColumns {
		return nil, errMalformedGrid
	}
	if len(v.rest) == GridColumns {
		g.Tints = new([GridColumns]world.Tint)
		copy(tintBytes(g.Tints), v.rest)
	}
	return g, nil
}
