package main

import (
	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/kernels"
	"github.com/yonder/yonder/cmd/yonder/internal/scenario"
)

func newRootCommand(app *cli.App) *cobra.Command {
	root := &cobra.Command{
		Use:     "yonder",
		Short:   "A voxel world that reaches to a far horizon",
		Long:    "Yonder is a voxel world that reaches to a far horizon.\nWith no command it opens the client.",
		Version: cli.Version(),
	}
	app.AddFlags(root.PersistentFlags())
	openClient(app, root)

	root.AddCommand(
		newFilmCommand(app), newPictureCommand(app),
		newPlayCommand(app), newShotCommand(app), newBenchCommand(app), newStressCommand(app), newTraceCommand(app),
		newBlockCommand(app), newWorldCommand(app), newImportCommand(app), newExportCommand(app), newDoctorCommand(app),
		newServeCommand(app), newAdminCommand(app), newWorkerCommand(app),
	)
	return root
}

func newBenchCommand(app *cli.App) *cobra.Command {
	bench := cli.Group("bench", "Time a flight or one kernel")
	for _, s := range scenario.All {
		bench.AddCommand(newScenarioCommand(app, s))
	}
	bench.AddCommand(
		newBenchPathCommand(app),
		newBenchMeshCommand(app),
		terrainBench{"generate", "Time the generator on one thread", "voxels", kernels.Generate, kernels.GenerateReal}.command(app),
		terrainBench{"noise", "Time the 3D noise on one thread", "points", kernels.Noise, nil}.command(app),
	)
	return bench
}
