package lod

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// sharp is three times the reach that modest gives.
const sharp = 1.0 / 96

func (m *model) lookFrom(eye mgl64.Vec3, yaw, cellWidth float64, rule SightRule) {
	m.at = eye
	sin, cos := math.Sincos(yaw)
	forward := mgl64.Vec3{cos, 0, sin}
	m.Move(Camera{Eye: world.PointAt(eye), Forward: forward, Sight: Sight{
		CellWidth: cellWidth, Right: mgl64.Vec3{-sin, 0, cos}, Up: mgl64.Vec3{0, 1, 0}, Forward: forward, HalfWidth: 0.6, HalfHeight: 0.5, Rule: rule,
	}})
}

// widestCell samples the ground in a direction.
func (m *model) widestCell(yaw float64) (widest float64) {
	for distance := 100.0; distance < 6000; distance *= 1.02 {
		x, z := m.at[0]+distance*math.Cos(yaw), m.at[2]+distance*math.Sin(yaw)
		if level := m.levelsAt(x, z)[0]; level > 0 {
			widest = max(widest, float64(int(1)<<level)/aboveHills(x, z, 0).Sub(m.at).Len())
		}
	}
	return widest
}

// settleSeeing plays the renderer's part: it sees the drawn chunks that are in the frustum and not hidden.
func (m *model) settleSeeing(hidden func(world.ChunkKey) bool) {
	for asked := -1; asked != m.asked; {
		asked = m.asked
		m.frame(0)
		var s Sightings
		for key := range m.drawn {
			if m.refinement.frustum.touches(key) && !hidden(key) {
				s.Seen = append(s.Seen, key)
			} else {
				s.Unseen = append(s.Unseen, key)
			}
		}
		m.Sighted(s)
		m.settle()
	}
}

func nothingHidden(world.ChunkKey) bool { return false }

func TestOnlyWhatIsSeenIsRefinedAndTurningBackFindsIt(t *testing.T) {
	for _, rule := range []SightRule{ByFrustum, BySightings} {
		m := newModel(t, 1, modest, 0)
		m.lookFrom(home, 0, sharp, rule)
		m.settleSeeing(nothingHidden)
		if ahead, behind := m.widestCell(0.3), m.widestCell(math.Pi); ahead > sharp || behind < 2*sharp {
			t.Errorf("rule %d: cells are %v ahead and %v behind", rule, ahead/sharp, behind/sharp)
		}
		m.lookFrom(home, math.Pi, sharp, rule)
		m.settleSeeing(nothingHidden)
		asked := m.asked
		m.lookFrom(home, 0, sharp, rule)
		if m.settleSeeing(nothingHidden); m.asked != asked || m.widestCell(math.Pi) > sharp {
			t.Errorf("rule %d: turning back asked for %d chunks", rule, m.asked-asked)
		}
		m.checkSeams()
		m.lookFrom(home, 0, 0, rule)
		if m.settle(); !maps.Equal(m.drawn, settled(t, 1, modest, 0).drawn) {
			t.Errorf("rule %d: switched off, it differs from a planner that never refined", rule)
		}
	}
}

func TestOccludedLandIsNotRefined(t *testing.T) {
	m := newModel(t, 1, modest, 0)
	m.lookFrom(home, 0, sharp, BySightings)
	m.settleSeeing(func(key world.ChunkKey) bool { return float64(key.Origin().Z) > home[2] })
	if seen, hidden := m.widestCell(-0.4), m.widestCell(0.4); seen > sharp || hidden < 2*sharp {
		t.Errorf("cells are %v where seen and %v where hidden", seen/sharp, hidden/sharp)
	}
}

// budgetFor returns a budget that holds modest's chunks, and a share of one view's refinement.
func budgetFor(t *testing.T, share float64) int64 {
	m := settled(t, 1, modest, 0)
	floor := m.residentBytes()
	m.lookFrom(home, 0, sharp, ByViewAlone)
	m.settle()
	return (floor + int64(share*float64(m.residentBytes()-floor))) / usableEighths * 8
}

