package shadow

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/offscreen"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

const (
	// highestCentre keeps heights, which count from a level's centre, within a half float.
	highestCentre = 30_000
	viewTop       = world.MaxY + 2
	viewBottom    = world.MinY - 2
	noLand        = -3000 // The twin of NO_HEIGHT in heights.glsl.
	// storedBlocks is the height above noLand that a texel's 1 stands for, which makes its steps eighths of a block.
	storedBlocks = 65535.0 / 8
)

// heightmapPlan is a level's side in texels, and the frames from one level's turn to be traced to the next one's.
type heightmapPlan struct{ side, turnFrames int }

var heightmapPlans = [pass.QualityCount]heightmapPlan{{}, {256, 4}, {512, 1}, {768, 1}}

// heightmapData is the twin of Job in heightmap.comp.
type heightmapData struct {
	level      int32
	nearBlocks float32
}

type heightmapLevel struct {
	offscreen.Cache
	centre world.Point
	// tracedFor is the light that its shadows were traced for. It is zero if they are out of date.
	tracedFor mgl64.Vec3
	moved     bool // Its shadows belong to another place, and cannot wait.
}

// Heightmap is the land seen from above, in nested squares out to the horizon. Shadows are
// traced through those heights, so a moving sun costs no drawing of terrain.
type Heightmap struct {
	*offscreen.Rasteriser
	plan                   heightmapPlan
	baked                  bool // For the direct path, which reads one texel of four bytes.
	heights, swept, traced *gpu.Texture
	sweep, trace           *gpu.Pipeline
	levels                 [pass.HeightmapLevels]heightmapLevel
	used, turn             int
}

// width doubles as the terrain's levels do, so that a texel is about a cell, and the last leaps
// to the horizon. With no cascades, a finer first level gives trees their shadows.
func (r *Heightmap) width(level int) float64 {
	widths := [pass.HeightmapLevels]float64{2 << 10, 4 << 10, 8 << 10, 16 << 10, 32 << 10, 64 << 10, 128 << 10, 512 << 10}
	if r.baked {
		widths = [pass.HeightmapLevels]float64{512, 2 << 10, 4 << 10, 8 << 10, 16 << 10, 32 << 10, 128 << 10, 512 << 10}
	}
	// A texel's width must be a power of two, and the last level must not fall short.
	if r.plan.side%3 == 0 && level < len(widths)-1 {
		return widths[level] * 3 / 4
	} else if r.plan.side%3 == 0 {
		return widths[level] * 3 / 2
	}
	return widths[level]
}

// Configure sets the quality. What it does not change is kept.
func (r *Heightmap) Configure(s *offscreen.Rasteriser, q pass.Quality, baked bool) {
	if r.Rasteriser != nil && r.plan == heightmapPlans[q] && r.baked == baked {
		return
	}
	pass.Retire(&r.heights, &r.swept, &r.traced)
	*r = Heightmap{Rasteriser: s, plan: heightmapPlans[q], baked: baked}
	s.Slots[pass.SlotHeightmap], s.Slots[pass.SlotHeights] = s.BlankArray, s.BlankArray
	format, shader := rhi.RGBA16F, "shadow/heightmap.comp"
	if baked {
		format, shader = rhi.RGBA8, "shadow/heightmap_baked.comp"
	}
	if q > 0 {
		r.heights = s.Scope.Texture(pass.SquareLayers("land heights", rhi.R16, r.plan.side, pass.HeightmapLevels))
		r.swept = s.Scope.Texture(pass.SquareLayers("shadow heights", rhi.R16, r.plan.side, pass.HeightmapLevels))
		r.sweep, s.Slots[pass.SlotHeights] = s.Scope.Compute("shadow/heightmap_sweep.comp"), r.heights.Sampled(s.Exact)
		r.traced = s.Scope.Texture(pass.SquareLayers("heightmap", format, r.plan.side, pass.HeightmapLevels))
		r.trace, s.Slots[pass.SlotHeightmap] = s.Scope.Compute(shader), r.traced.Sampled(s.Smooth)
	}
}

