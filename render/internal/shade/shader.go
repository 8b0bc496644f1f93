// Package shade turns a visibility buffer into the picture. It runs the passes of material,
// sky, light, shadow, water and post in order, and reports what it could not do.
//
// A Shader holds nothing that its constructor cannot make again from CPU data, so
// after a device loss a new one takes its place.
package shade

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/derived"
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/light"
	"github.com/yonder/yonder/render/internal/material"
	"github.com/yonder/yonder/render/internal/models"
	"github.com/yonder/yonder/render/internal/offscreen"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/post"
	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/render/internal/shadow"
	"github.com/yonder/yonder/render/internal/sky"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/render/internal/water"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// teleportBlocks is a move in one frame that no flight makes.
const teleportBlocks = 512

// Shader shades the frames of one device scope.
type Shader struct {
	*pass.Context
	hdrFormats bool
	asked      Options // As given.
	options    Options // As the device allows.

	layers    *material.Layers
	sky       sky.Sky
	clouds    sky.Clouds
	volume    light.Volume
	lamps     light.Lamps
	farLamps  *light.FarLamps
	cookie    light.Cookie
	cascades  shadow.Cascades
	heightmap shadow.Heightmap
	probe     water.Probe
	models    *models.Pass
	direct    directPath
	hdr       hdrPath
	exposure  post.Exposure
	post      post.Chain
	overview  water.Overview

	terrain   *terrain.Terrain
	offscreen *offscreen.Rasteriser
	views     [3]offscreen.Group

	data        pass.FrameData
	previous    terrain.Camera
	picture     rhi.TextureDesc // The last.
	dimension   sky.Dimension
	lastClock   time.Duration
	age         uint32 // Frames of history.
	fromScratch bool   // The next frame keeps nothing from earlier ones.

	notices, reported noticeSet
	report            Report
}

// PaintPatterns starts on the weather and the waves, which New would otherwise wait for.
func PaintPatterns() {
	go sky.WeatherPattern()
	go water.WavePattern()
}

// New returns a shader that draws shadows and the probe from land. Configure comes before anything else.
func New(scope *gpu.Scope, land *terrain.Terrain) *Shader {
	ctx := pass.NewContext(scope)
	s := &Shader{
		Context: ctx, hdrFormats: scope.Device().Adapter().Features.Has(rhi.FeatureHDR),
		layers: material.NewLayers(ctx), models: models.NewPass(ctx), farLamps: light.NewFarLamps(ctx, land),
		terrain: land, offscreen: offscreen.NewRasteriser(ctx, land),
	}
	s.views = [...]offscreen.Group{&s.cascades, &s.heightmap, &s.probe}
	s.sky.Open(ctx, s.hdrFormats)
	ctx.UploadPattern(pass.SlotWaves, "waves", water.WavePattern())
	return s
}

// Configure takes effect from the next frame. What it does not change is kept.
func (s *Shader) Configure(o Options) {
	if o == s.asked {
		return
	}
	s.notices.cookie = cookieNotice(s.cookie.Load(s.Context, o.CookiePath))
	if o.Textures != s.asked.Textures {
		s.volume.Invalidate()
	}
	s.asked = o
	if !s.hdrFormats || !o.Switches.Has(pass.HDR) {
		o = o.withoutHDR()
	}
	if o.LightVolume == 0 {
		o.Lamps = light.NoLamps
	}
	if o.Switches != s.options.Switches {
		s.age = 0
	}
	s.options = o
	s.notices.hdr = noticeIf(!s.hdrFormats, &noHDR)

	hdr := o.Switches.Has(pass.HDR)
	s.layers.Stage(o.Textures)
	s.clouds.Configure(s.Context, o.Clouds)
	s.volume.Configure(s.Context, o.LightVolume)
	s.lamps.Configure(s.Context, o.Lamps)
	s.cascades.Configure(s.offscreen, o.Shadows)
	s.heightmap.Configure(s.offscreen, o.FarShadows, !hdr)
	s.probe.Configure(s.offscreen, o.Switches.Has(pass.Probe))
	s.offscreen.Fit(max(s.cascades.Side(), s.heightmap.Side(), s.probe.Side()))
	s.direct.configure(s.Context, o.allSwitches())
	s.hdr.configure(s.Context, hdr)
	s.exposure.Configure(s.Context, hdr)
	s.post.Configure(s.Context, o.Switches)
}

