package settings

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
)

// Automatic is what the automatic settings stand for, and why. RenderScale is the one in force.
type Automatic struct {
	Preset            string  `json:"preset"`
	PresetReason      string  `json:"preset_reason"`
	RenderScale       float64 `json:"render_scale"`
	RenderScaleReason string  `json:"render_scale_reason"`
}

// pixelsInMemory returns how many pixels can be drawn for a picture in three quarters of a device's memory.
// The figures are what each preset is measured to hold beside geometry, rounded up.
func (s Settings) pixelsInMemory(adapter rhi.Adapter, size image.Point) float64 {
	fixed, perPicturePixel, perDrawnPixel := 48.0*miB, 16.0, 20.0
	if s.Effects.HDR {
		fixed, perPicturePixel, perDrawnPixel = 176*miB, 40, 40
	}
	left := float64(adapter.MemoryBytes)*3/4 - float64(s.GPUMemoryBytes) - fixed - perPicturePixel*pixels(size)
	return max(left, 0) / perDrawnPixel
}

func pixels(size image.Point) float64 { return float64(size.X) * float64(size.Y) }

// fastSize returns the largest picture that a device is likely to draw smoothly. A GPU's memory is the best sign of its speed that Vulkan gives.
func fastSize(adapter rhi.Adapter) image.Point {
	switch {
	case adapter.Kind == rhi.AdapterSoftware:
		return image.Pt(1280, 800)
	case adapter.Kind != rhi.AdapterDiscrete || adapter.MemoryBytes < leastForHigh:
		return image.Pt(1920, 1200)
	case adapter.MemoryBytes < 7*giB:
		return image.Pt(2560, 1600)
	}
	return image.Pt(5120, 2160)
}

// Drivers keep some of a card's memory back, so one of 4 GiB reports less.
const leastForHigh = 3 * giB

func describe(adapter rhi.Adapter) string {
	if adapter.Kind == rhi.AdapterSoftware {
		return "drawing in software"
	}
	return fmt.Sprintf("%v GPU with %s", adapter.Kind, humanize.IBytes(uint64(adapter.MemoryBytes)))
}

// PresetFor returns the preset that auto stands for on a device, in a picture of some size, and why.
func PresetFor(adapter rhi.Adapter, size image.Point) (preset, reason string) {
	preset, reason = Medium, describe(adapter)
	switch {
	case adapter.Kind == rhi.AdapterSoftware:
		return Low, reason
	case adapter.Kind == rhi.AdapterDiscrete && adapter.MemoryBytes >= leastForHigh:
		preset = High
	}
	// Below half the picture's size, a lighter preset looks better.
	for preset != Low && Defaults(preset).pixelsInMemory(adapter, size) < pixels(size)/4 {
		reason = fmt.Sprintf("%s, too little for %s at %d×%d", describe(adapter), preset, size.X, size.Y)
		preset = Presets[slices.Index(Presets, preset)-1]
	}
	return preset, reason
}

// ScaleFor returns the render scale for a picture, and why. One that nobody watches being drawn is scaled only to fit in memory.
func (s Settings) ScaleFor(adapter rhi.Adapter, size image.Point, watched bool) (scale float64, reason string) {
	if s.RenderScale != 0 {
		return s.RenderScale, "set by the user"
	}
	most, limit := math.Inf(1), "speed"
	if watched {
		most = pixels(fastSize(adapter))
	}
	// A software device's memory is the machine's, whatever it reports.
	if room := s.pixelsInMemory(adapter, size); room < most && adapter.Kind != rhi.AdapterSoftware {
		most, limit = room, "memory"
	}
	if pixels(size) <= most {
		return 1, fmt.Sprintf("%d×%d is not too large", size.X, size.Y)
	}
	const steps = 20
	scale = max(math.Floor(math.Sqrt(most/pixels(size))*steps)/steps, render.MinRenderScale)
	return scale, fmt.Sprintf("for %s at %d×%d", limit, size.X, size.Y)
}

// Lowered returns the settings with nothing heavier than the low preset's, for when drawing has fallen to software.
func (s Settings) Lowered() Settings {
	low := s
	low.UsePreset(Low)
	low.DetailBlocks, low.HorizonBlocks, low.GPUMemoryBytes = min(s.DetailBlocks, low.DetailBlocks), min(s.HorizonBlocks, low.HorizonBlocks), s.GPUMemoryBytes
	low.Effects.Brightness, low.Effects.LampCookie, low.RenderScale = s.Effects.Brightness, s.Effects.LampCookie, 0
	return low
}
