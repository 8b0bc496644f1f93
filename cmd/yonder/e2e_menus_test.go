package main

import (
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
)

// The clicks are placed for a window of 960 by 540, where a point is a pixel.
func TestThroughTheMenusWithTheMouse(t *testing.T) {
	d := newDesktop(t, "960x540")
	g := d.play("--backend", "null", "--size", "960x540")
	press := func(x, y int, screen string) {
		t.Helper()
		g.click(x, y)
		g.await("screen: " + screen)
	}

	press(150, 380, "settings")
	g.click(707, 316) // The field of view, at its widest.
	g.click(470, 50)  // Effects.
	g.click(790, 368) // Waves.
	g.click(574, 50)  // Controls.
	g.click(720, 264) // Forward.
	g.xdo("key Up")
	press(790, 50, "start")
	const wantSettings = "fov = 110\neffects.waves = false\nkeys.forward = \"up\"\n"
	g.until("the settings are saved", func() bool {
		text, _ := os.ReadFile(d.path("config/yonder/settings.toml"))
		return string(text) == wantSettings
	})

	press(150, 328, "new-world")
	g.xdo("type Hill#2x")
	g.xdo("key BackSpace")
	g.click(480, 351)
	g.xdo("type 77")
	press(580, 415, "playing")
	dir := d.path("data/yonder/worlds/Hill#2")
	if info := report[struct{ Seed int64 }](d.user, "world", "info", "--world", dir); info.Seed != 77 {
		t.Errorf("the new world's seed is %d, want 77", info.Seed)
	}
	g.xdo("key Up key Escape")
	g.await("action: forward")
	g.await("screen: paused")

	g.click(342, 426) // Three quarters of the way through the day.
	g.awaitPlayer(dir, "it is evening", func(p save.Player) bool { return math.Abs(p.DayFraction-0.75) < 0.01 })
	press(232, 230, "palette")
	g.click(160, 154)
	press(780, 50, "playing")
	g.awaitPlayer(dir, "the palette's first block is in hand", func(p save.Player) bool { return p.Hotbar[0] == world.Palette()[0].Name() })

	g.xdo("key m")
	g.await("screen: map")
	g.click(580, 60)
	g.xdo("type 50000,4000,70000")
	press(750, 60, "playing")
	g.awaitPlayer(dir, "the player has gone to the typed place", func(p save.Player) bool { return p.Feet.Block == world.Pos{X: 50000, Y: 4000, Z: 70000} })
	g.xdo("key m")
	g.await("screen: map")
	g.click(760, 217)
	g.xdo("type Camp")
	g.xdo("key Return")
	press(372+100, 279, "playing") // 100 points east of the middle, at 32 blocks a point.
	g.awaitPlayer(dir, "the player has travelled by the map", func(p save.Player) bool {
		return p.Feet.Block.X == 53200 && p.Feet.Block.Z == 70000 && p.Feet.Block.Y < 4000
	})
	for _, journey := range []struct {
		name    string
		x, y    int
		reaches func(feet world.Pos) bool
	}{
		{"back", 855, 110, func(feet world.Pos) bool { return feet.X == 50000 }},
		{"home", 750, 110, func(feet world.Pos) bool { return feet.Z != 70000 }},
		{"to the waypoint", 760, 258, func(feet world.Pos) bool { return feet == world.Pos{X: 50000, Y: 4000, Z: 70000} }},
	} {
		g.xdo("key m")
		g.await("screen: map")
		press(journey.x, journey.y, "playing")
		g.awaitPlayer(dir, "the player has gone "+journey.name, func(p save.Player) bool { return journey.reaches(p.Feet.Block) })
	}

	g.xdo("key Escape")
	g.await("screen: paused")
	press(150, 335, "start")
	press(405, 304, "edit-world")
	g.xdo("type Dale")
	g.xdo("key Return")
	g.await("screen: start")
	dir = d.path("data/yonder/worlds/Dale")
	var kept places.Places
	if s, err := save.Open(dir, save.Options{ReadOnly: true}); err != nil {
		t.Fatal(err)
	} else if _, err = s.Note(places.NoteName, &kept); errors.Join(err, s.Close()) != nil || kept.Find("Camp") != 0 {
		t.Errorf("the renamed world keeps %+v, %v", kept, err)
	}
	press(405, 304, "edit-world")
	press(630, 375, "delete-world")
	press(580, 334, "start")
	g.until("the world is deleted", func() bool {
		_, err := os.Stat(dir)
		return os.IsNotExist(err)
	})
	g.click(345, 380)
	g.end()
}

func TestImportFromTheStartScreen(t *testing.T) {
	d := newDesktop(t, "960x540")
	anviltest.Square(0, 1, anviltest.Hills).Write(t, d.home, "Hills", "region")
	g := d.play("--backend", "null", "--size", "960x540")
	g.click(345, 328)
	g.await("screen: import")
	g.xdo("type ~/Hill")
	g.xdo("key Return")
	g.await("no such file")
	g.xdo("key s Return")
	g.await("Imported 4 chunks.")
	g.await("screen: playing")
	g.interrupt(os.Interrupt)
	if got := d.withInput("5 0 5").succeed("block", "get", "--world", "data/yonder/worlds/Hills"); !strings.Contains(got, anviltest.Hills(5, 0, 5)) {
		t.Errorf("the imported world holds %q", got)
	}
	if got := d.blocksAt("data/yonder/worlds/Hills", "900 -2048 0"); got != "bedrock" {
		t.Errorf("beyond it lies %s, and not the natural terrain", got)
	}
}
