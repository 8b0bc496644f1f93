package render

import (
	"image"

	"github.com/yonder/yonder/render/internal/gpu"
)

// capture is a picture on its way from the device.
type capture struct {
	download gpu.Download
	size     image.Point
	done     func(*image.RGBA, error)
}

// Capture waits for the last picture that was drawn, and returns it. It is empty
// if there has been none. A program that goes on drawing uses CaptureLater.
func (r *Renderer) Capture() (picture *image.RGBA, err error) {
	r.CaptureLater(func(taken *image.RGBA, failure error) { picture, err = taken, failure })
	r.deliverCaptures(true)
	return picture, err
}

// CaptureLater is Capture with no wait. done is called once, on the renderer's goroutine:
// by a Frame a few frames on, by Close, or with ErrDeviceLost when the device goes first.
func (r *Renderer) CaptureLater(done func(*image.RGBA, error)) {
	switch d := r.active; {
	case done == nil:
	case d == nil:
		done(nil, r.errNoDevice())
	case !d.hasPicture:
		done(&image.RGBA{}, d.scope.Err())
	default:
		desc := d.picture.Desc()
		r.captures = append(r.captures, capture{d.scope.Frame().DownloadTexture(d.picture), image.Pt(desc.Width, desc.Height), done})
	}
}

// deliverCaptures hands over the pictures that have arrived, or all of them.
func (r *Renderer) deliverCaptures(all bool) {
	for len(r.captures) > 0 && (all || r.captures[0].download.Arrived()) {
		c := r.captures[0]
		r.captures = r.captures[1:]
		var picture *image.RGBA
		err := r.tryOnDevice(func(*deviceState) (err error) {
			picture, err = c.take()
			return err
		})
		c.done(picture, err)
	}
}

func (c capture) take() (*image.RGBA, error) {
	pixels, err := c.download.Take()
	if err != nil {
		return nil, err
	}
	for alpha := 3; alpha < len(pixels); alpha += 4 {
		pixels[alpha] = 255 // The overlay's blending leaves it lower.
	}
	return &image.RGBA{Pix: pixels, Stride: 4 * c.size.X, Rect: image.Rectangle{Max: c.size}}, nil
}
