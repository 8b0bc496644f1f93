package terrain

import (
	"math"
	"sync"
	"testing"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
)

func newTerrain(scope *gpu.Scope, budgetBytes int64, lanes Lanes) *Terrain {
	t := New(scope, budgetBytes, lanes)
	t.SetCutouts(textures.Builtin())
	return t
}

func lookingFrom(eye world.Point, yaw, pitch float64, width, height int) Camera {
	c := Camera{Eye: eye, HalfHeight: 0.7, Width: width, Height: height}
	c.Right, c.Up, c.Forward = Basis(yaw, pitch)
	return c
}

// The hills fill x and z within sceneReach of the origin, and y from 0 to 64.
const sceneReach = 96

var stone, sand, water = world.MustBlock("stone"), world.MustBlock("sand"), world.MustBlock("water")

func hills(x, y, z int) world.Block {
	if x < -sceneReach || x >= sceneReach || z < -sceneReach || z >= sceneReach || y < 0 {
		return world.Air
	}
	height := int(28 - 24*math.Cos(float64(x)/9)*math.Cos(float64(z)/13))
	switch {
	case y < height && (x/5+z/7)%2 == 0:
		return sand
	case y < height:
		return stone
	case y < 9:
		return water
	}
	return world.Air
}

var hillMeshes = sync.OnceValue(func() map[world.ChunkKey]*world.Mesh {
	meshes, mesher := map[world.ChunkKey]*world.Mesh{}, mesh.New(mesh.Options{})
	var b world.Builder
	const chunks, padded = 2 * sceneReach / world.ChunkSize, world.ChunkSize + 2
	for i := range int32(chunks * chunks * 2) {
		key := world.ChunkKey{X: i%chunks - chunks/2, Z: i/chunks%chunks - chunks/2, Y: i / chunks / chunks}
		origin := key.Origin()
		b.Reset()
		for c := range padded * padded * padded {
			x, y, z := c%padded-1, c/padded%padded-1, c/padded/padded-1
			b.Set(x, y, z, hills(int(origin.X)+x, int(origin.Y)+y, int(origin.Z)+z).Cell())
		}
		meshes[key] = mesher.Mesh(key, b.Build())
	}
	return meshes
})

// addHills uploads the hills, moved by whole chunks, in whatever order the map gives.
func addHills(tb testing.TB, t *Terrain, meshes map[world.ChunkKey]*world.Mesh, moved world.ChunkKey) {
	for key, m := range meshes {
		gputest.Must(tb, t.put(world.ChunkKey{X: key.X + moved.X, Y: key.Y, Z: key.Z + moved.Z}, m))
	}
}

type pixel struct {
	hit   uint32
	depth float32
}

func (p pixel) block() world.Block { return world.Block(p.hit >> 13 & (world.MaxBlocks - 1)) }

// shoot draws a frame, and returns the nearest of solid and water at each pixel.
func shoot(tb testing.TB, t *Terrain, camera Camera) []pixel {
	f := t.scope.Frame()
	visibility := t.scope.Buffer("visibility", VisibilityBytes(camera.Width, camera.Height, true))
	defer visibility.Retire()
	t.Sync(f)
	if camera.DepthBlocks == 0 {
		t.DrawMain(f, &camera, visibility)
	} else {
		t.Draw(f, &camera, visibility, DrawOptions{Water: true})
	}
	data, err := f.ReadBuffer(visibility)
	gputest.Must(tb, err)
	count := camera.Width * camera.Height
	planes := unsafe.Slice((*pixel)(unsafe.Pointer(&data[0])), 2*count)
	for i, wet := range planes[count:] {
		if wet.depth > planes[i].depth {
			planes[i] = wet
		}
	}
	return planes[:count]
}

// march steps a ray through the hills' blocks, with no quads involved.
func march(from, along mgl64.Vec3) (block world.Block, distance float64) {
	cell := [3]int{int(math.Floor(from[0])), int(math.Floor(from[1])), int(math.Floor(from[2]))}
	for range 8 * sceneReach {
		axis, nearest := 0, math.Inf(1)
		for a, speed := range along {
			if t := (float64(cell[a]) + max(math.Copysign(1, speed), 0) - from[a]) / speed; speed != 0 && t < nearest {
				axis, nearest = a, t
			}
		}
		cell[axis] += int(math.Copysign(1, along[axis]))
		if block := hills(cell[0], cell[1], cell[2]); block != world.Air {
			return block, nearest
		}
	}
	return world.Air, 0
}
