package textures

import (
	"image"

	"github.com/yonder/yonder/world"
)

// Motion is a world.Motion, or swayOnStalk: the twin of the constants in terrain/motion.glsl.
type Motion uint8

// swayOnStalk is for the upper half of a tall plant, which starts where the lower one ends.
const swayOnStalk = Motion(world.Swirl) + 1

const (
	// MaxFrames is the most layers that one animation takes. A longer one is sampled.
	MaxFrames            = 32
	ticksPerSecond       = 20
	registeredFrameTicks = 2
)

// timedFrame is a part of an image, and for how many of the game's ticks it shows.
type timedFrame struct {
	part  image.Rectangle
	ticks int
}

// evenFrames cuts an upright strip into squares.
func evenFrames(strip image.Image, ticks int) (frames []timedFrame) {
	size := strip.Bounds().Size()
	for y := 0; y+size.X <= size.Y; y += size.X {
		frames = append(frames, timedFrame{image.Rect(0, y, size.X, y+size.X), ticks})
	}
	return frames
}

// animate samples a loop of frames at even steps, as many as its shortest frame needs.
func (role imageRole) animate(sheet image.Image, frames []timedFrame, size int) *picture {
	total, shortest := 0, frames[0].ticks
	for _, f := range frames {
		total, shortest = total+f.ticks, min(shortest, f.ticks)
	}
	first := role.picture(frameOf(sheet, frames[0].part, size))
	first.loopSeconds = float32(total) / ticksPerSecond
	steps, start := min(total/shortest, MaxFrames), 0
	for step := 1; step < steps; step++ {
		for (start+frames[0].ticks)*steps <= step*total {
			start, frames = start+frames[0].ticks, frames[1:]
		}
		first.later = append(first.later, role.picture(frameOf(sheet, frames[0].part, size)))
	}
	return first
}

// addFrames puts the animations' later frames after the textures. If they do not all fit, the longest are thinned.
func (s *Set) addFrames() {
	fits := func(most int) bool {
		total := s.textureCount
		for i := range s.textureCount {
			total += min(len(s.Layers[i].later), most-1)
		}
		return total <= MaxLayers
	}
	most := MaxFrames
	for most > 1 && !fits(most) {
		most--
	}
	for i := range s.textureCount {
		later := s.Layers[i].later
		frames := min(1+len(later), most)
		s.Layers[i].firstLater, s.Layers[i].frames = len(s.Layers), frames
		for step := 1; step < frames; step++ {
			s.Layers = append(s.Layers, later[step*(1+len(later))/frames-1])
		}
	}
}
