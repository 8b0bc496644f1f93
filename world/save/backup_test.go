package save

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestABackupOfDamageFailsAndLeavesNothing(t *testing.T) {
	for _, damage := range []string{"UPDATE chunks SET checksum = checksum + 1", "DELETE FROM chunks WHERE x = 1", "DELETE FROM notes", "DELETE FROM chunks_mirror"} {
		s, into := mustOpen(t, closedWorld(t, damage), Options{}), filepath.Join(t.TempDir(), "copy")
		err := s.Backup(into)
		if _, statErr := os.Stat(into); !HasCode(err, CodeDamagedChunk) && !HasCode(err, CodeDamagedSave) || statErr == nil {
			t.Errorf("after %s: got %v, and the folder gives %v", damage, err, statErr)
		}
	}
}

func TestAutomaticBackupsKeepToTheirLimits(t *testing.T) {
	dir := t.TempDir()
	s, now := mustOpen(t, dir, Options{Create: true}), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	edits := 0
	playFor := func(minutes ...int) (times []string) {
		for _, m := range minutes {
			edits, now = edits+1, now.Add(time.Duration(m)*time.Minute)
			must(t, s.Commit(batchOf(fmt.Sprint("mod:block", edits), 0)))
			must(t, s.BackUpEdits(t.Context(), now))
		}
		must(t, s.BackUpEdits(t.Context(), now.Add(time.Second))) // Nothing has changed.
		for _, backup := range s.Backups() {
			times = append(times, filepath.Base(backup)[11:15])
		}
		return times
	}
	if got := playFor(); got != nil {
		t.Fatalf("a world with no edits has the backups %v", got)
	}
	if got := playFor(0, 15, 15, 15, 15, 15); !slices.Equal(got, []string{"0115", "0100", "0000"}) {
		t.Fatalf("got %v", got)
	}
	if got := playFor(60, 60, 60, 60); !slices.Equal(got, []string{"0515", "0415", "0315", "0215", "0100"}) {
		t.Fatalf("got %v", got)
	}
	newest := mustOpen(t, s.Backups()[0], Options{ReadOnly: true})
	wantBlock(t, newest, 0, "mod:block10")
	oneBytes := backupsOf(dir)[0].sizeBytes
	must(t, s.Commit(batchOf("glass", 0)))
	must(t, s.backUpEdits(t.Context(), now.Add(time.Hour), oneBytes*5/2))
	if got := s.Backups(); len(got) != 2 {
		t.Fatalf("%v do not fit in the room for two", got)
	}
	must(t, s.Commit(&Batch{Records: []Record{{keyAt(5), make([]byte, oneBytes)}}}))
	if err := s.backUpEdits(t.Context(), now.Add(2*time.Hour), oneBytes); !HasCode(err, CodeDiskFull) {
		t.Fatalf("edits that are too large give %v", err)
	}
	if err := s.BackUpEdits(t.Context(), now.Add(3*time.Hour)); !HasCode(err, CodeDamagedChunk) || len(backupsOf(dir)) != 2 {
		t.Fatalf("damaged edits give %v, and leave %v", err, s.Backups())
	}
}

func TestRepairTakesFromABackupOnlyWhatWasStillTheSame(t *testing.T) {
	dir, into := closedWorld(t, ""), filepath.Join(t.TempDir(), "new")
	s := mustOpen(t, dir, Options{})
	must(t, s.BackUpEdits(t.Context(), time.Now()))
	must(t, s.Commit(batchOf("glass", 1)))
	_, err := s.writer.Exec(`UPDATE chunks SET data = x'00'`)
	must(t, err)
	if _, err := Repair(dir, into); !HasCode(err, CodeInUse) {
		t.Fatalf("a world in use gives %v", err)
	}
	must(t, s.Close())
	report, err := Repair(dir, into)
	if err != nil || report.FromBackups != 1 || len(report.Lost) != 1 || report.Lost[0].From[0] != 32 {
		t.Fatalf("got %+v, %v", report, err)
	}
	wantBlock(t, mustOpen(t, into, Options{}), 0, "stone")
	must(t, Delete(dir))
	if _, err := os.Stat(dir); err == nil {
		t.Fatal("a deleted world left its backups")
	}
}

func TestNamesAndPathsOfWindows(t *testing.T) {
	for name, reserved := range map[string]bool{"con": true, "NUL.txt": true, "Com1": true, "a:b": true, "Why?": true, "End.": true, "Console": false, "St. Com1": false} {
		if reservedOnWindows.MatchString(name) != reserved {
			t.Errorf("%q: want reserved to be %v", name, reserved)
		}
	}
	for path, want := range map[string]string{"C:/a b/#.db": "file:///C:/a%20b/%23.db?mode=ro", "//host/share/w": "file:////host/share/w?mode=ro", "/w?": "file:///w%3F?mode=ro"} {
		if got := DatabaseURI(path, "mode=ro"); got != want {
			t.Errorf("%s gives %s", path, got)
		}
	}
}
