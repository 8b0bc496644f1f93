package render

import (
	"image"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/overlay"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/post"
	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/render/internal/shade"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
)

// deviceState is everything that dies with a device. It is built from a Config
// alone, so recovery is start-up run again.
type deviceState struct {
	device   *rhi.Device
	windowed bool
	scope    *gpu.Scope

	lanes   Lanes
	terrain *terrain.Terrain
	shader  *shade.Shader
	overlay *overlay.Pass

	material       receipt.Material
	gpuLaneRefusal *ReceiptError

	visibility *gpu.Buffer
	picture    *gpu.Texture
	small      *gpu.Texture   // What is enlarged into the picture, where TAA does not upsample.
	camera     terrain.Camera // Of the last picture.
	hasPicture bool

	surfaceLosses int // Since the last present that worked.
}

// stagingBytes leaves room beside the geometry for chunk table rows, texture layers and the interface.
func stagingBytes(uploadBudgetBytes int64) int64 {
	const besideGeometry, mostGeometry = 2 << 20, 32 << 20
	return (gpu.FramesInFlight + 1) * (min(uploadBudgetBytes, mostGeometry) + besideGeometry)
}

// roots own every resource of a device, and make them from CPU data alone.
// Chunks are not among them: whoever uploaded those sends them again.
var roots = []struct {
	owner string
	build func(*deviceState, *Config)
}{
	{"terrain", func(d *deviceState, c *Config) {
		d.terrain = terrain.New(d.scope, c.GeometryBudgetBytes, chooseLanes(c.Settings, d.device.Adapter()).terrain())
	}},
	{"shading", func(d *deviceState, _ *Config) { d.shader = shade.New(d.scope, d.terrain) }},
	{"overlay", func(d *deviceState, _ *Config) { d.overlay = overlay.New(d.scope) }},
	{"materials", (*deviceState).configure},
}

func (d *deviceState) configure(c *Config) {
	d.device.SetVSync(c.VSync)
	d.lanes = chooseLanes(c.Settings, d.device.Adapter()).without(d.gpuLaneRefusal)
	d.terrain.SetLanes(d.lanes.terrain())
	d.terrain.SetCutouts(c.Textures.set())
	d.shader.Configure(c.shading())
}

func (d *deviceState) close() error {
	if d.scope != nil {
		d.scope.Close()
	}
	return d.device.Close()
}

// frame submits one frame, and reports whether it drew a picture.
func (d *deviceState) frame(c *Config, view *View) (drawn bool, err error) {
	f := d.scope.Frame()
	d.shader.FlushTextures()
	d.terrain.Sync(f)
	if drawn = !view.SkipDraw && c.Width > 0 && c.Height > 0; drawn {
		d.draw(f, c, view)
	}
	err = f.Submit()
	return drawn && err == nil, err
}

// mostSurfaceLosses is how many presents in a row may fail before the GPU is held unable to present.
const mostSurfaceLosses = 100

// replaceSurface is the cheap path, which keeps the device. If it does not help, the device goes too.
func (d *deviceState) replaceSurface(cause error) {
	if d.surfaceLosses++; d.surfaceLosses > mostSurfaceLosses {
		d.scope.Fail(cause)
	} else if err := d.device.OpenSurface(); err != nil {
		d.scope.Fail(rhi.NewError(rhi.CodeSurfaceLost, err.Error()))
	}
}

// forgetPicture leaves no trace of a frame that nobody saw.
func (d *deviceState) forgetPicture() {
	d.shader.ForgetPicture()
	d.hasPicture = false
}

func (d *deviceState) draw(f *gpu.Frame, c *Config, view *View) {
	d.followRegisteredBlocks(c)
	d.scope.Fail(d.material.Renew(d.scope.Generation(), d.shader.Layers(), d.terrain.Masks()))
	size := c.drawnSize(d.device.Adapter())
	d.scope.FitTexture(&d.picture, rhi.TextureDesc{
		Label: "picture", Format: rhi.RGBA8, Width: c.Width, Height: c.Height, Usage: rhi.UsageStorage | rhi.UsageTarget,
	})
	d.hasPicture = true
	scaled, target := size != image.Pt(c.Width, c.Height), d.picture
	if scaled && (c.LevelView || !d.shader.Upsamples()) {
		d.scope.FitTexture(&d.small, rhi.TextureDesc{Label: "small picture", Format: rhi.RGBA8, Width: size.X, Height: size.Y, Usage: rhi.UsageStorage})
		target = d.small
	} else {
		pass.Retire(&d.small)
	}
	camera := view.camera(size.X, size.Y)
	if camera.Glass = d.terrain.HoldsGlass(); c.Effects.Waves {
		camera.Clock = view.Clock
	}
	d.scope.FitBuffer(&d.visibility, "visibility", max(terrain.VisibilityBytes(size.X, size.Y, true)+camera.GlassBytes(), d.shader.ScratchBytes()))
	if c.LevelView {
		d.drawTerrain(f, c, &camera)
		f.Pass("levels")
		f.Dispatch(d.scope.Compute("terrain/levels.comp"), gpu.Cover(size.X, size.Y, 16, 8), nil, d.visibility.Whole(), target.Storage(0))
	} else {
		camera.Jitter = d.shader.Jitter(scaled)
		scene := view.scene()
		d.shader.Draw(&scene, &camera, d.visibility, func() { d.drawTerrain(f, c, &camera) }, target)
	}
	if d.camera = camera; d.lanes.Culling == CullingGPU && c.cellPixels(view) > 0 {
		d.terrain.RequestSightings(f, camera)
	}
	if target != d.picture {
		post.Enlarge(d.scope, target, d.picture, c.LevelView)
	}
	if !c.LevelView {
		d.overlay.Draw(d.picture, view.Overlay)
	}
	if d.windowed {
		f.Present(d.picture)
	}
}
