// Package shade turns a visibility buffer into the picture: materials, sky, light,
// shadows, water and post-processing, all in compute.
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
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
)

// teleportBlocks is a move in one frame that no flight makes.
const teleportBlocks = 512

// adaptedBytes is the size of Adapted in frame.glsl, which only shaders fill.
const adaptedBytes = 32

// jitters is Halton's sequence in bases 2 and 3, moved so that its mean is the pixel's centre.
var jitters = [...]mgl64.Vec2{
	{0.055, -0.167}, {-0.195, 0.167}, {0.305, -0.389}, {-0.32, -0.056}, {0.18, 0.278}, {-0.07, -0.278}, {0.43, 0.056}, {-0.383, 0.389},
}

// TAAFrames is how many frames temporal anti-aliasing needs to cover a pixel evenly.
const TAAFrames = len(jitters)

// Shader shades the frames of one device scope.
type Shader struct {
	*kit
	hdrFormats bool
	asked      Options // As given.
	options    Options // As the device allows.

	layers   layers
	sky      sky
	volume   volume
	lamps    lamps
	cookie   *gpu.Texture
	surveyor surveyor
	cascades cascades
	relief   relief
	probe    probe
	families [3]sideViews
	direct   directPath
	hdr      hdrPath

	adapt, meter *gpu.Pipeline
	adapted      *gpu.Buffer

	data      frameData
	previous  terrain.Camera
	lastClock time.Duration
	age       uint32 // Frames of history.
	afresh    bool   // The next frame keeps nothing from earlier ones.

	notices, reported noticeSet
	report            Report
}

// New returns a shader that draws shadows and the probe from land. Configure comes before anything else.
func New(scope *gpu.Scope, land *terrain.Terrain) *Shader {
	k := newKit(scope)
	s := &Shader{
		kit: k, hdrFormats: scope.Device().Adapter().Features.Has(rhi.FeatureHDR),
		layers: layers{kit: k}, surveyor: surveyor{kit: k, terrain: land},
		adapt: scope.Compute("post/adapt.comp", uint32(lightVolume)), adapted: scope.Buffer("adaptation", adaptedBytes),
	}
	s.families = [...]sideViews{&s.cascades, &s.relief, &s.probe}
	s.sky.open(k, s.hdrFormats)
	k.uploadPattern(slotWeather, "weather", weatherPattern())
	k.uploadPattern(slotWaves, "waves", wavePattern())
	k.slots[slotTints], k.slots[slotAdapted] = scope.BufferOf("tints", textures.TintBytes()).Whole(), s.adapted.Whole()
	return s
}

// Configure takes effect from the next frame. What it does not change is kept.
func (s *Shader) Configure(o Options) {
	if o == s.asked {
		return
	}
	if s.cookie == nil || o.CookiePath != s.asked.CookiePath {
		s.notices.cookie = s.loadCookie(o.CookiePath)
	}
	if o.Textures != s.asked.Textures {
		s.volume.store.revision++ // Walls give light back in their textures' colours.
	}
	s.asked = o
	if !s.hdrFormats || !o.Switches.has(HDR) {
		o = o.withoutHDR()
	}
	if o.LightVolume == 0 {
		o.Lamps = NoLamps
	}
	if o.Switches != s.options.Switches {
		s.age = 0
	}
	s.options = o
	s.notices.hdr = noticeIf(!s.hdrFormats, &noHDR)

	s.layers.stage(o.Textures)
	s.volume.configure(s.kit, o.LightVolume)
	s.lamps.configure(s.kit, o.Lamps)
	s.cascades.configure(&s.surveyor, o.Shadows)
	s.relief.configure(&s.surveyor, o.FarShadows, !o.Switches.has(HDR))
	s.probe.configure(&s.surveyor, o.Switches.has(Probe))
	s.surveyor.fit(max(s.cascades.plan.side, s.relief.plan.side, probeSide*s.probe.count()))
	s.direct.configure(s.kit, o.allSwitches())
	s.hdr.configure(s.kit, o.allSwitches())
	if o.Switches.has(HDR) {
		s.meter = s.scope.Compute("post/adapt.comp")
	}
}

// Reset makes the next frame independent of all before it. That frame builds at
// once everything that is otherwise spread over several.
func (s *Shader) Reset() { s.afresh, s.age = true, 0 }

// ForgetPicture drops the history, and keeps what is cached.
func (s *Shader) ForgetPicture() { s.age = 0 }

// FlushTextures uploads every staged texture layer. It comes at the top of every frame, drawn or not.
func (s *Shader) FlushTextures() { s.layers.flush() }

// TexturesPending counts the layers that are staged and not yet flushed.
func (s *Shader) TexturesPending() int { return len(s.layers.staged) }

// Jitter returns the offset that the next frame's camera must have.
func (s *Shader) Jitter() mgl64.Vec2 {
	if !s.options.Switches.has(TAA) {
		return mgl64.Vec2{}
	}
	return jitters[s.age%uint32(len(jitters))]
}

