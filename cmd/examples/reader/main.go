// Command reader opens a world with no renderer, and counts the blocks round its spawn.
//
//	go run ./cmd/examples/reader [WORLD]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

func main() {
	flag.Parse()
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(dir string) error {
	config := actors.WorldConfig{Terrain: terrain.Flat()}
	var centre world.Pos
	if dir != "" {
		// A read-only save takes no lock, so the world may be played meanwhile.
		s, err := save.Open(dir, save.Options{ReadOnly: true})
		if err != nil {
			return err
		}
		defer s.Close()
		config = actors.WorldConfig{Storage: actors.StorageConfig{Save: s}} // It has the terrain that the save names.
		if spawn := s.Info().Spawn; spawn != nil {
			centre = spawn.Feet
		}
	}
	w, err := actors.OpenWorld(config)
	if err != nil {
		return err
	}
	defer w.Close()
	if t := w.Terrain(); t != nil {
		centre = terrain.Spawn(t).Feet
	}

	box := patch.Box{Min: centre.Add(world.Pos{X: -32, Y: -32, Z: -32}), Max: centre.Add(world.Pos{X: 31, Y: 31, Z: 31})}
	counts := map[string]int{}
	for key := range box.Pieces(0) {
		blocks, err := w.ReadBlocks(context.Background(), key)
		if err != nil {
			return err
		}
		// A grid is runs of equal blocks.
		start := uint16(0)
		for run, end := range blocks.Ends {
			counts[blocks.Palette[blocks.Indices[run]].State.Name()] += int(end - start)
			start = end
		}
	}
	fmt.Println("The chunks round", centre, "hold:")
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return counts[b] - counts[a] }) {
		fmt.Printf("%8d %s\n", counts[name], name)
	}
	return nil
}
