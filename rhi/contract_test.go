package rhi_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/yonder/yonder/rhi"
)

const (
	red   uint32 = 0xff0000ff
	green uint32 = 0xff00ff00
	blue  uint32 = 0xffff0000
)

func TestCopiesAndFills(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		private, readback := r.buffer(16, rhi.MemoryDevice), r.buffer(16, rhi.MemoryReadback)
		if r.dev.Mapped(private) != nil || len(r.dev.Mapped(readback)) != 16 {
			r.Error("only upload and readback memory is mapped")
		}
		r.FillBuffer(private, 0, 0, 9)
		r.Barrier()
		r.CopyBuffer(private, 4, upload[uint32](r, 1, 2, 3), 4, 8)
		r.CopyBuffer(private, 16, readback, 0, 0)
		r.Barrier()
		r.CopyBuffer(readback, 0, private, 0, 16)
		expect[uint32](r, readback, 9, 2, 3, 9)
		if want := (rhi.DeviceStats{Resources: 3, BufferBytes: 16, MappedBytes: 28}); r.dev.Stats() != want {
			r.Errorf("stats are %+v, want %+v", r.dev.Stats(), want)
		}
	})
}

func TestComputeWithConstantsGapsAndIndirectGrids(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		scale, source := r.pipeline(scaleDesc()), upload[uint32](r, 1, 2, 3, 4, 5, 6, 7, 8)
		result := r.buffer(32, rhi.MemoryReadback)
		r.Bind(scale, source.Whole(), rhi.Binding{}, result.Whole())
		r.Push(rhi.Bytes(new(uint32(1))))
		r.DispatchIndirect(upload[uint32](r, 0, 2, 1, 1), 4)
		r.Barrier()
		r.Push(rhi.Bytes(new(uint32(2))))
		r.Dispatch(1, 1, 1)
		expect[uint32](r, result, 12, 22, 32, 42, 51, 61, 71, 81)
	})
}

func TestArraysVolumesAndMips(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		layers := r.texture(rhi.TextureDesc{Kind: rhi.Texture2DArray, Format: rhi.RGBA8, Width: 4, Height: 2, Depth: 2, Mips: 2})
		volume := r.texture(rhi.TextureDesc{Kind: rhi.Texture3D, Format: rhi.RGBA8, Width: 2, Height: 1, Depth: 2, Usage: rhi.UsageStorage})
		r.ClearTexture(layers, [4]float32{0, 0, 1, 1})
		r.Barrier()
		r.CopyToTexture(layers, rhi.Region{Mip: 1, Z: 1}, upload(r, 0, red, green), 4)
		r.Barrier()
		r.Bind(r.pipeline(rhi.PipelineDesc{Compute: shader("layers.comp"), Bindings: []rhi.BindingKind{rhi.SampledTexture, rhi.StorageTexture}}),
			layers.SampledMip(own(r, must(r.dev.NewSampler(rhi.SamplerDesc{Anisotropy: 1}))), 1), volume.Storage(0))
		r.Dispatch(2, 1, 2)
		r.expectTexels(volume, rhi.Region{}, blue, blue, red, green)
		r.expectTexels(volume, rhi.Region{X: 1, Z: 1}, green)
	})
}

func TestEveryFormatCanBeMadeAndCleared(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		for format := rhi.RGBA8; format <= rhi.D32; format++ {
			texture := r.texture(rhi.TextureDesc{Format: format, Width: 4, Height: 1})
			readback := r.buffer(int64(4*format.TexelBytes()), rhi.MemoryReadback)
			r.dev.Mapped(readback)[4*format.TexelBytes()-1] = 0xff
			r.ClearTexture(texture, [4]float32{})
			r.Barrier()
			r.CopyFromTexture(readback, 0, texture, rhi.Region{})
			expect(r, readback, make([]byte, 4*format.TexelBytes())...)
		}
	})
}

type vertex struct {
	X, Y   float32
	Colour uint32
}

// screenTriangle covers the picture and winds anticlockwise in it.
func screenTriangle(colour uint32) []vertex {
	return []vertex{{-1, -1, colour}, {-1, 3, colour}, {3, -1, colour}}
}

func TestDrawsWithDepthCullingScissorAndBlending(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		colour := r.texture(rhi.TextureDesc{Format: rhi.RGBA8, Width: 4, Height: 1, Usage: rhi.UsageTarget})
		depth := r.texture(rhi.TextureDesc{Format: rhi.D32, Width: 4, Height: 1, Usage: rhi.UsageTarget})
		r.BeginPass(rhi.PassDesc{Colour: colour, Depth: depth, ClearColour: true, ColourValue: [4]float32{0, 0, 1, 1}, ClearDepth: true, DepthValue: 0.25})
		r.Bind(r.pipeline(rhi.PipelineDesc{
			Vertex: shader("flat.vert"), Fragment: shader("flat.frag"), PushBytes: 4,
			VertexInputs: []rhi.VertexInput{{Format: rhi.RG32F}, {Format: rhi.RGBA8, OffsetBytes: 8}}, VertexStrideBytes: 12,
			Colour: rhi.RGBA8, Depth: rhi.D32, Cull: rhi.CullBack, DepthTest: rhi.CompareGreater, DepthWrite: true, Blend: rhi.BlendAlpha,
		}))
		r.VertexBuffer(upload(r, slices.Concat(screenTriangle(red), screenTriangle(green&0x33ffffff))...), 0)
		r.IndexBuffer(upload[uint16](r, 0, 1, 2, 2, 1, 0), 0, rhi.Index16)
		draw := func(x int, at float32, args rhi.DrawIndexedArgs) {
			r.Scissor(x, -5, 1, 100)
			r.Push(rhi.Bytes(&at))
			r.DrawIndexed(args)
		}
		draw(0, 0.5, rhi.DrawIndexedArgs{Indices: 3})
		draw(1, 0.1, rhi.DrawIndexedArgs{Indices: 3})                  // Behind the cleared depth.
		draw(2, 0.5, rhi.DrawIndexedArgs{Indices: 3, FirstIndex: 3})   // Facing away.
		draw(3, 0.5, rhi.DrawIndexedArgs{Indices: 3, VertexOffset: 3}) // A fifth of green.
		r.EndPass()
		r.expectTexels(colour, rhi.Region{}, red, blue, blue, 0xffcc3300)
		near, far := math.Float32bits(0.5), math.Float32bits(0.25)
		r.expectTexels(depth, rhi.Region{}, near, far, far, near)
	})
}

