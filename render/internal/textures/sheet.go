package textures

import (
	"image"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/world"
)

// Sheet returns a block's faces, and their pictures in a mild climate, one below another.
// A face's Layer counts those pictures.
func (s *Set) Sheet(b world.Block) ([]Face, *image.NRGBA) {
	faces := s.facesOf(b)
	if b.Info().Shape == world.ShapeCross && len(faces) == 0 {
		layer := s.Materials[b].Layers[world.North]
		faces = []Face{
			{world.BoxFace(mgl32.Vec3{8, 0, 0}, mgl32.Vec3{8, 16, 16}, world.East), layer},
			{world.BoxFace(mgl32.Vec3{0, 0, 8}, mgl32.Vec3{16, 16, 8}, world.North), layer},
		}
	}
	var layers []uint16
	for i, f := range faces {
		if !slices.Contains(layers, f.Layer) {
			layers = append(layers, f.Layer)
		}
		faces[i].Layer = uint16(slices.Index(layers, f.Layer))
	}
	const largestSide = 64 // A hand is small, and the sheet must fit any device.
	side := min(s.Size, largestSide)
	sheet := image.NewNRGBA(image.Rect(0, 0, side, side*len(layers)))
	for y := range sheet.Rect.Dy() {
		for x := range side {
			if c, opacity := s.texelAt(b, layers[y/side], (float32(x)+0.5)/float32(side), (float32(y%side)+0.5)/float32(side)); opacity > 0.3 {
				sheet.SetNRGBA(x, y, color.NRGBA{encodeSRGB(c[0]), encodeSRGB(c[1]), encodeSRGB(c[2]), 255})
			}
		}
	}
	return faces, sheet
}
