package photo

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
)

const (
	// TileUnit divides a tile's side, so that the bloom's coarsest texels line up from one tile to the next.
	TileUnit = 64
	// usualTile, with its margins, is within what any Vulkan device can draw.
	usualTile = 2048
	// widestMargin is drawn round a tile and mostly thrown away. It holds what blooms or blurs into the tile.
	widestMargin = 256
)

// Picture is a picture to take.
type Picture struct {
	Camera Camera
	Size   image.Point
	// Panorama makes it show every direction: longitude across, with the camera's yaw in the middle, and latitude down.
	Panorama bool
	// Tile is the side of the tiles, a multiple of TileUnit. Zero means tiles only if the device needs them.
	Tile int
}

// Device draws finished stills.
type Device interface {
	// Fits reports whether one view can be so large.
	Fits(size image.Point) bool
	// Draw returns the view's picture, once it has settled.
	Draw(view render.View, size image.Point) (*image.RGBA, error)
}

// InParts reports whether the picture is put together from several views.
func (p Picture) InParts(d Device) bool { return p.Panorama || p.Tile > 0 || !d.Fits(p.Size) }

// Take draws the picture. view supplies what a camera does not, and progress is told the share that is done, after each part.
func (p Picture) Take(d Device, view render.View, progress func(done float64)) (*image.RGBA, error) {
	p.Camera.Aim(&view)
	if !p.Panorama {
		return p.takeFlat(d, view, p.Size, progress)
	}
	// Each face would choose an exposure of its own, so the camera's view chooses for them.
	if _, err := d.Draw(view, image.Pt(320, 180)); err != nil {
		return nil, err
	}
	view.Lens.HoldExposure = true
	return p.takePanorama(d, view, progress)
}

// takeFlat draws one view, in tiles if need be. Each tile has the same projection,
// moved off its centre, and is faded into those before it.
func (p Picture) takeFlat(d Device, whole render.View, size image.Point, progress func(float64)) (*image.RGBA, error) {
	if p.Tile == 0 && d.Fits(size) {
		return d.Draw(whole, size)
	}
	side := cmp.Or(p.Tile, usualTile)
	margin, longest := min(side, widestMargin), max(size.X, size.Y)
	small := size.Mul(min(side+2*margin, longest)).Div(longest)
	whole.Lens.Tiling = render.Overview
	if _, err := d.Draw(whole, image.Pt(max(small.X, 1), max(small.Y, 1))); err != nil {
		return nil, err
	}
	whole.Lens.Tiling, whole.Lens.HoldExposure = render.Tile, true

	picture := image.NewRGBA(image.Rectangle{Max: size})
	across, down := (size.X+side-1)/side, (size.Y+side-1)/side
	for i := range across * down {
		tile := image.Rect(0, 0, side, side).Add(image.Pt(i%across, i/across).Mul(side))
		drawn := tile.Inset(-margin)
		part, err := d.Draw(crop(whole, size, drawn), drawn.Size())
		if err != nil {
			return nil, err
		}
		part.Rect = drawn
		fadeIn(picture, part, tile, margin/4)
		progress(float64(i+1) / float64(across*down))
	}
	return picture, nil
}

// crop returns the view whose picture is one area of the whole view's.
func crop(whole render.View, size image.Point, area image.Rectangle) render.View {
	view, share := whole, float64(area.Dy())/float64(size.Y)
	view.FieldOfViewDegrees = 2 * mgl64.RadToDeg(math.Atan(math.Tan(mgl64.DegToRad(whole.FieldOfViewDegrees)/2)*share))
	offset := area.Min.Add(area.Max).Sub(size)
	view.Lens.Shift = mgl64.Vec2{float64(offset.X), float64(offset.Y)}.Mul(0.5 / float64(area.Dy()))
	view.Lens.Blur /= share
	return view
}

// fadeIn copies a tile and a band round it. Across the bands on its left and above, it takes over from what is there.
func fadeIn(picture, part *image.RGBA, tile image.Rectangle, band int) {
	ramp := func(at, edge int) float64 {
		if edge == 0 {
			return 1
		}
		return min((float64(at-edge+band)+0.5)/float64(2*band), 1)
	}
	area := tile.Inset(-band).Intersect(picture.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			from := part.Pix[part.PixOffset(x, y):]
			mix(picture, x, y, mgl64.Vec3{float64(from[0]), float64(from[1]), float64(from[2])}, ramp(x, tile.Min.X)*ramp(y, tile.Min.Y))
		}
	}
}

// mix moves a pixel towards a colour by a share.
func mix(picture *image.RGBA, x, y int, colour mgl64.Vec3, share float64) {
	pixel := picture.Pix[picture.PixOffset(x, y):][:4]
	for i, value := range colour {
		pixel[i] = uint8(float64(pixel[i]) + (value-float64(pixel[i]))*share + 0.5)
	}
	pixel[3] = 255
}
