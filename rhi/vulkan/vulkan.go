// Package vulkan is the Vulkan 1.3 backend of package rhi, and the only code
// that includes a Vulkan header. It loads libvulkan when it is first opened.
// A headless instance needs neither GLFW nor a display.
package vulkan

/*
#cgo CFLAGS: -Wall -fstack-protector-strong
#cgo linux LDFLAGS: -ldl
#cgo windows LDFLAGS: -lssp
#include "backend.h"
*/
import "C"

import (
	"runtime/cgo"
	"sync"
	"unsafe"

	"github.com/yonder/yonder/rhi"
)

// Options configure the backend.
type Options struct {
	rhi.Options
	// Validate turns on Vulkan's validation layer, with synchronisation checks.
	Validate bool
	// Window is the Handle of a GLFW window made with the NoAPI hint, which must
	// outlive the instance. Nil means headless.
	Window unsafe.Pointer
	// PipelineCacheDir keeps compiled pipelines between runs. Empty means nowhere.
	PipelineCacheDir string
}

var loaded = sync.OnceValue(func() bool { return bool(C.yv_load()) })

// Open opens the backend. A missing loader, driver or layer gives an
// *rhi.Error with CodeUnsupported and the remedy.
func Open(options Options) (*rhi.Instance, error) {
	if !loaded() {
		return nil, unsupported("the Vulkan loader", loaderName+" was not found", installLoader)
	}
	return rhi.NewInstance(options.Options, options.Window != nil, func(report func(string)) (rhi.Driver, error) {
		d := &driver{options: options, c: allocate[C.yv_instance](), reporter: cgo.NewHandle(report)}
		d.c.window = options.Window
		if result := C.yv_new_instance(d.c, C.bool(options.Validate), C.uintptr_t(d.reporter)); result < 0 {
			d.free()
			return nil, instanceError(result)
		}
		return d, nil
	})
}

type driver struct {
	options  Options
	c        *C.yv_instance
	reporter cgo.Handle
	adapters []C.yv_adapter // By rhi.Adapter.ID.
}

// allocate returns zeroed C memory, for structs that C keeps pointers to.
func allocate[T any]() *T {
	var zero T
	value := (*T)(C.malloc(C.size_t(unsafe.Sizeof(zero))))
	clear(rhi.Bytes(value))
	return value
}

//export yvReport
func yvReport(reporter C.uintptr_t, message *C.char) {
	cgo.Handle(reporter).Value().(func(string))(C.GoString(message))
}

func (d *driver) Close() {
	C.yv_destroy_instance(d.c)
	d.free()
}

func (d *driver) free() {
	C.free(unsafe.Pointer(d.c))
	d.reporter.Delete()
}
