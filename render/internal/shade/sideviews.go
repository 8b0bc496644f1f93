package shade

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// outlook is what a view of the terrain other than the player's depends on.
type outlook struct {
	eye      world.Point
	key      mgl64.Vec3
	revision uint64
}

// cached is the record of a view that is kept from frame to frame.
type cached struct {
	outlook
	drawn  bool
	waited int // Frames since then.
}

// urgency is 1 or more once the view should be drawn again. It is out of date if the
// terrain or the light has changed, or the eye has used up its slack; the view then waits
// for about patience frames, or fewer the farther the eye has gone.
func (c *cached) urgency(now outlook, slackBlocks float64, patience int) float64 {
	c.waited++
	strayed := 8.0
	if c.drawn {
		strayed = min(now.eye.Sub(c.eye).Len()/slackBlocks, strayed)
	}
	switch {
	case strayed >= 1:
		return max(1, float64(c.waited)/float64(patience)) * strayed
	case now.revision != c.revision || now.key != c.key:
		return float64(c.waited) / float64(patience)
	}
	return 0
}

// sideViews is a family of cached views: the cascades, the relief's levels or the probe.
type sideViews interface {
	count() int
	urgency(i int, now outlook) float64
	draw(i int, now outlook)
}

// refresh draws the one view that most needs it, so that no frame pays for more; or, with all, every one.
func refresh(families []sideViews, now outlook, all bool) {
	var chosen sideViews
	index, most := 0, 0.0
	for _, family := range families {
		for i := range family.count() {
			if all {
				family.draw(i, now)
			} else if urgency := family.urgency(i, now); urgency >= 1 && urgency > most {
				chosen, index, most = family, i, urgency
			}
		}
	}
	if chosen != nil {
		chosen.draw(index, now)
	}
}

// sideDepthData is the twin of Side in side_depth.comp.
type sideDepthData struct {
	layer                 int32
	atZero, atOne, missed float32
}

// surveyor rasterises side views, all through one scratch visibility buffer.
type surveyor struct {
	*kit
	terrain *terrain.Terrain
	scratch *gpu.Buffer
	keep    *gpu.Pipeline
}

// fit makes room for square views of the given side.
func (s *surveyor) fit(side int) {
	if side == 0 {
		s.scratch.Retire()
		s.scratch = nil
		return
	}
	s.scope.FitBuffer(&s.scratch, "side view", terrain.VisibilityBytes(side, side, false))
	s.keep = s.scope.Compute("offscreen/depth.comp")
}

// rasterise leaves the view bound as the visibility buffer.
func (s *surveyor) rasterise(camera *terrain.Camera, reachBlocks float64) {
	s.terrain.Draw(s.frame(), camera, s.scratch, terrain.DrawOptions{ReachBlocks: reachBlocks})
	s.slots[slotVisibility] = s.scratch.Whole()
}

func (s *surveyor) drawDepths(camera *terrain.Camera, into *gpu.Texture, data sideDepthData) {
	s.rasterise(camera, 0)
	s.run(s.keep, overTexture(into, 0), rhi.Bytes(&data), into.Storage(0))
}
