package lod

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// node is one chunk of the octree. The nodes that are active and not opened
// form the cut, which fills space exactly once and is what gets drawn.
type node struct {
	key      world.ChunkKey
	parent   *node
	children *[8]node
	// due is the odometer reading up to which nothing in this subtree can split or merge.
	due       float64
	survey    Survey
	ticket    Ticket // Zero if the chunk is not wanted.
	sizeBytes int32
	seenAt    uint32 // The last view in which it was known to be seen.
	open      world.Sides

	meshed   bool // The outcome of its ticket is known.
	pending  bool // Its ticket is neither resident nor failed.
	resident bool // It can be drawn, if only under an earlier ticket.
	failed   bool
	dig      bool // It is wanted even if buried.
	hollow   bool // The resident mesh was made with dig, or holds surface.

	opened bool // Its children are drawn in its place.
	active bool // Every ancestor is opened.
	dirty  bool // There is news in this subtree.
	freed  bool

	refined     bool // It has children only for being seen.
	awaitsSight bool // It would have, if it were seen.
	visible     bool // It is drawn, and Sightings have said that it is seen.

	touched      bool // It waits in Planner.touched.
	shown        bool // The last Scene left it drawn, with these sides.
	seams, plugs world.Sides
}

// ready reports whether the node can fill its part of its parent.
func (n *node) ready() bool { return n.ticket == 0 || n.resident || n.opened }

func (n *node) inCut() bool { return n.active && !n.opened }

// solid reports whether the node stands for rock that has no mesh.
func (n *node) solid() bool { return n.resident && n.survey.Kind == Buried && !n.hollow }

func (n *node) claim() Claim { return Claim{n.key, n.ticket} }

// markDirty makes the next refresh visit n.
func (n *node) markDirty() {
	for ; n != nil && !n.dirty; n = n.parent {
		n.dirty = true
	}
}

// toward returns the child of n that holds key.
func (n *node) toward(key world.ChunkKey) *node {
	shift := n.key.Level - 1 - key.Level
	return &n.children[key.X>>shift&1|key.Y>>shift&1<<1|key.Z>>shift&1<<2]
}

func (n *node) holds(key world.ChunkKey) bool {
	shift := n.key.Level - key.Level
	return shift >= 0 && key.X>>shift == n.key.X && key.Y>>shift == n.key.Y && key.Z>>shift == n.key.Z
}

// each visits n and everything beneath it.
func (n *node) each(visit func(*node)) {
	visit(n)
	if n.children != nil {
		for i := range n.children {
			n.children[i].each(visit)
		}
	}
}

// forest is the octrees of the coarsest level that lie round the eye.
type forest []*node

func (f forest) rootOf(key world.ChunkKey) *node {
	for _, root := range f {
		if root.holds(key) {
			return root
		}
	}
	return nil
}

// deepest returns the node of key, or else its nearest ancestor, or else nil.
func (f forest) deepest(key world.ChunkKey) *node {
	n := f.rootOf(key)
	for n != nil && n.key.Level > key.Level && n.children != nil {
		n = n.toward(key)
	}
	return n
}

func (f forest) find(key world.ChunkKey) *node {
	if n := f.deepest(key); n != nil && n.key.Level == key.Level {
		return n
	}
	return nil
}

// beside returns what lies across one side of an active node: the active node
// of the same level, or the coarser one in the cut, or nil beyond the forest.
func (f forest) beside(n *node, side world.Face) *node {
	key := n.key.Neighbour(side)
	at := n.parent
	for at != nil && !at.holds(key) {
		at = at.parent
	}
	if at == nil {
		at = f.rootOf(key)
	}
	for at != nil && at.key.Level > key.Level && at.opened {
		at = at.toward(key)
	}
	return at
}

// inWorld reports whether the chunk reaches the heights where blocks exist.
func inWorld(key world.ChunkKey) bool {
	bottom := int64(key.Y) * int64(key.SpanBlocks())
	return bottom <= world.MaxY && bottom+int64(key.SpanBlocks()) > world.MinY
}

// gapTo returns the vector from a point to the nearest point of a chunk. The
// world is small enough for float64 to hold both to a millionth of a block.
func gapTo(from mgl64.Vec3, key world.ChunkKey) mgl64.Vec3 {
	span := float64(key.SpanBlocks())
	x, y, z := float64(key.X)*span, float64(key.Y)*span, float64(key.Z)*span
	return mgl64.Vec3{gapOn(from[0], x, x+span), gapOn(from[1], y, y+span), gapOn(from[2], z, z+span)}
}

func gapOn(at, low, high float64) float64 {
	switch {
	case at < low:
		return low - at
	case at > high:
		return high - at
	}
	return 0
}

func levelLength(v mgl64.Vec3) float64 { return math.Sqrt(v[0]*v[0] + v[2]*v[2]) }
