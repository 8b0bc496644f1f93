package lod

import (
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

var soaking = os.Getenv("YONDER_SOAK") == "1"

// hillHeight is rolling ground whose slope stays below hillSlope.
func hillHeight(x, z float64) float64 {
	return 100 + 60*math.Sin(x/400)*math.Cos(z/300) + 900*math.Sin(x/9000+z/7000)
}

const hillSlope, hillLowest, hillHighest = 0.45, -861, 1061

func hillOutcome(w Want) Outcome {
	origin, span := w.Key.Origin(), float64(w.Key.SpanBlocks())
	middle := hillHeight(float64(origin.X)+span/2, float64(origin.Z)+span/2)
	lowY, highY := max(middle-hillSlope*span*0.71-1, hillLowest), min(middle+hillSlope*span*0.71+1, hillHighest)
	o := Outcome{Claim: w.Claim, Survey: SurveyColumn(w.Key, int32(lowY), int32(highY))}
	if o.Survey.Kind == Surface || o.Survey.Kind == Buried && w.Dig {
		hash := uint32(w.Key.X*73856093^w.Key.Y*19349663^w.Key.Z*83492791^w.Key.Level*7919) * 2654435761
		o.SizeBytes, o.Open = int32(1000+hash>>18), world.Sides(hash>>4&(hash>>10)&63)
	}
	return o
}

// model stands for the rest of the pipeline. It finishes wanted chunks late and
// in a random order, and keeps what a renderer would be drawing.
type model struct {
	*Planner
	t      testing.TB
	random *rand.Rand
	at     mgl64.Vec3

	wanted              map[world.ChunkKey]Want
	toMesh, toUpload    []Want
	resident            map[world.ChunkKey]int32
	drawn               map[world.ChunkKey]Show
	nearby              map[world.ChunkKey]bool
	failing             func(world.ChunkKey) bool
	asked, sceneChanges int
}

func newModel(t testing.TB, seed uint64, distances Distances, budgetBytes int64) *model {
	planner, err := NewPlanner(distances, budgetBytes)
	if err != nil {
		t.Fatal(err)
	}
	return &model{
		Planner: planner, t: t, random: rand.New(rand.NewPCG(seed, 1)),
		wanted: map[world.ChunkKey]Want{}, resident: map[world.ChunkKey]int32{},
		drawn: map[world.ChunkKey]Show{}, nearby: map[world.ChunkKey]bool{},
	}
}

func aboveHills(x, z, height float64) mgl64.Vec3 { return mgl64.Vec3{x, hillHeight(x, z) + height, z} }

func (m *model) moveTo(eye mgl64.Vec3) {
	m.at = eye
	m.Move(Camera{Eye: world.PointAt(eye), Forward: mgl64.Vec3{1, 0, 0}})
}

func (m *model) applyPlan() {
	plan := m.Plan()
	for _, w := range plan.Wants {
		if m.wanted[w.Key].Ticket != w.Ticket {
			m.wanted[w.Key], m.toMesh = w, append(m.toMesh, w)
			m.asked++
		}
	}
	for _, c := range plan.Unwants {
		if m.wanted[c.Key].Ticket != c.Ticket {
			continue
		}
		if _, drawn := m.drawn[c.Key]; drawn {
			m.t.Fatalf("%v was given up while it was drawn", c.Key)
		}
		delete(m.wanted, c.Key)
		delete(m.resident, c.Key)
	}
	for _, key := range plan.NearbyIn {
		m.nearby[key] = true
	}
	for _, key := range plan.NearbyOut {
		delete(m.nearby, key)
	}
}

func (m *model) take(from *[]Want) Want {
	i, last := m.random.IntN(len(*from)), len(*from)-1
	w := (*from)[i]
	(*from)[i], *from = (*from)[last], (*from)[:last]
	return w
}

// work finishes up to count jobs of each stage, stale ones included.
func (m *model) work(count int) {
	for range min(count, len(m.toUpload)) {
		w := m.take(&m.toUpload)
		if m.wanted[w.Key].Ticket == w.Ticket {
			m.resident[w.Key] = hillOutcome(w).SizeBytes
		}
		m.Resident(w.Claim)
	}
	for range min(count, len(m.toMesh)) {
		w := m.take(&m.toMesh)
		if m.failing != nil && m.failing(w.Key) {
			m.Meshed(Outcome{Claim: w.Claim, Failed: true})
			continue
		}
		m.Meshed(hillOutcome(w))
		m.toUpload = append(m.toUpload, w)
	}
}

// frame does some work, and draws.
func (m *model) frame(count int) {
	m.work(count)
	m.applyPlan()
	scene := m.Scene()
	m.sceneChanges += len(scene.Hides) + len(scene.Shows)
	for _, key := range scene.Hides {
		delete(m.drawn, key)
	}
	for _, show := range scene.Shows {
		if _, resident := m.resident[show.Key]; !resident {
			m.t.Fatalf("%v is drawn but not resident", show.Key)
		}
		m.drawn[show.Key] = show
	}
	m.applyPlan()
}

func (m *model) settle() {
	for m.frame(0); len(m.toMesh)+len(m.toUpload) > 0 || m.HoldsBack(); {
		m.frame(1 + m.random.IntN(600))
	}
	m.frame(0)
	if progress := m.Progress(); progress.Pending != 0 || !progress.Covered || !progress.Underfoot || m.unmeshed != 0 {
		m.t.Fatalf("no work is left, but the planner says %+v", progress)
	}
}

func (m *model) loseDevice() {
	m.DeviceLost()
	clear(m.resident)
	clear(m.drawn)
	m.toUpload = nil
	m.toMesh = slices.SortedFunc(maps.Values(m.wanted), func(a, b Want) int { return int(a.Ticket) - int(b.Ticket) })
}

// levelsAt returns the levels that draw the ground at a place.
func (m *model) levelsAt(x, z float64) (levels []int) {
	ground := world.PointAt(aboveHills(x, z, 0)).Block
	for level := range world.MaxLevel + 1 {
		if _, drawn := m.drawn[ground.Chunk(level)]; drawn {
			levels = append(levels, level)
		}
	}
	return levels
}

// checkCover samples the ground at all distances within the horizon.
func (m *model) checkCover(samples int) {
	m.t.Helper()
	covered := m.Progress().Covered
	for range samples {
		distance, angle := math.Pow(float64(m.distances.HorizonBlocks), m.random.Float64()), 2*math.Pi*m.random.Float64()
		x, z := m.at[0]+distance*math.Cos(angle), m.at[2]+distance*math.Sin(angle)
		if levels := m.levelsAt(x, z); len(levels) > 1 || covered && len(levels) == 0 {
			m.t.Fatalf("from %v the ground at %.0f,%.0f is drawn by levels %v", m.at, x, z, levels)
		}
	}
}

// checkSeams checks every drawn chunk against what is drawn round it.
func (m *model) checkSeams() {
	m.t.Helper()
	for key, show := range m.drawn {
		if over, found := m.drawnOver(key.Parent()); found {
			m.t.Fatalf("%v is drawn inside %v", key, over.Key)
		}
		for side := range world.Face(world.SideCount) {
			other, found := m.drawnOver(key.Neighbour(side))
			if !found {
				continue
			}
			seam := other.Key.Level != key.Level
			if show.Seams.Has(side) != seam || seam && !other.Seams.Has(side.Opposite()) || show.Plugs.Has(side) {
				m.t.Fatalf("%+v meets %+v on side %d", show, other, side)
			}
		}
	}
}

func (m *model) drawnOver(key world.ChunkKey) (Show, bool) {
	for ; key.Level <= world.MaxLevel; key = key.Parent() {
		if show, drawn := m.drawn[key]; drawn {
			return show, true
		}
	}
	return Show{}, false
}

func (m *model) residentBytes() (total int64) {
	for _, size := range m.resident {
		total += int64(size)
	}
	return total
}
