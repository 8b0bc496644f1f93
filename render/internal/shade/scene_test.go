package shade_test

import (
	"image"
	"math"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/rhi/vulkan"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
)

const pictureWidth, pictureHeight = 144, 84

func block(state string) world.Cell {
	b := world.MustBlock(state)
	if b.Info().Tinted == world.TintNone {
		return b.Cell()
	}
	return b.Cell().WithTint(world.MildTint)
}

var (
	stone, sand, grass, water = block("stone"), block("sand"), block("grass_block"), block("water")
	trunk, leaves, plaster    = block("oak_log"), block("oak_leaves"), block("white_concrete")
	redLamp, blueLamp         = block("red_lamp"), block("blue_lamp")
)

func within(x, y, z int, low, high [3]int) bool {
	return x >= low[0] && x <= high[0] && y >= low[1] && y <= high[1] && z >= low[2] && z <= high[2]
}

// island is the test scene, from -64 to 64: a sea to the west, a beach, a meadow at y = 66
// with a pillar and trees, and under it two rooms with a wall between them at x = 20.
func island(x, y, z int) world.Cell {
	ground := min(65, 62+(x+8+int(3*math.Sin(float64(z)/7)))/3)
	switch {
	case x == 13 && y == 51 && z == -3:
		return redLamp
	case x == 13 && y == 50 && z == 4:
		return blueLamp
	case within(x, y, z, [3]int{10, 50, -5}, [3]int{30, 54, 5}) && x != 20:
		return 0
	case within(x, y, z, [3]int{9, 49, -6}, [3]int{31, 55, 6}), within(x, y, z, [3]int{15, 66, -1}, [3]int{16, 73, 0}):
		return plaster
	case y < ground-1:
		return stone
	case y <= ground && ground < 65:
		return sand
	case y <= ground:
		return grass
	case y < world.SeaLevel:
		return water
	}
	return treeAt(x, y, z)
}

func treeAt(x, y, z int) world.Cell {
	for _, at := range [][2]int{{5, -16}, {6, 15}, {30, -20}} {
		dx, dy, dz := x-at[0], y-72, z-at[1]
		if dx == 0 && dz == 0 && dy < 0 {
			return trunk
		}
		if dx*dx+dy*dy*2+dz*dz < 14 {
			return leaves
		}
	}
	return 0
}

// stage is a renderer and the chunks that it has been given.
type stage struct {
	*render.Renderer
	t      testing.TB
	nearby world.Nearby
	keys   []world.ChunkKey
	offset world.Pos // Added to every position.
}

// The stages that draw share one device, since compiling shaders is most of their cost.
var shared struct {
	instance *rhi.Instance
	renderer *render.Renderer
}

func TestMain(m *testing.M) {
	code := m.Run()
	if shared.renderer != nil {
		_ = shared.renderer.Close() // The tests have had their verdicts.
		shared.instance.Close()
	}
	os.Exit(code)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRenderer(instance *rhi.Instance) *render.Renderer {
	return must(render.New(render.Config{
		Instance: instance, Width: pictureWidth, Height: pictureHeight, GeometryBudgetBytes: 32 << 20,
		Settings: render.Settings{Effects: render.LowEffects()},
	}))
}

// drawingStage returns an empty stage on Vulkan, which fails the test on any validation error.
func drawingStage(t testing.TB) *stage {
	if shared.renderer == nil {
		shared.instance = must(vulkan.Open(vulkan.Options{Validate: true}))
		shared.renderer = newRenderer(shared.instance)
	}
	s, errorsBefore := &stage{Renderer: shared.renderer, t: t}, shared.instance.Stats().ValidationErrors
	t.Cleanup(func() {
		s.clear()
		if n := shared.instance.Stats().ValidationErrors - errorsBefore; n != 0 {
			t.Errorf("%d validation errors", n)
		}
	})
	return s
}

// ownStage returns an empty stage that is closed with the test.
func ownStage(t testing.TB, instance *rhi.Instance) *stage {
	s := &stage{Renderer: newRenderer(instance), t: t}
	t.Cleanup(func() {
		s.check(s.Close())
		instance.Close()
	})
	return s
}

// nullStage draws nothing, but is strict about every call.
func nullStage(t testing.TB, masked rhi.Feature) *stage {
	return ownStage(t, must(null.Open(null.Options{Options: rhi.Options{Mask: masked}})))
}

func (s *stage) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stage) clear() {
	for _, key := range s.keys {
		s.Release(key)
	}
	s.keys, s.nearby = nil, world.Nearby{}
}

// cells gives a chunk's cells by their place among all the cells of that level.
type cells func(x, y, z int) world.Cell

