package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
)

// A worker keeps little and throws away every chunk, so Go's usual 100 would spend a twentieth of its time on collecting.
const workerGarbagePercent = 300

func newWorkerCommand(app *cli.App) *cobra.Command {
	config := actors.WorkerConfig{Build: cli.Version()}
	cmd := &cobra.Command{
		Use: "worker --key FILE", Short: "Lend this machine's cores to another's play, flood or import", Args: cobra.NoArgs,
		Long: "Lend this machine's cores to another's play, shot, bench, stress or import. It needs no GPU, display or world.\n" +
			"The first line printed is its HOST:PORT. Copy the key file to every machine that is to take part.",
		Example: "  yonder worker --key workers.key --listen 0.0.0.0:9664\n" +
			"  yonder import Survival --world survival --worker 192.168.1.20:9664 --worker-key workers.key --worker-listen 0.0.0.0:0",
	}
	cmd.Flags().StringVar(&config.KeyFile, "key", "", "the key `FILE` that all the machines share; it is made if there is none")
	cmd.Flags().StringVar(&config.Listen, "listen", "", "the TCP address, `HOST:PORT`; 0.0.0.0 lets other machines in, and port 0 picks one (default 127.0.0.1:0)")
	cmd.Flags().StringVar(&config.Advertise, "advertise", "", "the address by which others reach this worker, `HOST:PORT`, if that is not the one it listens on")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if config.KeyFile == "" {
			return cli.MissingFlag("--key", "the key file that all the machines share", "add --key workers.key; it is made if there is none")
		}
		chosen := app.Settings()
		session.RegisterPackBlocks(app, chosen.TexturePack)
		config.Threads, config.NoSIMD, config.Faults, config.Log = chosen.Workers(), chosen.NoSIMD(), app.Faults.OfActors(), app.Logger()
		if config.Observer, err = app.Observe(); err != nil {
			return err
		}
		defer cli.SetDefaultGCPercent(workerGarbagePercent)()
		worker, err := actors.StartWorker(config)
		if err != nil {
			return err
		}
		defer worker.Close()
		if err := app.Print(struct {
			Address string `json:"address"`
		}{worker.Address()}, func(w io.Writer) { fmt.Fprintln(w, worker.Address()) }); err != nil {
			return err
		}
		app.Logf("Lending %d threads to whoever has the key in %s. Ctrl-C stops.", config.Threads, config.KeyFile)
		<-cmd.Context().Done()
		return nil
	}
	return cmd
}
