package actors

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
	"github.com/yonder/yonder/world/physics"
	"github.com/yonder/yonder/world/terrain"
)

func startViewer(t testing.TB, w *World, config ViewerConfig) *Viewer {
	t.Helper()
	instance, err := null.Open(null.Options{})
	must(t, err)
	config.Render.Instance, config.Distances = instance, cmp.Or(config.Distances, tinyDistances)
	v, err := w.NewViewer(config)
	must(t, err)
	t.Cleanup(func() {
		must(t, v.Close())
		instance.Close()
	})
	return v
}

func TestTwoViewersFarApartSettleAndSeeEachOthersEdits(t *testing.T) {
	w := openTestWorld(t, WorldConfig{Terrain: terrain.Flat()})
	config := ViewerConfig{Distances: lod.Distances{DetailBlocks: 32, HorizonBlocks: 8192}}
	viewers := []*Viewer{startViewer(t, w, config), startViewer(t, w, config)}
	eyes := []world.Pos{{Y: 70}, {X: 5000, Y: 70}}
	// meshBytesOver settles a viewer, and returns the size of what it draws at a place.
	meshBytesOver := func(i int, pos world.Pos) int64 {
		must(t, viewers[i].WaitSettled(patience(t), viewFrom(eyes[i])))
		for key, shown := range viewers[i].inner.Scene() {
			if key == pos.Chunk(int(key.Level)) && shown.Drawn {
				story, err := viewers[i].Explain(patience(t), key)
				must(t, err)
				return story.MeshBytes
			}
		}
		return 0
	}
	for builder, other := range []int{1, 0} {
		foot := eyes[builder].Add(world.Pos{X: 8})
		before := meshBytesOver(other, foot)
		applied(t)(w.Apply(Batch{Boxes: []BoxEdit{{patch.Box{Min: foot, Max: foot.Add(world.Pos{X: 15, Y: 600, Z: 15})}, "gold_block"}}}))
		if viewers[other].Status().Settled {
			t.Error("a viewer that has not drawn the edit says that it is settled")
		}
		if after := meshBytesOver(other, foot); after <= before {
			t.Errorf("viewer %d draws %d bytes where the tower stands, as it did %d before", other, after, before)
		}
	}
	must(t, viewers[0].Close())
	applied(t)(w.Apply(set("", eyes[1], "glass")))
	must(t, viewers[1].WaitSettled(patience(t), viewFrom(eyes[1])))
	if cell, _ := viewers[1].Nearby().Cell(eyes[1]); cell.Block().Name() != "glass" {
		t.Errorf("once the other has closed, a viewer shows %s", cell.Block().Name())
	}
}

func TestATerrainOfOnlyLevelZeroCoversTheHorizon(t *testing.T) {
	v := startViewer(t, openTestWorld(t, WorldConfig{Terrain: newTerraces()}), ViewerConfig{})
	must(t, v.WaitCovered(patience(t), viewFrom(world.Pos{Y: 90})))
	far := world.Pos{X: 900, Y: 70}
	for key, shown := range v.inner.Scene() {
		if shown.Drawn && key.Level > 0 && key == far.Chunk(int(key.Level)) {
			return
		}
	}
	t.Errorf("nothing is drawn at %v", far)
}

func TestWalkingAndBuildingGoOnWhileTheDeviceIsLost(t *testing.T) {
	w := openTestWorld(t, WorldConfig{Terrain: terrain.Flat()})
	v := startViewer(t, w, ViewerConfig{})
	must(t, v.WaitSettled(patience(t), viewFrom(world.Pos{Y: 66})))
	v.Screen().LoseDevice(v.Screen().Generation()) // With no more frames, nothing recovers it.
	area, err := w.Keep(patch.Box{})
	must(t, err)
	defer area.Close()
	wall := world.Pos{X: 200, Y: 64}
	applied(t)(w.Apply(Batch{Boxes: []BoxEdit{{patch.Box{Min: wall, Max: wall.Add(world.Pos{Y: 3})}, "stone"}}}))
	body := physics.NewPlayer(world.PointAt(mgl64.Vec3{0.5, 66, 0.5}))
	eventually(t, "the walker reach the wall", func() bool {
		feet := body.Feet().Block
		must(t, area.Move(patch.Box{Min: feet.Add(world.Pos{X: -16, Y: -16, Z: -16}), Max: feet.Add(world.Pos{X: 16, Y: 16, Z: 16})}))
		for range 4 {
			body.Advance(area.Cells(), physics.Input{Move: mgl64.Vec3{1, 0, 0}}, time.Second/20)
		}
		return body.Feet().Vec()[0] > float64(wall.X)-0.5
	})
	if feet := body.Feet().Block; feet != wall.Add(world.Pos{X: -1}) {
		t.Errorf("the walker stands at %v", feet)
	}
}

func TestAnswersCarryCellsAndMeshesAndAClientCloses(t *testing.T) {
	e, view := startEngine(t, Config{}), spawnView()
	settle(t, e, view)
	var got []Answer
	client, err := e.NewClient(ClientConfig{WithCells: true, WithMesh: true, OnAnswer: func(a Answer) { got = append(got, a) }})
	must(t, err)
	// The first is on screen already, and so has let go of both.
	keys := []world.ChunkKey{testTerrain().Spawn().Feet.Chunk(0), coarseChunk(77), {Y: 127}}
	serveDuring(t, e, func(ctx context.Context) error {
		for _, key := range keys {
			if _, err := client.Request(ctx, key); err != nil {
				return err
			}
		}
		return client.Wait(ctx)
	})
	for _, a := range got {
		cells := testTerrain().NewWorker().Generate(a.Key)
		if want := mesh.New(mesh.Options{}).Mesh(a.Key, cells); !a.Cells.Equal(cells) || !slices.Equal(a.Mesh.Quads, want.Quads) {
			t.Errorf("%v has other cells, or %d quads in place of %d", a.Key, len(a.Mesh.Quads), len(want.Quads))
		}
	}
	_, err = client.Request(patience(t), coarseChunk(78))
	must(t, err)
	client.Close()
	if _, err := client.Request(patience(t), keys[0]); len(got) != 4 || got[3].Verdict != messages.Cancelled || !errors.Is(err, ErrShutDown) {
		t.Errorf("after Close there are %d answers, and a request gives %v", len(got), err)
	}
	if slices.ContainsFunc(e.Mailboxes(), func(m MailboxStatus) bool { return m.Name == "client-0" }) {
		t.Error("its actor still runs")
	}
}

func TestAPanicInOnAnswerIsBlamedOnTheCaller(t *testing.T) {
	e := startEngine(t, Config{})
	client, err := e.NewClient(ClientConfig{OnAnswer: func(Answer) { panic("mine") }})
	must(t, err)
	_, err = client.Request(patience(t), coarseChunk(0))
	must(t, err)
	failure, _ := errors.AsType[*Error](e.Serve(patience(t)))
	if failure == nil || failure.Code != CodeCallbackFailed || failure.Subject != "OnAnswer" || strings.Contains(failure.Hint, "Yonder") {
		t.Errorf("got %+v", failure)
	}
}
