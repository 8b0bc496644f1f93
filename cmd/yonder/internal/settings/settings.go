// Package settings holds what a user can configure: the table of keys with
// their limits, the presets, and the TOML file that keeps them.
package settings

import (
	"runtime"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
)

const (
	kiB = 1 << 10
	miB = 1 << 20
	giB = 1 << 30
)

// The presets, and the value that leaves the choice to PresetFor.
const (
	Auto   = "auto"
	Low    = "low"
	Medium = "medium"
	High   = "high"
)

// cores is read before an engine has had a chance to raise it.
var cores = runtime.GOMAXPROCS(0)

// Presets lists the presets from the lightest to the heaviest.
var Presets = []string{Low, Medium, High}

// Settings is the value of every key.
type Settings struct {
	Preset            string
	HorizonBlocks     int
	DetailBlocks      int
	CellPixels        float64 // Zero leaves detail to DetailBlocks alone.
	RenderScale       float64 // Zero means auto; see ScaleFor.
	GPU               string
	GPUMemoryBytes    int64
	MemoryBytes       int64
	UploadBudgetBytes int64
	CacheSizeBytes    int64
	Threads           int // Zero means one for each core; see Workers.
	SIMD              string
	Culling           render.Culling
	Raster            render.Raster
	Mesher            string
	Sky, Skin, Name   string
	TexturePack       string
	Effects           render.Effects

	FieldOfViewDegrees float64
	MouseSensitivity   float64
	InvertLook         bool
	VSync              bool
	FrameCap           int // Frames a second; zero means none.
	FullScreen         bool
	RawMouse           bool
	InterfaceScale     float64
	DayMinutes         int // How long a day and a night last; zero stops the sun.
	ShowCoordinates    bool
	ShowHint           bool
	Keys               input.Bindings
}

// Distances returns how far the levels reach.
func (s Settings) Distances() lod.Distances {
	return lod.Distances{DetailBlocks: min(s.DetailBlocks, s.HorizonBlocks), HorizonBlocks: s.HorizonBlocks}
}

// Workers returns the number of worker threads.
func (s Settings) Workers() int {
	if s.Threads == 0 {
		return min(cores, actors.MaxThreads)
	}
	return s.Threads
}

// NoSIMD reports whether the vector kernels are switched off.
func (s Settings) NoSIMD() bool { return s.SIMD == "off" }

// Defaults returns the settings of one of Presets.
func Defaults(preset string) Settings {
	s := Settings{
		UploadBudgetBytes: 4 * miB, CacheSizeBytes: 512 * miB, MemoryBytes: actors.DefaultMemoryBudgetBytes,
		SIMD: Auto, Mesher: "cpu",
		Sky: "auto", FieldOfViewDegrees: 70, MouseSensitivity: 1, VSync: true, RawMouse: true,
		InterfaceScale: 1, DayMinutes: 40, ShowCoordinates: true, ShowHint: true, Keys: input.DefaultBindings(),
	}
	s.UsePreset(preset)
	return s
}

// UsePreset sets all that a preset decides.
func (s *Settings) UsePreset(preset string) {
	s.Preset = preset
	switch preset {
	case Low:
		s.DetailBlocks, s.HorizonBlocks, s.GPUMemoryBytes = 128, 16_384, 128*miB
		s.CellPixels, s.Effects = 0, render.LowEffects()
	case Medium:
		s.DetailBlocks, s.HorizonBlocks, s.GPUMemoryBytes = 256, 65_536, 256*miB
		s.CellPixels, s.Effects = 2, render.MediumEffects()
	case High:
		s.DetailBlocks, s.HorizonBlocks, s.GPUMemoryBytes = 512, 262_144, 512*miB
		s.CellPixels, s.Effects = 1, render.HighEffects()
	}
}
