package world

import "fmt"

// Terrain is what lies beneath a world's edits. Any number of goroutines may
// share one. The package world/terrain has the built-in ones, and makes one from heights.
type Terrain interface {
	// ID must change whenever the blocks would: a save records it, and caches are keyed by it.
	ID() TerrainID
	// AllLevels reports whether its workers make coarse chunks too. If not they are
	// asked only for level 0, and the horizon is downsampled from that.
	AllLevels() bool
	NewWorker() TerrainWorker
}

// TerrainWorker makes a terrain's chunks. It belongs to one goroutine at a time.
type TerrainWorker interface {
	// Bounds returns the lowest and the highest block of the surface in a column of
	// chunks and its apron. Below lowY all is buried, and above highY all is air.
	Bounds(level int, chunkX, chunkZ int32) (lowY, highY int32)
	// Generate returns a chunk with its apron, which must equal its neighbours' cells.
	Generate(key ChunkKey) *Chunk
}

// TerrainID tells one terrain from another.
type TerrainID struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	Seed    int64  `json:"seed"`
	// Params is whatever else decides the blocks, such as the hash of a heightmap.
	Params string `json:"params,omitempty"`
}

// NaturalTerrain is the name of the terrain that the package world/gen makes.
const NaturalTerrain = "natural"

func (id TerrainID) String() string {
	text := fmt.Sprintf("%q version %d", id.Name, id.Version)
	if id.Seed != 0 || id.Name == NaturalTerrain {
		text += fmt.Sprintf(" with seed %d", id.Seed)
	}
	if id.Params != "" {
		text += fmt.Sprintf(" (%q)", id.Params)
	}
	return text
}
