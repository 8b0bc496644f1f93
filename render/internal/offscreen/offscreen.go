// Package offscreen draws the terrain from places other than the player's eye, for
// shadow maps and the probe, and chooses which of those cached views a frame redraws.
package offscreen

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// Inputs is what a view of the terrain other than the player's depends on.
type Inputs struct {
	Eye      world.Point
	Key      mgl64.Vec3
	Revision uint64
}

// Cache is the record of a view that is kept from frame to frame.
type Cache struct {
	Inputs
	Drawn  bool
	Waited int // Frames since then.
}

// Urgency is 1 or more once the view should be drawn again. It is out of date if the
// terrain or the light has changed, or the eye has used up its slack; the view then waits
// for about waitFrames, or fewer the farther the eye has gone.
func (c *Cache) Urgency(now Inputs, slackBlocks float64, waitFrames int) float64 {
	c.Waited++
	strayed := 8.0
	if c.Drawn {
		strayed = min(now.Eye.Sub(c.Eye).Len()/slackBlocks, strayed)
	}
	switch {
	case strayed >= 1:
		return max(1, float64(c.Waited)/float64(waitFrames)) * strayed
	case now.Revision != c.Revision || now.Key != c.Key:
		return float64(c.Waited) / float64(waitFrames)
	}
	return 0
}

// Group is a set of cached views: the cascades, the heightmap's levels or the probe.
type Group interface {
	Count() int
	Urgency(i int, now Inputs) float64
	Draw(i int, now Inputs)
}

// Refresh draws the one view that most needs it, so that no frame pays for more; or, with all, every one.
func Refresh(groups []Group, now Inputs, all bool) {
	var chosen Group
	index, most := 0, 0.0
	for _, group := range groups {
		for i := range group.Count() {
			if all {
				group.Draw(i, now)
			} else if urgency := group.Urgency(i, now); urgency >= 1 && urgency > most {
				chosen, index, most = group, i, urgency
			}
		}
	}
	if chosen != nil {
		chosen.Draw(index, now)
	}
}

// DepthData is the twin of Side in depth.comp.
type DepthData struct {
	Layer                 int32
	AtZero, AtOne, Missed float32
	MarkLeaves            uint32
}

// Rasteriser rasterises offscreen views, all through the main view's visibility buffer before that is drawn.
type Rasteriser struct {
	*pass.Context
	terrain *terrain.Terrain
	scratch *gpu.Buffer
	side    int
	keep    *gpu.Pipeline
}

// NewRasteriser returns a rasteriser of land.
func NewRasteriser(ctx *pass.Context, land *terrain.Terrain) *Rasteriser {
	return &Rasteriser{Context: ctx, terrain: land}
}

// Fit prepares for square views of the given side.
func (s *Rasteriser) Fit(side int) {
	if s.side = side; side == 0 {
		return
	}
	s.keep = s.Scope.Compute("offscreen/depth.comp")
}

// ScratchBytes returns the least size of the buffer that Borrow is given.
func (s *Rasteriser) ScratchBytes() int64 { return terrain.VisibilityBytes(s.side, s.side, false) }

// Borrow names the buffer for this frame's views.
func (s *Rasteriser) Borrow(visibility *gpu.Buffer) { s.scratch = visibility }

// Rasterise leaves the view bound as the visibility buffer.
func (s *Rasteriser) Rasterise(camera *terrain.Camera, reachBlocks float64) {
	s.terrain.Draw(s.Frame(), camera, s.scratch, terrain.DrawOptions{ReachBlocks: reachBlocks})
	s.Slots[pass.SlotVisibility] = s.scratch.Whole()
}

// DrawDepths draws an orthographic view, and keeps its distances in a layer of a map.
func (s *Rasteriser) DrawDepths(camera *terrain.Camera, into *gpu.Texture, data DepthData) {
	s.Rasterise(camera, 0)
	s.Run(s.keep, pass.OverTexture(into, 0), rhi.Bytes(&data), into.Storage(0))
}
