package imgui

import (
	"image"
	"slices"
	"testing"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
)

func TestLinesBreakAtSpacesAndLongWordsAreCut(t *testing.T) {
	even := face{missing: 1}
	for text, want := range map[string][]string{
		"one two three":   {"one two", "three"},
		"one  two   four": {"one  two", "four"},
		"a\n\nb":          {"a", "", "b"},
		"/ä/long/folder":  {"/ä/long/", "folder"},
		"to /long/folder": {"to", "/long/fo", "lder"},
	} {
		var got []string
		for rest := text; rest != ""; {
			var line string
			line, _, rest = even.cutLine(rest, 8)
			got = append(got, line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q breaks into %q, want %q", text, got, want)
		}
	}
}

func TestDragOutlivesAChangeOfScale(t *testing.T) {
	c := New(Theme{})
	defer c.Close()
	frame := func(scale float64) Item {
		c.Begin(image.Pt(200, 200), scale, 0)
		defer c.End()
		return c.Item("slider", Box{W: 100, H: 100})
	}
	c.Handle(input.Event{Kind: input.Point, X: 50, Y: 50})
	frame(1)
	frame(1)
	c.Handle(input.Event{Kind: input.Press, Key: input.MouseLeft})
	if !frame(1).Active || !frame(1.5).Active {
		t.Error("the item was let go")
	}
}
