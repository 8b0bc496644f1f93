package textures

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"

	"golang.org/x/image/draw"
)

// measureImage returns an image's width, having checked the limits without decoding it.
func measureImage(files fs.FS, file string) (width int, err error) {
	info, err := fs.Stat(files, file)
	switch {
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return 0, errors.New("it is not a file")
	case info.Size() > MaxImageBytes:
		return 0, fmt.Errorf("it takes %d bytes, and the limit is %d", info.Size(), MaxImageBytes)
	}
	config, err := decodeFile(files, file, png.DecodeConfig)
	switch {
	case err != nil:
		return 0, err
	case config.Width > MaxImageWidth || config.Height > MaxImageTexels/config.Width:
		return 0, fmt.Errorf("it is %dx%d, and the limit is %d wide and %d texels in all", config.Width, config.Height, MaxImageWidth, MaxImageTexels)
	case config.Height%config.Width != 0:
		return 0, fmt.Errorf("it is %dx%d, which is neither a square nor a strip of squares", config.Width, config.Height)
	}
	return config.Width, nil
}

func decodeFile[T any](files fs.FS, file string, decode func(io.Reader) (T, error)) (decoded T, err error) {
	f, err := files.Open(file)
	if err != nil {
		return decoded, err
	}
	defer f.Close()
	return decode(f)
}

func readFirstFrame(files fs.FS, file string, size int) (*image.NRGBA, error) {
	if _, err := measureImage(files, file); err != nil {
		return nil, err
	}
	strip, err := decodeFile(files, file, png.Decode)
	if err != nil {
		return nil, err
	}
	return frameOf(strip, image.Rect(0, 0, strip.Bounds().Dx(), strip.Bounds().Dx()), size), nil
}

// frameOf returns a part of an image, scaled to a square.
func frameOf(sheet image.Image, part image.Rectangle, size int) *image.NRGBA {
	frame, scaler := image.NewNRGBA(image.Rect(0, 0, size, size)), draw.Scaler(draw.NearestNeighbor)
	if part.Dx() > size {
		scaler = draw.BiLinear
	}
	scaler.Scale(frame, frame.Rect, sheet, part, draw.Src, nil)
	return frame
}

// imageRole is what a pack's image cannot say about itself.
type imageRole struct{ tinted, glowing, holed, blended, loose bool }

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
		}
		if role.glowing {
			t[glow] = clamp(4*brightest-2.2, 0, 1)
		}
		p.texels[i] = t
	}
	p.emboss(heights, 1)
	return p
}