// Reset makes the next frame independent of all before it. That frame builds at
// once everything that is otherwise spread over several.
func (s *Shader) Reset() { s.fromScratch, s.age = true, 0 }

// ForgetPicture drops the history, and keeps what is cached.
func (s *Shader) ForgetPicture() { s.age = 0 }

// ChunkChanged follows a chunk being published, shown, hidden or released.
func (s *Shader) ChunkChanged(key world.ChunkKey) { s.farLamps.ChunkChanged(key) }

// FlushTextures uploads every staged texture layer. It comes at the top of every frame, drawn or not.
func (s *Shader) FlushTextures() { s.layers.Flush() }

// TexturesPending counts the layers that are staged and not yet flushed.
func (s *Shader) TexturesPending() int { return s.layers.Pending() }

// Layers describes the block textures, for their receipt.
func (s *Shader) Layers() receipt.Layers { return s.layers.Receipt() }

// Upsamples reports whether Draw can fill a picture that is larger than the camera's.
func (s *Shader) Upsamples() bool { return s.options.Switches.Has(pass.TAA) }

// Jitter returns the offset that the next frame's camera must have.
func (s *Shader) Jitter(upsampling bool) mgl64.Vec2 {
	if !s.options.Switches.Has(pass.TAA) {
		return mgl64.Vec2{}
	}
	return post.Jitter(s.age, upsampling)
}

// Report describes the last frame.
func (s *Shader) Report() Report { return s.report }

// ScratchBytes returns the least size of the visibility buffer, which offscreen views are drawn through too.
func (s *Shader) ScratchBytes() int64 { return s.offscreen.ScratchBytes() }

// Draw shades what rasterise leaves in the camera's visibility buffer into an RGBA8 picture of the same size, unless it Upsamples.
func (s *Shader) Draw(scene *Scene, camera *terrain.Camera, visibility *gpu.Buffer, rasterise func(), picture *gpu.Texture) {
	s.offscreen.Borrow(visibility)
	if scene.Dimension != s.dimension {
		s.dimension = scene.Dimension
		s.Reset()
	}
	s.dropStaleHistory(camera, picture.Desc())
	day := sky.DaylightAt(scene.TimeOfDay)
	sunward := day.Key
	if scene.Dimension != sky.Overworld {
		day, sunward = sky.DaylightAt(12*time.Hour), mgl64.Vec3{} // It has no hours, and nothing casts a shadow.
	}
	s.describeFrame(scene, camera, &day)
	s.data.View.PixelSize *= float32(camera.Height) / float32(picture.Desc().Height) // Textures are filtered for the picture's pixels.
	s.prepareLight(scene, camera, &day)
	s.overview.Describe(&s.data, scene.Tile)
	s.models.Draw(&s.data, scene.Models, camera, sunward)

	f := s.Frame()
	s.Slots[pass.SlotFrame] = f.Constants(rhi.Bytes(&s.data))
	s.volume.Record(s.fromScratch)
	s.heightmap.TraceShadows(day.Key, s.cascades.RadiusBlocks()/2)
	if s.data.Switches.Has(pass.Clustered) {
		s.lamps.MarkClusters()
	}
	hdr := s.options.Switches.Has(pass.HDR)
	if (!hdr || s.age == 0) && !scene.HoldExposure {
		s.exposure.Estimate()
	}
	s.probe.TakeFaces(camera.Eye, s.fromScratch)

	rasterise()
	s.encloseEye(scene, camera, visibility)
	s.models.Merge(visibility)
	s.Slots[pass.SlotVisibility] = visibility.Whole()
	if hdr {
		s.post.BindHistory(picture.Desc().Width, picture.Desc().Height)
		history := s.overview.Bind(s.Context)
		lit := s.hdr.draw(&s.data, s.volume.Stained(), camera.Width, camera.Height, &s.clouds, s.post.Spare(camera.Width, camera.Height))
		s.Slots[pass.SlotHistory] = history
		lit = s.post.AntiAlias(s.post.Defocus(lit, scene.FocusBlocks, scene.Blur))
		if scene.Overview {
			s.overview.Keep(s.Context, lit, s.data.View)
		}
		if !scene.HoldExposure {
			s.exposure.Meter(lit)
		}
		s.post.Display(lit, picture)
	} else {
		s.direct.draw(&s.data, picture)
	}

	s.previous, s.lastClock, s.fromScratch = *camera, scene.Clock, false
	s.previous.Jitter = mgl64.Vec2{}
	s.age++
	s.publishNotices()
}

