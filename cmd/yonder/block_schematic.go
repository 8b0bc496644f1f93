package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/blocks"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/schematic"
)

func newBlockPasteCommand(app *cli.App) *cobra.Command {
	var at world.Pos
	var rotate, mirror string
	var skipAir bool
	cmd := &cobra.Command{
		Use:     "paste FILE --at X,Y,Z",
		Short:   "Paste a .schem, .litematic, .schematic, structure .nbt or .vox",
		Example: "  yonder block paste cottage.schem --world castle --at 100,70,-20 --rotate 90",
		Args:    cobra.ExactArgs(1),
	}
	cli.Var(cmd.Flags(), &at, "at", blocks.ParsePos, "where the lowest corner of its whole box goes, `X,Y,Z`")
	cli.ChoiceVar(cmd.Flags(), &rotate, "rotate", "turn it clockwise as seen from above, by degrees", "90", "180", "270", "0")
	cli.ChoiceVar(cmd.Flags(), &mirror, "mirror", "swap east and west, or north and south, before any turn", "x", "z")
	cmd.Flags().BoolVar(&skipAir, "skip-air", false, "leave the world as it is where the file has air")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("at") {
			return cli.MissingFlag("--at", "the place of the schematic's lowest corner", "add --at X,Y,Z")
		}
		s, err := readSchematic(args[0])
		if err != nil {
			return err
		}
		degrees, _ := strconv.Atoi(rotate) // None means 0.
		if t := (blockstate.Transform{MirrorX: mirror == "x", MirrorZ: mirror == "z", Quarters: degrees / 90}); t != (blockstate.Transform{}) {
			s = s.Transformed(t)
		}
		if skipAir {
			s.DropAir()
		}
		return paste(app, s, at)
	}
	return cmd
}

func readSchematic(path string) (s *schematic.Schematic, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		s, err = schematic.Read(file)
	}
	if refusal, refused := errors.AsType[*schematic.Error](err); refused {
		return nil, fmt.Errorf("%s: %w", path, refusal)
	} else if err != nil {
		return nil, &problem.Error{Code: "unreadable-schematic", Path: path, Message: "cannot be read", Cause: errors.Unwrap(err), BadInput: true,
			Expected: "a schematic's file", Hint: "check its path"}
	}
	return s, nil
}

type pasteReport struct {
	Pasted        int64    `json:"pasted"`
	From          [3]int32 `json:"from"`
	To            [3]int32 `json:"to"`
	LeftOut       []string `json:"left_out"`
	UnknownBlocks []string `json:"unknown_blocks"`
}

func triple(p world.Pos) [3]int32 { return [3]int32{p.X, p.Y, p.Z} }

func paste(app *cli.App, s *schematic.Schematic, at world.Pos) error {
	box := patch.Box{Min: at, Max: at.Add(s.Size()).Add(world.Pos{X: -1, Y: -1, Z: -1})}
	if !box.Max.Valid() {
		return &problem.Error{Code: "out-of-range", Message: fmt.Sprintf("the schematic would reach to %v, outside the world", box.Max), BadInput: true,
			Expected: fmt.Sprintf("X and Z within ±%d, and Y up to %d", world.MaxXZ, world.MaxY), Hint: "choose a lower --at"}
	}
	var batch actors.Batch
	for key, grid := range s.Grids(at) {
		batch.Chunks = append(batch.Chunks, actors.ChunkEdit{Key: key, Grid: grid})
	}
	if len(batch.Chunks) > actors.MaxBatchChunks {
		return &problem.Error{Code: "schematic-too-large", Message: fmt.Sprintf("the schematic reaches into %d chunks", len(batch.Chunks)), BadInput: true,
			Expected: fmt.Sprintf("at most %d chunks of %d³ blocks", actors.MaxBatchChunks, world.ChunkSize), Hint: "split the build into smaller parts"}
	}
	if err := withBlocks(app, save.Options{Create: true}, func(w *blocks.World) error { return w.Store(batch) }); err != nil {
		return err
	}
	r, unknown := pasteReport{From: triple(box.Min), To: triple(box.Max), LeftOut: append([]string{}, s.LeftOut...), UnknownBlocks: []string{}}, map[string]bool{}
	for state, count := range s.Counts() {
		if r.Pasted += count; !state.Known {
			unknown[state.Name()] = true
		}
	}
	r.UnknownBlocks = append(r.UnknownBlocks, slices.Sorted(maps.Keys(unknown))...)
	return app.Print(r, func(w io.Writer) {
		fmt.Fprintf(w, "pasted %d blocks from %v to %v\n", r.Pasted, box.Min, box.Max)
		for _, what := range r.LeftOut {
			fmt.Fprintln(w, "left out:", what)
		}
		if len(unknown) > 0 {
			fmt.Fprintln(w, "drawn with a stand-in:", strings.Join(r.UnknownBlocks, ", "))
		}
	})
}

