package credit

import (
	"slices"
	"testing"
	"time"

	"github.com/yonder/yonder/messages"
)

// machine is a simulated worker. Its answers take transfer each to cross a link that carries one at a time.
type machine struct {
	threads                   int
	roundTrip, work, transfer time.Duration
}

// saturate keeps a worker's credits spent, and returns its rate once they have settled, and the latency at the end.
func (m machine) saturate() (jobsPerSecond float64, latency time.Duration) {
	const jobs = 4000
	type pending struct {
		job           messages.RemoteJob
		sentAt, dueAt time.Duration
	}
	var l Ledger[struct{}]
	l.Offer([]messages.Offer{{Threads: m.threads, RoundTrip: m.roundTrip}})
	var out []pending
	var now, halfway, linkFreeAt time.Duration
	freeAt := make([]time.Duration, m.threads)
	for job := range jobs {
		for {
			if _, found := l.Pick(func(Room) bool { return true }); !found {
				break
			}
			slices.Sort(freeAt)
			freeAt[0] = max(freeAt[0], now+m.roundTrip/2) + m.work
			linkFreeAt = max(linkFreeAt, freeAt[0]) + m.transfer
			out = append(out, pending{l.Lend(0, struct{}{}, 1, now).RemoteJob, now, linkFreeAt + m.roundTrip/2})
		}
		now, latency = out[0].dueAt, out[0].dueAt-out[0].sentAt
		l.Settle(messages.Receipt{RemoteJob: out[0].job, Work: m.work, RoundTrip: m.roundTrip}, now)
		if out = out[1:]; job == jobs/2 {
			halfway = now
		}
	}
	return jobs / 2 / (now - halfway).Seconds(), latency
}

func TestCreditsFillAWorkerAndNoMore(t *testing.T) {
	const ms = time.Millisecond
	for name, m := range map[string]machine{
		"near": {2, 0, 8 * ms, 0}, "20 ms away": {2, 20 * ms, 8 * ms, 0}, "far": {16, 150 * ms, 8 * ms, 0},
		"slow": {4, ms, 2 * time.Second, 0}, "behind a narrow link": {8, 5 * ms, 8 * ms, 40 * ms},
	} {
		most := float64(m.threads) / m.work.Seconds()
		if m.transfer > 0 {
			most = min(most, 1/m.transfer.Seconds())
		}
		longest := m.roundTrip + max(3*m.work+2*slack, m.work+time.Duration(m.threads+1)*m.transfer)
		if rate, latency := m.saturate(); rate < 0.9*most || latency > longest {
			t.Errorf("%s: %.0f jobs a second of %.0f, each out for %v of at most %v", name, rate, most, latency, longest)
		}
	}
}

func TestAnOverdueJobIsRecalledOnceAndStopsItsWorker(t *testing.T) {
	l, anyone := Ledger[string]{Patience: time.Second}, func(Room) bool { return true }
	l.Offer([]messages.Offer{{Threads: 4}})
	loan := l.Lend(0, "job", 1, 0)
	if early := l.RecallOverdue(time.Second); early != nil || l.Awaited() != 1 {
		t.Fatalf("%v was recalled early", early)
	}
	first, again := l.RecallOverdue(time.Minute), l.RecallOverdue(time.Hour)
	if _, found := l.Pick(anyone); len(first) != 1 || again != nil || found || l.Awaited() != 0 || l.RecallOldest(time.Hour, 0) != nil {
		t.Fatalf("recalled %v and then %v; the worker gets more: %v", first, again, found)
	}
	l.Settle(messages.Receipt{RemoteJob: loan.RemoteJob}, time.Hour)
	if _, found := l.Pick(anyone); !found || l.Awaited() != 0 {
		t.Error("the worker gets nothing once it has answered")
	}
}

func TestANarrowLinkCountsInWhatAJobsPartsTake(t *testing.T) {
	for latency, want := range map[time.Duration]time.Duration{30 * time.Millisecond: time.Millisecond, time.Second: 100 * time.Millisecond} {
		var l Ledger[string]
		l.Offer([]messages.Offer{{Threads: 2}})
		l.Settle(messages.Receipt{RemoteJob: l.Lend(0, "job", 10, 0).RemoteJob, Work: 10 * time.Millisecond}, latency)
		if room, _ := l.Pick(func(Room) bool { return true }); room.UnitWork != want {
			t.Errorf("after %v each part is thought to take %v; want %v", latency, room.UnitWork, want)
		}
	}
}
