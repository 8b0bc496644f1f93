package link

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/quic-go/quic-go"
	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/actors/internal/wire"
)

// Frame returns a message as it goes on a stream: its length, and then its bytes.
func Frame(m proto.Message) []byte {
	data := wire.Encode(m)
	return append(binary.AppendUvarint(make([]byte, 0, len(data)+binary.MaxVarintLen32), uint64(len(data))), data...)
}

// Reader reads the messages of one stream.
type Reader struct{ r *bufio.Reader }

// NewReader returns a reader of a stream.
func NewReader(stream io.Reader) Reader { return Reader{bufio.NewReaderSize(stream, 2<<10)} }

// Read waits for a message of at most mostBytes, and returns its size. A claim of more is
// refused before any of it is read, and memory is taken only as the bytes arrive.
func (r Reader) Read(m proto.Message, mostBytes int) (sizeBytes int, err error) {
	size, err := binary.ReadUvarint(r.r)
	if err != nil {
		return 0, err
	}
	if size > uint64(mostBytes) {
		return 0, fmt.Errorf("%w: a message has %d bytes, and the limit is %d", wire.ErrMalformed, size, mostBytes)
	}
	data, err := r.r.Peek(int(size))
	if errors.Is(err, bufio.ErrBufferFull) {
		data, err = io.ReadAll(io.LimitReader(r.r, int64(size)))
	} else {
		defer func() { _, _ = r.r.Discard(len(data)) }() // They are in the buffer.
	}
	if err == nil && len(data) < int(size) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return 0, err
	}
	return len(data), wire.Decode(data, m, mostBytes)
}

// Rest returns what follows the messages that have been read.
func (r Reader) Rest() io.Reader { return r.r }

// Outbox queues frames for a stream, so that whoever sends never waits for the peer. Any goroutine may use it.
type Outbox struct {
	wake chan struct{}

	mu        sync.Mutex
	frames    [][]byte // Shared with other outboxes, and so never changed.
	datagram  []byte   // Only the newest is worth sending.
	sizeBytes int      // Of the frames, and those being written.
	ending    bool
}

// NewOutbox returns an empty outbox.
func NewOutbox() *Outbox { return &Outbox{wake: make(chan struct{}, 1)} }

// Add queues frames, and returns how many bytes now wait. Nothing is sent before Flush.
func (o *Outbox) Add(frames ...[]byte) (waitingBytes int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, frame := range frames {
		o.frames, o.sizeBytes = append(o.frames, frame), o.sizeBytes+len(frame)
	}
	return o.sizeBytes
}

// SetDatagram replaces the datagram that waits.
func (o *Outbox) SetDatagram(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.datagram = data
}

// Flush has all that waits sent, in as few packets as it fits.
func (o *Outbox) Flush() {
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

// Send queues a message and flushes.
func (o *Outbox) Send(m proto.Message) {
	o.Add(Frame(m))
	o.Flush()
}

// End has the stream closed, once all that waits has been written.
func (o *Outbox) End() {
	o.mu.Lock()
	o.ending = true
	o.mu.Unlock()
	o.Flush()
}

// Run writes until the connection ends.
func (o *Outbox) Run(conn *quic.Conn, stream io.WriteCloser) {
	w := bufio.NewWriterSize(stream, 4<<10)
	for {
		select {
		case <-o.wake:
		case <-conn.Context().Done():
			return
		}
		o.mu.Lock()
		frames, datagram, ending := o.frames, o.datagram, o.ending
		o.frames, o.datagram = nil, nil
		o.mu.Unlock()
		if datagram != nil {
			_ = conn.SendDatagram(datagram) // A datagram may be lost anyway.
		}
		written := 0
		for _, frame := range frames {
			_, _ = w.Write(frame) // Flush repeats its error.
			written += len(frame)
		}
		if err := w.Flush(); err != nil {
			Close(conn, Left, "the stream was closed")
			return
		}
		if ending {
			_ = stream.Close() // The connection is about to go.
			return
		}
		o.mu.Lock()
		o.sizeBytes -= written
		o.mu.Unlock()
	}
}
