package lod

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// Sight asks for detail beyond Distances, wherever land is seen. The zero value asks for none.
type Sight struct {
	// CellWidth is the widest that a seen cell may be, as a share of its distance.
	CellWidth float64
	// Right, Up and Forward are the picture's axes, and HalfWidth and HalfHeight the tangents of half its angles.
	Right, Up, Forward    mgl64.Vec3
	HalfWidth, HalfHeight float64
	Rule                  SightRule
}

// SightRule says what counts as seen.
type SightRule uint8

// The rules.
const (
	// ByViewAlone refines what lies in the frustum and keeps nothing else, so the
	// settled set does not depend on what was seen before.
	ByViewAlone SightRule = iota
	// ByFrustum also keeps what was seen before, until its memory is needed.
	ByFrustum
	// BySightings is ByFrustum for only the chunks that Sightings name, which leaves out the occluded.
	BySightings
)

// Sightings is a change to which of the drawn chunks can be seen. A chunk starts
// unseen each time that a Scene shows it after hiding it.
type Sightings struct{ Seen, Unseen []world.ChunkKey }

// Empty reports whether nothing has changed.
func (s *Sightings) Empty() bool { return len(s.Seen)+len(s.Unseen) == 0 }

// frustumMargin widens the frustum by this share, so that the camera can drift by half as much before it is taken again.
const frustumMargin = 0.01

// frustum is the four sides of a view.
type frustum struct {
	eye    mgl64.Vec3
	inward [4]mgl64.Vec3
}

func newFrustum(eye mgl64.Vec3, s *Sight) frustum {
	across, up := s.Forward.Mul(s.HalfWidth*(1+frustumMargin)), s.Forward.Mul(s.HalfHeight*(1+frustumMargin))
	return frustum{eye, [4]mgl64.Vec3{across.Add(s.Right), across.Sub(s.Right), up.Add(s.Up), up.Sub(s.Up)}}
}

func (f *frustum) touches(key world.ChunkKey) bool {
	span := float64(key.SpanBlocks())
	x, y, z := (float64(key.X)+0.5)*span-f.eye[0], (float64(key.Y)+0.5)*span-f.eye[1], (float64(key.Z)+0.5)*span-f.eye[2]
	for i := range f.inward {
		n := &f.inward[i]
		if n[0]*x+n[1]*y+n[2]*z+(math.Abs(n[0])+math.Abs(n[1])+math.Abs(n[2]))*span/2 < 0 {
			return false
		}
	}
	return true
}

// Sighted tells the planner what the renderer can see.
func (p *Planner) Sighted(s Sightings) {
	for _, key := range s.Unseen {
		p.setVisible(p.roots.find(key), false)
	}
	for _, key := range s.Seen {
		p.setVisible(p.roots.find(key), true)
	}
}

func (p *Planner) setVisible(n *node, visible bool) {
	if n == nil || !n.shown || n.visible == visible {
		return
	}
	n.visible, n.seenAt = visible, p.refinement.view
	if n.awaitsSight || n.refined {
		n.markDirty()
	}
	if visible && n.key.Level > 0 {
		for _, other := range p.aboveAndBelow(n) {
			if other != nil && other.awaitsSight && other.sizeBytes == 0 {
				other.markDirty()
			}
		}
	}
}

func (p *Planner) aboveAndBelow(n *node) [2]*node {
	return [2]*node{p.roots.find(n.key.Neighbour(world.Up)), p.roots.find(n.key.Neighbour(world.Down))}
}

func (p *Planner) sees(n *node) bool {
	r := &p.refinement
	switch {
	case r.sight.Rule != BySightings:
		return r.frustum.touches(n.key)
	case n.sizeBytes > 0:
		return n.visible
	}
	// A chunk with no mesh may hold tree tops or pits at a finer level, and goes with the ground next to it.
	for _, other := range p.aboveAndBelow(n) {
		if other != nil && (other.visible || other.children != nil) {
			return r.frustum.touches(n.key)
		}
	}
	return false
}

// lookOver notes that whatever lies in the frustum has been seen.
func (p *Planner) lookOver(n *node) {
	if n.key.Level == 0 || n.children == nil && !n.awaitsSight || !p.refinement.frustum.touches(n.key) {
		return
	}
	if n.seenAt = p.refinement.view; n.children == nil {
		n.markDirty()
		return
	}
	for i := range n.children {
		p.lookOver(&n.children[i])
	}
}
