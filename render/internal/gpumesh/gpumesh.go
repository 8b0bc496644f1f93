// Package gpumesh meshes chunks in compute, from the sources that mesh.Pack
// makes. A source comes up twice. The first time its quads are counted, and the
// counts are read back with no wait. The second time they are written straight
// into the room that was reserved by those counts. Nothing is kept on the
// device in between, so a chunk can be given up, or the device lost, at any point.
package gpumesh

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
)

const (
	// MaxQuads is the most in one chunk's mesh. A larger one overflows, as the few
	// workgroups that write it would hold up the frame.
	MaxQuads = 1 << 14
	// MaxCounts is the most sources that one frame counts. The rest overflow.
	MaxCounts = 512

	wordBytes = 8
	ringWords = 32 * mesh.MaxSourceWords
	// placeWords precede a source, and say where in the page each group starts.
	placeWords = (world.GroupCount + 1) / 2
	countedBit = 1 << 31
	writingBit = 1 << 31
)

// groupCount is what greedy.comp reports of one group.
type groupCount struct {
	quads uint32    // With countedBit.
	used  [3]uint32 // A bit for each x, y and z that has a face.
}

type chunkCount [world.GroupCount]groupCount

// HoldsGlass reports whether a source has a translucent block.
func HoldsGlass(source []uint64) bool { return source[3]>>32 != 0 }

// Place is where a counted mesh's quads go.
type Place struct {
	Page      *gpu.Buffer
	FirstQuad int
}

// Count is the outcome for one uncounted mesh. Sized is nil if it overflowed.
type Count struct{ Packed, Sized *world.Mesh }

// Mesher is the compute mesher of one device scope. Its zero value takes no
// memory and compiles nothing until a source arrives.
type Mesher struct {
	pipeline *gpu.Pipeline
	ring     *gpu.Buffer
	ringUsed int
	counts   *gpu.Buffer
	readback *gpu.Readback

	// The source that is arriving, where it lies in the ring, and how much of it has come.
	arriving            *world.Mesh
	arrivingAt, arrived int

	waiting  []batch       // Whole sources that are yet to be dispatched.
	counting []*world.Mesh // This frame's, in the order of their counts.
	inFlight []frameCounts
	finished []Count
}

// batch is the sources of one dispatch.
type batch struct {
	page *gpu.Buffer // nil to count.
	jobs []uint32    // Where each source lies, with writingBit if there is a page.
}

type frameCounts struct {
	serial rhi.Serial
	meshes []*world.Mesh
}

func (m *Mesher) open(scope *gpu.Scope) {
	const countsBytes = MaxCounts * int64(unsafe.Sizeof(chunkCount{}))
	m.pipeline = scope.Compute("gpumesh/greedy.comp").Holds(0, wordBytes).Holds(2, wordBytes)
	m.ring = scope.Buffer("mesh sources", ringWords*wordBytes)
	m.counts = scope.Buffer("mesh counts", countsBytes)
	m.readback = scope.Readback("mesh counts", countsBytes)
}

// Upload copies the next words of a mesh's source to the device. Once all have
// come, the frame counts an uncounted mesh, and writes a counted one to its place.
func (m *Mesher) Upload(f *gpu.Frame, packed *world.Mesh, firstWord, wordCount int, to Place) {
	if m.ring == nil {
		m.open(f.Scope())
	}
	if m.arriving != packed || firstWord < m.arrived {
		m.begin(f, packed)
	}
	end := firstWord + wordCount
	f.WriteApart(m.ring, int64(m.arrivingAt+m.arrived)*wordBytes, rhi.SliceBytes(packed.Source[m.arrived:end]))
	if m.arrived = end; end < len(packed.Source) {
		return
	}
	m.arriving = nil
	switch {
	case !packed.Uncounted():
		m.writePlace(f, packed, to.FirstQuad)
		m.enqueue(to.Page)
	case len(m.counting) < MaxCounts:
		m.counting = append(m.counting, packed)
		m.enqueue(nil)
	default:
		m.finished = append(m.finished, Count{Packed: packed})
	}
}

