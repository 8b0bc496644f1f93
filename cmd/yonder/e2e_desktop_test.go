package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/yonder/yonder/world/save"
)

// tinyWorld keeps streaming and drawing cheap.
var tinyWorld = []string{"--preset", "low", "--set", "detail=32", "--set", "horizon=512", "--set", "threads=1"}

// desktop is a user with an X server of their own, which starts with no window manager.
type desktop struct {
	*user
	display   string
	framesDir string
}

func newDesktop(t *testing.T, screen string) *desktop {
	t.Helper()
	d := &desktop{user: newUser(t), framesDir: t.TempDir()}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", screen+"x24", "-fbdir", d.framesDir, "-nolisten", "tcp", "-noreset")
	announcement, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatalf("starting Xvfb: %v", err)
	}
	stopAtEnd(t, server)
	number, err := bufio.NewReader(announcement).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb named no display: %v", err)
	}
	d.display = "DISPLAY=:" + strings.TrimSpace(number)
	d.env = append(d.env, d.display)
	return d
}

func stopAtEnd(t *testing.T, cmd *exec.Cmd) {
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
}

// manageWindows starts a window manager, without which no window can be minimised.
func (d *desktop) manageWindows() {
	d.t.Helper()
	manager := exec.Command("openbox", "--sm-disable", "--startup", "touch managed")
	manager.Env = []string{d.display, "HOME=" + d.home, "PATH=" + os.Getenv("PATH")} // It runs the command at home.
	if err := manager.Start(); err != nil {
		d.t.Fatalf("starting openbox: %v", err)
	}
	stopAtEnd(d.t, manager)
	eventually(d.t, "the window manager is ready", func() bool {
		_, err := os.Stat(d.path("managed"))
		return err == nil
	})
}

// tool runs an X client on the desktop.
func (d *desktop) tool(name string, args ...string) string {
	d.t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), d.display)
	output, err := cmd.CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s %v: %v\n%s", name, args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (d *desktop) xdo(format string, args ...any) string {
	d.t.Helper()
	return d.tool("xdotool", strings.Fields(fmt.Sprintf(format, args...))...)
}

// screen returns what the X server is showing, from its frame buffer in XWD form.
func (d *desktop) screen() *image.RGBA {
	d.t.Helper()
	dump, err := os.ReadFile(filepath.Join(d.framesDir, "Xvfb_screen0"))
	if err != nil {
		d.t.Fatal(err)
	}
	field := func(index int) int { return int(binary.BigEndian.Uint32(dump[4*index:])) }
	const headerBytes, width, height, rowBytes, colours, colourBytes = 0, 4, 5, 12, 19, 12
	pixels := dump[field(headerBytes)+field(colours)*colourBytes:]
	picture := image.NewRGBA(image.Rect(0, 0, field(width), field(height)))
	for y := range field(height) {
		for x := range field(width) {
			bgr := pixels[y*field(rowBytes)+4*x:]
			picture.SetRGBA(x, y, color.RGBA{bgr[2], bgr[1], bgr[0], 255})
		}
	}
	return picture
}

// transcript is a process's standard error, which may be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// game is a running client.
type game struct {
	*desktop
	cmd    *exec.Cmd
	stdout bytes.Buffer
	log    transcript
	read   int // How much of the log has been awaited.
	ended  chan struct{}
	window string
}

// played is the part of the client's report that tests read.
type played struct {
	Pos, Look        [3]float64
	ValidationErrors int `json:"validation_errors"`
	IdleWaits        int `json:"device_idle_waits"`
	Recovery         struct{ Losses, Recovered int }
}

// play starts the client, and waits until the world has streamed in.
func (d *desktop) play(args ...string) *game {
	d.t.Helper()
	args = slices.Concat(args, tinyWorld, []string{"--verbose", "--json", "--set", "frame_cap=30"})
	g := &game{desktop: d, cmd: d.command(args...), ended: make(chan struct{})}
	g.cmd.Stdout, g.cmd.Stderr = &g.stdout, &g.log
	if err := g.cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	go func() {
		_ = g.cmd.Wait()
		close(g.ended)
	}()
	d.t.Cleanup(func() {
		if <-g.ended; d.t.Failed() {
			d.t.Logf("the client's log:\n%s", &g.log)
		}
	})
	g.await("streaming: settled")
	g.window = d.xdo("search --classname yonder")
	return g
}

func (g *game) running() bool {
	select {
	case <-g.ended:
		return false
	default:
		return true
	}
}

// until waits for a condition, which the client must live to see.
func (g *game) until(what string, holds func() bool) {
	g.t.Helper()
	eventually(g.t, what, func() bool {
		alive, held := g.running(), holds()
		if !alive && !held {
			g.t.Fatalf("the client ended before %s", what)
		}
		return held
	})
}

// await waits for text to be logged, after whatever was awaited before.
func (g *game) await(text string) {
	g.t.Helper()
	g.until(fmt.Sprintf("%q is logged", text), func() bool {
		before, _, found := strings.Cut(g.log.String()[g.read:], text)
		if found {
			g.read += len(before) + len(text)
		}
		return found
	})
}

// click presses the left button at a pixel of the window.
func (g *game) click(x, y int) {
	g.t.Helper()
	g.xdo("mousemove --window %s %d %d click 1", g.window, x, y)
}

// awaitPlayer waits until the player in a world's save meets a condition.
func (g *game) awaitPlayer(dir, what string, holds func(save.Player) bool) {
	g.t.Helper()
	g.until(what, func() bool {
		s, err := save.Open(dir, save.Options{ReadOnly: true})
		if err != nil {
			g.t.Fatal(err)
		}
		defer s.Close()
		player, found := s.Player()
		return found && holds(player)
	})
}

// end waits for the client to exit, which it must do cleanly, and returns its report.
func (g *game) end() played {
	g.t.Helper()
	eventually(g.t, "the client exits", func() bool { return !g.running() })
	if !g.cmd.ProcessState.Success() {
		g.t.Fatalf("the client ended with %v", g.cmd.ProcessState)
	}
	return decode[played](g.t, g.stdout.String())
}

func (g *game) interrupt(signal os.Signal) played {
	g.t.Helper()
	if err := g.cmd.Process.Signal(signal); err != nil {
		g.t.Fatal(err)
	}
	return g.end()
}

// changedShare returns the share of an area's pixels that differ plainly between two pictures.
func changedShare(a, b *image.RGBA, area image.Rectangle) float64 {
	const plainly = 24
	changed := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			p, q := a.RGBAAt(x, y), b.RGBAAt(x, y)
			if max(p.R, q.R)-min(p.R, q.R) > plainly || max(p.G, q.G)-min(p.G, q.G) > plainly || max(p.B, q.B)-min(p.B, q.B) > plainly {
				changed++
			}
		}
	}
	return float64(changed) / float64(area.Dx()*area.Dy())
}
