package main

import (
	"math"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/yonder/yonder/world/save"
)

// buildYard makes a stone floor far above any terrain, with a wall to the north.
func (d *desktop) buildYard() (startArgs []string) {
	d.succeed("block", "fill", "--world", "w", "--from", "-8,4000,-8", "--to", "8,4000,8", "stone")
	d.succeed("block", "fill", "--world", "w", "--from", "-8,4001,-5", "--to", "8,4005,-4", "gold_block")
	return []string{"play", "--backend", "null", "--world", "w", "--size", "320x200"}
}

func (d *desktop) blockAt(place string) string {
	d.t.Helper()
	return strings.Fields(d.withInput(place).succeed("block", "get", "--world", "w"))[3]
}

func (g *game) awaitBlock(place, name string) {
	g.t.Helper()
	g.until(name+" is saved at "+place, func() bool { return g.blockAt(place) == name })
}

func TestWalkBuildQuitAndFindItAll(t *testing.T) {
	const inWall, onFloor, toTheWest = "0 4002 -4", "0 4001 -2", "-2 4001 -3"
	d := newDesktop(t, "320x200")
	args := d.buildYard()
	g := d.play(append(args, "--pos", "0.5,4004,0.5", "--look", "0.5,4004,-9", "--time", "03:00", "--set", "day_minutes=0")...)
	g.xdo("key f keydown w")
	g.awaitPlayer(d.path("w"), "the player has walked to the wall", func(p save.Player) bool {
		return !p.Flying && p.Feet.Vec()[1] == 4001 && p.Feet.Vec()[2] < -2.68
	})
	g.xdo("keyup w click 2 click 1") // Picks gold, and breaks it.
	g.awaitBlock(inWall, "air")
	g.xdo("mousemove_relative 1800 450 click 3")
	g.awaitBlock(onFloor, "gold_block")
	g.xdo("key z")
	g.awaitBlock(onFloor, "air")
	g.xdo("key y")
	g.awaitBlock(onFloor, "gold_block")
	// This last edit is not given time for an autosave. It is aimed away from the gold, which is saved before it is drawn.
	g.xdo("mousemove_relative 900 0 key 6 click 3")
	g.await("action: place")
	g.await("action: place")
	before := g.interrupt(syscall.SIGTERM)

	g = d.play(append(args, "--set", "day_minutes=0")...)
	g.xdo("windowclose %s", g.window)
	if after := g.end(); after != before {
		t.Errorf("left at %+v, but came back at %+v", before, after)
	}
	for place, want := range map[string]string{inWall: "air", onFloor: "gold_block", toTheWest: "glass"} {
		if got := d.blockAt(place); got != want {
			t.Errorf("%s holds %s, want %s", place, got, want)
		}
	}
	s, err := save.Open(d.path("w"), save.Options{ReadOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if p, _ := s.Player(); p.Flying || p.Slot != 5 || p.Hotbar[0] != "gold_block" || math.Abs(p.DayFraction-0.125) > 1e-9 {
		t.Errorf("want a walker holding slot 6, with gold in slot 1, at 03:00; got %+v", p)
	}
}

func TestFullDiskWarnsThePlayerAndLosesNothing(t *testing.T) {
	d := newDesktop(t, "320x200")
	g := d.play(append(d.buildYard(), "--pos", "0.5,4002.5,0.5", "--look", "0.5,4002.5,-9", "--fault", "disk-full@1", "--fault", "disk-full@2")...)
	g.xdo("click 1")
	g.until("the player is warned", func() bool { return strings.Contains(g.log.String(), "full") })
	g.awaitBlock("0 4002 -4", "air")
	if second := d.fail(2, "play", "--backend", "null", "--world", "w"); second.Code != string(save.CodeInUse) {
		t.Errorf("a second client got %+v", second)
	}
	g.interrupt(os.Interrupt)
}
