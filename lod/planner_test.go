package lod

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

var (
	modest = Distances{DetailBlocks: 64, HorizonBlocks: 8192}
	home   = aboveHills(1234.5, -777.25, 20)
)

func settled(t testing.TB, seed uint64, distances Distances, budgetBytes int64) *model {
	m := newModel(t, seed, distances, budgetBytes)
	m.moveTo(home)
	m.settle()
	return m
}

// wander flies, hovers, teleports, changes settings and loses the device at random.
func (m *model) wander(frames int) {
	var velocity mgl64.Vec3
	height := 20.0
	for frame := range frames {
		next := m.at.Add(velocity)
		switch r := m.random; r.IntN(60) {
		case 0, 1, 2:
			velocity = mgl64.Vec3{r.NormFloat64(), 0, r.NormFloat64()}.Mul(math.Pow(100, r.Float64()))
			height = math.Pow(2000, r.Float64()) - 40
		case 3:
			next = next.Add(mgl64.Vec3{r.NormFloat64(), 0, r.NormFloat64()}.Mul(30_000))
		case 4:
			if err := m.Configure(Distances{32 << r.IntN(2), 1024 << r.IntN(8)}); err != nil {
				m.t.Fatal(err)
			}
		case 5:
			if r.IntN(4) == 0 {
				m.loseDevice()
			}
		}
		m.moveTo(aboveHills(next[0], next[2], height))
		m.frame(m.random.IntN(300))
		m.checkCover(40)
		if frame%10 == 0 {
			m.checkSeams()
		}
	}
}

func TestSoakEveryRegionIsDrawnByOneLevel(t *testing.T) {
	seeds := uint64(6)
	if soaking {
		seeds = 300
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			m := newModel(t, seed, modest, []int64{0, 6 << 20}[seed%2])
			corner := []float64{0, world.MaxXZ - 1e6, -world.MaxXZ + 1e6}[seed%3]
			m.moveTo(aboveHills(corner, corner, 20))
			m.wander(1000)
			m.settle()
			m.checkSeams()
			if len(m.nearby) != 7*7*7 || m.Progress().WantedBytes != m.residentBytes() {
				t.Errorf("%d chunks are nearby, and %d bytes resident, with %+v", len(m.nearby), m.residentBytes(), m.Progress())
			}
		})
	}
}

func TestCoverHoldsInFlightHoweverSlowTheDetail(t *testing.T) {
	m := settled(t, 1, modest, 0)
	for range 500 {
		m.moveTo(aboveHills(m.at[0]+20, m.at[2], 30))
		m.applyPlan()
		// Only the cover is ever finished.
		m.toMesh = slices.DeleteFunc(m.toMesh, func(w Want) bool { return w.Priority < CoverPriority })
		m.frame(1000)
		if m.checkCover(20); !m.Progress().Covered {
			t.Fatalf("the cover has a hole, seen from %v", m.at)
		}
	}
}

func TestSettledSetIgnoresArrivalOrder(t *testing.T) {
	for _, budgetBytes := range []int64{0, 12 << 20, 5 << 20, 2 << 20, 600 << 10} {
		first := settled(t, 0, modest, budgetBytes)
		for seed := uint64(1); seed < 5; seed++ {
			if again := settled(t, seed, modest, budgetBytes); !maps.Equal(first.drawn, again.drawn) {
				t.Errorf("in %d bytes, seed %d draws %d chunks and seed 0 draws %d", budgetBytes, seed, len(again.drawn), len(first.drawn))
			}
		}
		before := maps.Clone(first.drawn)
		first.loseDevice()
		if first.settle(); !maps.Equal(first.drawn, before) {
			t.Errorf("in %d bytes, a lost device changes what is drawn", budgetBytes)
		}
	}
}

func TestEachLevelReachesTwiceAsFar(t *testing.T) {
	m := settled(t, 0, modest, 0)
	for level := range 7 {
		reach := float64(modest.DetailBlocks << level)
		if got := m.levelsAt(home[0]+0.8*reach, home[2]); len(got) != 1 || got[0] > level {
			t.Errorf("within %v blocks the level is %v, want at most %d", reach, got, level)
		}
		if got := m.levelsAt(home[0], home[2]-2.5*reach); reach < 3000 && got[0] <= level {
			t.Errorf("well beyond %v blocks the level is still %v", reach, got)
		}
	}
}

func TestCostGrowsWithTheLogarithmOfTheHorizon(t *testing.T) {
	near, far := settled(t, 0, Distances{64, 65_536}, 0), settled(t, 0, Distances{64, MaxHorizonBlocks}, 0)
	if far.checkCover(500); float64(far.asked) > 1.5*float64(near.asked) {
		t.Errorf("a horizon 16 times as far takes %d chunks, against %d", far.asked, near.asked)
	}
}

