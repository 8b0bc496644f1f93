// Package terrain keeps chunk meshes on the GPU, decides which quads a view
// needs, and rasterises them into a visibility buffer. It shades nothing.
package terrain

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/gpumesh"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// LevelCount is the number of levels that are counted.
const LevelCount = world.MaxLevel + 1

// Culling is who decides what to draw.
type Culling uint8

// The lanes. All give the same pixels.
const (
	CullOnGPU Culling = iota
	CullOnCPU
	CullNothing
)

// Lanes says how terrain is drawn.
type Lanes struct {
	Culling Culling
	// Hardware draws with the fixed-function rasteriser, and not in compute.
	Hardware bool
}

// Terrain is the chunks of one device scope.
type Terrain struct {
	scope  *gpu.Scope
	pool   pool
	table  table
	mesher gpumesh.Mesher
	chunks map[world.ChunkKey]chunk

	levelBytes                  [LevelCount]int64
	revision                    uint64
	glassChunks, modelledChunks int
	compactedTo                 int // The row that compact last looked at.

	lanes     Lanes
	lists     lists
	cpuLane   cpuLane
	gpuLane   gpuLane
	raster    raster
	sightings sightings
	counts    [LevelCount]Counts
}

// Counts is one level's part in the last counted frame: the twin of Counts in
// cull.comp. Resident is always Visible + Rejected + Covered.
type Counts struct {
	Resident, Visible, Rejected, Covered uint32
	Quads, OccludedQuads                 uint32
}

// New returns an empty terrain whose pages will not pass budgetBytes.
// It needs SetCutouts before it draws.
func New(scope *gpu.Scope, budgetBytes int64, lanes Lanes) *Terrain {
	t := &Terrain{scope: scope, pool: newPool(scope, budgetBytes), chunks: map[world.ChunkKey]chunk{}}
	// Growing the table in play would stall a frame. Rows that are never used take no real memory.
	t.table.rows = make([]record, 0, budgetBytes/smallMeshBytes)
	t.lists.open(scope)
	t.SetLanes(lanes)
	return t
}

// SetLanes chooses how the following frames are drawn.
func (t *Terrain) SetLanes(lanes Lanes) {
	t.lanes = lanes
	if lanes.Culling == CullOnGPU {
		t.gpuLane.open(t.scope)
	}
	t.raster.choose(t.scope, lanes.Hardware)
}

// Revision rises whenever what is shown changes.
func (t *Terrain) Revision() uint64 { return t.revision }

// Sync frees what has waited out its fence and uploads the changed rows of the
// chunk table. It comes once a frame, before any drawing.
func (t *Terrain) Sync(f *gpu.Frame) {
	t.mesher.Flush(f)
	t.pool.collect()
	t.compact(f)
	t.table.flush(f)
	t.lists.fit(f.Scope(), t.pool.pages)
	t.raster.tiles.follow(f)
}

// VisibilityBytes returns the size of a visibility buffer, with or without its plane for water.
func VisibilityBytes(width, height int, water bool) int64 {
	if water {
		height *= 2
	}
	return int64(width) * int64(height) * 8
}

// DrawOptions says what a view takes in.
type DrawOptions struct {
	// Water draws the water layer into the visibility buffer's second plane.
	Water bool
	// ReachBlocks, if not zero, leaves out chunks that lie wholly farther along the view.
	ReachBlocks float64
}

// drawing is one view on its way to a visibility buffer.
type drawing struct {
	DrawOptions
	data       ViewData
	view       gpu.Binding
	visibility *gpu.Buffer
}

func (t *Terrain) begin(f *gpu.Frame, camera *Camera, visibility *gpu.Buffer, options DrawOptions) drawing {
	d := drawing{DrawOptions: options, data: camera.Data(), visibility: visibility}
	d.view = f.Constants(rhi.Bytes(&d.data))
	f.Fill(visibility, 0, VisibilityBytes(camera.Width, camera.Height, options.Water)+camera.GlassBytes(), 0)
	return d
}

// DrawMain draws the player's view, terrain and water from one visibility pass, and counts it.
func (t *Terrain) DrawMain(f *gpu.Frame, camera *Camera, visibility *gpu.Buffer) {
	f.Pass("terrain-cull")
	d := t.begin(f, camera, visibility, DrawOptions{Water: true})
	if t.lanes.Culling != CullOnGPU {
		t.counts = t.cullOnCPU(f, &d)
		f.Pass("terrain-raster")
		t.rasterise(f, &d)
		return
	}
	t.cullOnGPU(f, &d, phaseEarly)
	f.Pass("terrain-raster")
	t.rasterise(f, &d)
	f.Pass("terrain-occlusion")
	t.gpuLane.buildPyramid(f, &d)
	t.cullOnGPU(f, &d, phaseLate)
	f.Pass("terrain-raster")
	t.rasterise(f, &d)
	t.gpuLane.readback.Request(f, t.gpuLane.counts)
}

// Draw clears a visibility buffer and draws another view into it, such as a
// shadow cascade. It may come many times a frame, and is timed in the caller's pass.
func (t *Terrain) Draw(f *gpu.Frame, camera *Camera, visibility *gpu.Buffer, options DrawOptions) {
	d := t.begin(f, camera, visibility, options)
	if lanes := t.lanes; lanes.Culling == CullOnGPU {
		if f.Try(func() { t.cullOnGPU(f, &d, phaseOnly); t.rasterise(f, &d) }) == nil {
			return
		}
		// The main view meets the same refusal, and changes the lane for good.
		t.lanes.Culling = CullOnCPU
		defer func() { t.lanes = lanes }()
	}
	t.cullOnCPU(f, &d)
	t.rasterise(f, &d)
}

// Counts returns the counters of the newest frame for which they have arrived.
func (t *Terrain) Counts() *[LevelCount]Counts {
	if t.lanes.Culling == CullOnGPU {
		data, _ := t.gpuLane.readback.Latest(t.scope.Frame())
		copy(rhi.Bytes(&t.counts), data)
	}
	return &t.counts
}

// Memory is what geometry takes on the device, in bytes.
type Memory struct {
	Used, Retired, Held, Peak int64
	ByLevel                   [LevelCount]int64
}

// Memory returns the pool's accounts.
func (t *Terrain) Memory() Memory {
	p := &t.pool
	return Memory{
		Used: int64(p.usedQuads) * quadBytes, Retired: int64(p.retiredQuads) * quadBytes,
		Held: p.heldBytes(), Peak: p.peakBytes, ByLevel: t.levelBytes,
	}
}
