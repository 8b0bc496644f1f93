package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	gocmp "github.com/google/go-cmp/cmp"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// mason plays on flat land, whose grass is at y = 63, and keeps count of where the mouse has turned the view.
type mason struct {
	*game
	eye        mgl64.Vec3
	yaw, pitch int // In counts of the mouse.
	held       string
}

func newMason(d *desktop, eye mgl64.Vec3) *mason {
	place := func(v mgl64.Vec3) string { return fmt.Sprintf("%g,%g,%g", v[0], v[1], v[2]) }
	return &mason{eye: eye, game: d.play("play", "--backend", "null", "--terrain", "flat", "--world", "w", "--size", "960x540",
		"--pos", place(eye), "--look", place(eye.Sub(mgl64.Vec3{0, 0, 9})))}
}

// act looks at a point, and clicks a mouse button there unless that is 0.
func (m *mason) act(button int, x, y, z float64) {
	m.t.Helper()
	var view render.View
	view.LookAlong(mgl64.Vec3{x, y, z}.Sub(m.eye))
	yaw, pitch := int(math.Round(mgl64.RadToDeg(view.Yaw)*10)), int(math.Round(mgl64.RadToDeg(view.Pitch)*10))
	command := fmt.Sprintf("mousemove_relative -- %d %d", yaw-m.yaw, m.pitch-pitch)
	if m.yaw, m.pitch = yaw, pitch; button != 0 {
		command += fmt.Sprintf(" mousedown %d mouseup %[1]d", button)
	}
	m.xdo("%s", command)
}

// take types a block's name in the palette.
func (m *mason) take(name string) {
	m.t.Helper()
	if name != m.held {
		m.held = name
		m.xdo("key e")
		m.await("screen: palette")
		m.xdo("type %s", name)
		m.xdo("key Return")
		m.await("screen: playing")
	}
}

// stand places a block at a place, by a click on the top of the one below. It aims a little off the diagonals.
func (m *mason) stand(name string, x, y, z int) {
	m.t.Helper()
	m.take(name)
	m.act(3, float64(x)+0.5, float64(y), float64(z)+0.5+0.05*float64(z))
}

// statesIn returns every state of a box that is not air.
func (d *desktop) statesIn(from, to world.Pos) map[world.Pos]string {
	d.t.Helper()
	var lines strings.Builder
	for x := from.X; x <= to.X; x++ {
		for y := from.Y; y <= to.Y; y++ {
			for z := from.Z; z <= to.Z; z++ {
				fmt.Fprintln(&lines, x, y, z)
			}
		}
	}
	states := map[world.Pos]string{}
	for _, b := range report[struct {
		Blocks []struct {
			world.Pos
			State string
		}
	}](d.withInput(lines.String()), "block", "get", "--world", "w").Blocks {
		if b.State != "air" {
			states[b.Pos] = b.State
		}
	}
	return states
}