func (s *Shader) dropStaleHistory(camera *terrain.Camera, picture rhi.TextureDesc) {
	teleported := camera.Eye.Sub(s.previous.Eye).Len() > teleportBlocks
	if teleported || camera.Width != s.previous.Width || camera.Height != s.previous.Height || picture != s.picture {
		s.age, s.picture = 0, picture
	}
	if teleported || s.fromScratch {
		s.probe.Forget()
		s.cascades.Forget()
	}
}

func (s *Shader) describeFrame(scene *Scene, camera *terrain.Camera, day *sky.Daylight) {
	s.data = pass.FrameData{
		Switches: s.options.allSwitches() | pass.ModelFaces.When(s.terrain.HoldsModelFaces()), Age: s.age, CloudSteps: s.clouds.Steps(),
		Brightness: float32(math.Exp2(s.options.BrightnessStops + scene.ExposureStops)),
	}
	describeCameras(&s.data, camera, &s.previous)
	describeTime(&s.data, day, scene.Clock, scene.Clock-s.lastClock)
	describeScene(&s.data, scene, camera.Eye)
}

// prepareLight brings everything that is cached between frames up to date, and describes it to the shaders.
func (s *Shader) prepareLight(scene *Scene, camera *terrain.Camera, day *sky.Daylight) {
	d, eye := &s.data, camera.Eye
	skyStanding, views := derived.Active, s.views[:]
	if scene.Dimension == sky.Overworld {
		skyStanding = s.sky.Update(day.SunDegrees, s.fromScratch)
		s.heightmap.Reach(float64(d.HorizonBlocks))
	} else {
		s.sky.UseSunless(d, scene.Dimension)
		s.heightmap.Reach(0)
		views = views[len(views)-1:] // The probe alone.
	}
	d.Switches |= pass.Skylight.When(skyStanding != derived.Missing)

	s.volume.Follow(d, scene.Nearby, eye, s.fromScratch)
	s.notices.lamps = noticeIf(s.lamps.Choose(d, &s.volume, eye), &tooManyLamps)
	s.notices.farLamps = noticeIf(s.farLamps.Update(d, eye, s.options.LightVolume > 0, s.fromScratch), &noRoomForLamps)

	offscreen.Refresh(views, offscreen.Inputs{Eye: eye, Key: day.Key, Revision: s.terrain.Revision()}, s.fromScratch)
	s.cascades.Describe(d, eye)
	s.heightmap.Describe(d, eye)

	s.report.noteFailure("sky", &s.sky.Memory, s.Frame().Serial())
	s.report.noteFailure("probe", &s.probe.Memory, s.Frame().Serial())
	s.report.ReflectionFallback, s.report.ReflectionRefusal = chooseFallback(s.probe.Lease(d, eye), skyStanding), nil
	if s.asked.Switches.Has(pass.HDR | pass.Reflections) {
		s.report.ReflectionRefusal = admitReflections(s.options.Switches, s.age, skyStanding)
	}
	d.Switches &^= pass.Reflections.When(s.report.ReflectionRefusal != nil)
	s.report.ScreenReflections = d.Switches.Has(pass.Reflections)
	s.report.PointLights, s.report.ClusteredLights = int(d.LampCount), d.Switches.Has(pass.Clustered)
}

// publishNotices lists what stands. A refusal that passes by itself is no news to the player.
func (s *Shader) publishNotices() {
	refusal := s.report.ReflectionRefusal
	s.notices.reflections = noticeIf(refusal == &noReflectionFormat || refusal == &noHistoryKept, refusal)
	if !s.hdrFormats && s.asked.Switches.Has(pass.HDR) && s.asked.Lamps != light.NoLamps {
		s.notices.lamps = &noLampsOnDevice
	}
	if s.TexturesPending() > 0 {
		s.notices.textures = &layersWaited // It stays, so that a single late frame is seen.
	}
	if s.notices != s.reported {
		s.reported, s.report.Notices = s.notices, s.notices.list()
	}
}
