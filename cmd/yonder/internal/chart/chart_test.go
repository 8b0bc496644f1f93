package chart

import (
	"image"
	"image/color"
	"runtime"
	"testing"

	"github.com/yonder/yonder/world"
)

// ridge runs north and south along x = 64, and the land ends at z = 100.
var ridge = Source{
	Survey: func(x, z int32, _ int) Spot {
		if z >= 100 {
			return Spot{}
		}
		return Spot{Y: 200 - max(x-64, 64-x), Cell: world.MustBlock("stone").Cell()}
	},
	Colour: func(world.Cell) color.NRGBA { return color.NRGBA{128, 128, 128, 255} },
}

func painting(c *Chart, key Key) *image.NRGBA {
	for {
		if picture, part := c.Tile(key); picture != nil && part == picture.Rect {
			return picture
		}
		runtime.Gosched()
	}
}

func TestTileShowsReliefAndTheEdgeOfTheLand(t *testing.T) {
	c := New(ridge)
	defer c.Close()
	tile := painting(c, Key{})
	if west, east := tile.NRGBAAt(30, 50), tile.NRGBAAt(90, 50); west.R <= east.R {
		t.Errorf("the west slope, %v, is no brighter than the east, %v", west, east)
	}
	if beyond := tile.NRGBAAt(30, 110); beyond.A != 0 {
		t.Errorf("there is %v beyond the land", beyond)
	}
}

func TestCoarserTileStandsInUntilOneIsPainted(t *testing.T) {
	c := New(ridge)
	defer c.Close()
	parent := painting(c, Key{X: -1, Z: -1, Level: 1})
	if picture, part := c.Tile(Key{X: -1, Z: -2}); picture != parent || part != image.Rect(64, 0, 128, 64) {
		t.Errorf("got part %v, of the parent: %v", part, picture == parent)
	}
}
