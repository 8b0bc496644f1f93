// Package coords reads and writes places and times of day as people type them.
package coords

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// MaxEyeY is the highest that the eye may be. It is far above the highest block.
const MaxEyeY = 1_000_000

// Day is the length of the clock that the time of day is read on.
const Day = 24 * time.Hour

// Limits says in words where the eye may be.
var Limits = fmt.Sprintf("x and z within ±%d and y from %d to %d", world.MaxXZ, world.MinY, MaxEyeY)

// Numbers reads finite numbers with commas or spaces between them. It returns nil for anything else.
func Numbers(text string) []float64 {
	text = strings.Trim(text, "()[] \t")
	fields := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	if strings.Count(text, ",") >= len(fields) {
		return nil
	}
	numbers := make([]float64, len(fields))
	for i, field := range fields {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return nil
		}
		numbers[i] = value
	}
	return numbers
}

// Clamp returns the nearest place to v that is within Limits.
func Clamp(v mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{
		mgl64.Clamp(v[0], -world.MaxXZ, world.MaxXZ),
		mgl64.Clamp(v[1], world.MinY, MaxEyeY),
		mgl64.Clamp(v[2], -world.MaxXZ, world.MaxXZ),
	}
}

// Within reports whether v is within Limits.
func Within(v mgl64.Vec3) bool { return Clamp(v) == v }

// FacingLimits says in words what IsFacing accepts.
const FacingLimits = "in degrees: clockwise from north within ±360, and above the level within ±90"

// IsFacing reports whether numbers are a yaw and a pitch.
func IsFacing(numbers []float64) bool {
	return len(numbers) == 2 && math.Abs(numbers[0]) <= 360 && math.Abs(numbers[1]) <= 90
}

// Centre returns the middle of a block.
func Centre(block world.Pos) world.Point {
	return world.Point{Block: block, Frac: mgl64.Vec3{0.5, 0.5, 0.5}}
}

// ParseTime reads a time of day from 00:00 to 24:00, which may have seconds.
func ParseTime(text string) (time.Duration, bool) {
	if text == "24:00" {
		return 0, true
	}
	clock, err := time.Parse("15:04", text)
	if err != nil {
		clock, err = time.Parse(time.TimeOnly, text)
	}
	return clock.Sub(clock.Truncate(Day)), err == nil
}

// FormatTime is the inverse of ParseTime.
func FormatTime(timeOfDay time.Duration) string { return time.Time{}.Add(timeOfDay).Format("15:04") }
