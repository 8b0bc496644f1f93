package save

import (
	"bytes"
	"encoding/binary"

	"github.com/yonder/yonder/world"
)

// A grid's lamps go before its cells in a skippable frame (RFC 8878, section 3.1.2), which every zstd
// decoder passes over. A release that knows nothing of lamps therefore reads the same cells.
const lampFrameMagic, lampFrameHeaderBytes = "\x50\x2a\x4d\x18", 8

func appendLampFrame(dst []byte, lamps []world.Lamp) []byte {
	if len(lamps) == 0 {
		return dst
	}
	packed := encoder().EncodeAll(world.AppendLamps(nil, lamps), nil)
	return append(binary.LittleEndian.AppendUint32(append(dst, lampFrameMagic...), uint32(len(packed))), packed...)
}

func readLampFrame(data []byte) ([]world.Lamp, error) {
	if len(data) < lampFrameHeaderBytes || !bytes.HasPrefix(data, []byte(lampFrameMagic)) {
		return nil, nil
	}
	size, rest := binary.LittleEndian.Uint32(data[len(lampFrameMagic):]), data[lampFrameHeaderBytes:]
	if int64(size) > int64(len(rest)) {
		return nil, world.ErrDamagedLamps
	}
	plain, err := decoder().DecodeAll(rest[:size], nil)
	if err != nil {
		return nil, err
	}
	return world.DecodeLamps(plain)
}