func TestIndirectDrawsAddAtomicallyInAPassWithoutAttachments(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		pixels, count := r.buffer(32, rhi.MemoryReadback), upload[uint32](r, 0, 1)
		plain := upload(r, rhi.DrawArgs{Vertices: 3, Instances: 1, FirstInstance: 2}, rhi.DrawArgs{Vertices: 3, Instances: 1, FirstInstance: 4})
		indexed := upload(r, rhi.DrawIndexedArgs{Indices: 3, Instances: 1, FirstInstance: 16}, rhi.DrawIndexedArgs{Indices: 3, Instances: 1, FirstInstance: 32})
		r.FillBuffer(pixels, 0, 0, 0)
		r.Barrier()
		r.BeginPass(rhi.PassDesc{Width: 2, Height: 2})
		r.Bind(r.pipeline(atomicDesc()), pixels.Whole())
		r.IndexBuffer(upload[uint32](r, 0, 1, 2), 0, rhi.Index32)
		r.Draw(rhi.DrawArgs{Vertices: 3, FirstInstance: 1})
		r.DrawIndirect(rhi.Indirect{Args: plain, Draws: 2})
		r.DrawIndirect(rhi.Indirect{Args: plain, Draws: 2, Count: count, CountOffsetBytes: 4})
		r.DrawIndexedIndirect(rhi.Indirect{Args: indexed, ArgsOffsetBytes: 20, Draws: 1})
		r.DrawIndexedIndirect(rhi.Indirect{Args: indexed, Draws: 2, Count: count, CountOffsetBytes: 4})
		r.EndPass()
		const sum uint64 = (1 + 2 + 4 + 2 + 32 + 16) << 32
		expect(r, pixels, sum, sum, sum, sum)
	})
}

func TestSerialsRiseAndCompleteInOrder(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		var completed rhi.Serial
		for want := rhi.Serial(1); want <= 40; want++ {
			serial, now := r.submit(), r.dev.Completed()
			if serial != want || now < completed || now > serial {
				r.Fatalf("submission %d got serial %d, with %d and then %d completed", want, serial, completed, now)
			}
			completed = now
		}
		if r.instance.Stats().IdleWaits != 0 || r.dev.WaitIdle() != nil || r.instance.Stats().IdleWaits != 1 || r.dev.Completed() != 40 {
			r.Errorf("after one idle wait: %+v, %d completed", r.instance.Stats(), r.dev.Completed())
		}
	})
}

func TestTimestampsAreReadLaterWithoutAWait(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		r.Timestamp()
		r.FillBuffer(r.buffer(4<<20, rhi.MemoryDevice), 0, 0, 1)
		last := r.Timestamp()
		serial := r.submit()
		if early := r.dev.Timestamps(serial, nil); early != nil {
			r.Errorf("got %v before the submission was seen to complete", early)
		}
		r.run()
		if stamps := r.dev.Timestamps(serial, nil); len(stamps) != 2 || r.executes && stamps[last] <= stamps[0] {
			r.Errorf("got %v round a large fill", stamps)
		}
		for range 8 {
			r.Timestamp()
			r.run()
		}
		if late := r.dev.Timestamps(serial, nil); late != nil {
			r.Errorf("got %v from a slot that has been used again", late)
		}
	})
}

func TestPipelinesCompileConcurrently(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		var group sync.WaitGroup
		desc, pipelines, before := scaleDesc(), make([]rhi.Pipeline, 4), r.dev.Stats().Resources
		for i := range pipelines {
			group.Go(func() { pipelines[i] = must(r.dev.NewPipeline(desc)) })
		}
		group.Wait()
		for _, p := range pipelines {
			own(r, p) // Destroying a stale handle would be a validation error.
		}
		if made := r.dev.Stats().Resources - before; made != len(pipelines) {
			r.Errorf("%d of %d pipelines are alive", made, len(pipelines))
		}
	})
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		scale, source, result := r.pipeline(scaleDesc()), r.buffer(32, rhi.MemoryUpload), r.buffer(32, rhi.MemoryDevice)
		frame := func() {
			push := uint32(1)
			r.Barrier()
			r.Timestamp()
			r.Bind(scale, source.Whole(), rhi.Binding{}, result.Whole())
			r.Push(rhi.Bytes(&push))
			r.Dispatch(1, 1, 1)
			r.submit()
			r.dev.Completed()
		}
		for range 10 {
			frame()
		}
		if allocations := testing.AllocsPerRun(20, frame); allocations != 0 {
			r.Errorf("%v allocations a frame", allocations)
		}
	})
}
