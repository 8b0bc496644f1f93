package offscreen

import "testing"

// countedViews are always out of date, and note which of them was drawn.
type countedViews struct {
	views      []Cache
	waitFrames []int
	drawn      []int
}

func (c *countedViews) Count() int { return len(c.views) }

func (c *countedViews) Urgency(i int, now Inputs) float64 {
	return c.views[i].Urgency(now, 1, c.waitFrames[i])
}

func (c *countedViews) Draw(i int, now Inputs) {
	c.views[i], c.drawn = Cache{Inputs: now, Drawn: true}, append(c.drawn, i)
}

func TestInFastFlightAFrameDrawsOneViewAndNoneStarves(t *testing.T) {
	const frames = 600
	views := &countedViews{views: make([]Cache, 4), waitFrames: []int{2, 5, 12, 90}}
	var now Inputs
	for range frames {
		now.Eye.Block.X += 50
		Refresh([]Group{views}, now, false)
	}
	turns := make([]int, views.Count())
	for _, i := range views.drawn {
		turns[i]++
	}
	if len(views.drawn) != frames || turns[3] < 3 || turns[0] < turns[1] {
		t.Errorf("in %d frames the views were drawn %v times", frames, turns)
	}
}
