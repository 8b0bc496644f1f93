package lod

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// Camera is what a plan follows. Eye and Sight decide what is wanted; the rest
// decides only the order.
type Camera struct {
	Eye      world.Point
	Forward  mgl64.Vec3 // A unit vector.
	Velocity mgl64.Vec3 // Blocks a second.
	Sight    Sight
}

// Ticket names one request for a chunk. A chunk may be given up and wanted
// again while news of it is on its way, and the ticket tells the two apart.
type Ticket uint32

// Claim is a chunk and the ticket that it is wanted under.
type Claim struct {
	Key    world.ChunkKey
	Ticket Ticket
}

// ChunkKey returns the claimed chunk.
func (c Claim) ChunkKey() world.ChunkKey { return c.Key }

// Want asks for a chunk's mesh to be made resident. Under a ticket that is
// already known it changes only the priority.
type Want struct {
	Claim
	Priority float32 // Higher goes first.
	Dig      bool    // Asks for the mesh even if the chunk is buried.
}

// Priorities that rank above every screen error.
const (
	NearbyPriority float32 = 1e8
	CoverPriority  float32 = 1e9
)

// Plan is a change to what is wanted. Wants take effect before Unwants.
type Plan struct {
	Wants   []Want
	Unwants []Claim
	// NearbyIn and NearbyOut change the level-0 chunks whose cells the player needs.
	NearbyIn, NearbyOut []world.ChunkKey
}

// Empty reports whether the plan changes nothing.
func (p *Plan) Empty() bool {
	return len(p.Wants)+len(p.Unwants)+len(p.NearbyIn)+len(p.NearbyOut) == 0
}

// Outcome is what came of a Want. It comes again whenever the chunk is edited.
type Outcome struct {
	Claim
	Survey    Survey
	SizeBytes int32       // Of the mesh; zero if there is none.
	Open      world.Sides // The sides that can be seen through.
	Failed    bool        // The chunk was set aside, and will not become resident.
}

// Show draws a chunk, or changes how it is drawn.
type Show struct {
	Key world.ChunkKey
	// Seams are the sides beside another level, and Plugs those beside a buried
	// chunk that is not drawn.
	Seams, Plugs world.Sides
}

// ChunkKey returns the chunk to draw.
func (s Show) ChunkKey() world.ChunkKey { return s.Key }

// Scene is a change to what is drawn. It must take effect within one frame,
// Hides before Shows.
type Scene struct {
	Hides []world.ChunkKey
	Shows []Show
}

// Empty reports whether the scene changes nothing.
func (s *Scene) Empty() bool { return len(s.Hides)+len(s.Shows) == 0 }

// Progress sums up a Planner, as of its latest Scene.
type Progress struct {
	// Covered says that all within the horizon is drawn at some level.
	Covered bool
	// Underfoot says that the ground at the eye is at its level, or lies below the
	// eye. Until then the eye may be inside a coarse cell, and see through the world.
	Underfoot bool
	// Pending counts the wanted chunks that are not yet resident.
	Pending int
	// DetailBlocks is the reach of level 0, which falls at the memory limit.
	DetailBlocks int
	// WantedBytes is the size of the wanted meshes that have been made.
	WantedBytes int64
}
