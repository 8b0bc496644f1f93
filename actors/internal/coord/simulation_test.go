package coord

import (
	"log/slog"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/yonder/yonder/actors/internal/budget"
	"github.com/yonder/yonder/actors/internal/packer"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

const simBudgetBytes = 2048

// simulation plays every actor round a Coordinator and a Packer. It keeps only
// the order that the real mailboxes promise, and draws the rest from its seed.
type simulation struct {
	t      *testing.T
	random *rand.Rand
	co     *Coordinator
	packer *packer.Packer

	// Mail on its way, first in first out unless noted.
	toCoordinator map[Role][]messages.Message
	toUploader    []messages.Message
	toRender      []*messages.Batch
	toStreamer    []*messages.Report
	loads         []messages.Job        // Answered in any order.
	work          []messages.Message    // Likewise.
	counting      []messages.UploadItem // Likewise, by the GPU mesher.

	remote remoteSide
	now    time.Duration

	// The world: how often each chunk has been edited, and had been when a job read it.
	edits      map[world.ChunkKey]uint16
	readAt     map[messages.Job]uint16
	crashes    func(world.ChunkKey) bool
	refuses    func() bool
	generation uint64
	lost       bool

	// The main thread's side.
	arriving  map[world.ChunkKey]int // Quads of the unpublished mesh, or -1 if it was refused.
	published map[world.ChunkKey]*world.Mesh
	cells     map[world.ChunkKey]*world.Chunk

	// The streamer's and the clients' side.
	lastTicket lod.Ticket
	wanted     map[world.ChunkKey]lod.Want
	nearby     map[world.ChunkKey]bool
	outcomes   map[lod.Claim]lod.Outcome
	drawable   map[lod.Claim]bool
	reportedOn uint64
	requests   []*messages.Request
	verdicts   map[uint64]messages.Verdict
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{
		t: t, random: rand.New(rand.NewPCG(seed, 2)), packer: packer.New(simBudgetBytes),
		toCoordinator: map[Role][]messages.Message{}, edits: map[world.ChunkKey]uint16{}, readAt: map[messages.Job]uint16{},
		arriving: map[world.ChunkKey]int{}, published: map[world.ChunkKey]*world.Mesh{}, cells: map[world.ChunkKey]*world.Chunk{},
		wanted: map[world.ChunkKey]lod.Want{}, nearby: map[world.ChunkKey]bool{}, outcomes: map[lod.Claim]lod.Outcome{},
		drawable: map[lod.Claim]bool{}, verdicts: map[uint64]messages.Verdict{},
		crashes: func(world.ChunkKey) bool { return false }, refuses: func() bool { return false },
	}
	s.co = New(Config{
		Threads: 1 + int(seed%4), UploadBudgetBytes: simBudgetBytes, GPUMesher: seed%3 == 2,
		Send: s.sent, Log: slog.New(slog.DiscardHandler),
	})
	if seed%5 > 2 { // From no room at all to room for a few dozen chunks.
		s.co.Memory = &budget.Budget{TotalBytes: int64(seed%7) << 21}
	}
	return s
}

// The main thread is no Role, as the coordinator never sends to it.
const mainThread Role = 100

var senders = []Role{Streamer, Cache, Generator, Uploader, Client, Remote, mainThread}

func (s *simulation) post(from Role, m messages.Message) {
	s.toCoordinator[from] = append(s.toCoordinator[from], m)
}

func (s *simulation) sent(_ Role, _ int, message messages.Message) {
	switch m := message.(type) {
	case *messages.Load:
		s.loads = append(s.loads, m.Jobs...)
	case *messages.Generate, *messages.Mesh:
		s.work = append(s.work, m)
	case *messages.Make:
		s.sentAway(m)
	case *messages.Upload:
		s.toUploader = append(s.toUploader, m)
	case *messages.Report:
		s.toStreamer = append(s.toStreamer, m)
	case *messages.Answers:
		for _, answer := range m.Answers {
			if _, again := s.verdicts[answer.ID]; again {
				s.t.Fatalf("request %d was answered twice", answer.ID)
			}
			s.verdicts[answer.ID] = answer.Verdict
		}
	}
}

func pop[T any](from *[]T) (item T, ok bool) {
	if len(*from) == 0 {
		return item, false
	}
	item, *from = (*from)[0], (*from)[1:]
	return item, true
}

func popAny[T any](random *rand.Rand, from *[]T) (item T, ok bool) {
	if len(*from) > 0 {
		i := random.IntN(len(*from))
		(*from)[0], (*from)[i] = (*from)[i], (*from)[0]
	}
	return pop(from)
}

// kindOf gives each key one of the three kinds, until an edit makes it surface.
func kindOf(key world.ChunkKey, edits uint16) lod.Kind {
	if edits > 0 {
		return lod.Surface
	}
	return []lod.Kind{lod.Surface, lod.Surface, lod.Air, lod.Buried}[key.X&3]
}

// quadsOf makes some meshes empty, and some larger than a frame's budget.
func quadsOf(key world.ChunkKey, edits uint16) int {
	return []int{30, 0, 100, 700, 7}[(int(key.X)+int(edits))%5]
}

// cellsOf marks a chunk with its edits, so that a stale one is told from a fresh one.
func cellsOf(edits uint16) *world.Chunk { return world.UniformChunk(world.Cell(edits) << 12) }

func editsIn(cells *world.Chunk) uint16 { return uint16(cells.At(0, 0, 0) >> 12) }

func (s *simulation) runCoordinator(from Role) bool {
	mail := s.toCoordinator[from]
	m, ok := pop(&mail)
	if s.toCoordinator[from] = mail; ok {
		s.co.Handle(m, s.now)
		s.checkInvariants()
	}
	return ok
}

func (s *simulation) runCache() bool {
	var loaded messages.Loaded
	for range 1 + s.random.IntN(20) {
		job, ok := popAny(s.random, &s.loads)
		if !ok {
			break
		}
		edits := s.edits[job.Key]
		result := messages.LoadResult{Job: job}
		if s.readAt[job] = edits; s.random.IntN(5) == 0 && !s.crashes(job.Key) {
			result.Chunk, result.Survey.Kind = cellsOf(edits), kindOf(job.Key, edits)
		}
		loaded.Results = append(loaded.Results, result)
	}
	if len(loaded.Results) > 0 {
		s.post(Cache, &loaded)
	}
	return len(loaded.Results) > 0
}

func (s *simulation) runWorker() bool {
	message, ok := popAny(s.random, &s.work)
	if !ok {
		return false
	}
	for key := range message.Keys {
		if s.crashes(key) {
			s.post(Generator, &messages.Crashed{Lost: message})
			return true
		}
	}
	switch m := message.(type) {
	case *messages.Generate:
		done := &messages.GenerateDone{Worker: m.Worker}
		for _, job := range m.Jobs {
			r := messages.GenerateResult{Job: job.Job, Survey: lod.Survey{Kind: kindOf(job.Key, s.readAt[job.Job])}}
			if r.Survey.Kind == lod.Surface || r.Survey.Kind == lod.Buried && job.Dig {
				r.Chunk = cellsOf(s.readAt[job.Job])
			}
			done.Results = append(done.Results, r)
		}
		s.post(Generator, done)
	case *messages.Mesh:
		done := &messages.MeshDone{Worker: m.Worker}
		for _, job := range m.Jobs {
			mesh := meshOf(job.Key, editsIn(job.Chunk))
			if job.Pack {
				mesh = packedOf(editsIn(job.Chunk))
			}
			done.Results = append(done.Results, messages.MeshResult{Job: job.Job, Mesh: mesh})
		}
		s.post(Generator, done)
	}
	return true
}

func (s *simulation) runUploader() bool {
	message, ok := pop(&s.toUploader)
	switch m := message.(type) {
	case *messages.Upload:
		s.packer.Add(m)
		s.post(Uploader, &messages.UploadTaken{})
	case *messages.BatchesDone:
		s.packer.Credit(m)
	}
	for batch := s.packer.Next(); batch != nil; batch = s.packer.Next() {
		s.toRender = append(s.toRender, batch)
	}
	return ok
}

// runFrame takes in every batch that waits, as one frame does at most.
func (s *simulation) runFrame() bool {
	if len(s.toRender) == 0 {
		return false
	}
	done, resident := &messages.BatchesDone{Batches: len(s.toRender)}, &messages.Resident{Generation: s.generation}
	for _, batch := range s.toRender {
		done.SizeBytes += batch.SizeBytes
		s.takeBatch(batch, resident)
	}
	if done.SizeBytes > simBudgetBytes || done.Batches > packer.BatchCredits {
		s.t.Fatalf("one frame carried %+v", done)
	}
	s.toRender, s.toUploader = nil, append(s.toUploader, done)
	s.post(mainThread, resident)
	return true
}

func (s *simulation) takeBatch(batch *messages.Batch, resident *messages.Resident) {
	current := batch.Generation == s.generation && !s.lost
	for _, drop := range batch.Drops {
		if drop.Cells {
			delete(s.cells, drop.Key)
		}
		if drop.Mesh && current {
			delete(s.published, drop.Key)
			delete(s.arriving, drop.Key)
		}
	}
	if !current {
		return
	}
	for _, part := range batch.Parts {
		switch got := s.arriving[part.Key]; {
		case part.FirstQuad == 0 && s.refuses():
			s.arriving[part.Key] = -1
		case part.FirstQuad == 0 || part.FirstQuad == got:
			s.arriving[part.Key] = part.FirstQuad + part.QuadCount
		case got >= 0:
			s.t.Fatalf("%v: a part starts at quad %d, after %d", part.Key, part.FirstQuad, got)
		}
	}
	for _, item := range batch.Publishes {
		if item.Mesh != nil && item.Mesh.Uncounted() {
			delete(s.arriving, item.Key)
			s.counting = append(s.counting, item)
		} else if s.publish(item) {
			resident.Published = append(resident.Published, item.Job)
		} else {
			resident.Refused = append(resident.Refused, item.Job)
		}
	}
}

func (s *simulation) publish(item messages.UploadItem) bool {
	if item.Cells != nil {
		s.cells[item.Key] = item.Cells
	}
	switch got := s.arriving[item.Key]; {
	case item.Mesh == nil:
		return true
	case len(item.Mesh.Quads) == 0:
		delete(s.published, item.Key)
	case got < 0:
		return false
	case got != len(item.Mesh.Quads):
		s.t.Fatalf("%v was published with %d of its %d quads", item.Key, got, len(item.Mesh.Quads))
	default:
		if old := s.published[item.Key]; old != nil && old.Quads[0] > item.Mesh.Quads[0] {
			s.t.Fatalf("%v went back from edit %d to edit %d", item.Key, old.Quads[0], item.Mesh.Quads[0])
		}
		s.published[item.Key] = item.Mesh
	}
	delete(s.arriving, item.Key)
	return true
}

func (s *simulation) runStreamer() bool {
	report, ok := pop(&s.toStreamer)
	if !ok {
		return false
	}
	if report.Generation != s.reportedOn {
		s.reportedOn = report.Generation
		clear(s.drawable)
	}
	for _, outcome := range report.Outcomes {
		s.outcomes[outcome.Claim] = outcome
	}
	for _, claim := range report.Resident {
		if _, meshed := s.outcomes[claim]; !meshed {
			s.t.Fatalf("%v is resident before its outcome is known", claim)
		}
		s.drawable[claim] = true
	}
	s.post(Streamer, &messages.Plan{AnswersReport: true})
	return true
}

// step lets one actor that has mail handle some, and reports whether any had.
func (s *simulation) step() bool {
	others := []func() bool{s.runCache, s.runWorker, s.runUploader, s.runFrame, s.runGPUMesher, s.runStreamer, s.runRemote}
	for _, i := range s.random.Perm(len(senders) + len(others)) {
		if i < len(senders) && s.runCoordinator(senders[i]) || i >= len(senders) && others[i-len(senders)]() {
			return true
		}
	}
	return false
}

func (s *simulation) runToRest() {
	for steps := 0; s.step(); steps++ {
		if steps > 1_000_000 {
			s.t.Fatal("the actors never come to rest")
		}
	}
}

func (s *simulation) want(key world.ChunkKey, priority float32, dig bool) {
	s.lastTicket++
	s.wanted[key] = lod.Want{Claim: lod.Claim{Key: key, Ticket: s.lastTicket}, Priority: priority, Dig: dig}
	s.post(Streamer, &messages.Plan{Plan: lod.Plan{Wants: []lod.Want{s.wanted[key]}}})
}

func (s *simulation) unwant(key world.ChunkKey) {
	if w, wanted := s.wanted[key]; wanted {
		delete(s.wanted, key)
		s.post(Streamer, &messages.Plan{Plan: lod.Plan{Unwants: []lod.Claim{w.Claim}}})
	}
}

func (s *simulation) setNearby(key world.ChunkKey, nearby bool) {
	plan := lod.Plan{NearbyOut: []world.ChunkKey{key}}
	if delete(s.nearby, key); nearby {
		s.nearby[key], plan = true, lod.Plan{NearbyIn: plan.NearbyOut}
	}
	s.post(Streamer, &messages.Plan{Plan: plan})
}

func (s *simulation) edit(keys ...world.ChunkKey) {
	for _, key := range keys {
		s.edits[key]++
	}
	s.post(Cache, &messages.Invalidate{Chunks: keys})
}

func (s *simulation) request(key world.ChunkKey) uint64 {
	m := &messages.Request{Client: s.random.IntN(3), ID: uint64(len(s.requests)), Key: key}
	s.requests = append(s.requests, m)
	s.post(Client, m)
	return m.ID
}

// toggleDevice loses the device, or recovers it.
func (s *simulation) toggleDevice() {
	if s.lost = !s.lost; s.lost {
		s.generation++
		clear(s.published)
		clear(s.arriving)
		s.counting = nil
	}
	s.post(mainThread, &messages.Device{Generation: s.generation, Ready: !s.lost})
}
