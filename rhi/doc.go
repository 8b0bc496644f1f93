// Package rhi is Yonder's interface to a GPU: buffers, textures, samplers,
// pipelines, passes, copies, timestamps and fences. It imports no sibling.
//
// A backend (rhi/vulkan or rhi/null) opens an [Instance], which makes a
// [Device]. The Device checks every call once, above the backends, so a stale
// handle or an overrun never reaches a driver.
//
// A device has one queue. Work is recorded in [Commands] and submitted, which
// gives a rising [Serial]. Nothing is ordered for the caller: commands that
// depend on earlier ones, also from earlier submissions, need a
// [Commands.Barrier] between them, and a resource is destroyed only after the
// last submission that used it has completed.
//
// Clip space is Vulkan's: y points down and depth runs from 0 to 1.
package rhi
