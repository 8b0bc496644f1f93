package anvil

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/pierrec/lz4/v4"
)

// maxChunkBytes bounds a chunk, both compressed and not.
const maxChunkBytes = 32 << 20

const (
	compressionGzip = 1 + iota
	compressionZlib
	compressionNone
	compressionLZ4
)

var (
	errTooLarge = fmt.Errorf("it is larger than %d MiB", maxChunkBytes>>20)
	errBadLZ4   = errors.New("its LZ4 blocks are malformed")
)

// inflater decompresses chunks. What it returns is good until the next call.
type inflater struct {
	packed bytes.Reader
	plain  bytes.Buffer
	gzip   gzip.Reader
	zlib   io.ReadCloser
}

func (f *inflater) inflate(compression byte, data []byte) (plain []byte, err error) {
	f.packed.Reset(data)
	f.plain.Reset()
	var stream io.Reader
	switch {
	case compression == compressionNone:
		return data, nil
	case compression == compressionLZ4:
		return f.inflateLZ4(data)
	case compression == compressionGzip:
		stream, err = &f.gzip, f.gzip.Reset(&f.packed)
		f.gzip.Multistream(false)
	case compression != compressionZlib:
		return nil, fmt.Errorf("its compression, %d, is unknown", compression)
	case f.zlib == nil:
		f.zlib, err = zlib.NewReader(&f.packed)
		stream = f.zlib
	default:
		stream, err = f.zlib, f.zlib.(zlib.Resetter).Reset(&f.packed, nil)
	}
	if err == nil {
		_, err = f.plain.ReadFrom(io.LimitReader(stream, maxChunkBytes+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("it does not decompress: %w", err)
	case f.plain.Len() > maxChunkBytes:
		return nil, errTooLarge
	}
	return f.plain.Bytes(), nil
}

// inflateLZ4 reads the block stream of lz4-java, which is not the LZ4 frame format.
func (f *inflater) inflateLZ4(data []byte) ([]byte, error) {
	const (
		magic              = "LZ4Block"
		headBytes          = len(magic) + 13
		stored, compressed = 1, 2
	)
	for {
		if len(data) < headBytes || string(data[:len(magic)]) != magic {
			return nil, errBadLZ4
		}
		head := data[len(magic):]
		method, packedBytes := head[0]>>4, int64(binary.LittleEndian.Uint32(head[1:]))
		plainBytes, sum := int64(binary.LittleEndian.Uint32(head[5:])), binary.LittleEndian.Uint32(head[9:])
		switch data = data[headBytes:]; {
		case plainBytes == 0:
			return f.plain.Bytes(), nil
		case int64(f.plain.Len())+plainBytes > maxChunkBytes:
			return nil, errTooLarge
		case packedBytes > int64(len(data)):
			return nil, errCutShort
		}
		block := data[:packedBytes]
		data = data[packedBytes:]
		if method == compressed {
			f.plain.Grow(int(plainBytes))
			room := f.plain.AvailableBuffer()[:plainBytes]
			size, err := lz4.UncompressBlock(block, room)
			if err != nil {
				return nil, errBadLZ4
			}
			block = room[:size]
		}
		if method != stored && method != compressed || int64(len(block)) != plainBytes {
			return nil, errBadLZ4
		}
		if sum != lz4Checksum(block) {
			return nil, errors.New("an LZ4 block fails its checksum")
		}
		f.plain.Write(block)
	}
}

// lz4Checksum is the low 28 bits of XXH32 with lz4-java's seed. LZ4 notices no
// changed literal by itself, and no library at hand takes a seed.
func lz4Checksum(data []byte) uint32 {
	const p1, p2, p3, p4, p5 = 2654435761, 2246822519, 3266489917, 668265263, 374761393
	seed, length := uint32(0x9747b28c), uint32(len(data))
	hash := seed + p5
	if len(data) >= 16 {
		lanes := [4]uint32{seed + p1 + p2, seed + p2, seed, seed - p1}
		for ; len(data) >= 16; data = data[16:] {
			for i := range lanes {
				lanes[i] = bits.RotateLeft32(lanes[i]+binary.LittleEndian.Uint32(data[4*i:])*p2, 13) * p1
			}
		}
		hash = bits.RotateLeft32(lanes[0], 1) + bits.RotateLeft32(lanes[1], 7) + bits.RotateLeft32(lanes[2], 12) + bits.RotateLeft32(lanes[3], 18)
	}
	for hash += length; len(data) >= 4; data = data[4:] {
		hash = bits.RotateLeft32(hash+binary.LittleEndian.Uint32(data)*p3, 17) * p4
	}
	for _, b := range data {
		hash = bits.RotateLeft32(hash+uint32(b)*p5, 11) * p1
	}
	hash = (hash ^ hash>>15) * p2
	hash = (hash ^ hash>>13) * p3
	return (hash ^ hash>>16) & (1<<28 - 1)
}
