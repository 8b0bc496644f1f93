package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/actors/internal/work"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	// A request that takes longer than this to arrive, or its response to leave, is given up.
	requestTime = time.Minute
	// How many chunks of ground a client may ask for in a second, and in a burst.
	groundRate, groundBurst = 20_000, 40_000
)

// acceptRequests answers each further stream of a connection. QUIC bounds how many are open.
func (s *Server) acceptRequests(p *peer) {
	var open sync.WaitGroup
	defer open.Wait()
	limit := rate.NewLimiter(groundRate, groundBurst)
	for {
		stream, err := p.conn.AcceptStream(p.conn.Context())
		if err != nil {
			return
		}
		open.Go(func() {
			if err := s.respond(p, stream, limit); errors.Is(err, wire.ErrMalformed) {
				p.drop(link.Explain(err))
			} else if err != nil {
				stream.CancelWrite(0)
			}
		})
	}
}

func (s *Server) respond(p *peer, stream *quic.Stream, limit *rate.Limiter) error {
	ctx := p.conn.Context()
	stream.SetPriority(link.RequestUrgency, false)
	_ = stream.SetDeadline(time.Now().Add(requestTime)) // It cannot fail.
	defer stream.CancelRead(0)
	var request wire.Request
	reader := link.NewReader(stream)
	_, err := reader.Read(&request, link.MaxRequestBytes)
	if err = cmp.Or(err, limit.WaitN(ctx, link.MaxGroundChunks/2)); err != nil {
		return err
	}
	select {
	case p.working <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	response := &wire.Response{}
	if upload := request.GetImport(); upload != nil {
		response.ImportReport, err = s.importUpload(ctx, p, upload, stream, reader.Rest())
	} else {
		err = s.work(ctx, p, &request, response)
	}
	if <-p.working; errors.Is(err, wire.ErrMalformed) || ctx.Err() != nil {
		return err
	}
	if err != nil {
		s.group.Log.Warn("a request failed", "name", p.name, "reason", err)
		response.Error = publicCause(err)
	}
	stream.CancelRead(0) // One who is still sending must stop, to hear this.
	_ = stream.SetDeadline(time.Now().Add(requestTime))
	_, err = stream.Write(link.Frame(response))
	return errors.Join(err, stream.Close())
}

func (s *Server) work(ctx context.Context, p *peer, request *wire.Request, response *wire.Response) (err error) {
	defer func() {
		if reason := recover(); reason != nil { // A terrain is the embedding program's code.
			err = fmt.Errorf("a panic: %v", reason)
		}
	}()
	switch what := request.What.(type) {
	case *wire.Request_Ground:
		return s.ground(ctx, what.Ground, response)
	case *wire.Request_Blocks:
		return s.blocks(ctx, what.Blocks, response)
	case *wire.Request_Tops:
		return tops(ctx, s.host.SavedTops, what.Tops, response)
	case *wire.Request_Surface:
		return tops(ctx, s.host.Tops, what.Surface, response)
	case *wire.Request_Skin:
		for _, other := range s.roster.Get() {
			if other.number == what.Skin {
				response.Skin = other.skin
			}
		}
		return nil
	case *wire.Request_Command:
		response.Report, err = s.command(ctx, p, what.Command)
		return err
	}
	return &link.Error{Code: link.WrongVersion, Cause: "the server is too old for that request"}
}

// ground leaves out what is damaged, as the server's own viewer would.
func (s *Server) ground(ctx context.Context, request *wire.GroundRequest, response *wire.Response) error {
	keys, err := wire.KeysOf(request.GetKeys(), link.MaxGroundChunks)
	if err != nil {
		return err
	}
	dig, have := make([]bool, len(keys)), make([]uint64, len(keys))
	copy(dig, request.GetDig())
	copy(have, request.GetHave())
	found, err := s.host.Ground(ctx, keys, dig)
	if host.IsDamage(err) {
		s.group.Log.Warn(err.Error())
	} else if err != nil {
		return err
	}
	for i, f := range found {
		g := &wire.Ground{Kind: uint32(f.Survey.Kind), Finer: f.Survey.Finer, LowY: f.Survey.LowY, HighY: f.Survey.HighY}
		if f.Chunk != nil && (dig[i] || !work.Rejects(f.Survey, false)) {
			if g.Cells = wire.CellsOfChunk(f.Chunk); have[i] != 0 && g.Cells.Hash() == have[i] {
				g.Cells, g.AsYouHave = nil, true
			}
		}
		response.Ground = append(response.Ground, g)
	}
	return nil
}

func oneKey(keys *wire.Keys) (world.ChunkKey, error) {
	found, err := wire.KeysOf(keys.GetKeys(), 1)
	if len(found) == 0 {
		return world.ChunkKey{}, cmp.Or(err, wire.ErrMalformed)
	}
	return found[0], nil
}

func (s *Server) blocks(ctx context.Context, keys *wire.Keys, response *wire.Response) error {
	key, err := oneKey(keys)
	if err != nil || key.Level != 0 {
		return cmp.Or(err, wire.ErrMalformed)
	}
	grid, err := s.host.GroundBlocks(ctx, key)
	if err == nil {
		response.Blocks = wire.GridsOf(patch.Layers{key: grid})
	}
	return err
}

func tops(ctx context.Context, read func(context.Context, save.ColumnKey) (*cache.Tops, error), keys *wire.Keys, response *wire.Response) error {
	key, err := oneKey(keys)
	if err != nil {
		return err
	}
	tops, err := read(ctx, save.ColumnKey{X: key.X, Z: key.Z, Level: key.Level})
	if tops == nil {
		return err
	}
	response.Tops = wire.CellsOf(func(yield func(world.Cell) bool) {
		for _, top := range tops {
			response.TopHeights = append(response.TopHeights, top.Y)
			yield(top.Cell)
		}
	})
	return nil
}
