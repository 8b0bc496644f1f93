package lod

import (
	"github.com/yonder/yonder/world"
)

const (
	// The player has the cells of this many level-0 chunks beside, below and above
	// its own. The light volume sets these, and looks upward for a roof.
	nearbyAcross, nearbyBelow, nearbyAbove = 3, 2, 4
	// Buried chunks this many from the eye's are meshed whether or not a cave
	// leads there, so that digging never waits.
	digChunks = 1
	// The eye may stray this far out of its chunk before the surroundings follow.
	strayBlocks = 3
	// Caves are followed for a quarter of the detail distance, within these limits.
	leastCaveBlocks = 64
	mostCaveBlocks  = 128
)

// surroundings is what the eye needs close by, whether or not it is surface.
type surroundings struct {
	centre  world.ChunkKey
	centred bool
	stale   bool // The dug set may have changed.
	dug     []*node
	spare   []*node
	reached map[*node]bool
}

// noteMeshed marks the dug set stale if news of key can change it.
func (s *surroundings) noteMeshed(key world.ChunkKey) {
	if key.Level == 0 && chunksApart(key, s.centre) <= mostCaveBlocks/world.ChunkSize+2 {
		s.stale = true
	}
}

func chunksApart(a, b world.ChunkKey) int32 {
	return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y, a.Z-b.Z, b.Z-a.Z)
}

func isNearby(key, centre world.ChunkKey) bool {
	rise := key.Y - centre.Y
	key.Y = centre.Y
	return chunksApart(key, centre) <= nearbyAcross && rise >= -nearbyBelow && rise <= nearbyAbove
}

// eachAround visits the level-0 chunks of the world within a radius of centre.
func eachAround(centre world.ChunkKey, radius int32, visit func(world.ChunkKey)) {
	for x := centre.X - radius; x <= centre.X+radius; x++ {
		for z := centre.Z - radius; z <= centre.Z+radius; z++ {
			for y := centre.Y - radius; y <= centre.Y+radius; y++ {
				if key := (world.ChunkKey{X: x, Y: y, Z: z}); inWorld(key) {
					visit(key)
				}
			}
		}
	}
}

func (p *Planner) caveReachBlocks() float64 {
	detail := p.detailBlocks()
	return min(detail, max(leastCaveBlocks, detail/4), mostCaveBlocks)
}

func (p *Planner) followSurroundings() {
	s := &p.surroundings
	if !s.centred || gapTo(p.eye, s.centre).Len() > strayBlocks {
		p.recentre(p.camera.Eye.Block.Chunk(0))
	}
	if s.stale || p.strict {
		p.redig()
		s.stale = false
	}
}

func (p *Planner) recentre(centre world.ChunkKey) {
	s := &p.surroundings
	eachAround(centre, nearbyAbove, func(key world.ChunkKey) {
		if isNearby(key, centre) && (!s.centred || !isNearby(key, s.centre)) {
			p.plan.NearbyIn = append(p.plan.NearbyIn, key)
		}
	})
	if s.centred {
		eachAround(s.centre, nearbyAbove, func(key world.ChunkKey) {
			if isNearby(key, s.centre) && !isNearby(key, centre) {
				p.plan.NearbyOut = append(p.plan.NearbyOut, key)
			}
		})
	}
	s.centre, s.centred, s.stale = centre, true, true
}

// redig works out afresh which chunks are wanted even if buried: those next to
// the eye, and those that a chain of open faces leads to, within the caves' reach.
func (p *Planner) redig() {
	s := &p.surroundings
	if s.reached == nil {
		s.reached = map[*node]bool{}
	}
	clear(s.reached)
	old := s.dug
	s.dug = s.spare[:0]
	radius := int32(p.caveReachBlocks()) / world.ChunkSize
	eachAround(s.centre, max(radius, digChunks), func(key world.ChunkKey) {
		switch n := p.roots.find(key); {
		case n == nil:
		case chunksApart(key, s.centre) <= digChunks:
			p.dig(n, radius)
		case n.survey.Kind == Surface:
			p.digBehind(n, radius)
		}
	})
	for _, n := range old {
		if !n.freed && !s.reached[n] {
			p.setDig(n, false)
		}
	}
	clear(old)
	s.spare = old
}

func (p *Planner) dig(n *node, radius int32) {
	s := &p.surroundings
	if s.reached[n] {
		return
	}
	s.reached[n], s.dug = true, append(s.dug, n)
	p.setDig(n, true)
	p.digBehind(n, radius)
}

// digBehind digs the buried chunks behind n's open faces.
func (p *Planner) digBehind(n *node, radius int32) {
	for side := range world.Face(world.SideCount) {
		key := n.key.Neighbour(side)
		if !n.open.Has(side) || chunksApart(key, p.surroundings.centre) > radius {
			continue
		}
		if other := p.roots.find(key); other != nil && other.survey.Kind == Buried {
			p.dig(other, radius)
		}
	}
}

func (p *Planner) setDig(n *node, dig bool) {
	if n.dig == dig {
		return
	}
	n.dig = dig
	if n.meshed && n.survey.Kind != Buried {
		// Its mesh is the same either way.
		n.hollow = dig || n.survey.Kind == Surface
		p.touch(n)
		return
	}
	if !dig {
		n.open, n.hollow = 0, false
	}
	p.setSize(n, 0)
	p.want(n)
}
