// Package water is the waves, and the probe that water mirrors where the screen cannot say.
package water

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/derived"
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/offscreen"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

const (
	probeSide        = 128
	probeReachBlocks = 256
	probeSlackBlocks = 8
	probeWaitFrames  = 60
)

// probeFaceData is the twin of Job in probe_face.comp.
type probeFaceData struct {
	centre mgl32.Vec3
	face   int32
}

// Probe is a cube of pictures taken round the player, a face at a time.
type Probe struct {
	*offscreen.Rasteriser
	shade *gpu.Pipeline // Nil while the probe is off.
	cubes derived.State[offscreen.Inputs, *gpu.Texture]
	offscreen.Cache
	facesTaken, facesDue int // Of the candidate.
	// Memory says when a cube could not be allocated. The last known good, or else the sky, then stands in.
	Memory pass.Optional
}

// Configure turns the probe on or off.
func (p *Probe) Configure(s *offscreen.Rasteriser, on bool) {
	p.Rasteriser = s
	if on {
		p.shade = s.Scope.Compute("water/probe_face.comp")
		return
	}
	p.cubes.Release((*gpu.Texture).Retire)
	*p = Probe{Rasteriser: s}
}

// Forget drops every cube, when the player is somewhere else altogether.
func (p *Probe) Forget() {
	p.cubes.Forget()
	p.Cache = offscreen.Cache{}
}

// Count implements offscreen.Group.
func (p *Probe) Count() int {
	if p.shade == nil {
		return 0
	}
	return 1
}

// Urgency implements offscreen.Group.
func (p *Probe) Urgency(_ int, now offscreen.Inputs) float64 {
	if p.Memory.Waiting(p.Frame()) {
		return 0
	}
	if p.cubes.Candidate() != nil {
		p.Waited++
		return float64(p.Waited)
	}
	urgency := p.Cache.Urgency(now, probeSlackBlocks, probeWaitFrames)
	if urgency >= 1 {
		p.cubes.Outdate()
	}
	return urgency
}

// Draw only books the next face: shading it needs the frame's lights, which come later.
func (p *Probe) Draw(_ int, now offscreen.Inputs) {
	if p.cubes.Candidate() == nil {
		candidate := p.cubes.Begin(now, p.Frame().Completed())
		if !p.Memory.Texture(p.Scope, &candidate.Value, pass.SquareLayers("probe", rhi.RGBA16F, probeSide, world.SideCount)) {
			p.cubes.Abandon()
			return
		}
		p.Cache, p.facesTaken = offscreen.Cache{Inputs: now, Drawn: true}, 0
	}
	p.Waited, p.facesDue = 0, 1
}

// Lease binds the best finished cube.
func (p *Probe) Lease(d *pass.FrameData, eye world.Point) derived.Standing {
	cube, standing := p.cubes.Lease(p.Frame().Serial())
	if cube == nil {
		d.Switches &^= pass.Probe
		p.Slots[pass.SlotProbe] = p.BlankArray
	} else {
		d.ProbeCentre, p.Slots[pass.SlotProbe] = pass.Single(cube.Signature.Eye.Sub(eye)), cube.Value.Sampled(p.Smooth)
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

// TakeFaces draws the face that was booked, or with all the whole cube, and publishes a finished one.
func (p *Probe) TakeFaces(eye world.Point, all bool) {
	if all && p.facesDue > 0 {
		p.facesDue = world.SideCount - p.facesTaken
	}
	for ; p.facesDue > 0; p.facesDue-- {
		p.Frame().Pass("probe")
		cube := p.cubes.Candidate()
		camera := terrain.Camera{Eye: cube.Signature.Eye, HalfHeight: 1, Width: probeSide, Height: probeSide}
		camera.Right, camera.Up, camera.Forward = probeAxes(world.Face(p.facesTaken))
		p.Rasterise(&camera, probeReachBlocks)
		view, data := camera.Data(), probeFaceData{pass.Single(camera.Eye.Sub(eye)), int32(p.facesTaken)}
		p.Run(p.shade, pass.OverTexture(cube.Value, 0), rhi.Bytes(&data), p.Frame().Constants(rhi.Bytes(&view)), cube.Value.Storage(0))
		if p.facesTaken++; p.facesTaken == world.SideCount {
			p.cubes.Publish()
		}
	}
}

// Side returns the width of a face in texels, or 0 while the probe is off.
func (p *Probe) Side() int { return probeSide * p.Count() }
