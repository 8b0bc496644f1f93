package lod

import (
	"maps"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// heldChunks counts the nodes below the roots, and checks the planner's own counts against them.
func (m *model) heldChunks(t *testing.T) (chunks int) {
	refined := 0
	for _, root := range m.roots {
		root.each(func(n *node) {
			if n.parent != nil {
				chunks++
			}
			if n.refined {
				refined++
			}
		})
	}
	if chunks != 8*m.memory.splits || refined != m.refinement.splits {
		t.Fatalf("%d chunks and %d refined are counted as %d and %d", chunks, refined, 8*m.memory.splits, m.refinement.splits)
	}
	return chunks
}

func TestChunkLimitDropsDetailInAnyOrderAndGivesItBack(t *testing.T) {
	most := settled(t, 0, modest, 0).heldChunks(t) / 2
	var first map[world.ChunkKey]Show
	for seed := range uint64(3) {
		m := newModel(t, seed, modest, 0)
		m.LimitChunks(most)
		m.moveTo(home)
		m.settle()
		m.checkCover(500)
		if got := m.heldChunks(t); got > most || got < most/2 || first != nil && !maps.Equal(first, m.drawn) {
			t.Fatalf("with seed %d and room for %d chunks, %d are held and %d drawn", seed, most, got, len(m.drawn))
		}
		first = maps.Clone(m.drawn)
		m.moveTo(home.Add(mgl64.Vec3{0, 20_000, 0}))
		if m.settle(); m.Progress().DetailBlocks != modest.DetailBlocks {
			t.Errorf("with room to spare the detail stays at %d", m.Progress().DetailBlocks)
		}
		m.wander(40)
		m.heldChunks(t)
	}
}

func TestRefinementGivesWayFirstToTheChunkLimit(t *testing.T) {
	most := settled(t, 0, modest, 0).heldChunks(t) * 11 / 10
	m := newModel(t, 1, modest, 0)
	m.LimitChunks(most)
	m.lookFrom(home, 0, sharp, ByViewAlone)
	if m.settle(); m.heldChunks(t) > most || m.refinement.splits == 0 || m.refinement.step == 0 || m.Progress().DetailBlocks != modest.DetailBlocks {
		t.Errorf("with room for %d chunks, %d are held, with %d refined and %+v", most, m.heldChunks(t), m.refinement.splits, m.Progress())
	}
}

func TestDrawnFindsWhatStandsInForAChunk(t *testing.T) {
	m := settled(t, 0, modest, 0)
	for key := range m.drawn {
		inside := key
		for inside.Level > 0 {
			inside = inside.Child(5)
		}
		if got, isDrawn := m.Drawn(inside); got != key || !isDrawn {
			t.Fatalf("%v lies in %v, and gives %v, %v", inside, key, got, isDrawn)
		}
		if got, isDrawn := m.Drawn(key.Parent()); isDrawn {
			t.Fatalf("the parent of %v gives %v", key, got)
		}
	}
}
