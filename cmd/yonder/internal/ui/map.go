package ui

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/chart"
	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/places"
)

// atlas is the state of the map screen.
type atlas struct {
	centre       mgl64.Vec2 // x and z, in blocks.
	level        int        // A point is one cell of this level.
	grip         mgl64.Vec2 // Where the pointer last was, while the button is down.
	gripped      bool
	dragged      float64 // How far it has moved since, in points.
	wheel        float64
	goTo         string
	name, doomed string       // The waypoints being named and being removed.
	marks        []mgl64.Vec2 // Where the player has built, of what is in view.
}

func (a *atlas) blocksPerPoint() float64 { return math.Ldexp(1, a.level) }

func middleOf(b box) mgl64.Vec2 { return mgl64.Vec2{b.X + b.W/2, b.Y + b.H/2} }

func (a *atlas) placeAt(view box, point mgl64.Vec2) mgl64.Vec2 {
	return a.centre.Add(point.Sub(middleOf(view)).Mul(a.blocksPerPoint()))
}

func (a *atlas) pointOf(view box, place mgl64.Vec2) mgl64.Vec2 {
	return middleOf(view).Add(place.Sub(a.centre).Mul(1 / a.blocksPerPoint()))
}

// zoom changes the level, and keeps the place under a point where it is.
func (a *atlas) zoom(view box, point mgl64.Vec2, levels int) {
	before := a.placeAt(view, point)
	a.level = min(max(a.level+levels, chart.MinLevel), chart.MaxLevel)
	a.centre = a.centre.Add(before.Sub(a.placeAt(view, point)))
}

func (u *UI) drawMap(whole box) {
	a, feet := &u.atlas, u.Player.Feet().Vec()
	here := mgl64.Vec2{feet[0], feet[2]}
	if u.fresh {
		a.centre, a.goTo, a.name, a.doomed, a.level = here, "", "", "", u.MapLevel
	}
	header, view := u.dialog(whole, whole.W-60, whole.H-40, "Map")
	u.drawGoTo(header)
	u.drawPlaces(view.CutRight(200))
	view.CutRight(16)
	status := view.CutBottom(32).Moved(0, 10)
	if u.button(status.CutRight(36), plain, "+") {
		a.zoom(view, middleOf(view), -1)
	}
	if u.button(status.CutRight(42).Inset(3, 0).Moved(-3, 0), plain, "−") {
		a.zoom(view, middleOf(view), 1)
	}
	status.CutRight(14)

	caption := "Drag to move, scroll to zoom, click to travel"
	if to, hovered := u.steerMap(view); hovered {
		caption = fmt.Sprintf("Click to travel to %s  ·  %s away", to.name, distance(to.place.Sub(here).Len()))
	}
	u.label(status, imgui.Small, mist, left, caption)
	u.drawScaleBar(status)
	u.g.Fill(view, slate, 0)
	u.g.Clip(view, func() {
		u.drawTiles(view)
		for _, mark := range a.marks {
			at := a.pointOf(view, mark)
			u.g.Fill(box{X: at[0], Y: at[1]}.Middle(10, 10), night.Faded(0.7), 2)
			u.g.Fill(box{X: at[0], Y: at[1]}.Middle(6, 6), ember, 1)
		}
		u.eachPin(func(name string, at places.Place, colour imgui.Colour) {
			u.drawPin(a.pointOf(view, onMap(at.Feet)), name, colour, 1)
		})
		u.drawPlayerArrow(a.pointOf(view, here))
	})
	u.g.Stroke(view, paper.Faded(0.2), 0, 1)
}

func (u *UI) drawGoTo(header box) {
	if u.button(header.CutRight(90), plain, "Done") {
		u.Show(Playing)
	}
	header.CutRight(3 * gap)
	clicked := u.button(header.CutRight(64), primary, "Go")
	header.CutRight(6)
	if !u.field("go to", header.CutRight(260), "Go to x, z  or  x, y, z", &u.atlas.goTo, false) && !clicked {
		return
	}
	switch n := coords.Numbers(u.atlas.goTo); {
	case len(n) == 2 && coords.Within(mgl64.Vec3{n[0], 0, n[1]}):
		u.ask(Travel{To: mgl64.Vec3{n[0], 0, n[1]}, OnGround: true})
	case len(n) == 3 && coords.Within(mgl64.Vec3(n)):
		u.ask(Travel{To: mgl64.Vec3(n)})
	default:
		u.Warn("Type two or three numbers, with " + coords.Limits + ".")
	}
}

// destination is where a click on the map leads.
type destination struct {
	name    string
	place   mgl64.Vec2
	journey Request
}

