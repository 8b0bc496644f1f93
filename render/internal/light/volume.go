// Package light is the light of lamps and of the sky where blocks stand in its way.
package light

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// volumePlan is the light volume's size in blocks, and how many steps light spreads by.
type volumePlan struct {
	width, height        int32
	steps, stepsPerFrame int
}

var volumePlans = [pass.QualityCount]volumePlan{{}, {64, 48, 14, 4}, {96, 64, 18, 9}, {128, 64, 20, 10}}

const (
	// volumeSnapBlocks is the step by which the volume follows the eye.
	volumeSnapBlocks = 8
	// roofChunks is how far above the volume a roof is looked for.
	roofChunks = 2
)

// volumeData is the twin of Volume in volume.glsl.
type volumeData struct {
	size    world.Pos
	_       uint32
	inStore world.Pos
}

// volumeSource is all that the light in a volume depends on.
type volumeSource struct {
	origin   world.Pos
	revision uint64
}

// Volume spreads light through the blocks round the eye. Every change starts it
// again from darkness, so the result never depends on what came before.
type Volume struct {
	*pass.Context
	plan                  volumePlan
	store                 voxelStore
	cells                 [2]*gpu.Buffer
	light                 *gpu.Texture
	seed, spread, resolve *gpu.Pipeline

	building, shown volumeSource
	stepsLeft       int
	seeded, lit     bool
}

// Configure sets the quality. What it does not change is kept.
func (v *Volume) Configure(ctx *pass.Context, q pass.Quality) {
	if v.Context != nil && v.plan == volumePlans[q] {
		return
	}
	v.Context, v.store.Context, v.plan, v.stepsLeft, v.lit = ctx, ctx, volumePlans[q], 0, false
	pass.Retire(&v.light)
	v.cells[0].Retire()
	v.cells[1].Retire()
	v.cells, ctx.Slots[pass.SlotLightVolume] = [2]*gpu.Buffer{}, ctx.Blank3D
	if q == 0 {
		v.store.resize(world.Pos{})
		return
	}
	width, height := v.plan.width, v.plan.height
	span := func(blocks int32) int32 { return (blocks-volumeSnapBlocks+world.ChunkSize-1)/world.ChunkSize + 1 }
	v.store.resize(world.Pos{X: span(width), Y: span(height) + roofChunks, Z: span(width)})
	for i := range v.cells {
		v.cells[i] = ctx.Scope.Buffer("light cells", 4*int64(width*width*height))
	}
	v.light = ctx.Scope.Texture(rhi.TextureDesc{
		Label: "light volume", Kind: rhi.Texture3D, Format: rhi.RGBA8, Width: int(width), Height: int(height), Depth: int(width), Usage: pass.DrawnAndSampled,
	})
	ctx.Frame().Clear(v.light, [4]float32{0, 0, 0, 1})
	ctx.Slots[pass.SlotLightVolume] = v.light.Sampled(ctx.Smooth)
	v.seed, v.spread = ctx.Scope.Compute("light/volume_seed.comp"), ctx.Scope.Compute("light/volume_spread.comp")
	v.resolve = ctx.Scope.Compute("light/volume_resolve.comp")
}

// Follow brings the blocks up to date, decides this frame's work and describes
// the volume as that work will leave it. With atOnce it will be wholly relit.
func (v *Volume) Follow(d *pass.FrameData, nearby *world.Nearby, eye world.Point, atOnce bool) {
	if v.light == nil {
		return
	}
	snap := func(at, size int32) int32 { return (at+volumeSnapBlocks/2)&^(volumeSnapBlocks-1) - size/2 }
	origin := world.Pos{X: snap(eye.Block.X, v.plan.width), Y: snap(eye.Block.Y, v.plan.height), Z: snap(eye.Block.Z, v.plan.width)}
	budget := chunksPerFrame
	if atOnce {
		budget = math.MaxInt
	}
	v.Frame().Pass("light-volume")
	caughtUp := v.store.sync(nearby, origin.Chunk(0), budget)
	source := volumeSource{origin, v.store.revision}
	switch {
	case v.store.allAir():
		v.stepsLeft, v.lit = 0, false // High in the sky there is nothing to light.
	case atOnce && v.stepsLeft > 0, caughtUp && v.stepsLeft == 0 && (!v.lit || source != v.shown):
		v.building, v.stepsLeft, v.seeded = source, v.plan.steps, false
	}
	if v.stepsLeft > 0 && v.stepsNow(atOnce) == v.stepsLeft {
		v.shown, v.lit = v.building, true
	}
	width, height := float32(v.plan.width), float32(v.plan.height)
	d.VolumeOrigin, d.VolumeSize = pass.FromEye(v.shown.origin, eye), mgl32.Vec3{width, height, width}
	d.StoreOrigin, d.StoreChunks, d.StoreTurn = pass.FromEye(v.store.origin(), eye), v.store.chunks, v.store.turn(v.store.low)
	// A volume that has been left behind says nothing of the light at the eye.
	if offCentre := d.VolumeOrigin.Add(d.VolumeSize.Mul(0.5)); !v.lit || offCentre.Len() > width {
		d.Switches &^= pass.LightVolume
	}
}

func (v *Volume) stepsNow(atOnce bool) int {
	if atOnce {
		return v.stepsLeft
	}
	return min(v.stepsLeft, v.plan.stepsPerFrame)
}

// Record does the work that follow decided on.
func (v *Volume) Record(atOnce bool) {
	if v.stepsLeft == 0 {
		return
	}
	v.Frame().Pass("light-volume")
	width, height, low := int(v.plan.width), int(v.plan.height), v.store.origin()
	data := volumeData{
		size:    world.Pos{X: v.plan.width, Y: v.plan.height, Z: v.plan.width},
		inStore: v.building.origin.Add(world.Pos{X: -low.X, Y: -low.Y, Z: -low.Z}),
	}
	if !v.seeded {
		v.Run(v.seed, pass.Over(width, width, 1), rhi.Bytes(&data), v.cells[0].Whole())
		v.seeded = true
	}
	for range v.stepsNow(atOnce) {
		v.Run(v.spread, pass.Over(width, width, height), rhi.Bytes(&data), v.cells[0].Whole(), v.cells[1].Whole())
		v.cells[0], v.cells[1] = v.cells[1], v.cells[0]
		v.stepsLeft--
	}
	if v.stepsLeft == 0 {
		v.Run(v.resolve, pass.Over(width, width, height), rhi.Bytes(&data), v.cells[0].Whole(), v.light.Storage(0))
	}
}

// Invalidate makes the light spread again, when the colours that walls give back have changed.
func (v *Volume) Invalidate() { v.store.revision++ }