func TestBuildAHouseByHand(t *testing.T) {
	d := newDesktop(t, "960x540")
	m, want := newMason(d, mgl64.Vec3{0.5, 68.7, 0.5}), map[world.Pos]string{}
	expect := func(x, y, z int, state string) { want[world.Pos{X: int32(x), Y: int32(y), Z: int32(z)}] = state }
	sides := func(name, joined string) string {
		var all []string
		for _, side := range [...]string{"east", "north", "south", "west"} {
			all = append(all, fmt.Sprintf("%s=%v", side, strings.Contains(joined, side)))
		}
		return name + "[" + strings.Join(all, ",") + "]"
	}

	// The garden comes first, as the walls will hide it. One post is a mistake, and its neighbour lets go of it.
	for _, place := range [][2]int{{2, 4}, {1, 4}, {-1, 4}, {-2, 4}, {2, 3}} {
		m.stand("oak_fence", place[0], 64, place[1])
	}
	m.act(1, -1.5, 65, 4.5)
	m.stand("oak_fence_gate", 0, 64, 4)
	m.act(3, 0.5, 64.9, 4.5)
	expect(2, 64, 3, sides("oak_fence", "north south"))
	expect(2, 64, 4, sides("oak_fence", "north west"))
	expect(1, 64, 4, sides("oak_fence", "east west"))
	expect(0, 64, 4, "oak_fence_gate[facing=south,in_wall=false,open=true]")
	expect(-1, 64, 4, sides("oak_fence", "east"))

	// Corners go before the walls that would hide them.
	ring := [][2]int{{-2, -2}, {2, -2}, {2, 2}, {-2, 2}}
	for _, i := range [...]int{-1, 1, 0} {
		ring = append(ring, [2]int{i, -2}, [2]int{i, 2}, [2]int{-2, i}, [2]int{2, i})
	}
	for y := 64; y <= 66; y++ {
		for _, place := range ring {
			switch x, z := place[0], place[1]; {
			case x == 0 && z == 2 && y == 64:
				m.take("oak_door")
				m.act(3, 0.8, 64, 2.5) // Its hinge goes on the side that is clicked.
			case x == 0 && z == 2 && y == 65:
			case x == 0 && z == 2: // The lintel, against the block beside it.
				m.act(3, 1, 66.7, 2.3)
				expect(x, y, z, "oak_planks")
			case z == 0 && y == 65:
				m.stand("glass_pane", x, y, z)
				expect(x, y, z, sides("glass_pane", "north south"))
			default:
				m.stand("oak_planks", x, y, z)
				expect(x, y, z, "oak_planks")
			}
		}
	}
	m.act(3, 0.5, 64.6, 2)
	expect(0, 64, 2, "oak_door[facing=south,half=lower,hinge=left,open=true]")
	expect(0, 65, 2, "oak_door[facing=south,half=upper,hinge=left,open=true]")

	m.stand("red_bed", -1, 64, 0) // Its head would be in the wall, so nothing is placed.
	m.take("ladder")
	for y := 64; y <= 66; y++ {
		m.act(3, 0.5, float64(y)+0.5, -1)
		expect(0, y, -1, "ladder[facing=south]")
	}
	m.take("torch")
	m.act(3, 2, 66.5, 1.5)
	m.act(3, -1, 66.5, -0.5)
	expect(1, 66, 1, "wall_torch[facing=west]")
	expect(-1, 66, -1, "wall_torch[facing=east]")

	for _, place := range ring {
		x, z := place[0], place[1]
		m.stand("brick_stairs", x, 67, z)
		facing, shape := map[int]string{-2: "north", 2: "south"}[z], map[int]string{4: "inner_left", -4: "inner_right"}[x*z]
		expect(x, 67, z, fmt.Sprintf("brick_stairs[facing=%s,half=bottom,shape=%s]", cmp.Or(facing, map[int]string{-2: "west", 2: "east"}[x]), cmp.Or(shape, "straight")))
	}

	m.xdo("key f")
	m.awaitPlayer(d.path("w"), "the player has dropped to the floor", func(p save.Player) bool { return p.Feet.Vec()[1] == 64 })
	m.act(0, 0.5, m.eye[1], -9)
	m.xdo("keydown w")
	m.awaitPlayer(d.path("w"), "the player has climbed the ladder", func(p save.Player) bool { return p.Feet.Vec()[1] > 66 })
	m.interrupt(os.Interrupt)
	if diff := gocmp.Diff(want, d.statesIn(world.Pos{X: -5, Y: 64, Z: -5}, world.Pos{X: 5, Y: 69, Z: 5})); diff != "" {
		t.Errorf("the house differs (-want +got):\n%s", diff)
	}
}

func TestToolsFromAfarAndUndoAfterARestart(t *testing.T) {
	d, eye := newDesktop(t, "960x540"), mgl64.Vec3{0.5, 200, 0.5}
	m := newMason(d, eye)
	m.xdo("key x")
	m.act(1, 0.5, 64, -99.5)
	m.act(3, 4.5, 64, -97.5)
	m.xdo("key bracketright key b")
	m.await("screen: tools")
	m.click(230, 235) // Walls.
	m.await("screen: playing")
	m.xdo("key k key v key r")
	m.await("Copied 5 × 2 × 3 blocks.")
	m.act(3, 50.5, 64, -99.5)
	m.awaitBlock("51 65 -102", "stone_bricks")
	m.interrupt(os.Interrupt)
	pasted := func() int { return len(d.statesIn(world.Pos{X: 40, Y: 64, Z: -110}, world.Pos{X: 60, Y: 70, Z: -90})) }
	if got := pasted(); got != 27 {
		t.Errorf("the paste has %d blocks, want two rings of 12 and 3 of grass", got)
	}

	m = newMason(d, eye)
	m.xdo("key z")
	m.awaitBlock("51 65 -102", "air")
	if pasted() != 0 || d.blockAt("0 64 -100") != "stone_bricks" {
		t.Error("one undo did not take back just the paste")
	}
	m.xdo("key z")
	m.awaitBlock("0 63 -100", "grass_block")
	m.interrupt(os.Interrupt)
}

func TestALargeFillIsWholeOrAbsentAfterAKill(t *testing.T) {
	d := newDesktop(t, "960x540")
	m := newMason(d, mgl64.Vec3{0.5, 900, 0.5})
	m.xdo("key b")
	m.await("screen: tools")
	for i, corner := range [...]string{"-250,64,-250", "250,300,250"} {
		m.click(160+230*i, 207)
		m.xdo("type -- %s", corner)
	}
	m.click(110, 253) // Fill.
	var probes strings.Builder
	for i := range 27 {
		fmt.Fprintln(&probes, i%3*250-250, 64+i/3%3*118, i/9*250-250)
	}
	filled := func() int {
		return strings.Count(d.withInput(probes.String()).succeed("block", "get", "--world", "w"), "stone_bricks")
	}
	m.until("any of it is on the disk", func() bool { return filled() > 0 })
	if err := m.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if <-m.ended; filled() != 27 {
		t.Fatalf("%d of 27 places were filled", filled())
	}
	m = newMason(d, m.eye)
	m.xdo("key z")
	m.until("it is undone", func() bool { return filled() == 0 })
	m.interrupt(os.Interrupt)
}
