// Package credit decides how many jobs each remote worker may hold, and when
// one is overdue. It starts no goroutines and reads no clock.
//
// A worker's credits follow how quickly it answers. They settle where a job is back
// after the round trip and a short queue, which is just enough to keep every thread at
// work. A worker that is slow, shared or behind a narrow link thus holds few.
package credit

import (
	"slices"
	"time"

	"github.com/yonder/yonder/messages"
)

const (
	// MostJobs is the most that one worker ever holds of one ledger's jobs.
	MostJobs = 1024
	// mostThreadJobs covers a round trip of a few tenths of a second.
	mostThreadJobs = 64
	// slack is the queue that is kept at a worker beyond one job a thread, for the hitches of either machine.
	slack = 20 * time.Millisecond
	// A job is overdue once it has taken this many times as long as is usual, and the ledger's Patience too.
	overdueFactor = 4
	// smoothing is the weight of the past in each measurement.
	smoothing = 4
)

// Loan is a job that a worker holds.
type Loan[T any] struct {
	messages.RemoteJob
	Work T
	// Recalled is set once the job has been handed to another. Its credit stays spent until the receipt.
	Recalled bool

	sentAt  time.Duration
	units   int
	overdue bool
	behind  int // How many jobs the worker had with this one.
}

// account is one worker's.
type account[T any] struct {
	messages.Offer
	credits float64
	open    []*Loan[T] // Oldest first.
	overdue int        // Of those.
	// work and latency are those of a job, and unitWork that of its parts. They are zero until measured.
	work, unitWork, latency time.Duration
}

// target is the latency that the credits aim at.
func (a *account[T]) target() time.Duration { return a.RoundTrip + 2*a.work + slack }

func (a *account[T]) usual() time.Duration { return max(a.target(), a.latency) }

// Ledger holds the jobs that are out, each with its owner's T. It belongs to one goroutine.
type Ledger[T any] struct {
	// Patience is the least time after which a job is overdue.
	Patience time.Duration

	accounts []account[T]
	lastID   uint64
	awaited  int
}

// Offer takes in how the workers stand. One that has come back is measured afresh.
func (l *Ledger[T]) Offer(offers []messages.Offer) {
	l.accounts = append(l.accounts, make([]account[T], len(offers)-len(l.accounts))...)
	for i, offer := range offers {
		a := &l.accounts[i]
		if offer.Threads != a.Threads {
			a.credits, a.work, a.unitWork, a.latency = float64(2*offer.Threads), 0, 0, 0
		}
		a.Offer = offer
	}
}

// Threads counts those of the workers that take jobs.
func (l *Ledger[T]) Threads() (count int) {
	for i := range l.accounts {
		if l.accounts[i].overdue == 0 {
			count += l.accounts[i].Threads
		}
	}
	return count
}

// Awaited counts the jobs that are out, and have not been recalled.
func (l *Ledger[T]) Awaited() int { return l.awaited }

// Room describes a worker that has a credit.
type Room struct {
	Worker int
	// Idle says that it has a thread with no job.
	Idle bool
	// UnitWork is how long each part of a job takes it, with the link if that is narrow, or zero if that is not yet known.
	UnitWork time.Duration
}

// Pick returns the worker that has spent the least of its credits, among those that suit.
func (l *Ledger[T]) Pick(suits func(Room) bool) (best Room, found bool) {
	least := 1.0
	for i := range l.accounts {
		a := &l.accounts[i]
		if a.Threads == 0 || a.overdue > 0 {
			continue
		}
		if room, spent := (Room{i, len(a.open) < a.Threads, a.unitWork}), float64(len(a.open))/a.credits; spent < least && suits(room) {
			best, least, found = room, spent, true
		}
	}
	return best, found
}

// Lend spends a worker's credit on a job of so many parts.
func (l *Ledger[T]) Lend(worker int, work T, units int, now time.Duration) *Loan[T] {
	a := &l.accounts[worker]
	l.lastID++
	loan := &Loan[T]{RemoteJob: messages.RemoteJob{Worker: worker, ID: l.lastID}, Work: work, sentAt: now, units: units, behind: len(a.open) + 1}
	a.open, l.awaited = append(a.open, loan), l.awaited+1
	return loan
}

// Find returns a job that is out, or nil.
func (l *Ledger[T]) Find(job messages.RemoteJob) *Loan[T] {
	open := l.accounts[job.Worker].open
	if i := slices.IndexFunc(open, func(loan *Loan[T]) bool { return loan.ID == job.ID }); i >= 0 {
		return open[i]
	}
	return nil
}

// Settle takes back a job's credit, and learns from how long it took.
func (l *Ledger[T]) Settle(r messages.Receipt, now time.Duration) *Loan[T] {
	a, loan := &l.accounts[r.Worker], l.Find(r.RemoteJob)
	if a.open = slices.DeleteFunc(a.open, func(other *Loan[T]) bool { return other == loan }); !loan.Recalled {
		l.awaited--
	} else if loan.overdue {
		a.overdue--
	}
	if r.Lost || a.Threads == 0 {
		return loan
	}
	latency := max(now-loan.sentAt, time.Microsecond)
	a.RoundTrip, a.work, a.latency = r.RoundTrip, smooth(a.work, r.Work), smooth(a.latency, latency)
	took := r.Work
	if loan.behind <= a.Threads && latency > 2*a.target() { // The credits can fall no further, so the jobs must shrink.
		took = latency - r.RoundTrip
	}
	a.unitWork = smooth(a.unitWork, took/time.Duration(loan.units))
	// By Little's law, this many would have been answered within the target. A job that had few beside it shows no limit.
	fitting := float64(loan.behind) * float64(a.target()) / float64(latency)
	if latency < r.RoundTrip+r.Work+slack/4 { // It met no queue, and a long link would take many round trips to fill by that alone.
		fitting = max(fitting, 2*float64(loan.behind))
	}
	if latency > a.target() || fitting > a.credits {
		a.credits += (fitting - a.credits) / smoothing
	}
	a.credits = min(max(a.credits, float64(a.Threads)), float64(mostThreadJobs*a.Threads), MostJobs)
	return loan
}

func smooth(mean, sample time.Duration) time.Duration {
	if mean == 0 {
		return max(sample, 1)
	}
	return max(mean+(sample-mean)/smoothing, 1)
}

// RecallOverdue returns the jobs that have newly become overdue. Their worker gets no more until it has answered them.
func (l *Ledger[T]) RecallOverdue(now time.Duration) (recalled []*Loan[T]) {
	for i := range l.accounts {
		a := &l.accounts[i]
		for _, loan := range a.open {
			if loan.overdue || now-loan.sentAt < l.Patience+overdueFactor*a.usual() {
				continue
			}
			if loan.overdue, a.overdue = true, a.overdue+1; !loan.Recalled {
				loan.Recalled, l.awaited, recalled = true, l.awaited-1, append(recalled, loan)
			}
		}
	}
	return recalled
}

// RecallOldest returns the job that has been out longest, if that is at least age. It is for a thread here with nothing else to do.
func (l *Ledger[T]) RecallOldest(now, age time.Duration) (oldest *Loan[T]) {
	for i := range l.accounts {
		open := l.accounts[i].open
		if at := slices.IndexFunc(open, func(loan *Loan[T]) bool { return !loan.Recalled }); at >= 0 && now-open[at].sentAt >= age {
			oldest, age = open[at], now-open[at].sentAt
		}
	}
	if oldest != nil {
		oldest.Recalled, l.awaited = true, l.awaited-1
	}
	return oldest
}
