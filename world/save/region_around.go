package save

import "github.com/yonder/yonder/world"

// RegionsAround returns the regions that a chunk and its apron reach into, some of them more than once.
func RegionsAround(key world.ChunkKey) (regions [4]RegionKey) {
	for i := range int32(4) {
		regions[i] = RegionOf(world.ChunkKey{X: key.X + i&1*2 - 1, Z: key.Z + i&2 - 1, Level: key.Level})
	}
	return regions
}
