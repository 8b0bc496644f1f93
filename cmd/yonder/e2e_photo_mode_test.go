package main

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The clicks are placed for a window of 960 by 540, where a point is a pixel.
func TestPhotoModeTakesAPictureAndAPathAndLeavesThePlayer(t *testing.T) {
	d := newDesktop(t, "960x540")
	g := d.play("play", "--saved", "Home", "--backend", "null", "--size", "960x540", "--pos", "0,4000,0", "--facing", "0,0")
	only := func(pattern string) string {
		t.Helper()
		found, _ := filepath.Glob(d.path("data/yonder", pattern))
		if len(found) != 1 {
			t.Fatalf("%s is %v", pattern, found)
		}
		return found[0]
	}
	g.xdo("key p")
	g.await("screen: photo")
	g.click(175, 40) // Film.
	g.click(150, 80) // Add a keyframe.
	g.xdo("key --repeat 4 equal key w")
	g.await("action: forward")
	g.xdo("key F2") // It takes a frame, in which the camera moves.
	g.await("Screenshot saved as")
	if err := os.Remove(only("screenshots/*.png")); err != nil {
		t.Fatal(err)
	}
	g.click(150, 80)
	g.click(220, 453)
	g.await("Camera path saved as")
	g.click(220, 453) // The same path keeps its file.
	g.await("Camera path saved as")
	flown := report[drawn](d.user, append([]string{"bench", "path", only("films/*.toml"), "--backend=null"}, tinyWorld...)...)
	if flown.Pos[2] >= 0 {
		t.Errorf("the path ends at %v, and not to the north", flown.Pos)
	}

	// The mouse is captured from the frame after the press, so it is moved until that shows.
	g.xdo("mousemove 600 300 mousedown 3")
	g.until("the mouse has turned the camera", func() bool {
		g.xdo("mousemove_relative 50 0 key F2")
		g.await("Screenshot saved as")
		shot := only("screenshots/*.png")
		defer os.Remove(shot)
		return !strings.Contains(d.succeed("picture", shot), "--facing=0,0")
	})
	g.xdo("mouseup 3 key F2")
	g.await("Screenshot saved as")
	_ = os.Remove(only("screenshots/*.png"))

	g.click(70, 40)   // Picture.
	g.click(274, 202) // The exposure, at its brightest.
	g.click(260, 455) // 360°.
	g.click(150, 497)
	g.await("Picture saved as")
	picture := only("screenshots/*.png")
	if command := d.succeed("picture", picture); !strings.Contains(command, "--saved=Home") || !strings.Contains(command, "--exposure=4 ") {
		t.Errorf("the picture records %s", command)
	}
	if name, _ := filepath.Rel(d.home, picture); d.picture(name).Rect.Size() != image.Pt(960, 480) {
		t.Error("the picture is not a panorama of the window's width")
	}

	g.xdo("key p")
	g.await("screen: playing")
	g.interrupt(os.Interrupt)
	if got := report[drawn](d.user, append([]string{"shot", "--saved=Home", "--player", "--backend=null", "--out=a.png"}, tinyWorld...)...); got.Pos != [3]float64{0, 4000, 0} {
		t.Errorf("the player is at %v", got.Pos)
	}
}

func TestPhotoModeOpensFromTheMenuAndTakesAJoinedWorld(t *testing.T) {
	d := newDesktop(t, "960x540")
	s := newUser(t).serve("--world", "w", "--terrain", "flat", "--listen", "127.0.0.1:0")
	g := d.play("play", "--join", s.invite, "--backend", "null", "--size", "960x540", "--facing", "34.771,3.9987")
	g.xdo("key Escape")
	g.await("screen: paused")
	g.click(378, 232)
	g.await("screen: photo")
	g.click(150, 497)
	g.await("Picture saved as")
	found, _ := filepath.Glob(d.path("data/yonder/screenshots/*.png"))
	command := d.succeed(append([]string{"picture"}, found...)...)
	if !strings.Contains(command, "--join=INVITE ") || !strings.Contains(command, "--facing=34.771,3.9987 ") {
		t.Errorf("the picture records %s", command)
	}
	g.interrupt(os.Interrupt)
	s.stop(t)
}
