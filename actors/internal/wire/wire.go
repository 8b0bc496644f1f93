// Package wire holds the protobuf forms of what Yonder sends over a network or
// keeps in its history, and turns them into plain types. It trusts nothing that it reads.
package wire

import (
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/proto"
)

//go:generate sh -c "protoc --plugin=protoc-gen-go=$(go tool -n protoc-gen-go) --go_out=. --go_opt=paths=source_relative *.proto"

// ErrMalformed is the cause of every error in reading.
var ErrMalformed = errors.New("malformed data")

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}

// The first byte of an encoded message says how the rest is stored.
const (
	plain byte = iota
	compressed

	// leastWorthCompressing spares the small messages of live play the cost.
	leastWorthCompressing = 256
)

// The options are constants, so neither constructor can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithSingleSegment(true), zstd.WithWindowSize(1<<20),
			zstd.WithAllLitEntropyCompression(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
		return d
	})
)

// Encode returns a message as bytes, compressed if it is large. Its strings must be valid UTF-8.
func Encode(m proto.Message) []byte {
	data, err := proto.MarshalOptions{}.MarshalAppend([]byte{plain}, m)
	if err != nil {
		panic(err)
	}
	if len(data) < leastWorthCompressing {
		return data
	}
	return encoder().EncodeAll(data[1:], []byte{compressed})
}

// Decode reads what Encode returned, unless it is larger than mostBytes before compression.
func Decode(data []byte, m proto.Message, mostBytes int) error {
	if len(data) == 0 || data[0] > compressed {
		return malformed("it is stored in an unknown way")
	}
	body, size := data[1:], uint64(len(data)-1)
	var header zstd.Header
	if data[0] == compressed {
		if header.Decode(body) != nil || !header.HasFCS {
			return malformed("it does not say how large it is")
		}
		size = header.FrameContentSize
	}
	if size > uint64(mostBytes) {
		return malformed("it has %d bytes, and the limit is %d", size, mostBytes)
	}
	var err error
	if data[0] == compressed {
		body, err = decoder().DecodeAll(body, make([]byte, 0, size))
	}
	if err == nil {
		err = proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(body, m)
	}
	if err != nil {
		return malformed("%v", err)
	}
	return nil
}
