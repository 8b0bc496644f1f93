package cli

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/world/save"
)

// worldChoice is how the user named the world.
type worldChoice struct {
	saved   string // The value of --saved.
	typed   string // The value of --world, before any ~ was read.
	missing bool   // No world was there when the command began.
}

// expandHomes reads a leading ~ in every flag and argument. A shell leaves it after "=", in quotes, and on Windows.
func expandHomes(flags *pflag.FlagSet, args []string) (err error) {
	for i, arg := range args {
		args[i] = expandHome(arg)
	}
	flags.Visit(func(f *pflag.Flag) {
		if text := f.Value.String(); f.Value.Type() == "string" && f.Name != "saved" {
			err = errors.Join(err, f.Value.Set(expandHome(text)))
		}
	})
	return err
}

func expandHome(path string) string {
	first, rest, _ := strings.Cut(filepath.ToSlash(path), "/")
	name, tilde := strings.CutPrefix(first, "~")
	if !tilde {
		return path
	}
	if name == "" {
		return settings.ExpandHome("~/" + rest)
	}
	if owner, err := user.Lookup(name); err == nil {
		return filepath.Join(owner.HomeDir, rest)
	}
	return path
}

// InviteVariable holds the invite of `--join env`. Other users of a machine can read a command line, but not this.
const InviteVariable = "YONDER_INVITE"

// chooseWorld makes WorldDir the folder that --world or --saved means.
func (a *App) chooseWorld() (err error) {
	for _, other := range []string{"world", "saved", "seed", "terrain", "follow"} {
		if a.flags.Changed("join") && (a.flags.Changed(other) || other == "follow" && a.Follow.Source != "") {
			return problem.BadFlag("--join", "with --"+other, "no other choice of world, as the server has its own", "leave out --"+other)
		}
	}
	if a.Join == "env" {
		if a.Join = os.Getenv(InviteVariable); a.Join == "" {
			return problem.BadFlag("--join", "env", "an invite in "+InviteVariable, "set that variable, or give the invite itself")
		}
	}
	if a.flags.Changed("join") && a.Join == "" {
		return problem.BadFlag("--join", "", "an invite", "give the first line that `yonder serve` printed")
	}
	if a.flags.Changed("saved") {
		if a.flags.Changed("world") {
			return problem.BadFlag("--saved", a.world.saved, "either --saved or --world", "leave one of them out")
		}
		if a.WorldDir = savedWorld(a.world.saved); a.WorldDir == "" {
			if a.WorldDir, err = save.FolderFor(settings.WorldsDir(), a.world.saved); err != nil {
				return err
			}
		}
	}
	a.world.missing = a.WorldDir != "" && !isWorld(a.WorldDir)
	return nil
}

// savedWorld returns the folder of the start screen's world of a name, or of that name in another case.
func savedWorld(name string) (dir string) {
	name = strings.TrimSpace(name)
	entries, _ := os.ReadDir(settings.WorldsDir()) // With no such folder there is no such world.
	for _, entry := range entries {
		if entry.Name() == name || dir == "" && strings.EqualFold(entry.Name(), name) {
			dir = filepath.Join(settings.WorldsDir(), entry.Name())
		}
	}
	return dir
}

func isWorld(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "world.db"))
	return err == nil
}

// namesake tells of another world that the user may have meant, if there is one.
func (a *App) namesake() string {
	dir, _ := filepath.Abs(a.WorldDir)
	other := savedWorld(filepath.Base(dir))
	switch {
	case other != "" && other != dir && isWorld(other):
		return fmt.Sprintf("the start screen has another world of that name, in %s: use --saved %q for that one", other, filepath.Base(other))
	case strings.HasPrefix(a.world.typed, "~") && a.world.typed != a.WorldDir && isWorld(a.world.typed):
		return fmt.Sprintf("there is another world in a folder called ~ here: use --world %q for that one", "./"+a.world.typed)
	case a.world.saved != "" && isWorld(a.world.saved):
		return fmt.Sprintf("there is another world of that name in this folder: use --world %q for that one", a.world.saved)
	}
	return ""
}

// SayIfCreated tells the user, once, if this run has made the world. Every run
// ends with it, and a command that runs for long calls it when the world is open.
func (a *App) SayIfCreated() {
	if !a.world.missing || !isWorld(a.WorldDir) {
		return
	}
	a.world.missing = false
	dir, _ := filepath.Abs(a.WorldDir)
	a.Logf("created a new world in %s", dir)
	if namesake := a.namesake(); namesake != "" {
		a.Logf("  note: %s", namesake)
	}
}

// hintForMissingWorld improves on the save's own hint, which knows only of folders.
func (a *App) hintForMissingWorld(hint string) string {
	if namesake := a.namesake(); namesake != "" {
		return namesake
	}
	if a.world.saved != "" {
		return "`yonder world list` names the worlds of the start screen"
	}
	return hint
}
