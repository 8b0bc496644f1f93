package terrain

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

func TestAMeshLargerThanAPageCostsOnlyItsOwnBytes(t *testing.T) {
	const budget, quads = 16 << 20, 14 << 17
	terrain := newTerrain(gputest.Null(t, 0), budget, Lanes{Culling: CullNothing})
	huge := meshOfSize(0)
	huge.Quads = make([]world.Quad, quads)
	for g := range huge.Ends {
		huge.Ends[g] = quads
	}
	gputest.Must(t, terrain.put(world.ChunkKey{}, huge))
	if err := terrain.put(world.ChunkKey{X: 1}, huge); !errors.Is(err, ErrNoRoom) {
		t.Errorf("a second one gave %v", err)
	}
	gputest.Must(t, terrain.put(world.ChunkKey{X: 1}, meshOfSize(1<<17)))
	idle(t, terrain, 1)
	if m, c := terrain.Memory(), terrain.Counts()[0]; m.Used != 15<<20 || c.Resident != 2 || c.Visible != 2 || c.Quads != 15<<17 {
		t.Errorf("two chunks of 15 MiB give %+v and %+v", m, c)
	}
	gputest.Must(t, terrain.put(world.ChunkKey{}, meshOfSize(8)))
	terrain.Release(world.ChunkKey{X: 1})
	if idle(t, terrain, 1); terrain.Memory().Used != 64 || terrain.Counts()[0].Quads != 8 {
		t.Errorf("8 quads are left as %+v and %+v", terrain.Memory(), terrain.Counts()[0])
	}
}

func TestAMeshOfSeveralPartsIsDrawnWhole(t *testing.T) {
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	camera, plain := lookingFrom(world.PointAt(mgl64.Vec3{16, 70, 16}), 0, -math.Pi/2, 64, 64), hillMeshes()[world.ChunkKey{}]
	gputest.Must(t, terrain.put(world.ChunkKey{}, plain))
	want := shoot(t, terrain, camera)

	const repeats = 37
	repeated := &world.Mesh{Min: plain.Min, Max: plain.Max}
	for _, quad := range plain.Quads {
		repeated.Quads = append(repeated.Quads, slices.Repeat([]world.Quad{quad}, repeats)...)
	}
	for g, end := range plain.Ends {
		repeated.Ends[g] = end * repeats
	}
	for first := 0; first < len(repeated.Quads); first += 7001 {
		gputest.Must(t, terrain.Upload(world.ChunkKey{}, repeated, first, min(7001, len(repeated.Quads)-first)))
	}
	terrain.Publish(world.ChunkKey{})
	if got := shoot(t, terrain, camera); len(repeated.Quads) < 2*partQuads || !slices.Equal(got, want) || terrain.Counts()[0].Resident != 1 {
		t.Errorf("%d quads draw another picture, or count as %+v", len(repeated.Quads), terrain.Counts()[0])
	}
}

func TestTwoPassesDrawWhat64BitAtomicsDo(t *testing.T) {
	with := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	without := newTerrain(gputest.VulkanWithout(t, rhi.FeatureAtomics64), sceneBudgetBytes, Lanes{})
	addHills(t, with, hillMeshes(), world.ChunkKey{})
	addHills(t, without, hillMeshes(), world.ChunkKey{})
	// Each view leaves the late phase of culling something to draw in front of the early one's.
	for i, lanes := range []Lanes{{}, {}, {Hardware: true}, {Hardware: true}} {
		with.SetLanes(lanes)
		without.SetLanes(lanes)
		camera := lookingFrom(valley.Add(mgl64.Vec3{float64(i%2) * -60, float64(i%2) * 45, 0}), math.Pi/2, -0.2, 128, 72)
		if !slices.Equal(shoot(t, without, camera), shoot(t, with, camera)) {
			t.Errorf("view %d differs", i)
		}
	}
}

func TestAFullTileListChangesNoPixelAndGrows(t *testing.T) {
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	addHills(t, terrain, hillMeshes(), world.ChunkKey{})
	camera := lookingFrom(valley, 0.4, 0.1, 320, 180)
	want := shoot(t, terrain, camera)
	const few = 600
	terrain.raster.tiles.resize(terrain.scope.Frame(), few)
	for frame := range 3 {
		if !slices.Equal(shoot(t, terrain, camera), want) {
			t.Errorf("frame %d differs", frame)
		}
	}
	if terrain.raster.tiles.tiles <= few {
		t.Error("the list has not grown")
	}
}

func TestSightingsNameWhatIsNotOccludedAndThenFallQuiet(t *testing.T) {
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	addHills(t, terrain, hillMeshes(), world.ChunkKey{})
	addHills(t, terrain, hillMeshes(), world.ChunkKey{X: 6})
	visible := map[world.ChunkKey]bool{}
	look := func(yaw float64) (reports int) {
		camera := lookingFrom(valley, yaw, 0, 160, 90)
		shoot(t, terrain, camera)
		for range 3 {
			camera.Jitter[0], camera.Clock = camera.Jitter[0]+1e-4, camera.Clock+1
			shoot(t, terrain, camera)
			terrain.RequestSightings(terrain.scope.Frame(), camera)
			seen, unseen, _ := terrain.Sightings()
			reports += len(seen) + len(unseen)
			for _, key := range seen {
				visible[key] = true
			}
			for _, key := range unseen {
				delete(visible, key)
			}
		}
		if _, _, current := terrain.Sightings(); !current || len(visible) != int(terrain.Counts()[0].Visible) {
			t.Errorf("%d chunks were sighted, of %+v", len(visible), terrain.Counts()[0])
		}
		return reports
	}
	if look(math.Pi/2) == 0 || visible[world.ChunkKey{X: 8}] || look(-math.Pi/2) == 0 || look(-math.Pi/2) != 0 {
		t.Errorf("sighted %v", visible)
	}
}

func TestCellsAreMeasuredInPixels(t *testing.T) {
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	gputest.Must(t, terrain.put(world.ChunkKey{Level: 3}, hillMeshes()[world.ChunkKey{}]))
	camera := lookingFrom(world.PointAt(mgl64.Vec3{128, 10_128, 128}), 0, -math.Pi/2, 64, 64)
	camera.HalfHeight = 0.0128 // A pixel is 4 blocks wide there.
	f, visibility := terrain.scope.Frame(), terrain.scope.Buffer("visibility", VisibilityBytes(64, 64, true))
	terrain.Sync(f)
	terrain.DrawMain(f, &camera, visibility)
	sizes, err := MeasureCells(f, &camera, visibility)
	if gputest.Must(t, err); math.Abs(sizes.Quantile(0.5)-2) > 0.05 {
		t.Errorf("cells of 8 blocks measure %v pixels", sizes.Quantile(0.5))
	}
}
