package settings

import (
	"encoding"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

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

// named is a setting whose type knows the names of its values.
func named(name string, field interface {
	fmt.Stringer
	encoding.TextUnmarshaler
}, expected string) key {
	return key{
		name: name, expected: expected, quoted: true, get: field.String,
		set: func(text string) bool { return field.UnmarshalText([]byte(text)) == nil },
	}
}

func path(name string, field *string) key {
	return words(name, field, "a path, or nothing for the built-in one")
}

func words(name string, field *string, expected string) key {
	return key{
		name: name, expected: expected, quoted: true,
		get: func() string { return *field },
		set: func(text string) bool {
			*field = text
			return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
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

// numberOr is a number that may also be zero, which has a spelling of its own.
func numberOr(name string, field *float64, least, most float64, zero string) key {
	k := number(name, field, least, most)
	get, set := k.get, k.set
	k.expected, k.quoted = k.expected+", or "+zero, *field == 0 && zero != "0"
	k.get = func() string {
		if *field == 0 {
			return zero
		}
		return get()
	}
	k.set = func(text string) bool {
		_, isZero := parseWithin(text, 0, 0)
		if strings.EqualFold(text, zero) || isZero && zero == "0" {
			*field = 0
			return true
		}
		return set(text)
	}
	return k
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
