package actors

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// answers records a client's answers. Read it only after Wait or Shutdown.
type answers map[uint64][]messages.Verdict

func newTestClient(t *testing.T, e *Engine, config ClientConfig) (*Client, answers) {
	got := answers{}
	config.OnAnswer = func(a Answer) { got[a.ID] = append(got[a.ID], a.Verdict) }
	client, err := e.NewClient(config)
	must(t, err)
	return client, got
}

func (a answers) count(t *testing.T, requests int) (verdicts [messages.VerdictCount]int) {
	t.Helper()
	for id := range uint64(requests) {
		if len(a[id+1]) != 1 {
			t.Fatalf("request %d got the answers %v", id+1, a[id+1])
		}
		verdicts[a[id+1][0]]++
	}
	return verdicts
}

// serveDuring pumps the engine on this goroutine while flood runs on another.
func serveDuring(t testing.TB, e *Engine, flood func(context.Context) error) {
	t.Helper()
	ctx, stop := context.WithCancel(patience(t))
	done := make(chan error)
	go func() {
		err := flood(ctx)
		stop()
		done <- err
	}()
	err := e.Serve(ctx)
	stop()
	must(t, errors.Join(err, <-done))
}

// coarseChunk returns distinct chunks that are sure to hold surface.
func coarseChunk(i int) world.ChunkKey { return world.ChunkKey{X: int32(i), Level: 8} }

func TestFloodWithPanicsAndCancelsGetsOneAnswerEach(t *testing.T) {
	const requests = 240
	var faults []Fault
	for stage := StageGenerate; stage < StageUpload+1; stage++ {
		faults = append(faults, Fault{Stage: stage, PanicAt: 2}, Fault{Stage: stage, Delay: time.Millisecond})
	}
	e := startEngine(t, Config{Faults: faults})
	client, got := newTestClient(t, e, ClientConfig{Window: 16})
	serveDuring(t, e, func(ctx context.Context) error {
		for i := range requests {
			id, err := client.Request(ctx, coarseChunk(i/3))
			if err != nil {
				return err
			}
			if i%4 == 0 {
				client.Cancel(id)
				client.Cancel(id)
			}
		}
		return client.Wait(ctx)
	})
	verdicts, status := got.count(t, requests), e.Status()
	if verdicts[messages.Completed] < requests*3/4 || verdicts[messages.Cancelled] == 0 || status.Restarts != 4 || status.Shared == 0 {
		t.Errorf("the verdicts are %v, with %+v", verdicts, status)
	}
}

func TestChunkThatKeepsPanickingFails(t *testing.T) {
	e := startEngine(t, Config{Faults: []Fault{{Stage: StageMesh, PanicAt: 1}, {Stage: StageMesh, PanicAt: 2}, {Stage: StageMesh, PanicAt: 3}}})
	client, got := newTestClient(t, e, ClientConfig{Window: 1})
	serveDuring(t, e, func(ctx context.Context) error {
		_, first := client.Request(ctx, coarseChunk(0))
		_, second := client.Request(ctx, coarseChunk(1))
		return errors.Join(first, second, client.Wait(ctx))
	})
	if got.count(t, 2); got[1][0] != messages.Failed || got[2][0] != messages.Completed {
		t.Errorf("got %v", got)
	}
}

// With nobody pumping, nothing completes, so the windows stay full.
func TestOverloadSlowsOrRejectsAndShutdownAnswersTheRest(t *testing.T) {
	e := startEngine(t, Config{})
	hasty, hastyGot := newTestClient(t, e, ClientConfig{Window: 4, NoWait: true})
	patient, patientGot := newTestClient(t, e, ClientConfig{Window: 1})
	for i := range 10 {
		_, err := hasty.Request(t.Context(), coarseChunk(i))
		must(t, err)
	}
	_, err := patient.Request(t.Context(), coarseChunk(0))
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := patient.Request(ctx, coarseChunk(1)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a request beyond the window gave %v", err)
	}
	for _, key := range []world.ChunkKey{{Level: -1}, {Level: 16}, {Y: 128}, {X: 1 << 30}, {Z: -1000, Level: 15}} {
		if _, err := hasty.Request(t.Context(), key); err == nil {
			t.Errorf("%v was accepted", key)
		}
	}

	must(t, e.Shutdown())
	if v := hastyGot.count(t, 10); v[messages.Rejected] != 6 || v[messages.Cancelled] != 4 || patientGot.count(t, 1)[messages.Cancelled] != 1 {
		t.Errorf("got %v and %v", hastyGot, patientGot)
	}
	if _, err := patient.Request(t.Context(), coarseChunk(2)); !errors.Is(err, ErrShutDown) {
		t.Errorf("a request after Shutdown gave %v", err)
	}
}
