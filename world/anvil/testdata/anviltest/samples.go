package anviltest

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Samples returns finished zlib chunks for a benchmark: those of the real worlds in a folder, if there are any.
func Samples(b *testing.B, realWorlds string) (chunks []Stored) {
	for _, name := range []string{"forest-1.18.1", "mountains-1.16", "numeric-1.12.2"} {
		paths, _ := filepath.Glob(filepath.Join(realWorlds, name, "region", "*.mca"))
		for _, path := range paths {
			file, _ := os.ReadFile(path)
			chunks = append(chunks, ReadRegion(file)...)
		}
	}
	if len(chunks) > 0 {
		return chunks
	}
	b.Log("there are no real worlds, so these chunks are simpler than the game's")
	return slices.Collect(maps.Values(Square(0, 7, Hills)))
}

// WriteRegions fills region files round the origin, seven to a row, with the samples in turn.
func WriteRegions(b *testing.B, dir string, samples []Stored, regions int) {
	for region := range regions {
		chunks := World{}
		for slot := range 1024 {
			chunks[[2]int{region%7*32 - 96 + slot%32, region/7*32 - 96 + slot/32}] = samples[(region*1024+slot)%len(samples)]
		}
		chunks.Write(b, dir)
	}
}
