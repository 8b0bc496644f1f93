// Package cli holds what every command shares: the common flags, the way that
// results and errors are printed, exit statuses and signals.
package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/rhi"
)

// DefaultSeed is the seed of a throwaway world.
const DefaultSeed = 12345

// App is one run of the program. Its flags are parsed and checked before a command runs.
type App struct {
	Stdout, Stderr io.Writer

	JSON       bool
	WorldDir   string // From --world or --saved.
	Join       string // An invite, in place of WorldDir.
	Seed       int64
	Terrain    string // Empty unless --terrain was given.
	ConfigFile string
	Backend    string // "vulkan" or "null"; empty leaves it to the command.
	Validate   bool
	Faults     Faults
	Masked     rhi.Feature // Hidden from every adapter.
	// Choices holds the settings from --config, --preset and --set.
	Choices settings.Choices
	// Follow is set only by the commands that register it.
	Follow FollowFlags
	// Workers likewise.
	Workers WorkerFlags

	flags     *pflag.FlagSet
	preset    string
	overrides []string
	printed   bool
	observing observing
	output    *output
	world     worldChoice
}

// NewApp returns an App that prints results to stdout and all else to stderr.
func NewApp(stdout, stderr io.Writer) *App {
	out := &output{Writer: stdout}
	return &App{Stdout: out, Stderr: stderr, output: out}
}

// AddFlags declares the flags that all commands share.
func (a *App) AddFlags(flags *pflag.FlagSet) {
	a.flags = flags
	flags.BoolVar(&a.JSON, "json", false, "print one JSON object on standard output")
	flags.StringVar(&a.WorldDir, "world", "", "the world's folder, `DIR`")
	flags.StringVar(&a.world.saved, "saved", "", "in place of --world, the `NAME` of a world on the start screen")
	flags.StringVar(&a.Join, "join", "", "in place of --world, the `INVITE` of a server, or env for the one in "+InviteVariable)
	Var(flags, &a.Seed, "seed", parseSeed, "the seed `N` of a new world (12345 for a throwaway one)")
	a.Seed = DefaultSeed
	ChoiceVar(flags, &a.Terrain, "terrain", "the terrain of a new or throwaway world; natural by default", "natural", "flat", "void")
	ChoiceVar(flags, &a.preset, "preset", "distances, memory and effects; the default follows the device", settings.Presets...)
	flags.StringVar(&a.ConfigFile, "config", "", "read settings from this TOML `FILE`")
	flags.StringArrayVar(&a.overrides, "set", nil, "override one setting, as `KEY=VALUE` (repeatable)")
	ChoiceVar(flags, &a.Backend, "backend", "the graphics backend; null draws nothing", "vulkan", "null")
	flags.BoolVar(&a.Validate, "validate", false, "run Vulkan's validation layer, with synchronisation checks")
	Var(flags, &a.Faults, "fault", a.Faults.with, "inject a fault, as `KIND@N` (repeatable)")
	Var(flags, &a.Masked, "without", a.maskedWith, "act as if the device lacked a `FEATURE` that doctor lists (repeatable)")
	a.observing.addFlags(flags)
}

func (a *App) maskedWith(name string) (rhi.Feature, error) {
	name, err := parseChoice("without", name, rhi.AllFeatures.Names()...)
	feature, _ := rhi.FeatureByName(name)
	return a.Masked | feature, err
}

// SeedGiven reports whether the user chose Seed.
func (a *App) SeedGiven() bool { return a.flags.Changed("seed") }

// Settings returns the settings of a command that opens no device.
func (a *App) Settings() settings.Settings { return a.Choices.Resolve(settings.Medium) }

// RequireWorld fails unless --world or --saved was given.
func (a *App) RequireWorld() error {
	if a.WorldDir != "" {
		return nil
	}
	return MissingFlag("--world", "the world's folder", "add --world DIR, or --saved NAME for a world of the start screen")
}

// MissingFlag reports that a command cannot run without a flag.
func MissingFlag(flag, expected, hint string) error {
	return &problem.Error{
		Code: "missing-flag", Message: "this command needs " + flag,
		Expected: expected, Hint: hint, BadInput: true, Key: flag,
	}
}

// loadChoices gathers the settings: the file first, and the flags over it.
func (a *App) loadChoices() (err error) {
	a.Choices = settings.Choices{}
	if a.ConfigFile != "" {
		if a.Choices, err = settings.Load(a.ConfigFile); err != nil {
			return err
		}
	}
	if a.preset != "" {
		a.Choices["preset"] = a.preset
	}
	for _, pair := range a.overrides {
		if err := a.Choices.Override(pair); err != nil {
			return err
		}
	}
	return nil
}

// Print writes a command's result: report as JSON with --json, and else whatever text writes.
func (a *App) Print(report any, text func(w io.Writer)) error {
	a.printed = true
	if !a.JSON {
		text(a.Stdout)
		return nil
	}
	encoder := json.NewEncoder(a.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// Logf writes one line of progress or warning to standard error.
func (a *App) Logf(format string, args ...any) { fmt.Fprintf(a.Stderr, format+"\n", args...) }

// Logger returns a log that writes to standard error.
func (a *App) Logger() *slog.Logger { return slog.New(slog.NewTextHandler(a.Stderr, nil)) }

// Interactive reports whether standard error is a terminal, where a progress bar can redraw itself.
func (a *App) Interactive() bool {
	file, ok := a.Stderr.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
