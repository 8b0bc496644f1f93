package render

import (
	"cmp"
	"image"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/overlay"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/render/internal/textures"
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
	shading *shading
	overlay *overlay.Pass

	visibility *gpu.Buffer
	picture    *gpu.Texture
}

// stagingBytes leaves room beside the geometry for chunk table rows, texture layers and the interface.
func stagingBytes(uploadBudgetBytes int64) int64 {
	const besideGeometry, mostGeometry = 2 << 20, 32 << 20
	return (gpu.FramesInFlight + 1) * (min(uploadBudgetBytes, mostGeometry) + besideGeometry)
}

func (d *deviceState) build(c *Config, generation uint64) error {
	if d.windowed = c.Instance.Windowed(); d.windowed {
		if err := d.device.OpenSurface(); err != nil {
			return err
		}
	}
	d.scope = gpu.NewScope(d.device, generation, stagingBytes(c.UploadBudgetBytes))
	d.lanes = chooseLanes(c.Settings, d.device.Adapter())
	d.terrain = terrain.New(d.scope, c.GeometryBudgetBytes, d.lanes.terrain())
	d.shading = newShading(d.scope, d.terrain)
	d.overlay = overlay.New(d.scope)
	d.configure(c)
	return d.scope.Prepare()
}

func (d *deviceState) configure(c *Config) {
	d.device.SetVSync(c.VSync)
	d.lanes = chooseLanes(c.Settings, d.device.Adapter())
	d.terrain.SetLanes(d.lanes.terrain())
	d.terrain.SetCutouts(textures.Builtin())
	d.shading.configure(&c.Settings)
}

func (d *deviceState) close() error {
	if d.scope != nil {
		d.scope.Close()
	}
	return d.device.Close()
}

func checkPicture(width, height int, adapter rhi.Adapter) error {
	side := int64(min(MaxPictureSide, adapter.Limits.TextureSize))
	return cmp.Or(
		checkLimit("the picture's width", int64(width), 0, side),
		checkLimit("the picture's height", int64(height), 0, side),
		checkLimit("the picture's area in pixels, on this device,", int64(width)*int64(height), 0,
			adapter.Limits.StorageRangeBytes/terrain.VisibilityBytes(1, 1, true)),
	)
}

// frame submits one frame, and reports whether it drew a picture.
func (d *deviceState) frame(c *Config, view *View) (drawn bool, err error) {
	f := d.scope.Frame()
	d.shading.flushTextures(f)
	d.terrain.Sync(f)
	if drawn = !view.SkipDraw && c.Width > 0 && c.Height > 0; drawn {
		d.draw(f, c, view)
	}
	if err = f.Submit(); rhi.CodeOf(err) == rhi.CodeSurfaceLost {
		err = d.device.OpenSurface()
	}
	return drawn && err == nil, err
}

func (d *deviceState) draw(f *gpu.Frame, c *Config, view *View) {
	d.scope.FitBuffer(&d.visibility, "visibility", terrain.VisibilityBytes(c.Width, c.Height, true))
	d.scope.FitTexture(&d.picture, rhi.TextureDesc{
		Label: "picture", Format: rhi.RGBA8, Width: c.Width, Height: c.Height, Usage: rhi.UsageStorage | rhi.UsageTarget,
	})
	camera := view.camera(c.Width, c.Height)
	if c.LevelView {
		d.terrain.DrawMain(f, &camera, d.visibility)
		f.Pass("levels")
		f.Dispatch(d.scope.Compute("terrain/levels.comp"), gpu.Cover(c.Width, c.Height, 16, 8), nil, d.visibility.Whole(), d.picture.Storage(0))
	} else {
		camera.Jitter = d.shading.jitter()
		d.terrain.DrawMain(f, &camera, d.visibility)
		d.shading.draw(f, view, &camera, d.visibility, d.picture)
		d.overlay.Draw(d.picture, view.Overlay)
	}
	if d.windowed {
		f.Present(d.picture)
	}
}

func (d *deviceState) capture() (*image.RGBA, error) {
	if d.picture == nil {
		return &image.RGBA{}, d.scope.Err()
	}
	pixels, err := d.scope.Frame().ReadTexture(d.picture)
	if err != nil {
		return nil, err
	}
	for alpha := 3; alpha < len(pixels); alpha += 4 {
		pixels[alpha] = 255 // The overlay's blending leaves it lower.
	}
	desc := d.picture.Desc()
	return &image.RGBA{Pix: pixels, Stride: 4 * desc.Width, Rect: image.Rect(0, 0, desc.Width, desc.Height)}, nil
}
