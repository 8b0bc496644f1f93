package coord

import (
	"fmt"
	"time"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

const historySteps = 8

// chunk is all that is known of one chunk that somebody wants.
type chunk struct {
	key      world.ChunkKey
	state    messages.State
	revision uint64
	queue    *queue // The one that it waits in, if any.
	place    int32  // Its index there.

	// Who holds it: the planner, the player's surroundings, and clients.
	ticket       lod.Ticket
	planPriority float32
	dig, nearby  bool
	requests     []request

	// What the stages hand on.
	stored  *messages.LoadResult // Set from a miss that has patches or wants keeping.
	cells   *world.Chunk
	packed  *world.Mesh // Set while it waits for the GPU mesher's count.
	mesh    *world.Mesh
	payload payload

	survey    lod.Survey
	meshed    bool // These two describe the current blocks' mesh.
	open      world.Sides
	sizeBytes int32

	cellsCurrent             bool // The main thread has the current cells.
	sentMesh, sentCells      bool // The main thread may hold something to free.
	toldMeshed, toldDrawable bool

	suspect    bool // It was in a batch that crashed, so it goes alone.
	failures   uint8
	refusals   uint16
	setAside   bool
	overflowed bool // The GPU mesher could not take it.

	inGroup, editedAgain bool

	awayAt  uint16 // One more than the remote worker that it waits for, or zero.
	recalls uint8

	counted share
	steps   uint32
	history [historySteps]step
}

type request struct {
	client int
	id     uint64
	order  uint64
	// These ask for the cells and the mesh in the answer.
	withCells, withMesh bool
}

// payload is what a chunk keeps for the answers to its requests.
type payload struct {
	cells *world.Chunk
	mesh  *world.Mesh
}

// asked reports whether any request asks for the cells, and any for the mesh.
func (c *chunk) asked() (cells, mesh bool) {
	for _, r := range c.requests {
		cells, mesh = cells || r.withCells, mesh || r.withMesh
	}
	return cells, mesh
}

// lacksPayload reports whether a request came after the chunk had let go of what it asks for.
func (c *chunk) lacksPayload() bool {
	cells, mesh := c.asked()
	return cells && c.payload.cells == nil || mesh && c.payload.mesh == nil && c.needsMesh()
}

// needsCells reports whether the cells are wanted even if the chunk is buried.
func (c *chunk) needsCells() bool { return c.dig || c.nearby || len(c.requests) > 0 }

type step struct {
	atMillis uint32
	event    messages.Event
	state    messages.State
}

func (c *chunk) job() messages.Job { return messages.Job{Key: c.key, Revision: c.revision} }

func (c *chunk) held() bool { return c.ticket != 0 || c.nearby || len(c.requests) > 0 }

// plannedMesh reports whether the planner wants a mesh of the surveyed chunk.
func (c *chunk) plannedMesh() bool {
	return c.ticket != 0 && (c.survey.Kind == lod.Surface || c.survey.Kind == lod.Buried && c.dig)
}

func (c *chunk) needsMesh() bool {
	return c.plannedMesh() || len(c.requests) > 0 && c.survey.Kind != lod.Air
}

func (c *chunk) atRest() bool { return c.state == messages.Renderable || c.setAside }

// Ranks above the planner's screen errors, which stay below 20.
const (
	requestPriority    float32 = 100
	coarseEditPriority float32 = 2 * lod.CoverPriority
	editPriority       float32 = 4 * lod.CoverPriority
)

func (c *chunk) rank() rank {
	// Among equals a column's chunks go in a row, as a generator shares work between them.
	const bits = 1<<20 - 1
	r := rank{order: uint64(c.key.X&bits)<<40 | uint64(c.key.Z&bits)<<20 | uint64(c.key.Y&bits)}
	switch {
	case c.inGroup && c.key.Level == 0:
		r.priority = editPriority
	case c.inGroup:
		r.priority = coarseEditPriority
	case c.nearby:
		r.priority = lod.NearbyPriority
	case len(c.requests) > 0 && c.planPriority < requestPriority:
		r = rank{requestPriority, c.requests[0].order}
	default:
		r.priority = c.planPriority
	}
	return r
}

// move takes a chunk through one row of the table. Change its payload first,
// as this is where memory is counted.
func (co *Coordinator) move(c *chunk, event messages.Event) {
	next, legal := c.state.After(event)
	if !legal {
		panic(fmt.Sprintf("chunk %v cannot be %q while %v", c.key, event, c.state))
	}
	if c.queue != nil {
		c.queue.remove(c)
	}
	co.setAway(c, 0)
	c.state, c.packed, c.recalls = next, nil, 0
	c.history[c.steps%historySteps] = step{uint32(co.now / time.Millisecond), event, next}
	c.steps++
	co.recount(c)
}

// share is what one chunk adds to the Tally.
type share struct {
	present, busy                       bool
	state                               messages.State
	cellBytes, meshBytes, residentBytes int32
}

func (co *Coordinator) recount(c *chunk) {
	now := share{present: true, busy: !c.atRest(), state: c.state}
	if c.cells != nil {
		now.cellBytes = int32(c.cells.SizeBytes())
	}
	switch {
	case c.mesh != nil:
		now.meshBytes = c.sizeBytes
	case c.meshed:
		now.residentBytes = c.sizeBytes
	}
	co.setShare(c, now)
}

func (co *Coordinator) setShare(c *chunk, now share) {
	co.addShare(c.key.Level, c.counted, -1)
	co.addShare(c.key.Level, now, 1)
	c.counted = now
}

func (co *Coordinator) addShare(level int32, s share, sign int) {
	if !s.present {
		return
	}
	l := &co.tally.Levels[level]
	l.States[s.state] += sign
	l.CellBytes += int64(sign) * int64(s.cellBytes)
	l.WaitingMeshBytes += int64(sign) * int64(s.meshBytes)
	l.ResidentMeshBytes += int64(sign) * int64(s.residentBytes)
	co.chunksIn[s.state] += sign
	co.cellBytes += int64(sign) * int64(s.cellBytes)
	co.meshBytesIn[s.state] += int64(sign) * int64(s.meshBytes)
	if s.busy {
		co.tally.Pending += sign
	}
}