// Reach uses as many levels as the horizon needs, and none for 0.
func (r *Heightmap) Reach(horizonBlocks float64) {
	r.used = 0
	for r.heights != nil && horizonBlocks > 0 && r.used < pass.HeightmapLevels && (r.used == 0 || r.width(r.used-1) < 2*horizonBlocks) {
		r.used++
	}
	clear(r.levels[r.used:])
}

// Count implements offscreen.Group.
func (r *Heightmap) Count() int { return r.used }

// Urgency implements offscreen.Group.
func (r *Heightmap) Urgency(i int, now offscreen.Inputs) float64 {
	now.Key = r.levels[i].Key // Heights do not depend on the light.
	return r.levels[i].Urgency(now, r.width(i)/24, 20+10*i)
}

// Draw implements offscreen.Group.
func (r *Heightmap) Draw(i int, now offscreen.Inputs) {
	texel := int32(r.width(i)) / int32(r.plan.side)
	// The fraction keeps texels' centres off the edges of blocks.
	centre := world.Point{
		Block: world.Pos{X: now.Eye.Block.X &^ (texel - 1), Y: min(now.Eye.Block.Y, highestCentre), Z: now.Eye.Block.Z &^ (texel - 1)},
		Frac:  mgl64.Vec3{0.25, 0, 0.25},
	}
	r.levels[i] = heightmapLevel{Cache: offscreen.Cache{Inputs: now, Drawn: true}, centre: centre, moved: true}
	centre.Block.Y = viewTop
	camera := terrain.Camera{
		Eye: centre, Right: mgl64.Vec3{1, 0, 0}, Up: mgl64.Vec3{0, 0, -1}, Forward: mgl64.Vec3{0, -1, 0},
		HalfHeight: r.width(i) / 2, DepthBlocks: viewTop - viewBottom, Width: r.plan.side, Height: r.plan.side,
	}
	r.Frame().Pass("far-shadow-heights")
	r.DrawDepths(&camera, r.heights, offscreen.DepthData{
		Layer: int32(i), AtZero: (viewBottom - noLand) / storedBlocks, AtOne: (viewTop - noLand) / storedBlocks, MarkLeaves: 1,
	})
}

// Describe tells the shaders where the levels lie.
func (r *Heightmap) Describe(d *pass.FrameData, eye world.Point) {
	for i := range r.levels {
		if r.levels[i].Drawn {
			d.Heightmap[i] = pass.HeightmapLevelData{Centre: pass.Single(r.levels[i].centre.Sub(eye)), WidthBlocks: float32(r.width(i))}
		}
	}
}

// TraceShadows traces every level that has just been drawn, or else the next in turn if it is out of date.
func (r *Heightmap) TraceShadows(key mgl64.Vec3, nearBlocks float64) {
	busy := false
	for i := r.used - 1; i >= 0; i-- { // A level takes the shadows at its edge from the next.
		if r.levels[i].moved {
			r.traceLevel(i, key, nearBlocks)
			busy = true
		}
	}
	if busy || r.used == 0 {
		return
	}
	r.turn = (r.turn + 1) % (r.used * r.plan.turnFrames)
	if i := r.used - 1 - r.turn/r.plan.turnFrames; r.turn%r.plan.turnFrames == 0 && r.levels[i].Drawn && r.levels[i].tracedFor != key {
		r.traceLevel(i, key, nearBlocks)
	}
}

func (r *Heightmap) traceLevel(i int, key mgl64.Vec3, nearBlocks float64) {
	r.levels[i].tracedFor, r.levels[i].moved = key, false
	for finer := range i {
		r.levels[finer].tracedFor = mgl64.Vec3{}
	}
	data := heightmapData{int32(i), float32(nearBlocks)}
	r.Frame().Pass("far-shadows")
	r.Run(r.sweep, gpu.Grid{2 * r.plan.side, 1, 1}, rhi.Bytes(&data.level), r.heights.Sampled(r.Exact), r.swept.Storage(0))
	r.Run(r.trace, pass.OverTexture(r.traced, 0), rhi.Bytes(&data), r.heights.Sampled(r.Exact), r.traced.Storage(0), r.swept.Sampled(r.Exact))
}

// Side returns the width of a level in texels, or 0 while it is off.
func (r *Heightmap) Side() int { return r.plan.side }
