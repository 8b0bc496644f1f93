package resourcepack

import (
	"fmt"
	"image"
	"image/color"
	"path"

	"golang.org/x/image/draw"

	"github.com/yonder/yonder/world"
)

// MaxSize is the largest edge that a texture is given. Sharper images are scaled down.
const MaxSize = 64

// Scaled returns one frame as a square of its own.
func (a *Animation) Scaled(f Frame, size int) *image.NRGBA {
	square, scaler := image.NewNRGBA(image.Rect(0, 0, size, size)), draw.Scaler(draw.NearestNeighbor)
	if a.Strip.Bounds().Dx() > size {
		scaler = draw.BiLinear
	}
	scaler.Scale(square, square.Rect, a.Strip, a.Square(f), draw.Src, nil)
	return square
}

// imageCache makes the images of registered blocks.
type imageCache struct {
	stack   *Stack
	builtin func(name string) image.Image
	made    map[texture]*image.NRGBA
}

func (c *imageCache) all(textures []texture) (images []image.Image, err error) {
	for _, t := range textures {
		if c.made[t] == nil {
			a := c.stack.Read(c.stack.Texture(t.id))
			if namespace, name := split(t.id); a == nil && namespace == Vanilla {
				if own := c.builtin(path.Base(name)); own != nil {
					a = Evenly(own, 1)
				}
			}
			if a == nil {
				return nil, fmt.Errorf("no pack has a sound image for %s", t.id)
			}
			if c.made[t] = a.strip(); t.tinted {
				tintIfGrey(c.made[t])
			}
		}
		images = append(images, c.made[t])
	}
	return images, nil
}

// strip returns the animation as a registered texture shows it. One that is too long for that runs faster.
func (a *Animation) strip() *image.NRGBA {
	total, _ := a.Ticks()
	side, frames := min(a.Strip.Bounds().Dx(), MaxSize), 1
	if len(a.Frames) > 1 {
		frames = min(max(total/world.TextureFrameTicks, 2), world.MaxTextureFrames)
	}
	strip := image.NewNRGBA(image.Rect(0, 0, side, side*frames))
	for i := range frames {
		now, _, _ := a.At(float64(i) / float64(frames))
		copy(strip.Pix[i*side*strip.Stride:], a.Scaled(now, side).Pix)
	}
	return strip
}

// tintIfGrey gives an image the green of a mild climate, unless it has a colour of its own.
func tintIfGrey(picture *image.NRGBA) {
	saturation, brightness := 0, 0
	for p := picture.Pix; len(p) > 0; p = p[4:] {
		if p[3] != 0 {
			saturation, brightness = saturation+int(max(p[0], p[1], p[2])-min(p[0], p[1], p[2])), brightness+int(max(p[0], p[1], p[2]))
		}
	}
	green := color.NRGBA{0x70, 0xa8, 0x44, 0xff}
	for p := picture.Pix; len(p) > 0 && saturation*6 < brightness; p = p[4:] {
		for i, by := range [3]uint8{green.R, green.G, green.B} {
			p[i] = uint8(int(p[i]) * int(by) / 255)
		}
	}
}

// transparency reports whether an image is not all solid, and whether much of it is half so.
func transparency(picture *image.NRGBA) (holes, blended bool) {
	partial := 0
	for at := 3; at < len(picture.Pix); at += 4 {
		if alpha := picture.Pix[at]; alpha < 240 {
			if holes = true; alpha > 16 {
				partial++
			}
		}
	}
	return holes, partial > len(picture.Pix)/16
}
