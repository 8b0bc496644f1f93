package ui

import (
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// The requests that go by Model.Places, or change it.
type (
	// Visit moves the player to a place that they have stood at.
	Visit struct {
		request
		To places.Place
	}
	// GoHome moves the player home, or to the spawn if they have none.
	GoHome struct{ request }
	// GoBack undoes the last journey.
	GoBack struct{ request }
	// SetHome makes the player's place their home.
	SetHome struct{ request }
	// AddWaypoint names the player's place.
	AddWaypoint struct {
		request
		Name string
	}
	// RemoveWaypoint takes a waypoint away.
	RemoveWaypoint struct {
		request
		Name string
	}
)

const placeRowHeight = 34

func onMap(p world.Point) mgl64.Vec2 { return mgl64.Vec2{p.Vec()[0], p.Vec()[2]} }

// drawPlaces draws the column beside the map.
func (u *UI) drawPlaces(column box) {
	row := func() box { return column.CutTop(placeRowHeight+6).Inset(0, 3).Moved(0, -3) }
	home, back := halves(row())
	if u.button(home, plain, "Home") {
		u.ask(GoHome{})
	}
	if len(u.Places.Left) == 0 {
		u.label(back, imgui.Body, mist.Faded(0.5), centre, "Back")
	} else if u.button(back, plain, "Back") {
		u.ask(GoBack{})
	}
	if u.button(row(), plain, "Make this home") {
		u.ask(SetHome{})
	}
	column.CutTop(4)
	u.fieldTitle(&column, "Waypoints")
	naming := row()
	clicked := u.button(naming.CutRight(54), plain, "Add")
	naming.CutRight(6)
	// A field being typed in keeps its own text, so each waypoint is named in a new one.
	if u.field("waypoint"+strconv.Itoa(len(u.Places.Waypoints)), naming, "Name this place", &u.atlas.name, false) || clicked {
		u.ask(AddWaypoint{Name: u.atlas.name})
		u.atlas.name = ""
	}
	u.g.Scroll("waypoints", column, float64(len(u.Places.Waypoints))*placeRowHeight, func(list box) {
		for _, w := range u.Places.Waypoints {
			u.waypointRow(list.CutTop(placeRowHeight), w)
		}
	})
}

func (u *UI) waypointRow(row box, w places.Waypoint) {
	// Removing takes two clicks, as the button is small and lies beside the one that travels.
	if a := &u.atlas; a.doomed == w.Name {
		if u.namedButton("remove "+w.Name, row.CutRight(84).Inset(0, 2), danger, "Remove") {
			u.ask(RemoveWaypoint{Name: w.Name})
			a.doomed = ""
		}
	} else if u.namedButton("doom "+w.Name, row.CutRight(30).Inset(0, 2), quiet, "×") {
		a.doomed = w.Name
	}
	item := u.g.Item("visit "+w.Name, row)
	if item.Hovered {
		u.g.Fill(row, paper.Faded(0.1), corner)
	}
	if item.Clicked {
		u.ask(Visit{To: w.Place})
	}
	u.diamond(middleOf(row.CutLeft(24)), lake, 1)
	u.label(row, imgui.Small, paper, left, w.Name)
}

func (u *UI) diamond(at mgl64.Vec2, colour imgui.Colour, opacity float64) {
	for _, layer := range [...]struct {
		radius float64
		colour imgui.Colour
	}{{8, night.Faded(0.7 * opacity)}, {5.5, colour.Faded(opacity)}} {
		x, y, r := at[0], at[1], layer.radius
		u.g.Triangle([3][2]float64{{x - r, y + 0.5}, {x, y - r}, {x + r, y + 0.5}}, layer.colour)
		u.g.Triangle([3][2]float64{{x + r, y - 0.5}, {x, y + r}, {x - r, y - 0.5}}, layer.colour)
	}
}

// eachPlace visits home, if it is set, and the waypoints.
func (u *UI) eachPlace(visit func(name string, at places.Place, colour imgui.Colour)) {
	if u.Places.Home != nil {
		visit("Home", *u.Places.Home, moss)
	}
	for _, w := range u.Places.Waypoints {
		visit(w.Name, w.Place, lake)
	}
}

func (u *UI) drawPin(at mgl64.Vec2, name string, colour imgui.Colour, opacity float64) {
	u.diamond(at, colour, opacity)
	u.drawTag(box{X: at[0], Y: at[1] - 22}, name, opacity)
}

// drawTag centres text on a plate, as it may lie over snow or the sky.
func (u *UI) drawTag(at box, text string, opacity float64) {
	w, _ := u.g.Measure(imgui.Small, text, 0)
	plate := at.Middle(w+14, 21)
	u.g.Fill(plate, night.Faded(0.6*opacity), 6)
	u.label(plate, imgui.Small, paper.Faded(opacity), centre, text)
}

// project returns where a point some blocks above a place lies on the screen, and how far away it is.
func (u *UI) project(whole box, feet world.Point, aboveBlocks float64) (at mgl64.Vec2, blocks float64, inView bool) {
	v := u.View
	if v == nil || v.FieldOfViewDegrees <= 0 {
		return at, 0, false
	}
	beside, above := render.View{Yaw: v.Yaw + math.Pi/2}, render.View{Yaw: v.Yaw, Pitch: v.Pitch + math.Pi/2}
	focal := whole.H / 2 / math.Tan(mgl64.DegToRad(v.FieldOfViewDegrees)/2)
	to := feet.Vec().Sub(v.Eye.Vec()).Add(mgl64.Vec3{0, aboveBlocks, 0})
	depth := to.Dot(v.Forward())
	at = middleOf(whole).Add(mgl64.Vec2{to.Dot(beside.Forward()), -to.Dot(above.Forward())}.Mul(focal / depth))
	return at, to.Len(), depth > 0 && at[0] >= 0 && at[0] <= whole.W && at[1] >= 0 && at[1] <= whole.H
}

// drawPlacesAhead shows the places that lie in view, on the land or at the horizon. The one looked at gives its distance.
func (u *UI) drawPlacesAhead(whole box) {
	// A pin fades out as the player arrives.
	const hiddenBlocks, shownBlocks, aimPoints, pinBlocks = 12, 32, 40, 2
	middle, aimed := middleOf(whole), false
	u.eachPlace(func(name string, place places.Place, colour imgui.Colour) {
		at, away, inView := u.project(whole, place.Feet, pinBlocks)
		if !inView || away < hiddenBlocks {
			return
		}
		opacity := min((away-hiddenBlocks)/(shownBlocks-hiddenBlocks), 1)
		if aimed || at.Sub(middle).Len() > aimPoints {
			u.drawPin(at, name, colour, 0.85*opacity)
			return
		}
		if blocks := math.Round(away); blocks != u.hud.aimBlocks {
			u.hud.aimBlocks, u.hud.aimText = blocks, distance(blocks)
		}
		aimed = true
		u.drawPin(at, name, colour, opacity)
		u.drawTag(box{X: at[0], Y: at[1] + 22}, u.hud.aimText, opacity)
	})
}
