package shade

import "github.com/yonder/yonder/render/internal/gpu"

// directPath makes the picture straight from the visibility buffer.
type directPath struct {
	*kit
	all *gpu.Pipeline
}

func (d *directPath) configure(k *kit, on Switches) {
	d.kit = k
	if !on.has(HDR) {
		d.all = k.scope.Compute("shade/direct.comp", uint32(on|handLamp|outline|underwater|nightSky))
	}
}

func (d *directPath) draw(_ Switches, picture *gpu.Texture) {
	d.frame().Pass("shade")
	d.run(d.all, overTexture(picture, 0), nil, picture.Storage(0))
}
