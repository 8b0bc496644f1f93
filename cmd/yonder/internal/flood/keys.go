package flood

import (
	"math/rand/v2"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/world"
)

const (
	// A client takes this many chunks from a tile, or all of them if it edits, or one row if it goes through the levels.
	chunksFromATile = 256
	// Duplicate asks for each chunk this many times from each client.
	repeats = 4
	// One request in this many comes with an edit. In the durable pattern each does.
	requestsAnEdit = 8
	// An edit that is checked goes to one of this many blocks of its chunk, so that the list of them stays short.
	checkedBlocks = 4
)

var editStates = []string{"gold_block", "bricks", "glowstone", "obsidian"}

// wish is one step of a client: a request, and what it does just before.
type wish struct {
	key       world.ChunkKey
	edit      *actors.BlockEdit
	cancelAgo int // Withdraws the request made this many steps before, if not zero.
	cancelAll bool
}

// script is one client's steps, which follow from the seed and the flags alone.
type script struct {
	flood     *Flood
	client    int
	ground    finder
	random    *rand.Rand
	tile      int
	step      int
	taken     int // Chunks of this tile.
	untilJump int
}

func (f *Flood) newScript(client int) *script {
	s := &script{flood: f, client: client, ground: f.land.newFinder(), random: rand.New(rand.NewPCG(f.seed, uint64(client)+1)), untilJump: f.Window}
	if f.Pattern != Duplicate && f.Pattern != Viewers {
		s.tile = client
	}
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
	case Edit, Durable, Viewers:
		return s.nextEdit()
	}
	w.key = s.surfaceChunk()
	s.advance()
	return w
}

// nextEdit stays in one tile, as edits are kept and would otherwise fill the memory or the disk.
func (s *script) nextEdit() wish {
	w := wish{key: s.surfaceChunk()}
	if s.step%requestsAnEdit == 0 || s.flood.Pattern == Durable {
		// The chunk that was asked for a moment ago is likely to be on its way.
		corner := s.ground.chunk(0, s.tile, (s.taken+tileChunks-1)%tileChunks).Origin()
		within := world.Pos{X: s.random.Int32N(world.ChunkSize), Y: s.random.Int32N(world.ChunkSize), Z: s.random.Int32N(world.ChunkSize)}
		if s.flood.checksEdits() { // No two clients share a block, so each knows what its own should be.
			within = world.Pos{X: int32(s.client % world.ChunkSize), Y: within.Y % checkedBlocks, Z: int32(s.client / world.ChunkSize)}
		}
		w.edit = &actors.BlockEdit{Pos: corner.Add(within), State: editStates[s.random.IntN(len(editStates))]}
	}
	s.taken = (s.taken + 1) % tileChunks
	return w
}

func (s *script) advance() {
	if s.taken++; s.taken == chunksFromATile || s.flood.Pattern == Levels && s.taken == world.ChunkSize {
		s.nextTile()
	}
}

func (s *script) nextTile() { s.tile, s.taken = s.tile+s.flood.Clients, 0 }

func (s *script) surfaceChunk() world.ChunkKey {
	level := 0
	if s.flood.Pattern == Levels {
		level = s.tile % (world.MaxLevel + 1)
	}
	return s.ground.chunk(level, s.tile, s.taken)
}
