package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/kernels"
	"github.com/yonder/yonder/world/gen"
)

// terrainBench is a kernel of the generator, and the work that it is timed on.
type terrainBench struct {
	name, summary, unit string
	prepare             func(*gen.Generator) kernels.Work
	prepareReal         func(*gen.Generator) kernels.Work // May be nil.
}

type terrainReport struct {
	RealMillionPerSecond float64 `json:"real_million_per_s,omitempty"`
	MillionPerSecond     float64 `json:"million_per_s"`
	SIMD                 string  `json:"simd"`
}

func (b terrainBench) command(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   b.name,
		Short: b.summary,
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			g, err := gen.New(gen.Options{Seed: app.Seed, NoSIMD: app.Settings().NoSIMD()})
			if err != nil {
				return err
			}
			work := b.prepare(g)
			report := terrainReport{MillionPerSecond: work.MillionPerSecond(time.Second), SIMD: g.SIMD()}
			onReal := ""
			if b.prepareReal != nil {
				report.RealMillionPerSecond = b.prepareReal(g).MillionPerSecond(time.Second)
				onReal = fmt.Sprintf("%.0f million %s/s on real chunks; in the box ", report.RealMillionPerSecond, b.unit)
			}
			return app.Print(report, func(w io.Writer) {
				fmt.Fprintf(w, "%s: %s%.0f million %s/s (simd %s)\n", b.name, onReal, report.MillionPerSecond, b.unit, report.SIMD)
			})
		},
	}
}
