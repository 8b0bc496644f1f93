package flood

import (
	"math/rand/v2"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
)

const (
	// One column of this level has a cell for each level-0 column of a tile, so
	// finding the surface costs next to nothing beside the chunks themselves.
	tileLevel  = world.ChunkShift
	tileChunks = world.ChunkSize * world.ChunkSize
	// Tiles lie far apart on a grid, so that even a short flood meets sea, plain and mountain.
	tileStride, tilesInARow = 37, 1024
	// A client takes this many chunks from a tile, or all of them if it edits.
	chunksFromATile = 256
	// Duplicate asks for each chunk this many times from each client.
	repeats = 4
	// One request in this many comes with an edit, in the edit pattern.
	requestsAnEdit = 8
)

// wish is one step of a client: a request, and what it does just before.
type wish struct {
	key       world.ChunkKey
	edit      *world.Pos
	cancelAgo int // Withdraws the request made this many steps before, if not zero.
	cancelAll bool
}

// script is one client's steps, which follow from the seed and the flags alone.
type script struct {
	flood     *Flood
	ground    *gen.Worker
	random    *rand.Rand
	tile      int
	step      int
	taken     int // Chunks of this tile.
	untilJump int
}

func (f *Flood) newScript(client int, terrain *gen.Generator) *script {
	s := &script{flood: f, ground: terrain.NewWorker(), random: rand.New(rand.NewPCG(uint64(terrain.Seed()), uint64(client)+1))}
	if f.Pattern != Duplicate {
		s.tile = client
	}
	s.untilJump = f.Window
	return s
}

func (s *script) next() (w wish) {
	s.step++
	switch s.flood.Pattern {
	case Duplicate:
		w.key = s.surfaceChunk()
		if s.step%repeats == 0 {
			s.advance()
		}
		return w
	case Cancel:
		if s.random.IntN(2) == 0 {
			w.cancelAgo = 1 + s.random.IntN(s.flood.Window)
		}
	case Teleport:
		if s.untilJump--; s.untilJump < 0 {
			w.cancelAll, s.untilJump = true, s.flood.Window*(1+s.random.IntN(4))
			s.nextTile()
		}
	case Edit:
		return s.nextEdit()
	}
	w.key = s.surfaceChunk()
	s.advance()
	return w
}

// nextEdit stays in one tile, as edits are kept and would otherwise fill the memory.
func (s *script) nextEdit() wish {
	w := wish{key: s.surfaceChunk()}
	if s.step%requestsAnEdit == 0 {
		// The chunk that was asked for a moment ago is likely to be on its way.
		s.taken = (s.taken + tileChunks - 1) % tileChunks
		corner := s.surfaceChunk().Origin()
		s.taken++
		pos := corner.Add(world.Pos{X: s.random.Int32N(world.ChunkSize), Y: s.random.Int32N(world.ChunkSize), Z: s.random.Int32N(world.ChunkSize)})
		w.edit = &pos
	}
	s.taken = (s.taken + 1) % tileChunks
	return w
}

func (s *script) advance() {
	if s.taken++; s.taken == chunksFromATile {
		s.nextTile()
	}
}

func (s *script) nextTile() { s.tile, s.taken = s.tile+s.flood.Clients, 0 }

func (s *script) surfaceChunk() world.ChunkKey {
	tile := s.tile % (tilesInARow * 16 * tilesInARow)
	x := int32(tile%tilesInARow*tileStride*world.ChunkSize + s.taken%world.ChunkSize)
	z := int32(tile/tilesInARow*tileStride*world.ChunkSize + s.taken/world.ChunkSize)
	top, _ := s.ground.Surface(x*world.ChunkSize, z*world.ChunkSize, tileLevel)
	return world.ChunkKey{X: x, Y: (top - 1) >> world.ChunkShift, Z: z}
}
