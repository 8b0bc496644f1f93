package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestTypedStatesAreChecked(t *testing.T) {
	u := newUser(t)
	if got := u.withInput("1 2 3 oak_door[powered=false]\n1 2 3 oak_stairs[facng=east]").fail(2, "block", "set", "--world", "w"); !got.mentions("line 2") || !got.mentions("did you mean facing?") {
		t.Errorf("got %+v", got)
	}
	if got := u.fail(2, "block", "fill", "--world", "w", "--from=1,2,3", "--to=1,2,3", "snow[layers=99]"); got.Code != "bad-state" {
		t.Errorf("got %+v", got)
	}
	u.withInput("1 2 4 create:shaft[axis=x]").succeed("block", "set", "--world", "w")
	if got := u.blocksAt("w", "1 2 4"); got != "create:shaft[axis=x]" {
		t.Errorf("a mod's block is %s", got)
	}
	if got := u.blocksAt("w", "1 2 3"); got != "oak_door[powered=false]" {
		t.Errorf("got %s", got)
	}
}

func TestAFailedOutputIsReportedAndStopsNoEdit(t *testing.T) {
	u := newUser(t)
	unread, pipe, _ := os.Pipe()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil || unread.Close() != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	defer full.Close()
	var edits strings.Builder
	for i := range 1000 {
		fmt.Fprintln(&edits, i*97, 4000, 0, "glass")
	}
	for _, out := range []*os.File{pipe, full} {
		for _, args := range []string{"block set --world w", "world info --world w", "world check --world w --json", "--version", "--help", "completion bash"} {
			var stderr bytes.Buffer
			cmd := u.command(strings.Fields(args)...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(edits.String()), out, &stderr
			if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(stderr.String(), "standard output: cannot be written") {
				t.Errorf("%s into %s: %v\n%s", args, out.Name(), cmd.ProcessState, &stderr)
			}
		}
		if got := u.blocksAt("w", fmt.Sprint(999*97, " 4000 0")); got != "glass" {
			t.Fatalf("the last edit is %s", got)
		}
	}
}

func TestWorldsAreFoundByNameAndTheirMakingIsTold(t *testing.T) {
	u := newUser(t)
	set := func(args ...string) string {
		return u.withInput("0 4000 0 glass").run(append([]string{"block", "set"}, args...)...).stderr
	}
	saved := u.path("data", "yonder", "worlds", "My Base")
	if first, second := set("--saved", "My Base"), set("--saved", "my base"); first != "created a new world in "+saved+"\n" || second != "" {
		t.Errorf("got %q and then %q", first, second)
	}
	if got := u.fail(2, "world", "info", "--world", "My Base"); !got.mentions(`--saved "My Base"`) {
		t.Errorf("got %+v", got)
	}
	if got := set("--world", "My Base"); !strings.Contains(got, "created a new world in "+u.path("My Base")) || !strings.Contains(got, `--saved "My Base"`) {
		t.Errorf("got %q", got)
	}
	if got := report[struct{ Worlds []listedWorld }](u, "world", "list").Worlds; len(got) != 1 || got[0].Name != "My Base" || got[0].Path != saved {
		t.Errorf("got %+v", got)
	}
	for args, want := range map[string]string{"--saved=Other": "world list", "--saved=../w": "cannot name", "--saved=a --world=b": "either"} {
		if got := u.fail(2, strings.Fields("world info "+args)...); !got.mentions(want) {
			t.Errorf("%s gives %+v", args, got)
		}
	}

	set("--world=~/castle")
	u.succeed("world", "backup", "--world=~/castle", "~/copy")
	if _, err := os.Stat(u.path("~")); err == nil || u.blocksAt("copy", "0 4000 0") != "glass" {
		t.Error("a folder called ~ was made")
	}
}

func TestARunningGetSeesWhatIsSavedMeanwhile(t *testing.T) {
	u := newUser(t)
	u.withInput("0 0 0 stone").succeed("block", "set", "--world", "w")
	cmd := u.command("block", "get", "--world", "w")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewScanner(out)
	for _, want := range [][]string{{"stone", "air"}, {"gold_block", "gold_block"}} {
		for i, place := range []string{"0\t0\t0\t", "500\t4000\t0\t"} {
			if fmt.Fprintln(in, place); !answers.Scan() || answers.Text() != place+want[i] {
				t.Fatalf("got %q; want %s", answers.Text(), want[i])
			}
		}
		u.withInput("0 0 0 gold_block\n500 4000 0 gold_block").succeed("block", "set", "--world", "w")
	}
	if err := errors.Join(in.Close(), cmd.Wait()); err != nil {
		t.Fatal(err)
	}
}
