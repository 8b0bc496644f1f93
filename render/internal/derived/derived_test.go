package derived

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"github.com/yonder/yonder/rhi"
)

const framesInFlight = 2

type clock rhi.Serial

func (c clock) Serial() rhi.Serial    { return rhi.Serial(c) + framesInFlight + 1 }
func (c clock) Completed() rhi.Serial { return rhi.Serial(c) }

// value records what it was built for and which frame last read it.
type value struct {
	signature, steps int
	readBy           rhi.Serial
}

func TestLeasedValuesAreWholeAndNeverRebuiltInFlight(t *testing.T) {
	const stepsToBuild = 2
	rapid.Check(t, func(t *rapid.T) {
		created, published := 0, false
		s := New[int](func() (*value, error) {
			if rapid.IntRange(0, 5).Draw(t, "memory") == 0 {
				return nil, errors.New("no memory")
			}
			created++
			return &value{}, nil
		})
		for f := range clock(60) {
			signature := rapid.IntRange(0, 3).Draw(t, "signature")
			if rapid.IntRange(0, 20).Draw(t, "reset") == 0 {
				s.Reset()
				published = false
			}
			candidate, err := s.Want(f, signature)
			settled := candidate == nil && err == nil
			if candidate != nil {
				if candidate.Value.readBy > f.Completed() {
					t.Fatalf("frame %d rebuilds a value that frame %d is reading", f.Serial(), candidate.Value.readBy)
				}
				candidate.Step++
				candidate.Value.signature, candidate.Value.steps = signature, candidate.Step
				if settled = candidate.Step == stepsToBuild; settled {
					s.Publish()
					published = true
				}
			}
			leased, source := s.Lease(f)
			if (source == Active) != settled || (source != None) != published {
				t.Fatalf("source is %v, with settled %v and published %v", source, settled, published)
			}
			if source == None {
				continue
			}
			if v := leased.Value; v.steps != stepsToBuild || v.signature != leased.Signature || settled && v.signature != signature {
				t.Fatalf("leased %+v as %v for signature %d", v, source, signature)
			}
			leased.Value.readBy = f.Serial()
		}
		if created > 3+framesInFlight {
			t.Fatalf("%d values were made", created)
		}
	})
}
