package main

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/world/save"
)

type listedWorld struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Saved and Terrain are missing for a world that cannot be opened.
	Saved   time.Time `json:"saved,omitzero"`
	Terrain string    `json:"terrain,omitempty"`
}

func newWorldListCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "Name the worlds of the start screen, for --saved", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			infos, err := save.List(settings.WorldsDir())
			if err != nil {
				return err
			}
			worlds := []listedWorld{}
			for _, info := range infos {
				listed := listedWorld{Name: info.Name, Path: info.Dir, Saved: info.Played}
				if info.ID != "" {
					listed.Terrain = describeTerrain(info)
				}
				worlds = append(worlds, listed)
			}
			if len(worlds) == 0 {
				app.Logf("there are no worlds in %s", settings.WorldsDir())
			}
			return app.Print(struct {
				Worlds []listedWorld `json:"worlds"`
			}{worlds}, func(w io.Writer) { printWorlds(w, worlds) })
		},
	}
}

func printWorlds(w io.Writer, worlds []listedWorld) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, world := range worlds {
		saved := world.Saved.Format(time.DateTime)
		if world.Saved.IsZero() {
			saved = "cannot be opened"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", world.Name, saved, world.Terrain, world.Path)
	}
	_ = table.Flush() // The App reports a failure of standard output.
}
