package main

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
)

func newWorldCommand(app *cli.App) *cobra.Command {
	group := cli.Group("world", "List, describe, verify, copy or repair saves")
	group.AddCommand(newWorldListCommand(app), newWorldRepairCommand(app))
	reading := func(cmd *cobra.Command, use func(s *save.Save, args []string) error) {
		cmd.RunE = func(_ *cobra.Command, args []string) error {
			return withSave(app, save.Options{ReadOnly: true}, func(s *save.Save) error { return use(s, args) })
		}
		group.AddCommand(cmd)
	}
	reading(&cobra.Command{Use: "info --world DIR", Short: "Describe a save", Args: cobra.NoArgs},
		func(s *save.Save, _ []string) error { return describeWorld(app, s) })
	reading(&cobra.Command{Use: "check --world DIR", Short: "Read all of a save, and name any damage", Args: cobra.NoArgs},
		func(s *save.Save, _ []string) error { return checkWorld(app, s) })

	var out string
	backup := &cobra.Command{
		Use:   "backup --world DIR [COPY]",
		Short: "Copy a save into a new folder, even while it is being played",
		Long:  "Copy a save into a new folder, even while it is being played.\nThe copy is a world like any other. By default it lies beside DIR, named after the time.",
		Args:  cobra.MaximumNArgs(1),
	}
	backup.Flags().StringVar(&out, "out", "", "the new folder, `COPY`")
	reading(backup, func(s *save.Save, args []string) error {
		return backUpWorld(app, s, cmp.Or(append(args, out, s.Info().Dir+time.Now().Format("-backup-2006-01-02-150405"))...))
	})
	return group
}

// withSave opens the save of --world for use.
func withSave(app *cli.App, opts save.Options, use func(*save.Save) error) error {
	if err := app.RequireWorld(); err != nil {
		return err
	}
	opts.GeneratorVersion = gen.LatestVersion
	s, err := save.Open(app.WorldDir, session.SaveOptions(app, opts))
	if err != nil {
		return err
	}
	app.Faults.FailCommits(s)
	return cmp.Or(use(s), s.Close())
}

type worldReport struct {
	Name             string           `json:"name"`
	Path             string           `json:"path"`
	FormatVersion    int              `json:"format_version"`
	Seed             *int64           `json:"seed,omitempty"`
	GeneratorVersion int              `json:"generator_version,omitempty"`
	Dimension        string           `json:"dimension,omitempty"`
	EditedChunks     int64            `json:"edited_chunks"`
	ImportedChunks   int64            `json:"imported_chunks"`
	CoarseChunks     int64            `json:"coarse_chunks"`
	SizeBytes        int64            `json:"size_bytes"`
	Saved            time.Time        `json:"saved"`
	Player           []float64        `json:"player,omitempty"`
	Terrain          *world.TerrainID `json:"terrain,omitempty"`
	Backups          []string         `json:"backups,omitempty"`
}

func describeWorld(app *cli.App, s *save.Save) error {
	census, err := s.Census()
	if err != nil {
		return err
	}
	info := s.Info()
	r := worldReport{
		Name: info.Name, Path: info.Dir, FormatVersion: info.FormatVersion, GeneratorVersion: info.GeneratorVersion,
		Dimension: info.Dimension, EditedChunks: census.EditedChunks, ImportedChunks: census.LandChunks,
		CoarseChunks: census.CoarseChunks, SizeBytes: census.SizeBytes, Saved: info.Played, Backups: s.Backups(),
	}
	terrain := describeTerrain(info)
	if !info.Imported {
		r.Seed, r.Terrain = &info.Seed, &info.Terrain
	}
	player := "at the spawn"
	if p, found := s.Player(); found {
		feet := p.Feet.Vec()
		r.Player, player = feet[:], "at "+p.Feet.Block.String()
	}
	return app.Print(r, func(w io.Writer) {
		fmt.Fprintf(w, "world    %s\nterrain  %s\nplayer   %s\n", r.Path, terrain, player)
		fmt.Fprintf(w, "chunks   %d edited, %d imported, %d coarse\n", r.EditedChunks, r.ImportedChunks, r.CoarseChunks)
		fmt.Fprintf(w, "save     %s, format version %d, written %s\n",
			humanize.IBytes(uint64(r.SizeBytes)), r.FormatVersion, r.Saved.Format(time.DateTime))
		for _, dir := range r.Backups {
			fmt.Fprintf(w, "backup   %s\n", dir)
		}
	})
}

func describeTerrain(info save.Info) string {
	switch {
	case info.Imported:
		return "imported from Minecraft, " + info.Dimension
	case info.Terrain.Name == world.NaturalTerrain:
		return fmt.Sprintf("seed %d, generator version %d", info.Seed, info.GeneratorVersion)
	}
	return info.Terrain.String()
}

func checkWorld(app *cli.App, s *save.Save) error {
	chunks, err := s.Check()
	if err != nil {
		return err
	}
	return app.Print(struct {
		OK     bool  `json:"ok"`
		Chunks int64 `json:"chunks"`
	}{true, chunks}, func(w io.Writer) { fmt.Fprintf(w, "ok: all %d chunks are intact\n", chunks) })
}

func backUpWorld(app *cli.App, s *save.Save, dir string) error {
	if err := s.Backup(dir); err != nil {
		return err
	}
	return app.Print(struct {
		Path string `json:"path"`
	}{dir}, func(w io.Writer) { fmt.Fprintf(w, "copied to %s\n", dir) })
}
