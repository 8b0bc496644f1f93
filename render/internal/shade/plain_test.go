package shade

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/world"
)

func TestACascadeStaysOnOneGridOfTexels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const texelBlocks = 0.03
		right, up, forward := terrain.Basis(rapid.Float64Range(0, 7).Draw(t, "yaw"), rapid.Float64Range(-1.2, 0).Draw(t, "pitch"))
		start := world.Point{Block: world.Pos{X: world.MaxXZ - 5000, Z: -world.MaxXZ + 5000}}
		eye, centre := start, start
		for range 20 {
			step := rapid.SliceOfN(rapid.Float64Range(-90, 90), 3, 3).Draw(t, "step")
			eye = eye.Add(mgl64.Vec3(step))
			centre = followByTexels(centre, eye, [...]mgl64.Vec3{right, up, forward}, texelBlocks)
			for _, axis := range []mgl64.Vec3{right, up} {
				if off := math.Remainder(centre.Sub(start).Dot(axis)/texelBlocks, 1); math.Abs(off) > 1e-6 {
					t.Fatalf("the map has slipped by %v of a texel", off)
				}
			}
			if gap := centre.Sub(eye).Len(); gap > texelBlocks {
				t.Fatalf("the map is %v blocks from the eye", gap)
			}
		}
	})
}

func TestShadowsChangeHandsOnlyInTheDark(t *testing.T) {
	before, handovers := daylightAt(0), 0
	for at := time.Duration(0); at <= 24*time.Hour; at += 10 * time.Second {
		now := daylightAt(at)
		if now.key.Sub(before.key).Len() > 0.01 {
			handovers++
			if light := describeDaylight(now.sunDegrees).keyLight.Len(); light > 0.05 {
				t.Errorf("at %v the shadows jump, in a light of %v", at, light)
			}
		}
		before = now
	}
	if handovers != 2 {
		t.Errorf("the sun and the moon changed over %d times in a day", handovers)
	}
}

func TestTheSunRisesAndSetsWhenTheManualSays(t *testing.T) {
	for at, east := range map[time.Duration]bool{5*time.Hour + 8*time.Minute: true, 18*time.Hour + 52*time.Minute: false} {
		if day := daylightAt(at); math.Abs(day.sunDegrees) > 0.2 || (day.sun[0] > 0) != east {
			t.Errorf("at %v the sun is at %.3f", at, day.sun)
		}
	}
}

// countedViews are always out of date, and note which of them was drawn.
type countedViews struct {
	views    []cached
	patience []int
	drawn    []int
}

func (c *countedViews) count() int { return len(c.views) }

func (c *countedViews) urgency(i int, now outlook) float64 {
	return c.views[i].urgency(now, 1, c.patience[i])
}

func (c *countedViews) draw(i int, now outlook) {
	c.views[i], c.drawn = cached{outlook: now, drawn: true}, append(c.drawn, i)
}

func TestInFastFlightAFrameDrawsOneSideViewAndNoneStarves(t *testing.T) {
	const frames = 600
	views := &countedViews{views: make([]cached, 4), patience: []int{2, 5, 12, 90}}
	var now outlook
	for range frames {
		now.eye.Block.X += 50
		refresh([]sideViews{views}, now, false)
	}
	turns := make([]int, views.count())
	for _, i := range views.drawn {
		turns[i]++
	}
	if len(views.drawn) != frames || turns[3] < 3 || turns[0] < turns[1] {
		t.Errorf("in %d frames the views were drawn %v times", frames, turns)
	}
}
