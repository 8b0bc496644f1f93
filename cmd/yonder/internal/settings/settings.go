// Package settings holds what a user can configure: the table of keys with
// their limits, the presets, and the TOML file that keeps them.
package settings

import "runtime"

const (
	kiB = 1 << 10
	miB = 1 << 20
	giB = 1 << 30
)

// The presets, and the value that leaves the choice to the device's type.
const (
	Auto   = "auto"
	Low    = "low"
	Medium = "medium"
	High   = "high"
)

// Presets lists the presets from the lightest to the heaviest.
var Presets = []string{Low, Medium, High}

// Settings is the value of every key.
type Settings struct {
	Preset            string
	HorizonBlocks     int
	DetailBlocks      int
	GPUMemoryBytes    int64
	UploadBudgetBytes int64
	CacheSizeBytes    int64
	Threads           int // Zero means one for each core; see Workers.
	SIMD              string
	Culling           string
	Mesher            string

	FieldOfViewDegrees float64
	MouseSensitivity   float64
	InvertLook         bool
	VSync              bool
	FrameCap           int // Frames a second; zero means none.
	FullScreen         bool
}

// Workers returns the number of worker threads.
func (s Settings) Workers() int {
	if s.Threads == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return s.Threads
}

// NoSIMD reports whether the vector kernels are switched off.
func (s Settings) NoSIMD() bool { return s.SIMD == "off" }

// Defaults returns the settings of one of Presets.
func Defaults(preset string) Settings {
	s := Settings{
		Preset: preset, UploadBudgetBytes: 8 * miB, CacheSizeBytes: 512 * miB,
		SIMD: Auto, Culling: Auto, Mesher: "cpu",
		FieldOfViewDegrees: 70, MouseSensitivity: 1, VSync: true,
	}
	switch preset {
	case Low:
		s.DetailBlocks, s.HorizonBlocks, s.GPUMemoryBytes = 128, 16_384, 128*miB
	case Medium:
		s.DetailBlocks, s.HorizonBlocks, s.GPUMemoryBytes = 256, 65_536, 256*miB
	case High:
		s.DetailBlocks, s.HorizonBlocks, s.GPUMemoryBytes = 512, 262_144, 512*miB
	}
	return s
}
