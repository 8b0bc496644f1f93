package shade

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

const (
	reliefLevels = 8
	// highestCentre keeps heights, which count from a level's centre, within a half float.
	highestCentre = 30_000
	surveyTop     = world.MaxY + 2
	surveyBottom  = world.MinY - 2
	noLand        = -3000 // The twin of NO_LAND in relief.comp.
)

// reliefPlan is a level's side in texels, the steps that a shadow is traced in, and the
// frames from one level's turn to be traced to the next one's.
type reliefPlan struct{ side, steps, turnFrames int }

var reliefPlans = [qualityCount]reliefPlan{{}, {256, 20, 4}, {512, 36, 1}, {1024, 44, 1}}

// reliefLevelData is the twin of ReliefLevel in frame.glsl.
type reliefLevelData struct {
	centre      mgl32.Vec3
	widthBlocks float32
}

// reliefData is the twin of Job in relief.comp.
type reliefData struct {
	level, steps int32
	nearBlocks   float32
}

type reliefLevel struct {
	cached
	centre world.Point
	// tracedFor is the light that its shadows were traced for. It is zero if they are out of date.
	tracedFor mgl64.Vec3
	moved     bool // Its shadows belong to another place, and cannot wait.
}

// relief is the land seen from above, in nested squares out to the horizon. Shadows are
// traced through those heights, so a moving sun costs no drawing of terrain.
type relief struct {
	*surveyor
	plan            reliefPlan
	baked           bool // For the direct path, which reads one texel of four bytes.
	heights, traced *gpu.Texture
	trace           *gpu.Pipeline
	levels          [reliefLevels]reliefLevel
	used, turn      int
}

// width doubles as the terrain's levels do, so that a texel is about a cell, and the last leaps
// to the horizon. With no cascades, a finer first level gives trees their shadows.
func (r *relief) width(level int) float64 {
	if r.baked {
		return [reliefLevels]float64{512, 2 << 10, 4 << 10, 8 << 10, 16 << 10, 32 << 10, 128 << 10, 512 << 10}[level]
	}
	return [reliefLevels]float64{2 << 10, 4 << 10, 8 << 10, 16 << 10, 32 << 10, 64 << 10, 128 << 10, 512 << 10}[level]
}

func (r *relief) configure(s *surveyor, q Quality, baked bool) {
	if r.surveyor != nil && r.plan == reliefPlans[q] && r.baked == baked {
		return
	}
	retire(&r.heights, &r.traced)
	*r = relief{surveyor: s, plan: reliefPlans[q], baked: baked}
	s.slots[slotRelief] = s.blankArray
	format, shader := rhi.RGBA16F, "shadow/heightmap.comp"
	if baked {
		format, shader = rhi.RGBA8, "shadow/heightmap_baked.comp"
	}
	if q > 0 {
		r.heights = s.scope.Texture(squareLayers("land heights", rhi.R32F, r.plan.side, reliefLevels))
		r.traced = s.scope.Texture(squareLayers("relief", format, r.plan.side, reliefLevels))
		r.trace, s.slots[slotRelief] = s.scope.Compute(shader), r.traced.Sampled(s.smooth)
	}
}

// reach uses as many levels as the horizon needs.
func (r *relief) reach(horizonBlocks float64) {
	r.used = 0
	for r.heights != nil && r.used < reliefLevels && (r.used == 0 || r.width(r.used-1) < 2*horizonBlocks) {
		r.used++
	}
	clear(r.levels[r.used:])
}

func (r *relief) count() int { return r.used }

func (r *relief) urgency(i int, now outlook) float64 {
	now.key = r.levels[i].key // Heights do not depend on the light.
	return r.levels[i].urgency(now, r.width(i)/24, 20+10*i)
}

func (r *relief) draw(i int, now outlook) {
	texel := int32(r.width(i)) / int32(r.plan.side)
	// The fraction keeps texels' centres off the edges of blocks.
	centre := world.Point{
		Block: world.Pos{X: now.eye.Block.X &^ (texel - 1), Y: min(now.eye.Block.Y, highestCentre), Z: now.eye.Block.Z &^ (texel - 1)},
		Frac:  mgl64.Vec3{0.25, 0, 0.25},
	}
	r.levels[i] = reliefLevel{cached: cached{outlook: now, drawn: true}, centre: centre, moved: true}
	for finer := range i {
		r.levels[finer].tracedFor = mgl64.Vec3{}
	}
	centre.Block.Y = surveyTop
	camera := terrain.Camera{
		Eye: centre, Right: mgl64.Vec3{1, 0, 0}, Up: mgl64.Vec3{0, 0, -1}, Forward: mgl64.Vec3{0, -1, 0},
		HalfHeight: r.width(i) / 2, DepthBlocks: surveyTop - surveyBottom, Width: r.plan.side, Height: r.plan.side,
	}
	r.frame().Pass("far-shadow-heights")
	r.drawDepths(&camera, r.heights, sideDepthData{int32(i), surveyBottom, surveyTop, noLand})
}

func (r *relief) describe(d *frameData, eye world.Point) {
	for i := range r.levels {
		if r.levels[i].drawn {
			d.relief[i] = reliefLevelData{single(r.levels[i].centre.Sub(eye)), float32(r.width(i))}
		}
	}
}

// traceShadows traces every level that has just been drawn, or else the next in turn if it is out of date.
func (r *relief) traceShadows(key mgl64.Vec3, nearBlocks float64) {
	busy := false
	for i := range r.used {
		if r.levels[i].moved {
			r.traceLevel(i, key, nearBlocks)
			busy = true
		}
	}
	if busy || r.used == 0 {
		return
	}
	r.turn = (r.turn + 1) % (r.used * r.plan.turnFrames)
	if i := r.turn / r.plan.turnFrames; r.turn%r.plan.turnFrames == 0 && r.levels[i].drawn && r.levels[i].tracedFor != key {
		r.traceLevel(i, key, nearBlocks)
	}
}

func (r *relief) traceLevel(i int, key mgl64.Vec3, nearBlocks float64) {
	r.levels[i].tracedFor, r.levels[i].moved = key, false
	data := reliefData{int32(i), int32(r.plan.steps), float32(nearBlocks)}
	r.frame().Pass("far-shadows")
	r.run(r.trace, overTexture(r.traced, 0), rhi.Bytes(&data), r.heights.Sampled(r.exact), r.traced.Storage(0))
}
