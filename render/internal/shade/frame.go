package shade

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/world"
)

// frameData is the twin of Frame in frame.glsl, which describes the fields.
type frameData struct {
	view, previous terrain.ViewData
	moved          mgl32.Vec3
	seconds        float32
	sun            mgl32.Vec3
	horizonBlocks  float32
	key            mgl32.Vec3
	night          float32
	place          mgl32.Vec3
	switches       Switches
	wind, jitter   mgl32.Vec2
	sunBearing     mgl32.Vec2
	starAngle      float32
	age            uint32
	volumeOrigin   mgl32.Vec3
	eyeTint        uint32
	volumeSize     mgl32.Vec3
	lampCount      uint32
	outlineMin     mgl32.Vec3
	brightness     float32
	outlineMax     mgl32.Vec3
	adaptation     float32
	probeCentre    mgl32.Vec3
	cloudSteps     uint32
	storeOrigin    mgl32.Vec3
	_              uint32
	storeChunks    world.Pos
	_              uint32
	storeTurn      world.Pos
	_              uint32
	cascades       [cascadeCount]cascadeData
	relief         [reliefLevels]reliefLevelData
}

const (
	// weatherPeriodBlocks is how often clouds, waves and the ground's mottling repeat.
	weatherPeriodBlocks = 1 << 16
	// wavePeriod is a time in which every tile of waves moves by whole periods.
	wavePeriod = 20 * time.Minute
	// defaultHorizonBlocks is for a scene that names no horizon.
	defaultHorizonBlocks = 1 << 20
	adaptationTime       = 700 * time.Millisecond
)

var windBlocksPerSecond = mgl64.Vec2{-14, 5}

func single(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

// fromEye returns where a block's lowest corner lies from the eye.
func fromEye(block world.Pos, eye world.Point) mgl32.Vec3 {
	return single(world.Point{Block: block}.Sub(eye))
}

func (d *frameData) setCameras(camera, previous *terrain.Camera) {
	d.view, d.previous, d.moved = camera.Data(), previous.Data(), single(camera.Eye.Sub(previous.Eye))
	d.jitter = mgl32.Vec2{float32(camera.Jitter[0]), float32(camera.Jitter[1])}
	wrapped := camera.Eye
	wrapped.Block.X &= weatherPeriodBlocks - 1
	wrapped.Block.Z &= weatherPeriodBlocks - 1
	d.place = single(wrapped.Vec())
}

func (d *frameData) setTime(day *daylight, clock, sinceLast time.Duration) {
	d.sun, d.key, d.night, d.starAngle = single(day.sun), single(day.key), float32(day.night), float32(day.hourAngle)
	d.sunBearing = mgl32.Vec2{d.sun[0], d.sun[2]}.Normalize()
	d.seconds = float32((clock % wavePeriod).Seconds())
	for axis, speed := range windBlocksPerSecond {
		d.wind[axis] = float32(math.Mod(speed*clock.Seconds(), weatherPeriodBlocks))
	}
	d.adaptation = float32(1 - math.Exp(-max(sinceLast, 0).Seconds()/adaptationTime.Seconds()))
	d.switches |= nightSky.When(day.night > 0)
}

func (d *frameData) setScene(scene *Scene, eye world.Point) {
	d.horizonBlocks = defaultHorizonBlocks
	if scene.HorizonBlocks > 0 {
		d.horizonBlocks = float32(scene.HorizonBlocks)
	}
	if cell := cellAt(scene.Nearby, eye.Block); cell.Flooded() || cell.Block().Info().Layer == world.Water {
		d.switches |= underwater.When(cell.Flooded() || eye.Frac[1] < cell.Fill().HeightBlocks(0, eye.Block.Y))
		d.eyeTint = uint32(cell.Tint())
	}
	if scene.Outlined {
		low, high := cellBounds(cellAt(scene.Nearby, scene.Outline))
		corner := fromEye(scene.Outline, eye)
		d.outlineMin, d.outlineMax = corner.Add(low), corner.Add(high)
	}
	d.switches |= outline.When(scene.Outlined) | handLamp.When(scene.HandLamp)
}

func cellAt(nearby *world.Nearby, p world.Pos) (cell world.Cell) {
	if nearby != nil {
		cell, _ = nearby.Cell(p)
	}
	return cell
}

// cellBounds returns the box round what a level-0 cell holds, within its block.
func cellBounds(cell world.Cell) (low, high mgl32.Vec3) {
	boxes := cell.Block().Info().Boxes
	if len(boxes) == 0 {
		return low, mgl32.Vec3{1, float32(cell.Fill().HeightBlocks(0, 0)), 1}
	}
	low = mgl32.Vec3{1, 1, 1}
	for _, id := range boxes {
		box := world.Boxes()[id]
		for axis := range low {
			low[axis], high[axis] = min(low[axis], float32(box.Min[axis])/16), max(high[axis], float32(box.Max[axis])/16)
		}
	}
	return low, high
}
