package coord

import (
	"slices"
	"testing"
	"time"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// remoteSide plays the remote workers of a simulation. They answer in any order, late, or not at all.
type remoteSide struct {
	offers        []messages.Offer
	batches       []*messages.Make
	frozen        bool
	used, retried int
}

func (s *simulation) addRemoteWorkers(count int) {
	s.remote.offers = slices.Repeat([]messages.Offer{{Threads: 2, RoundTrip: time.Millisecond}}, count)
	s.co.CountRemote = func(_, used, retried int) {
		s.remote.used, s.remote.retried = s.remote.used+used, s.remote.retried+retried
	}
	s.postOffers()
}

func (s *simulation) postOffers() {
	s.post(Remote, &messages.Offers{Workers: slices.Clone(s.remote.offers)})
}

func (s *simulation) sentAway(m *messages.Make) {
	for _, job := range m.Jobs {
		if c := s.co.chunks[job.Key]; c.nearby || c.inGroup || c.planPriority >= lod.CoverPriority {
			s.t.Fatalf("%v is about to be seen or was just edited, and was sent away", job.Key)
		}
	}
	s.remote.batches = append(s.remote.batches, m)
}

func (s *simulation) runRemote() bool {
	r := &s.remote
	if r.frozen || len(r.batches) > 0 && s.random.IntN(3) == 0 {
		if !s.co.AwaitsRemote() || len(s.toCoordinator[Remote]) > 0 {
			return !r.frozen
		}
		if s.now += time.Duration(s.random.IntN(200)) * time.Millisecond; !r.frozen {
			r.offers[s.random.IntN(len(r.offers))].Threads = s.random.IntN(3)
		}
		s.postOffers()
		return true
	}
	m, ok := popAny(s.random, &r.batches)
	if !ok {
		return false
	}
	made := &messages.Made{Receipt: messages.Receipt{RemoteJob: m.RemoteJob, Lost: s.random.IntN(8) == 0, Work: time.Millisecond}}
	for _, job := range m.Jobs {
		edits := s.readAt[job.Job]
		result := messages.MakeResult{Job: job.Job, Survey: lod.Survey{Kind: kindOf(job.Key, edits)}}
		if result.Survey.Kind == lod.Surface || result.Survey.Kind == lod.Buried && job.Dig {
			result.Mesh = meshOf(job.Key, edits)
		}
		if !made.Lost {
			made.Results = append(made.Results, result)
		}
	}
	s.post(Remote, made)
	return true
}

func (s *simulation) checkAway() {
	away := 0
	for key, c := range s.co.chunks {
		if c.awayAt == 0 {
			continue
		}
		if away++; c.nearby || c.queue != nil || c.state != messages.Generating {
			s.t.Fatalf("%v is %v, and waits for a remote worker though it should not", key, c.state)
		}
	}
	if away != s.co.away || away > 0 && !s.co.AwaitsRemote() {
		s.t.Fatalf("%d chunks are away, but the count is %d, and a batch is awaited: %v", away, s.co.away, s.co.AwaitsRemote())
	}
}

func TestFrozenWorkersHoldUpNothingAndTheirLateResultsCountForNothing(t *testing.T) {
	s := newSimulation(t, 0)
	s.addRemoteWorkers(2)
	s.runToRest()
	s.remote.frozen = true
	for x := range int32(200) {
		s.want(world.ChunkKey{X: x}, 1, true)
	}
	s.runToRest()
	s.checkAtRest()
	meshed := s.co.tally.Meshed
	if s.remote.frozen = false; s.remote.retried == 0 || len(s.remote.batches) == 0 {
		t.Fatalf("%d chunks were taken back from %d batches", s.remote.retried, len(s.remote.batches))
	}
	s.runToRest()
	if s.checkAtRest(); s.remote.used != 0 || s.co.tally.Meshed != meshed {
		t.Errorf("%d late results were used, and %d meshes became %d", s.remote.used, meshed, s.co.tally.Meshed)
	}
}
