package vulkan

// #include "backend.h"
import "C"

import (
	"fmt"

	"github.com/yonder/yonder/rhi"
)

var results = map[C.VkResult]struct {
	name string
	code rhi.Code
}{
	C.VK_ERROR_OUT_OF_HOST_MEMORY:       {"VK_ERROR_OUT_OF_HOST_MEMORY", rhi.CodeOutOfMemory},
	C.VK_ERROR_OUT_OF_DEVICE_MEMORY:     {"VK_ERROR_OUT_OF_DEVICE_MEMORY", rhi.CodeOutOfMemory},
	C.VK_ERROR_TOO_MANY_OBJECTS:         {"VK_ERROR_TOO_MANY_OBJECTS", rhi.CodeOutOfMemory},
	C.VK_ERROR_MEMORY_MAP_FAILED:        {"VK_ERROR_MEMORY_MAP_FAILED", rhi.CodeOutOfMemory},
	C.VK_ERROR_DEVICE_LOST:              {"VK_ERROR_DEVICE_LOST", rhi.CodeDeviceLost},
	C.VK_ERROR_SURFACE_LOST_KHR:         {"VK_ERROR_SURFACE_LOST_KHR", rhi.CodeSurfaceLost},
	C.VK_ERROR_FEATURE_NOT_PRESENT:      {"VK_ERROR_FEATURE_NOT_PRESENT", rhi.CodeUnsupported},
	C.VK_ERROR_EXTENSION_NOT_PRESENT:    {"VK_ERROR_EXTENSION_NOT_PRESENT", rhi.CodeUnsupported},
	C.VK_ERROR_FORMAT_NOT_SUPPORTED:     {"VK_ERROR_FORMAT_NOT_SUPPORTED", rhi.CodeUnsupported},
	C.VK_ERROR_INCOMPATIBLE_DRIVER:      {"VK_ERROR_INCOMPATIBLE_DRIVER", rhi.CodeUnsupported},
	C.VK_ERROR_INITIALIZATION_FAILED:    {"VK_ERROR_INITIALIZATION_FAILED", rhi.CodeBackend},
	C.VK_ERROR_NATIVE_WINDOW_IN_USE_KHR: {"VK_ERROR_NATIVE_WINDOW_IN_USE_KHR", rhi.CodeBackend},
}

func describeResult(result C.VkResult, doing string) (rhi.Code, string) {
	if known, ok := results[result]; ok {
		return known.code, known.name + " while " + doing
	}
	return rhi.CodeBackend, fmt.Sprintf("VkResult %d while %s", result, doing)
}

// check turns a failing result into an error.
func check(result C.VkResult, doing string) error {
	if result >= 0 {
		return nil
	}
	return rhi.NewError(describeResult(result, doing))
}

// checkAs is check for a failure that has one remedy whatever its cause, unless the device is lost.
func checkAs(remedy rhi.Code, result C.VkResult, doing string) error {
	if result >= 0 {
		return nil
	}
	code, got := describeResult(result, doing)
	if code != rhi.CodeDeviceLost {
		code = remedy
	}
	return rhi.NewError(code, got)
}

func unsupported(expected, got, hint string) error {
	return &rhi.Error{Code: rhi.CodeUnsupported, Expected: expected, Got: got, Hint: hint}
}

func errNoDriver() error {
	return unsupported("a Vulkan driver with a device", "no Vulkan driver was found", installDriver)
}

func instanceError(result C.VkResult) error {
	switch result {
	case C.VK_ERROR_INCOMPATIBLE_DRIVER, C.VK_ERROR_INITIALIZATION_FAILED:
		return errNoDriver()
	case C.VK_ERROR_LAYER_NOT_PRESENT:
		return unsupported("Vulkan's validation layer", "the validation layer is not installed",
			installValidation+", or run without --validate")
	case C.VK_ERROR_EXTENSION_NOT_PRESENT:
		return unsupported("a Vulkan driver that can draw in a window", "Vulkan cannot reach the display", installDriver)
	}
	return check(result, "opening Vulkan")
}
