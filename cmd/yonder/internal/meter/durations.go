package meter

import (
	"math"
	"time"
)

// Percentiles summarises times, in milliseconds.
type Percentiles struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

const (
	bucketsPerDoubling = 128 // So a percentile is good to about half a percent.
	doublings          = 42  // From a nanosecond to over an hour.
)

// Durations is a histogram, so that a flight of any length takes the same memory.
type Durations struct {
	buckets [bucketsPerDoubling * doublings]uint32
	count   int
	longest time.Duration
}

// Add counts one sample.
func (d *Durations) Add(sample time.Duration) {
	bucket := int(math.Log2(float64(max(sample, 1))) * bucketsPerDoubling)
	d.buckets[min(bucket, len(d.buckets)-1)]++
	d.count++
	d.longest = max(d.longest, sample)
}

// quantile returns a time that the given share of samples did not exceed.
func (d *Durations) quantile(share float64) time.Duration {
	wanted := int(math.Ceil(share * float64(d.count)))
	for bucket, count := range &d.buckets {
		if wanted -= int(count); wanted <= 0 {
			return min(time.Duration(math.Exp2(float64(bucket+1)/bucketsPerDoubling)), d.longest)
		}
	}
	return d.longest
}

// Percentiles summarises the samples.
func (d *Durations) Percentiles() Percentiles {
	return Percentiles{milliseconds(d.quantile(0.5)), milliseconds(d.quantile(0.99)), milliseconds(d.longest)}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
