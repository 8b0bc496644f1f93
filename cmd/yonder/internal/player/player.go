// Package player turns a player's keys and mouse into movement, a view and edits.
package player

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/physics"
)

// HotbarSlots is the number of blocks at hand.
const HotbarSlots = 9

const (
	degreesPerCount = 0.1
	spyglassPower   = 6
	doubleTapTime   = 300 * time.Millisecond

	// Flying speeds, in blocks a second.
	slowestFlight, usualFlight, fastestFlight = 4, 32, 16_384
)

// World is what a player can see and change.
type World interface {
	Nearby() *world.Nearby
	// Act is told of each key that builds. One that is held acts again, as a repeat.
	Act(p *Player, action input.Action, repeat bool)
}

// Player is the person at the keyboard.
type Player struct {
	Yaw, Pitch float64
	Hotbar     [HotbarSlots]world.Block
	Slot       int

	world    World
	settings *settings.Settings
	body     *physics.Player
	keys     input.Keys
	flySpeed float64
	lamp     bool
	zoom     float64 // From 0 to 1, as the spyglass comes up.
	wheel    float64

	clock, lastJump time.Duration
	repeat          repeat
}

var firstHotbar = [HotbarSlots]string{
	"stone_bricks", "cobblestone", "oak_planks", "oak_log", "bricks", "glass", "glowstone", "orange_lamp", "cyan_lamp",
}

// New returns a player who flies at a view. It follows later changes to the settings.
func New(w World, s *settings.Settings, view render.View) *Player {
	p := &Player{
		Yaw: view.Yaw, Pitch: view.Pitch, world: w, settings: s,
		body: physics.NewPlayer(view.Eye), flySpeed: usualFlight, lastJump: -doubleTapTime,
	}
	p.body.SetFlying(true)
	for slot, name := range firstHotbar {
		p.Hotbar[slot] = world.MustBlock(name)
	}
	return p
}

// Feet returns where the player stands.
func (p *Player) Feet() world.Point { return p.body.Feet() }

// Flying reports whether the player is in flight.
func (p *Player) Flying() bool { return p.body.Flying() }

// SetFlying starts or ends flight.
func (p *Player) SetFlying(flying bool) { p.body.SetFlying(flying) }

// OnGround reports whether the player stands on something.
func (p *Player) OnGround() bool { return p.body.OnGround() }

// Waiting reports whether ground that has not loaded is holding the player back.
func (p *Player) Waiting() bool { return p.body.Waiting() }

// FlySpeed returns the speed of flight, in blocks a second.
func (p *Player) FlySpeed() float64 { return p.flySpeed }

// Held returns the block that the player would place.
func (p *Player) Held() world.Block { return p.Hotbar[p.Slot] }

// MoveTo puts the player's feet at a place.
func (p *Player) MoveTo(feet world.Point) { p.body.Teleport(eyeAbove(feet)) }

func eyeAbove(feet world.Point) world.Point { return feet.Add(mgl64.Vec3{0, physics.EyeHeight, 0}) }

// Handle acts on an event at once, so that a click lands where the player was aiming when they made it.
func (p *Player) Handle(e input.Event) {
	p.keys.Handle(e)
	switch {
	case e.Kind == input.Turn:
		p.turn(e.X, e.Y)
	case e.Kind == input.Scroll:
		p.scroll(e.Y)
	case e.Kind != input.Press:
	case slices.Contains(p.settings.Keys[:], e.Key):
		p.act(input.Action(slices.Index(p.settings.Keys[:], e.Key)))
	default:
		p.ChooseSlot(e.Key)
	}
}

// ChooseSlot takes a digit's slot in hand, and reports false for any other key.
func (p *Player) ChooseSlot(key input.Key) bool {
	slot, isSlot := key.Slot()
	if isSlot {
		p.Slot = slot
	}
	return isSlot
}

// LetGo releases every key, for when the keyboard has gone to a menu.
func (p *Player) LetGo() { p.keys = input.Keys{} }

func (p *Player) down(action input.Action) bool { return p.keys.Down(p.settings.Keys[action]) }

