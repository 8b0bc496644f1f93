package textures

import (
	"image"
	"image/color"

	"github.com/yonder/yonder/world"
)

// The icon's camera looks down on the north-east corner, where a block's front is.
var (
	iconRight   = [3]float32{-0.7071, 0, -0.7071}
	iconUp      = [3]float32{-0.3536, 0.866, 0.3536}
	iconForward = [3]float32{-0.6124, -0.5, 0.6124}
	iconLight   = [world.SideCount]float32{world.Up: 1.25, world.North: 0.55, world.East: 0.9}
)

// Icon draws a block as an inventory shows it: a plant flat, and anything else from a corner.
func (s *Set) Icon(b world.Block, sizePixels int) *image.NRGBA {
	const samples = 2 // Along each edge of a pixel.
	icon := image.NewNRGBA(image.Rect(0, 0, sizePixels, sizePixels))
	view := s.iconView(b)
	for y := range sizePixels {
		for x := range sizePixels {
			var sum world.RGB
			var hits float32
			for i := range samples * samples {
				u := (float32(x*samples+i%samples) + 0.5) / float32(sizePixels*samples)
				v := (float32(y*samples+i/samples) + 0.5) / float32(sizePixels*samples)
				if c, hit := view(u, v); hit {
					sum, hits = world.RGB{sum[0] + c[0], sum[1] + c[1], sum[2] + c[2]}, hits+1
				}
			}
			if hits > 0 {
				icon.SetNRGBA(x, y, color.NRGBA{encodeSRGB(sum[0] / hits), encodeSRGB(sum[1] / hits), encodeSRGB(sum[2] / hits), unorm(hits / (samples * samples))})
			}
		}
	}
	return icon
}

// iconView returns the colour at each place on a block's icon, from 0 to 1 each way.
func (s *Set) iconView(b world.Block) func(u, v float32) (world.RGB, bool) {
	info := b.Info()
	var boxes []world.Box
	switch info.Shape {
	case world.ShapeCross:
		return func(u, v float32) (world.RGB, bool) { return s.texelAt(b, world.North, u, v) }
	case world.ShapeCube:
		boxes = []world.Box{{Max: [3]uint8{16, uint8(16 * info.Fill.HeightBlocks(0, 0)), 16}}}
	}
	for _, id := range info.Boxes {
		boxes = append(boxes, world.Boxes()[id])
	}
	return func(u, v float32) (colour world.RGB, found bool) {
		const spanBlocks = 1.62
		var origin [3]float32
		for i := range origin {
			origin[i] = 0.5 + spanBlocks*((u-0.5)*iconRight[i]+(0.5-v)*iconUp[i]) - 2*iconForward[i]
		}
		nearest := float32(4)
		for _, box := range boxes {
			if distance, side, hit := enter(box, origin); hit && distance < nearest {
				if c, solid := s.shadeAt(b, side, origin, distance); solid {
					colour, found, nearest = c, true, distance
				}
			}
		}
		return colour, found
	}
}

// enter finds where the icon's ray from origin goes into a box.
func enter(box world.Box, origin [3]float32) (distance float32, side world.Face, hit bool) {
	exit := float32(4)
	for axis, facing := range [3]world.Face{world.East, world.Up, world.North} {
		near := (float32(box.Min[axis])/16 - origin[axis]) / iconForward[axis]
		far := (float32(box.Max[axis])/16 - origin[axis]) / iconForward[axis]
		if near > far {
			near, far = far, near
		}
		if near > distance {
			distance, side = near, facing
		}
		exit = min(exit, far)
	}
	return distance, side, distance <= exit
}

func (s *Set) shadeAt(b world.Block, side world.Face, origin [3]float32, distance float32) (world.RGB, bool) {
	x, y, z := origin[0]+distance*iconForward[0], origin[1]+distance*iconForward[1], origin[2]+distance*iconForward[2]
	u, v := x, z
	switch side {
	case world.East:
		u, v = 1-z, 1-y
	case world.North:
		u, v = 1-x, 1-y
	}
	c, solid := s.texelAt(b, side, u, v)
	for i := range c {
		c[i] *= iconLight[side]
	}
	return c, solid
}

func (s *Set) texelAt(b world.Block, side world.Face, u, v float32) (world.RGB, bool) {
	m := &s.Materials[b]
	layer, last := &s.Layers[m.Layers[side]], float32(s.Size-1)
	at := 4 * (int(clamp(v*float32(s.Size), 0, last))*s.Size + int(clamp(u*float32(s.Size), 0, last)))
	return layer.albedo(at, tintTable()[m.Tinted][world.MildTint]), layer.Colour[at+3] != 0
}
