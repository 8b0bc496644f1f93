package meter

import (
	"math"
	"testing"
	"time"
)

func TestPercentilesAreWithinOnePercent(t *testing.T) {
	var d Durations
	if got := d.Percentiles(); got != (Percentiles{}) {
		t.Errorf("no samples gave %+v", got)
	}
	for ms := range 1000 {
		d.Add(time.Duration(ms+1) * time.Millisecond)
	}
	if got := d.Percentiles(); math.Abs(got.P50-500) > 5 || math.Abs(got.P99-990) > 9.9 || got.Max != 1000 {
		t.Errorf("1 to 1,000 ms gave %+v", got)
	}
}