// Report describes the last frame.
func (s *Shader) Report() Report { return s.report }

// Draw shades what the camera's visibility buffer holds into an RGBA8 picture of the same size.
func (s *Shader) Draw(scene *Scene, camera *terrain.Camera, visibility *gpu.Buffer, picture *gpu.Texture) {
	s.dropStaleHistory(camera)
	day := daylightAt(scene.TimeOfDay)
	s.describeFrame(scene, camera, &day)
	s.prepareLight(scene, camera, &day)

	f := s.frame()
	s.slots[slotFrame] = f.Constants(rhi.Bytes(&s.data))
	s.volume.record(s.afresh)
	s.relief.traceShadows(day.key, s.cascades.plan.radiiBlocks[cascadeCount-1]/2)
	if s.data.switches.has(clustered) {
		s.lamps.markClusters()
	}
	hdr := s.options.Switches.has(HDR)
	if !hdr || s.age == 0 {
		s.adaptEye(s.adapt, s.blank2D)
	}
	s.probe.takeFaces(camera.Eye, s.afresh)

	s.slots[slotVisibility] = visibility.Whole()
	if hdr {
		light := s.hdr.light(camera.Width, camera.Height, cloudPlans[s.options.Clouds])
		s.adaptEye(s.meter, light.Sampled(s.smooth))
		s.hdr.display(light, picture)
	} else {
		s.direct.draw(&s.data, picture)
	}

	s.previous, s.lastClock, s.afresh = *camera, scene.Clock, false
	s.previous.Jitter = mgl64.Vec2{}
	s.age++
	s.publishNotices()
}

func (s *Shader) dropStaleHistory(camera *terrain.Camera) {
	teleported := camera.Eye.Sub(s.previous.Eye).Len() > teleportBlocks
	if teleported || camera.Width != s.previous.Width || camera.Height != s.previous.Height {
		s.age = 0
	}
	if teleported || s.afresh {
		s.probe.forget()
		clear(s.cascades.layers[:])
	}
}

func (s *Shader) describeFrame(scene *Scene, camera *terrain.Camera, day *daylight) {
	s.data = frameData{
		switches: s.options.allSwitches(), age: s.age, cloudSteps: uint32(cloudPlans[s.options.Clouds].steps),
		brightness: float32(math.Exp2(s.options.BrightnessStops)),
	}
	s.data.setCameras(camera, &s.previous)
	s.data.setTime(day, scene.Clock, scene.Clock-s.lastClock)
	s.data.setScene(scene, camera.Eye)
}

// prepareLight brings everything that is cached between frames up to date, and describes it to the shaders.
func (s *Shader) prepareLight(scene *Scene, camera *terrain.Camera, day *daylight) {
	d, eye := &s.data, camera.Eye
	sky := s.sky.update(day.sunDegrees, s.afresh)
	d.switches |= skylight.When(sky != derived.Missing)

	s.volume.follow(d, scene.Nearby, eye, s.afresh)
	s.notices.lamps = noticeIf(s.lamps.choose(d, &s.volume.store, eye), &tooManyLamps)

	s.relief.reach(float64(d.horizonBlocks))
	refresh(s.families[:], outlook{eye, day.key, s.surveyor.terrain.Revision()}, s.afresh)
	s.cascades.describe(d, eye)
	s.relief.describe(d, eye)

	s.report.ReflectionFallback, s.report.ReflectionRefusal = chooseFallback(s.probe.lease(d, eye), sky), nil
	if s.asked.Switches.has(HDR | Reflections) {
		s.report.ReflectionRefusal = admitReflections(s.options.Switches, s.age, sky)
	}
	d.switches &^= Reflections.When(s.report.ReflectionRefusal != nil)
	s.report.ScreenReflections = d.switches.has(Reflections)
	s.report.PointLights, s.report.ClusteredLights = int(d.lampCount), d.switches.has(clustered)
}

func (s *Shader) adaptEye(p *gpu.Pipeline, scene gpu.Binding) {
	s.frame().Pass("exposure")
	s.run(p, gpu.Grid{1, 1, 1}, nil, scene, s.adapted.Whole())
}

// publishNotices lists what stands. A refusal that passes by itself is no news to the player.
func (s *Shader) publishNotices() {
	refusal := s.report.ReflectionRefusal
	s.notices.reflections = noticeIf(refusal == &noReflectionFormat || refusal == &noHistoryKept, refusal)
	if !s.hdrFormats && s.asked.Switches.has(HDR) && s.asked.Lamps != NoLamps {
		s.notices.lamps = &noLampsOnDevice
	}
	if s.TexturesPending() > 0 {
		s.notices.textures = &layersWaited // It stays, so that a single late frame is seen.
	}
	if s.notices != s.reported {
		s.reported, s.report.Notices = s.notices, s.notices.list()
	}
}
