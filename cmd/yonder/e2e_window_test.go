package main

import (
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/world/save"
)

// screenshotSize presses the screenshot key, and returns the size of what it writes.
func (g *game) screenshotSize() image.Point {
	g.t.Helper()
	g.xdo("key F2")
	g.await("Screenshot saved as ")
	paths, _ := filepath.Glob(g.path("data/yonder/screenshots/*.png"))
	file, err := os.Open(paths[len(paths)-1])
	if err != nil {
		g.t.Fatal(err)
	}
	defer file.Close()
	config, err := png.DecodeConfig(file)
	if err != nil {
		g.t.Fatal(err)
	}
	return image.Pt(config.Width, config.Height)
}

func TestWindowFollowsKeysMouseDeviceLossAndResizeSoak(t *testing.T) {
	d := newDesktop(t, "320x200")
	blank, small, large := d.screen(), image.Rect(0, 0, 160, 100), image.Rect(0, 0, 320, 200)
	g := d.play("play", "--world", "w", "--size", "160x100", "--pos", "0,4000,0", "--look", "0,4100,-10", "--validate",
		"--set", "show_hint=false", "--set", "effects.light_volume=off", "--set", "effects.clouds=off")
	shown := blank
	changes := func(what string, area image.Rectangle) {
		t.Helper()
		before := shown
		g.until(what, func() bool {
			shown = d.screen()
			return changedShare(before, shown, area) > 0.5
		})
	}
	changes("the sky is drawn", small)
	g.xdo("mousemove_relative 0 1800")
	changes("the mouse turns the view to the ground", small)
	g.xdo("key --repeat 3 equal keydown w")
	g.awaitPlayer(d.path("w"), "the player has flown down", func(p save.Player) bool { return p.Feet.Block.Y < 3900 })
	g.xdo("keyup w")

	resizes := 30
	if os.Getenv("YONDER_SOAK") == "1" {
		resizes = 500
	}
	for i := range resizes {
		g.xdo("windowsize %s %d %d", g.window, 1+i*37%100, 1+i*53%60)
	}
	g.xdo("windowsize %s 320 200", g.window)
	changes("the picture fills the larger window", image.Rectangle{small.Max, large.Max})
	if size := g.screenshotSize(); size != large.Max {
		t.Errorf("the screenshot is %v, want %v", size, large.Max)
	}

	g.xdo("key F9")
	g.await("the GPU is back")
	g.xdo("key Escape")
	g.await("screen: paused")
	changes("the pause menu is drawn on the new device", image.Rect(0, 0, 100, 200))

	got := g.interrupt(os.Interrupt)
	if got.ValidationErrors != 0 || got.IdleWaits != 0 || got.Recovery.Losses != 1 || got.Recovery.Recovered != 1 {
		t.Errorf("want one loss recovered, and no validation error or idle wait; got %+v", got)
	}
}

func TestAMinimisedWindowComesBackAndCanQuit(t *testing.T) {
	d := newDesktop(t, "320x200")
	d.manageWindows()
	blank, middle := d.screen(), image.Rect(120, 80, 200, 120)
	g := d.play("play", "--size", "200x120", "--pos", "0,4000,0", "--look", "0,4100,-10", "--validate",
		"--set", "show_hint=false", "--set", "effects.light_volume=off", "--set", "effects.clouds=off")
	// A window manager calls a window active a little before keys reach it.
	awaitShown := func() {
		t.Helper()
		g.until("the window is drawn and has the keyboard", func() bool {
			return changedShare(blank, d.screen(), middle) > 0.9 && g.xdo("getwindowfocus -f") == g.window
		})
	}
	minimise := func() {
		t.Helper()
		g.xdo("windowminimize %s", g.window)
		g.await("screen: paused")
		g.until("the window has gone", func() bool { return changedShare(blank, d.screen(), middle) < 0.2 }) // The pointer stays.
	}
	awaitShown()
	for range 3 {
		minimise()
		g.xdo("windowactivate %s", g.window)
		awaitShown()
		g.xdo("key Escape")
		g.await("screen: playing")
	}
	minimise()
	if got := g.interrupt(syscall.SIGTERM); got.ValidationErrors != 0 || got.IdleWaits != 0 || got.Recovery.Losses != 0 {
		t.Errorf("want no validation error, idle wait or loss; got %+v", got)
	}
}

func TestMouseTurnsByItsCountsAndRefocusTurnsNothing(t *testing.T) {
	d := newDesktop(t, "640x400")
	g := d.play("play", "--backend", "null", "--world", "w", "--size", "320x200", "--pos", "0,4000,0", "--look", "0,4000,-10")
	turned := func(degrees float64) func(save.Player) bool {
		return func(p save.Player) bool { return math.Abs(p.Yaw*180/math.Pi-degrees) < 0.1 && p.Pitch == 0 }
	}
	g.xdo("%s", strings.Repeat("mousemove_relative 100 0 ", 10))
	g.awaitPlayer(d.path("w"), "1,000 counts have turned 100°", turned(100))

	g.xdo("windowunmap %s", g.window)
	g.await("screen: paused")
	g.xdo("mousemove_relative -- -150 -70 windowmap --sync %s windowfocus --sync %[1]s key Escape", g.window)
	g.await("screen: playing")
	g.xdo("mousemove_relative 10 0")
	g.awaitPlayer(d.path("w"), "only the last 10 counts have turned the view further", turned(101))
	g.interrupt(os.Interrupt)
}

