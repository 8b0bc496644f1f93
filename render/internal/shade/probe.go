package shade

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/derived"
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

const (
	probeSide        = 128
	probeReachBlocks = 256
	probeSlackBlocks = 8
	probePatience    = 60
)

// probeFaceData is the twin of Job in probe_face.comp.
type probeFaceData struct {
	centre mgl32.Vec3
	face   int32
}

// probe is a cube of pictures taken round the player, a face at a time.
type probe struct {
	*surveyor
	shade *gpu.Pipeline // Nil while the probe is off.
	cubes derived.State[outlook, *gpu.Texture]
	cached
	facesTaken, facesDue int // Of the candidate.
}

func (p *probe) configure(s *surveyor, on bool) {
	p.surveyor = s
	if on {
		p.shade = s.scope.Compute("water/probe_face.comp")
		return
	}
	p.cubes.Release((*gpu.Texture).Retire)
	*p = probe{surveyor: s}
}

// forget drops every cube, when the player is somewhere else altogether.
func (p *probe) forget() {
	p.cubes.Forget()
	p.cached = cached{}
}

func (p *probe) count() int {
	if p.shade == nil {
		return 0
	}
	return 1
}

func (p *probe) urgency(_ int, now outlook) float64 {
	if p.cubes.Candidate() != nil {
		p.waited++
		return float64(p.waited)
	}
	urgency := p.cached.urgency(now, probeSlackBlocks, probePatience)
	if urgency >= 1 {
		p.cubes.Outdate()
	}
	return urgency
}

// draw only books the next face: shading it needs the frame's lights, which come later.
func (p *probe) draw(_ int, now outlook) {
	if p.cubes.Candidate() == nil {
		candidate := p.cubes.Begin(now, p.frame().Completed())
		p.scope.FitTexture(&candidate.Value, squareLayers("probe", rhi.RGBA16F, probeSide, world.SideCount))
		p.cached, p.facesTaken = cached{outlook: now, drawn: true}, 0
	}
	p.waited, p.facesDue = 0, 1
}

// lease binds the best finished cube.
func (p *probe) lease(d *frameData, eye world.Point) derived.Standing {
	cube, standing := p.cubes.Lease(p.frame().Serial())
	if cube == nil {
		d.switches &^= Probe
		p.slots[slotProbe] = p.blankArray
	} else {
		d.probeCentre, p.slots[slotProbe] = single(cube.Signature.eye.Sub(eye)), cube.Value.Sampled(p.smooth)
	}
	return standing
}

// probeAxes is the twin of probeCoordinates in reflections.glsl.
func probeAxes(face world.Face) (right, up, forward mgl64.Vec3) {
	forward, up = world.Point{Block: face.Normal()}.Vec(), mgl64.Vec3{0, 1, 0}
	if forward[1] != 0 {
		up = mgl64.Vec3{0, 0, 1}
	}
	return forward.Cross(up), up, forward
}

// takeFaces draws the face that was booked, or with all the whole cube, and publishes a finished one.
func (p *probe) takeFaces(eye world.Point, all bool) {
	if all && p.facesDue > 0 {
		p.facesDue = world.SideCount - p.facesTaken
	}
	for ; p.facesDue > 0; p.facesDue-- {
		p.frame().Pass("probe")
		cube := p.cubes.Candidate()
		camera := terrain.Camera{Eye: cube.Signature.eye, HalfHeight: 1, Width: probeSide, Height: probeSide}
		camera.Right, camera.Up, camera.Forward = probeAxes(world.Face(p.facesTaken))
		p.rasterise(&camera, probeReachBlocks)
		view, data := camera.Data(), probeFaceData{single(camera.Eye.Sub(eye)), int32(p.facesTaken)}
		p.run(p.shade, overTexture(cube.Value, 0), rhi.Bytes(&data), p.frame().Constants(rhi.Bytes(&view)), cube.Value.Storage(0))
		if p.facesTaken++; p.facesTaken == world.SideCount {
			p.cubes.Publish()
		}
	}
}
