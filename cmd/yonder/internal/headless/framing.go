package headless

import (
	"cmp"
	"fmt"
	"image"

	"github.com/spf13/pflag"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

var usualSize, usualPanorama = image.Pt(1280, 720), image.Pt(4096, 2048)

// Framing holds the flags that shot and film share, besides the size.
type Framing struct {
	panorama bool
	tile     int
}

// AddFlags declares the flags.
func (f *Framing) AddFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&f.panorama, "panorama", false, "show every direction, twice as wide as high (default size 4096x2048)")
	cli.CountVar(flags, &f.tile, "tile", photo.TileUnit, 4096, "draw in tiles of `N` pixels, which takes less GPU memory (default only if the device must)")
}

// picture returns the picture of the size that was given, with no camera yet.
func (f *Framing) picture(size image.Point) (photo.Picture, error) {
	p := photo.Picture{Size: cmp.Or(size, usualSize), Panorama: f.panorama, Tile: f.tile}
	if p.Panorama {
		p.Size = cmp.Or(size, usualPanorama)
	}
	switch {
	case p.Tile%photo.TileUnit != 0:
		return p, problem.BadFlag("--tile", fmt.Sprint(p.Tile), fmt.Sprint("a multiple of ", photo.TileUnit), "try --tile 1024")
	case p.Panorama && p.Size.X != 2*p.Size.Y:
		return p, problem.BadFlag("--size", fmt.Sprintf("%dx%d", size.X, size.Y), "a panorama twice as wide as it is high", "try --size 4096x2048")
	}
	return p, nil
}

func errLampInPanorama() error {
	return problem.BadFlag("--panorama", "given with the hand lamp", "no lamp, which would turn with each part of the panorama", "put the lamp out")
}
