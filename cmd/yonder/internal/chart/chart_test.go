package chart

import (
	"image"
	"image/color"
	"runtime"
	"slices"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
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

func TestCloseUpABlockTakesManyPixels(t *testing.T) {
	c := New(ridge)
	defer c.Close()
	// The tile runs from z = 96, and the land ends four blocks on.
	if tile := painting(c, Key{X: -1, Z: 12, Level: MinLevel}); tile.NRGBAAt(5, 63).A == 0 || tile.NRGBAAt(5, 64).A != 0 {
		t.Errorf("the last block ends as %v, and then comes %v", tile.NRGBAAt(5, 63), tile.NRGBAAt(5, 64))
	}
}

func TestAHouseIsMarkedWhereItIsAtEveryLevel(t *testing.T) {
	house, source := world.Pos{X: -70_000, Y: 90, Z: 333}, ridge
	source.EditedIn = func(region save.RegionKey) []world.ChunkKey {
		return slices.DeleteFunc([]world.ChunkKey{house.Chunk(int(region.Level))}, func(k world.ChunkKey) bool { return save.RegionOf(k) != region })
	}
	c := New(source)
	defer c.Close()
	for _, level := range []int{0, 4, MaxLevel} {
		key := Key{X: house.X >> level >> 7, Z: house.Z >> level >> 7, Level: level}
		if painting(c, key); !slices.Equal(c.Marks(key), []world.Pos{{X: -70_000, Z: 336}}) {
			t.Errorf("level %d has the marks %v", level, c.Marks(key))
		}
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
