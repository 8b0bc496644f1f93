package terrain

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/world"
)

func TestArenaNeverOverlapsAndFindsAnyGapThatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const capacity = 200
		a, owned := newArena(capacity), make([]bool, capacity)
		var held []extent
		for range 100 {
			if len(held) > 0 && rapid.Bool().Draw(t, "give") {
				i := rapid.IntRange(0, len(held)-1).Draw(t, "which")
				a.give(held[i])
				clear(owned[held[i].first:][:held[i].count])
				held = slices.Delete(held, i, i+1)
				continue
			}
			count, want := rapid.IntRange(1, 60).Draw(t, "count"), -1
			for first := capacity - count; first >= 0; first-- {
				if !slices.Contains(owned[first:][:count], true) {
					want = first
				}
			}
			got, ok := a.take(count)
			if ok != (want >= 0) || ok && got.first != want {
				t.Fatalf("took %v, %v; the lowest gap is at %d", got, ok, want)
			}
			if ok {
				copy(owned[got.first:], slices.Repeat([]bool{true}, count))
				held = append(held, got)
			}
		}
	})
}

var blankQuads = make([]world.Quad, 1<<17)

func meshOfSize(quads int) *world.Mesh {
	mesh := &world.Mesh{Quads: blankQuads[:quads], Max: [3]uint8{32, 32, 32}}
	for g := range mesh.Ends {
		mesh.Ends[g] = uint32(quads)
	}
	return mesh
}

func (t *Terrain) put(key world.ChunkKey, mesh *world.Mesh) error {
	err := t.Upload(key, mesh, 0, len(mesh.Quads))
	if err == nil {
		t.Publish(key)
		t.Show(key, 0, 0)
	}
	return err
}

// idle runs frames that draw a tiny picture, so that every page is in use while they fly.
func idle(tb testing.TB, t *Terrain, frames int) {
	camera := lookingFrom(world.Point{}, 0, 0, 8, 8)
	visibility := t.scope.Buffer("visibility", VisibilityBytes(8, 8, true))
	defer visibility.Retire()
	for range frames {
		f := t.scope.Frame()
		t.Sync(f)
		t.DrawMain(f, &camera, visibility)
		gputest.Must(tb, f.Submit())
	}
}

func TestPoolGrowsWithFramesInFlightUpToItsBudgetAndShrinksAgain(t *testing.T) {
	const budget, quads = 4 << 20, 1 << 15
	terrain := newTerrain(gputest.Null(t, 0), budget, Lanes{})
	var keys []world.ChunkKey
	for {
		key := world.ChunkKey{X: int32(len(keys))}
		if err := terrain.put(key, meshOfSize(quads)); errors.Is(err, ErrNoRoom) {
			break
		} else {
			gputest.Must(t, err)
		}
		keys = append(keys, key)
		idle(t, terrain, 1)
	}
	if m := terrain.Memory(); m.Peak != budget || m.Used != budget || m.ByLevel[0] != budget {
		t.Fatalf("full at %+v, want %d throughout", m, budget)
	}

	terrain.Release(keys[0])
	for range gpu.FramesInFlight + 2 {
		if err := terrain.put(keys[0], meshOfSize(quads)); !errors.Is(err, ErrRoomPending) {
			t.Fatalf("within the grace period: got %v, want ErrRoomPending", err)
		}
		idle(t, terrain, 1)
	}
	gputest.Must(t, terrain.put(keys[0], meshOfSize(quads)))

	for _, key := range keys {
		terrain.Release(key)
	}
	idle(t, terrain, idlePageFrames+10)
	if m := terrain.Memory(); m != (Memory{Peak: budget}) {
		t.Errorf("emptied, it still holds %+v", m)
	}
}

func TestDriverOutOfMemoryIsNoRoomAndDrawingGoesOn(t *testing.T) {
	terrain := newTerrain(gputest.Null(t, 28<<20), 64<<20, Lanes{})
	idle(t, terrain, 1)
	var err error
	for x := int32(0); err == nil; x++ {
		err = terrain.put(world.ChunkKey{X: x}, meshOfSize(1<<15))
		idle(t, terrain, 1)
	}
	if !errors.Is(err, ErrNoRoom) || terrain.Memory().Used == 0 {
		t.Fatalf("got %v with %+v, want ErrNoRoom after some pages", err, terrain.Memory())
	}
}

func TestChurnAtThreeQuartersFullNeverRunsOutOfRoom(t *testing.T) {
	const budget = 16 << 20
	terrain := newTerrain(gputest.Null(t, 0), budget, Lanes{})
	random := rand.New(rand.NewPCG(5, 6))
	var keys []world.ChunkKey
	for x := range int32(30_000) {
		for terrain.Memory().Used > budget*3/4 {
			i := random.IntN(len(keys))
			terrain.Release(keys[i])
			keys = slices.Delete(keys, i, i+1)
		}
		keys = append(keys, world.ChunkKey{X: x})
		if err := terrain.put(world.ChunkKey{X: x}, meshOfSize(1+int(random.ExpFloat64()*1200))); err != nil {
			t.Fatalf("mesh %d: %v", x, err)
		}
		if x%8 == 0 {
			terrain.Sync(terrain.scope.Frame())
			gputest.Must(t, terrain.scope.Frame().Submit())
		}
	}
}
