package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world/save"
)

func newWorldRepairCommand(app *cli.App) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "repair --world DIR [COPY]",
		Short: "Write all that can be read of a damaged save to a new world, and list the rest",
		Long: "Write all that can be read of a damaged save to a new world, and list the rest.\n" +
			"DIR stays as it is. By default the new world is DIR-repaired.",
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&out, "out", "", "the new folder, `COPY`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dir, err := filepath.Abs(app.WorldDir)
		if err = cmp.Or(app.RequireWorld(), err); err != nil {
			return err
		}
		r := repairReport{Path: cmp.Or(append(args, out, dir+"-repaired")...)}
		if r.Repaired, err = save.Repair(dir, r.Path); err != nil {
			return err
		}
		if err := mendLevels(r.Path, r.Lost); err != nil {
			return err
		}
		// Coarse edits have been made again from the blocks beneath.
		r.Lost = slices.DeleteFunc(r.Lost, func(d save.Damage) bool { return d.Level > 0 && d.Layer == save.Edits.String() })
		return app.Print(r, r.writeText)
	}
	return cmd
}

func mendLevels(dir string, lost []save.Damage) error {
	if len(lost) == 0 {
		return nil
	}
	s, err := save.Open(dir, save.Options{})
	if err != nil {
		return err
	}
	return cmp.Or(patch.MendLevels(s, lost), s.Close())
}

type repairReport struct {
	Path string `json:"path"`
	save.Repaired
}

func (r repairReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "wrote %d chunks to %s", r.Chunks, r.Path)
	if r.FromBackups > 0 {
		fmt.Fprintf(w, ", %d of them from automatic backups", r.FromBackups)
	}
	fmt.Fprintln(w)
	for _, d := range r.Lost {
		fmt.Fprintf(w, "lost: the level-%d chunk of %s from block %d,%d,%d to %d,%d,%d\n", d.Level, d.Layer, d.From[0], d.From[1], d.From[2], d.To[0], d.To[1], d.To[2])
	}
	for _, what := range r.LostRecords {
		fmt.Fprintln(w, "lost:", what)
	}
	switch {
	case slices.ContainsFunc(r.Lost, func(d save.Damage) bool { return d.Layer == save.Land.String() }):
		fmt.Fprintf(w, "to bring the land back: yonder import SOURCE --world %q\n", r.Path)
	case len(r.Lost)+len(r.LostRecords) == 0:
		fmt.Fprintln(w, "nothing was found to be lost")
	}
}