func TestByTheViewAloneNothingDependsOnOrderOrHistory(t *testing.T) {
	for _, budget := range []int64{0, budgetFor(t, 0.5), budgetFor(t, -0.05)} {
		cold, travelled := newModel(t, 1, modest, budget), newModel(t, 2, modest, budget)
		cold.lookFrom(home, 0, sharp, ByViewAlone)
		cold.settle()
		travelled.lookFrom(home, 2, sharp/2, ByFrustum)
		travelled.settle()
		travelled.lookFrom(home, 0, sharp, ByViewAlone)
		if travelled.settle(); !maps.Equal(cold.drawn, travelled.drawn) {
			t.Errorf("budget %d: %d chunks against %d", budget, len(cold.drawn), len(travelled.drawn))
		}
		// As shot does when it starts to draw.
		for _, rule := range []SightRule{ByFrustum, BySightings} {
			changes := cold.sceneChanges
			cold.lookFrom(home, 0, sharp, rule)
			if cold.settleSeeing(nothingHidden); cold.sceneChanges != changes {
				t.Errorf("budget %d: rule %d changed a settled view", budget, rule)
			}
		}
	}
}

func TestAtTheLimitTheUnseenGoesFirstAndStandingStillChangesNothing(t *testing.T) {
	for _, c := range []struct {
		share float64
		sharp bool
	}{{2, true}, {0.5, false}} {
		budget := budgetFor(t, c.share)
		for _, rule := range []SightRule{ByFrustum, BySightings} {
			m := newModel(t, 3, modest, budget)
			for _, yaw := range []float64{0, 2, 4, 0} {
				m.lookFrom(home, yaw, sharp, rule)
				m.settleSeeing(nothingHidden)
				widest, asked := m.widestCell(yaw), m.asked
				if (widest <= sharp) != c.sharp || widest > 2.6*sharp || m.residentBytes() > budget || m.Progress().DetailBlocks != modest.DetailBlocks {
					t.Errorf("%+v, rule %d, yaw %v: cells are %v with %+v", c, rule, yaw, widest/sharp, m.Progress())
				}
				m.lookFrom(home, yaw, sharp, rule)
				if m.settleSeeing(nothingHidden); m.asked != asked {
					t.Errorf("%+v, rule %d: standing still asked for %d chunks", c, rule, m.asked-asked)
				}
			}
		}
	}
}

func TestRefinementFollowsTheFloorAndStartsInTheMiddle(t *testing.T) {
	m := settled(t, 1, modest, 0)
	m.lookFrom(home, 0, sharp, ByFrustum)
	var sum, count [2]float64
	for _, w := range m.Plan().Wants {
		if w.Priority >= 2.0*world.ChunkSize/MaxDetailBlocks {
			t.Fatalf("%+v may outrank a chunk within detail", w)
		}
		gap, edge := gapTo(home, w.Key), 0
		if math.Abs(gap[2]) > 0.3*gap[0] {
			edge = 1
		}
		sum[edge], count[edge] = sum[edge]+float64(w.Priority), count[edge]+1
	}
	if !(sum[0]/count[0] > 1.2*sum[1]/count[1]) {
		t.Errorf("the mean priority is %v in the middle and %v at the edges", sum[0]/count[0], sum[1]/count[1])
	}
}

func TestRefiningOnTheMoveKeepsTheCover(t *testing.T) {
	m := newModel(t, 4, modest, budgetFor(t, 1))
	for frame := range 150 {
		m.lookFrom(aboveHills(home[0]+float64(frame*frame), home[2], 30), float64(frame)/9, sharp/float64(1+frame/40%2), SightRule(frame/25%3))
		m.Sighted(Sightings{Seen: slices.Collect(maps.Keys(m.drawn))})
		m.frame(m.random.IntN(900))
		if m.checkCover(40); frame == 70 {
			m.loseDevice()
		}
	}
	m.lookFrom(m.at, 0, 0, ByFrustum)
	if m.settle(); m.refinement.sizeBytes != 0 {
		t.Errorf("%d bytes of refinement are left", m.refinement.sizeBytes)
	}
	m.checkSeams()
}

func TestATeleportHidesAFewChunksAFrame(t *testing.T) {
	away := aboveHills(home[0]+6000, home[2], 20)
	m := newModel(t, 1, modest, 0)
	m.lookFrom(home, 0, sharp/3, ByFrustum)
	m.settle()
	m.lookFrom(away, math.Pi/2, sharp, ByFrustum)
	frames := 0
	for m.applyPlan(); m.HoldsBack(); frames++ {
		if len(m.hides) > 1000 {
			t.Fatalf("one scene hides %d chunks", len(m.hides))
		}
		m.frame(100)
		m.checkCover(50)
	}
	if m.settle(); frames < 3 || m.levelsAt(home[0], home[2])[0] < 5 {
		t.Errorf("after %d frames the old place is drawn at level %v", frames, m.levelsAt(home[0], home[2]))
	}
	m.checkSeams()
}
