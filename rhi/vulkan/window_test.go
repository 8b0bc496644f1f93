package vulkan_test

import (
	"bufio"
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/vulkan"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openWindow starts a private X server and puts a window on it.
func openWindow(t *testing.T) *glfw.Window {
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "320x240x24")
	output, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	display, err := bufio.NewReader(output).ReadString('\n')
	check(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(display))

	runtime.LockOSThread()
	check(t, glfw.Init())
	t.Cleanup(glfw.Terminate)
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	window, err := glfw.CreateWindow(64, 64, "test", nil, nil)
	check(t, err)
	return window
}

// presenter shows textures of any size, and frees each once its frame is done.
type presenter struct {
	t        *testing.T
	dev      *rhi.Device
	textures []rhi.Texture // The last belongs to the last submission.
}

func (p *presenter) show(width, height int) error {
	texture, err := p.dev.NewTexture(rhi.TextureDesc{Format: rhi.RGBA8, Width: width, Height: height})
	check(p.t, err)
	var commands rhi.Commands
	commands.ClearTexture(texture, [4]float32{1, 0.6, 0.2, 1})
	commands.Present(texture)
	commands.Timestamp()
	serial, err := p.dev.Submit(&commands)
	p.textures = append(p.textures, texture)
	for len(p.textures) > int(serial-p.dev.Completed()) {
		p.dev.Destroy(p.textures[0])
		p.textures = p.textures[1:]
	}
	return err
}

func (p *presenter) close() {
	p.dev.Lose()
	for _, texture := range p.textures {
		p.dev.Destroy(texture)
	}
	check(p.t, p.dev.Close())
}

func TestAWindowSurvivesResizesAndLosses(t *testing.T) {
	window := openWindow(t)
	instance, err := vulkan.Open(vulkan.Options{
		Options: rhi.Options{Report: func(message string) { t.Error(message) }}, Validate: true, Window: window.Handle(),
	})
	check(t, err)
	defer instance.Close()

	random := rand.New(rand.NewPCG(1, 2))
	for range 2 { // The second device takes the window over from a lost one.
		instance.Renew()
		presents := 0
		dev, err := instance.NewDevice(rhi.DeviceDesc{Fault: func(call rhi.Call) rhi.Code {
			if call == rhi.CallPresent {
				if presents++; presents%100 == 0 {
					return rhi.CodeSurfaceLost
				}
			}
			return ""
		}})
		check(t, err)
		check(t, dev.OpenSurface())
		p := presenter{t: t, dev: dev}
		for frame := range 250 {
			width, height := 1+random.IntN(200)*(frame%5)/4, 1+random.IntN(200)*(frame%5)/4
			window.SetSize(width, height)
			glfw.PollEvents()
			dev.SetVSync(frame%7 != 0)
			if err := p.show(width, height); presents%100 == 0 {
				if rhi.CodeOf(err) != rhi.CodeSurfaceLost {
					t.Fatalf("want a lost surface, got %v", err)
				}
				check(t, dev.OpenSurface())
			} else {
				check(t, err)
			}
		}
		window.SetSize(320, 240)
		glfw.PollEvents()
		for range 4 {
			check(t, p.show(32, 24))
		}
		check(t, dev.Wait(dev.Submitted()))
		expectLastPixel(t, 255, 153, 51)
		p.close()
	}
	if stats := instance.Stats(); stats != (rhi.InstanceStats{IdleWaits: 4}) {
		t.Errorf("want no errors or leaks, and a wait for each lost surface, got %+v", stats)
	}
}

// expectLastPixel reads the screen's far corner, which ends a dump as blue, green, red and padding.
func expectLastPixel(t *testing.T, red, green, blue byte) {
	t.Helper()
	dump, err := exec.Command("xwd", "-root", "-silent").Output()
	check(t, err)
	if got := dump[len(dump)-4:][:3]; !bytes.Equal(got, []byte{blue, green, red}) {
		t.Errorf("the screen shows %v, want %v", got, []byte{blue, green, red})
	}
}
