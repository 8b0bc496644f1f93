package derived

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/yonder/yonder/rhi"
)

func TestLeaseFallsBackFromActiveToLastKnownGoodToNothing(t *testing.T) {
	var s State[string, int]
	expect := func(want Standing, signature string) {
		t.Helper()
		e, got := s.Lease(1)
		if got != want || (e != nil && e.Signature != signature) {
			t.Fatalf("got %v with standing %d, want %q with %d", e, got, signature, want)
		}
	}
	s.Begin("noon", 0)
	expect(Missing, "")
	s.Publish()
	expect(Active, "noon")
	s.Outdate()
	s.Begin("dusk", 0)
	expect(LastKnownGood, "noon")
	s.Publish()
	expect(Active, "dusk")
	s.Forget()
	expect(Missing, "")
}

func TestCandidateNeverOverwritesWhatAFrameUses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const inFlight = 2
		var s State[int, int]
		leases := map[*Entry[int, int]]rhi.Serial{}
		for serial := rhi.Serial(inFlight + 1); serial < 60; serial++ {
			completed := serial - inFlight - 1
			for _, move := range rapid.SliceOfN(rapid.IntRange(0, 3), 0, 4).Draw(t, "moves") {
				if move > 0 {
					[]func(){s.Publish, s.Outdate, s.Forget}[move-1]()
				} else if e := s.Begin(int(serial), completed); leases[e] > completed {
					t.Fatalf("frame %d was given a value that frame %d still uses", serial, leases[e])
				}
			}
			if e, _ := s.Lease(serial); e != nil {
				leases[e] = serial
			}
		}
		if len(s.entries) > inFlight+3 {
			t.Fatalf("%d values were made", len(s.entries))
		}
	})
}
