package wire

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
)

func TestGridsAndChunksComeBackAsTheyWere(t *testing.T) {
	layers := patch.Layers{}
	layers.Fill(save.StateOf("oak_log[axis=x]"), patch.Box{Min: world.Pos{X: -70, Y: -3, Z: 999_999_900}, Max: world.Pos{X: 70, Y: 40, Z: world.MaxXZ}})
	layers.Set(patch.Change{Pos: world.Pos{Y: world.MinY}}, patch.Change{Pos: world.Pos{X: 31, Y: 31, Z: 31}, State: save.StateOf("mod:thing")})
	var grids Grids
	if err := Decode(Encode(GridsOf(layers)), &grids, 1<<20); err != nil {
		t.Fatal(err)
	}
	if got, err := grids.Layers(new(Names)); err != nil || !reflect.DeepEqual(got, layers) {
		t.Errorf("%d chunks came back as %d others, with %v", len(layers), len(got), err)
	}

	g, _ := gen.New(gen.Options{Seed: 12345})
	for level := range world.MaxLevel + 1 {
		chunk := g.NewWorker().Generate(g.Spawn().Feet.Chunk(level))
		if got, err := CellsOfChunk(chunk).Chunk(new(world.Builder)); err != nil || !got.Equal(chunk) {
			t.Errorf("level %d came back otherwise, with %v", level, err)
		}
	}
}

func TestEveryLookTravelsByName(t *testing.T) {
	for _, block := range world.Palette() {
		var got world.Cell
		if err := CellsOf(slices.Values([]world.Cell{block.Cell()})).EachRun(1, func(_, _ int, c world.Cell) { got = c }); err != nil || got != block.Cell() {
			t.Errorf("%s came back as %s, with %v", block.State(), got.Exact().State(), err)
		}
	}
}

func TestAMessageThatWouldSwellIsRefusedUnread(t *testing.T) {
	if data := Encode(&Hello{Skin: make([]byte, 1<<20)}); len(data) > 1000 || !errors.Is(Decode(data, &Hello{}, 1<<20), ErrMalformed) {
		t.Errorf("%d bytes were let swell past the limit", len(data))
	}
}
