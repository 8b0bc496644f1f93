package textures

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
)

//go:embed recipes.txt
var recipeText string

// recipeBook is recipes.txt, whose header describes the format. The text is
// part of the program, so a fault in it panics.
type recipeBook struct {
	exact    map[string]string
	families []family
	swatches map[string][]string
}

// family is a recipe for every name with a prefix and a suffix.
type family struct{ prefix, suffix, steps string }

func readRecipes(text string) *recipeBook {
	b := &recipeBook{exact: map[string]string{}, swatches: map[string][]string{}}
	for line := range strings.Lines(text) {
		names, steps, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case names == "" || names[0] == '#':
		case names[0] == '=':
			b.swatches[names[1:]] = strings.Fields(steps)
		default:
			for name := range strings.SplitSeq(names, ",") {
				if prefix, suffix, wild := strings.Cut(name, "*"); wild {
					b.families = append(b.families, family{prefix, suffix, steps})
				} else {
					b.exact[name] = steps
				}
			}
		}
	}
	return b
}

// find returns a texture's steps, with its family's blanks filled in.
func (b *recipeBook) find(name string) (steps string, found bool) {
	if steps, found = b.exact[name]; found {
		return steps, true
	}
	for _, f := range b.families {
		member, begins := strings.CutPrefix(name, f.prefix)
		member, ends := strings.CutSuffix(member, f.suffix)
		if !begins || !ends {
			continue
		}
		steps = f.steps
		for i, colour := range b.swatches[member] {
			steps = strings.ReplaceAll(steps, "$"+strconv.Itoa(i+1), colour)
		}
		if steps = strings.ReplaceAll(steps, "*", member); !strings.Contains(steps, "$") {
			return steps, true
		}
	}
	return "", false
}

func (b *recipeBook) paint(name string) *canvas {
	c := new(canvas)
	b.paintOn(c, name)
	return c
}

func (b *recipeBook) paintOn(c *canvas, name string) {
	steps, found := b.find(name)
	if !found {
		panic("textures: no recipe makes " + name)
	}
	c.seed(name)
	for step := range strings.SplitSeq(steps, ";") {
		words := strings.Fields(step)
		if words[0] == "from" {
			b.paintOn(c, words[1])
			c.seed(name)
			continue
		}
		brush, ok := brushes[words[0]]
		if !ok {
			panic(fmt.Sprintf("textures: %s uses the unknown brush %q", name, words[0]))
		}
		brush(c, words[1:])
	}
}

// arguments are the words that follow a brush's name.
type arguments []string

func (a arguments) paint(i int) paint {
	if a[i] == "hole" {
		return paint{}
	}
	hex := strings.TrimLeft(a[i], "~!")
	v, err := strconv.ParseUint(hex, 16, 24)
	if err != nil || len(hex) != 6 {
		panic(fmt.Sprintf("textures: %q in %v is not a paint", a[i], a))
	}
	return paint{rgb: [3]uint8{uint8(v >> 16), uint8(v >> 8), uint8(v)}, solid: true, tinted: a[i][0] == '~', glowing: a[i][0] == '!'}
}

// whole returns an integer, or the fallback if the step stops short of it.
func (a arguments) whole(i, fallback int) int {
	if i >= len(a) {
		return fallback
	}
	v, err := strconv.Atoi(a[i])
	if err != nil {
		panic(fmt.Sprintf("textures: %q in %v is not a number", a[i], a))
	}
	return v
}

// share returns a percentage as a fraction.
func (a arguments) share(i, fallback int) float32 { return float32(a.whole(i, fallback)) / 100 }

// area returns the inclusive corners of a rectangle, or of the whole canvas.
func (a arguments) area(i int) (x0, y0, x1, y1 int) {
	return a.whole(i, 0), a.whole(i+1, 0), a.whole(i+2, canvasSize-1), a.whole(i+3, canvasSize-1)
}

// brushes are the steps of a recipe. Each function's comment gives its arguments.
var brushes = map[string]func(*canvas, arguments){
	"grain": grain, "cobbles": cobbles, "facets": facets, "pebbles": pebbles, "dashes": dashes, "ore": ore,
	"patches": patches, "cracks": cracks, "fringe": fringe, "ripples": ripples, "bark": bark, "rings": rings,

	"bricks": bricks, "planks": planks, "rect": rect, "frame": frame, "bevel": bevel, "lines": lines, "line": line,
	"disc": disc, "halo": halo, "art": art, "weave": weave, "books": books, "kaleidoscope": kaleidoscope, "flip": flip, "shrink": shrink, "opacity": opacity,
	"loose": func(c *canvas, _ arguments) { c.loose = true },

	"turf": turf, "leaves": leaves, "needles": needles, "blades": blades, "fronds": fronds, "clump": clump,
	"dots": dots, "twigs": twigs, "strands": strands, "cone": cone,
}