// destinationAt prefers a pin or a mark near the pointer to the ground beneath it.
func (u *UI) destinationAt(view box, pointer mgl64.Vec2) destination {
	a, reach := &u.atlas, 10.0
	ground := func(name string, place mgl64.Vec2) destination {
		return destination{name, place, Travel{To: coords.Clamp(mgl64.Vec3{place[0], 0, place[1]}), OnGround: true}}
	}
	place := a.placeAt(view, pointer)
	to := ground(fmt.Sprintf("%.0f, %.0f", math.Floor(place[0]), math.Floor(place[1])), place)
	offer := func(other destination, bias float64) {
		if away := a.pointOf(view, other.place).Sub(pointer).Len() + bias; away < reach {
			to, reach = other, away
		}
	}
	u.eachPin(func(name string, at places.Place, _ imgui.Colour) {
		offer(destination{name, onMap(at.Feet), Visit{To: at}}, -2)
	})
	for _, mark := range a.marks {
		offer(ground("what you built", mark), 3)
	}
	return to
}

// steerMap follows the mouse, and returns where a click would lead.
func (u *UI) steerMap(view box) (to destination, hovered bool) {
	const clickSlack = 5
	a, item := &u.atlas, u.g.Item("map", view)
	x, y := u.g.Pointer()
	pointer := mgl64.Vec2{x, y}
	switch {
	case item.Active && a.gripped:
		a.centre = a.centre.Add(a.grip.Sub(pointer).Mul(a.blocksPerPoint()))
		a.dragged += a.grip.Sub(pointer).Len()
	case item.Active:
		a.dragged = 0
	}
	a.grip, a.gripped = pointer, item.Active
	if item.Hovered {
		var notches float64
		notches, a.wheel = math.Modf(a.wheel + u.g.Wheel()) // A touchpad sends parts of a notch.
		a.zoom(view, pointer, -int(notches))
	}
	within := coords.Clamp(mgl64.Vec3{a.centre[0], 0, a.centre[1]})
	a.centre = mgl64.Vec2{within[0], within[2]}
	if to = u.destinationAt(view, pointer); item.Clicked && a.dragged < clickSlack {
		u.ask(to.journey)
	}
	return to, item.Hovered
}

func (u *UI) drawTiles(view box) {
	a := &u.atlas
	if a.marks = a.marks[:0]; u.Chart == nil {
		return
	}
	span := chart.TileCells * a.blocksPerPoint()
	first, last := a.placeAt(view, mgl64.Vec2{view.X, view.Y}), a.placeAt(view, mgl64.Vec2{view.X + view.W, view.Y + view.H})
	for z := math.Floor(first[1] / span); z*span < last[1]; z++ {
		for x := math.Floor(first[0] / span); x*span < last[0]; x++ {
			key := chart.Key{X: int32(x), Z: int32(z), Level: a.level}
			for _, mark := range u.Chart.Marks(key) {
				a.marks = append(a.marks, mgl64.Vec2{float64(mark.X), float64(mark.Z)})
			}
			if picture, part := u.Chart.Tile(key); picture != nil {
				at := a.pointOf(view, mgl64.Vec2{x * span, z * span})
				u.g.Image(box{X: at[0], Y: at[1], W: chart.TileCells, H: chart.TileCells}, picture, part)
			}
		}
	}
}

func (u *UI) drawPlayerArrow(at mgl64.Vec2) {
	turn := mgl64.Rotate2D(u.Player.Yaw)
	arrow := func(size float64, colour imgui.Colour) {
		corner := func(x, y float64) [2]float64 { return at.Add(turn.Mul2x1(mgl64.Vec2{x, y}.Mul(size))) }
		u.g.Triangle([3][2]float64{corner(0, -1.2), corner(0.75, 0.7), corner(-0.75, 0.7)}, colour)
	}
	u.g.Fill(box{X: at[0], Y: at[1]}.Middle(34, 34), night.Faded(0.35), 17)
	arrow(12.5, night)
	arrow(9, amber)
}

// drawScaleBar shows a round distance at the right of b.
func (u *UI) drawScaleBar(b box) {
	longest := 110 * u.atlas.blocksPerPoint()
	blocks := math.Pow(10, math.Floor(math.Log10(longest)))
	for _, multiple := range [...]float64{5, 2} {
		if blocks*multiple <= longest {
			blocks *= multiple
			break
		}
	}
	bar := b.CutRight(blocks / u.atlas.blocksPerPoint())
	u.g.Fill(bar.Middle(bar.W, 3), paper, 0)
	b.CutRight(8)
	u.label(b, imgui.Small, paper, right, distance(blocks))
}

// eachPin visits the places and the friends.
func (u *UI) eachPin(visit func(name string, at places.Place, colour imgui.Colour)) {
	u.eachPlace(visit)
	u.eachFriend(visit)
}
