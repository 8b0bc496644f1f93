package textures

import (
	"github.com/yonder/yonder/render/internal/resourcepack"
	"github.com/yonder/yonder/world"
)

// Motion is a world.Motion, or swayOnStalk: the twin of the constants in terrain/motion.glsl.
type Motion uint8

// swayOnStalk is for the upper half of a tall plant, which starts where the lower one ends.
const swayOnStalk = Motion(world.Swirl) + 1

const (
	// MaxFrames is the most layers that one animation takes. A longer one is sampled.
	MaxFrames      = 32
	ticksPerSecond = 20
)

// animate samples a loop of frames at even steps: as many as its shortest frame needs, or more if they are blended.
func (role imageRole) animate(a *resourcepack.Animation, size int) *picture {
	total, shortest := a.Ticks()
	if a.Blended {
		shortest = min(shortest, 2)
	}
	steps := make([]*picture, min(total/shortest, MaxFrames))
	for i := range steps {
		now, next, progress := a.At(float64(i) / float64(len(steps)))
		square := a.Scaled(now, size)
		if a.Blended {
			for at, towards := range a.Scaled(next, size).Pix {
				square.Pix[at] = uint8(float64(square.Pix[at])*(1-progress) + float64(towards)*progress + 0.5)
			}
		}
		steps[i] = role.picture(square)
	}
	if steps[0].loopSeconds = float32(total) / ticksPerSecond; len(steps) > 1 {
		steps[0].later = steps[1:]
	}
	return steps[0]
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
