package pool

import (
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/wire"
)

const (
	// Two clocks drift apart by up to a ten-thousandth, so an old reading counts as that much less exact.
	driftRatio                 = 10_000
	leastSpell, leastSpellJobs = 500 * time.Millisecond, 4
	// narrowTime is how long a link is taken to be narrow before that is tried again.
	narrowTime = 3 * time.Second
	// The rate covers about this long.
	rateInterval = time.Second
)

// meter measures one run of a worker: its clock, its link and its rate.
type meter struct {
	// offset is the worker's clock less ours, as read at offsetAt in a round trip of offsetTrip.
	offset, offsetAt, offsetTrip time.Duration
	emptyTrip                    time.Duration
	// busyUntil is when each thread finished its last job, on our clock.
	busyUntil [system.MaxThreads]time.Duration
	resultAt  time.Duration
	spell     spell
	starved   bool
	// Until then the link counts as narrow, and meshes are worth compressing.
	narrowUntil time.Duration

	chunks    int64
	countedAt time.Duration
	perSecond float64
}

// addRoundTrip takes in a reading of the worker's clock, and returns the round trip of an empty link.
// One that was made among many jobs may have queued behind them, and so can only lower that.
func (m *meter) addRoundTrip(sentAt, clock, now time.Duration, nearlyEmpty bool) time.Duration {
	trip := now - sentAt
	if m.offsetAt == 0 || trip <= m.offsetTrip+(now-m.offsetAt)/driftRatio {
		m.offset, m.offsetAt, m.offsetTrip = clock-sentAt-trip/2, now, trip
	}
	switch {
	case m.emptyTrip == 0 || trip < m.emptyTrip:
		m.emptyTrip = trip
	case nearlyEmpty:
		m.emptyTrip += (min(trip, 2*m.emptyTrip+time.Millisecond) - m.emptyTrip) / 2
	}
	return m.emptyTrip
}

// jobTimes are on our clock.
type jobTimes struct{ arrived, begun, finished time.Duration }

// place turns a result's times into ours. Whatever the worker says, they are
// in order, between the job's sending and now, and after its thread's last job.
func (m *meter) place(r *wire.Result, sentAt, now time.Duration) (t jobTimes) {
	within := func(at int64, least time.Duration) time.Duration {
		return min(max(time.Duration(at)-m.offset, least), now)
	}
	busyUntil := &m.busyUntil[r.GetThread()%system.MaxThreads]
	t.arrived = within(r.GetArrivedAt(), sentAt)
	t.begun = within(r.GetBegunAt(), max(t.arrived, *busyUntil))
	// Its length needs no common clock.
	t.finished = t.begun + min(max(time.Duration(r.GetFinishedAt()-r.GetBegunAt()), 0), now-t.begun)
	*busyUntil, m.resultAt = t.finished, now
	return t
}

// spell adds up the jobs of a short while.
type spell struct {
	since, work time.Duration
	// Of the jobs, these spent longer on the way than at the worker, and these also queued on the way.
	jobs, delayed, congested int
}

// addJob decides, after each spell, whether the network holds the worker back: its threads have had
// time to spare, and most jobs were delayed. A hitch of either machine delays only a few.
func (m *meter) addJob(t jobTimes, sentAt, now time.Duration, threads int) {
	s := &m.spell
	if s.jobs++; s.jobs == 1 {
		s.since = sentAt
	}
	s.work += t.finished - t.begun
	if transit := t.arrived - sentAt + now - t.finished; transit > t.finished-t.arrived {
		if s.delayed++; transit > 2*m.emptyTrip {
			s.congested++
		}
	}
	if s.jobs < leastSpellJobs || now-s.since < leastSpell {
		return
	}
	m.starved = 10*s.work < 7*time.Duration(threads)*(now-s.since) && 4*s.delayed >= 3*s.jobs
	if m.starved && 2*s.congested >= s.jobs {
		m.narrowUntil = now + narrowTime
	}
	*s = spell{}
}

// rate takes in the count of the worker's chunks, and returns how many it has lately made in a second.
func (m *meter) rate(chunks int64, now time.Duration) float64 {
	if elapsed := now - m.countedAt; elapsed > 0 {
		weight := min(float64(elapsed)/float64(rateInterval), 1)
		m.perSecond += weight * (float64(chunks-m.chunks)/elapsed.Seconds() - m.perSecond)
	}
	m.chunks, m.countedAt = chunks, now
	return m.perSecond
}
