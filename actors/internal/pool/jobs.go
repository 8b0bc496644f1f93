package pool

import (
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	players "github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// job is a lease's job, on its way to a link and then until it is answered.
type job struct {
	messages.RemoteJob
	lease  *Lease
	from   string // The actor that sent it.
	sentAt time.Duration
	form   *wire.Job // Nil once it is sent.
	// It has chunks of a terrain, or else a tile.
	chunks  []messages.GenerateJob
	terrain world.TerrainID
	tile    *sentTile
	blocks  string
}

type sentTile struct {
	x, z   int32
	file   string
	chunks int
}

func (j *job) chunkCount() int {
	if j.tile != nil {
		return j.tile.chunks
	}
	return len(j.chunks)
}

func (j *job) lose() {
	receipt := messages.Receipt{RemoteJob: j.RemoteJob, Lost: true}
	if j.tile != nil {
		j.lease.deliver("", &messages.TileReturned{Receipt: receipt})
	} else {
		j.lease.deliver("", &messages.Made{Receipt: receipt})
	}
}

// answer returns the message for a result that is sound.
func (j *job) answer(r *wire.Result, receipt messages.Receipt) (messages.Message, error) {
	if j.tile != nil {
		built, err := r.GetTile().Built(j.tile.x, j.tile.z, j.tile.file)
		return &messages.TileReturned{Receipt: receipt, Built: built}, err
	}
	results, err := r.Made(j.chunks)
	return &messages.Made{Receipt: receipt, Results: results}, err
}

func (l *link) send(ctx actor.Context, j *job) {
	if _, refused := l.refused[j.lease]; refused || l.offer.Threads == 0 {
		j.lose() // Its owner has yet to hear.
		return
	}
	form := j.form
	if chunks := form.GetChunks(); chunks != nil {
		chunks.Compress = j.sentAt < l.meter.narrowUntil
	}
	l.lastJob++
	form.Id, j.form, j.terrain, j.blocks = l.lastJob, nil, form.GetChunks().Terrain(), form.Blocks
	l.open[form.Id], l.chunksOut, l.bytesSent = j, l.chunksOut+j.chunkCount(), l.bytesSent+int64(proto.Size(form))
	ctx.Request(l.pid, form)
}

func (l *link) forget(id uint64) {
	l.chunksOut -= l.open[id].chunkCount()
	delete(l.open, id)
}

func (l *link) loseJobs(isLost func(id uint64) bool) {
	for id, j := range l.open {
		if isLost(id) {
			l.forget(id)
			j.lose()
		}
	}
}

func (l *link) result(r *wire.Result, now time.Duration) {
	l.bytesReceived += int64(proto.Size(r))
	j := l.open[r.GetId()]
	if j == nil {
		return // It was given up with an earlier connection.
	}
	times := l.meter.place(r, j.sentAt, now)
	var answer messages.Message
	var err error
	if r.GetFailure() == nil {
		answer, err = j.answer(r, messages.Receipt{RemoteJob: j.RemoteJob, Work: times.finished - times.begun, RoundTrip: l.offer.RoundTrip})
	}
	switch l.forget(r.GetId()); {
	case r.GetFailure() != nil:
		l.failed(j, r.GetFailure())
	case err != nil:
		l.refuse(j, "sent a result that is not sound, and gets no more jobs: "+err.Error())
	default:
		l.meter.addJob(times, j.sentAt, now, l.offer.Threads)
		l.starved = l.meter.starved
		j.lease.deliver(l.record(j, r, answer, times), answer)
		return
	}
	j.lose()
}

func (l *link) failed(j *job, f *wire.JobFailure) {
	switch cause := players.Clean(string(f.GetCause()), mostQuotedRunes); f.GetKind() {
	case wire.JobFailure_TERRAIN:
		l.refuse(j, fmt.Sprintf("lacks the terrain %v", j.terrain))
	case wire.JobFailure_BLOCKS:
		l.refuse(j, fmt.Sprintf("has another block table (%.8s, and this is %.8s): give both the same registered blocks and texture_pack", cause, j.blocks))
	default:
		if cause != l.jobProblem {
			l.jobProblem = cause
			l.pool.Notice(fmt.Sprintf("worker %s failed a job, which is redone: %s", l.worker.address, cause))
		}
	}
}

// refuse keeps the worker from a lease until it restarts.
func (l *link) refuse(j *job, problem string) {
	if _, already := l.refused[j.lease]; !already {
		l.refused[j.lease] = j.blocks
		l.complain(problem)
	}
}

// record adds the worker's part of a job to the trace, on a track for its thread, which it returns.
func (l *link) record(j *job, r *wire.Result, answer messages.Message, times jobTimes) (track string) {
	recorder := j.lease.recorder()
	if recorder == nil {
		return ""
	}
	if l.recorder != recorder {
		l.recorder, l.tracks = recorder, 0
	}
	for ; l.tracks < l.offer.Threads; l.tracks++ {
		recorder.AddActor(trace.RemoteTrack(l.worker.address, l.tracks))
	}
	name, shift := "Make", recorder.Now()-l.pool.node.Now()
	if j.tile != nil {
		name = "BuildTile"
	}
	var keys []world.ChunkKey
	for key := range answer.Keys {
		keys = append(keys, key)
	}
	track = trace.RemoteTrack(l.worker.address, int(r.GetThread())%max(l.offer.Threads, 1))
	recorder.Add(trace.Event{
		Timing: trace.Timing{Kind: trace.KindMessage, Start: times.begun + shift, End: times.finished + shift, Waited: times.begun - j.sentAt},
		Track:  recorder.Name(track), From: recorder.Name(j.from), Name: recorder.Name(name),
	}, keys)
	return track
}
