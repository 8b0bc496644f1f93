package main

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// example returns one of cmd/examples, built and ready to start as the user's.
func (u *user) example(name string, args ...string) *exec.Cmd {
	u.t.Helper()
	source, err := os.ReadFile(filepath.Join("..", "examples", name, "main.go"))
	if lines := bytes.Count(source, []byte("\n")); err != nil || lines >= 150 {
		u.t.Errorf("the example has %d lines: %v", lines, err)
	}
	path := filepath.Join(scratchDir, name)
	if output, err := exec.Command("go", "build", "-trimpath", "-tags=vulkan", "-o", path, "../examples/"+name).CombinedOutput(); err != nil {
		u.t.Fatalf("%v\n%s", err, output)
	}
	cmd := u.command(args...)
	cmd.Path = path
	return cmd
}

func TestTheReaderExampleCountsAWorldsBlocks(t *testing.T) {
	u := newUser(t)
	u.succeed("block", "fill", "--world", "w", "--terrain", "flat", "--from", "0,70,0", "--to", "9,71,9", "gold_block")
	output, err := u.example("reader", "w").CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte(" 200 gold_block\n")) || !bytes.Contains(output, []byte(" 4096 grass_block\n")) {
		t.Errorf("%v\n%s", err, output)
	}
}

func shareOf(picture image.Image, counts func(r, g, b uint32) bool) float64 {
	size, count := picture.Bounds().Size(), 0
	for i := range size.X * size.Y {
		if r, g, b, _ := picture.At(i%size.X, i/size.X).RGBA(); counts(r>>8, g>>8, b>>8) {
			count++
		}
	}
	return float64(count) / float64(size.X*size.Y)
}

func TestTheHeightmapExampleDrawsItsLand(t *testing.T) {
	u, heights := newUser(t), image.NewGray16(image.Rect(0, 0, 128, 128))
	for i := range 128 * 128 {
		heights.SetGray16(i%128, i/128, color.Gray16{uint16(0xffff * max(0, 1-math.Hypot(float64(i%128-64), float64(i/128-64))/60))})
	}
	var file bytes.Buffer
	if err := errors.Join(png.Encode(&file, heights), os.WriteFile(u.path("cone.png"), file.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	if output, err := u.example("heightmap", "-width", "192", "-highest", "900", "cone.png", "view.png").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	data, _ := os.ReadFile(u.path("view.png"))
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if green := shareOf(picture, func(r, g, b uint32) bool { return g > r+10 && g > b+10 }); green < 0.1 || green > 0.7 {
		t.Errorf("%.0f%% of the picture is grass", 100*green)
	}
}

func TestTheWindowExampleBuildsWithItsOwnBlock(t *testing.T) {
	d := newDesktop(t, "960x540")
	cmd := d.example("window")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	red := func() float64 {
		return shareOf(d.screen(), func(r, g, b uint32) bool { return r > 60 && r > 2*g && r > b+20 })
	}
	eventually(t, "the first turn", func() bool { return red() > 0.005 })
	first := red()
	d.xdo("mousemove 400 300 key space key space")
	eventually(t, "two more turns", func() bool { return red() > 2*first })
	if d.xdo("key Escape"); cmd.Wait() != nil {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
}
