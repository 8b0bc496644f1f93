package ui

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/yonder/yonder/world"
)

// sentence gives text a capital letter.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func blockTitle(block world.Block) string {
	return sentence(strings.ReplaceAll(block.Name(), "_", " "))
}

// distance spells a length, taking a block for a metre.
func distance(blocks float64) string {
	switch {
	case blocks < 1000:
		return fmt.Sprintf("%.0f m", blocks)
	case blocks < 10_000:
		return humanize.FtoaWithDigits(blocks/1000, 1) + " km"
	}
	return humanize.Comma(int64(math.Round(blocks/1000))) + " km"
}

func compassPoint(yaw float64) string {
	eighths := int(math.Round(yaw / (math.Pi / 4)))
	return [8]string{"N", "NE", "E", "SE", "S", "SW", "W", "NW"}[eighths&7]
}
