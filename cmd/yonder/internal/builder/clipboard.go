package builder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/preview"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/tools"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/schematic"
)

const errNoClipboard = hint("Copy a selection, or drop a schematic on the window, first.")

// Dimensions spells the size of a box.
func Dimensions(box patch.Box) string {
	size := tools.Size(box)
	return fmt.Sprintf("%d × %d × %d", size.X, size.Y, size.Z)
}

// hold is for the worker's goroutine.
func (b *Builder) hold(c *tools.Clipboard) {
	ghost := preview.NewGhost(c, b.config.Colour)
	b.worker.publish(func(s *Status) { s.Clipboard, s.Ghost = c, ghost })
}

// startPasting takes up the paste tool, with the clipboard as it was copied.
func (b *Builder) startPasting() { b.Tool, b.Transform, b.Lift = Paste, blockstate.Transform{}, 0 }

// Copy puts the selection on the clipboard. To cut leaves air in its place.
func (b *Builder) Copy(cut bool) {
	b.Transform, b.Lift = blockstate.Transform{}, 0
	b.withSelection("Copy", func(ctx context.Context, w *worker, box patch.Box) error {
		clipboard, err := tools.Copy(w.toolJob(ctx), box)
		if err != nil {
			return err
		}
		b.hold(clipboard)
		if b.tellLater("Copied " + Dimensions(box) + " blocks."); cut {
			return w.operate(ctx, tools.Fill(box, save.StateOf("air")))
		}
		return nil
	})
}

// Open puts a schematic on the clipboard, and takes up the paste tool.
func (b *Builder) Open(path string) {
	b.ask(b.toolContext, "Open", func(ctx context.Context, w *worker) error {
		s, err := readSchematic(path)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
		clipboard := &tools.Clipboard{Box: tools.BoxAt(world.Pos{}, s.Size()), Grids: s.Grids(world.Pos{})}
		b.hold(clipboard)
		w.then(b.startPasting)
		var unknown []string
		for state := range s.Counts() {
			if !state.Known {
				unknown = append(unknown, state.Name())
			}
		}
		b.tellLater(fmt.Sprintf("%s is ready to paste: %s blocks.", filepath.Base(path), Dimensions(clipboard.Box)) +
			listed("Left out", s.LeftOut) + listed("Drawn as a stand-in", unknown))
		return nil
	})
}

func readSchematic(path string) (*schematic.Schematic, error) {
	if stat, err := os.Stat(path); err != nil || !stat.Mode().IsRegular() { // Reading a pipe could wait for ever.
		return nil, &problem.Error{
			Code: "bad-schematic", Message: cmp.Or(err, errors.New("it is not a file")).Error(), BadInput: true,
			Expected: "a schematic", Hint: "choose a .schem, .litematic, .schematic, .nbt or .vox file; worlds are imported from the start screen",
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return schematic.Read(file)
}

// listed returns a sentence that names a few things, or nothing if there are none.
func listed(title string, names []string) string {
	const most = 6
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) == 0 {
		return ""
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return fmt.Sprintf(" %s: %s.", title, strings.Join(names, ", "))
}

// Save writes the clipboard to a new file, in the format that its ending names.
func (b *Builder) Save(path string) {
	b.ask(b.toolContext, "Save", func(_ context.Context, w *worker) error {
		if w.status.Clipboard == nil {
			return errNoClipboard
		}
		substitutes, err := writeSchematic(path, w.status.Clipboard)
		if err != nil {
			return err
		}
		var swaps []string
		for name, substitute := range substitutes {
			swaps = append(swaps, name+" as "+substitute)
		}
		b.tellLater("Schematic saved as " + path + "." + listed("Minecraft lacks some blocks, so it has", swaps))
		return nil
	})
}

func writeSchematic(path string, c *tools.Clipboard) (substitutes map[string]string, err error) {
	format, err := schematic.FormatOf(path)
	if err != nil {
		return nil, err
	}
	s, err := schematic.New(tools.Size(c.Box))
	if err != nil {
		return nil, err
	}
	for key, grid := range c.Grids {
		if err := s.CopyFrom(c.Box.Min, key, grid); err != nil {
			return nil, err
		}
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o755) // Opening the file reports the fault.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, os.ErrExist) {
		return nil, hint(path + " exists already. Choose another name.")
	} else if err != nil {
		return nil, problem.Unwritable(path, err)
	}
	substitutes, err = schematic.Write(file, s, format)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // It is our own, and not whole.
	}
	return substitutes, err
}
