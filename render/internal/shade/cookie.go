package shade

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"os"

	"golang.org/x/image/draw"

	"github.com/yonder/yonder/rhi"
)

const (
	cookieSide      = 128
	maxCookieSide   = 2048
	maxCookieBytes  = 16 << 20
	cookieHint      = "correct effects.lamp_cookie; the lamp projects its built-in pattern meanwhile"
	cookieWantsSize = "a PNG of at most 2048 pixels a side and 16 MiB"
)

// beamProfile is the root of the hand-held lamp's strength, from its axis (0) to
// the edge of its beam (1): a hot spot inside a wide, dimmer spill.
func beamProfile(offAxis float64) float64 {
	return 0.5*ramp(offAxis, 0.97, 0.7) + 0.5*ramp(offAxis, 0.5, 0.15)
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
			rings := unorm(0.94 + 0.06*math.Cos(offAxis*offAxis*34))
			texel[0], texel[1], texel[2] = rings, rings, rings
		}
		texel[3] = unorm(beamProfile(offAxis))
	}
	return cookie.Pix
}

// readCookie returns the picture at a path, or why it cannot be had.
func readCookie(path string) (image.Image, *Notice) {
	refuse := func(reason Reason, expected string, cause any) (image.Image, *Notice) {
		return nil, &Notice{LightResourceUnavailable, reason, fmt.Sprintf("the lamp cookie %s: %v", path, cause), expected, cookieHint}
	}
	data, err := readAtMost(path, maxCookieBytes+1)
	if err != nil {
		return refuse(ReasonAsset, "a file that can be read", err)
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return refuse(ReasonFormat, "a PNG", err)
	case len(data) > maxCookieBytes || max(size.Width, size.Height) > maxCookieSide:
		return refuse(ReasonCapacity, cookieWantsSize, "it is too large")
	case size.Width != size.Height:
		return refuse(ReasonFormat, "a square picture", fmt.Sprintf("it is %dx%d", size.Width, size.Height))
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return refuse(ReasonFormat, "a PNG", err)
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

// loadCookie uploads the lamp's cookie. If the named one cannot be had it uses the built-in one, and says why.
func (s *Shader) loadCookie(path string) (refusal *Notice) {
	var picture image.Image
	if path != "" {
		picture, refusal = readCookie(path)
	}
	s.cookie.Retire()
	s.cookie = s.scope.Texture(rhi.TextureDesc{Label: "lamp cookie", Format: rhi.RGBA8, Width: cookieSide, Height: cookieSide})
	s.frame().WriteTexture(s.cookie, rhi.Region{}, cookieTexels(picture))
	s.slots[slotCookie] = s.cookie.Sampled(s.smooth)
	return refusal
}
