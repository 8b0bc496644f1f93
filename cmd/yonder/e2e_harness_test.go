package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds every wait. It is long because tests share their cores; no test measures time.
const patience = 4 * time.Minute

var scratchDir string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "yonder-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	scratchDir = dir
	defer os.RemoveAll(dir)
	m.Run()
}

var buildBinary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratchDir, "yonder")
	// With the flags of the Makefile, this finds the C libraries already compiled.
	if output, err := exec.Command("go", "build", "-trimpath", "-tags=vulkan", "-o", path, ".").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the binary: %w\n%s", err, output)
	}
	return path, nil
})

// user runs the shipped binary with a home of their own and no display.
type user struct {
	t     *testing.T
	home  string   // Also the working folder.
	env   []string // Added to the environment.
	stdin string
}

func newUser(t *testing.T) *user { return &user{t: t, home: t.TempDir()} }

// path returns a path under the user's home.
func (u *user) path(parts ...string) string { return filepath.Join(u.home, filepath.Join(parts...)) }

// withInput returns the same user, typing text on standard input.
func (u *user) withInput(text string) *user {
	typing := *u
	typing.stdin = text
	return &typing
}

// command returns the binary ready to start. It is killed when the test ends.
func (u *user) command(args ...string) *exec.Cmd {
	u.t.Helper()
	binary, err := buildBinary()
	if err != nil {
		u.t.Fatal(err)
	}
	cmd := exec.CommandContext(u.t.Context(), binary, args...)
	cmd.Dir = u.home
	cmd.Env = append(os.Environ(),
		"HOME="+u.home, "DISPLAY=", "WAYLAND_DISPLAY=",
		"XDG_CONFIG_HOME="+u.path("config"), "XDG_DATA_HOME="+u.path("data"), "XDG_CACHE_HOME="+u.path("cache"),
		// Software Vulkan then compiles each shader once for all the tests.
		"MESA_SHADER_CACHE_DIR="+filepath.Join(scratchDir, "shaders"))
	cmd.Env = append(cmd.Env, u.env...)
	return cmd
}

// outcome is how a run ended.
type outcome struct {
	stdout, stderr string
	status         int
}

// run runs the binary to its end, however it ends, short of a Go panic.
func (u *user) run(args ...string) outcome {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(u.stdin), &stdout, &stderr
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	err := cmd.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		u.t.Fatal(err)
	}
	if !cmd.ProcessState.Exited() || strings.Contains(stderr.String(), "\nmain.main()") {
		u.t.Fatalf("yonder %s crashed or hung: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// succeed runs the binary, which must exit with 0, and returns its standard output.
func (u *user) succeed(args ...string) string {
	u.t.Helper()
	got := u.run(args...)
	if got.status != 0 {
		u.t.Fatalf("yonder %s: exit status %d\n%s", strings.Join(args, " "), got.status, got.stderr)
	}
	return got.stdout
}

// report runs the binary with --json, which must succeed, and decodes what it prints.
func report[T any](u *user, args ...string) T {
	u.t.Helper()
	return decode[T](u.t, u.succeed(append(args, "--json")...))
}

// failure is the error that --json prints.
type failure struct {
	Code, Message, Expected, Hint string
	Detail                        json.RawMessage
}

// fail runs the binary with --json, which must exit with status and explain itself.
func (u *user) fail(status int, args ...string) failure {
	u.t.Helper()
	got := u.run(append(args, "--json")...)
	explained := decode[struct{ Error failure }](u.t, got.stdout).Error
	if got.status != status || explained.Code == "" || explained.Expected == "" || explained.Hint == "" {
		u.t.Fatalf("yonder %s: want status %d and a code, expected and hint; got status %d\n%s%s",
			strings.Join(args, " "), status, got.status, got.stdout, got.stderr)
	}
	return explained
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("want one JSON object: %v\n%s", err, text)
	}
	return value
}

// eventually waits until holds returns true.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
