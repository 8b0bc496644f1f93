package land

import (
	"math/rand/v2"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/noise"
)

// scatter surveys random places within 500,000 blocks of a centre, each moved east by some blocks.
func scatter(seed noise.Seed, centre, eastBlocks int32, count int) []Site {
	const reach = 500_000
	random := rand.New(rand.NewPCG(1, 1))
	points, sites := noise.Points{SIMD: noise.HasSIMD(), OriginX: centre + eastBlocks, OriginZ: -centre}, make([]Site, count)
	for range count {
		points.X, points.Z = append(points.X, random.Int32N(2*reach)-reach), append(points.Z, random.Int32N(2*reach)-reach)
	}
	NewSampler(seed).Sample(points, 1, sites)
	return sites
}

var centres = []int32{0, world.MaxXZ - 500_000, 500_000 - world.MaxXZ}

func TestEveryRegionHasSeasRangesAndAllTheBiomes(t *testing.T) {
	const count = 200_000
	for _, centre := range centres {
		biomes, water, high, highest := map[string]int{}, 0, 0, int32(0)
		for _, site := range scatter(1, centre, 0, count) {
			biomes[site.Biome().Name]++
			highest = max(highest, site.GroundY())
			switch y := site.GroundY(); {
			case y < world.SeaLevel-44:
				t.Fatalf("near %d the ground is at %d", centre, y)
			case site.Submerged():
				water++
			case y >= 2000:
				high++
			}
		}
		t.Log(centre, water, high, highest, biomes)
		if water < count/4 || water > count*11/20 || high < count/300 || highest < 3000 || highest > 3210 {
			t.Errorf("near %d, %d places of %d are water, %d are above 2,000, and the highest is at %d", centre, water, count, high, highest)
		}
		for _, biome := range zoneBiomes {
			if biomes[biome.Name] < 10 {
				t.Errorf("near %d only %d places are %s", centre, biomes[biome.Name], biome.Name)
			}
		}
	}
}

func TestNeighbouringPlacesAreAlike(t *testing.T) {
	const count, tallestCliffBlocks = 200_000, 60
	for _, centre := range centres {
		here, next, steep := scatter(2, centre, 0, count), scatter(2, centre, 1, count), 0
		for i, a := range here {
			b := next[i]
			step := max(a.GroundY()-b.GroundY(), b.GroundY()-a.GroundY())
			warmth, wetness := int(a.Tint>>4)-int(b.Tint>>4), int(a.Tint&15)-int(b.Tint&15)
			if step > tallestCliffBlocks || max(warmth, -warmth, wetness, -wetness) > 1 {
				t.Fatalf("near %d, %+v lies beside %+v", centre, a, b)
			}
			if step > 3 && a.Top == b.Top && a.Top.Name() == "grass_block" {
				steep++
			}
		}
		if steep > count/500 {
			t.Errorf("near %d, %d places of %d are walls of grass", centre, steep, count)
		}
	}
}

func TestHighGroundIsNotCutIntoFinsOfSnow(t *testing.T) {
	const count, highY, wallBlocks = 1_000_000, 2_000, 4
	here, next, high, walls := scatter(3, 0, 0, count), scatter(3, 0, 1, count), 0, 0
	for i, a := range here {
		if rise := a.HeightBlocks - next[i].HeightBlocks; a.GroundY() > highY {
			high++
			if a.Top == snow && max(rise, -rise) > wallBlocks {
				walls++
			}
		}
	}
	if high == 0 || walls > high/40 {
		t.Errorf("%d of %d high places are walls of snow", walls, high)
	}
}
