package light

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"os"

	"golang.org/x/image/draw"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
)

const (
	cookieSide      = 128
	maxCookieSide   = 2048
	maxCookieBytes  = 16 << 20
	cookieWantsSize = "a PNG of at most 2048 pixels a side and 16 MiB"
)

// beamProfile is the root of the hand-held lamp's strength, from its axis (0) to
// the edge of its beam (1): a hot spot inside a wide, dimmer spill.
func beamProfile(offAxis float64) float64 {
	return 0.5*pass.Ramp(offAxis, 0.97, 0.7) + 0.5*pass.Ramp(offAxis, 0.5, 0.15)
}

// cookieTexels joins a picture, or the rings of a reflector if that is nil, to the beam's profile.
func cookieTexels(picture image.Image) []byte {
	cookie := image.NewRGBA(image.Rect(0, 0, cookieSide, cookieSide))
	if picture != nil {
		draw.BiLinear.Scale(cookie, cookie.Rect, picture, picture.Bounds(), draw.Src, nil)
	}
	for i := range cookieSide * cookieSide {
		offAxis := math.Hypot(float64(i%cookieSide)+0.5-cookieSide/2, float64(i/cookieSide)+0.5-cookieSide/2) / (cookieSide / 2)
		texel := cookie.Pix[4*i:]
		if picture == nil {
			rings := pass.Unorm(0.94 + 0.06*math.Cos(offAxis*offAxis*34))
			texel[0], texel[1], texel[2] = rings, rings, rings
		}
		texel[3] = pass.Unorm(beamProfile(offAxis))
	}
	return cookie.Pix
}

// CookieFault says what is wrong with a cookie's file.
type CookieFault uint8

// The faults.
const (
	CookieUnreadable CookieFault = iota
	CookieMalformed
	CookieTooLarge
)

// CookieError says why a cookie cannot be used.
type CookieError struct {
	Fault             CookieFault
	Message, Expected string
}

func (e *CookieError) Error() string { return e.Message }

func readCookie(path string) (image.Image, *CookieError) {
	refuse := func(fault CookieFault, expected string, cause any) (image.Image, *CookieError) {
		return nil, &CookieError{fault, fmt.Sprintf("the lamp cookie %s: %v", path, cause), expected}
	}
	data, err := readAtMost(path, maxCookieBytes+1)
	if err != nil {
		return refuse(CookieUnreadable, "a file that can be read", err)
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return refuse(CookieMalformed, "a PNG", err)
	case len(data) > maxCookieBytes || max(size.Width, size.Height) > maxCookieSide:
		return refuse(CookieTooLarge, cookieWantsSize, "it is too large")
	case size.Width != size.Height:
		return refuse(CookieMalformed, "a square picture", fmt.Sprintf("it is %dx%d", size.Width, size.Height))
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return refuse(CookieMalformed, "a PNG", err)
	}
	return picture, nil
}

func readAtMost(path string, sizeBytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, sizeBytes))
}

// Cookie is the picture that the hand-held lamp projects.
type Cookie struct {
	path    string
	texture *gpu.Texture
	refusal *CookieError
}

// Load uploads the PNG at a path, unless it already has. If the path is empty it uses
// the built-in picture; so it does if the file cannot be used, and says why.
func (c *Cookie) Load(ctx *pass.Context, path string) *CookieError {
	if c.texture != nil && path == c.path {
		return c.refusal
	}
	var picture image.Image
	if c.path, c.refusal = path, nil; path != "" {
		picture, c.refusal = readCookie(path)
	}
	c.texture.Retire()
	c.texture = ctx.Scope.Texture(rhi.TextureDesc{Label: "lamp cookie", Format: rhi.RGBA8, Width: cookieSide, Height: cookieSide})
	ctx.Frame().WriteTexture(c.texture, rhi.Region{}, cookieTexels(picture))
	ctx.Slots[pass.SlotCookie] = c.texture.Sampled(ctx.Smooth)
	return c.refusal
}