// turn depends on the counts alone, and so not on the frame rate.
func (p *Player) turn(right, down float64) {
	radians := mgl64.DegToRad(degreesPerCount) * p.settings.MouseSensitivity / p.magnification()
	if p.settings.InvertLook {
		down = -down
	}
	p.Yaw = math.Remainder(p.Yaw+right*radians, 2*math.Pi)
	p.Pitch = mgl64.Clamp(p.Pitch-down*radians, -math.Pi/2, math.Pi/2)
}

func (p *Player) magnification() float64 { return math.Pow(spyglassPower, p.zoom) }

func (p *Player) scroll(amount float64) {
	var notches float64
	notches, p.wheel = math.Modf(p.wheel + amount) // A touchpad sends parts of a notch.
	if p.Flying() && p.down(input.Sprint) {
		p.changeSpeed(notches)
		return
	}
	p.Slot = ((p.Slot-int(notches))%HotbarSlots + HotbarSlots) % HotbarSlots
}

func (p *Player) changeSpeed(doublings float64) {
	p.flySpeed = mgl64.Clamp(p.flySpeed*math.Exp2(doublings), slowestFlight, fastestFlight)
}

func (p *Player) act(action input.Action) {
	switch action {
	case input.Jump:
		doubled := p.clock-p.lastJump < doubleTapTime
		if p.lastJump = p.clock; doubled {
			p.lastJump -= doubleTapTime // A third tap starts a new pair.
			p.act(input.Fly)
		}
	case input.Fly:
		p.body.SetFlying(!p.Flying())
	case input.Faster:
		p.changeSpeed(1)
	case input.Slower:
		p.changeSpeed(-1)
	case input.Lamp:
		p.lamp = !p.lamp
	case input.Pick, input.Hand, input.Select, input.Copy, input.PasteTool, input.TurnPaste, input.MirrorPaste:
		p.world.Act(p, action, false)
	case input.Break, input.Place, input.Undo, input.Redo, input.Smaller, input.Larger:
		p.world.Act(p, action, false)
		p.repeat = repeat{action: action, armed: true}
	}
}

// Advance moves the player by the time that a frame took.
func (p *Player) Advance(elapsed time.Duration) {
	const zoomTime = 120 * time.Millisecond
	p.clock += elapsed
	p.body.Advance(p.world.Nearby(), physics.Input{
		Move: p.heading(), FlySpeed: p.flySpeed,
		Jump: p.down(input.Jump), Sneak: p.down(input.Sneak), Sprint: p.down(input.Sprint),
	}, elapsed)
	p.zoom = mgl64.Clamp(p.zoom+(2*p.axis(input.Zoom)-1)*float64(elapsed)/float64(zoomTime), 0, 1)
	p.keys.EndFrame()
	if p.repeat.due(p.down(p.repeat.action), p.clock) {
		p.world.Act(p, p.repeat.action, true)
	}
}

func (p *Player) axis(action input.Action) float64 {
	if p.down(action) {
		return 1
	}
	return 0
}

// heading returns the way that the keys ask to go. In flight and in water, forward is where the eye looks.
func (p *Player) heading() mgl64.Vec3 {
	ahead, right := render.View{Yaw: p.Yaw}, render.View{Yaw: p.Yaw + math.Pi/2}
	if p.Flying() || p.body.Swimming() {
		ahead.Pitch = p.Pitch
	}
	return ahead.Forward().Mul(p.axis(input.Forward) - p.axis(input.Back)).
		Add(right.Forward().Mul(p.axis(input.StrafeRight) - p.axis(input.StrafeLeft)))
}

// Look fills in the part of a view that is the player's.
func (p *Player) Look(view *render.View) {
	view.Eye, view.Yaw, view.Pitch, view.HandLamp = p.body.Eye(), p.Yaw, p.Pitch, p.lamp
	view.FieldOfViewDegrees = p.settings.FieldOfViewDegrees / p.magnification()
	view.Magnification = p.magnification()
	hit, aimed := p.Aim()
	view.Outline, view.Outlined = hit.Pos, aimed
}
