package gen

import (
	"cmp"
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/land"
	"github.com/yonder/yonder/world/internal/noise"
)

// Spawn is where a new player starts.
type Spawn struct {
	// Feet is the air block to stand in, on dry and open ground.
	Feet world.Pos
	// Eye is in the air above Feet, clear of the trees, and Look is a far point to face from either.
	Eye, Look world.Pos
}

// Spawn returns a place to stand with a fine view: over water and woods to a great range.
// The first call searches for it, which takes some tens of milliseconds.
func (g *Generator) Spawn() Spawn { return g.spawn() }

const (
	searchStepBlocks = 1_200
	searchSide       = 96 // Samples along each edge of a square of the search.
	summitCount      = 10
	greatSummitY     = 2_300

	nearestViewBlocks, farthestViewBlocks = 5_000, 11_000
	standpointsPerSummit                  = 1_500
	viewsPerSummit                        = 40
	eyeBlocks                             = 36
)

// view is a place to stand, and the summit to look at.
type view struct {
	from, summit world.Pos
	score        float32
}

func (g *Generator) findSpawn() Spawn {
	w := g.NewWorker()
	var views []view
	// Each round searches the next square to the east. Nearly every seed needs only one.
	for round := int32(0); ; round++ {
		for _, summit := range w.summits(round * searchSide * searchStepBlocks) {
			views = append(views, w.viewsOf(summit)...)
		}
		slices.SortStableFunc(views, func(a, b view) int { return cmp.Compare(b.score, a.score) })
		for _, v := range views {
			if w.canStand(v.from) {
				look := world.Pos{X: v.summit.X, Y: v.from.Y + eyeBlocks + (v.summit.Y-v.from.Y)/8, Z: v.summit.Z}
				return Spawn{Feet: v.from, Eye: v.from.Add(world.Pos{Y: eyeBlocks}), Look: look}
			}
		}
	}
}

// summits returns the highest places in a square, none close to a higher one.
func (w *Worker) summits(centreX int32) []world.Pos {
	var high, apart []world.Pos
	for z := int32(-searchSide / 2); z < searchSide/2; z++ {
		w.places.start(centreX, z*searchStepBlocks)
		for x := int32(-searchSide / 2); x < searchSide/2; x++ {
			w.places.add(x*searchStepBlocks, 0)
		}
		for i, site := range w.places.survey(searchStepBlocks) {
			if y := site.GroundY(); y >= greatSummitY {
				high = append(high, world.Pos{X: centreX + w.places.x[i], Y: y, Z: z * searchStepBlocks})
			}
		}
	}
	slices.SortStableFunc(high, func(a, b world.Pos) int { return cmp.Compare(b.Y, a.Y) })
	for _, p := range high {
		near := func(q world.Pos) bool { return groundDistance(p, q) < nearestViewBlocks }
		if len(apart) < summitCount && !slices.ContainsFunc(apart, near) {
			apart = append(apart, p)
		}
	}
	return apart
}

func groundDistance(a, b world.Pos) float32 {
	x, z := float32(a.X-b.X), float32(a.Z-b.Z)
	return noise.Sqrt(noise.Mul(x, x) + noise.Mul(z, z))
}

// viewsOf scores some green, low places round a summit.
func (w *Worker) viewsOf(summit world.Pos) []view {
	random := w.generator.plantSeed.At(summit.X, summit.Z)
	w.places.start(summit.X, summit.Z)
	for w.places.count < standpointsPerSummit {
		x, z := random.Between(-farthestViewBlocks, farthestViewBlocks), random.Between(-farthestViewBlocks, farthestViewBlocks)
		offset := world.Pos{X: int32(x), Z: int32(z)}
		if d := groundDistance(offset, world.Pos{}); d > nearestViewBlocks && d < farthestViewBlocks {
			w.places.add(offset.X, offset.Z)
		}
	}
	var views []view
	sites := w.places.survey(1)
	for i := 0; i < len(sites) && len(views) < viewsPerSummit; i++ {
		site := &sites[i]
		if y := site.GroundY(); site.Top == grass && site.Woods < 0.2 && y > world.SeaLevel+12 && y < world.SeaLevel+140 {
			views = append(views, view{from: world.Pos{X: summit.X + w.places.x[i], Y: y, Z: summit.Z + w.places.z[i]}, summit: summit})
		}
	}
	for i := range views {
		views[i].score = w.score(views[i])
	}
	return views
}

// scenery is how much of a picture's height each thing takes, as a tangent.
type scenery struct{ water, woods, mountain, near float32 }

// score rates a view by three lines of sight. It needs all of water, woods and mountains to rate well.
func (w *Worker) score(v view) float32 {
	const steps = 40
	w.places.start(v.from.X, v.from.Z)
	aheadX, aheadZ := v.summit.X-v.from.X, v.summit.Z-v.from.Z
	for turn := int32(-1); turn <= 1; turn++ {
		x, z := aheadX+turn*aheadZ/3, aheadZ-turn*aheadX/3
		for step := int32(3); step < steps+3; step++ {
			w.places.add(x*step*step/(steps*steps), z*step*step/(steps*steps))
		}
	}
	var seen scenery
	sites := w.places.survey(1)
	for line := 0; line < len(sites); line += steps {
		skyline := float32(-0.45)
		for i := line; i < line+steps; i++ {
			distance := groundDistance(world.Pos{X: w.places.x[i], Z: w.places.z[i]}, world.Pos{})
			rise := (max(sites[i].HeightBlocks, world.SeaLevel) - float32(v.from.Y+eyeBlocks)) / distance
			if rise > skyline {
				seen.add(&sites[i], rise-skyline, rise > 0 && distance < 1_200)
				skyline = rise
			}
		}
	}
	enough := func(share, plenty float32) float32 { return min(share/plenty, 1) + 0.05 }
	return noise.Mul(noise.Mul(enough(seen.water, 0.35), enough(seen.woods, 0.3)), enough(seen.mountain, 0.8)) - seen.near
}

func (s *scenery) add(site *land.Site, share float32, blocksView bool) {
	switch {
	case blocksView:
		s.near += share
	case site.Submerged():
		s.water += share
	case site.HeightBlocks > 700:
		s.mountain += share
	default:
		s.woods += noise.Mul(share, site.Woods)
	}
}

// canStand reports whether the blocks round feet are as a player needs: ground beneath, and no tree about.
func (w *Worker) canStand(feet world.Pos) bool {
	const clearBlocks = 4
	for z := feet.Z - clearBlocks; z <= feet.Z+clearBlocks; z++ {
		for x := feet.X - clearBlocks; x <= feet.X+clearBlocks; x++ {
			if topY, top := w.Surface(x, z, 0); top.Block() != grass || topY > feet.Y+2 {
				return false
			}
		}
	}
	chunk := w.Generate(feet.Chunk(0))
	x, y, z := feet.Cell(0)
	return chunk.At(x, y-1, z).Block() == grass && chunk.At(x, y, z) == 0 && chunk.At(x, y+1, z) == 0
}
