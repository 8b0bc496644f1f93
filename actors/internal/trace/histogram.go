package trace

import (
	"math/bits"
	"time"
)

// Each doubling is cut into eight buckets, so a percentile is within about 6%.
const (
	subBucketBits = 3
	longestBits   = 40 // Eighteen minutes.
	bucketCount   = (longestBits - subBucketBits + 1) << subBucketBits
)

// Histogram counts durations in fixed memory. The zero value is empty.
type Histogram struct {
	Count    int64
	Sum, Max time.Duration
	buckets  [bucketCount]int64
}

func bucketOf(d time.Duration) int {
	n := uint64(min(max(d, 0), 1<<longestBits-1))
	shift := max(bits.Len64(n)-subBucketBits-1, 0)
	return shift<<subBucketBits + int(n>>shift)
}

// floorOf returns the shortest duration in a bucket.
func floorOf(bucket int) time.Duration {
	shift := max(bucket>>subBucketBits-1, 0)
	return time.Duration(bucket-shift<<subBucketBits) << shift
}

// Add counts one duration.
func (h *Histogram) Add(d time.Duration) {
	h.buckets[bucketOf(d)]++
	h.Count, h.Sum, h.Max = h.Count+1, h.Sum+d, max(h.Max, d)
}

func (h *Histogram) merge(other *Histogram) {
	for i, n := range &other.buckets {
		h.buckets[i] += n
	}
	h.Count, h.Sum, h.Max = h.Count+other.Count, h.Sum+other.Sum, max(h.Max, other.Max)
}

// Quantile returns the duration that the given share of those counted do not exceed.
func (h *Histogram) Quantile(share float64) time.Duration {
	var seen int64
	for i, n := range &h.buckets {
		if seen += n; n > 0 && float64(seen) >= share*float64(h.Count) {
			return min((floorOf(i)+floorOf(i+1))/2, h.Max)
		}
	}
	return 0
}

// Below returns how many durations were shorter than limit. It is exact for a power of two.
func (h *Histogram) Below(limit time.Duration) (count int64) {
	for _, n := range h.buckets[:bucketOf(limit)] {
		count += n
	}
	return count
}

// Spread sums up a histogram, in milliseconds.
type Spread struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

func (h *Histogram) spread() Spread {
	return Spread{Millis(h.Quantile(0.5)), Millis(h.Quantile(0.99)), Millis(h.Max)}
}

// Millis returns a duration in milliseconds.
func Millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