// boxFlags declares --from and --to, and returns what reads them.
func boxFlags(cmd *cobra.Command) func() (patch.Box, error) {
	var from, to world.Pos
	cli.Var(cmd.Flags(), &from, "from", blocks.ParsePos, "one corner of the box, `X,Y,Z`")
	cli.Var(cmd.Flags(), &to, "to", blocks.ParsePos, "the opposite corner, `X,Y,Z`; both are in the box")
	return func() (patch.Box, error) {
		for _, flag := range []string{"from", "to"} {
			if !cmd.Flags().Changed(flag) {
				return patch.Box{}, cli.MissingFlag("--"+flag, "two opposite corners of the box", "add --"+flag+" X,Y,Z")
			}
		}
		return patch.BoxBetween(from, to), nil
	}
}

type copyReport struct {
	Path        string            `json:"path"`
	Size        [3]int32          `json:"size"`
	Copied      int64             `json:"copied"`
	Substitutes map[string]string `json:"substitutes"`
}

func newBlockCopyCommand(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "copy FILE --from X,Y,Z --to X,Y,Z",
		Short:   "Write a box as a .schem, a .litematic or a structure .nbt",
		Example: "  yonder block copy keep.schem --world castle --from 0,64,0 --to 40,120,40",
		Args:    cobra.ExactArgs(1),
	}
	readBox := boxFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		box, missing := readBox()
		format, err := schematic.FormatOf(args[0])
		if err = cmp.Or(missing, err); err != nil {
			return err
		}
		s, err := schematic.New(world.Pos{X: box.Max.X - box.Min.X + 1, Y: box.Max.Y - box.Min.Y + 1, Z: box.Max.Z - box.Min.Z + 1})
		if err = cmp.Or(err, session.CheckWritable(args[0])); err != nil {
			return err
		}
		if err := withBlocks(app, save.Options{ReadOnly: true}, func(w *blocks.World) error { return copyBox(cmd.Context(), w, s, box.Min) }); err != nil {
			return err
		}
		r := copyReport{Path: args[0], Size: triple(s.Size())}
		if r.Substitutes, err = writeSchematic(r.Path, s, format); err != nil {
			return err
		}
		for state, count := range s.Counts() {
			if state.Text != "air" {
				r.Copied += count
			}
		}
		return app.Print(r, func(w io.Writer) {
			fmt.Fprintf(w, "copied %d blocks, in a box of %d × %d × %d, to %s\n", r.Copied, r.Size[0], r.Size[1], r.Size[2], r.Path)
			printSubstitutes(w, r.Substitutes)
		})
	}
	return cmd
}

func copyBox(ctx context.Context, w *blocks.World, s *schematic.Schematic, at world.Pos) error {
	for key := range s.Chunks(at) {
		grid, err := w.ReadBlocks(ctx, key)
		if err == nil {
			err = s.CopyFrom(at, key, grid)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeSchematic replaces a file only once the new one is whole.
func writeSchematic(path string, s *schematic.Schematic, format schematic.Format) (map[string]string, error) {
	draft, err := os.Create(filepath.Join(filepath.Dir(path), fmt.Sprintf(".yonder-%d.new", os.Getpid())))
	if err != nil {
		return nil, problem.Unwritable(path, errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	substitutes, err := schematic.Write(draft, s, format)
	if err = cmp.Or(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if _, refused := errors.AsType[*schematic.Error](err); err != nil && !refused {
		failure := problem.Unwritable(path, err)
		failure.BadInput = false // The path was good, and the disk failed.
		return nil, failure
	}
	return substitutes, err
}

func printSubstitutes(w io.Writer, substitutes map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(substitutes)) {
		fmt.Fprintf(w, "Minecraft lacks %s, so it left as %s\n", name, substitutes[name])
	}
}
