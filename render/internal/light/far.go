package light

import (
	"cmp"
	"iter"
	"slices"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/lamps"
)

const (
	// lampsPerPage bounds the lamps that light one chunk. More are merged.
	lampsPerPage = 1024
	// A frame lists lamps for about this many pairs of a lamp and a cell, on a GPU and in software.
	pairsPerFrame, softwarePairsPerFrame = 16 << 20, 1 << 20
	pagesPerFrame                        = 192
)

// litChunk is a chunk that is drawn, or might be, within the reach of some lamps.
type litChunk struct {
	sources []world.ChunkKey
	page    extent
}

// FarLamps lights the land beyond the light volume, at every level. Each drawn chunk that lamps
// reach has a page on the device: those lamps, and for each cell of a grid the four that count most there.
type FarLamps struct {
	*pass.Context
	terrain *terrain.Terrain
	list    *gpu.Pipeline
	pages   pagePool

	sources map[world.ChunkKey][]world.Lamp // Of the chunks that are drawn.
	lit     map[world.ChunkKey]*litChunk
	stale   map[world.ChunkKey]struct{}

	directory directory
	queue     []rankedChunk
	gathered  []world.Lamp
	packed    []farLampData
	jobs      []pageJob
}

type rankedChunk struct {
	key  world.ChunkKey
	rank float64
}

// pageJob is the twin of Job in far_lists.comp.
type pageJob struct{ page, level, lampCount uint32 }

// NewFarLamps takes no memory until there is a lamp.
func NewFarLamps(ctx *pass.Context, land *terrain.Terrain) *FarLamps {
	return &FarLamps{
		Context: ctx, terrain: land, list: ctx.Scope.Compute("light/far_lists.comp"), pages: pagePool{scope: ctx.Scope},
		sources: map[world.ChunkKey][]world.Lamp{}, lit: map[world.ChunkKey]*litChunk{}, stale: map[world.ChunkKey]struct{}{},
	}
}

// ChunkChanged follows a chunk being published, shown, hidden or released.
func (f *FarLamps) ChunkChanged(key world.ChunkKey) {
	now, drawn := f.terrain.Lamps(key)
	if c := f.lit[key]; c != nil && drawn != (c.page != extent{}) {
		f.stale[key] = struct{}{}
	}
	before := f.sources[key]
	if slices.Equal(before, now) {
		return
	}
	for near := range reached(key, before) {
		f.lit[near].sources = slices.DeleteFunc(f.lit[near].sources, func(k world.ChunkKey) bool { return k == key })
		f.stale[near] = struct{}{}
	}
	for near := range reached(key, now) {
		if f.lit[near] == nil {
			f.lit[near] = &litChunk{}
		}
		f.lit[near].sources, f.stale[near] = append(f.lit[near].sources, key), struct{}{}
	}
	if f.sources[key] = now; len(now) == 0 {
		delete(f.sources, key)
	}
}

// reached yields the chunks that some lamps may light: the lamps' own, and those that can be drawn beside it.
func reached(key world.ChunkKey, sources []world.Lamp) iter.Seq[world.ChunkKey] {
	return func(yield func(world.ChunkKey) bool) {
		if len(sources) == 0 {
			return
		}
		span := key.SpanBlocks()
		low, high := [3]int32{span, span, span}, [3]int32{}
		for _, l := range sources {
			for axis := range low {
				low[axis], high[axis] = max(min(low[axis], l.LitMin[axis]-1), -span), min(max(high[axis], l.LitMax[axis]), 2*span-1)
			}
		}
		corner := func(at [3]int32, level int32) world.ChunkKey {
			return key.Origin().Add(world.Pos{X: at[0], Y: at[1], Z: at[2]}).Chunk(int(level))
		}
		for level := max(key.Level-1, 0); level <= min(key.Level+1, world.MaxLevel); level++ {
			from, to := corner(low, level), corner(high, level)
			across, deep := to.X-from.X+1, to.Z-from.Z+1
			for i := range max(across, 0) * max(deep, 0) * (to.Y - from.Y + 1) {
				near := world.ChunkKey{X: from.X + i%across, Y: from.Y + i/across/deep, Z: from.Z + i/across%deep, Level: level}
				if (level == key.Level || near != key.Parent() && near.Parent() != key) && !yield(near) {
					return
				}
			}
		}
	}
}

// Update brings the nearest stale pages up to date, or with atOnce all, and describes them to the
// shaders. It reports whether some chunks are unlit for want of room.
func (f *FarLamps) Update(d *pass.FrameData, eye world.Point, on, atOnce bool) (crowded bool) {
	if atOnce && f.pages.refused {
		f.restart()
	}
	if len(f.stale) > 0 {
		f.rebuild(eye, on, atOnce)
	}
	f.Slots[pass.SlotLampPages], f.Slots[pass.SlotLampDirectory] = f.BlankBuffer, f.BlankBuffer
	if on && f.directory.count() > 0 {
		f.Slots[pass.SlotLampPages] = f.pages.buffer.Whole()
		f.Slots[pass.SlotLampDirectory], d.LampDirectoryMask = f.directory.upload(f.Scope)
		d.Switches |= pass.FarLamps
	}
	return f.pages.refused
}

