package gen

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/land"
	"github.com/yonder/yonder/world/internal/noise"
)

const (
	sightLines, sightSteps = 5, 28
	// A picture reaches from lowestSight to highestSight, as tangents of the angle above level.
	lowestSight, highestSight = -0.5, 0.5
)

// scenery is how much of a picture's height each thing takes, as tangents summed over the lines of sight.
type scenery struct {
	water, nearWoods, farWoods, mountain, snow float32
	// clutter is near ground that hides the distance, and whatever towers out of the picture.
	clutter float32
}

// look follows a fan of lines of sight, in steps that lengthen with distance.
func (w *Worker) look(v view) (seen scenery) {
	const treeBlocks, firstStep = 16, 2
	w.places.start(v.from.X, v.from.Z)
	aheadX, aheadZ := v.summit.X-v.from.X, v.summit.Z-v.from.Z
	for turn := int32(-sightLines / 2); turn <= sightLines/2; turn++ {
		x, z := aheadX+turn*aheadZ*2/5, aheadZ-turn*aheadX*2/5
		for step := int32(firstStep); step < firstStep+sightSteps; step++ {
			w.places.add(x*step*step/(sightSteps*sightSteps), z*step*step/(sightSteps*sightSteps))
		}
	}
	var skyline float32
	for i, site := range w.places.survey(1) {
		if i%sightSteps == 0 {
			skyline = lowestSight
		}
		distance := groundDistance(world.Pos{X: w.places.x[i], Z: w.places.z[i]}, world.Pos{})
		topY := max(site.HeightBlocks, world.SeaLevel) + noise.Mul(site.Woods, treeBlocks)
		if rise := (topY - float32(v.from.Y+eyeBlocks/2)) / distance; rise > skyline {
			seen.add(&site, distance, rise, rise-skyline)
			skyline = rise
		}
	}
	return seen
}

func (s *scenery) add(site *land.Site, distance, rise, share float32) {
	switch {
	case rise > highestSight, rise > 0.05 && distance < 1_500:
		s.clutter += share
	case site.Submerged():
		s.water += share
	case site.Top == snow && site.HeightBlocks > 900:
		s.snow += share
	case site.HeightBlocks > 900:
		s.mountain += share
	case distance < 500:
		s.nearWoods += noise.Mul(share, site.Woods)
	default:
		s.farWoods += noise.Mul(share, site.Woods)
	}
}

// score is high only for a view that has some of everything.
func (s scenery) score() float32 {
	score := 1 / (1 + noise.Mul(s.clutter, 5))
	for _, part := range [...]struct{ share, plenty float32 }{
		{s.water, 0.7}, {s.nearWoods, 0.12}, {s.farWoods, 0.15}, {s.mountain + s.snow, 1.6}, {s.snow, 0.35},
	} {
		score = noise.Mul(score, min(part.share/part.plenty, 1)+0.15)
	}
	return score
}
