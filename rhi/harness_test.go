package rhi_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/rhi/vulkan"
)

// rig is one device of one backend, which must be clean when its test ends.
type rig struct {
	*testing.T
	rhi.Commands
	instance *rhi.Instance
	dev      *rhi.Device
	executes bool // False of the null backend, which has no results to compare.
	owned    []rhi.Resource

	mu      sync.Mutex
	reports []string
}

type setup struct {
	mask  rhi.Feature
	fault func(rhi.Call) rhi.Code
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openBackend(backend string, options rhi.Options) *rhi.Instance {
	if backend == "null" {
		return must(null.Open(null.Options{Options: options}))
	}
	return must(vulkan.Open(vulkan.Options{Options: options, Validate: true}))
}

var backends = []string{"null", "vulkan"}

// contract runs one test on every backend.
func contract(t *testing.T, s setup, test func(*rig)) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) { test(newRig(t, backend, s)) })
	}
}

func newRig(t *testing.T, backend string, s setup) *rig {
	r := &rig{T: t, executes: backend != "null"}
	r.instance = openBackend(backend, rhi.Options{Mask: s.mask, Report: func(message string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.reports = append(r.reports, message)
	}})
	r.dev = must(r.instance.NewDevice(rhi.DeviceDesc{Fault: s.fault}))
	t.Cleanup(func() {
		_ = r.dev.WaitIdle() // Some tests lose the device.
		for _, resource := range r.owned {
			r.dev.Destroy(resource)
		}
		_ = r.dev.Close() // A leak is among the reports.
		r.instance.Close()
		for _, message := range r.reports {
			t.Error(message)
		}
	})
	return r
}

func own[R rhi.Resource](r *rig, resource R) R {
	r.owned = append(r.owned, resource)
	return resource
}

func (r *rig) buffer(sizeBytes int64, memory rhi.Memory) rhi.Buffer {
	return own(r, must(r.dev.NewBuffer(rhi.BufferDesc{Label: "test buffer", SizeBytes: sizeBytes, Memory: memory})))
}

func (r *rig) texture(desc rhi.TextureDesc) rhi.Texture { return own(r, must(r.dev.NewTexture(desc))) }

func (r *rig) pipeline(desc rhi.PipelineDesc) rhi.Pipeline {
	return own(r, must(r.dev.NewPipeline(desc)))
}

func upload[T any](r *rig, values ...T) rhi.Buffer {
	bytes := rhi.SliceBytes(values)
	buffer := r.buffer(int64(len(bytes)), rhi.MemoryUpload)
	copy(r.dev.Mapped(buffer), bytes)
	return buffer
}

// submit hands over what has been recorded.
func (r *rig) submit() rhi.Serial {
	defer r.Reset()
	return must(r.dev.Submit(&r.Commands))
}

// run submits and waits.
func (r *rig) run() rhi.Serial {
	r.Helper()
	serial := r.submit()
	if err := r.dev.Wait(serial); err != nil {
		r.Fatal(err)
	}
	return serial
}

// expect runs what has been recorded and compares a readback buffer.
func expect[T any](r *rig, readback rhi.Buffer, want ...T) {
	r.Helper()
	r.run()
	got := make([]T, len(want))
	copy(rhi.SliceBytes(got), r.dev.Mapped(readback))
	if diff := cmp.Diff(want, got); r.executes && diff != "" {
		r.Errorf("results differ (-want +got):\n%s", diff)
	}
}

func (r *rig) expectTexels(texture rhi.Texture, region rhi.Region, want ...uint32) {
	r.Helper()
	readback := r.buffer(int64(4*len(want)), rhi.MemoryReadback)
	r.Barrier()
	r.CopyFromTexture(readback, 0, texture, region)
	expect(r, readback, want...)
}

// expectReport takes the validation errors so far, of which the first must mention the given words.
func (r *rig) expectReport(words string) {
	r.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.reports) == 0 || !strings.Contains(r.reports[0], words) {
		r.Errorf("want a validation error about %q, got %q", words, r.reports)
	}
	r.reports = nil
}

func (r *rig) expectCode(err error, want rhi.Code) {
	r.Helper()
	if rhi.CodeOf(err) != want {
		r.Errorf("want %q, got %v", want, err)
	}
}

var compiled = map[string][]byte{}

func shader(name string) []byte {
	if compiled[name] == nil {
		compiled[name] = must(exec.Command("glslc", "--target-env=vulkan1.3", "-o", "-", filepath.Join("testdata", name)).Output())
	}
	return compiled[name]
}

func scaleDesc() rhi.PipelineDesc {
	return rhi.PipelineDesc{
		Label: "scale", Compute: shader("scale.comp"), PushBytes: 4, Constants: []uint32{10},
		Bindings: []rhi.BindingKind{rhi.UniformBuffer, rhi.Unused, rhi.StorageBuffer},
	}
}

func atomicDesc() rhi.PipelineDesc {
	return rhi.PipelineDesc{
		Label: "atomic", Vertex: shader("pulled.vert"), Fragment: shader("atomic.frag"), Bindings: []rhi.BindingKind{rhi.StorageBuffer},
	}
}
