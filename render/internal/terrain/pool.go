package terrain

import (
	"errors"
	"slices"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

var (
	// ErrNoRoom says that the geometry budget, or the driver's memory, is used up.
	ErrNoRoom = errors.New("no room for more geometry")
	// ErrRoomPending says that there is no room now, but that some waits only for a fence.
	ErrRoomPending = errors.New("room for geometry is waiting for a frame to finish")
)

const (
	quadBytes = 8
	// maxPages bounds the dispatches in a frame, however much is loaded. It is MAX_PAGES in cull.comp.
	maxPages     = 32
	usualPages   = 16
	minPageBytes = 1 << 20
	// maxPageBytes is the least range that Vulkan lets one binding cover.
	maxPageBytes = 128 << 20
	// MinBudgetBytes and MaxBudgetBytes bound the geometry budget.
	MinBudgetBytes, MaxBudgetBytes = minPageBytes, maxPages * maxPageBytes

	maxReserveBytes = 4 << 20

	// granuleQuads rounds sizes up, so that no gap is too small ever to be used.
	granuleQuads = 8
	// idlePageFrames keeps an empty page for a while, as streaming is likely to want it again.
	idlePageFrames = 120
)

type page struct {
	buffer         *gpu.Buffer // nil if the device does not hold it.
	arena          arena
	publishedQuads int64
	spans          int // The most that its shown meshes can list.
	// emptyAt is the serial at which it became empty, and freedAt the one after which the device has it back.
	emptyAt, freedAt rhi.Serial
}

// place is where a mesh's quads lie.
type place struct {
	page int
	extent
}

type retiredPlace struct {
	place
	after rhi.Serial
}

// pool holds quads in pages of one size. It grows by adding a page, so nothing is copied or waited for.
type pool struct {
	scope     *gpu.Scope
	pageQuads int
	pages     []page
	retired   []retiredPlace // Oldest first.

	usedQuads, retiredQuads int
	peakBytes               int64
}

func newPool(scope *gpu.Scope, budgetBytes int64) pool {
	pages := min(max(budgetBytes/minPageBytes, 1), usualPages)
	if budgetBytes > usualPages*maxPageBytes {
		pages = maxPages
	}
	pageQuads := int(budgetBytes/pages/quadBytes) / granuleQuads * granuleQuads
	return pool{scope: scope, pageQuads: pageQuads, pages: make([]page, pages)}
}

// count adds a row to its page's sums, or with a sign of -1 takes it out.
func (p *pool) count(row *record, sign int) {
	pg := &p.pages[row.page]
	pg.publishedQuads += int64(sign) * row.quads()
	pg.spans += sign * row.mostSpans()
}

func wholeGranules(quads int) int { return (quads + granuleQuads - 1) / granuleQuads * granuleQuads }

// take prefers the lowest page, so that the highest empty and can go back to the device.
func (p *pool) take(quads int) (place, error) {
	if quads == 0 {
		return place{}, nil
	}
	quads = wholeGranules(quads)
	if at, ok := p.takeBelow(len(p.pages), quads); ok {
		return at, nil
	}
	if err := p.grow(); err != nil {
		return place{}, err
	}
	return p.take(quads)
}

// takeBelow finds room in the pages that are held already, up to but not including one.
func (p *pool) takeBelow(end, quads int) (place, bool) {
	for i := range p.pages[:end] {
		if p.pages[i].buffer == nil {
			continue
		}
		if e, ok := p.pages[i].arena.take(quads); ok {
			p.usedQuads += quads
			return place{i, e}, true
		}
	}
	return place{}, false
}

// spareTop returns the highest page that holds a published mesh, if all meshes
// would fit in the pages below it with a sixteenth to spare for gaps.
func (p *pool) spareTop() (top int, ok bool) {
	held, below := 0, 0
	for i := range p.pages {
		if p.pages[i].publishedQuads > 0 {
			top, below = i, held
		}
		if p.pages[i].buffer != nil {
			held++
		}
	}
	return top, below > 0 && p.usedQuads <= below*p.pageQuads/16*15
}

func (p *pool) grow() error {
	completed := p.scope.Frame().Completed()
	i := slices.IndexFunc(p.pages, func(pg page) bool { return pg.buffer == nil && pg.freedAt <= completed })
	if i < 0 {
		if len(p.retired) > 0 || slices.ContainsFunc(p.pages, func(pg page) bool { return pg.buffer == nil }) {
			return ErrRoomPending
		}
		return ErrNoRoom
	}
	buffer, err := p.newPage(i)
	if rhi.CodeOf(err) == rhi.CodeOutOfMemory {
		return ErrNoRoom
	} else if err != nil {
		return err
	}
	p.pages[i] = page{buffer: buffer, arena: newArena(p.pageQuads)}
	p.peakBytes = max(p.peakBytes, p.heldBytes())
	return nil
}

func (p *pool) newPage(i int) (*gpu.Buffer, error) {
	pageBytes := int64(p.pageQuads) * quadBytes
	if i > 0 { // The first page holds the coarsest cover, which comes before any reserve.
		if err := p.scope.Reserve(min(pageBytes, maxReserveBytes)); err != nil {
			return nil, err
		}
	}
	return p.scope.TryBuffer(rhi.BufferDesc{Label: "quad page", SizeBytes: pageBytes})
}

// heldBytes returns the size of the pages on the device, with those that wait to be freed.
func (p *pool) heldBytes() (total int64) {
	for i := range p.pages {
		if pg := &p.pages[i]; pg.buffer != nil || pg.freedAt > p.scope.Frame().Completed() {
			total += int64(p.pageQuads) * quadBytes
		}
	}
	return total
}

// give makes places free once the frames that may draw from them have finished.
func (p *pool) give(places ...place) {
	for _, at := range places {
		if at.count > 0 {
			p.usedQuads -= at.count
			p.retiredQuads += at.count
			p.retired = append(p.retired, retiredPlace{at, p.scope.Frame().Serial()})
		}
	}
}

// giveUnused frees places that no frame has touched, at once.
func (p *pool) giveUnused(places []place) {
	for _, at := range places {
		p.usedQuads -= at.count
		p.pages[at.page].arena.give(at.extent)
		p.pages[at.page].emptyAt = p.scope.Frame().Serial()
	}
}

// collect frees a bounded number of places whose grace period is over, and idle pages.
func (p *pool) collect() {
	const mostAFrame = 2048
	f := p.scope.Frame()
	done := 0
	for ; done < min(len(p.retired), mostAFrame) && p.retired[done].after <= f.Completed(); done++ {
		at := p.retired[done].place
		p.pages[at.page].arena.give(at.extent)
		p.pages[at.page].emptyAt = f.Serial()
		p.retiredQuads -= at.count
	}
	p.retired = slices.Delete(p.retired, 0, done)
	for i := range p.pages {
		if pg := &p.pages[i]; pg.buffer != nil && pg.arena.used == 0 && f.Serial() > pg.emptyAt+idlePageFrames {
			pg.buffer.Retire()
			*pg = page{freedAt: f.Serial()}
		}
	}
}
