package guest

import (
	"cmp"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// News is what one of the server's messages says of the world, checked.
type News struct {
	noKeys
	// Changes are layers, and Chunks whole grids.
	Changes, Chunks patch.Layers
	Complete        []save.RegionKey
	// Answered is the serial of the batch that Answer is for, or zero.
	Answered        uint64
	Answer          messages.Applied
	Synced, Durable uint64
	// Ground is where that is no longer as it was fetched.
	Ground land.Change
}

type noKeys struct{}

func (noKeys) Keys(func(world.ChunkKey) bool) {}

// Parse returns nil for a message that is only about players.
func Parse(m *wire.ToClient, names *wire.Names) (n *News, err error) {
	n = &News{Synced: m.Synced, Durable: m.Durable, Answered: m.Answer.GetSerial()}
	var errs [5]error
	n.Changes, errs[0] = m.Changes.Layers(names)
	n.Chunks, errs[1] = m.Chunks.Layers(names)
	n.Complete, errs[2] = wire.RegionsOf(m.Complete)
	n.Ground.Chunks, errs[3] = wire.KeysOf(m.GroundChanged, wire.MostChunks)
	n.Ground.Regions, errs[4] = wire.RegionsOf(m.GroundChangedRegions)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if n.Answer.Step = m.Answer.GetStep(); m.Answer.GetReason() != "" {
		refusal := &host.Refusal{Reason: host.Reason(m.Answer.Reason), Cause: link.Clean(m.Answer.Cause, link.MaxChatRunes)}
		if refusal.Reason != host.Overload && refusal.Reason != host.Forbidden {
			refusal.Reason = host.BadEdit
		}
		n.Answer.Err = refusal
	}
	if len(n.Changes)+len(n.Chunks)+len(n.Complete)+len(n.Ground.Chunks)+len(n.Ground.Regions) == 0 && n.Synced|n.Durable|n.Answered == 0 {
		return nil, nil
	}
	return n, nil
}
