package mesh

import (
	"math/bits"
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
	"github.com/yonder/yonder/world/mesh/internal/planes"
)

// MaxSourceWords is the longest world.Mesh.Source that Pack makes.
const MaxSourceWords = 16 << 10

// The layout of a source, in 64-bit words, which the renderer's mesh/source.glsl reads:
//
//	header   level, sea row; classes, sea height; where the runs and kinds start; the plug's cell, 1 if a kind is translucent
//	columns  bit y+1 is set where a run of equal cells starts; the top 16 bits number its first run
//	runs     a palette index in each 16 bits
//	kinds    class, height; look, water; water height, where its parts start and end and their layer
//	parts    a quad with no cell, and in place of its x whether it is flush (bit 0) and its group (bits 1 to 3)
const (
	headerWords = 4
	kindWords   = 3
)

// Pack prepares a chunk for the renderer's compute mesher, which makes the same
// quads as Mesh with occlusion. The result has a Source and its lamps. A chunk
// that is empty, or too varied to pack, is meshed here instead.
func (m *Mesher) Pack(key world.ChunkKey, chunk *world.Chunk) *world.Mesh {
	s := &m.source
	if s.load(key, chunk); s.empty() || len(s.kinds)*kindWords > MaxSourceWords {
		return m.Mesh(key, chunk)
	}
	m.quads = slices.Grow(m.quads[:0], planes.MaxQuads)[:headerWords+grid.Columns]
	runsAt := len(m.quads)
	m.packRuns()
	kindsAt := len(m.quads)
	m.packKinds()
	if len(m.quads) > MaxSourceWords {
		return m.Mesh(key, chunk)
	}
	translucent := 0
	if slices.ContainsFunc(s.kinds, func(k kind) bool { return k.class&(cutout|shaped) != 0 && k.block.Info().Translucent }) {
		translucent = 1
	}
	copy(m.quads, []uint64{
		pair(key.Level, int32(s.seaRow)), pair(s.classes, fillHeight(world.FillSea, s.level)),
		pair(runsAt, kindsAt), pair(world.CellOf(special().plug), translucent),
	})
	return &world.Mesh{Source: slices.Clone(m.quads), Lamps: m.lamps.InChunk(key, chunk)}
}

type integer interface{ ~int | ~int32 | ~uint32 }

func pair[L, H integer](low L, high H) uint64 { return uint64(uint32(low)) | uint64(high)<<32 }

func (m *Mesher) packRuns() {
	s, sameAsBelow := &m.source, &m.alike[0]
	m.markSame(sameAsBelow, planes.Y.Times(-1))
	columns, runs := m.quads[headerWords:], m.quads[len(m.quads):][:grid.Cells/4]
	count, waiting := 0, uint64(0)
	for column := range columns {
		offset := offsetOf(column, -1)
		starts := uint64(^sameAsBelow.Words()[column])<<1 | 1
		if s.index(offset+grid.Side-1) != s.index(offset+grid.Side-2) {
			starts |= 1 << (grid.Side - 1)
		}
		columns[column] = starts | uint64(count)<<48
		for ; starts != 0; starts &= starts - 1 {
			waiting = waiting>>16 | uint64(s.index(offset+bits.TrailingZeros64(starts)))<<48
			runs[count>>2] = waiting >> (^count & 3 * 16)
			count++
		}
	}
	m.quads = m.quads[:len(m.quads)+(count+3)/4]
}

func (m *Mesher) packKinds() {
	s := &m.source
	partsAt := len(m.quads) + len(s.kinds)*kindWords
	for _, k := range s.kinds {
		partsEnd := partsAt + len(partsOf(k.block))
		m.quads = append(m.quads, pair(k.class, k.height), pair(k.look, k.water),
			pair(fillHeight(k.water.Fill(), s.level), partsAt|partsEnd<<15|int(partLayer(k.block))<<30))
		partsAt = partsEnd
	}
	for _, k := range s.kinds {
		for _, p := range partsOf(k.block) {
			if p.flush {
				p.quad |= 1
			}
			m.add(p.quad | world.Quad(p.group)<<1)
		}
	}
}
