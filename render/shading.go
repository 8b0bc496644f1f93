package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/terrain"
)

// shading turns the visibility buffer into the picture.
type shading struct{ levels *gpu.Pipeline }

func newShading(scope *gpu.Scope, _ *terrain.Terrain) *shading {
	return &shading{scope.Compute("terrain/levels.comp")}
}

func (s *shading) configure(*Settings)      {}
func (s *shading) reset()                   {}
func (s *shading) flushTextures(*gpu.Frame) {}
func (s *shading) jitter() mgl64.Vec2       { return mgl64.Vec2{} }
func (s *shading) report(*Stats)            {}

func (s *shading) draw(f *gpu.Frame, _ *View, camera *terrain.Camera, visibility *gpu.Buffer, picture *gpu.Texture) {
	f.Dispatch(s.levels, gpu.Cover(camera.Width, camera.Height, 16, 8), nil, visibility.Whole(), picture.Storage(0))
}
