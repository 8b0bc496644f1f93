package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestShotIsDrawnWithATexturePack(t *testing.T) {
	// Sharp enough for the largest layers, and with holes in its right half.
	magenta := image.NewNRGBA(image.Rect(0, 0, 128, 128))
	for i := range 64 * 128 {
		magenta.Set(i%64, i/64, color.NRGBA{200, 0, 200, 255})
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, magenta); err != nil {
		t.Fatal(err)
	}
	u := newUser(t)
	err := os.CopyFS(u.path("pack"), fstest.MapFS{
		"assets/minecraft/textures/block/glass.png": {Data: encoded.Bytes()},
		"assets/minecraft/textures/block/dirt.png":  {Data: []byte("broken")},
	})
	if err != nil {
		t.Fatal(err)
	}
	u.withInput("0 4000 0 glass\n").succeed("block", "set", "--world", "w")
	got := u.run("shot", "--world", "w", "--out", "shot.png", "--size", "64x64", "--preset", "low", "--set", "horizon=1024", "--set", "detail=32",
		"--set", "texture_pack=pack", "--pos", "0.5,4000.5,1.6", "--look", "0.5,4000.5,0", "--validate", "--json", "--fault", "device-lost@1")
	if got.status != 0 || !strings.Contains(got.stderr, "dirt.png") {
		t.Fatalf("want a picture, and the broken image named; got status %d\n%s", got.status, got.stderr)
	}
	decode[drawn](t, got.stdout).check(t)

	file, err := os.ReadFile(u.path("shot.png"))
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	isMagenta := func(x int) bool {
		r, g, b, _ := picture.At(x, 24).RGBA()
		return r > g*3/2 && b > g*3/2
	}
	if !isMagenta(16) || isMagenta(48) {
		t.Errorf("the pane is %v on the left and %v on the right; want the pack's colour, and the sky", picture.At(16, 24), picture.At(48, 24))
	}
}
