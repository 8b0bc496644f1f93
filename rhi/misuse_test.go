package rhi_test

import (
	"strings"
	"testing"

	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/null"
)

func TestMistakesNeverReachTheDriver(t *testing.T) {
	contract(t, setup{mask: rhi.FeatureIndirectCount}, func(r *rig) {
		buffer, scale, atomic := r.buffer(512, rhi.MemoryDevice), r.pipeline(scaleDesc()), r.pipeline(atomicDesc())
		texture := r.texture(rhi.TextureDesc{Format: rhi.R32F, Width: 4, Height: 4})
		bindScale := func(result rhi.Binding) { r.Bind(scale, buffer.Whole(), rhi.Binding{}, result) }
		beginDraws := func() {
			r.BeginPass(rhi.PassDesc{Width: 1, Height: 1})
			r.Bind(atomic, buffer.Whole())
		}
		for words, mistake := range map[string]func(){
			"8 bytes at 508":            func() { r.CopyBuffer(buffer, 508, buffer, 0, 8) },
			"4 bytes at -4":             func() { r.FillBuffer(buffer, -4, 4, 0) },
			"do not overlap":            func() { r.CopyBuffer(buffer, 4, buffer, 0, 8) },
			"64 bytes at 500":           func() { r.CopyToTexture(texture, rhi.Region{}, buffer, 500) },
			"region within":             func() { r.CopyFromTexture(buffer, 0, texture, rhi.Region{X: 3, Width: 2}) },
			"mip level":                 func() { r.CopyFromTexture(buffer, 0, texture, rhi.Region{Mip: 1}) },
			"3 bindings":                func() { r.Bind(scale, buffer.Whole()) },
			"multiple of 256":           func() { bindScale(buffer.Range(16, 16)) },
			"expected a buffer":         func() { bindScale(texture.Storage(0)) },
			"Push after Bind":           func() { bindScale(buffer.Whole()); r.Dispatch(1, 1, 1) },
			"as many bytes":             func() { bindScale(buffer.Whole()); r.Push(make([]byte, 8)) },
			"grid within":               func() { bindScale(buffer.Whole()); r.Push(make([]byte, 4)); r.Dispatch(1, -1, 1) },
			"Bind before":               func() { r.Dispatch(1, 1, 1) },
			"inside a pass":             func() { r.Bind(atomic, buffer.Whole()) },
			"outside a pass":            func() { beginDraws(); r.Barrier() },
			"EndPass before":            beginDraws,
			"UsageTarget":               func() { r.BeginPass(rhi.PassDesc{Colour: texture}) },
			"within an index buffer":    func() { beginDraws(); r.DrawIndexed(rhi.DrawIndexedArgs{Indices: 3}) },
			"528 bytes at 0":            func() { beginDraws(); r.DrawIndirect(rhi.Indirect{Args: buffer, Draws: 33}) },
			"with FeatureIndirectCount": func() { beginDraws(); r.DrawIndirect(rhi.Indirect{Args: buffer, Draws: 1, Count: buffer}) },
			"RGBA8":                     func() { r.Present(texture) },
		} {
			mistake()
			_, err := r.dev.Submit(&r.Commands)
			r.expectCode(err, rhi.CodeInvalid)
			r.expectReport(words)
			r.Reset()
		}
		if r.dev.Submitted() != 0 {
			r.Error("a refused list was submitted")
		}
	})
}

func TestBadDescriptorsAreRefused(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		refused := func(_ rhi.Resource, err error) {
			r.Helper()
			r.expectCode(err, rhi.CodeInvalid)
			r.expectReport("expected")
		}
		refused(r.dev.NewBuffer(rhi.BufferDesc{}))
		refused(r.dev.NewTexture(rhi.TextureDesc{Format: rhi.R8}))
		refused(r.dev.NewTexture(rhi.TextureDesc{Format: rhi.R8, Width: 4, Height: 4, Mips: 4}))
		refused(r.dev.NewSampler(rhi.SamplerDesc{Anisotropy: 17}))
		refused(r.dev.NewPipeline(rhi.PipelineDesc{}))
		refused(r.dev.NewPipeline(rhi.PipelineDesc{Compute: []byte("this is not SPIR-V at all...")}))

		_, err := r.dev.NewTexture(rhi.TextureDesc{Format: rhi.R8, Width: 1 << 20, Height: 1})
		r.expectCode(err, rhi.CodeUnsupported)
		_, err = r.dev.NewBuffer(rhi.BufferDesc{SizeBytes: 1 << 50})
		r.expectCode(err, rhi.CodeOutOfMemory)
	})
}

func TestStaleHandlesNeverMatch(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		other := must(r.instance.NewDevice(rhi.DeviceDesc{}))
		foreign := must(other.NewBuffer(rhi.BufferDesc{Label: "forgotten", SizeBytes: 4}))
		destroyed := must(r.dev.NewBuffer(rhi.BufferDesc{SizeBytes: 4}))
		r.dev.Destroy(destroyed)
		r.buffer(4, rhi.MemoryDevice) // Takes the slot that both of them name.

		for _, stale := range []rhi.Buffer{destroyed, foreign, {}} {
			r.FillBuffer(stale, 0, 4, 0)
			_, err := r.dev.Submit(&r.Commands)
			r.expectCode(err, rhi.CodeStaleHandle)
			r.expectReport("live handle")
			r.Reset()
		}
		r.dev.Destroy(destroyed)
		r.expectReport("live handle")

		r.expectCode(other.Close(), rhi.CodeInvalid)
		r.expectReport("a leak of forgotten")
	})
}

