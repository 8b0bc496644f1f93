package coord

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// checkInvariants runs after every message that the coordinator handles.
func (s *simulation) checkInvariants() {
	co := s.co
	s.checkAway()
	var states [messages.StateCount]int
	queued := 0
	for key, c := range co.chunks {
		states[c.state]++
		mustWait := c.state == messages.Missing && !c.setAside || c.state == messages.Generated || c.state == messages.MeshReady && !c.inGroup
		if c.queue != nil {
			queued++
		}
		switch {
		case !c.held():
			s.t.Fatalf("%v is kept, but nobody wants it", key)
		case mustWait && c.queue == nil, c.queue != nil && c.queue.slots[c.place].chunk != c:
			s.t.Fatalf("%v is %v, and not in its queue", key, c.state)
		case c.atRest() && (c.cells != nil || c.mesh != nil || len(c.requests) > 0):
			s.t.Fatalf("%v is done, but still holds memory or requests", key)
		}
	}
	if all := co.toLoad.len() + co.toGenerate.len() + co.toShare.len() + co.toMesh.len() + co.toCount.len() + co.toUpload.len(); all != queued || states != co.chunksIn {
		s.t.Fatalf("%d chunks are queued in states %v, but the counts are %d and %v", queued, states, all, co.chunksIn)
	}
	if len(s.work) > co.Threads || len(s.toStreamer) > 1 || co.uploadCredits < 0 {
		s.t.Fatalf("credits are overspent: %d jobs, %d reports, %d uploads left", len(s.work), len(s.toStreamer), co.uploadCredits)
	}
}

// checkAtRest compares what every actor ended with against the world.
func (s *simulation) checkAtRest() {
	if co := s.co; co.tally.Pending+co.running+co.loading != 0 || co.uploadCredits != UploadCredits || len(s.verdicts) != len(s.requests) {
		s.t.Fatalf("%d chunks are stuck, or credits lost; %d of %d requests are answered", co.tally.Pending, len(s.verdicts), len(s.requests))
	}
	meshes := 0
	for key, w := range s.wanted {
		edits, quads := s.edits[key], 0
		if kind := kindOf(key, edits); kind == lod.Surface || kind == lod.Buried && w.Dig {
			quads = quadsOf(key, edits)
		}
		if mesh := s.published[key]; quads > 0 && (mesh == nil || mesh.Quads[0] != world.Quad(edits)) {
			s.t.Fatalf("%v is not on the device as of edit %d", key, edits)
		}
		if got := s.outcomes[w.Claim]; !s.drawable[w.Claim] || int(got.SizeBytes) != 8*quads {
			s.t.Fatalf("%v has %d quads, but the planner heard %+v, resident %v", key, quads, got, s.drawable[w.Claim])
		}
		meshes += min(quads, 1)
	}
	for key := range s.nearby {
		if cells := s.cells[key]; cells == nil || editsIn(cells) != s.edits[key] {
			s.t.Fatalf("the player lacks the cells of %v as of edit %d", key, s.edits[key])
		}
	}
	if len(s.published) != meshes || len(s.cells) != len(s.nearby) || len(s.arriving) != 0 {
		s.t.Fatalf("the main thread holds %d meshes of %d, %d cells of %d, and %d unfinished uploads",
			len(s.published), meshes, len(s.cells), len(s.nearby), len(s.arriving))
	}
}

func (s *simulation) anyKey() world.ChunkKey {
	return world.ChunkKey{X: s.random.Int32N(20), Level: s.random.Int32N(2)}
}

func (s *simulation) meddle() {
	switch r, key := s.random, s.anyKey(); r.IntN(16) {
	case 0, 1, 2, 3:
		s.want(key, r.Float32(), r.IntN(2) == 0)
	case 4, 5:
		s.unwant(key)
	case 6, 7:
		s.setNearby(world.ChunkKey{X: key.X}, r.IntN(2) == 0)
	case 8:
		if r.IntN(3) == 0 {
			s.edit(key, s.anyKey(), s.anyKey())
		}
	case 9, 10, 11:
		s.request(key)
	case 12, 13:
		if recent := len(s.requests) - 1 - r.IntN(5); recent >= 0 {
			s.post(Client, (*messages.Cancel)(s.requests[recent]))
		}
	case 14:
		if s.lost || r.IntN(4) == 0 {
			s.toggleDevice()
		}
	}
}

// A failure names its seed; replay it with -run 'Simulation/seed=N$'.
func TestSoakSimulation(t *testing.T) {
	seeds := uint64(100)
	if os.Getenv("YONDER_SOAK") == "1" {
		seeds = 30_000
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			s := newSimulation(t, seed)
			if seed%2 == 1 {
				s.addRemoteWorkers(1 + int(seed%3))
			}
			// No chunk fails often enough to be set aside.
			failures := map[world.ChunkKey]int{}
			s.crashes = func(key world.ChunkKey) bool {
				crash := failures[key] < mostFailures-1 && s.random.IntN(50) == 0
				if crash {
					failures[key]++
				}
				return crash
			}
			s.refuses = func() bool { return s.random.IntN(10) == 0 }
			for range 4 {
				for range 100 {
					s.meddle()
					for range s.random.IntN(2 + int(seed%16)) {
						s.step()
					}
				}
				if s.lost {
					s.toggleDevice()
				}
				s.runToRest()
				s.checkAtRest()
			}
			s.wantNothing()
		})
	}
}

