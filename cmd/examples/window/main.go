// Command window is a game with a loop of its own. A spiral of a block that it has
// registered grows while the eye circles it. Space adds a turn, and Z takes one away.
//
//	go run -tags vulkan ./cmd/examples/window
package main

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"log"
	"math"
	"runtime"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi/vulkan"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/terrain"
)

// GLFW and the viewer both stay on the thread that main starts on.
func init() { runtime.LockOSThread() }

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

const ruby = "example:ruby"

func registerRuby() error {
	texture := image.NewNRGBA(image.Rect(0, 0, 16, 16))
	for i := range 16 * 16 {
		facet := uint8((i%16+i/16)%8*12 + 150)
		texture.SetNRGBA(i%16, i/16, color.NRGBA{facet, 20, 50, 255})
	}
	_, err := world.RegisterBlock(world.BlockDef{Name: ruby, Side: texture})
	return err
}

// turn returns one turn of the spiral as a batch, which is one step of its author's undo.
func turn(number int) actors.Batch {
	const steps, radius, rise = 64, 8, 8
	batch := actors.Batch{Author: "game"}
	for step := range steps {
		sin, cos := math.Sincos(2 * math.Pi * float64(step) / steps)
		pos := world.Pos{X: int32(radius * cos), Y: int32(64 + number*rise + step*rise/steps), Z: int32(radius * sin)}
		batch.Blocks = append(batch.Blocks, actors.BlockEdit{Pos: pos, State: ruby})
	}
	return batch
}

func run() error {
	if err := cmp.Or(registerRuby(), glfw.Init()); err != nil {
		return err
	}
	defer glfw.Terminate()
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	window, err := glfw.CreateWindow(960, 540, "Spiral", nil, nil)
	if window == nil {
		return fmt.Errorf("no window could be opened: %w", err)
	}
	backend, err := vulkan.Open(vulkan.Options{Window: window.Handle()})
	if err != nil {
		return err
	}
	defer backend.Close()

	w, err := actors.OpenWorld(actors.WorldConfig{Terrain: terrain.Flat()})
	if err != nil {
		return err
	}
	defer w.Close()
	width, height := window.GetFramebufferSize()
	settings := render.Settings{VSync: true, Effects: render.Effects{Textures: true, AmbientOcclusion: true, Haze: true}}
	viewer, err := w.NewViewer(actors.ViewerConfig{
		Render:    render.Config{Instance: backend, Width: width, Height: height, Settings: settings},
		Distances: lod.Distances{DetailBlocks: 64, HorizonBlocks: 4096},
	})
	if err != nil {
		return err
	}
	defer viewer.Close()

	turns := 1
	_, err = w.Apply(turn(0))
	window.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) { err = viewer.Screen().Resize(width, height) })
	window.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		switch {
		case action != glfw.Press:
		case key == glfw.KeySpace:
			_, err = w.Apply(turn(turns))
			turns++
		case key == glfw.KeyZ && turns > 0:
			_, err = w.Undo("game")
			turns--
		case key == glfw.KeyEscape:
			window.SetShouldClose(true)
		}
	})
	for start := time.Now(); err == nil && !window.ShouldClose(); glfw.PollEvents() {
		sin, cos := math.Sincos(time.Since(start).Seconds() / 4)
		view := render.View{Eye: world.PointAt(mgl64.Vec3{30 * cos, 78, 30 * sin}), TimeOfDay: 10 * time.Hour, Clock: time.Since(start)}
		view.LookAlong(mgl64.Vec3{-cos, -0.2, -sin})
		err = viewer.Frame(view)
	}
	return err
}
