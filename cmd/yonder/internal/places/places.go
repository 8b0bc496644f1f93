// Package places holds what a player finds their way by: home, named waypoints and the way back.
package places

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/yonder/yonder/world"
)

// NoteName is the save's note that holds Places.
const NoteName = "places"

// The limits.
const (
	MaxWaypoints = 200
	maxNameRunes = 40
	maxBack      = 32
)

// Place is somewhere to stand, and a way to look.
type Place struct {
	Feet  world.Point `json:"feet"`
	Yaw   float64     `json:"yaw"`
	Pitch float64     `json:"pitch"`
}

// Waypoint is a named place.
type Waypoint struct {
	Name string `json:"name"`
	Place
}

// Places is those of one player in one world.
type Places struct {
	// Home is nil until the player sets it. The spawn stands in until then.
	Home      *Place     `json:"home,omitempty"`
	Waypoints []Waypoint `json:"waypoints,omitempty"`
	// Left holds the places that the player has travelled from, the latest last.
	Left []Place `json:"left,omitempty"`
}

// Find returns the index of a waypoint, in any letter case, or -1.
func (p *Places) Find(name string) int {
	return slices.IndexFunc(p.Waypoints, func(w Waypoint) bool { return strings.EqualFold(w.Name, strings.TrimSpace(name)) })
}

// Add names a place. A name that is taken gets a number, so that no waypoint is lost. It reports false if there is no room.
func (p *Places) Add(name string, at Place) bool {
	if len(p.Waypoints) >= MaxWaypoints {
		return false
	}
	letters := []rune(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }), " "))
	if name = strings.TrimSpace(string(letters[:min(len(letters), maxNameRunes)])); name == "" {
		name = "Waypoint"
	}
	for first, number := name, 2; p.Find(name) >= 0; number++ {
		name = fmt.Sprintf("%s %d", first, number)
	}
	p.Waypoints = append(p.Waypoints, Waypoint{name, at})
	return true
}

// Leave remembers where a journey began.
func (p *Places) Leave(from Place) {
	if len(p.Left) == 0 || p.Left[len(p.Left)-1].Feet.Block != from.Feet.Block {
		p.Left = append(p.Left[max(len(p.Left)+1-maxBack, 0):], from)
	}
}

// Back returns where the last journey began, and forgets it.
func (p *Places) Back() (to Place, found bool) {
	if found = len(p.Left) > 0; found {
		to, p.Left = p.Left[len(p.Left)-1], p.Left[:len(p.Left)-1]
	}
	return to, found
}
