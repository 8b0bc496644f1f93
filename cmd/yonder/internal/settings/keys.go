package settings

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// key is one setting, bound to its field in a Settings.
type key struct {
	name     string
	expected string
	quoted   bool // Written to the file as a string.
	set      func(text string) bool
	get      func() string
}

// keys is the table of every setting, with its limits.
func (s *Settings) keys() []key {
	return []key{
		choice("preset", &s.Preset, Auto, Low, Medium, High),
		whole("horizon", &s.HorizonBlocks, 256, 1_048_576, "blocks"),
		whole("detail", &s.DetailBlocks, 32, 2048, "blocks"),
		size("gpu_memory", &s.GPUMemoryBytes, 1, 16*giB),
		size("upload_budget", &s.UploadBudgetBytes, 4*kiB, 256*miB),
		size("cache_size", &s.CacheSizeBytes, 0, 1024*giB),
		whole("threads", &s.Threads, 0, 256, "threads (0 is one for each core)"),
		choice("simd", &s.SIMD, Auto, "off"),
		choice("culling", &s.Culling, Auto, "gpu", "cpu", "off"),
		choice("mesher", &s.Mesher, "cpu", "gpu"),
		number("fov", &s.FieldOfViewDegrees, 10, 120),
		number("mouse_sensitivity", &s.MouseSensitivity, 0.05, 10),
		toggle("invert_look", &s.InvertLook),
		toggle("vsync", &s.VSync),
		whole("frame_cap", &s.FrameCap, 0, 1000, "frames a second (0 is no cap)"),
		toggle("fullscreen", &s.FullScreen),
	}
}

// Names returns the name of every setting.
func Names() []string {
	var names []string
	for _, k := range new(Settings).keys() {
		names = append(names, k.name)
	}
	return names
}

// set gives one setting the value that text spells.
func (s *Settings) set(name, text string) *problem.Error {
	keys := s.keys()
	at := slices.IndexFunc(keys, func(k key) bool { return k.name == name })
	if at < 0 {
		return unknownKey(name)
	}
	if k := keys[at]; !k.set(strings.TrimSpace(text)) {
		return &problem.Error{
			Code: "bad-setting", Message: fmt.Sprintf("%s cannot be %q", name, problem.Clip(text)),
			Expected: k.expected, Hint: "correct " + name + ", or leave it out to get its default",
			BadInput: true, Key: name, Got: problem.Clip(text),
		}
	}
	return nil
}

func unknownKey(name string) *problem.Error {
	name = problem.Clip(name)
	hint := "remove it, or use one of the names above"
	if nearest := nearestName(name); nearest != "" {
		hint = "did you mean " + nearest + "?"
	}
	return &problem.Error{
		Code: "unknown-setting", Message: fmt.Sprintf("there is no setting %q", name),
		Expected: "one of " + strings.Join(Names(), ", "), Hint: hint, BadInput: true, Key: name,
	}
}

// nearestName returns the setting that shares most pairs of letters with a
// mistyped name, if one shares at least half.
func nearestName(typed string) string {
	typed = strings.ToLower(typed)
	nearest, best := "", 0.5
	for _, name := range Names() {
		shared := 0
		for i := range len(name) - 1 {
			if strings.Contains(typed, name[i:i+2]) {
				shared++
			}
		}
		if score := 2 * float64(shared) / float64(len(name)+len(typed)-2); score >= best {
			nearest, best = name, score
		}
	}
	return nearest
}

func choice(name string, field *string, choices ...string) key {
	return key{
		name: name, expected: "one of " + strings.Join(choices, ", "), quoted: true,
		get: func() string { return *field },
		set: func(text string) bool {
			*field = strings.ToLower(text)
			return slices.Contains(choices, *field)
		},
	}
}

func toggle(name string, field *bool) key {
	return key{
		name: name, expected: "true or false",
		get: func() string { return strconv.FormatBool(*field) },
		set: func(text string) bool {
			text = strings.ToLower(text)
			*field = slices.Contains([]string{"true", "on", "yes", "1"}, text)
			return *field || slices.Contains([]string{"false", "off", "no", "0"}, text)
		},
	}
}

// parseWithin reads a number, which may have TOML's underscores. NaN is within no range.
func parseWithin(text string, least, most float64) (float64, bool) {
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return value, err == nil && value >= least && value <= most
}

func whole(name string, field *int, least, most int, unit string) key {
	return key{
		name: name, expected: fmt.Sprintf("a whole number from %d to %d %s", least, most, unit),
		get: func() string { return strconv.Itoa(*field) },
		set: func(text string) bool {
			value, ok := parseWithin(text, float64(least), float64(most))
			*field = int(value)
			return ok && value == math.Trunc(value)
		},
	}
}

func number(name string, field *float64, least, most float64) key {
	return key{
		name: name, expected: fmt.Sprintf("a number from %g to %g", least, most),
		get: func() string { return strconv.FormatFloat(*field, 'g', 6, 64) },
		set: func(text string) (ok bool) {
			*field, ok = parseWithin(text, least, most)
			return ok
		},
	}
}

func size(name string, field *int64, least, most int64) key {
	return key{
		name: name, quoted: true,
		expected: fmt.Sprintf("a size such as 64MiB, from %s to %s", FormatSize(least), FormatSize(most)),
		get:      func() string { return FormatSize(*field) },
		set: func(text string) bool {
			bytes, err := humanize.ParseBytes(strings.ReplaceAll(text, "_", ""))
			*field = int64(bytes)
			// ParseBytes drops commas, and would read 1,5GiB as 15 GiB.
			return err == nil && !strings.Contains(text, ",") && bytes >= uint64(least) && bytes <= uint64(most)
		},
	}
}

// FormatSize spells a size exactly, in the largest unit that divides it.
func FormatSize(bytes int64) string {
	units := []string{"B", "KiB", "MiB", "GiB"}
	for len(units) > 1 && bytes != 0 && bytes%kiB == 0 {
		units, bytes = units[1:], bytes/kiB
	}
	return strconv.FormatInt(bytes, 10) + units[0]
}
