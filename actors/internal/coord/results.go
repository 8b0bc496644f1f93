package coord

import (
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

const (
	quadBytes = 8
	// A chunk that fails this often on its own is set aside.
	mostFailures = 3
	// Freed room takes a few frames to come back. After this many frames of
	// refusals with nothing freed, or this many refusals of one mesh, the planner
	// is asked to want less.
	patientFrames   = 16
	patientRefusals = 120
	// A client's chunk fails after this many refusals, as no planner will make room.
	mostRefusals = 2000
)

func (co *Coordinator) loaded(m *messages.Loaded) {
	co.loading -= len(m.Results)
	for i := range m.Results {
		r := &m.Results[i]
		switch c := co.current(r.Job); {
		case c == nil:
		case r.Chunk != nil || r.Rejected:
			co.gotCells(c, r.Chunk, r.Survey)
		default:
			if r.Keep || r.Patches != nil {
				c.stored = r
			}
			co.awaitGenerator(c)
		}
	}
}

func (co *Coordinator) generated(m *messages.GenerateDone) {
	co.rest(&co.idleGenerators, m.Worker)
	for _, r := range m.Results {
		if r.Chunk != nil {
			co.tally.Generated++
		}
		c := co.current(r.Job)
		if c == nil {
			continue
		}
		if r.Chunk != nil && c.stored != nil && c.stored.Keep {
			kept := messages.KeptChunk{Key: c.key, Stamp: c.stored.Stamp, Chunk: r.Chunk, Survey: r.Survey, Cost: r.Cost}
			co.keeps = append(co.keeps, kept)
		}
		co.gotCells(c, r.Chunk, r.Survey)
	}
}

// rest takes back a worker's credit.
func (co *Coordinator) rest(idle *[]int, worker int) {
	*idle = append(*idle, worker)
	co.running--
}

func (co *Coordinator) gotCells(c *chunk, cells *world.Chunk, survey lod.Survey) {
	if cells == nil && survey.Kind == lod.Air {
		cells = world.UniformChunk(0)
	}
	c.stored, c.cells, c.survey = nil, cells, survey
	if asked, _ := c.asked(); asked {
		c.payload.cells = cells
	}
	co.move(c, messages.OnCells)
	if cells != nil && c.needsMesh() && !c.meshed {
		co.toMesh.push(c)
		return
	}
	co.gotMesh(c, messages.OnNoMesh)
}

func (co *Coordinator) meshed(m *messages.MeshDone) {
	co.rest(&co.idleMeshers, m.Worker)
	for _, r := range m.Results {
		switch c := co.current(r.Job); {
		case c == nil:
		case r.Mesh.Uncounted():
			c.packed = r.Mesh
			co.toCount.push(c)
		default:
			co.gotMeshResult(c, r.Mesh)
		}
	}
}

func (co *Coordinator) gotMeshResult(c *chunk, mesh *world.Mesh) {
	if _, asked := c.asked(); asked {
		c.payload.mesh = mesh
	}
	co.takeMesh(c, mesh)
}

func (co *Coordinator) takeMesh(c *chunk, mesh *world.Mesh) {
	co.tally.Meshed++
	c.meshed, c.sizeBytes, c.open = true, int32(mesh.SizeBytes()), mesh.Open
	// An empty mesh is sent only to replace one that was not.
	if c.sizeBytes > 0 || c.sentMesh {
		c.mesh = mesh
	}
	co.gotMesh(c, messages.OnMesh)
}

// noQuads replaces the mesh of a chunk that an edit has left with nothing to mesh.
var noQuads = &world.Mesh{}

func (co *Coordinator) gotMesh(c *chunk, event messages.Event) {
	if !c.nearby || c.cellsCurrent {
		c.cells = nil
	}
	if !c.meshed && c.sentMesh {
		c.mesh, c.sizeBytes = noQuads, 0
	}
	co.move(c, event)
	if c.mesh == nil && c.cells == nil {
		co.finish(c, messages.OnNoUpload)
		return
	}
	co.tell(c)
	co.awaitUpload(c)
}

func (co *Coordinator) awaitUpload(c *chunk) {
	if !c.inGroup {
		co.toUpload.push(c)
	}
}

func (co *Coordinator) finish(c *chunk, event messages.Event) {
	c.cellsCurrent = c.cellsCurrent || c.cells != nil
	c.cells, c.mesh, c.suspect, c.failures, c.refusals = nil, nil, false, 0, 0
	co.move(c, event)
	co.reconsider(c)
}

func (co *Coordinator) resident(m *messages.Resident) {
	if m.Generation != co.generation {
		co.tally.Stale += int64(len(m.Published) + len(m.Refused) + len(m.Counted))
		return
	}
	for _, r := range m.Counted {
		co.counted(r)
	}
	for _, job := range m.Published {
		if c := co.current(job); c != nil {
			co.finish(c, messages.OnResident)
		}
	}
	if len(m.Refused) == 0 {
		co.refusedFrames = 0
		return
	}
	if co.refusedFrames++; co.refusedFrames >= patientFrames {
		co.refusedFrames, co.report.NoRoom = 0, true
	}
	for _, job := range m.Refused {
		if c := co.current(job); c != nil {
			co.refuse(c)
		}
	}
}

func (co *Coordinator) refuse(c *chunk) {
	co.move(c, messages.OnNoRoom)
	if !c.needsMesh() {
		// Only its cells are still wanted, and they need no room.
		c.meshed, c.sizeBytes = false, 0
		co.finish(c, messages.OnNoUpload)
		return
	}
	co.awaitUpload(c)
	switch c.refusals++; {
	case c.refusals == 1:
		co.tally.Refused++
	case c.ticket == 0 && c.refusals >= mostRefusals:
		c.failures = mostFailures
		co.fail(c, "the device has no room for its mesh", true)
	case c.refusals%patientRefusals == 0:
		co.report.NoRoom = true
	}
}

func (co *Coordinator) crashed(m *messages.Crashed) {
	switch lost := m.Lost.(type) {
	case *messages.Load:
		co.loading -= len(lost.Jobs)
		for _, job := range lost.Jobs {
			co.failJob(job, m.Reason, len(lost.Jobs))
		}
	case *messages.Generate:
		co.rest(&co.idleGenerators, lost.Worker)
		for _, job := range lost.Jobs {
			co.failJob(job.Job, m.Reason, len(lost.Jobs))
		}
	case *messages.Mesh:
		co.rest(&co.idleMeshers, lost.Worker)
		for _, job := range lost.Jobs {
			co.failJob(job.Job, m.Reason, len(lost.Jobs))
		}
	}
}

func (co *Coordinator) failJob(job messages.Job, reason string, batchSize int) {
	if c := co.current(job); c != nil {
		co.fail(c, reason, batchSize == 1)
	}
}

// fail tries a chunk again, alone. Only a failure that is surely its own counts
// against it, so one bad chunk never takes its batch down with it.
func (co *Coordinator) fail(c *chunk, reason string, itsOwn bool) {
	c.suspect = true
	if itsOwn {
		c.failures++
	}
	if c.failures >= mostFailures {
		c.setAside, c.toldMeshed, c.toldDrawable = true, false, false
		co.tally.SetAside++
		co.Log.Error("a chunk keeps failing, and is set aside", "chunk", c.key.String(), "reason", reason)
	}
	co.restart(c, messages.OnFailure)
	co.reconsider(c)
}

func (co *Coordinator) device(m *messages.Device) {
	co.deviceReady = m.Ready
	if m.Generation == co.generation {
		return
	}
	co.generation, co.refusedFrames = m.Generation, 0
	co.report.Generation, co.report.Resident, co.report.NoRoom = m.Generation, nil, false
	for _, c := range co.chunks {
		c.sentMesh, c.toldDrawable, c.refusals = false, false, 0
		switch {
		case c.meshed && c.mesh == nil && c.sizeBytes > 0:
			c.meshed = false
			co.restart(c, messages.OnResidentLost)
		case c.packed != nil && c.queue == nil:
			co.toCount.push(c)
		case c.state == messages.Uploading:
			co.move(c, messages.OnUploadLost)
			co.awaitUpload(c)
		}
		co.tell(c)
	}
}
