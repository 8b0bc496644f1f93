package meter

import (
	"math"
	"testing"
	"time"
)

func TestPercentilesAreWithinOnePercent(t *testing.T) {
	var d durations
	if got := d.percentiles(); got != (Percentiles{}) {
		t.Errorf("no samples gave %+v", got)
	}
	for ms := range 1000 {
		d.add(time.Duration(ms+1) * time.Millisecond)
	}
	if got := d.percentiles(); math.Abs(got.P50-500) > 5 || math.Abs(got.P99-990) > 9.9 || got.Max != 1000 {
		t.Errorf("1 to 1,000 ms gave %+v", got)
	}
}
