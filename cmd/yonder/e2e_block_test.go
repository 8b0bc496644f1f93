package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// blocksAt returns the states at some places of a world, apart by spaces.
func (u *user) blocksAt(dir string, places ...string) string {
	u.t.Helper()
	var states []string
	for line := range strings.Lines(u.withInput(strings.Join(places, "\n")).succeed("block", "get", "--states", "--world", dir)) {
		states = append(states, strings.Fields(line)[3])
	}
	return strings.Join(states, " ")
}

// startSetting starts `block set`, and returns its input and its output.
func (u *user) startSetting(dir string) (*exec.Cmd, io.WriteCloser, *bufio.Scanner) {
	cmd := u.command("block", "set", "--world", dir)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	return cmd, in, bufio.NewScanner(out)
}

func TestBlockInputAsPeopleTypeIt(t *testing.T) {
	u := newUser(t)
	for i, input := range []string{
		"1 4000 -2 gold_block\n3 4000 4 oak_log[axis=x]\n",
		"\ufeff1\t4000\t-2\tGOLD_BLOCK\r\n\r\n  3, 4000, 4, Minecraft:Oak_Log[axis=x]  ",
		"# a comment\r\"1\";\"4000\";\"-2\";\"gold_block\"\r+3 4000.0 4 oak_log [ axis = x ]\r",
	} {
		dir := fmt.Sprintf("wörld #%d? 100%%", i)
		lines := strings.Count(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSpace(input)), "\n") + 1
		if out := u.withInput(input).succeed("block", "set", "--world", dir); !strings.HasSuffix(out, fmt.Sprintf("saved %d\n", lines)) {
			t.Errorf("%q printed %q", input, out)
		}
		got := u.withInput("\ufeff1,4000,-2\r\n\n3 4000 4\n0 4000 0").succeed("block", "get", "--world", dir)
		if want := "1\t4000\t-2\tgold_block\n3\t4000\t4\toak_log\n0\t4000\t0\tair\n"; got != want || u.blocksAt(dir, "3 4000 4") != "oak_log[axis=x]" {
			t.Errorf("%q gave %q", input, got)
		}
	}
}

func TestABadLineIsNamedAndThoseBeforeItAreSaved(t *testing.T) {
	u := newUser(t)
	for bad, want := range map[string]string{
		"1 2 3 gold_blok": "gold_block", "1 2 3": "missing", "1 2 stone": "whole number", "1.5 2 3 stone": "whole number",
		"#VALUE! 2 3 stone": "whole number", "1 4096 3 stone": "4095", "99999999999 2 3 stone": "1000000000",
		"1 2 3 stone[": "malformed", strings.Repeat("1", 5000): "too long",
	} {
		got := u.withInput("0 4000 0 glass\n\n"+bad+"\n1 4000 0 glass\n").fail(2, "block", "set", "--world", "w")
		if !got.mentions("line 3") || !got.mentions(want) {
			t.Errorf("%.30q gives %+v; want line 3 and %q", bad, got, want)
		}
	}
	if got := u.blocksAt("w", "0 4000 0", "1 4000 0"); got != "glass air" {
		t.Fatalf("got %s", got)
	}
}

func TestFill(t *testing.T) {
	u := newUser(t)
	u.succeed("block", "fill", "--world", "w", "--from", "999999000,4095,-9", "--to", "1000000000,3900,3000", "minecraft:Stone")
	if got := u.blocksAt("w", "999999000 3900 -9", "1000000000 4095 3000", "999998999 4000 0", "999999500 3899 0"); got != "stone stone air air" {
		t.Fatalf("got %s", got)
	}
	for want, args := range map[string][]string{
		"fill-too-large": {"--from=-1000000000,-2048,-1000000000", "--to=1000000000,4095,1000000000", "stone"},
		"unknown-block":  {"--from=0,0,0", "--to=1,1,1", "stoen"},
		"missing-flag":   {"--from=0,0,0", "stone"},
	} {
		if got := u.fail(2, append([]string{"block", "fill", "--world", "new"}, args...)...); got.Code != want {
			t.Errorf("got %+v; want %s", got, want)
		}
	}
	if _, err := os.Stat(u.path("new")); err == nil {
		t.Fatal("a refused fill made a world")
	}
}

func TestAWorldInUseCanBeReadAndCopiedButNotWritten(t *testing.T) {
	u := newUser(t)
	cmd, in, out := u.startSetting("w")
	fmt.Fprintln(in, "0 4000 0 glass")
	if out.Scan(); out.Text() != "saved 1" {
		t.Fatalf("a line was not saved while the input stayed open: %q", out.Text())
	}
	if got := u.withInput("0 4000 0 sand").fail(2, "block", "set", "--world", "w"); got.Code != "world-in-use" {
		t.Fatalf("got %+v", got)
	}
	u.succeed("world", "backup", "--world", "w", "copy")
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if err := cmd.Wait(); err == nil || !cmd.ProcessState.Exited() {
		t.Fatalf("want an orderly failure after SIGTERM; got %v", err)
	}
	type info struct {
		Seed         int64
		EditedChunks int `json:"edited_chunks"`
	}
	if got := report[info](u, "world", "info", "--world", "copy"); got != (info{12345, 1}) || u.blocksAt("copy", "0 4000 0") != "glass" {
		t.Fatalf("the copy has %+v", got)
	}
	if got := u.fail(2, "block", "get", "--world", "w", "--seed", "1"); !got.mentions("12345") {
		t.Fatalf("got %+v", got)
	}
}

func TestACommandFailsOnAFullDisk(t *testing.T) {
	u := newUser(t)
	got := u.withInput("0 4000 0 glass").run("block", "set", "--world", "w", "--fault", "disk-full@1")
	if got.status != 1 || got.stdout != "" || !strings.Contains(got.stderr, "disk is full") || u.blocksAt("w", "0 4000 0") != "air" {
		t.Fatalf("got %+v", got)
	}
}
