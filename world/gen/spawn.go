package gen

import (
	"cmp"
	"slices"

	"github.com/yonder/yonder/world"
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
	summitCount      = 14
	greatSummitY     = 2_300

	nearestViewBlocks, farthestViewBlocks = 4_500, 8_500
	placesPerSummit, viewsPerSummit       = 1_200, 60
	// stepsBack is the number of places tried behind each bit of water.
	stepsBack = 6
	eyeBlocks = 28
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
			if feet, found := w.footingNear(v.from); found {
				look := world.Pos{X: v.summit.X, Y: feet.Y + eyeBlocks + (v.summit.Y-feet.Y)/5, Z: v.summit.Z}
				return Spawn{Feet: feet, Eye: feet.Add(world.Pos{Y: eyeBlocks}), Look: look}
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

// watersBelow returns offsets from a summit to some water on its sunny, southern side.
func (w *Worker) watersBelow(summit world.Pos) (waters []world.Pos) {
	random := w.generator.plantSeed.At(summit.X, summit.Z)
	w.places.start(summit.X, summit.Z)
	for w.places.count < placesPerSummit {
		offset := world.Pos{X: int32(random.Between(-farthestViewBlocks, farthestViewBlocks)), Z: int32(random.Below(farthestViewBlocks))}
		if d := groundDistance(offset, world.Pos{}); d > nearestViewBlocks && d < farthestViewBlocks && offset.Z > max(offset.X, -offset.X)/4 {
			w.places.add(offset.X, offset.Z)
		}
	}
	for i, site := range w.places.survey(1) {
		if site.Submerged() && len(waters) < placesPerSummit/stepsBack {
			waters = append(waters, world.Pos{X: w.places.x[i], Z: w.places.z[i]})
		}
	}
	return waters
}

// viewsOf scores some open, grassy places that have water between them and a summit.
func (w *Worker) viewsOf(summit world.Pos) (views []view) {
	waters := w.watersBelow(summit)
	w.places.start(summit.X, summit.Z)
	for step := range int32(stepsBack) {
		for _, water := range waters {
			w.places.add(water.X+water.X*(step+1)/100, water.Z+water.Z*(step+1)/100)
		}
	}
	for i, site := range w.places.survey(1) {
		y := site.GroundY()
		if site.Top == grass && site.Woods < 0.3 && y > world.SeaLevel+20 && y < world.SeaLevel+80 && len(views) < viewsPerSummit {
			views = append(views, view{from: world.Pos{X: summit.X + w.places.x[i], Y: y, Z: summit.Z + w.places.z[i]}, summit: summit})
		}
	}
	for i := range views {
		views[i].score = w.look(views[i]).score()
	}
	return views
}

// footingNear returns a place to stand within a few steps of p.
func (w *Worker) footingNear(p world.Pos) (feet world.Pos, found bool) {
	const stepBlocks = 6
	steps := [...]int32{0, -stepBlocks, stepBlocks, -2 * stepBlocks, 2 * stepBlocks}
	for _, z := range steps {
		for _, x := range steps {
			feet = p.Add(world.Pos{X: x, Z: z})
			if feet.Y, _ = w.Ground(feet.X, feet.Z, 0); w.canStand(feet) {
				return feet, true
			}
		}
	}
	return feet, false
}

// canStand reports whether the blocks round feet are as a player needs: ground beneath, and no tree or bush in the way.
func (w *Worker) canStand(feet world.Pos) bool {
	const clearBlocks, stepBlocks = 10, 2
	for z := feet.Z - clearBlocks; z <= feet.Z+stepBlocks; z += stepBlocks { // The view is to the north.
		for x := feet.X - clearBlocks; x <= feet.X+clearBlocks; x += stepBlocks {
			if topY, top := w.Surface(x, z, 0); top.Block() != grass || topY > feet.Y+3 {
				return false
			}
		}
	}
	chunk := w.Generate(feet.Chunk(0))
	x, y, z := feet.Cell(0)
	return chunk.At(x, y-1, z).Block() == grass && chunk.At(x, y, z) == 0 && chunk.At(x, y+1, z) == 0
}
