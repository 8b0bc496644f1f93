package scenario

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

func ridges(x, _ int32, _ int) int32 { return int32(900 + 800*math.Sin(float64(x)/400)) }

var eastward = render.View{Eye: world.PointAt(mgl64.Vec3{0, 100, 0}), Yaw: math.Pi / 2}

func TestEveryPathStaysAboveTheGround(t *testing.T) {
	for _, s := range All {
		path, view := s.Plan(eastward, ridges), eastward
		for elapsed := time.Duration(0); elapsed < time.Minute; elapsed += 37 * time.Millisecond {
			if path(&view, elapsed); view.Eye.Block.Y <= ridges(view.Eye.Block.X, 0, 0) {
				t.Fatalf("%s is underground at %v after %v", s.Name, view.Eye.Block, elapsed)
			}
		}
	}
}

func TestPathsGoWhereTheyAreSaidTo(t *testing.T) {
	want := map[string][2]float64{
		"stationary": {0, math.Pi / 2}, "spyglass": {0, math.Pi / 2}, "traversal": {920, math.Pi / 2}, "rapid-turn": {0, 3 * math.Pi / 2}, "teleport": {100_000, math.Pi / 2},
	}
	for _, s := range All {
		view := eastward
		s.Plan(eastward, ridges)(&view, 4600*time.Millisecond)
		if x := view.Eye.Vec()[0]; math.Abs(x-want[s.Name][0]) > 1e-6 || view.Yaw != want[s.Name][1] {
			t.Errorf("%s reached x = %v with yaw %v, want %v", s.Name, x, view.Yaw, want[s.Name])
		}
	}
}
