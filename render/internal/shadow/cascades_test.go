package shadow

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/world"
)

func TestACascadeStaysOnOneGridOfTexels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const texelBlocks = 0.03
		right, up, forward := terrain.Basis(rapid.Float64Range(0, 7).Draw(t, "yaw"), rapid.Float64Range(-1.2, 0).Draw(t, "pitch"))
		start := world.Point{Block: world.Pos{X: world.MaxXZ - 5000, Z: -world.MaxXZ + 5000}}
		eye, centre := start, start
		for range 20 {
			step := rapid.SliceOfN(rapid.Float64Range(-90, 90), 3, 3).Draw(t, "step")
			eye = eye.Add(mgl64.Vec3(step))
			centre = followByTexels(centre, eye, [...]mgl64.Vec3{right, up, forward}, texelBlocks)
			for _, axis := range []mgl64.Vec3{right, up} {
				if off := math.Remainder(centre.Sub(start).Dot(axis)/texelBlocks, 1); math.Abs(off) > 1e-6 {
					t.Fatalf("the map has slipped by %v of a texel", off)
				}
			}
			if gap := centre.Sub(eye).Len(); gap > texelBlocks {
				t.Fatalf("the map is %v blocks from the eye", gap)
			}
		}
	})
}
