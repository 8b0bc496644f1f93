package save

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// The automatic backups of one world keep within these limits.
const (
	MaxBackups     = 5
	MaxBackupBytes = 256 << 20
)

const (
	backupsName      = "backups"
	backupNameLayout = "2006-01-02-150405Z"
	// All but the newest are at least this far apart, so that a few short visits do not push out last week.
	backupSpacing = time.Hour
)

// Backup copies the world, as it is at one moment, into a new or empty folder.
// The world may be in use meanwhile. If the copy fails Check it is not kept.
func (s *Save) Backup(dir string) error {
	dir, err := vacantFolder(dir)
	if err != nil {
		return err
	}
	draft := filepath.Join(dir, draftName)
	if err = errors.Join(os.MkdirAll(dir, 0o755), os.RemoveAll(draft)); err != nil {
		return diskError(dir, err)
	}
	source := connect(s.path(databaseName), "mode=ro"+s.immutable, 1) // A query-only connection refuses VACUUM INTO.
	_, err = source.Exec(`VACUUM INTO ?`, draft)
	return s.keepIfSound(dir, errors.Join(err, source.Close()))
}

// vacantFolder returns the absolute path of a place where a copy may go.
func vacantFolder(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", diskError(dir, err)
	}
	err = checkFolder(absolute, true)
	if _, missing := os.Stat(filepath.Join(absolute, databaseName)); missing == nil || HasCode(err, CodeNotAWorld) {
		return "", &Error{Code: CodeExists, Dir: absolute, Cause: "a copy would overwrite what is there",
			Expected: "a new or empty folder", Hint: "name another folder"}
	}
	return absolute, diskError(absolute, err)
}

// keepIfSound publishes the draft in dir, unless making it failed with err or it is damaged.
func (s *Save) keepIfSound(dir string, err error) error {
	if err == nil {
		// It has the world's own folder, where any damage comes from.
		draft := newSave(s.info.Dir)
		draft.readers = connect(filepath.Join(dir, draftName), "mode=ro&immutable=1", 1)
		if err = draft.readFormat(); err == nil {
			_, err = draft.Check()
		}
		_ = draft.Close() // Nothing was written.
	}
	if err == nil {
		return diskError(dir, publish(dir))
	}
	discardDraft(dir)
	if isCorruption(err) {
		err = diskError(s.info.Dir, err)
	}
	if damage, ok := errors.AsType[*Error](err); ok {
		damage.Hint = "no backup was made; " + restoreHint
	}
	return diskError(dir, err)
}

type backup struct {
	dir       string
	made      time.Time
	sizeBytes int64 // Zero if it was cut short.
}

// backupsOf lists a world's automatic backups, the newest first.
func backupsOf(dir string) (all []backup) {
	entries, _ := os.ReadDir(filepath.Join(dir, backupsName)) // With no such folder there are none.
	for _, entry := range slices.Backward(entries) {
		if made, err := time.Parse(backupNameLayout, entry.Name()); err == nil {
			b := backup{dir: filepath.Join(dir, backupsName, entry.Name()), made: made}
			if stat, err := os.Stat(filepath.Join(b.dir, databaseName)); err == nil {
				b.sizeBytes = stat.Size()
			}
			all = append(all, b)
		}
	}
	return all
}

// Backups returns the folders of the world's automatic backups, the newest first.
func (s *Save) Backups() (dirs []string) {
	for _, b := range backupsOf(s.info.Dir) {
		if b.sizeBytes > 0 {
			dirs = append(dirs, b.dir)
		}
	}
	return dirs
}

// BackUpEdits makes an automatic backup in the world's folder, unless the edits
// are as in the last one, and removes those beyond the limits. A backup is a
// world with the edits and the player, but no imported land and no history.
// Commits may go on meanwhile. After an error the earlier backups remain.
func (s *Save) BackUpEdits(ctx context.Context, now time.Time) error {
	return s.backUpEdits(ctx, now, MaxBackupBytes)
}

func (s *Save) backUpEdits(ctx context.Context, now time.Time, limitBytes int64) error {
	if s.ReadOnly() {
		return diskError(s.info.Dir, errReadOnly)
	}
	if needed, err := s.editsHaveChanged(ctx); err != nil || !needed {
		return diskError(s.info.Dir, err)
	}
	dir := filepath.Join(s.info.Dir, backupsName, now.UTC().Format(backupNameLayout))
	err := writeDraft(dir, func(db *sql.DB) error {
		_, err := db.ExecContext(ctx, fmt.Sprintf(`PRAGMA max_page_count = %d; ATTACH ? AS source; BEGIN;
			INSERT INTO chunks SELECT * FROM source.chunks WHERE layer=%[2]d;
			INSERT INTO chunks_mirror SELECT * FROM source.chunks_mirror WHERE layer=%[2]d;
			INSERT INTO notes SELECT * FROM source.notes WHERE name NOT LIKE 'tile %%';
			INSERT INTO notes_mirror SELECT * FROM source.notes_mirror WHERE name NOT LIKE 'tile %%';
			COMMIT`, limitBytes/pageBytes, Edits), DatabaseURI(s.path(databaseName), "mode=ro"))
		return err
	})
	if troubleOf(err) == troubleFull {
		return &Error{Code: CodeDiskFull, Dir: s.info.Dir,
			Cause:    fmt.Sprintf("no automatic backup was made: the edits take over %d MiB, or the disk is full", limitBytes>>20),
			Expected: "room for a backup", Hint: "use `yonder world backup`"}
	}
	if err = s.keepIfSound(dir, err); err != nil {
		return err
	}
	return diskError(s.info.Dir, pruneBackups(backupsOf(s.info.Dir), dir, limitBytes))
}

// editsHaveChanged compares the edits with the newest backup's, by their checksums.
func (s *Save) editsHaveChanged(ctx context.Context) (bool, error) {
	const digest = `SELECT count(*), coalesce(sum(checksum), 0) FROM chunks_mirror WHERE layer=?`
	var now, then [2]int64
	if err := s.readers.QueryRowContext(ctx, digest, Edits).Scan(&now[0], &now[1]); err != nil {
		return false, err
	}
	if dirs := s.Backups(); len(dirs) > 0 {
		newest := connect(filepath.Join(dirs[0], databaseName), "mode=ro&immutable=1", 1)
		defer newest.Close()
		_ = newest.QueryRowContext(ctx, digest, Edits).Scan(&then[0], &then[1]) // One that cannot be read needs replacing.
	}
	return now != then, nil
}

// pruneBackups keeps the one just made, whatever the clock has done, and then the newest that fit.
func pruneBackups(all []backup, made string, limitBytes int64) (err error) {
	at := slices.IndexFunc(all, func(b backup) bool { return b.dir == made })
	kept, sizeBytes := 1, all[at].sizeBytes
	all = slices.Delete(all, at, at+1)
	for i, b := range all {
		crowded := i+1 < len(all) && all[i+1].sizeBytes > 0 && b.made.Sub(all[i+1].made) < backupSpacing
		if b.sizeBytes == 0 || crowded || kept == MaxBackups || sizeBytes+b.sizeBytes > limitBytes {
			err = errors.Join(err, removeBackup(b.dir))
		} else {
			kept, sizeBytes = kept+1, sizeBytes+b.sizeBytes
		}
	}
	return err
}

// removeBackup leaves alone one that has been opened for writing, as it may hold new work.
func removeBackup(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, lockName)); err == nil {
		return nil
	}
	return os.RemoveAll(dir)
}
