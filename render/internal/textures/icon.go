package textures

import (
	"image"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/world"
)

// The icon's camera looks down on the north-east corner, where a block's front is.
var (
	iconRight   = mgl32.Vec3{-0.7071, 0, -0.7071}
	iconUp      = mgl32.Vec3{-0.3536, 0.866, 0.3536}
	iconForward = mgl32.Vec3{-0.6124, -0.5, 0.6124}
	// iconLight is the light on a face that looks along each axis.
	iconLight = mgl32.Vec3{0.9, 1.25, 0.55}
)

// Icon draws a block as an inventory shows it: a plant or a pane flat, and anything else from a corner.
func (s *Set) Icon(b world.Block, sizePixels int) *image.NRGBA {
	const samples = 2 // Along each edge of a pixel.
	icon := image.NewNRGBA(image.Rect(0, 0, sizePixels, sizePixels))
	view := s.Current().iconView(onShow(b))
	for y := range sizePixels {
		for x := range sizePixels {
			var sum mgl32.Vec3
			var hits float32
			for i := range samples * samples {
				u := (float32(x*samples+i%samples) + 0.5) / float32(sizePixels*samples)
				v := (float32(y*samples+i/samples) + 0.5) / float32(sizePixels*samples)
				c, opacity := view(u, v)
				opacity = root(opacity) // Glass that is as faint as it is in the world would be lost in a slot.
				sum, hits = sum.Add(mgl32.Vec3(c).Mul(opacity)), hits+opacity
			}
			if hits > 0 {
				icon.SetNRGBA(x, y, color.NRGBA{encodeSRGB(sum[0] / hits), encodeSRGB(sum[1] / hits), encodeSRGB(sum[2] / hits), unorm(hits / (samples * samples))})
			}
		}
	}
	return icon
}

// iconView returns the colour and opacity at each place on a block's icon, from 0 to 1 each way.
func (s *Set) iconView(b world.Block) func(u, v float32) (world.RGB, float32) {
	if flat(b) {
		return func(u, v float32) (world.RGB, float32) { return s.texelAt(b, s.Materials[b].Layers[world.North], u, v) }
	}
	faces := slices.DeleteFunc(s.facesOf(b), func(f Face) bool { return f.Normal().Dot(iconForward) > -0.01 })
	return func(u, v float32) (colour world.RGB, opacity float32) {
		const span = 1.62 * 16
		origin := mgl32.Vec3{8, 8, 8}.Add(iconRight.Mul(span * (u - 0.5))).Add(iconUp.Mul(span * (0.5 - v)))
		nearest := float32(span)
		for _, f := range faces {
			normal := f.Down.Cross(f.Across)
			distance := f.Corner.Sub(origin).Dot(normal) / iconForward.Dot(normal)
			at := origin.Add(iconForward.Mul(distance)).Sub(f.Corner)
			across, down := at.Dot(f.Across)/f.Across.LenSqr(), at.Dot(f.Down)/f.Down.LenSqr()
			if distance >= nearest || min(across, down) < 0 || max(across, down) > 1 {
				continue
			}
			uv := f.UVAt(across, down)
			if c, alpha := s.texelAt(b, f.Layer, uv[0], uv[1]); alpha > 0 {
				light := mgl32.Vec3{normal[0] * normal[0], normal[1] * normal[1], normal[2] * normal[2]}.Dot(iconLight) / normal.LenSqr()
				colour, opacity, nearest = world.RGB(mgl32.Vec3(c).Mul(light)), alpha, distance
			}
		}
		return colour, opacity
	}
}

// onShow returns the look that a block is best known by: a fence with its rails, and a bed's head.
func onShow(b world.Block) world.Block {
	if usual, _ := world.BlockByName(b.Name()); b != usual || flat(b) || !b.Info().Solid {
		return b
	}
	cell, _ := world.CellForState(b.Name() + "[east=low,west=low,up=true,part=head]")
	return cell.Exact()
}

// flat reports whether a block is known better by its picture than by its shape.
func flat(b world.Block) bool {
	info := b.Info()
	lonePost := len(info.Boxes) == 1 && world.Boxes()[info.Boxes[0]] == world.Box{Min: [3]uint8{7, 0, 7}, Max: [3]uint8{9, 16, 9}}
	return info.Shape == world.ShapeCross || lonePost
}

// facesOf returns the faces of a cube, of boxes or of a model.
func (s *Set) facesOf(b world.Block) (faces []Face) {
	info, m := b.Info(), &s.Materials[b]
	if m.Model != nil {
		for _, f := range m.Model {
			faces = append(faces, Face{f, m.Pictures[f.Picture]})
		}
		return faces
	}
	var boxes []world.Box
	if info.Shape == world.ShapeCube {
		boxes = []world.Box{{Max: [3]uint8{16, uint8(16 * info.Fill.HeightBlocks(0, 0)), 16}}}
	}
	for _, id := range info.Boxes {
		boxes = append(boxes, world.Boxes()[id])
	}
	corner := func(c [3]uint8) mgl32.Vec3 { return mgl32.Vec3{float32(c[0]), float32(c[1]), float32(c[2])} }
	for _, box := range boxes {
		for side, layer := range m.Layers {
			if f := world.BoxFace(corner(box.Min), corner(box.Max), world.Face(side)); f.Across.Len()*f.Down.Len() > 0 {
				faces = append(faces, Face{f, layer})
			}
		}
	}
	return faces
}

func (s *Set) texelAt(b world.Block, number uint16, u, v float32) (colour world.RGB, opacity float32) {
	layer, last := &s.Layers[number], float32(s.Size-1)
	at := 4 * (int(clamp(v*float32(s.Size), 0, last))*s.Size + int(clamp(u*float32(s.Size), 0, last)))
	return layer.albedo(at, s.tints[s.Materials[b].Tinted][world.MildTint]), float32(layer.Colour[at+3]) / 255
}
