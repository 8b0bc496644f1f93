package main

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
	"github.com/yonder/yonder/world/mesh/meshtest"
)

func init() { benchCommands = append(benchCommands, newBenchMeshCommand) }

type meshReport struct {
	MillionPerSecond       float64 `json:"million_per_s"`
	MillionPerSecondWithAO float64 `json:"million_per_s_with_ao"`
	SIMD                   string  `json:"simd"`
	Quads                  int     `json:"quads"`
	Faces                  int     `json:"faces"`
}

func newBenchMeshCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "mesh",
		Short: "Time the mesher on one thread",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			r := benchMesh(app.Settings().NoSIMD())
			return app.Print(r, func(w io.Writer) {
				fmt.Fprintf(w, "mesh: %.0f million voxels/s, %.0f with ambient occlusion (simd %s); %d faces in %d quads\n",
					r.MillionPerSecond, r.MillionPerSecondWithAO, r.SIMD, r.Faces, r.Quads)
			})
		},
	}
}

func benchMesh(noSIMD bool) meshReport {
	chunks := meshtest.Hills()
	plain := mesh.New(mesh.Options{NoSIMD: noSIMD, NoOcclusion: true})
	report := meshReport{SIMD: plain.SIMD()}
	for _, chunk := range chunks {
		quads, faces := meshtest.Count(plain.Mesh(world.ChunkKey{}, chunk))
		report.Quads += quads
		report.Faces += faces
	}
	report.MillionPerSecond = medianMeshRate(plain, chunks)
	report.MillionPerSecondWithAO = medianMeshRate(mesh.New(mesh.Options{NoSIMD: noSIMD}), chunks)
	return report
}

// medianMeshRate returns millions of voxels a second.
func medianMeshRate(m *mesh.Mesher, chunks []*world.Chunk) float64 {
	voxels := float64(len(chunks) * world.ChunkSize * world.ChunkSize * world.ChunkSize)
	var rates []float64
	for begun := time.Now(); time.Since(begun) < time.Second/2; {
		start := time.Now()
		for _, chunk := range chunks {
			m.Mesh(world.ChunkKey{}, chunk)
		}
		rates = append(rates, voxels/1e6/time.Since(start).Seconds())
	}
	slices.Sort(rates)
	return rates[len(rates)/2]
}
