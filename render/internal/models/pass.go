package models

import (
	"image"
	"math"
	"math/bits"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

const (
	shadowSide = 1024
	// finestShadowBlocks is the narrowest that the shadow map gets. Its width doubles from there, so its texels seldom change.
	finestShadowBlocks = 16
)

// drawData is the twin of Draw in model.glsl.
type drawData struct {
	corner, size                             mgl32.Vec2
	firstJoint, jointCount, firstUV, surface uint32
}

// viewsData is the twin of Views in model.vert.
type viewsData struct{ view, previous terrain.ViewData }

// Pass holds one device generation's resources for drawing models.
type Pass struct {
	*pass.Context
	resident          resident
	draw, cast, merge *gpu.Pipeline
	joints            *gpu.Buffer
	surfaces, depths  *gpu.Texture
	shadows           *gpu.Texture
	current, previous batches
}

// NewPass takes no memory and compiles nothing until there is a model to draw.
func NewPass(ctx *pass.Context) *Pass {
	return &Pass{Context: ctx, resident: resident{ctx.Scope, map[*Model]*residentModel{}, map[*image.NRGBA]*residentTexture{}}}
}

func (p *Pass) declare() {
	graphics := func(fragment string, colour rhi.Format) *gpu.Pipeline {
		desc := rhi.PipelineDesc{Colour: colour, Depth: rhi.D32, DepthTest: rhi.CompareGreater, DepthWrite: true}
		return p.Scope.Graphics("models/model.vert", fragment, desc).Holds(1, int64(unsafe.Sizeof(vertex{}))).Holds(3, jointBytes)
	}
	p.draw, p.cast, p.merge = graphics("models/model.frag", rhi.RGBA32F), graphics("models/shadow.frag", rhi.FormatNone), p.Scope.Compute("models/merge.comp")
}

const jointBytes = int64(unsafe.Sizeof(jointData{}))

// Draw rasterises a checked list, and its shadows unless key is zero, and describes both to the shaders.
func (p *Pass) Draw(d *pass.FrameData, list *List, camera *terrain.Camera, key mgl64.Vec3) {
	var light *terrain.Camera
	if key != (mgl64.Vec3{}) {
		light = &terrain.Camera{Forward: key.Mul(-1), Right: mgl64.Vec3{0, 1, 0}.Cross(key).Normalize(), Width: shadowSide, Height: shadowSide}
		light.Up = light.Right.Cross(light.Forward)
	}
	p.current, p.previous = p.previous, p.current
	p.current.fill(list, camera, light, &p.previous, d.Moved)
	p.resident.retireIdle()
	p.Slots[pass.SlotModels], p.Slots[pass.SlotModelShadows] = p.Blank2D, p.Blank2D
	if len(p.current.list) == 0 {
		if len(p.resident.models) == 0 {
			pass.Retire(&p.surfaces, &p.depths, &p.shadows)
		}
		return
	}
	if p.draw == nil {
		p.declare()
	}
	d.Switches |= pass.Models
	p.Frame().Pass("models")
	p.upload()
	if area := p.current.area; !area.Empty() {
		p.drawSurfaces(d, area, camera)
	}
	if p.current.casters != emptyBox {
		p.drawShadows(d, light, camera.Eye)
	}
}

func (p *Pass) upload() {
	total := 0
	for i := range p.current.list {
		b := &p.current.list[i]
		b.firstJoint, total = total, total+len(b.joints)
		p.resident.model(b.model)
		p.resident.texture(b.material.Texture)
	}
	p.Scope.FitBuffer(&p.joints, "model joints", max(p.joints.SizeBytes(), jointBytes<<bits.Len(uint(total))))
	for _, b := range p.current.list {
		p.Frame().WriteApart(p.joints, int64(b.firstJoint)*jointBytes, rhi.SliceBytes(b.joints))
	}
}

// drawSurfaces draws only the area that models cover, into the corner of its targets.
func (p *Pass) drawSurfaces(d *pass.FrameData, area image.Rectangle, camera *terrain.Camera) {
	desc := rhi.TextureDesc{Label: "model surfaces", Format: rhi.RGBA32F, Width: camera.Width, Height: camera.Height, Usage: rhi.UsageTarget | rhi.UsageSampled}
	p.Scope.FitTexture(&p.surfaces, desc)
	desc.Label, desc.Format = "model depths", rhi.D32
	p.Scope.FitTexture(&p.depths, desc)
	p.rasterise(p.draw, &viewsData{d.View, d.Previous}, p.surfaces, p.depths, area)
	d.ModelArea = [4]int32{int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy())}
	p.Slots[pass.SlotModels] = p.surfaces.Sampled(p.Exact)
}

