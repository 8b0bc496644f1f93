package render

// Sky is the sky, haze and ambient light of a dimension. As text it is overworld, nether or end.
type Sky uint8

// The skies. Only the overworld's has a sun, a moon and clouds, and follows the time of day.
const (
	SkyOverworld Sky = iota
	SkyNether
	SkyEnd
)

var skyNames = []string{"overworld", "nether", "end"}

func (s Sky) String() string { return nameOf(s, skyNames) }

// MarshalText returns the sky's name.
func (s Sky) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a sky's name.
func (s *Sky) UnmarshalText(text []byte) error { return parseName(s, text, skyNames) }
