// Package gputest opens scopes for tests, which fail on any validation error or leak.
package gputest

import (
	"testing"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/rhi/vulkan"
)

const stagingBytes = 4 << 20

func strict(tb testing.TB) rhi.Options {
	return rhi.Options{Report: func(message string) { tb.Error("validation:", message) }}
}

// Vulkan returns a scope on the best Vulkan device, with validation.
func Vulkan(tb testing.TB) *gpu.Scope { return VulkanWithout(tb, 0) }

// VulkanWithout is Vulkan with some features hidden.
func VulkanWithout(tb testing.TB, hidden rhi.Feature) *gpu.Scope {
	options := strict(tb)
	options.Mask = hidden
	instance, err := vulkan.Open(vulkan.Options{Options: options, Validate: true})
	return scopeOn(tb, instance, err)
}

// Null returns a scope on a null device with the given memory, or plenty if that is 0.
func Null(tb testing.TB, memoryBytes int64) *gpu.Scope {
	instance, err := null.Open(null.Options{Options: strict(tb), MemoryBytes: memoryBytes})
	return scopeOn(tb, instance, err)
}

func scopeOn(tb testing.TB, instance *rhi.Instance, err error) *gpu.Scope {
	Must(tb, err)
	device, err := instance.NewDevice(rhi.DeviceDesc{})
	Must(tb, err)
	scope := gpu.NewScope(device, 1, stagingBytes)
	tb.Cleanup(func() {
		scope.Close()
		Must(tb, device.Close())
		if waits := instance.Stats().IdleWaits; waits != 0 {
			tb.Errorf("waited for the whole device %d times", waits)
		}
		instance.Close()
	})
	return scope
}

// Must stops the test on an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
