package shade

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
)

// encloseEye shows the inside of the block that the eye is in, if that cannot be seen through. Rock has
// faces only where it meets air, so from within it the terrain would be a few shreds of far caves.
func (s *Shader) encloseEye(scene *Scene, camera *terrain.Camera, visibility *gpu.Buffer) {
	cell := cellAt(scene.Nearby, camera.Eye.Block)
	if !cell.Info().Occludes || camera.Eye.Frac[1] >= cell.Fill().HeightBlocks(0, camera.Eye.Block.Y) {
		return
	}
	block := [2]uint32{uint32(cell.Block()), uint32(cell.Tint())}
	s.Frame().Pass("inside-block")
	s.Run(s.Scope.Compute("shade/enclose.comp"), pass.Over(camera.Width, camera.Height, 1), rhi.Bytes(&block), visibility.Whole())
}
