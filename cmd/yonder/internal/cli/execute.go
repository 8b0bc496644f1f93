package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/world/save"
)

const (
	exitFailure  = 1
	exitBadInput = 2
)

// Execute runs the command that args name, prints its error if it has one, and
// returns the exit status. The command's context ends on Ctrl-C and SIGTERM.
func (a *App) Execute(root *cobra.Command, args []string) int {
	ctx, stop := a.watchSignals()
	defer stop()

	started := false
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
			return err
		}
		started, a.world.typed = true, a.WorldDir
		if err := cmp.Or(expandHomes(cmd.Flags(), args), a.chooseWorld()); err != nil {
			return err
		}
		if err := a.loadChoices(); err != nil {
			return err
		}
		return a.openWorkers()
	}
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	a.Workers.close()
	a.SayIfCreated()
	if err = errors.Join(err, a.observing.close()); err == nil {
		for _, fault := range a.Faults.Unfired() {
			a.Logf("yonder: --fault %s never fired: this run did not get so far, or has no such part", fault)
		}
		if err = a.output.failure(); err == nil {
			return 0
		}
	} else if !started && a.output.failure() == nil {
		// Parsing stops at the first bad flag, which may come before --json.
		a.JSON = a.JSON || slices.Contains(args, "--json")
		err = usageError(cmd, err)
	}
	return a.fail(err)
}

func usageError(cmd *cobra.Command, err error) error {
	if known, ok := errors.AsType[problem.Problem](err); ok {
		return known
	}
	return &problem.Error{
		Code: "bad-usage", Message: strings.Join(strings.Fields(err.Error()), " "), BadInput: true,
		Expected: cmd.UseLine(), Hint: "see " + cmd.CommandPath() + " --help",
	}
}

func (a *App) fail(err error) int {
	report := problem.Describe(err)
	if a.world.missing && save.HasCode(err, save.CodeNotAWorld) {
		report.Hint = a.hintForMissingWorld(report.Hint)
	}
	a.Logf("yonder: %s", report.Message)
	if report.Expected != "" {
		a.Logf("  expected: %s", report.Expected)
	}
	if report.Hint != "" {
		a.Logf("  hint: %s", report.Hint)
	}
	// A command that printed its result before failing has used the one JSON object.
	if !a.printed && a.output.failure() == nil {
		if err := a.Print(map[string]problem.Report{"error": report}, func(io.Writer) {}); err != nil {
			a.Logf("yonder: cannot print the error as JSON: %v", err)
		}
	}
	if report.BadInput {
		return exitBadInput
	}
	return exitFailure
}

// watchSignals cancels a context on the first signal. Only the third ends the
// process, so that an impatient second Ctrl-C cannot cut a save short.
func (a *App) watchSignals() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 3)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Once this is asked for, a closed pipe fails the write and does not end the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		count := 0
		for range signals {
			cancel()
			switch count++; count {
			case 2:
				a.Logf("Still finishing. Interrupt once more to quit now and lose what is unsaved.")
			case 3:
				os.Exit(exitFailure)
			}
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		cancel()
	}
}

// Group returns a command that only holds others, and refuses to run without one of them.
func Group(name, short string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short,
		// A mistyped command's flags are unknown here, and the command is the thing to name.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			var names []string
			for _, child := range cmd.Commands() {
				names = append(names, child.Name())
			}
			message := cmd.CommandPath() + " needs a command"
			if len(args) > 0 {
				message = fmt.Sprintf("%s has no command %q", cmd.CommandPath(), problem.Clip(args[0]))
			}
			return &problem.Error{
				Code: "bad-usage", Message: message, BadInput: true,
				Expected: "one of " + strings.Join(names, ", "), Hint: "see " + cmd.CommandPath() + " --help",
			}
		},
	}
}
