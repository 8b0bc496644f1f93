// Command heightmap draws a real landscape from a 16-bit greyscale PNG of its heights.
//
//	go run ./cmd/examples/heightmap -metres-per-pixel 30 -highest 2900 alps.png view.png
package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"image"
	"image/png"
	"log"
	"math"
	"os"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi/vulkan"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/terrain"
)

var (
	spacing = flag.Float64("metres-per-pixel", 30, "the distance between samples; a block is a metre")
	highest = flag.Float64("highest", 2000, "the height of white above the sea, up to 4,000 metres; black is sea")
	width   = flag.Int("width", 1280, "the picture's width in pixels")
)

func main() {
	if flag.Parse(); flag.NArg() != 2 || !(*spacing >= 1) {
		log.Fatal("usage: heightmap [flags] HEIGHTS.png OUT.png, with at least a metre to a pixel")
	}
	if err := run(flag.Arg(0), flag.Arg(1)); err != nil {
		log.Fatal(err)
	}
}

// landscape is the heights, with the middle of the picture at the origin.
type landscape struct{ heights image.Image }

// heightAt interpolates between the four nearest samples. Beyond the picture lies sea.
func (l landscape) heightAt(x, z int32) float64 {
	bounds := l.heights.Bounds()
	u, v := float64(x) / *spacing + float64(bounds.Dx())/2, float64(z) / *spacing + float64(bounds.Dy())/2
	sum := 0.0
	for corner := range 4 {
		column, row := math.Floor(u)+float64(corner&1), math.Floor(v)+float64(corner>>1)
		grey, _, _, _ := l.heights.At(bounds.Min.X+int(column), bounds.Min.Y+int(row)).RGBA()
		sum += float64(grey) / 0xffff * (1 - math.Abs(u-column)) * (1 - math.Abs(v-row))
	}
	return sum**highest - 4
}

var (
	grass             = world.MustBlock("grass_block").Cell().WithTint(world.MildTint)
	sand, stone, snow = world.MustBlock("sand").Cell(), world.MustBlock("stone").Cell(), world.MustBlock("snow_block").Cell()
)

// column says what lies at one place. Every level asks it, so the horizon needs nothing more.
func (l landscape) column(x, z int32, _ int) terrain.Column {
	height := l.heightAt(x, z)
	slope := math.Hypot(l.heightAt(x+4, z)-height, l.heightAt(x, z+4)-height) / 4
	c := terrain.Column{Height: world.SeaLevel + int32(math.Floor(height)), Top: grass, Sea: true}
	switch {
	case height < 3:
		c.Top, c.Soil = sand, sand
	case slope > 0.8:
		c.Top, c.Soil = stone, stone
	case height > 0.6**highest:
		c.Top, c.Soil = snow, snow
	}
	return c
}

func run(in, out string) error {
	data, err := os.ReadFile(in)
	if err != nil {
		return err
	}
	heights, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("%s: %w", in, err)
	}
	land := landscape{heights}
	// A save would record this identity, and refuse to open with other heights.
	id := world.TerrainID{Name: "heightmap", Version: 1, Params: fmt.Sprintf("%x %g %g", sha256.Sum256(data), *spacing, *highest)}

	backend, err := vulkan.Open(vulkan.Options{})
	if err != nil {
		return err
	}
	defer backend.Close()
	effects := render.Effects{Textures: true, AmbientOcclusion: true, Haze: true, Waves: true, FarShadows: render.High, HDR: true}
	engine, err := actors.Start(actors.Config{
		Terrain:   terrain.FromHeights(id, land.column),
		Render:    render.Config{Instance: backend, Width: *width, Height: *width * 9 / 16, Settings: render.Settings{Effects: effects}},
		Distances: lod.Distances{DetailBlocks: max(*width/4, lod.MinDetailBlocks), HorizonBlocks: 65_536},
	})
	if err != nil {
		return err
	}
	defer func() { _ = engine.Shutdown() }() // It has no save to lose.

	// The eye is over the southern edge, and looks north.
	south := int32(float64(heights.Bounds().Dy()) * *spacing / 2)
	eyeY := world.SeaLevel + int32(max(land.heightAt(0, south)+50, *highest*0.6))
	view := render.View{Eye: world.Point{Block: world.Pos{Y: eyeY, Z: south}}, Pitch: -0.1, TimeOfDay: 16 * time.Hour}
	if err := cmp.Or(engine.WaitSettled(context.Background(), view), engine.Frame(view)); err != nil {
		return err
	}
	picture, err := engine.Screen().Capture()
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	return cmp.Or(png.Encode(&encoded, picture), os.WriteFile(out, encoded.Bytes(), 0o666))
}
