// Command formulas holds the arithmetic that turns fields of noise into land,
// and writes it as the land package's two kernels: shape, which runs before
// erosion, and cover, which runs after it.
package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yonder/yonder/world/internal/lanes"
)

type (
	floats = lanes.Floats
	words  = lanes.Words
)

// batch is the places that are worked on at once: few enough for all their rows to stay in the L1 cache.
var batch = lanes.Record{
	Name: "batch", RowLength: 192,
	FloatRows: strings.Join([]string{
		"continent coast meander brook rugged plateau warmth wetness variety grove patch knolls", // Noise.
		"belt beltX beltZ river riverX riverZ peaks peaksX peaksZ hills hillsX hillsZ",           // Noise with its slopes.
		"height heightX heightZ flowX flowZ freedom crest strength reach",                        // For erosion.
		"mesa marsh cliff seaside", // From shape to cover, which also gets warmth and wetness back as the climate.
		"room groveRank openness",  // Results.
	}, " "),
	WordRows: "zone surface stratum tint",
	Floats:   "tintStep",
}

// enumeration is a list of Go constants that a kernel's results are drawn from.
type enumeration []string

var (
	// The biomes of the climate table follow the last zone.
	zones = enumeration{
		"oceanZone", "warmOceanZone", "riverZone", "swampPoolZone", "swampZone", "beachZone",
		"palmBeachZone", "shingleZone", "alpineZone", "badlandsZone", "cragZone", "firstClimateZone",
	}
	surfaces = enumeration{"soilSurface", "thinSurface", "snowSurface", "screeSurface", "rockSurface"}
)

func (e enumeration) declaration() string {
	return fmt.Sprintf("const (\n%s = iota\n%s\n)\n", e[0], strings.Join(e[1:], "\n"))
}

func (e enumeration) word(k *lanes.Kernel, name string) words {
	if !slices.Contains(e, name) {
		panic("no constant is called " + name)
	}
	return k.Integer(uint32(slices.Index(e, name)))
}

func main() {
	lanes.Generate("land", zones.declaration()+surfaces.declaration(), shapeKernel(), coverKernel())
}