func TestCoverAndGroundUnderfootComeFirst(t *testing.T) {
	m := newModel(t, 0, Distances{512, 262_144}, 0)
	m.moveTo(home)
	wants := m.Plan().Wants
	underfoot := world.PointAt(aboveHills(home[0], home[2], 0)).Block.Chunk(0)
	if !slices.ContainsFunc(wants, func(w Want) bool { return w.Key == underfoot }) {
		t.Error("the first plan lacks the ground underfoot")
	}
	cover := slices.DeleteFunc(slices.Clone(wants), func(w Want) bool { return w.Priority < CoverPriority })
	if len(cover) > 100 {
		t.Errorf("the cover takes %d chunks", len(cover))
	}
	for _, w := range cover {
		m.Meshed(hillOutcome(w))
		m.Resident(w.Claim)
	}
	m.Plan()
	if m.Scene(); !m.Progress().Covered {
		t.Error("the chunks of the highest priority do not cover the horizon")
	}
	if m.Progress().Underfoot {
		t.Error("the eye is below the cover's peaks, but the ground underfoot counts as done")
	}
}

func TestPriorityFavoursNearAheadAndInView(t *testing.T) {
	m := settled(t, 0, Distances{128, 1024}, 0)
	rank := func(dx float64, camera Camera) float32 {
		camera.Eye = world.PointAt(home)
		m.Move(camera)
		return m.priority(m.roots.find(world.PointAt(aboveHills(home[0]+dx, home[2], 0)).Block.Chunk(1)))
	}
	east, west := mgl64.Vec3{1, 0, 0}, mgl64.Vec3{-1, 0, 0}
	if rank(140, Camera{}) <= rank(230, Camera{}) {
		t.Error("a far chunk goes before a near one")
	}
	if rank(230, Camera{Forward: east}) <= rank(230, Camera{Forward: west}) {
		t.Error("a chunk in view does not go first")
	}
	if rank(230, Camera{Velocity: east.Mul(200)}) <= rank(230, Camera{Velocity: west.Mul(200)}) {
		t.Error("a chunk ahead does not go first")
	}
}

func TestTurningReranksWhatWaits(t *testing.T) {
	m := newModel(t, 0, modest, 0)
	m.moveTo(home)
	m.frame(0)
	for range rerankMoves {
		m.Move(Camera{Eye: world.PointAt(home), Forward: mgl64.Vec3{-1, 0, 0}})
	}
	if again := m.Plan().Wants; len(again) < len(m.wanted) {
		t.Errorf("%d of %d waiting chunks were ranked again", len(again), len(m.wanted))
	}
}

func TestHoveringAtABoundaryChangesNothing(t *testing.T) {
	m := settled(t, 0, modest, 0)
	sway := func() {
		for _, dx := range []float64{2.5, 0, -2.5, 0} {
			m.moveTo(mgl64.Vec3{1248 + dx, home[1], home[2]})
			m.settle()
		}
	}
	sway()
	m.asked, m.sceneChanges = 0, 0
	if sway(); m.asked+m.sceneChanges != 0 {
		t.Errorf("swaying asked for %d chunks, and changed %d", m.asked, m.sceneChanges)
	}
}

func TestTeleportDropsStaleWork(t *testing.T) {
	m := newModel(t, 0, modest, 0)
	m.moveTo(home)
	for range 10 {
		m.frame(200)
	}
	m.moveTo(aboveHills(90_000, 0, 20))
	m.frame(0)
	for key := range m.wanted {
		if levelLength(gapTo(m.at, key)) > 3*float64(modest.HorizonBlocks) {
			t.Fatalf("%v is still wanted", key)
		}
	}
}

func TestNewDistancesRemakeOnlyWhatChangesLevel(t *testing.T) {
	m := settled(t, 0, modest, 0)
	for _, distances := range []Distances{{96, 8192}, {96, 65_536}, {48, 65_536}, {48, 2048}, modest} {
		before := maps.Clone(m.wanted)
		if err := m.Configure(distances); err != nil {
			t.Fatal(err)
		}
		for m.frame(0); len(m.toMesh)+len(m.toUpload) > 0; m.frame(100) {
			if len(m.levelsAt(home[0]+1500, home[2])) != 1 {
				t.Fatalf("changing to %v blanked the ground", distances)
			}
		}
		m.settle()
		for key, w := range m.wanted {
			if old, was := before[key]; was && old.Ticket != w.Ticket && old.Dig == w.Dig {
				t.Fatalf("changing to %v remade %v", distances, key)
			}
		}
		if fresh := settled(t, 1, distances, 0); !maps.Equal(m.drawn, fresh.drawn) {
			t.Errorf("changing to %v draws %d chunks, and starting there %d", distances, len(m.drawn), len(fresh.drawn))
		}
	}
}

func TestMemoryLimitDropsDetailAndGivesItBack(t *testing.T) {
	full := settled(t, 0, modest, 0).residentBytes()
	m := settled(t, 0, modest, full/2)
	m.checkCover(500)
	if got := m.residentBytes(); got > full/2 || got < full/3 || m.Progress().DetailBlocks >= modest.DetailBlocks {
		t.Fatalf("in %d bytes, %d are resident with %+v", full/2, got, m.Progress())
	}
	// High in the sky little is wanted.
	m.moveTo(home.Add(mgl64.Vec3{0, 20_000, 0}))
	m.settle()
	if got := m.Progress().DetailBlocks; got != modest.DetailBlocks {
		t.Errorf("with room to spare the detail stays at %d", got)
	}
}

