package material_test

import (
	"image"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/vulkan"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
)

// stage is a renderer on Vulkan, with validation, and the chunks that it shows.
type stage struct {
	*render.Renderer
	t      *testing.T
	chunks map[world.ChunkKey]*world.Chunk
	nearby world.Nearby
}

func newStage(t *testing.T, side int, masked rhi.Feature) *stage {
	instance, err := vulkan.Open(vulkan.Options{Validate: true, Options: rhi.Options{Mask: masked, Report: func(message string) { t.Error(message) }}})
	gputest.Must(t, err)
	r, err := render.New(render.Config{Instance: instance, Width: side, Height: side, GeometryBudgetBytes: 32 << 20})
	gputest.Must(t, err)
	t.Cleanup(func() {
		gputest.Must(t, r.Close())
		instance.Close()
	})
	return &stage{Renderer: r, t: t, chunks: map[world.ChunkKey]*world.Chunk{}}
}

var mesher = mesh.New(mesh.Options{})

// put shows a chunk whose cells are given by their place within it.
func (s *stage) put(key world.ChunkKey, paint func(b *world.Builder)) {
	var b world.Builder
	b.Reset()
	paint(&b)
	if s.chunks[key] = b.Build(); key.Level == 0 {
		s.nearby.Put(key, s.chunks[key])
	}
	s.show(key, mesher.Mesh(key, s.chunks[key]))
}

func (s *stage) show(key world.ChunkKey, m *world.Mesh) {
	gputest.Must(s.t, s.Upload(key, m, 0, m.Words()))
	s.Publish(key)
	s.Show(key, 0, 0)
}

// meshOnGPU replaces every mesh with the compute mesher's.
func (s *stage) meshOnGPU() {
	keys := map[*world.Mesh]world.ChunkKey{}
	for key, chunk := range s.chunks {
		packed := mesher.Pack(key, chunk)
		keys[packed] = key
		s.Release(key)
		gputest.Must(s.t, s.Upload(key, packed, 0, packed.Words()))
	}
	gputest.Must(s.t, s.Frame(render.View{SkipDraw: true}))
	gputest.Must(s.t, s.Finish())
	for packed, sized := range s.Counted() {
		if sized == nil {
			s.t.Fatalf("%v overflowed", keys[packed])
		}
		s.show(keys[packed], sized)
	}
}

func (s *stage) loseDevice() {
	s.LoseDevice(s.Generation())
	retrier, lost := render.Retrier{}, s.Generation()
	for s.Generation() == lost {
		gputest.Must(s.t, retrier.Frame(s.Renderer, render.View{SkipDraw: true}))
		time.Sleep(time.Millisecond)
	}
	for key, chunk := range s.chunks {
		s.show(key, mesher.Mesh(key, chunk))
	}
}

func (s *stage) view(eye, target mgl64.Vec3) render.View {
	v := render.View{Eye: world.PointAt(eye), HorizonBlocks: 1 << 16, TimeOfDay: 11 * time.Hour, Nearby: &s.nearby}
	v.LookAlong(target.Sub(eye))
	return v
}

func (s *stage) still(settings render.Settings, view render.View) *image.RGBA {
	s.Configure(settings)
	s.ResetHistory()
	for range settings.Effects.StillFrames() {
		gputest.Must(s.t, s.Frame(view))
	}
	picture, err := s.Capture()
	gputest.Must(s.t, err)
	return picture
}

func cell(state string) world.Cell {
	c, known := world.CellForState(state)
	if !known {
		panic("no block is called " + state)
	}
	return c
}

// strongest returns which of red, green and blue stands out at a pixel, or -1.
func strongest(picture *image.RGBA, x, y int) int {
	c := picture.Pix[picture.PixOffset(x, y):]
	for i := range 3 {
		if int(c[i]) > 20+int(max(c[(i+1)%3], c[(i+2)%3])) {
			return i
		}
	}
	return -1
}
