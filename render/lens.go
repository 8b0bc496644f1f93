package render

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"
)

// Lens is what a photographer adds to a View. The zero value adds nothing.
type Lens struct {
	// ExposureStops is added to Effects.Brightness.
	ExposureStops float64
	// Blur is the radius that the farthest things are blurred over, as a share of the picture's height. What is
	// FocusBlocks ahead stays sharp, and what is at half that distance or nearer is as blurred. It needs Effects.HDR.
	Blur, FocusBlocks float64
	// Shift moves the picture right and down from the line of sight, by shares of its height, and keeps its perspective.
	Shift mgl64.Vec2
	// HoldExposure keeps the exposure of the last picture, even through ResetHistory, so that several can be joined.
	HoldExposure bool
	Tiling       Tiling
}

// Tiling is a picture's part in making a larger one.
type Tiling uint8

// Water mirrors what is on the screen, which for a tile would end at its edges.
// So the whole view is first drawn small, and the tiles mirror that.
const (
	Untiled Tiling = iota
	Overview
	Tile
)

// Weather changes the usual sky, which is its zero value. Each number is from -1, for none, to 1.
type Weather struct{ Cloud, Haze float64 }

func (l *Lens) check() error {
	return cmp.Or(
		checkNumber("the exposure in stops", l.ExposureStops, -24, 24),
		checkNumber("the blur", l.Blur, 0, 4),
		checkNumber("the focus in blocks", l.FocusBlocks, 0, anySize),
		checkNumber("the shift across", l.Shift[0], -MaxPictureSide, MaxPictureSide),
		checkNumber("the shift down", l.Shift[1], -MaxPictureSide, MaxPictureSide),
	)
}

func (w *Weather) check() error {
	return cmp.Or(checkNumber("the cloud", w.Cloud, -1, 1), checkNumber("the haze", w.Haze, -1, 1))
}