func TestDriverRefusalDropsDetailUntilTheEyeMovesOn(t *testing.T) {
	m := settled(t, 0, modest, 1<<30)
	before := m.residentBytes()
	m.NoRoom()
	m.settle()
	if m.checkCover(500); m.residentBytes() >= before {
		t.Fatalf("%d bytes stay resident, of %d", m.residentBytes(), before)
	}
	m.moveTo(aboveHills(home[0]+2*ceilingBlocks, home[2], 20))
	if m.settle(); m.Progress().DetailBlocks != modest.DetailBlocks {
		t.Errorf("the detail stays at %d", m.Progress().DetailBlocks)
	}
}

func TestTinyBudgetNamesTheLeastThatWorks(t *testing.T) {
	refusal, ok := errors.AsType[*PlanError](settled(t, 0, modest, 10_000).CheckBudget())
	if !ok || refusal.Code != CodeBudgetTooSmall {
		t.Fatalf("got %v", refusal)
	}
	if err := settled(t, 1, modest, refusal.Least).CheckBudget(); err != nil {
		t.Errorf("%d bytes were said to work: %v", refusal.Least, err)
	}
	if settled(t, 2, modest, refusal.Least-2048).CheckBudget() == nil {
		t.Errorf("less than %d bytes works too", refusal.Least)
	}
}

func TestDistancesHaveLimits(t *testing.T) {
	for distances, limit := range map[Distances]string{
		{31, 1024}: "32", {4097, 8192}: "4096", {64, 255}: "256", {512, 300}: "512", {64, MaxHorizonBlocks + 1}: "1048576", {-1, -1}: "32",
	} {
		if err := distances.Validate(); err == nil || !strings.Contains(err.Error(), limit) {
			t.Errorf("%v gives %v, want the limit %s", distances, err, limit)
		}
	}
}

func TestCavesAreFollowedNearByAndPluggedBeyond(t *testing.T) {
	m := settled(t, 0, Distances{512, 512}, 0)
	dug, plugged := 0, 0
	for key, show := range m.drawn {
		own := hillOutcome(m.wanted[key])
		if own.Survey.Kind == Buried {
			if dug++; gapTo(home, key).Len() > 2*mostCaveBlocks {
				t.Errorf("%v is buried far from the eye, but drawn", key)
			}
		}
		for side := range world.Face(world.SideCount) {
			behind, wanted := m.wanted[key.Neighbour(side)]
			_, drawn := m.drawn[behind.Key]
			if !wanted || drawn || key.Level > 0 || !own.Open.Has(side) || hillOutcome(behind).Survey.Kind != Buried {
				continue
			}
			if plugged++; !show.Plugs.Has(side) || gapTo(home, behind.Key).Len() < mostCaveBlocks-world.ChunkSize {
				t.Errorf("%+v is open to %v, which is not drawn", show, behind.Key)
			}
		}
	}
	if dug == 0 || plugged == 0 {
		t.Errorf("%d buried chunks are drawn, and %d sides plugged", dug, plugged)
	}
}

func TestFailedChunkLeavesNoHole(t *testing.T) {
	ground := world.PointAt(aboveHills(home[0], home[2], 0)).Block
	for level, drawnLevel := range map[int]int{0: 1, 3: 0} {
		m := newModel(t, 0, modest, 0)
		m.failing = func(key world.ChunkKey) bool { return key == ground.Chunk(level) }
		m.moveTo(home)
		m.settle()
		if got := m.levelsAt(home[0], home[2]); !slices.Equal(got, []int{drawnLevel}) {
			t.Errorf("with level %d failing, the ground is drawn by %v", level, got)
		}
	}
}

func TestExplainNamesTheReason(t *testing.T) {
	m := settled(t, 0, modest, 0)
	at := func(dx, height float64, level int) world.ChunkKey {
		return world.PointAt(aboveHills(home[0]+dx, home[2], height)).Block.Chunk(level)
	}
	for key, reason := range map[world.ChunkKey]string{
		at(0, 0, 0): "is drawn whenever", at(0, 0, 4): "finer chunks", at(3000, 0, 0): "too far off", at(90_000, 0, 5): "beyond the horizon",
		at(0, 2500, 0): "all air", at(0, -1500, 0): "all buried", at(0, 9000, 0): "above or below", at(0, 0, 14): "coarser than",
	} {
		if got := m.Explain(key); !strings.Contains(got, reason) {
			t.Errorf("%v: got %q, want %q", key, got, reason)
		}
	}
}

// BenchmarkPlannerFlight is one frame of the preset high at 2,000 blocks a second, with the model's own work.
func BenchmarkPlannerFlight(b *testing.B) {
	m := settled(b, 0, Distances{512, 262_144}, 0)
	for b.Loop() {
		m.moveTo(aboveHills(m.at[0]+2000.0/60, m.at[2], 40))
		m.frame(5000)
	}
}
