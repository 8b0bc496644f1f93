package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var updateTerrain = flag.Bool("update-terrain", false, "write the fixture's hash, while its generator version is not released")

func rounds(short, soak int) int {
	if os.Getenv("YONDER_SOAK") == "1" {
		return soak
	}
	return short
}

func TestSoakKillsLoseNoAcknowledgedEdit(t *testing.T) {
	u, random := newUser(t), rand.New(rand.NewPCG(1, 2))
	u.succeed("block", "set", "--world", "w")
	for round := range rounds(5, 200) {
		// Each round overwrites the last one's blocks, so a lost edit shows as the wrong one.
		name := []string{"glass", "gold_block", "sand"}[round%3]
		place := func(line int) string { return fmt.Sprint(line%100, 4000+line/10_000%90, line/100%100) }
		cmd, in, out := u.startSetting("w")
		go func() {
			for line := 0; ; line++ {
				if _, err := fmt.Fprintln(in, place(line), name); err != nil {
					return
				}
			}
		}()
		saved, delay := 0, time.Duration(random.IntN(60_000))*time.Microsecond
		kill := func() { time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }) }
		if round%4 == 3 { // This may strike while the last kill's log is being recovered.
			kill()
		}
		for out.Scan() {
			if saved == 0 {
				kill()
			}
			_, _ = fmt.Sscanf(out.Text(), "saved %d", &saved)
		}
		if _ = cmd.Wait(); cmd.ProcessState.Exited() {
			t.Fatalf("round %d ended by itself: %v", round, cmd.ProcessState)
		}
		places := make([]string, saved)
		for line := range places {
			places[line] = place(line)
		}
		if got := strings.Count(u.blocksAt("w", places...), name); got != saved {
			t.Fatalf("round %d: %d of %d acknowledged edits are there", round, got, saved)
		}
		u.succeed("world", "check", "--world", "w")
	}
}

func (u *user) copyWorld(from, to string) {
	u.t.Helper()
	if err := os.RemoveAll(u.path(to)); err != nil {
		u.t.Fatal(err)
	}
	if err := os.CopyFS(u.path(to), os.DirFS(from)); err != nil {
		u.t.Fatal(err)
	}
}

func TestFailingEachDiskCallNeverTearsAChunk(t *testing.T) {
	u := newUser(t)
	if output, err := exec.Command("cc", "-shared", "-fPIC", "-o", u.path("faildisk.so"), "testdata/faildisk.c").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	fill := []string{"block", "fill", "--from=-40,4000,-40", "--to=40,4040,40", "--world"}
	u.succeed(append(fill, "before", "stone")...)
	for _, how := range []string{"FAIL_DISK_ERROR=1", "FAIL_DISK_KILL=1"} {
		outcomes := map[string]int{}
		for call := 1; ; call++ {
			u.copyWorld(u.path("before"), "w")
			cmd := u.command(append(fill, "w", "glass")...)
			cmd.Env = append(cmd.Env, "LD_PRELOAD="+u.path("faildisk.so"), how, fmt.Sprint("FAIL_DISK_CALL=", call))
			output, err := cmd.CombinedOutput()
			if !bytes.Contains(output, []byte("a disk call failed")) {
				break
			}
			got := u.blocksAt("w", "-40 4000 -40", "0 4020 0", "40 4040 40")
			if got != "glass glass glass" && (err == nil || got != "stone stone stone") {
				t.Fatalf("%s at call %d ended with %v and left %s\n%s", how, call, err, got, output)
			}
			outcomes[got]++
			u.succeed("world", "check", "--world", "w")
		}
		if len(outcomes) != 2 {
			t.Fatalf("%s should strike both before and after the commit: %v", how, outcomes)
		}
	}
}

func TestEditsShowFromAfarWhateverBecomesOfTheCache(t *testing.T) {
	u := newUser(t)
	view := []string{"--world", "w", "--pos=0,4000,20000", "--look=0,3500,0", "--set=horizon=32768", "--set=fov=30", "--set=cache_size=1MiB"}
	u.succeed("block", "set", "--world", "w")
	without := u.smallShot(view...)
	u.succeed("block", "fill", "--world", "w", "--from=-100,3400,0", "--to=100,3700,0", "red_wool")
	want := u.smallShot(view...)
	if bytes.Equal(want, without) {
		t.Fatal("a wall one block thick cannot be seen from 20 km")
	}
	files, _ := filepath.Glob(u.path("cache", "yonder", "*.db"))
	if inSave, _ := os.ReadDir(u.path("w")); len(files) != 1 || len(inSave) != 2 {
		t.Fatalf("want one cache file, and none in the save; got %v and %v", files, inSave)
	}
	data, _ := os.ReadFile(files[0])
	for at := 5000; at < len(data); at += 997 {
		data[at] ^= 0x10
	}
	for _, spoil := range []func() error{
		func() error { return os.WriteFile(files[0], data, 0o644) },
		func() error { return os.RemoveAll(u.path("cache", "yonder")) },
	} {
		if err := spoil(); err != nil || !bytes.Equal(u.smallShot(view...), want) {
			t.Fatalf("the picture changed with the cache: %v", err)
		}
	}
}

// The worlds in testdata were written by the first release, and are never written again.
func TestWorldsOfFormatOneStillOpen(t *testing.T) {
	u := newUser(t)
	u.copyWorld("testdata/format1/generated", "generated")
	u.copyWorld("testdata/format1/imported", "imported")
	for dir, want := range map[string]string{
		"generated": "gold_block oak_stairs[facing=east,half=top] air glass",
		"imported":  "gold_block stone coal_ore water[level=0]",
	} {
		u.succeed("world", "check", "--world", dir)
		u.succeed("block", "fill", "--world", dir, "--from=2,3500,0", "--to=2,3500,0", "sand")
		u.smallShot("--world", dir, "--backend=null")
		if got := u.blocksAt(dir, "0 3500 0", "-1 40 -1", "-1 -10 0", "-20 60 5"); got != want {
			t.Errorf("the %s world holds %s; want %s", dir, got, want)
		}
	}

	var places []string
	for i := range 8 * 1000 {
		places = append(places, fmt.Sprint(i/1000*30_011-99_000, i%1000*2-100, i/1000*i/1000*1009))
	}
	const path = "testdata/format1/terrain.sha256"
	got := fmt.Appendf(nil, "%x\n", sha256.Sum256([]byte(u.blocksAt("generated", places...))))
	if *updateTerrain {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(path); !bytes.Equal(got, want) {
		t.Fatalf("the terrain under a saved world has changed: its hash is %s", got)
	}
}
