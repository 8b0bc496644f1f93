//go:build !amd64

package planes

// Fastest returns the fastest kernels that this CPU can run.
func Fastest() Kernels { return Portable{} }
