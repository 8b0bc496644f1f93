package material_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// painted is a registered block, and the one of red, green and blue that it has.
type painted struct {
	block   world.Block
	channel int
}

// fullTable registers cubes until there is no room left.
var fullTable = sync.OnceValue(func() (blocks []painted) {
	var paints [3]*image.NRGBA
	for i, c := range []color.NRGBA{{R: 200, A: 255}, {G: 200, A: 255}, {B: 200, A: 255}} {
		paints[i] = image.NewNRGBA(image.Rect(0, 0, 1, 1))
		draw.Draw(paints[i], paints[i].Rect, image.NewUniform(c), image.Point{}, draw.Src)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := world.LookCount(); i < world.MaxLooks; i++ {
		channel := random.IntN(3)
		b, err := world.RegisterBlock(world.BlockDef{Name: fmt.Sprint("test:", i), Side: paints[channel]})
		if err != nil {
			panic(err)
		}
		blocks = append(blocks, painted{b, channel})
	}
	return blocks
})

// The renderer is opened first, so it must also take in blocks that come late.
func TestEveryLookOfAFullTableIsDrawn(t *testing.T) {
	const chunks, side = 8, 8 * world.ChunkSize
	s := newStage(t, side, 0)
	blocks := fullTable()
	at := func(x, z int) painted { return blocks[(z*side+x)%len(blocks)] }
	for _, level := range []int32{0, 3} {
		for i := range chunks * chunks {
			key := world.ChunkKey{Level: level, X: int32(i % chunks), Z: int32(i / chunks)}
			s.put(key, func(b *world.Builder) {
				for c := range world.ChunkSize * world.ChunkSize {
					b.Set(c%32, 0, c/32, at(i%chunks*32+c%32, i/chunks*32+c/32).block.Cell().WithTint(world.MildTint))
				}
			})
		}
		// From this height each cell is one pixel.
		width := float64(int(1) << level)
		view := s.view(mgl64.Vec3{side / 2, side/2 + 1, side / 2}.Mul(width), mgl64.Vec3{})
		view.Yaw, view.Pitch, view.FieldOfViewDegrees = 0, -math.Pi/2, 90
		check := func(how string) {
			picture := s.still(render.Settings{}, view)
			for i := range side * side {
				if want := at(i%side, i/side); strongest(picture, i%side, i/side) != want.channel {
					t.Fatalf("level %d, %s: %s is %v, want channel %d", level, how, want.block, picture.RGBAAt(i%side, i/side), want.channel)
				}
			}
		}
		check("meshed on the CPU")
		s.meshOnGPU()
		check("meshed on the GPU")
		for key := range s.chunks {
			s.Release(key)
		}
		clear(s.chunks)
	}
	last := blocks[len(blocks)-1]
	icon := (*render.TexturePack)(nil).Icon(last.block, 16)
	if strongest(&image.RGBA{Pix: icon.Pix, Stride: icon.Stride, Rect: icon.Rect}, 8, 8) != last.channel {
		t.Errorf("the last look's icon is %v, want channel %d", icon.At(8, 8), last.channel)
	}
}

// showroom has a block of each kind that is slanted, modelled or translucent.
func showroom(b *world.Builder) {
	for i := range 12 * 12 {
		b.Set(i%12, 0, i/12, cell("white_concrete"))
	}
	for i, state := range []string{
		"wall_torch[facing=south]", "rail[shape=ascending_north]", "lever[powered=true]", "oak_door[half=upper,hinge=right,open=true]",
		"red_bed[part=head,facing=east]", "oak_sign[rotation=3]", "granite_stairs[shape=outer_left]", "iron_bars[east=true]",
		"red_stained_glass", "blue_stained_glass_pane[east=true,west=true]", "water", "glass",
	} {
		b.Set(2+i%4*2, 1, 2+i/4*2, cell(state))
	}
}

func TestModelsAreTheSameInEveryLaneAndAfterALoss(t *testing.T) {
	var want *image.RGBA
	for _, masked := range []rhi.Feature{0, rhi.FeatureAtomics64} {
		s := newStage(t, 160, masked)
		s.put(world.ChunkKey{}, showroom)
		view := s.view(mgl64.Vec3{6.3, 5.2, 10.1}, mgl64.Vec3{5.5, 1, 4.5})
		settings := render.Settings{Effects: render.Effects{Textures: true}}
		check := func(how string) {
			if got := s.still(settings, view); want == nil {
				want = got
			} else if !bytes.Equal(got.Pix, want.Pix) {
				t.Errorf("without %v, the picture differs %s", masked, how)
			}
		}
		check("at first")
		settings.Culling, settings.Raster = render.CullingGPU, render.RasterHardware
		check("with the hardware rasteriser")
		if settings.Culling, settings.Raster = render.CullingOff, render.RasterCompute; masked == 0 {
			s.meshOnGPU()
			check("with the GPU's meshes")
			s.loseDevice()
			check("after a loss")
		}
	}
}

func TestARailSlopesAtHalfARightAngle(t *testing.T) {
	const side = 64
	s := newStage(t, side, 0)
	s.put(world.ChunkKey{}, func(b *world.Builder) { b.Set(0, 0, 0, cell("rail[shape=ascending_north]")) })
	covered := func(eye mgl64.Vec3) (pixels int) {
		view := s.view(eye, mgl64.Vec3{0.5, 0.5 + 1.0/16, 0.5})
		view.FieldOfViewDegrees = 10
		picture := s.still(render.Settings{LevelView: true}, view)
		for i := 0; i < len(picture.Pix); i += 4 {
			pixels += int(min(picture.Pix[i], 1))
		}
		return pixels
	}
	above, below, along := covered(mgl64.Vec3{0.5, 7.5, 7.5}), covered(mgl64.Vec3{0.5, -6.5, -6.5}), covered(mgl64.Vec3{0.5, -6.5 + 1.0/16, 7.5})
	if above < 500 || below < 500 || along != 0 {
		t.Errorf("it covers %d pixels from above, %d from below and %d along its slope", above, below, along)
	}
}
