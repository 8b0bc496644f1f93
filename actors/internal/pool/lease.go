package pool

import (
	"slices"
	"sync"
	"time"

	"github.com/yonder/yonder/actors/internal/credit"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
)

// reminderInterval is how often Offers comes while jobs are out.
const reminderInterval = 25 * time.Millisecond

// Lease is one actor's use of a pool. That actor gets an Offers when a worker
// changes, and exactly one Receipt for each job. Any goroutine may use it.
type Lease struct {
	pool *Pool
	// names makes the senders that the trace shows. It belongs to no viewer, as the workers do not.
	names   *system.Group
	outside *system.Address

	// The mutex guards the one credit for Offers, which links and a timer spend, and the end of the lease.
	mu                    sync.Mutex
	owner                 *system.Address // Nil before Start and after Close.
	offers                []messages.Offer
	posted, due, reminded bool
	reminder              *time.Timer
}

// NewLease returns a lease for an actor of a system.
func (p *Pool) NewLease(s *system.System) *Lease {
	names := s.NewGroup(1)
	return &Lease{pool: p, names: names, outside: names.Outside("pool"), offers: make([]messages.Offer, len(p.workers))}
}

// Credits bounds what a lease, which may be nil, sends to its owner.
func (l *Lease) Credits() []system.Credit {
	if l == nil {
		return nil
	}
	return []system.Credit{
		system.CreditFor("remote jobs", credit.MostJobs*len(l.offers), &messages.Made{}, &messages.TileReturned{}),
		system.CreditFor("offers", 1, &messages.Offers{}),
	}
}

// Start sends the owner its first Offers.
func (l *Lease) Start(owner *system.Address) {
	l.pool.changeLeases(func(all []*Lease) []*Lease { return append(all, l) })
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, w := range l.pool.workers {
		l.offers[i] = w.state.Get().offer
	}
	l.owner = owner
	l.postOffers()
}

// Close returns once nothing more will be sent to the owner. It does nothing to a nil lease.
func (l *Lease) Close() {
	if l == nil {
		return
	}
	l.pool.changeLeases(func(all []*Lease) []*Lease {
		return slices.DeleteFunc(all, func(other *Lease) bool { return other == l })
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.owner = nil; l.reminder != nil {
		l.reminder.Stop()
	}
}

func (p *Pool) changeLeases(change func([]*Lease) []*Lease) {
	p.changing.Lock()
	defer p.changing.Unlock()
	changed := change(slices.Clone(p.leases.Get()))
	p.leases.Set(&changed)
}

// Handled must follow each of the owner's messages. With awaiting set, an Offers comes soon.
func (l *Lease) Handled(m messages.Message, awaiting bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, isOffers := m.(*messages.Offers); isOffers {
		if l.posted = false; l.due {
			l.postOffers()
		}
	}
	if awaiting && !l.reminded && l.owner != nil {
		l.reminded, l.reminder = true, time.AfterFunc(reminderInterval, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.reminded = false
			l.postOffers()
		})
	}
}

func (l *Lease) postOffers() {
	if l.due = l.posted; !l.posted && l.owner != nil {
		l.posted = true
		l.outside.Post(l.owner, &messages.Offers{Workers: slices.Clone(l.offers)})
	}
}

func (l *Lease) offer(worker int, offer messages.Offer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	changed := l.offers[worker].Threads != offer.Threads
	if l.offers[worker] = offer; changed {
		l.postOffers()
	}
}

// deliver posts in the name of a track of the trace.
func (l *Lease) deliver(track string, m messages.Message) {
	from := l.outside
	if track != "" {
		from = l.names.Outside(track)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.owner != nil {
		from.Post(l.owner, m)
	}
}

// Make sends chunks to their worker, in the name of an actor.
func (l *Lease) Make(from *system.Address, terrain world.TerrainID, m *messages.Make) {
	l.send(&job{RemoteJob: m.RemoteJob, from: from.Name(), chunks: m.Jobs},
		&wire.Job{Work: &wire.Job_Chunks{Chunks: wire.ChunkJobsOf(terrain, m.Jobs)}})
}

// Build sends a tile of so many chunks to a worker, in the name of an actor.
func (l *Lease) Build(from *system.Address, name messages.RemoteJob, tile *anvil.Detached, chunks int, dimension string) {
	l.send(&job{RemoteJob: name, from: from.Name(), tile: &sentTile{tile.X, tile.Z, tile.File, chunks}},
		&wire.Job{Work: &wire.Job_Tile{Tile: wire.TileJobOf(tile, dimension)}})
}

func (l *Lease) send(j *job, form *wire.Job) {
	j.lease, j.form, j.sentAt, form.Blocks = l, form, l.pool.node.Now(), world.TableID()
	l.pool.node.Root.Send(l.pool.workers[j.Worker].link, j)
}

// Count notes chunks of a worker's that were used, and ones that were taken back from it.
func (l *Lease) Count(worker, used, retried int) {
	w := l.pool.workers[worker]
	w.chunks.Add(int64(used))
	w.retried.Add(int64(retried))
}

func (l *Lease) recorder() *trace.Recorder { return l.names.Recorder() }
