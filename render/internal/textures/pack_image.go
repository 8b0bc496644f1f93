package textures

import (
	"image"

	"github.com/yonder/yonder/world"
)

// imageRole is what a pack's image cannot say about itself.
type imageRole struct {
	tinted, glowing, holed, blended, loose bool
	// mildTint, if it is not black, is the pack's own tint, which its images count on for all their colour.
	mildTint world.RGB
}

func roleOf(builtin *canvas) imageRole {
	role := imageRole{loose: builtin.loose}
	for _, p := range &builtin.paints {
		role.tinted, role.glowing, role.holed = role.tinted || p.tinted, role.glowing || p.glowing, role.holed || !p.solid
		role.blended = role.blended || p.transparency > 0
	}
	return role
}

func (role imageRole) picture(frame *image.NRGBA) *picture {
	p := newPicture(frame.Rect.Dx())
	p.loose = role.loose
	heights := make([]float32, len(p.texels))
	for i := range p.texels {
		r, g, b, alpha := frame.Pix[4*i], frame.Pix[4*i+1], frame.Pix[4*i+2], frame.Pix[4*i+3]
		brightest := float32(max(r, g, b)) / 255
		// Water is see-through in a pack, but is not cut out here.
		if heights[i] = brightest; alpha == 0 || role.holed && !role.blended && alpha < 128 {
			continue
		}
		t := texel{red: linearOf[r], green: linearOf[g], blue: linearOf[b], cover: float32(alpha) / 255}
		if role.tinted { // Only the grey is tinted, so that an image already in colour keeps its hue.
			grey := linearOf[min(r, g, b)]
			t[red], t[green], t[blue], t[tintedGrey] = t[red]-grey, t[green]-grey, t[blue]-grey, grey
			for c := 0; c < 3 && role.mildTint != (world.RGB{}); c++ {
				t[c] *= role.mildTint[c]
			}
		}
		if role.glowing {
			t[glow] = clamp(4*brightest-2.2, 0, 1)
		}
		p.texels[i] = t
	}
	p.emboss(heights, 1)
	return p
}
