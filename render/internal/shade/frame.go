package shade

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/sky"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/world"
)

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

func describeCameras(d *pass.FrameData, camera, previous *terrain.Camera) {
	d.View, d.Previous, d.Moved = camera.Data(), previous.Data(), pass.Single(camera.Eye.Sub(previous.Eye))
	d.Jitter = mgl32.Vec2{float32(camera.Jitter[0]), float32(camera.Jitter[1])}
	d.Switches |= pass.Glass.When(camera.Glass)
	wrapped := camera.Eye
	wrapped.Block.X &= weatherPeriodBlocks - 1
	wrapped.Block.Z &= weatherPeriodBlocks - 1
	d.Place = pass.Single(wrapped.Vec())
}

func describeTime(d *pass.FrameData, day *sky.Daylight, clock, sinceLast time.Duration) {
	d.Sun, d.Key, d.Night, d.StarAngle = pass.Single(day.Sun), pass.Single(day.Key), float32(day.Night), float32(day.HourAngle)
	d.SunBearing = mgl32.Vec2{d.Sun[0], d.Sun[2]}.Normalize()
	d.Seconds = float32((clock % wavePeriod).Seconds())
	for axis, speed := range windBlocksPerSecond {
		d.Wind[axis] = float32(math.Mod(speed*clock.Seconds(), weatherPeriodBlocks))
	}
	d.Adaptation = float32(1 - math.Exp(-max(sinceLast, 0).Seconds()/adaptationTime.Seconds()))
	d.Switches |= pass.NightSky.When(day.Night > 0)
}

func describeScene(d *pass.FrameData, scene *Scene, eye world.Point) {
	const cloudReach = 0.45 // The weather's pattern lies within this of its mean.
	d.Cloudier, d.Hazier = float32(scene.Cloud*math.Abs(scene.Cloud)*cloudReach), float32(math.Pow(1+scene.Haze, 4)-1)
	d.HorizonBlocks = defaultHorizonBlocks
	if scene.HorizonBlocks > 0 {
		d.HorizonBlocks = float32(scene.HorizonBlocks)
	}
	if cell := cellAt(scene.Nearby, eye.Block); cell.Flooded() || cell.Info().Layer == world.Water {
		d.Switches |= pass.Underwater.When(cell.Flooded() || eye.Frac[1] < cell.Fill().HeightBlocks(0, eye.Block.Y))
		d.EyeTint = uint32(cell.Tint())
	}
	if scene.Outlined {
		low, high := cellBounds(cellAt(scene.Nearby, scene.Outline))
		corner := pass.FromEye(scene.Outline, eye)
		d.OutlineMin, d.OutlineMax = corner.Add(low), corner.Add(high)
	}
	d.Switches |= pass.Outline.When(scene.Outlined) | pass.HandLamp.When(scene.HandLamp)
}

func cellAt(nearby *world.Nearby, p world.Pos) (cell world.Cell) {
	if nearby != nil {
		cell, _ = nearby.Cell(p)
	}
	return cell
}

// cellBounds returns the box round what a level-0 cell holds, within its block.
func cellBounds(cell world.Cell) (low, high mgl32.Vec3) {
	boxes := cell.Info().Boxes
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
