package guest

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Ask sends a request on a stream of its own, and waits for its response. If the link drops, one that may be repeated is sent again.
func (g *Guest) Ask(ctx context.Context, request *wire.Request, repeat bool) (*wire.Response, error) {
	return g.ask(ctx, request, nil, repeat)
}

// Upload is Ask, for a request that the bytes of body follow.
func (g *Guest) Upload(ctx context.Context, request *wire.Request, body func(io.Writer) error) (*wire.Response, error) {
	return g.ask(ctx, request, body, false)
}

func (g *Guest) ask(ctx context.Context, request *wire.Request, body func(io.Writer) error, repeat bool) (*wire.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(g.ctx, func() { cancel(context.Cause(g.ctx)) })()
	go func() {
		select {
		case <-g.group.Closing():
			cancel(system.ErrShutDown)
		case <-ctx.Done():
		}
	}()
	for c := (*Connection)(nil); ; {
		var err error
		if c, err = g.awaitConnection(ctx, c); err != nil {
			return nil, err
		}
		response, err := c.ask(ctx, request, body)
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err == nil && response.Error != "":
			return nil, &link.Error{Code: link.CommandRefused, Cause: link.Clean(response.Error, link.MaxChatRunes)}
		case err == nil:
			return response, nil
		case errors.As(err, new(bodyError)):
			return nil, errors.Unwrap(err)
		}
		why := link.Explain(err)
		if link.Close(c.Conn, why.Code, why.Cause); !repeat {
			return nil, why
		}
	}
}

// bodyError is a failure to read what is to be sent, and not of the link.
type bodyError struct{ error }

func (e bodyError) Unwrap() error { return e.error }

func (c *Connection) ask(ctx context.Context, request *wire.Request, body func(io.Writer) error) (*wire.Response, error) {
	stream, err := c.OpenStreamSync(ctx)
	if err != nil {
		return nil, err
	}
	defer stream.CancelRead(0)
	defer context.AfterFunc(ctx, func() {
		stream.CancelRead(0)
		stream.CancelWrite(0)
	})()
	stream.SetPriority(link.RequestUrgency, false)
	if _, err = stream.Write(link.Frame(request)); err != nil {
		return nil, err
	}
	// A server that refuses a body stops the stream, and then says why.
	if body != nil {
		if err := body(stream); err != nil && stream.Context().Err() == nil {
			stream.CancelWrite(0)
			return nil, bodyError{err}
		}
	}
	_ = stream.Close() // It fails only if the server has read all that it wants.
	response := &wire.Response{}
	_, err = link.NewReader(stream).Read(response, link.MaxMessageBytes)
	return response, err
}

// distrust ends the link over a response that no server gives.
func (g *Guest) distrust(err error) error {
	why := link.Explain(cmp.Or(err, wire.ErrMalformed))
	g.fail(why)
	return why
}

func keysOf(key world.ChunkKey) *wire.Keys {
	return &wire.Keys{Keys: wire.NumbersOf([]world.ChunkKey{key})}
}

// GroundBlocks implements host.Remote.
func (g *Guest) GroundBlocks(ctx context.Context, key world.ChunkKey) (*save.Grid, error) {
	response, err := g.Ask(ctx, &wire.Request{What: &wire.Request_Blocks{Blocks: keysOf(key)}}, true)
	if err != nil {
		return nil, err
	}
	grids, err := response.Blocks.Layers(&g.names)
	if grids[key] == nil {
		return nil, g.distrust(err)
	}
	return grids[key], nil
}

// SavedTops implements host.Remote.
func (g *Guest) SavedTops(ctx context.Context, column save.ColumnKey) (*cache.Tops, error) {
	key := world.ChunkKey{X: column.X, Z: column.Z, Level: column.Level}
	if inside := system.CheckKey(key) == nil; !inside {
		return nil, nil
	}
	request := &wire.Request{What: &wire.Request_Tops{Tops: keysOf(key)}}
	if g.Streams() {
		request.What = &wire.Request_Surface{Surface: keysOf(key)}
	}
	response, err := g.Ask(ctx, request, true)
	if response.GetTops() == nil {
		return nil, err
	}
	tops := new(cache.Tops)
	if len(response.TopHeights) != len(tops) {
		return nil, g.distrust(nil)
	}
	if err := response.Tops.EachRun(len(tops), func(from, length int, cell world.Cell) {
		for i := from; i < from+length; i++ {
			tops[i] = cache.Top{Y: min(max(response.TopHeights[i], world.MinY), world.MaxY+1), Cell: cell}
		}
	}); err != nil {
		return nil, g.distrust(err)
	}
	return tops, nil
}

// Skin returns a player's skin as they sent it, or nil.
func (g *Guest) Skin(ctx context.Context, number uint32) ([]byte, error) {
	response, err := g.Ask(ctx, &wire.Request{What: &wire.Request_Skin{Skin: number}}, false)
	if len(response.GetSkin()) > link.MaxSkinBytes {
		return nil, g.distrust(nil)
	}
	return response.GetSkin(), err
}
