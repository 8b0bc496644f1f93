package save

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Census counts what a save holds.
type Census struct {
	// EditedChunks and LandChunks are at level 0; CoarseChunks are all the others.
	EditedChunks, LandChunks, CoarseChunks int64
	SizeBytes                              int64
}

// Census counts the save's chunks without reading them.
func (s *Save) Census() (c Census, err error) {
	err = s.readers.QueryRow(`SELECT
		(SELECT count(*) FROM chunks WHERE layer=? AND level=0), (SELECT count(*) FROM chunks WHERE layer=? AND level=0),
		(SELECT count(*) FROM chunks WHERE level>0), page_count * page_size FROM pragma_page_count, pragma_page_size`,
		Edits, Land).Scan(&c.EditedChunks, &c.LandChunks, &c.CoarseChunks, &c.SizeBytes)
	return c, diskError(s.info.Dir, err)
}

// Check reads the whole save, and returns the number of chunks in it. Its
// error names every damaged chunk. It changes nothing.
func (s *Save) Check() (chunks int64, err error) {
	var damaged []Damage
	var k Key
	var data []byte
	var sum any
	sound := map[string]bool{} // A fill stores the same few bytes in a million chunks.
	err = s.each(`SELECT * FROM chunks`, nil, []any{&k.Layer, &k.Level, &k.X, &k.Z, &k.Y, &sum, &data}, func() {
		const mostRemembered, largestRemembered = 1 << 12, 512
		if chunks++; sound[string(data)] && sum == k.checksum(data) {
			return
		}
		if _, err := k.decode(data, sum); err != nil {
			damaged = append(damaged, damageAt(k, err))
		} else if len(data) <= largestRemembered && len(sound) < mostRemembered {
			sound[string(data)] = true
		}
	})
	if len(damaged) > 0 {
		return chunks, damagedChunks(s.info.Dir, damaged...)
	}
	if err != nil {
		return chunks, err
	}
	return chunks, s.checkTheRest()
}

func (s *Save) checkTheRest() error {
	var faults []string
	var text string
	var data []byte
	var sum any
	var c Column
	err := errors.Join(
		s.each(`PRAGMA integrity_check(10)`, nil, []any{&text}, func() {
			if text != "ok" {
				faults = append(faults, text)
			}
		}),
		s.each(`SELECT * FROM notes`, nil, []any{&text, &data, &sum}, func() {
			if sum != checksum(data) {
				faults = append(faults, fmt.Sprintf("the record %q fails its checksum", text))
			}
		}),
		s.each(`SELECT * FROM columns`, nil, []any{&c.Level, &c.X, &c.Z, &c.Bottom, &c.Ground, &c.Top, &sum}, func() {
			if sum != c.checksum() {
				faults = append(faults, fmt.Sprintf("the heights of column %d,%d at level %d fail their checksum", c.X, c.Z, c.Level))
			}
		}))
	if len(faults) > 0 {
		return damagedSave(s.info.Dir, strings.Join(faults, "; "))
	}
	return err
}

// Backup copies the world, as it is at one moment, into a new or empty folder.
// The world may be in use meanwhile.
func (s *Save) Backup(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return diskError(dir, err)
	}
	draft, path := filepath.Join(dir, draftName), filepath.Join(dir, databaseName)
	err = checkFolder(dir, true)
	if _, missing := os.Stat(path); missing == nil || HasCode(err, CodeNotAWorld) {
		return &Error{Code: CodeExists, Dir: dir, Cause: "a backup would overwrite what is there",
			Expected: "a new or empty folder", Hint: "name another folder"}
	}
	if err = errors.Join(err, os.MkdirAll(dir, 0o755), os.RemoveAll(draft)); err != nil {
		return diskError(dir, err)
	}
	source := connect(s.path(databaseName), "mode=ro"+s.immutable, 1) // A query-only connection refuses VACUUM INTO.
	_, err = source.Exec(`VACUUM INTO ?`, draft)
	if err = errors.Join(err, source.Close()); err != nil {
		_ = os.Remove(draft) // Give the space back; the first error is the one to report.
		return diskError(dir, err)
	}
	return diskError(dir, publish(draft, path))
}
