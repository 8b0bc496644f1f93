package client

import (
	"fmt"
	"slices"

	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

func (c *client) loadPlaces() {
	known, err := c.session.World.Places()
	c.model.Places, c.model.View = known, &c.view
	c.complain(err)
}

func (c *client) savePlaces() { c.complain(c.session.World.SavePlaces(&c.model.Places)) }

func (c *client) here() places.Place {
	p := c.model.Player
	return places.Place{Feet: p.Feet(), Yaw: p.Yaw, Pitch: p.Pitch}
}

// journey moves the player, so that Back returns them, and goes back to the game.
func (c *client) journey(to places.Place) {
	c.model.Places.Leave(c.here())
	c.arrive(to)
}

func (c *client) arrive(at places.Place) {
	p := c.model.Player
	p.MoveTo(at.Feet)
	p.Yaw, p.Pitch = at.Yaw, at.Pitch
	c.savePlaces()
	c.ui.Show(ui.Playing)
}

// servePlaces does what has been asked beside the map.
func (c *client) servePlaces(request ui.Request) {
	known := &c.model.Places
	switch r := request.(type) {
	case ui.Visit:
		c.journey(r.To)
	case ui.GoHome:
		home := c.here()
		if home.Feet = coords.Centre(c.session.World.Spawn().Feet); known.Home != nil {
			home = *known.Home
		}
		c.journey(home)
	case ui.GoBack:
		if to, found := known.Back(); found {
			c.arrive(to)
		}
	case ui.SetHome:
		if known.Home != nil && known.Home.Feet.Block != c.here().Feet.Block {
			known.Leave(*known.Home) // One click must not lose the old one.
			c.ui.Notify("This is home now. Back leads to where it was.")
		}
		known.Home = new(c.here())
		c.savePlaces()
	case ui.AddWaypoint:
		if !known.Add(r.Name, c.here()) {
			c.ui.Warn(fmt.Sprintf("There is room for %d waypoints. Remove one first.", places.MaxWaypoints))
		}
		c.savePlaces()
	case ui.RemoveWaypoint:
		known.Waypoints = slices.DeleteFunc(known.Waypoints, func(w places.Waypoint) bool { return w.Name == r.Name })
		c.savePlaces()
	}
}

// editedIn returns what lists the chunks that the player has built in, or nil if there is no save to ask.
func (c *client) editedIn() func(save.RegionKey) []world.ChunkKey {
	s := c.session.World.Save
	if s == nil {
		return nil
	}
	return func(region save.RegionKey) []world.ChunkKey {
		keys, _ := s.EditedIn(region) // The engine reports damage when it streams the same chunks.
		return keys
	}
}
