package actors

import (
	"cmp"
	"context"
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/viewer"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// The default and the limit of ClientConfig.Window.
const (
	DefaultWindow = 512
	MaxWindow     = 1 << 16
)

// ClientConfig describes a Client.
type ClientConfig struct {
	// OnAnswer is called exactly once for each request, and never twice at a time.
	// It must not call Request, Wait or Close. It may be nil. If it panics, the
	// viewer's next frame returns an *Error with CodeCallbackFailed.
	OnAnswer func(Answer)
	// Window is the client's credits: how many requests may be open. Zero means the default.
	Window int
	// NoWait rejects a request when the window is full. Without it Request waits.
	NoWait bool
	// WithCells and WithMesh make each completed Answer carry the chunk's cells, and its mesh.
	WithCells, WithMesh bool
}

// Answer is how a request ended, and how long that took.
type Answer struct {
	messages.Answer
	Latency time.Duration
}

// Client asks for chunks to be taken through a viewer's whole pipeline. A chunk is let
// go once it is answered, unless the camera wants it too. Any number of
// goroutines may use a Client, while the main thread keeps the viewer pumping.
type Client struct{ inner *viewer.Client }

// NewClient starts a client, which lasts until it or the viewer is closed. Any goroutine may call it.
func (v *Viewer) NewClient(c ClientConfig) (*Client, error) {
	config := viewer.ClientConfig{Window: cmp.Or(c.Window, DefaultWindow), NoWait: c.NoWait, WithCells: c.WithCells, WithMesh: c.WithMesh}
	if err := system.CheckRange("a client's window", int64(config.Window), 1, MaxWindow); err != nil {
		return nil, err
	}
	if c.OnAnswer != nil {
		config.OnAnswer = func(answer messages.Answer, latency time.Duration) { c.OnAnswer(Answer{answer, latency}) }
	}
	inner, err := v.inner.NewClient(config)
	if err != nil {
		return nil, err
	}
	return &Client{inner}, nil
}

// Request asks for a chunk, and returns the ID that its Answer will carry.
// There is an Answer unless there is an error.
func (c *Client) Request(ctx context.Context, key world.ChunkKey) (id uint64, err error) {
	return c.inner.Request(ctx, key)
}

// Cancel withdraws a request. It is answered as cancelled, unless it ends some other way first.
func (c *Client) Cancel(id uint64) { c.inner.Cancel(id) }

// CancelAll withdraws every open request.
func (c *Client) CancelAll() { c.inner.CancelAll() }

// Wait returns once no request is open.
func (c *Client) Wait(ctx context.Context) error { return c.inner.Wait(ctx) }

// Close cancels the open requests, and returns once each has had its answer.
func (c *Client) Close() { c.inner.Close() }