func buildChunk(key world.ChunkKey, at cells) *world.Chunk {
	var b world.Builder
	const side = world.ChunkSize + 2
	for i := range side * side * side {
		x, y, z := i/side%side-1, i%side-1, i/side/side-1
		b.Set(x, y, z, at(int(key.X)*world.ChunkSize+x, int(key.Y)*world.ChunkSize+y, int(key.Z)*world.ChunkSize+z))
	}
	return b.Build()
}

var mesher = mesh.New(mesh.Options{})

func (s *stage) put(key world.ChunkKey, chunk *world.Chunk) {
	shift := s.offset.Chunk(int(key.Level))
	key.X, key.Z = key.X+shift.X, key.Z+shift.Z
	if key.Level == 0 {
		s.nearby.Put(key, chunk)
	}
	if m := mesher.Mesh(key, chunk); len(m.Quads) > 0 {
		s.check(s.Upload(key, m, 0, len(m.Quads)))
		s.Publish(key)
		s.Show(key, 0, 0)
		s.keys = append(s.keys, key)
	}
}

var islandChunks = sync.OnceValue(func() map[world.ChunkKey]*world.Chunk {
	chunks := map[world.ChunkKey]*world.Chunk{}
	for i := range int32(32) {
		key := world.ChunkKey{X: i%4 - 2, Y: 1 + i/16, Z: i/4%4 - 2}
		chunks[key] = buildChunk(key, island)
	}
	return chunks
})

func (s *stage) withIsland() *stage {
	for key, chunk := range islandChunks() {
		s.put(key, chunk)
	}
	return s
}

// edit changes the island within one chunk.
func (s *stage) edit(key world.ChunkKey, change func(x, y, z int, was world.Cell) world.Cell) {
	s.put(key, buildChunk(key, func(x, y, z int) world.Cell { return change(x, y, z, island(x, y, z)) }))
}

// shot is a place to look from, a place to look at, and the hour.
type shot struct {
	eye, target mgl64.Vec3
	hour        float64
}

func (s *stage) view(at shot) render.View {
	v := render.View{
		Eye: world.PointAt(at.eye), HorizonBlocks: 1000, Nearby: &s.nearby,
		TimeOfDay: time.Duration(at.hour * float64(time.Hour)),
	}
	v.Eye.Block = v.Eye.Block.Add(s.offset)
	v.LookAlong(at.target.Sub(at.eye))
	return v
}

func (s *stage) use(effects render.Effects) { s.Configure(render.Settings{Effects: effects}) }

func (s *stage) draw(view render.View, frames int) {
	s.t.Helper()
	for range frames {
		s.check(s.Frame(view))
		if pending := s.Stats().TexturesPending; pending != 0 {
			s.t.Fatalf("%d texture layers are pending after a frame", pending)
		}
	}
}

// still takes a picture as the shot command does.
func (s *stage) still(effects render.Effects, view render.View) *image.RGBA {
	s.t.Helper()
	s.use(effects)
	s.ResetHistory()
	s.draw(view, effects.StillFrames())
	picture := must(s.Capture())
	if largestChannel(meanColour(picture, picture.Rect)) < 2 {
		s.t.Fatal("the picture is black, so comparing it would show nothing")
	}
	return picture
}

// colourAt returns the mean colour, from 0 to 255, of a few pixels round where a place appears.
func colourAt(picture *image.RGBA, at shot, place mgl64.Vec3) mgl64.Vec3 {
	forward := at.target.Sub(at.eye).Normalize()
	right := forward.Cross(mgl64.Vec3{0, 1, 0}).Normalize()
	off, size := place.Sub(at.eye), picture.Rect.Size()
	scale := float64(size.Y) / 2 / math.Tan(mgl64.DegToRad(35)) / off.Dot(forward)
	x, y := size.X/2+int(off.Dot(right)*scale), size.Y/2-int(off.Dot(right.Cross(forward))*scale)
	return meanColour(picture, image.Rect(x-1, y-1, x+2, y+2))
}

func meanColour(picture *image.RGBA, area image.Rectangle) (mean mgl64.Vec3) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			c := picture.RGBAAt(x, y)
			mean = mean.Add(mgl64.Vec3{float64(c.R), float64(c.G), float64(c.B)})
		}
	}
	return mean.Mul(1 / float64(area.Dx()*area.Dy()))
}

func luminance(c mgl64.Vec3) float64 { return c.Dot(mgl64.Vec3{0.2126, 0.7152, 0.0722}) }

func largestChannel(c mgl64.Vec3) float64 {
	return max(math.Abs(c[0]), math.Abs(c[1]), math.Abs(c[2]))
}