// restart frees every page, so that which of them fit does not depend on the order in which chunks came.
func (f *FarLamps) restart() {
	for key, c := range f.lit {
		f.stale[key], c.page = struct{}{}, extent{}
		f.directory.remove(key)
	}
	f.pages.reset()
}

// rebuild only frees pages unless on is set, and leaves the others stale.
func (f *FarLamps) rebuild(eye world.Point, on, all bool) {
	f.queue = f.queue[:0]
	for key := range f.stale {
		c := f.lit[key]
		if _, drawn := f.terrain.Lamps(key); drawn && len(c.sources) > 0 {
			f.queue = append(f.queue, rankedChunk{key, c.rank(key, eye)})
			continue
		}
		if f.free(key, c); len(c.sources) == 0 {
			delete(f.lit, key)
		}
		delete(f.stale, key)
	}
	slices.SortFunc(f.queue, func(a, b rankedChunk) int {
		if a.rank != b.rank {
			return cmp.Compare(a.rank, b.rank)
		}
		return compareKeys(a.key, b.key)
	})
	pairs := pairsPerFrame
	if f.Scope.Device().Adapter().Kind == rhi.AdapterSoftware {
		pairs = softwarePairsPerFrame
	}
	for i := 0; on && i < len(f.queue) && (all || pairs > 0 && i < pagesPerFrame); i++ {
		pairs -= f.writePage(f.queue[i].key)
		delete(f.stale, f.queue[i].key)
	}
	if f.listLamps(); f.directory.count() == 0 {
		f.pages.reset()
	}
}

// rank puts what is dark for want of a page before what is only out of date.
func (c *litChunk) rank(key world.ChunkKey, eye world.Point) float64 {
	half := key.SpanBlocks() / 2
	cells := world.Point{Block: key.Origin().Add(world.Pos{X: half, Y: half, Z: half})}.Sub(eye).Len() / float64(key.CellBlocks())
	if c.page != (extent{}) && cells > 3*world.ChunkSize {
		return cells + 1e9
	}
	return cells
}

func compareKeys(a, b world.ChunkKey) int {
	return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y), cmp.Compare(a.Z, b.Z))
}

func (f *FarLamps) free(key world.ChunkKey, c *litChunk) {
	f.pages.give(c.page)
	c.page = extent{}
	f.directory.remove(key)
}

// writePage uploads the lamps that reach a chunk, and returns the work that listing them will take.
func (f *FarLamps) writePage(key world.ChunkKey) (pairs int) {
	c := f.lit[key]
	f.free(key, c)
	f.packed = f.packed[:0]
	for _, l := range f.gather(key, c) {
		f.packed = append(f.packed, packLamp(&l, key.Level))
	}
	if len(f.packed) == 0 {
		return 0
	}
	cells := gridCells(key.Level)
	if c.page = f.pages.take(int64(cells)*wordBytes + int64(len(f.packed))*farLampBytes); c.page == (extent{}) {
		return 0
	}
	f.Frame().Pass("far-lamps")
	f.Frame().WriteApart(f.pages.buffer, c.page.offsetBytes+int64(cells)*wordBytes, rhi.SliceBytes(f.packed))
	page := uint32(c.page.offsetBytes / wordBytes)
	f.directory.put(key, page)
	f.jobs = append(f.jobs, pageJob{page, uint32(key.Level), uint32(len(f.packed))})
	return cells * len(f.packed)
}

// gather returns the lamps that reach a chunk, from its origin, in an order that depends on them alone.
func (f *FarLamps) gather(key world.ChunkKey, c *litChunk) []world.Lamp {
	slices.SortFunc(c.sources, compareKeys)
	all, origin, span := f.gathered[:0], key.Origin(), key.SpanBlocks()
	for _, source := range c.sources {
		from := source.Origin()
		for _, l := range f.sources[source] {
			l = lamps.Moved(l, [3]int32{from.X - origin.X, from.Y - origin.Y, from.Z - origin.Z})
			if slices.Min(l.LitMax[:]) >= 0 && slices.Max(l.LitMin[:]) <= span {
				if source.Level == 0 && l.Glow > 0 {
					l.Glow = 1 // Its own block is drawn.
				}
				all = append(all, l)
			}
		}
	}
	f.gathered = all
	// A coarse chunk repeats the lowest lamps of the one above it.
	place := func(a, b world.Lamp) int {
		return cmp.Or(slices.Compare(a.Min[:], b.Min[:]), slices.Compare(a.Max[:], b.Max[:]))
	}
	slices.SortStableFunc(all, place)
	return lamps.Fit(slices.CompactFunc(all, func(a, b world.Lamp) bool { return place(a, b) == 0 && a.Light == b.Light }), lampsPerPage)
}

func (f *FarLamps) listLamps() {
	if len(f.jobs) == 0 {
		return
	}
	grid := gpu.Grid{gridCells(1) / 64, len(f.jobs), 1}
	f.Frame().Dispatch(f.list, grid, nil, f.Frame().Constants(rhi.SliceBytes(f.jobs)), f.pages.buffer.Whole())
	f.jobs = f.jobs[:0]
}
