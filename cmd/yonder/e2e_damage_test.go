package main

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/yonder/yonder/world/save"
)

// spoil runs SQL on a world, behind Yonder's back.
func (u *user) spoil(dir, statement string) {
	u.t.Helper()
	db, err := sql.Open("sqlite3", save.DatabaseURI(u.path(dir, "world.db"), "mode=rw"))
	if err == nil {
		_, err = db.Exec(statement)
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		u.t.Fatal(err)
	}
}

func TestALostChunkIsNamedRefusedAndRepaired(t *testing.T) {
	u := newUser(t)
	u.succeed("block", "fill", "--world", "w", "--from=0,4000,0", "--to=40,4020,20", "gold_block")
	u.succeed("block", "fill", "--world", "rest", "--from=32,4000,0", "--to=40,4020,20", "gold_block")
	u.spoil("w", "DELETE FROM chunks WHERE level = 0 AND x = 0 OR level = 3")
	for _, args := range [][]string{{"block", "get"}, {"block", "fill", "--from=1,4001,1", "--to=1,4001,1", "sand"}, {"world", "check"}, {"world", "backup", "copy"}} {
		if got := u.withInput("0 4000 0").fail(1, append(args, "--world", "w")...); got.Code != "damaged-chunk" || !got.mentions("0,4000,0 to 31,4031,31") || !got.mentions("world repair") {
			t.Errorf("%v gives %+v", args, got)
		}
	}
	if _, err := os.Stat(u.path("copy")); err == nil || u.blocksAt("w", "32 4000 0") != "gold_block" {
		t.Error("a damaged backup was kept, or the rest of the world cannot be read")
	}

	got := report[repairReport](u, "world", "repair", "--world", "w")
	if len(got.Lost) != 1 || got.Lost[0].From != [3]int32{0, 4000, 0} || u.blocksAt(got.Path, "0 4000 0", "32 4000 0") != "air gold_block" {
		t.Fatalf("got %+v", got)
	}
	u.succeed("world", "check", "--world", got.Path)
	// At every level it is the world in which the lost blocks were never placed.
	u.spoil("rest", fmt.Sprintf(`ATTACH '%s/world.db' AS other; CREATE TEMP TABLE differing (rows CHECK (rows = 0));
		INSERT INTO differing SELECT count(*) FROM chunks FULL JOIN other.chunks USING (layer, level, x, z, y)
		WHERE main.chunks.data IS NOT other.chunks.data`, got.Path))
}

func TestSoakAMigrationCutShortAtAnyDiskCallLeavesTheWorldWhole(t *testing.T) {
	u := newUser(t)
	if output, err := exec.Command("cc", "-shared", "-fPIC", "-o", u.path("faildisk.so"), "testdata/faildisk.c").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	type info struct {
		Format int `json:"format_version"`
	}
	formats := map[int]int{}
	for call := 1; ; call += rounds(4, 1) {
		u.copyWorld("testdata/format1/generated", "w")
		cmd := u.command("block", "set", "--world", "w")
		cmd.Env = append(cmd.Env, "LD_PRELOAD="+u.path("faildisk.so"), "FAIL_DISK_KILL=1", fmt.Sprint("FAIL_DISK_CALL=", call))
		if output, _ := cmd.CombinedOutput(); !bytes.Contains(output, []byte("a disk call failed")) {
			break
		}
		formats[report[info](u, "world", "info", "--world", "w").Format]++
		u.succeed("world", "check", "--world", "w")
		if got := u.blocksAt("w", "0 3500 0", "-20 60 5"); got != "gold_block glass" {
			t.Fatalf("a kill at call %d left %s", call, got)
		}
	}
	if formats[1] == 0 || formats[save.FormatVersion] == 0 {
		t.Fatalf("kills should strike both before and after the migration: %v", formats)
	}
}

func TestPlayLeavesABackupFromWhichRepairTakesAChunk(t *testing.T) {
	d := newDesktop(t, "320x200")
	d.succeed("block", "fill", "--world=w", "--terrain=void", "--from=0,100,0", "--to=3,100,3", "gold_block")
	args := []string{"play", "--backend=null", "--world=w", "--size=320x200"}
	var backups []string
	// On a busy machine, leaving may not wait for it.
	eventually(t, "there is a backup", func() bool {
		d.play(args...).interrupt(syscall.SIGTERM)
		backups = report[worldReport](d.user, "world", "info", "--world=w").Backups
		return len(backups) > 0
	})
	d.spoil("w", "UPDATE chunks SET data = x'00' WHERE level = 0")
	got := report[repairReport](d.user, "world", "repair", "--world=w")
	if got.FromBackups != 1 || len(got.Lost) > 0 || d.blocksAt(got.Path, "3 100 3") != "gold_block" || d.blocksAt(backups[0], "3 100 3") != "gold_block" {
		t.Fatalf("got %+v, with the backups %v", got, backups)
	}
}

// The worlds in testdata are never written again.
func TestWorldsOfFormatTwoStillOpen(t *testing.T) {
	u := newUser(t)
	for dir, want := range map[string]string{
		"generated": "gold_block oak_stairs[facing=east,half=top] air glass air",
		"flat":      "gold_block oak_stairs[facing=east,half=top] air glass grass_block",
		"imported":  "sand oak_stairs[facing=east,half=top,shape=straight,waterlogged=false] air glass grass_block[snowy=false]",
	} {
		u.copyWorld("testdata/format2/"+dir, dir)
		u.succeed("block", "fill", "--world", dir, "--from=2,3500,0", "--to=2,3500,0", "sand")
		u.succeed("world", "check", "--world", dir)
		if got := u.blocksAt(dir, "0 3500 0", "-1 40 -1", "-1 -10 0", "-20 60 5", "3 63 3"); got != want {
			t.Errorf("the %s world holds %s; want %s", dir, got, want)
		}
	}
}