func TestSamePhysicalKeysWorkInEveryLayout(t *testing.T) {
	keycodes := map[input.Action]int{ // As X numbers the keys of a PC keyboard.
		input.Forward: 25, input.Back: 39, input.StrafeLeft: 38, input.StrafeRight: 40, input.Jump: 65, input.Sneak: 50,
		input.Sprint: 37, input.Fly: 41, input.Faster: 21, input.Slower: 20, input.Undo: 52, input.Redo: 29,
		input.Palette: 26, input.Map: 58, input.Lamp: 46, input.Zoom: 54, input.HideInterface: 67, input.Screenshot: 68,
		input.Timings: 69, input.Record: 74, input.LoseDevice: 75, input.FullScreen: 95, input.Photo: 33,
		input.Tools: 56, input.Hand: 24, input.Select: 53, input.Copy: 45, input.PasteTool: 55, input.TurnPaste: 27, input.MirrorPaste: 42,
		input.Smaller: 34, input.Larger: 35, input.Viewpoint: 71, input.Chat: 28, input.Players: 23,
	}
	for _, layout := range []string{"us", "fr", "fr -variant bepo", "ru"} {
		t.Run(layout, func(t *testing.T) {
			d := newDesktop(t, "320x200")
			d.tool("setxkbmap", strings.Fields(layout)...)
			g := d.play("play", "--backend", "null", "--size", "320x200", "--pos", "0,4000,0")
			var presses, want []string
			for action, key := range input.DefaultBindings() {
				if key < input.MouseLeft {
					presses, want = append(presses, fmt.Sprint(keycodes[input.Action(action)])), append(want, input.Action(action).String())
				}
				if a := input.Action(action); a == input.Palette || a == input.Chat { // A field of the open screen would take the next keys.
					presses = append(presses, "Escape")
				}
			}
			g.xdo("key %s", strings.Join(presses, " "))
			for _, action := range want {
				g.await("action: " + action + "\n")
			}
			g.until("the recording is written", func() bool { return strings.Contains(g.log.String(), "Trace saved") })
			g.interrupt(os.Interrupt)
		})
	}
}

func TestWindowTooLargeForTheDeviceIsDrawnSmaller(t *testing.T) {
	g := newDesktop(t, "640x540").play("--backend", "null", "--size", "960x540")
	g.xdo("windowsize %s 16384 540", g.window)
	g.until("the picture is half the window's size", func() bool { return g.screenshotSize() == image.Pt(8192, 270) })
	g.interrupt(os.Interrupt)
}

func TestHiDPIKeepsNativePixelsAndExactClicks(t *testing.T) {
	for _, percent := range []int{100, 150, 200} {
		t.Run(fmt.Sprint(percent), func(t *testing.T) {
			d := newDesktop(t, "2560x1440")
			resources := d.path("resources")
			if err := os.WriteFile(resources, fmt.Appendf(nil, "Xft.dpi: %d\n", 96*percent/100), 0o644); err != nil {
				t.Fatal(err)
			}
			d.tool("xrdb", "-nocpp", "-load", resources)
			g := d.play("--backend", "null")
			if got, want := g.screenshotSize(), image.Pt(1280, 720).Mul(percent).Div(100); got != want {
				t.Errorf("the picture is %v, want %v", got, want)
			}
			// In a window of 1280 by 720 points, the Import button's top right corner is here.
			right, top := int(math.Round(456.8*float64(percent)/100)), 397*percent/100+percent/50%2
			g.click(right, top)
			g.click(right-1, top-1)
			g.click(right/3, top)
			g.await("screen: new-world")
			g.xdo("key Escape")
			g.await("screen: start")
			g.click(right-1, top)
			g.await("screen: import")
			if log := g.log.String(); strings.Count(log, "screen: import") != 1 {
				t.Errorf("a click one pixel outside the button pressed it")
			}
			g.interrupt(os.Interrupt)
		})
	}
}

func TestFullScreenAndTheTraceAnswerTheirKeys(t *testing.T) {
	d := newDesktop(t, "640x400")
	g := d.play("play", "--backend", "null", "--world", "w", "--size", "320x200", "--pos", "0,4000,0")
	g.xdo("key F8")
	g.await("Trace saved as")
	flights, _ := filepath.Glob(d.path("data", "yonder", "flights", "*.json"))
	if len(flights) != 1 || report[struct{ Frames int }](d.user, "trace", "summary", flights[0]).Frames == 0 {
		t.Errorf("want one recording with frames in it, got %v", flights)
	}

	g.xdo("key F11")
	g.until("the window fills the screen", func() bool { return strings.Contains(g.xdo("getwindowgeometry %s", g.window), "640x400") })
	g.interrupt(os.Interrupt)
}
