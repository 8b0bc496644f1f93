package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The eyes are low, as it is from the side that coarse crowns differ most from trees.
func TestARealForestKeepsItsColourAtLessDetail(t *testing.T) {
	source, _ := filepath.Abs(realWorlds + "/forest-1.18.1")
	text, err := os.ReadFile(filepath.Join(source, "summary.json"))
	if err != nil {
		t.Skip("there are no real worlds in " + realWorlds)
	}
	u, at := newUser(t), decode[struct{ View struct{ Look [3]float64 } }](t, string(text)).View.Look
	u.succeed("import", source, "--world", "w")
	for _, side := range [][2]float64{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}} {
		sumAt := func(detail int) (sum [4]float64) {
			u.succeed(strings.Fields(fmt.Sprintf(
				"shot --world w --out shot.png --preset low --size 320x180 --frames 1 --set fov=30 --set horizon=2048 --set detail=%d --pos %g,%g,%g --look %g,%g,%g",
				detail, at[0]+160*side[0], at[1]+110, at[2]+160*side[1], at[0], at[1], at[2]))...)
			for i, value := range u.picture("shot.png").Pix {
				sum[i%4] += float64(value)
			}
			return sum
		}
		fine, coarse := sumAt(512), sumAt(64)
		for channel := range 3 {
			if shift := coarse[channel]/fine[channel] - 1; math.Abs(shift) > 0.03 {
				t.Errorf("from %v, channel %d shifts by %.1f%%", side, channel, 100*shift)
			}
		}
	}
}