// begin finds room in the ring. Whatever it will overwrite is dispatched first.
func (m *Mesher) begin(f *gpu.Frame, packed *world.Mesh) {
	if m.ringUsed+placeWords+len(packed.Source) > ringWords {
		m.dispatch(f)
		m.ringUsed = 0
	}
	m.arriving, m.arrivingAt, m.arrived = packed, m.ringUsed+placeWords, 0
	m.ringUsed = m.arrivingAt + len(packed.Source)
}

func (m *Mesher) writePlace(f *gpu.Frame, sized *world.Mesh, firstQuad int) {
	starts := [2 * placeWords]uint32{uint32(firstQuad)}
	for group, end := range sized.Ends {
		starts[group+1] = starts[0] + end
	}
	f.WriteApart(m.ring, int64(m.arrivingAt-placeWords)*wordBytes, rhi.Bytes(&starts))
}

func (m *Mesher) enqueue(page *gpu.Buffer) {
	i := slices.IndexFunc(m.waiting, func(b batch) bool { return b.page == page })
	if i < 0 {
		i, m.waiting = len(m.waiting), append(m.waiting, batch{page: page})
	}
	job := uint32(m.arrivingAt)
	if page != nil {
		job |= writingBit
	}
	m.waiting[i].jobs = append(m.waiting[i].jobs, job)
}

func (m *Mesher) dispatch(f *gpu.Frame) {
	if len(m.waiting) == 0 {
		return
	}
	f.Pass("mesh")
	for _, b := range m.waiting {
		run := func(output *gpu.Buffer, firstCount uint32) {
			f.Dispatch(m.pipeline, gpu.Grid{world.GroupCount, len(b.jobs), 1}, rhi.Bytes(&firstCount),
				m.ring.Whole(), f.Constants(rhi.SliceBytes(b.jobs)), output.Whole().Shared())
		}
		if b.page != nil {
			run(b.page, 0)
		} else if f.Try(func() { run(m.counts, uint32(len(m.counting)-len(b.jobs))) }) != nil {
			f.Fill(m.counts, 0, 0, 0) // A refused pipeline counts nothing, so every chunk overflows.
		}
	}
	f.Pass("upload")
	m.waiting = slices.Delete(m.waiting, 0, len(m.waiting))
}

// Flush dispatches what has arrived. It comes once a frame, before any drawing.
func (m *Mesher) Flush(f *gpu.Frame) {
	m.collect(f)
	m.dispatch(f)
	if len(m.counting) > 0 {
		m.readback.Request(f, m.counts)
		m.inFlight, m.counting = append(m.inFlight, frameCounts{f.Serial(), m.counting}), nil
	}
}

// Counts returns the outcomes that have come back since the last call.
func (m *Mesher) Counts(f *gpu.Frame) (counts []Count) {
	m.collect(f)
	counts, m.finished = m.finished, nil
	return counts
}

func (m *Mesher) collect(f *gpu.Frame) {
	for len(m.inFlight) > 0 && m.inFlight[0].serial <= f.Completed() {
		data := m.readback.At(m.inFlight[0].serial)
		for _, packed := range m.inFlight[0].meshes {
			var count chunkCount
			data = data[copy(rhi.Bytes(&count), data):]
			m.finished = append(m.finished, Count{packed, count.size(packed)})
		}
		m.inFlight = slices.Delete(m.inFlight, 0, 1)
	}
}

// size returns the mesh with all but its quads filled in. It returns nil if there
// are too many, or if the device ran no shader, as the null backend does not.
func (c *chunkCount) size(packed *world.Mesh) *world.Mesh {
	sized := &world.Mesh{Source: packed.Source, Lamps: packed.Lamps}
	var total uint32
	var used [3]uint32
	for group := range world.Group(world.GroupCount) {
		total += c[group].quads &^ countedBit
		if c[group].quads&countedBit == 0 || total > MaxQuads {
			return nil
		}
		sized.Ends[group] = total
		for axis := 0; axis < 3 && group < world.CapGroup(0); axis++ {
			used[axis] |= c[group].used[axis]
		}
	}
	for side := range world.Face(world.SideCount) {
		if c[world.PlugGroup(side)].quads != countedBit {
			sized.Open = sized.Open.With(side)
		}
	}
	for axis, cells := range used {
		sized.Min[axis], sized.Max[axis] = uint8(bits.TrailingZeros32(cells)%world.ChunkSize), uint8(bits.Len32(cells))
	}
	return sized
}
