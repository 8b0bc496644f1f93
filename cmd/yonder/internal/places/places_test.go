package places

import (
	"slices"
	"strings"
	"testing"

	"github.com/yonder/yonder/world"
)

func at(x int32) Place { return Place{Feet: world.Point{Block: world.Pos{X: x}}} }

func TestNamesAreTidiedAndNeverReplaceAWaypoint(t *testing.T) {
	var p Places
	var got []string
	for i, name := range []string{"  My\thouse\n", "my house", "", "", strings.Repeat("é", 99)} {
		p.Add(name, at(int32(i)))
		got = append(got, p.Waypoints[i].Name)
	}
	if want := []string{"My house", "my house 2", "Waypoint", "Waypoint 2", strings.Repeat("é", maxNameRunes)}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for p.Add("more", at(0)) {
	}
	if len(p.Waypoints) != MaxWaypoints || p.Find("MY HOUSE") != 0 {
		t.Errorf("there are %d, and the house is number %d", len(p.Waypoints), p.Find("MY HOUSE"))
	}
}

func TestBackRetracesTheLatestJourneys(t *testing.T) {
	var p Places
	for x := range int32(100) {
		p.Leave(at(x))
		p.Leave(at(x))
	}
	for x := int32(99); x >= 100-maxBack; x-- {
		if to, _ := p.Back(); to != at(x) {
			t.Fatalf("it leads to %v; want x = %d", to, x)
		}
	}
	if _, found := p.Back(); found {
		t.Error("it leads on for ever")
	}
}
