package imgui

import (
	"image"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	dear "github.com/inkyblackness/imgui-go/v4"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

// Font is one typeface at one size.
type Font int

// The fonts.
const (
	Body Font = iota
	Small
	Heading
	Mono
)

var typefaces = [...]struct {
	ttf          []byte
	heightPoints float64
}{Body: {gomedium.TTF, 18}, Small: {goregular.TTF, 15}, Heading: {gobold.TTF, 28}, Mono: {gomono.TTF, 13}}

// Latin, Greek, Cyrillic, punctuation, arrows and the minus sign.
var glyphRanges = [...][2]rune{{0x20, 0x17f}, {0x384, 0x45f}, {0x2010, 0x203a}, {0x2190, 0x2193}, {0x2212, 0x2212}}

// fontSet holds every font at one scale.
type fontSet struct {
	// The binding cannot empty an atlas, and to start ImGui again would let go of whatever
	// is being dragged or typed in. So the atlas belongs to a context that does nothing else.
	owner *dear.Context
	atlas *image.NRGBA
	faces [len(typefaces)]face
}

// face is a font at its size in pixels.
type face struct {
	font     dear.Font
	height   float32
	advances []float32 // By character.
	missing  float32   // The advance of what is drawn for any other.
}

// newFontSet draws the glyphs at their size in pixels, so that text is sharp at any scale. It changes ImGui's current context.
func newFontSet(scale float64) *fontSet {
	set := &fontSet{owner: newContext()}
	var builder dear.GlyphRangesBuilder
	for _, span := range glyphRanges {
		builder.Add(span[0], span[1])
	}
	ranges := builder.Build()
	defer ranges.Free()
	config := dear.NewFontConfig()
	defer config.Delete()
	config.SetOversampleH(2)

	atlas := dear.CurrentIO().Fonts()
	for i, typeface := range typefaces {
		height := float32(max(math.Round(typeface.heightPoints*scale), 1))
		set.faces[i] = face{font: atlas.AddFontFromMemoryTTFV(typeface.ttf, height, config, ranges.GlyphRanges), height: height}
	}
	built := atlas.TextureDataAlpha8()
	set.atlas = image.NewNRGBA(image.Rect(0, 0, built.Width, built.Height))
	for i, cover := range unsafe.Slice((*byte)(built.Pixels), built.Width*built.Height) {
		const weight = 1.15 // Light text on a dark ground looks thin without it.
		*(*[4]byte)(set.atlas.Pix[4*i:]) = [4]byte{255, 255, 255, byte(min(float32(cover)*weight, 255))}
	}
	for i := range set.faces {
		set.faces[i].readAdvances()
	}
	return set
}

func (f *face) readAdvances() {
	f.missing = f.font.FindGlyph(utf8.RuneError).AdvanceX()
	f.advances = slices.Repeat([]float32{f.missing}, int(glyphRanges[len(glyphRanges)-1][1])+1)
	for _, span := range glyphRanges {
		for char := span[0]; char <= span[1]; char++ {
			f.advances[char] = f.font.FindGlyph(char).AdvanceX()
		}
	}
	f.advances['\t'], f.advances['\r'] = f.font.FindGlyph('\t').AdvanceX(), 0
}

// cutLine returns the first line of s, its width and the text after it. The line ends at a line feed,
// or at the last space that keeps it within limit pixels. A longer word is cut. A zero limit is none.
func (f *face) cutLine(s string, limit float32) (line string, width float32, rest string) {
	const rounding = 0.01
	var wordsEnd int
	var wordsWidth float32
	for at, char := range s {
		advance := f.missing
		if int(char) < len(f.advances) {
			advance = f.advances[char]
		}
		switch {
		case char == '\n':
			return s[:at], width, s[at+1:]
		case char == ' ':
			if at > 0 && s[at-1] != ' ' {
				wordsEnd, wordsWidth = at, width
			}
		case limit <= 0 || width+advance <= limit+rounding || at == 0:
		case wordsEnd > 0:
			return s[:wordsEnd], wordsWidth, strings.TrimLeft(s[wordsEnd:], " ")
		default:
			return s[:at], width, s[at:]
		}
		width += advance
	}
	return s, width, ""
}
