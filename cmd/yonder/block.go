package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/blocks"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/world/save"
)

func newBlockCommand(app *cli.App) *cobra.Command {
	block := cli.Group("block", "Read and edit a world from a script")
	block.AddCommand(newBlockGetCommand(app), newBlockSetCommand(app), newBlockFillCommand(app), newBlockPasteCommand(app), newBlockCopyCommand(app))
	return block
}

func newBlockGetCommand(app *cli.App) *cobra.Command {
	var withStates bool
	cmd := &cobra.Command{
		Use:     "get",
		Short:   "Print X Y Z NAME for each line of X Y Z on standard input",
		Example: "  echo 0 64 0 | yonder block get --world castle",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&withStates, "states", false, "print each block's properties too, as in oak_log[axis=x]")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		all, out := []blocks.Block{}, bufio.NewWriter(app.Stdout)
		answer := func(found []blocks.Block) error {
			if app.JSON {
				all = append(all, found...)
				return nil
			}
			for _, b := range found {
				if withStates {
					b.Name = b.State
				}
				fmt.Fprintf(out, "%d\t%d\t%d\t%s\n", b.X, b.Y, b.Z, b.Name)
			}
			return out.Flush()
		}
		err := withBlocks(app, save.Options{ReadOnly: true}, func(w *blocks.World) error {
			return w.Get(cmd.Context(), cmd.InOrStdin(), answer)
		})
		if err != nil {
			return err
		}
		return app.Print(struct {
			Blocks []blocks.Block `json:"blocks"`
		}{all}, func(io.Writer) {})
	}
	return cmd
}

func newBlockSetCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "set",
		Short: "Set a block for each line of X Y Z NAME on standard input",
		Long: "Set a block for each line of X Y Z NAME on standard input.\n" +
			"It prints `saved N` each time that the first N lines are safe on disk, and stops at a bad line.",
		Example: "  echo 0 100 0 gold_block | yonder block set --world castle",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var result struct {
				Saved int `json:"saved"`
			}
			progress := app.Stdout
			if app.JSON {
				progress = app.Stderr
			}
			err := withBlocks(app, save.Options{Create: true}, func(w *blocks.World) error {
				return w.Set(cmd.Context(), cmd.InOrStdin(), func(lines int) {
					result.Saved = lines
					fmt.Fprintf(progress, "saved %d\n", lines)
				})
			})
			if err != nil {
				return err
			}
			return app.Print(result, func(w io.Writer) {
				if result.Saved == 0 {
					fmt.Fprintln(w, "saved 0")
				}
			})
		},
	}
}

func newBlockFillCommand(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fill --from X,Y,Z --to X,Y,Z NAME",
		Short:   "Fill a box with one block",
		Example: "  yonder block fill --world castle --from 0,64,0 --to 15,200,15 stone_bricks",
		Args:    cobra.ExactArgs(1),
	}
	readBox := boxFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		box, missing := readBox()
		state, err := blocks.ParseState(args[0])
		if err = cmp.Or(missing, err, blocks.CheckFill(box)); err != nil {
			return err
		}
		err = withBlocks(app, save.Options{Create: true}, func(w *blocks.World) error { return w.Fill(cmd.Context(), box, state) })
		if err != nil {
			return err
		}
		filled := int64(box.Max.X-box.Min.X+1) * int64(box.Max.Y-box.Min.Y+1) * int64(box.Max.Z-box.Min.Z+1)
		return app.Print(struct {
			Filled int64 `json:"filled"`
		}{filled}, func(w io.Writer) { fmt.Fprintf(w, "filled %d blocks with %s\n", filled, state.Text) })
	}
	return cmd
}

// withBlocks opens the world of --world or --join for use. With neither it can only be read, and is a throwaway one.
func withBlocks(app *cli.App, opts save.Options, use func(*blocks.World) error) error {
	if err := app.RequireWorld(); err != nil && !opts.ReadOnly && app.Join == "" {
		return err
	}
	w, err := session.OpenForScript(app, opts)
	if err != nil {
		return err
	}
	return cmp.Or(use(&blocks.World{World: w.World}), w.Close())
}
