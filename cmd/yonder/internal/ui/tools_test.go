package ui

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/builder"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/terrain"
)

// buildingUI returns the interface of a flat world, and a way to wait until something holds or is told.
func buildingUI(t *testing.T) (u *UI, until func(what string, holds func(told string) bool)) {
	u = newTestUI(t)
	w, err := actors.OpenWorld(actors.WorldConfig{Terrain: terrain.Flat()})
	if err != nil {
		t.Fatal(err)
	}
	u.Builder = builder.New(builder.Config{
		World: w, Settings: &u.Settings, Nearby: func() *world.Nearby { return new(world.Nearby) }, Colour: func(world.Cell) color.NRGBA { return color.NRGBA{} },
	})
	t.Cleanup(func() { u.Builder.Close(); _ = w.Close() })
	u.Show(Playing)
	u.Draw(image.Pt(leastWidth, leastHeight), 1, 0)
	return u, func(what string, holds func(string) bool) {
		t.Helper()
		told := ""
		for deadline := time.Now().Add(2 * time.Minute); !holds(told); time.Sleep(time.Millisecond) {
			for _, news := range u.Builder.Update(u.Player, 0) {
				told += fmt.Sprintln(news.Text, news.Err)
			}
			if time.Now().After(deadline) {
				t.Fatalf("gave up waiting until %s; told %q", what, told)
			}
		}
	}
}

func TestADroppedSchematicIsReadyToPaste(t *testing.T) {
	u, until := buildingUI(t)
	u.Handle(input.Event{Kind: input.Drop, Text: "tools_test.go"})
	until("a file of another kind is refused by name", func(told string) bool { return strings.Contains(told, "tools_test.go: ") })
	u.Show(Paused)
	u.Handle(input.Event{Kind: input.Drop, Text: "../../../../../shared/schematics/cottage-v3.schem"})
	until("what is left out is told", func(told string) bool { return strings.Contains(told, "1 entity") })
	if u.Builder.Tool != builder.Paste || u.Builder.Ghost == nil || u.Screen() != Playing {
		t.Errorf("the player has the tool %v, on the %v screen", u.Builder.Tool, u.Screen())
	}
}

func TestTypedCornersSelectAndEscapeCancelsALongTask(t *testing.T) {
	u, until := buildingUI(t)
	u.Show(Tools)
	for i, text := range []string{"0 -900 10", "1000, 63, 1010"} {
		u.click(float64(160+230*i), 207)
		for _, letter := range text {
			u.Handle(input.Event{Kind: input.Type, Text: string(letter)})
			u.catchUp()
		}
		// A person is slower than the builder, which by now has made the first corner a selection.
		until("the first corner is the whole selection", func(string) bool {
			return i == 1 || u.Builder.Corners == [2]world.Pos{{Y: -900, Z: 10}, {Y: -900, Z: 10}}
		})
		u.catchUp()
	}
	until("the box is selected", func(string) bool { return builder.Dimensions(u.Builder.Selection()) == "1001 × 964 × 1001" })
	u.click(340, 253) // Hollow.
	until("its progress shows", func(string) bool { return u.taskShown() })
	if u.Handle(input.Event{Kind: input.Press, Key: input.Escape}); u.Screen() != Playing {
		t.Errorf("Escape led to the %v screen", u.Screen())
	}
	if u.Handle(input.Event{Kind: input.Press, Key: input.Escape}); u.Screen() != Paused {
		t.Error("a task that is slow to stop keeps the player from the menu")
	}
	until("it is cancelled", func(told string) bool { return strings.Contains(told, "Cancelled") })
}
