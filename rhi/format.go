package rhi

// Format is the layout of a texel.
type Format uint32

const (
	FormatNone Format = iota
	RGBA8
	RGBA8SRGB // Decoded to linear when sampled; cannot be a storage texture.
	RG8
	R8
	RGBA16F
	RG16F
	R16F
	R11G11B10F
	RGBA32F
	RG32F
	R32F
	RG32UI
	R32UI
	D32
	R16 // From 0 to 1 in 65,535 steps.
	formatCount
)

var formats = [formatCount]struct {
	name       string
	channels   int
	texelBytes int
	needs      Feature
}{
	FormatNone: {"none", 0, 0, 0},
	RGBA8:      {"rgba8", 4, 4, 0},
	RGBA8SRGB:  {"rgba8-srgb", 4, 4, 0},
	RG8:        {"rg8", 2, 2, 0},
	R8:         {"r8", 1, 1, 0},
	RGBA16F:    {"rgba16f", 4, 8, FeatureHDR},
	RG16F:      {"rg16f", 2, 4, FeatureHDR},
	R16F:       {"r16f", 1, 2, FeatureHDR},
	R11G11B10F: {"r11g11b10f", 3, 4, FeatureHDR},
	RGBA32F:    {"rgba32f", 4, 16, 0},
	RG32F:      {"rg32f", 2, 8, 0},
	R32F:       {"r32f", 1, 4, 0},
	RG32UI:     {"rg32ui", 2, 8, 0},
	R32UI:      {"r32ui", 1, 4, 0},
	D32:        {"d32", 1, 4, 0},
	R16:        {"r16", 1, 2, 0},
}

func (f Format) known() bool { return f > FormatNone && f < formatCount }

func (f Format) String() string {
	if f >= formatCount {
		return "unknown"
	}
	return formats[f].name
}

// TexelBytes returns the size of one texel.
func (f Format) TexelBytes() int {
	if !f.known() {
		return 0
	}
	return formats[f].texelBytes
}

// Channels returns the number of values in one texel.
func (f Format) Channels() int {
	if !f.known() {
		return 0
	}
	return formats[f].channels
}
