// Package chart paints a map of the world from its coarse levels, a tile at a
// time, on a goroutine of its own.
package chart

import (
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	// TileCells is the width of a tile, in cells of its level and in pixels.
	TileCells = 128
	// MaxLevel is the coarsest level that is painted.
	MaxLevel = 11
	// MinLevel is the closest. Below level 0 each step doubles the pixels that a block takes.
	MinLevel = -4

	maxQueued = 8 // Few, so that little is painted for a place that the map has left.
	maxTiles  = 1024
)

// Key names a tile. X and Z count tiles of its level.
type Key struct {
	X, Z  int32
	Level int
}

// Spot is what is seen from above at one place. Its Cell is air where there is no land.
type Spot struct {
	Y          int32
	Cell       world.Cell
	WaterDepth int32
}

// Source is what a chart is painted from. Only the painting goroutine calls it.
type Source struct {
	Survey func(x, z int32, level int) Spot
	Colour func(world.Cell) color.NRGBA
	// EditedIn lists the chunks of a region that hold an edit. It may be nil.
	EditedIn func(save.RegionKey) []world.ChunkKey
}

type painted struct {
	key     Key
	picture *image.NRGBA
	marks   []world.Pos
}

// Chart holds the tiles painted so far. Its methods belong to one goroutine.
type Chart struct {
	tiles    map[Key]*image.NRGBA // Nil while one is being painted.
	marks    map[Key][]world.Pos
	wanted   chan Key
	done     chan painted
	queued   int
	painting sync.WaitGroup
}

// New starts painting on demand.
func New(source Source) *Chart {
	c := &Chart{tiles: map[Key]*image.NRGBA{}, marks: map[Key][]world.Pos{}, wanted: make(chan Key, maxQueued), done: make(chan painted, maxQueued)}
	c.painting.Go(func() {
		for key := range c.wanted {
			c.done <- painted{key, paint(source, key), findMarks(source, key)}
		}
	})
	return c
}

// Close waits until the source is no longer in use.
func (c *Chart) Close() {
	close(c.wanted)
	for range c.wanted { // Whatever has not been started need not be.
	}
	c.painting.Wait()
}

// Tile returns the picture of a tile and the part of it to show. Until the tile
// is painted that is a quarter of a coarser one, or nil.
func (c *Chart) Tile(key Key) (*image.NRGBA, image.Rectangle) {
	c.collect()
	picture, asked := c.tiles[key]
	if picture != nil {
		return picture, picture.Rect
	}
	if !asked && c.queued < maxQueued {
		c.tiles[key] = nil
		c.queued++
		c.wanted <- key
	}
	const half = TileCells / 2
	return c.tiles[Key{key.X >> 1, key.Z >> 1, key.Level + 1}], image.Rect(0, 0, half, half).Add(image.Pt(int(key.X&1)*half, int(key.Z&1)*half))
}

func (c *Chart) collect() {
	for len(c.done) > 0 {
		if len(c.tiles) > maxTiles {
			clear(c.tiles)
			clear(c.marks)
		}
		tile := <-c.done
		c.tiles[tile.key], c.marks[tile.key] = tile.picture, tile.marks
		c.queued--
	}
}

// paint colours each cell by its surface, and lights the slopes from the north-west.
func paint(source Source, key Key) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, TileCells, TileCells))
	colours := map[world.Cell]color.NRGBA{}
	// Wider cells average slopes away, so heights are stretched to stay legible.
	level := max(key.Level, 0)
	exaggeration := (0.35 + 0.16*float64(level)) / float64(int(1)<<level)
	var northward [TileCells + 1]int32
	for row := -1; row < TileCells; row++ {
		var westward int32
		for column := -1; column < TileCells; column++ {
			spot := spotAt(source, key, column, row)
			rise := float64(2*spot.Y - westward - northward[column+1])
			westward, northward[column+1] = spot.Y, spot.Y
			if row < 0 || column < 0 || spot.Cell.Block() == world.Air {
				continue
			}
			if _, known := colours[spot.Cell]; !known {
				colours[spot.Cell] = source.Colour(spot.Cell)
			}
			light := 0.98 + 0.36*math.Tanh(rise*exaggeration)
			if spot.WaterDepth > 0 {
				light = 0.55 + 0.6/math.Sqrt(1+float64(spot.WaterDepth)/16)
			}
			if edge := 1<<(level-key.Level) - 1; edge >= 7 && (column&edge == edge || row&edge == edge) {
				light *= 0.92 // Close up, blocks can be counted.
			}
			picture.SetNRGBA(column, row, lit(colours[spot.Cell], light))
		}
	}
	return picture
}

func spotAt(source Source, key Key, column, row int) Spot {
	level := max(key.Level, 0)
	block := func(tile int32, pixel int) int64 {
		return (int64(tile)*TileCells + int64(pixel)) << level >> (level - key.Level)
	}
	x, z := block(key.X, column), block(key.Z, row)
	if max(x, -x, z, -z) > world.MaxXZ {
		return Spot{}
	}
	return source.Survey(int32(x), int32(z), level)
}

func lit(c color.NRGBA, light float64) color.NRGBA {
	scale := func(channel uint8) uint8 { return uint8(min(float64(channel)*light, 255)) }
	return color.NRGBA{scale(c.R), scale(c.G), scale(c.B), 255}
}
