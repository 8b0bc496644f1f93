package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/gen/gentest"
)

func init() {
	benchCommands = append(benchCommands,
		terrainBench{"generate", "Time the generator on one thread", "voxels", gentest.Box}.command,
		terrainBench{"noise", "Time the 3D noise on one thread", "points", gentest.Noise}.command)
}

// terrainBench is a kernel of the generator, and the work that it is timed on.
type terrainBench struct {
	name, summary, unit string
	prepare             func(*gen.Generator) gentest.Work
}

type terrainReport struct {
	MillionPerSecond float64 `json:"million_per_s"`
	SIMD             string  `json:"simd"`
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
			report := terrainReport{medianMillionPerSecond(b.prepare(g)), g.SIMD()}
			return app.Print(report, func(w io.Writer) {
				fmt.Fprintf(w, "%s: %.0f million %s/s (simd %s)\n", b.name, report.MillionPerSecond, b.unit, report.SIMD)
			})
		},
	}
}

// medianMillionPerSecond repeats work for about a second. The garbage collector shares its thread.
func medianMillionPerSecond(work func() int) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var rates []float64
	for begun := time.Now(); time.Since(begun) < time.Second; {
		start := time.Now()
		count := work()
		rates = append(rates, float64(count)/1e6/time.Since(start).Seconds())
	}
	slices.Sort(rates)
	return rates[len(rates)/2]
}
