package surround

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/outline"
	"github.com/yonder/yonder/world/save"
)

// A tile is 16 × 16 Minecraft chunks: one column of chunks of this level.
const tileLevel = 3

// land is the shape of a world's imported land. It is immutable once measured.
type land struct {
	tiles map[[2]int32]tile
	// floorY is the lowest block of any of it.
	floorY int32
}

type tile struct {
	chunks outline.Square
	edges  []outline.Edge
	floorY int32
	hash   uint64
}

func measureAll(s *save.Save) (*land, error) {
	columns, err := s.Columns(tileLevel)
	if err != nil {
		return nil, err
	}
	keys := make([]save.ColumnKey, len(columns))
	for i, column := range columns {
		keys[i] = column.ColumnKey
	}
	return (&land{tiles: map[[2]int32]tile{}}).remeasure(s, keys)
}

// remeasure returns the land with some tiles read again, and the edges of those beside them.
func (l *land) remeasure(s *save.Save, changed []save.ColumnKey) (*land, error) {
	now, r := &land{tiles: maps.Clone(l.tiles), floorY: world.MaxY}, &reader{save: s}
	stale := map[[2]int32]bool{}
	for _, key := range changed {
		at := [2]int32{key.X, key.Z}
		if now.tiles[at] = r.tileAt(key); now.tiles[at].chunks == (outline.Square{}) {
			delete(now.tiles, at)
		}
		stale[at] = true
		for _, step := range sides {
			stale[[2]int32{key.X + step[0], key.Z + step[1]}] = true
		}
	}
	for at, t := range now.tiles {
		if now.floorY = min(now.floorY, t.floorY); stale[at] {
			t.edges = now.edgesOf(r, at)
			t.hash = t.sum(at)
			now.tiles[at] = t
		}
	}
	return now, r.err
}

var sides = [4][2]int32{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}

func (l *land) has(chunkX, chunkZ int32) bool {
	return l.tiles[[2]int32{chunkX >> 4, chunkZ >> 4}].chunks[chunkZ&15]>>(chunkX&15)&1 != 0
}

func (l *land) edgesOf(r *reader, at [2]int32) (edges []outline.Edge) {
	clear(r.columns)
	for i := range int32(16 * 16) {
		x, z := at[0]<<4+i%16, at[1]<<4+i/16
		for _, step := range sides {
			if l.has(x, z) && !l.has(x+step[0], z+step[1]) {
				edges = append(edges, r.edge(x, z, step))
			}
		}
	}
	return edges
}

func (t *tile) sum(at [2]int32) uint64 {
	data, _ := binary.Append(nil, binary.LittleEndian, at) // These are all of fixed size.
	data, _ = binary.Append(data, binary.LittleEndian, t.chunks)
	data, _ = binary.Append(data, binary.LittleEndian, t.edges)
	return xxhash.Sum64(data)
}

func (l *land) hash() uint64 {
	total := uint64(l.floorY)
	for _, t := range l.tiles {
		total += t.hash
	}
	return total
}

// outline lists the edges in an order that does not depend on how the land arrived.
func (l *land) outline() *outline.Outline {
	o, chunks := new(outline.Outline), map[[2]int32]*outline.Square{}
	for _, at := range slices.SortedFunc(maps.Keys(l.tiles), func(a, b [2]int32) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }) {
		o.Edges, chunks[at] = append(o.Edges, l.tiles[at].edges...), new(l.tiles[at].chunks)
	}
	o.Coverage, o.SunkBlocks = outline.NewCoverage(chunks), sunkBlocks(o.Edges)
	for i := range o.Edges {
		for j := range o.Edges[i].Spots {
			// A dry pit at the edge is bridged, as the sea would else stand beside it as a wall.
			if spot := &o.Edges[i].Spots[j]; o.SunkBlocks > 0 || !spot.Wet {
				spot.Y, spot.Wet = max(spot.Y+o.SunkBlocks, world.SeaLevel), false
			}
		}
	}
	return o
}

// sunkBlocks returns how far land must rise to be clear of the sea, if most of its edge is dry and below that.
func sunkBlocks(edges []outline.Edge) int16 {
	const shoreY = world.SeaLevel + 8
	var low []int16
	for i := range edges {
		if spot := edges[i].Spots[outline.ChunkBlocks/2]; !spot.Wet && spot.Y < world.SeaLevel {
			low = append(low, spot.Y)
		}
	}
	if 2*len(low) <= len(edges) {
		return 0
	}
	slices.Sort(low)
	return shoreY - low[len(low)/20]
}
