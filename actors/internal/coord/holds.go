package coord

import (
	"cmp"
	"slices"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

func (co *Coordinator) plan(m *messages.Plan) {
	co.mayReport = co.mayReport || m.AnswersReport
	co.mostWorkers = m.MostWorkers
	co.report.PlanSerial, co.report.CameraSerial = m.Serial, m.CameraSerial
	for _, want := range m.Wants {
		c := co.chunkAt(want.Key)
		c.planPriority = want.Priority
		if c.ticket != want.Ticket {
			c.ticket, c.dig, c.toldMeshed, c.toldDrawable = want.Ticket, want.Dig, false, false
		}
		co.reconsider(c)
	}
	for _, key := range m.NearbyIn {
		c := co.chunkAt(key)
		c.nearby = true
		co.reconsider(c)
	}
	for _, claim := range m.Unwants {
		if c := co.chunks[claim.Key]; c != nil && c.ticket == claim.Ticket {
			c.ticket, c.dig, c.planPriority = 0, false, 0
			co.reconsider(c)
		}
	}
	for _, key := range m.NearbyOut {
		if c := co.chunks[key]; c != nil {
			c.nearby = false
			co.reconsider(c)
		}
	}
}

func (co *Coordinator) request(m *messages.Request) {
	c := co.chunkAt(m.Key)
	if c.held() {
		co.tally.Shared++
	}
	co.lastRequest++
	c.requests = append(c.requests, request{m.Client, m.ID, co.lastRequest, m.WithCells, m.WithMesh})
	co.reconsider(c)
}

func (co *Coordinator) cancel(m *messages.Cancel) {
	c := co.chunks[m.Key]
	if c == nil {
		return
	}
	i := slices.IndexFunc(c.requests, func(r request) bool { return r.client == m.Client && r.id == m.ID })
	if i < 0 {
		return
	}
	c.requests = slices.Delete(c.requests, i, i+1)
	co.answers[m.Client] = append(co.answers[m.Client], messages.Answer{ID: m.ID, Key: m.Key, Verdict: messages.Cancelled})
	co.reconsider(c)
}

func (co *Coordinator) chunkAt(key world.ChunkKey) *chunk {
	c := co.chunks[key]
	if c == nil {
		co.lastRevision++
		c = &chunk{key: key, revision: co.lastRevision}
		co.chunks[key] = c
		co.recount(c)
	}
	return c
}

// reconsider brings a chunk into line with who holds it. One that is on its
// way runs its course, and is reconsidered at the end.
func (co *Coordinator) reconsider(c *chunk) {
	switch {
	case c.setAside:
		co.answerAll(c, messages.Failed)
	case c.state == messages.Renderable && c.lacksPayload():
		c.meshed = false
		co.restart(c, messages.OnNeedMore)
	case c.state == messages.Renderable && (c.meshed || !c.needsMesh()):
		co.answerAll(c, messages.Completed)
	}
	if !c.held() {
		co.forget(c)
		return
	}
	co.tell(c)
	switch {
	case c.setAside:
	case c.state == messages.Renderable:
		co.trimOrExtend(c)
	case c.state == messages.Missing && c.queue == nil:
		co.toLoad.push(c)
	default:
		co.keepHere(c)
		rerank(c)
	}
}

// trimOrExtend frees what a finished chunk no longer needs, and sends it round
// again for what it lacks.
func (co *Coordinator) trimOrExtend(c *chunk) {
	if !c.needsMesh() {
		c.meshed, c.sizeBytes, c.open = false, 0, 0
		co.recount(c)
	}
	c.cellsCurrent = c.cellsCurrent && c.nearby
	co.drop(c, !c.needsMesh(), !c.nearby)
	if c.needsMesh() && !c.meshed || c.nearby && !c.cellsCurrent {
		co.restart(c, messages.OnNeedMore)
	}
}

// drop frees what the main thread may hold of a chunk.
func (co *Coordinator) drop(c *chunk, mesh, cells bool) {
	d := messages.Drop{Key: c.key, Mesh: mesh && c.sentMesh, Cells: cells && c.sentCells}
	if d.Mesh || d.Cells {
		c.sentMesh, c.sentCells = c.sentMesh && !mesh, c.sentCells && !cells
		co.drops = append(co.drops, d)
	}
	if d.Mesh {
		co.refusedFrames = 0
	}
}

func (co *Coordinator) forget(c *chunk) {
	if c.state == messages.Renderable {
		co.move(c, messages.OnEvict)
	} else {
		co.move(c, messages.OnCancel)
	}
	co.drop(c, true, true)
	co.setShare(c, share{})
	c.cells, c.mesh, c.inGroup, c.editedAgain = nil, nil, false, false
	delete(co.chunks, c.key)
}

// restart sends a chunk back to the beginning under a new revision.
func (co *Coordinator) restart(c *chunk, event messages.Event) {
	if c.mesh != nil {
		c.meshed = false
	}
	co.lastRevision++
	c.revision, c.stored, c.cells, c.mesh, c.payload = co.lastRevision, nil, nil, nil, payload{}
	co.move(c, event)
	if !c.setAside {
		co.toLoad.push(c)
	}
}

// tell reports to the planner what it has not yet heard of a chunk.
func (co *Coordinator) tell(c *chunk) {
	if c.ticket == 0 || c.toldDrawable {
		return
	}
	outcome := lod.Outcome{Claim: lod.Claim{Key: c.key, Ticket: c.ticket}, Survey: c.survey, Failed: c.setAside}
	if !c.setAside && (c.state < messages.MeshReady || c.plannedMesh() && !c.meshed) {
		return
	}
	if !c.toldMeshed {
		if c.plannedMesh() && !c.setAside {
			outcome.SizeBytes, outcome.Open = c.sizeBytes, c.open
		}
		c.toldMeshed, co.report.Outcomes = true, append(co.report.Outcomes, outcome)
	}
	if c.state == messages.Renderable {
		c.toldDrawable, co.report.Resident = true, append(co.report.Resident, outcome.Claim)
	}
}

func (co *Coordinator) answerAll(c *chunk, verdict messages.Verdict) {
	for _, r := range c.requests {
		answer := messages.Answer{ID: r.id, Key: c.key, Verdict: verdict}
		if verdict == messages.Completed {
			answer.Quads = int(c.sizeBytes / quadBytes)
			if r.withCells {
				answer.Cells = c.payload.cells
			}
			if r.withMesh {
				answer.Mesh = cmp.Or(c.payload.mesh, noQuads)
			}
		}
		co.answers[r.client] = append(co.answers[r.client], answer)
	}
	c.requests, c.payload = nil, payload{}
}
