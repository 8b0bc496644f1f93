package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/kernels"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/mesh"
)

type meshReport struct {
	RealMillionPerSecond   float64 `json:"real_million_per_s"`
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
			g, err := gen.New(gen.Options{Seed: app.Seed})
			if err != nil {
				return err
			}
			r := benchMesh(g, app.Settings().NoSIMD())
			return app.Print(r, func(w io.Writer) {
				fmt.Fprintf(w, "mesh: %.0f million voxels/s on real chunks; on the hills %.0f, and %.0f with ambient occlusion (simd %s); %d faces in %d quads\n",
					r.RealMillionPerSecond, r.MillionPerSecond, r.MillionPerSecondWithAO, r.SIMD, r.Faces, r.Quads)
			})
		},
	}
}

func benchMesh(g *gen.Generator, noSIMD bool) meshReport {
	const duration = time.Second / 2
	plain := mesh.New(mesh.Options{NoSIMD: noSIMD, NoOcclusion: true})
	report := meshReport{SIMD: plain.SIMD()}
	report.Quads, report.Faces = kernels.CountQuads(plain)
	report.MillionPerSecond = kernels.Mesh(plain).MillionPerSecond(duration)
	report.MillionPerSecondWithAO = kernels.Mesh(mesh.New(mesh.Options{NoSIMD: noSIMD})).MillionPerSecond(duration)
	report.RealMillionPerSecond = kernels.MeshReal(g, mesh.New(mesh.Options{NoSIMD: noSIMD})).MillionPerSecond(duration)
	return report
}
