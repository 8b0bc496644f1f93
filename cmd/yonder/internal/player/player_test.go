package player

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// plain is stone below y = 0, and records what it is asked to do.
type plain struct {
	nearby world.Nearby
	edits  []string
}

func (p *plain) Nearby() *world.Nearby { return &p.nearby }

func (p *plain) Act(by *Player, action input.Action, repeat bool) {
	hit, _ := by.Aim()
	p.edits = append(p.edits, fmt.Sprint(action, " ", hit.Pos, " ", repeat))
}

func standing(pitchDegrees float64) (*Player, *plain) {
	w, s := new(plain), settings.Defaults(settings.Low)
	w.nearby.Put(world.ChunkKey{}, world.UniformChunk(0))
	w.nearby.Put(world.ChunkKey{Y: -1}, world.UniformChunk(world.MustBlock("stone").Cell()))
	p := New(w, &s, render.View{Pitch: mgl64.DegToRad(pitchDegrees)})
	p.MoveTo(world.PointAt(mgl64.Vec3{16.5, 0, 16.5}))
	return p, w
}

func (p *Player) press(action input.Action) {
	p.Handle(input.Event{Kind: input.Press, Key: p.settings.Keys[action]})
}

func (p *Player) tap(action input.Action) {
	p.press(action)
	p.Handle(input.Event{Kind: input.Release, Key: p.settings.Keys[action]})
}

func TestMouseTurnsTheSameAtAnyFrameRate(t *testing.T) {
	for _, fps := range []int{30, 240} {
		p, _ := standing(0)
		for count := range 1000 {
			p.Handle(input.Event{Kind: input.Turn, X: 1, Y: 0.25})
			if count*fps/1000 != (count+1)*fps/1000 {
				p.Advance(time.Second / time.Duration(fps))
			}
		}
		if yaw, pitch := mgl64.RadToDeg(p.Yaw), mgl64.RadToDeg(p.Pitch); math.Abs(yaw-100) > 0.1 || math.Abs(pitch+25) > 0.1 {
			t.Errorf("at %d fps the view turned to %v°, %v°, want 100°, -25°", fps, yaw, pitch)
		}
	}
}

func TestLookFollowsSettingsAndStopsAtTheZenith(t *testing.T) {
	p, _ := standing(0)
	p.settings.InvertLook, p.settings.MouseSensitivity = true, 2
	if p.Handle(input.Event{Kind: input.Turn, X: 100, Y: 5000}); math.Abs(mgl64.RadToDeg(p.Yaw)-20) > 1e-9 || p.Pitch != math.Pi/2 {
		t.Errorf("yaw %v, pitch %v", p.Yaw, p.Pitch)
	}
}

func TestClickActsOnceHoweverSlowTheFrameAndHoldingRepeats(t *testing.T) {
	p, w := standing(-45)
	p.press(input.Break)
	p.Advance(2 * time.Second)
	if want := []string{"break 16,-1,14 false"}; !slices.Equal(w.edits, want) {
		t.Fatalf("one press made %q, want %q", w.edits, want)
	}
	for range 100 {
		p.Advance(10 * time.Millisecond)
	}
	p.LetGo()
	p.Advance(time.Second)
	if len(w.edits) != 5 {
		t.Errorf("holding for a second made %d edits, want 5", len(w.edits))
	}
}

func TestFlightReachesThousandsOfBlocksASecond(t *testing.T) {
	p, _ := standing(30)
	for range 20 {
		p.tap(input.Faster)
	}
	p.press(input.Forward)
	for range 120 {
		p.Advance(time.Second / 60)
	}
	if flown := -p.Feet().Vec()[2]; flown < 10_000 || flown > 2*fastestFlight {
		t.Errorf("flew %v blocks north in two seconds", flown)
	}
	p.tap(input.Jump)
	if p.tap(input.Jump); p.Flying() {
		t.Error("a double jump did not end the flight")
	}
}
