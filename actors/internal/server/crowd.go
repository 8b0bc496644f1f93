package server

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
)

const (
	// Each datagram has a player's nearest few, and then as many of the rest as fit, in turn.
	nearestPlayers = 16
	// The nearest are chosen again this often.
	nearestInterval = time.Second
	// That looks at everyone, so a tick does it for only this many, lest it hold up the edits.
	nearestPerTick = 64
	// Poses go out this often, and in a crowd half as often.
	poseInterval = 50 * time.Millisecond
)

// pose is a player's place, and its bytes within a datagram.
type pose struct {
	millis  uint32
	x, z    float64
	encoded []byte
}

func newPose(sent *wire.Pose) *pose {
	// Messages that are laid end to end read as one with all their poses.
	encoded, _ := proto.Marshal(&wire.Poses{Poses: []*wire.Pose{sent}}) // It has been read, so it can be written.
	return &pose{sent.Millis, float64(sent.X), float64(sent.Z), encoded}
}

// sight is whom a peer is told of.
type sight struct {
	nearest   []*peer
	nearestAt time.Time
	toldAt    time.Time
	heard     *pose // Its own, at the last tick.
	inCrowd   bool
	turn      int // Its place in the round of the rest.
}

// crowd is the players who are seen in the world. However many they are, each is sent one datagram at a time.
type crowd struct{ avatars []*peer }

func (c *crowd) add(p *peer) {
	c.avatars = append(c.avatars, p)
}

func (c *crowd) remove(p *peer) {
	c.avatars = slices.DeleteFunc(c.avatars, func(other *peer) bool { return other == p })
}

func (c *crowd) sendPoses(now time.Time) {
	interval, crowded := poseInterval, len(c.avatars) > crowdPlayers
	if crowded {
		interval *= 2
	}
	chosen := 0
	for _, p := range c.avatars {
		// In a crowd they follow the player's own pose, and so carry the acknowledgement that would need a packet of its own.
		wait, own := interval-shortTick/2, p.pose.Load()
		if crowded && own != p.heard {
			wait = interval - longTick - shortTick/2
		} else if crowded {
			wait = interval + longTick
		}
		if p.heard = own; now.Sub(p.toldAt) < wait {
			continue
		}
		p.toldAt, p.flush, p.inCrowd = now, p.flush || p.inCrowd, crowded
		if now.Sub(p.nearestAt) >= nearestInterval && chosen < nearestPerTick {
			p.nearest, p.nearestAt, chosen = c.nearestTo(p), now, chosen+1
		}
		if datagram := c.datagramFor(p); len(datagram) > 0 {
			p.outbox.SetDatagram(datagram)
			p.flush = true
		}
	}
}

func (c *crowd) nearestTo(p *peer) []*peer {
	type candidate struct {
		peer     *peer
		distance float64
	}
	var best []candidate // Nearest first.
	own := p.pose.Load()
	for _, other := range c.avatars {
		theirs := other.pose.Load()
		if own == nil || theirs == nil || other == p {
			continue
		}
		x, z := theirs.x-own.x, theirs.z-own.z
		if distance := x*x + z*z; len(best) < nearestPlayers || distance < best[len(best)-1].distance {
			i, _ := slices.BinarySearchFunc(best, distance, func(c candidate, d float64) int { return cmp.Compare(c.distance, d) })
			best = slices.Insert(best, i, candidate{other, distance})
			best = best[:min(len(best), nearestPlayers)]
		}
	}
	nearest := p.nearest[:0]
	for _, c := range best {
		nearest = append(nearest, c.peer)
	}
	return nearest
}

func (c *crowd) datagramFor(p *peer) []byte {
	datagram := make([]byte, 0, min(link.MaxDatagramBytes, 64*len(c.avatars)))
	fits := func(other *peer) bool {
		theirs := other.pose.Load()
		if theirs == nil || other.gone {
			return true
		}
		if len(datagram)+len(theirs.encoded) > link.MaxDatagramBytes {
			return false
		}
		datagram = append(datagram, theirs.encoded...)
		return true
	}
	for _, other := range p.nearest {
		fits(other)
	}
	for range c.avatars {
		if other := c.avatars[p.turn%len(c.avatars)]; other != p && !slices.Contains(p.nearest, other) && !fits(other) {
			break
		}
		p.turn++
	}
	return datagram
}
