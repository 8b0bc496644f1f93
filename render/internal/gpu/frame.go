package gpu

import (
	"cmp"
	"math"
	"time"

	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/rhi"
)

// FramesInFlight is how many submissions may be unfinished while the next is recorded.
const FramesInFlight = 2

// Frame records one submission after another. In a steady state it allocates nothing.
type Frame struct {
	scope    *Scope
	commands rhi.Commands
	epoch    uint64
	uses     []use
	raw      []rhi.Binding
	refusal  *receipt.Error
	trying   bool

	ring          ring
	staging       *Buffer
	stagingMemory []byte
	constants     *Buffer
	constantsUsed int64

	completed rhi.Serial
	waited    time.Duration
	patience  time.Duration
	timer     timer
}

func (f *Frame) open(s *Scope, stagingBytes int64) {
	f.scope, f.ring.capacity = s, alignUp(stagingBytes, stagingAlignBytes)
	f.staging = s.buffer(rhi.BufferDesc{Label: "staging ring", SizeBytes: f.ring.capacity, Memory: rhi.MemoryUpload})
	f.stagingMemory = f.staging.Mapped()
	f.constants = s.Buffer("frame constants", constantsBytes)
	f.begin()
}

func (f *Frame) begin() {
	f.commands.Reset()
	f.constantsUsed = 0
	f.barrier()
	f.timer.begin(f.Serial())
	f.Pass("upload")
}

// Scope returns the scope that the frame records for.
func (f *Frame) Scope() *Scope { return f.scope }

// Serial returns the serial that the frame will have when it is submitted.
func (f *Frame) Serial() rhi.Serial { return f.scope.device.Submitted() + 1 }

// Completed returns the last serial that is known to have finished.
func (f *Frame) Completed() rhi.Serial { return f.completed }

// Waited returns how long the last Submit waited for an earlier frame.
func (f *Frame) Waited() time.Duration { return f.waited }

// Submit hands the frame to the device and starts the next. An error with
// rhi.CodeSurfaceLost is not sticky: all but the present was submitted.
func (f *Frame) Submit() error {
	defer f.begin()
	s := f.scope
	if f.Behind() {
		_ = f.waitFor(f.due(), forever) // A failure is sticky.
	}
	if s.err != nil {
		return s.err
	}
	f.timer.mark(&f.commands, "")
	serial, err := s.device.Submit(&f.commands)
	if err != nil && rhi.CodeOf(err) != rhi.CodeSurfaceLost {
		s.Fail(err)
		return err
	}
	f.ring.submitted(serial)
	return cmp.Or(f.CatchUp(cmp.Or(f.patience, forever)), err)
}

const forever = time.Duration(math.MaxInt64)

// SetPatience bounds how long Submit waits for an earlier frame. The frame is then Behind.
func (f *Frame) SetPatience(patience time.Duration) { f.patience = patience }

// due returns the submission that must have finished before another picture is recorded.
func (f *Frame) due() rhi.Serial {
	return max(f.scope.device.Submitted(), FramesInFlight) - FramesInFlight
}

// Behind reports whether too many frames are in flight. Until CatchUp has succeeded only uploads may be recorded.
func (f *Frame) Behind() bool { return f.completed < f.due() }

// CatchUp waits, for about patience at most, until the frame is not Behind.
func (f *Frame) CatchUp(patience time.Duration) error {
	f.timer.finished = f.timer.finished[:0]
	start := time.Now()
	err := f.waitFor(f.due(), patience)
	f.waited = time.Since(start)
	return err
}

// Finish waits on the fence of the last submission.
func (f *Frame) Finish() error { return f.waitFor(f.scope.device.Submitted(), forever) }

func (f *Frame) waitFor(serial rhi.Serial, patience time.Duration) error {
	s := f.scope
	if serial > f.completed {
		_, err := s.device.WaitFor(serial, patience)
		s.Fail(err)
	}
	completed := s.device.Completed()
	if s.Fail(s.device.Err()); s.err != nil {
		return s.err
	}
	for f.completed < completed {
		f.completed++
		f.timer.collect(s.device, f.completed)
	}
	f.ring.release(completed)
	s.collect(completed)
	return nil
}

// Grid is a number of workgroups along x, y and z.
type Grid [3]int

// Cover returns the grid of groups of one size that covers an area.
func Cover(width, height, groupWidth, groupHeight int) Grid {
	return Grid{(width + groupWidth - 1) / groupWidth, (height + groupHeight - 1) / groupHeight, 1}
}

// Dispatch runs a compute pipeline. The bindings go by binding number.
func (f *Frame) Dispatch(p *Pipeline, grid Grid, push []byte, bindings ...Binding) {
	f.uses = appendUses(f.uses[:0], p, bindings)
	f.order(f.uses...)
	if f.bind(p, push, bindings) {
		f.commands.Dispatch(grid[0], grid[1], grid[2])
	}
}

// DispatchIndirect is Dispatch with the grid read from a buffer.
func (f *Frame) DispatchIndirect(p *Pipeline, grid *Buffer, offsetBytes int64, push []byte, bindings ...Binding) {
	f.uses = append(appendUses(f.uses[:0], p, bindings), use{&grid.usage, reads})
	f.order(f.uses...)
	if f.bind(p, push, bindings) {
		f.commands.DispatchIndirect(grid.handle, offsetBytes)
	}
}

// bind reports whether the pipeline is ready to run.
func (f *Frame) bind(p *Pipeline, push []byte, bindings []Binding) bool {
	if !f.admit(p, push, bindings) || !p.built && f.scope.Prepare() != nil {
		return false
	}
	f.raw = f.raw[:0]
	// The compiler drops bindings that a shader does not use, and the last may be among them.
	for _, b := range bindings[:min(len(bindings), len(p.desc.Bindings))] {
		f.raw = append(f.raw, b.raw)
	}
	f.commands.Bind(p.handle, f.raw...)
	f.commands.Push(push)
	return true
}

// Fill repeats a word over a range of a buffer. A size of zero reaches to the end.
func (f *Frame) Fill(dst *Buffer, offsetBytes, sizeBytes int64, word uint32) {
	f.order(use{&dst.usage, writes})
	f.commands.FillBuffer(dst.handle, offsetBytes, sizeBytes, word)
}

// Copy copies between two buffers.
func (f *Frame) Copy(dst *Buffer, dstOffsetBytes int64, src *Buffer, srcOffsetBytes, sizeBytes int64) {
	f.order(use{&dst.usage, writes}, use{&src.usage, reads})
	f.commands.CopyBuffer(dst.handle, dstOffsetBytes, src.handle, srcOffsetBytes, sizeBytes)
}

// CopyApart is to Copy what WriteApart is to Write.
func (f *Frame) CopyApart(dst *Buffer, dstOffsetBytes int64, src *Buffer, srcOffsetBytes, sizeBytes int64) {
	f.order(use{&dst.usage, shares}, use{&src.usage, reads})
	f.commands.CopyBuffer(dst.handle, dstOffsetBytes, src.handle, srcOffsetBytes, sizeBytes)
}

// Clear sets every texel of a texture.
func (f *Frame) Clear(t *Texture, value [4]float32) {
	f.order(use{&t.usage, writes})
	f.commands.ClearTexture(t.handle, value)
}

// Present shows an RGBA8 texture in the window.
func (f *Frame) Present(t *Texture) {
	f.order(use{&t.usage, reads})
	f.commands.Present(t.handle)
}
