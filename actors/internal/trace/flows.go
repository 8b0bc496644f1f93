package trace

import (
	"time"

	"github.com/yonder/yonder/world"
)

// A journey takes a dozen events, so following every chunk of a flood would
// cost more than making it. Small runs are followed whole, and large ones by sample.
const (
	firstFlows     = 2048
	flowsPerSecond = 256
	maxOpenFlows   = 1 << 13
)

// flows follows chunks from their request to their first draw or their answer.
type flows struct {
	open map[world.ChunkKey]int64
	// begun holds the chunk of each of the latest flows. Many never end, as their
	// chunk is air or is given up, and the oldest make way.
	begun      *[maxOpenFlows]world.ChunkKey
	count      int64
	unfollowed int64
	allowance  float64
	allowedAt  time.Duration
}

func newFlows() flows {
	return flows{open: map[world.ChunkKey]int64{}, begun: new([maxOpenFlows]world.ChunkKey), allowance: firstFlows}
}

// follow calls step for each followed chunk of a record, with the phase of its flow event.
func (f *flows) follow(r *Record, step func(phase string, id int64, key world.ChunkKey)) {
	for i, key := range r.Keys {
		id, followed := f.open[key]
		switch {
		case followed && (r.Answers || r.Kind == KindFrame):
			delete(f.open, key)
			step("f", id, key)
		case followed:
			step("t", id, key)
		case i >= int(r.Requested):
		case f.allows(r.Start):
			step("s", f.begin(key), key)
		default:
			f.unfollowed++
		}
	}
}

func (f *flows) allows(now time.Duration) bool {
	if now > f.allowedAt {
		f.allowance, f.allowedAt = min(f.allowance+flowsPerSecond*(now-f.allowedAt).Seconds(), firstFlows), now
	}
	if f.allowance < 1 {
		return false
	}
	f.allowance--
	return true
}

func (f *flows) begin(key world.ChunkKey) (id int64) {
	f.count++
	slot := &f.begun[f.count%maxOpenFlows]
	if f.open[*slot] == f.count-maxOpenFlows {
		delete(f.open, *slot)
	}
	*slot, f.open[key] = key, f.count
	return f.count
}
