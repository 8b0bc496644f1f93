package light

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/lamps"
)

const (
	wordBytes    = 8
	farLampBytes = int64(unsafe.Sizeof(farLampData{}))
	// Pages come in sizes that are multiples of pageStepBytes.
	pageStepBytes = 2 << 10
	// The pool grows by a quarter and a step, up to maxPoolBytes, which is the least that Vulkan lets one binding cover.
	poolStepBytes, maxPoolBytes = 1 << 20, 128 << 20
)

// gridCells is the twin of gridSize in far_page.glsl.
func gridCells(level int32) int {
	if level == 0 {
		return 8 * 8 * 8
	}
	return 16 * 8 * 16
}

// farLampData is what unpackLamp in far_page.glsl reads.
type farLampData struct {
	// low, high, litLow and litHigh, each as x, y and z.
	bounds [4][3]uint16
	light  [3]uint8
	// coverage is the mean of the light's root among its sources, as a share of that at one of them.
	coverage uint8
	// glow is the area that shines, in blocks. Bit 0 is set for a lamp that is a point light when near, and bit 1 for one under a roof.
	glow uint32
}

// packLamp takes a lamp that counts from the page's origin.
func packLamp(l *world.Lamp, level int32) farLampData {
	data := farLampData{light: l.Light}
	for i, corner := range [...][3]int32{l.Min, l.Max, l.LitMin, l.LitMax} {
		for axis, blocks := range corner {
			// Places are in 512ths of a cell, from 48 cells before the chunk. A box is rounded outwards.
			steps := (int64(blocks)<<9 + int64(i&1)*(1<<level-1)) >> level
			data.bounds[i][axis] = uint16(min(max(steps+48<<9, 0), math.MaxUint16))
		}
	}
	data.coverage = pass.Unorm(coverage(l))
	if l.Glow > 1 {
		data.glow = math.Float32bits(float32(l.Count)*float32(l.Glow)/255) &^ 3
	}
	if l.Glow > 0 && !l.Window {
		data.glow |= 1
	}
	if l.LitMax[1] < l.Max[1]+lamps.ReachBlocks/2 {
		data.glow |= 2
	}
	return data
}

// coverage takes the sources to lie in a square grid over the two longest sides of their box.
func coverage(l *world.Lamp) float64 {
	if l.Count <= 1 {
		return 1
	}
	sides := [3]float64{float64(l.Max[0] - l.Min[0] - 1), float64(l.Max[1] - l.Min[1] - 1), float64(l.Max[2] - l.Min[2] - 1)}
	slices.Sort(sides[:])
	sum, others := sides[1]+sides[2], float64(l.Count-1)
	spacing := (sum + math.Sqrt(sum*sum+4*others*sides[1]*sides[2])) / (2 * others)
	// This follows the light volume: 0.63 for lamps 9 blocks apart, and falling as 1 / spacing once their pools do not meet.
	return 1 / math.Hypot(1, spacing/7.4)
}

// extent is a page's place in the pool. The zero value is none.
type extent struct{ offsetBytes, sizeBytes int64 }

// pagePool hands out the room in one buffer, which grows. The lists are a luxury, so it does without when memory is short.
type pagePool struct {
	scope     *gpu.Scope
	buffer    *gpu.Buffer
	usedBytes int64
	free      map[int64][]extent // By size.
	refused   bool
}

func (p *pagePool) reset() {
	p.buffer.Retire()
	*p = pagePool{scope: p.scope}
}

func (p *pagePool) take(sizeBytes int64) extent {
	sizeBytes = (sizeBytes + pageStepBytes - 1) / pageStepBytes * pageStepBytes
	if free := p.free[sizeBytes]; len(free) > 0 {
		p.free[sizeBytes] = free[:len(free)-1]
		return free[len(free)-1]
	}
	if p.usedBytes+sizeBytes > p.buffer.SizeBytes() && !p.grow() {
		p.refused = true
		return extent{}
	}
	p.usedBytes += sizeBytes
	return extent{p.usedBytes - sizeBytes, sizeBytes}
}

func (p *pagePool) grow() bool {
	if p.buffer.SizeBytes() == maxPoolBytes {
		return false
	}
	larger, err := p.scope.TryBuffer(rhi.BufferDesc{Label: "lamp pages", SizeBytes: min(p.buffer.SizeBytes()*5/4/poolStepBytes*poolStepBytes+poolStepBytes, maxPoolBytes)})
	if err != nil {
		return false
	}
	if p.buffer != nil {
		p.scope.Frame().Copy(larger, 0, p.buffer, 0, p.buffer.SizeBytes())
		p.buffer.Retire()
	}
	p.buffer = larger
	return true
}

func (p *pagePool) give(e extent) {
	if e == (extent{}) {
		return
	}
	if p.free == nil {
		p.free = map[int64][]extent{}
	}
	p.free[e.sizeBytes] = append(p.free[e.sizeBytes], e)
}

// directoryProbes is the twin of PROBES in far.glsl.
const directoryProbes = 12

// directoryEntry is a chunk, and above the level in tag its page plus one.
type directoryEntry struct {
	x, y, z int32
	tag     uint32
}

// directory is the hash table by which a shader finds a chunk's page.
type directory struct {
	pages   map[world.ChunkKey]uint32
	changed bool
	table   []directoryEntry
	buffer  *gpu.Buffer
}

func (d *directory) count() int { return len(d.pages) }

func (d *directory) put(key world.ChunkKey, page uint32) {
	if d.pages == nil {
		d.pages = map[world.ChunkKey]uint32{}
	}
	d.pages[key], d.changed = page, true
}

func (d *directory) remove(key world.ChunkKey) {
	if _, held := d.pages[key]; held {
		delete(d.pages, key)
		d.changed = true
	}
}

// hashKey is the twin of hash in frame.glsl, as findPage calls it.
func hashKey(key world.ChunkKey) uint32 {
	h := uint32(key.X)*0x8da6b343 ^ uint32(key.Y<<4|key.Level)*0xd8163841 ^ uint32(key.Z)*0xcb1ab31f
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return h ^ h>>15
}

func (d *directory) upload(scope *gpu.Scope) (binding gpu.Binding, mask uint32) {
	if d.changed {
		// The table is at most a quarter full, so a run of probes that is too long is rare, and one more doubling ends it.
		const doublings = 3
		for size, i := 4<<bits.Len(uint(len(d.pages))), 0; !d.fill(size<<i) && i < doublings; {
			i++
		}
		data := rhi.SliceBytes(d.table)
		scope.FitBuffer(&d.buffer, "lamp directory", max(d.buffer.SizeBytes(), int64(len(data))))
		scope.Frame().Write(d.buffer, 0, data)
		d.changed = false
	}
	return d.buffer.Whole(), uint32(len(d.table) - 1)
}

// fill reports whether every page found a place.
func (d *directory) fill(size int) bool {
	d.table = append(d.table[:0], make([]directoryEntry, size)...)
	placed := 0
	for key, page := range d.pages {
		for probe := range uint32(directoryProbes) {
			if entry := &d.table[(hashKey(key)+probe)&uint32(size-1)]; entry.tag == 0 {
				*entry, placed = directoryEntry{key.X, key.Y, key.Z, (page+1)<<4 | uint32(key.Level)}, placed+1
				break
			}
		}
	}
	return placed == len(d.pages)
}
