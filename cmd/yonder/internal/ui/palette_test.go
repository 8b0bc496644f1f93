package ui

import (
	"image"
	"slices"
	"testing"
	"unicode"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/world"
)

// typeText sends each character as a window does: its key, and then its text.
func (u *UI) typeText(text string) {
	for _, char := range text {
		key := input.Key(unicode.ToUpper(char))
		for _, e := range []input.Event{{Kind: input.Press, Key: key}, {Kind: input.Type, Text: string(char)}, {Kind: input.Release, Key: key}} {
			u.Handle(e)
		}
	}
}

func TestPaletteTakesTypingBeforeItsFirstFrame(t *testing.T) {
	u := newTestUI(t)
	u.Draw(image.Pt(leastWidth, leastHeight), 1, 0)
	for slot, name := range []string{"torch", "oak door"} {
		u.Show(Palette)
		u.Handle(input.Event{Kind: input.Type, Text: "e"}) // From the key that opened it.
		u.typeText(string(rune('1'+slot)) + name)
		u.Handle(input.Event{Kind: input.Press, Key: input.Enter})
		u.Handle(input.Event{Kind: input.Release, Key: input.Enter})
		if got := u.Player.Hotbar[slot]; blockTitle(got) != sentence(name) || u.Screen() != Playing {
			t.Errorf("typing %q gave %v, on the %v screen", name, got, u.Screen())
		}
	}
}

func TestSearchRanksTheExactNameFirst(t *testing.T) {
	for search, want := range map[string]string{"Torch": "torch", "wall torch": "torch", "door": "oak_door", "stairs brick stone": "stone_brick_stairs", "cobb": "cobblestone"} {
		if got := matchingBlocks(search); len(got) == 0 || got[0].Name() != want {
			t.Errorf("%q finds %v, want %s first", search, got, want)
		}
	}
	if got := matchingBlocks("torch"); slices.Index(got, world.MustBlock("torchflower")) < slices.Index(got, world.MustBlock("soul_torch")) {
		t.Errorf("a flower comes before a torch: %v", got)
	}
}

func TestCategoriesHoldWhatTheirTitlesSay(t *testing.T) {
	for name, want := range map[string]string{
		"stone_brick_stairs": "Stone", "oak_planks": "Wood", "oak_door": "Fittings", "oak_leaves": "Nature", "red_wool": "Colours", "lantern": "Lights", "piston": "Other",
	} {
		if got := categories[categoryOf(world.MustBlock(name))].title; got != want {
			t.Errorf("%s is under %s, want %s", name, got, want)
		}
	}
}
