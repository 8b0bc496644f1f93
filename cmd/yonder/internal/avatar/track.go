package avatar

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const (
	trackSamples = 32
	// longestDelay bounds how far behind a bad link makes a player appear.
	longestDelay = 600 * time.Millisecond
	// A sender that is silent for longer than pause is taken to have stood still, until restart before its next pose.
	pause, restart = 500 * time.Millisecond, 100 * time.Millisecond
	// slew is how much faster or slower than real time a track may play, to reach the delay that it wants.
	slew = 0.08
	// jumpBlocks is a move between two poses that is shown as a jump.
	jumpBlocks = 2000
)

type sample struct {
	sent, arrived time.Duration
	pose          Pose
}

// Track plays one player's poses back evenly, though they arrive late, in bursts, out of order or not
// at all. It plays as far behind as lately has been needed to have the next pose in hand. The zero value is empty.
type Track struct {
	samples []sample // In the order in which they were sent.
	// lag is this machine's time less the sender's time that is being shown.
	lag, wantedLag time.Duration
	lastNow        time.Duration
	playing        bool
}

// Add notes a pose. sent is by the sender's clock and arrived by this machine's; the two need not agree.
// A pose that is not valid, or that has been seen, is dropped.
func (t *Track) Add(pose Pose, sent, arrived time.Duration) {
	if !pose.Valid() {
		return
	}
	if last := len(t.samples) - 1; last >= 0 {
		const clockJump = 5 * time.Second
		if ((arrived - sent) - (t.samples[last].arrived - t.samples[last].sent)).Abs() > clockJump {
			t.samples, t.playing = t.samples[:0], false
		}
	}
	at, seen := slices.BinarySearchFunc(t.samples, sent, bySent)
	if seen {
		return
	}
	t.samples = slices.Insert(t.samples, at, sample{sent, arrived, pose})
	t.samples = slices.Delete(t.samples, 0, max(len(t.samples)-trackSamples, 0))

	quickest, needed := arrived-sent, arrived-sent+restart
	for i, s := range t.samples {
		if quickest = min(quickest, s.arrived-s.sent); i > 0 {
			needed = max(needed, s.arrived-leaves(t.samples[i-1], s))
		}
	}
	t.wantedLag = min(needed, quickest+longestDelay)
}

func bySent(s sample, sent time.Duration) int { return cmp.Compare(s.sent, sent) }

// leaves returns when the player starts to move from one pose to the next.
func leaves(from, to sample) time.Duration {
	if to.sent-from.sent > pause {
		return to.sent - restart
	}
	return from.sent
}

// At returns the pose to show at this machine's time now, or false if there is none yet.
func (t *Track) At(now time.Duration) (Pose, bool) {
	if len(t.samples) == 0 {
		return Pose{}, false
	}
	step := time.Duration(float64(max(now-t.lastNow, 0)) * slew)
	if !t.playing {
		t.lag = t.wantedLag
	}
	t.lag, t.lastNow, t.playing = t.lag+min(max(t.wantedLag-t.lag, -step), step), now, true

	shown := now - t.lag
	next, _ := slices.BinarySearchFunc(t.samples, shown, bySent)
	if next == 0 {
		return t.samples[0].pose, true
	}
	if next == len(t.samples) { // Waiting is better than a guess that would have to be taken back.
		t.lag += min(shown-t.samples[next-1].sent, max(t.wantedLag-t.lag, 0))
		return t.samples[next-1].pose, true
	}
	from, to := t.samples[next-1], t.samples[next]
	start := leaves(from, to)
	return between(from.pose, to.pose, max(float64(shown-start)/float64(to.sent-start), 0)), true
}

func between(from, to Pose, share float64) Pose {
	if way := to.Feet.Sub(from.Feet); way.Len() < jumpBlocks {
		from.Feet = from.Feet.Add(way.Mul(share))
	}
	from.Yaw += math.Remainder(to.Yaw-from.Yaw, 2*math.Pi) * share
	from.Pitch += (to.Pitch - from.Pitch) * share
	return from
}
