package avatar

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"os"
)

const (
	skinSide = 64
	// MaxSkinBytes bounds a skin's file. Its texels take 16 KiB with no compression at all.
	MaxSkinBytes = 64 << 10
)

// Skin is what an avatar wears. It is immutable.
type Skin struct {
	picture *image.NRGBA
	slim    bool // Its arms are three texels wide.
}

// ParseSkin reads a Minecraft skin: a PNG of 64 by 64 pixels, or the older 64 by 32.
// The bytes may come from anyone, so the size is checked before any pixel is decoded.
func ParseSkin(data []byte) (*Skin, error) {
	if len(data) > MaxSkinBytes {
		return nil, fmt.Errorf("a skin may take at most %d KiB", MaxSkinBytes>>10)
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("a skin must be a PNG: %w", err)
	}
	if size.Width != skinSide || size.Height != skinSide && size.Height != skinSide/2 {
		return nil, fmt.Errorf("a skin must be 64x64 or 64x32 pixels, not %dx%d", size.Width, size.Height)
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the skin's PNG is damaged: %w", err)
	}
	s := &Skin{picture: image.NewNRGBA(image.Rect(0, 0, skinSide, skinSide))}
	draw.Draw(s.picture, decoded.Bounds(), decoded, image.Point{}, draw.Src)
	if size.Height < skinSide {
		s.widenOld()
	} else {
		s.slim = s.holes(image.Rect(54, 20, 56, 32)) == 2*12 // Only a wide arm's back reaches here.
	}
	for _, p := range parts(s.slim) {
		for side := range sideCount {
			s.setAlpha(p.area(p.inner, side), 255) // Nobody may make themselves invisible.
		}
	}
	return s, nil
}

// ReadSkin returns a file's skin, and its bytes to send to others.
func ReadSkin(path string) (*Skin, []byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the skin: %w", err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxSkinBytes+1))
	if err != nil {
		return nil, nil, fmt.Errorf("reading the skin: %w", err)
	}
	skin, err := ParseSkin(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return skin, data, nil
}

// widenOld completes a skin of 64 by 32, whose left limbs mirror its right ones.
func (s *Skin) widenOld() {
	all := parts(false)
	for to, from := range map[int]int{leftArm: rightArm, leftLeg: rightLeg} {
		for side, mirrored := range [sideCount]int{top, bottom, left, front, right, back} {
			source, target := all[from].area(all[from].inner, mirrored), all[to].area(all[to].inner, side)
			for i := range source.Dx() * source.Dy() {
				x, y := i%source.Dx(), i/source.Dx()
				s.picture.SetNRGBA(target.Min.X+x, target.Min.Y+y, s.picture.NRGBAAt(source.Max.X-1-x, source.Min.Y+y))
			}
		}
	}
	// Many were painted with no alpha, and mean no hat rather than a solid one.
	if s.holes(image.Rect(32, 0, 64, 32)) == 0 {
		s.setAlpha(image.Rect(32, 0, 64, 16), 0)
	}
}

func (s *Skin) holes(area image.Rectangle) (count int) {
	for i := range area.Dx() * area.Dy() {
		if s.picture.NRGBAAt(area.Min.X+i%area.Dx(), area.Min.Y+i/area.Dx()).A < 128 {
			count++
		}
	}
	return count
}

func (s *Skin) setAlpha(area image.Rectangle, alpha uint8) {
	for i := range area.Dx() * area.Dy() {
		s.picture.Pix[s.picture.PixOffset(area.Min.X+i%area.Dx(), area.Min.Y+i/area.Dx())+3] = alpha
	}
}
