package ui

import (
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

func placeAt(x, y, z int32) places.Place {
	return places.Place{Feet: world.Point{Block: world.Pos{X: x, Y: y, Z: z}}}
}

func TestAWaypointShowsWhereItLiesInTheView(t *testing.T) {
	u := newTestUI(t)
	u.Settings.ShowHint, u.View = false, &render.View{Yaw: math.Pi / 2, FieldOfViewDegrees: 90}
	u.Show(Playing)
	// Facing east, south is to the right. At 90 degrees a slope of one half is a quarter of the height.
	const wantX, wantY = leastWidth/2 + leastHeight/4, leastHeight / 4
	pinned := func() bool {
		return slices.ContainsFunc(u.Draw(image.Pt(leastWidth, leastHeight), 1, time.Millisecond).Vertices, func(v render.OverlayVertex) bool {
			return math.Hypot(float64(v.X-wantX), float64(v.Y-wantY)) < 10
		})
	}
	if u.Places.Add("Behind", placeAt(-6000, -3000, -3000)); pinned() {
		t.Error("a place behind the eye shows")
	}
	if u.Places.Add("Peak", placeAt(6000, 3000, 3000)); !pinned() {
		t.Error("a place in view does not show")
	}
	u.Places.Add("Aimed at", placeAt(6000, 0, 0))
	if allocations := testing.AllocsPerRun(20, func() { pinned() }); allocations > 0 || u.hud.aimText != "6 km" {
		t.Errorf("a frame allocates %v times, and the distance is %q", allocations, u.hud.aimText)
	}
}

func TestAClickNearAPinGoesToIt(t *testing.T) {
	u := newTestUI(t)
	u.MapLevel = 5
	u.Places.Add("Camp", placeAt(3200, 900, 0))
	u.Show(Map)
	const middleX, middleY = 372, 279
	u.click(middleX+104, middleY+3)
	if got := u.Requests(); len(got) != 1 || got[0] != (Visit{To: placeAt(3200, 900, 0)}) {
		t.Errorf("the requests are %+v", got)
	}
}