// drawShadows fits a map to the casters. The terrain's maps are kept for many frames, so models cannot share them.
func (p *Pass) drawShadows(d *pass.FrameData, light *terrain.Camera, eye world.Point) {
	casters := p.current.casters
	size := casters.high.Sub(casters.low)
	width := math.Exp2(math.Ceil(math.Log2(max(float64(max(size[0], size[1]))+1, finestShadowBlocks))))
	texel := width / shadowSide
	// Only the corner of the map that the casters need is drawn, and a margin that reads as lit.
	const margin = 3
	area := image.Rect(0, 0, int(float64(size[0])/texel)+2*margin, int(float64(size[1])/texel)+2*margin)
	corner := mgl64.Vec3{float64(casters.low[0]) - margin*texel, float64(casters.high[1]) + margin*texel, float64(casters.low[2]) - 1}
	depthBlocks := float64(size[2]) + 2

	light.HalfHeight, light.DepthBlocks, light.Eye = width/2, depthBlocks, eye
	views := viewsData{view: light.Data()}
	views.view.ToPixelX[3], views.view.ToPixelY[3] = float32(-corner[0]/texel), float32(corner[1]/texel)
	views.view.Corner = pass.Single(light.Forward.Mul(corner[2]))
	p.Scope.FitTexture(&p.shadows, rhi.TextureDesc{
		Label: "model shadows", Format: rhi.D32, Width: shadowSide, Height: shadowSide, Usage: rhi.UsageTarget | rhi.UsageSampled,
	})
	p.rasterise(p.cast, &views, nil, p.shadows, area)
	d.ModelShadows = pass.ModelShadowData{
		ToU: views.view.ToPixelX, ToV: views.view.ToPixelY, ToDepth: views.view.Forward.Vec4(float32(-corner[2])),
		Size: mgl32.Vec2{float32(area.Dx()), float32(area.Dy())}, TexelBlocks: float32(texel), DepthBlocks: float32(depthBlocks),
	}
	p.Slots[pass.SlotModelShadows] = p.shadows.Sampled(p.Exact)
}

func (p *Pass) rasterise(pipeline *gpu.Pipeline, views *viewsData, colour, depth *gpu.Texture, area image.Rectangle) {
	constants := p.Frame().Constants(rhi.Bytes(views))
	drawing := p.Frame().BeginDepthDrawing(colour, depth, area.Dx(), area.Dy())
	defer drawing.End()
	for _, b := range p.current.list {
		if pipeline == p.cast && !b.castsShadow {
			continue
		}
		model, jointCount := p.resident.model(b.model), len(b.model.bounds)
		data := drawData{
			corner: mgl32.Vec2{float32(area.Min.X), float32(area.Min.Y)}, size: mgl32.Vec2{float32(area.Dx()), float32(area.Dy())},
			firstJoint: uint32(b.firstJoint), jointCount: uint32(jointCount), surface: nibble(b.material.Gloss) | nibble(b.material.Glow)<<4,
		}
		if b.material.textured() {
			data.firstUV = uint32(b.material.UVSet * len(b.model.vertices))
		}
		drawing.Bind(pipeline, rhi.Bytes(&data), constants, model.vertices.Whole(), model.uvs.Whole(), p.joints.Whole(),
			p.resident.texture(b.material.Texture).Sampled(p.Blocky))
		drawing.Indices(model.indices)
		drawing.Draw(rhi.DrawIndexedArgs{Indices: uint32(len(b.model.indices)), Instances: uint32(len(b.joints) / jointCount)})
	}
}

func nibble(share float32) uint32 { return uint32(mgl32.Clamp(share, 0, 1)*15 + 0.5) }

// Merge marks the pixels of the visibility buffer where a model is nearer than the terrain.
func (p *Pass) Merge(visibility *gpu.Buffer) {
	if area := p.current.area; !area.Empty() {
		p.Frame().Pass("models")
		p.Run(p.merge, pass.Over(area.Dx(), area.Dy(), 1), nil, p.depths.Sampled(p.Exact), visibility.Whole())
	}
}
