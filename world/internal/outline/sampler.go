package outline

import "github.com/yonder/yonder/world/internal/noise"

const (
	// NearBlocks is how far from the land its single columns count.
	NearBlocks = ChunkBlocks - 1
	// cachedNodes is enough for the lattice beneath a column of chunks.
	cachedSide  = 64
	cachedNodes = cachedSide * cachedSide
)

// Sampler reads a Field through a lattice, whose nodes it keeps. It belongs to one goroutine.
type Sampler struct {
	*Field
	nodes [cachedNodes]struct {
		Sample
		x, z, shift int32 // A shift of zero marks an empty slot.
	}
	// beside holds the edges round one chunk.
	beside      []*Edge
	besideChunk [2]int32
	hasBeside   bool
}

// NewSampler returns a sampler of the field.
func (f *Field) NewSampler() *Sampler { return &Sampler{Field: f} }

func (s *Sampler) node(x, z, shift int32) *Sample {
	slot := &s.nodes[z&(cachedSide-1)*cachedSide+x&(cachedSide-1)]
	if slot.x != x || slot.z != z || slot.shift != shift {
		slot.Sample, slot.x, slot.z, slot.shift = s.at(x<<shift, z<<shift), x, z, shift
	}
	return &slot.Sample
}

// At returns the field at a place, on a lattice of 1<<shift blocks.
func (s *Sampler) At(x, z, shift int32) (sample Sample) {
	width := int32(1) << shift
	east, south := float32(x&(width-1))/float32(width), float32(z&(width-1))/float32(width)
	var heaviest float32
	for corner := range int32(4) {
		weight := noise.Mul([2]float32{1 - east, east}[corner&1], [2]float32{1 - south, south}[corner>>1])
		n := s.node(x>>shift+corner&1, z>>shift+corner>>1, shift)
		sample.add(&n.Values, weight)
		if sample.DistanceBlocks += noise.Mul(n.DistanceBlocks, weight); weight > heaviest {
			heaviest, sample.Look, sample.Leaves = weight, n.Look, n.Leaves
		}
	}
	return sample
}

// Near is the land as seen from close by.
type Near struct {
	// Spot is the nearest column.
	Spot                         Spot
	HeightBlocks, DistanceBlocks float32
}

// Near returns the columns beside a place outside the land, if any is within NearBlocks.
func (s *Sampler) Near(x, z int32) (near Near, found bool) {
	var weights float32
	near.DistanceBlocks = NearBlocks
	for _, e := range s.edgesRound([2]int32{x >> ChunkShift, z >> ChunkShift}) {
		spot := z - e.Z
		if e.AlongX {
			spot = x - e.X
		}
		spot = min(max(spot, 0), ChunkBlocks-1)
		spotX, spotZ := e.Place(spot)
		square := max(squared(x, z, spotX, spotZ), 1)
		distance := noise.Sqrt(square)
		if distance >= NearBlocks {
			continue
		}
		if distance < near.DistanceBlocks {
			near.DistanceBlocks, near.Spot = distance, e.Spots[spot]
		}
		weight := (NearBlocks - distance) / noise.Mul(square, square)
		near.HeightBlocks += noise.Mul(weight, e.meanHeight(spot, int32(distance)/2))
		weights += weight
	}
	if weights == 0 {
		return Near{}, false
	}
	near.HeightBlocks /= weights
	return near, true
}

// meanHeight blurs the edge, so that its steps do not run on outwards as ridges.
func (e *Edge) meanHeight(middle, reach int32) float32 {
	var total int32
	for i := middle - reach; i <= middle+reach; i++ {
		total += int32(e.Spots[min(max(i, 0), ChunkBlocks-1)].Y)
	}
	return float32(total) / float32(2*reach+1)
}

func (s *Sampler) edgesRound(chunk [2]int32) []*Edge {
	if !s.hasBeside || chunk != s.besideChunk {
		s.beside, s.besideChunk, s.hasBeside = s.beside[:0], chunk, true
		for i := range int32(9) {
			s.beside = append(s.beside, s.byChunk[[2]int32{chunk[0] + i%3 - 1, chunk[1] + i/3 - 1}]...)
		}
	}
	return s.beside
}