func TestNullReportsWhatAGPUWouldCorrupt(t *testing.T) {
	r := newRig(t, "null", setup{})
	ring, target := r.buffer(8, rhi.MemoryUpload), must(r.dev.NewBuffer(rhi.BufferDesc{SizeBytes: 8}))
	r.CopyBuffer(target, 0, ring, 0, 4)
	serial := r.submit()
	r.dev.Mapped(ring)[4] = 1 // Beside the range in flight.
	if r.submit(); r.dev.Completed() >= serial {
		t.Fatal("the fence did not finish late")
	}
	r.dev.Destroy(target)
	r.expectReport("use after free")

	r.CopyBuffer(r.buffer(4, rhi.MemoryDevice), 0, ring, 4, 4)
	r.submit()
	r.dev.Mapped(ring)[4] = 2
	r.run()
	r.expectReport("rewritten while submission 3")
}

func TestVulkanReportsAMissingBarrier(t *testing.T) {
	r := newRig(t, "vulkan", setup{})
	scale, source, result := r.pipeline(scaleDesc()), r.buffer(32, rhi.MemoryDevice), r.buffer(32, rhi.MemoryDevice)
	r.FillBuffer(source, 0, 0, 1)
	r.Bind(scale, source.Whole(), rhi.Binding{}, result.Whole())
	r.Push(make([]byte, 4))
	r.Dispatch(1, 1, 1)
	r.run()
	r.expectReport("READ_AFTER_WRITE")
	if r.instance.Stats().ValidationErrors == 0 {
		t.Error("the error was not counted")
	}
}

func TestEachMissingFeatureIsNamed(t *testing.T) {
	for _, backend := range backends {
		for _, name := range rhi.RequiredFeatures.Names() {
			feature, _ := rhi.FeatureByName(name)
			instance := openBackend(backend, rhi.Options{Mask: feature})
			_, err := instance.NewDevice(rhi.DeviceDesc{})
			if rhi.CodeOf(err) != rhi.CodeUnsupported || !strings.Contains(err.Error(), name) {
				t.Errorf("%s without %s: %v", backend, name, err)
			}
			instance.Close()
		}
	}
}

func TestOptionalFeaturesCanBeMasked(t *testing.T) {
	contract(t, setup{mask: rhi.AllFeatures &^ rhi.RequiredFeatures}, func(r *rig) {
		_, err := r.dev.NewTexture(rhi.TextureDesc{Format: rhi.RGBA16F, Width: 1, Height: 1})
		r.expectCode(err, rhi.CodeUnsupported)
		own(r, must(r.dev.NewSampler(rhi.SamplerDesc{Anisotropy: 16})))
		r.Timestamp()
		if stamps := r.dev.Timestamps(r.run(), nil); stamps != nil {
			r.Errorf("got timestamps %v", stamps)
		}
	})
}

func TestALostDeviceFailsEveryCallAndStillCloses(t *testing.T) {
	contract(t, setup{}, func(r *rig) {
		buffer := must(r.dev.NewBuffer(rhi.BufferDesc{SizeBytes: 1 << 20}))
		r.FillBuffer(buffer, 0, 0, 1)
		serial := r.submit()
		r.dev.Lose()

		_, err := r.dev.Submit(&r.Commands)
		r.expectCode(err, rhi.CodeDeviceLost)
		_, err = r.dev.NewTexture(rhi.TextureDesc{Format: rhi.R8, Width: 1, Height: 1})
		r.expectCode(err, rhi.CodeDeviceLost)
		r.expectCode(r.dev.Wait(serial), rhi.CodeDeviceLost)
		if r.dev.Completed() != serial {
			r.Error("work on a lost device must count as finished")
		}
		r.dev.Destroy(buffer)
	})
}

func TestOutOfMemoryLeavesTheDeviceUsable(t *testing.T) {
	var next rhi.Code
	contract(t, setup{fault: func(rhi.Call) rhi.Code { return next }}, func(r *rig) {
		next = rhi.CodeOutOfMemory
		_, err := r.dev.NewBuffer(rhi.BufferDesc{SizeBytes: 4})
		r.expectCode(err, rhi.CodeOutOfMemory)
		next = ""
		readback := r.buffer(4, rhi.MemoryReadback)
		r.FillBuffer(readback, 0, 0, 7)
		expect[uint32](r, readback, 7)
	})
}

func TestAWindowAllowsOneSurface(t *testing.T) {
	instance := must(null.Open(null.Options{Windowed: true}))
	defer instance.Close()
	first, second := must(instance.NewDevice(rhi.DeviceDesc{})), must(instance.NewDevice(rhi.DeviceDesc{}))
	defer second.Close()
	if first.OpenSurface() != nil || second.OpenSurface() == nil {
		t.Fatal("want only the first surface to open")
	}
	if first.Close() != nil || second.OpenSurface() != nil {
		t.Error("closing a device must free the window")
	}
}
