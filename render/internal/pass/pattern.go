package pass

import (
	"image"
	"sync"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

// Pattern is a square, repeating RGBA8 picture and its mip levels.
type Pattern struct {
	side int
	mips [][][4]uint8
}

// NewPattern calls texel from several goroutines.
func NewPattern(side int, texel func(x, y int) [4]uint8) *Pattern {
	const bands = 8
	level := make([][4]uint8, side*side)
	var group sync.WaitGroup
	for band := range bands {
		group.Go(func() {
			for y := band * side / bands; y < (band+1)*side/bands; y++ {
				for x := range side {
					level[y*side+x] = texel(x, y)
				}
			}
		})
	}
	group.Wait()
	p := &Pattern{side, [][][4]uint8{level}}
	for ; side > 1; side /= 2 {
		half := make([][4]uint8, side*side/4)
		for i := range half {
			at := i/(side/2)*2*side + i%(side/2)*2
			for c := range half[i] {
				// Rounding up and down in turn keeps the mean from drifting.
				half[i][c] = uint8((int(level[at][c]) + int(level[at+1][c]) + int(level[at+side][c]) + int(level[at+side+1][c]) + 1 + i&1) / 4)
			}
		}
		level, p.mips = half, append(p.mips, half)
	}
	return p
}

// UploadPattern puts a pattern on the device, and binds it to a slot.
func (c *Context) UploadPattern(slot int, label string, p *Pattern) {
	t := c.Scope.Texture(rhi.TextureDesc{Label: label, Format: rhi.RGBA8, Width: p.side, Height: p.side, Mips: len(p.mips)})
	for mip, texels := range p.mips {
		c.Frame().WriteTexture(t, rhi.Region{Mip: mip}, rhi.SliceBytes(texels))
	}
	c.Slots[slot] = t.Sampled(c.Tiled)
}

// UploadImage puts a picture, or a part of one, on the device as RGBA8. A nil or empty one is a white texel.
func UploadImage(scope *gpu.Scope, label string, picture *image.NRGBA) *gpu.Texture {
	size, texels := image.Pt(1, 1), []byte{255, 255, 255, 255}
	if picture != nil && !picture.Rect.Empty() {
		size = picture.Rect.Size()
		texels = make([]byte, 0, 4*size.X*size.Y)
		for y := range size.Y {
			texels = append(texels, picture.Pix[y*picture.Stride:][:4*size.X]...)
		}
	}
	t := scope.Texture(rhi.TextureDesc{Label: label, Format: rhi.RGBA8, Width: size.X, Height: size.Y})
	scope.Frame().WriteTexture(t, rhi.Region{}, texels)
	return t
}
