package guest

import (
	"math"
	"strings"
	"testing"
	"unicode"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
	"github.com/yonder/yonder/world/save"
)

// FuzzWhatAServerSends reads some bytes as each thing that a client is sent, and draws on whatever it accepts.
func FuzzWhatAServerSends(f *testing.F) {
	var w save.GridWriter
	w.Append(save.Entry{State: save.StateOf("stone"), Shape: 0xffff_0003}, 40)
	grids, region := wire.GridsOf(patch.Layers{{Level: 2}: w.Finish()}), save.RegionKey{Level: 2}
	f.Add(wire.Encode(&wire.ToClient{Chunks: grids, Changes: grids, Complete: wire.RegionNumbers(region), Answer: &wire.Answer{Serial: 1, Reason: "x"}}))
	f.Add(wire.Encode(&wire.ToClient{Joined: []*wire.Player{{Number: 1, Name: "a"}}, Chat: &wire.Chat{Text: "b"}, Clock: &wire.Clock{DayMinutes: 1}}))
	f.Add(wire.Encode(&wire.Response{Ground: []*wire.Ground{{Cells: wire.CellsOfChunk(world.UniformChunk(world.MustBlock("stone").Cell()))}}}))
	f.Add(wire.Encode(&wire.Poses{Poses: []*wire.Pose{{Number: 1, X: 5, Held: "glass"}}}))
	mesher := mesh.New(mesh.Options{})
	f.Fuzz(func(t *testing.T, data []byte) {
		var m wire.ToClient
		var response wire.Response
		presence, b := newPresence(), new(world.Builder)
		if wire.Decode(data, &m, 1<<16) == nil {
			presence.hear(&m)
			if news, _ := Parse(&m, new(wire.Names)); news != nil {
				mirror := newMirror()
				mirror.watch([]save.RegionKey{region})
				changed, _ := mirror.take(news)
				for _, ref := range mirror.show(changed, nil).Changed {
					p := patch.Patch{Key: ref.Key}
					p.Grids.Put(ref.Key, ref.Key, ref.Unsaved)
					p.Apply(b)
					mesher.Mesh(ref.Key, b.Build())
				}
			}
		}
		if wire.Decode(data, &response, 1<<16) == nil {
			for _, ground := range response.Ground {
				if found, err := groundOf(ground, nil, true); err == nil && found.Chunk != nil {
					mesher.Mesh(world.ChunkKey{}, found.Chunk)
					mesher.Mesh(world.ChunkKey{Level: 5}, found.Chunk)
				}
			}
		}
		presence.others[1] = Player{}
		presence.hearPoses(data[min(len(data), 1):])
		sightings, lines := presence.Take()
		for _, line := range lines {
			if strings.ContainsFunc(line.From+line.Text, unicode.IsControl) {
				t.Fatalf("heard %q", line)
			}
		}
		for _, s := range sightings {
			if math.Abs(s.Pose.Pitch) > math.Pi/2 || s.Pose.Feet.Vec().Len() > 2*world.MaxXZ {
				t.Fatalf("saw %+v", s)
			}
		}
	})
}

func TestAClientGivesUpItsOldestRegionsAtTheLimit(t *testing.T) {
	m, gone := newMirror(), 0
	for x := range int32(2 * link.MaxRegions) {
		added, dropped := m.watch([]save.RegionKey{{X: x}})
		m.drop(dropped)
		m.take(&News{Complete: added})
		if gone += len(dropped); len(m.regions) > link.MaxRegions || len(m.regions)+gone != int(x)+1 || m.order[0].X != int32(gone) {
			t.Fatalf("after %d regions it holds %d from %v on, and has dropped %d", x+1, len(m.regions), m.order[0], gone)
		}
	}
}
