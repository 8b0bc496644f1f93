package pass

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

// retryFrames is how long an effect that found no memory waits before it tries again.
const retryFrames = 30

// Optional allocates for an effect that the picture can do without. The zero value is ready.
type Optional struct {
	// Failures counts the attempts that found no memory, and Err and FailedAt describe the last.
	Failures int
	Err      error
	FailedAt rhi.Serial
}

// Waiting reports whether it is too soon to try again.
func (o *Optional) Waiting(f *gpu.Frame) bool {
	return o.Failures > 0 && f.Serial() < o.FailedAt+retryFrames
}

// Texture makes *t unless it is there, and reports whether it now is.
func (o *Optional) Texture(scope *gpu.Scope, t **gpu.Texture, desc rhi.TextureDesc) bool {
	return allocate(o, scope, t, func() (*gpu.Texture, error) { return scope.TryTexture(desc) })
}

// Buffer is Texture for a buffer.
func (o *Optional) Buffer(scope *gpu.Scope, b **gpu.Buffer, desc rhi.BufferDesc) bool {
	return allocate(o, scope, b, func() (*gpu.Buffer, error) { return scope.TryBuffer(desc) })
}

func allocate[T any](o *Optional, scope *gpu.Scope, held **T, create func() (*T, error)) bool {
	if *held != nil {
		return true
	}
	made, err := create()
	if rhi.CodeOf(err) == rhi.CodeOutOfMemory {
		made, err = create() // One refusal may be a passing one, and a still has no later frame.
	}
	switch {
	case err == nil:
		*held = made
	case rhi.CodeOf(err) == rhi.CodeOutOfMemory:
		o.Failures, o.Err, o.FailedAt = o.Failures+1, err, scope.Frame().Serial()
	default:
		scope.Fail(err)
	}
	return err == nil
}
