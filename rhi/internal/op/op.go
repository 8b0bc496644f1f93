// Package op is the form in which package rhi hands checked work to a backend.
// The structs hold no Go pointers, so a whole list crosses into C in one call.
package op

import "time"

// Object names a resource. It holds a handle while a list is recorded, and the
// backend's own name for the resource by the time a backend sees it.
type Object uint64

// Kind says what a Command does and which of its fields count.
type Kind uint32

// Each comment gives the meaning of Objects; Bytes; Args.
const (
	Barrier          Kind = iota
	CopyBuffer            // destination, source; their offsets, size
	FillBuffer            // buffer; offset, unused, size; word
	CopyToTexture         // texture, buffer; unused, offset, size; mip, x, y, z, width, height, depth
	CopyFromTexture       // as CopyToTexture
	ClearTexture          // texture; ; four channels' bits
	Bind                  // pipeline; ; first binding, count
	Push                  // ; ; offset in List.Push, size
	Dispatch              // ; ; x, y, z
	DispatchIndirect      // buffer; offset
	BeginPass             // colour, depth; ; width, height, clear colour?, clear depth?, four channels' bits, depth's bits
	EndPass
	Scissor             // ; ; x, y, width, height
	VertexBuffer        // buffer; offset
	IndexBuffer         // buffer; offset; bytes an index
	Draw                // ; ; vertices, instances, first vertex, first instance
	DrawIndexed         // ; ; indices, instances, first index, vertex offset, first instance
	DrawIndirect        // arguments, count or none; their offsets, size of the arguments; most draws
	DrawIndexedIndirect // as DrawIndirect
	Timestamp           // ; ; index
	Present             // texture
)

// Command is one step of a List.
type Command struct {
	Objects [2]Object
	Bytes   [3]int64
	Kind    Kind
	Args    [9]uint32
}

// AllMips in Binding.Mip selects every mip level.
const AllMips = -1

// Binding is a buffer range, or a texture with an optional sampler.
type Binding struct {
	Buffer, Texture, Sampler Object
	OffsetBytes, SizeBytes   int64
	Mip                      int64
}

// List is one submission.
type List struct {
	Commands   []Command
	Bindings   []Binding
	Push       []byte
	Timestamps int
}

// MaxInFlight is the number of submissions that may be unfinished at once.
const MaxInFlight = 8

// WaitSlice is about the longest that a backend waits for a submission in one call.
const WaitSlice = 10 * time.Millisecond
