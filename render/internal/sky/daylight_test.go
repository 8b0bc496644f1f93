package sky

import (
	"math"
	"testing"
	"time"
)

func TestShadowsChangeHandsOnlyInTheDark(t *testing.T) {
	before, handovers := DaylightAt(0), 0
	for at := time.Duration(0); at <= 24*time.Hour; at += 10 * time.Second {
		now := DaylightAt(at)
		if now.Key.Sub(before.Key).Len() > 0.01 {
			handovers++
			if light := describeDaylight(now.SunDegrees).keyLight.Len(); light > 0.05 {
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
		if day := DaylightAt(at); math.Abs(day.SunDegrees) > 0.2 || (day.Sun[0] > 0) != east {
			t.Errorf("at %v the sun is at %.3f", at, day.Sun)
		}
	}
}
