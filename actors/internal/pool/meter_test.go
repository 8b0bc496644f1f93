package pool

import (
	"testing"
	"time"

	"github.com/yonder/yonder/actors/internal/wire"
)

func TestAWorkersTimesAreAlignedByTheQuickestRoundTrip(t *testing.T) {
	const ms, ahead = time.Millisecond, 5 * time.Hour
	var m meter
	m.addRoundTrip(1000*ms, ahead+1090*ms, 1100*ms, true) // It queued on the way there.
	m.addRoundTrip(2000*ms, ahead+2010*ms, 2020*ms, true)
	if empty := m.addRoundTrip(3000*ms, ahead+3010*ms, 3400*ms, false); empty != 20*ms {
		t.Errorf("an empty link takes %v", empty)
	}
	at := func(ours time.Duration) int64 { return int64(ahead + ours) }
	got := m.place(&wire.Result{ArrivedAt: at(4010 * ms), BegunAt: at(4015 * ms), FinishedAt: at(4023 * ms)}, 4000*ms, 4040*ms)
	if want := (jobTimes{4010 * ms, 4015 * ms, 4023 * ms}); got != want {
		t.Errorf("got %v; want %v", got, want)
	}
	got = m.place(&wire.Result{ArrivedAt: -1, BegunAt: 0, FinishedAt: 1 << 62}, 4001*ms, 4050*ms)
	if want := (jobTimes{4001 * ms, 4023 * ms, 4050 * ms}); got != want {
		t.Errorf("nonsense gives %v; want %v", got, want)
	}
}

func TestOnlyALinkThatLeavesThreadsIdleIsBlamed(t *testing.T) {
	const ms, work = time.Millisecond, 16 * time.Millisecond
	for name, c := range map[string]struct {
		every, transit, emptyTrip time.Duration
		starved, narrow           bool
	}{
		"a long link with enough jobs on it": {work, 100 * ms, 100 * ms, false, false},
		"a long link with too few":           {3 * work, 100 * ms, 100 * ms, true, false},
		"a narrow link":                      {3 * work, 100 * ms, ms, true, true},
		"a quick link with little to do":     {3 * work, ms, ms, false, false},
	} {
		m, now := meter{emptyTrip: c.emptyTrip}, time.Duration(0)
		for job := range time.Duration(200) {
			sentAt := job * c.every
			now = sentAt + c.transit + work
			m.addJob(jobTimes{sentAt, sentAt, sentAt + work}, sentAt, now, 1)
		}
		if narrow := m.narrowUntil > now; m.starved != c.starved || narrow != c.narrow {
			t.Errorf("%s: starved %v, narrow %v", name, m.starved, narrow)
		}
	}
}