func (s *simulation) wantNothing() {
	for x := range int32(20) {
		s.unwant(world.ChunkKey{X: x})
		s.unwant(world.ChunkKey{X: x, Level: 1})
		s.setNearby(world.ChunkKey{X: x}, false)
	}
	s.runToRest()
	if s.checkAtRest(); len(s.co.chunks) != 0 || s.co.tally.Levels != (Tally{}).Levels {
		s.t.Fatalf("with nothing wanted, %d chunks are left: %+v", len(s.co.chunks), s.co.tally.Levels[:2])
	}
}

// surface returns distinct chunks whose meshes have 30 quads, then none, 100, 700 and 7 as they are edited.
func surface(i int) world.ChunkKey { return world.ChunkKey{X: int32(20 * i)} }

func TestEditAppearsInOneFrameAheadOfOtherWork(t *testing.T) {
	for seed := range uint64(20) {
		s := newSimulation(t, 4*seed) // One worker, so that none can overtake the edit's.
		a, b := surface(0), surface(1)
		s.edits[a], s.edits[b] = 2, 3
		s.want(a, 0, false)
		s.want(b, 0, false)
		s.runToRest()
		for i := 2; i < 400; i++ {
			s.want(surface(i), 1, false)
		}
		for s.runCoordinator(Streamer) {
		}
		// One of the new meshes takes three frames' budget, and the other next to none.
		for s.edit(a, b); s.published[a].Quads[0] == 2 && s.published[b].Quads[0] == 3; {
			s.step()
		}
		if s.published[a].Quads[0] != 3 || s.published[b].Quads[0] != 4 || len(s.published) > 100 {
			t.Fatalf("seed %d: the edit's halves came apart, or after %d other chunks", seed, len(s.published))
		}
	}
}

func TestEndlessEditsStarveNothing(t *testing.T) {
	s := newSimulation(t, 0)
	edited, other := surface(0), surface(1)
	s.want(edited, 0, false)
	s.want(other, 0, false)
	shown := map[*world.Mesh]bool{}
	for range 3000 {
		if len(s.toCoordinator[Cache]) == 0 {
			s.edit(edited)
		}
		s.step()
		shown[s.published[edited]] = true
	}
	if len(shown) < 20 || s.published[other] == nil {
		t.Errorf("%d edits were shown, and the other chunk is %v", len(shown), s.published[other])
	}
}

func TestHigherPriorityGoesFirst(t *testing.T) {
	s := newSimulation(t, 0)
	var plan messages.Plan
	for _, i := range s.random.Perm(500) {
		plan.Wants = append(plan.Wants, lod.Want{Claim: lod.Claim{Key: surface(i), Ticket: 1}, Priority: float32(i)})
	}
	plan.Wants = append(plan.Wants, lod.Want{Claim: lod.Claim{Key: surface(3), Ticket: 1}, Priority: 1000})
	s.co.Handle(&plan, 0)
	want := []world.ChunkKey{surface(3), surface(499), surface(498)}
	if got := []world.ChunkKey{s.loads[0].Key, s.loads[1].Key, s.loads[2].Key}; !slices.Equal(got, want) || len(s.loads) == 500 {
		t.Errorf("%d loads begin with %v, want %v and the rest held back", len(s.loads), got, want)
	}
}

func TestDuplicatesShareTheWork(t *testing.T) {
	s := newSimulation(t, 0)
	for range 50 {
		s.request(surface(0))
	}
	for s.runCoordinator(Client) {
	}
	s.runToRest()
	if s.checkAtRest(); s.co.tally.Meshed != 1 || s.co.tally.Shared != 49 {
		t.Errorf("50 requests were meshed %d times, and %d shared", s.co.tally.Meshed, s.co.tally.Shared)
	}
}

func TestChunkThatKeepsPanickingIsSetAsideAlone(t *testing.T) {
	s := newSimulation(t, 0)
	const bad = 17
	s.crashes = func(key world.ChunkKey) bool { return key == surface(bad) }
	s.want(surface(bad), 0, false)
	for i := range 60 {
		s.request(surface(i))
	}
	for s.runCoordinator(Client) {
	}
	s.runToRest()
	for id := range uint64(60) {
		if got, answered := s.verdicts[id]; !answered || (got == messages.Failed) != (id == bad) {
			t.Errorf("request %d: answered %v, as %v", id, answered, got)
		}
	}
	if outcome := s.outcomes[s.wanted[surface(bad)].Claim]; !outcome.Failed || s.co.tally.SetAside != 1 || s.co.tally.Pending != 0 {
		t.Errorf("the planner heard %+v, and %d were set aside", outcome, s.co.tally.SetAside)
	}
}

func TestLastingRefusalsReachThePlannerAndTheClient(t *testing.T) {
	s := newSimulation(t, 0)
	s.refuses = func() bool { return true }
	id, heard := s.request(surface(0)), false
	for s.step() {
		heard = heard || len(s.toStreamer) > 0 && s.toStreamer[0].NoRoom
	}
	if !heard || s.verdicts[id] != messages.Failed {
		t.Errorf("the planner heard of it: %v; the request was %v", heard, s.verdicts[id])
	}
}

func TestMeshingGoesOnWhileTheDeviceIsLost(t *testing.T) {
	s := newSimulation(t, 0)
	for i := range 10 {
		s.want(surface(i), 0, false)
	}
	s.runToRest()
	s.toggleDevice()
	s.runToRest()
	story := s.co.story(&messages.Explain{Key: surface(0)})
	if s.co.chunksIn[messages.MeshReady] != 10 || story.Waiting != "it waits for the device to be ready" {
		t.Fatalf("the states are %v, and one chunk's story %+v", s.co.chunksIn, story)
	}
	s.toggleDevice()
	s.runToRest()
	s.checkAtRest()
}
