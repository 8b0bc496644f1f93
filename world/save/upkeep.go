package save

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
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

// List describes the worlds in the folders of parent, the last played first.
// One that cannot be opened has only its Name and Dir, and opening it says why.
func List(parent string) ([]Info, error) {
	entries, err := os.ReadDir(parent)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diskError(parent, err)
	}
	var worlds []Info
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if s, err := Open(dir, Options{ReadOnly: true}); err == nil {
			worlds = append(worlds, s.Info())
			_ = s.Close() // Nothing was written.
		} else if !HasCode(err, CodeNotAWorld) {
			worlds = append(worlds, Info{Name: entry.Name(), Dir: dir})
		}
	}
	slices.SortStableFunc(worlds, func(a, b Info) int { return b.Played.Compare(a.Played) })
	return worlds, nil
}

// Delete removes a world that is not in use. Other files in its folder stay.
func Delete(dir string) error {
	if err := checkFolder(dir, false); err != nil {
		return diskError(dir, err)
	}
	s := &Save{info: Info{Dir: dir}}
	if err := s.takeLock(); err != nil {
		return diskError(dir, err)
	}
	var err error
	for _, name := range []string{logName, databaseName + "-shm", databaseName, lockName} {
		err = errors.Join(err, os.RemoveAll(s.path(name)))
	}
	err = errors.Join(err, s.Close())
	_ = os.Remove(dir) // It fails if other files are there, as it should.
	return diskError(dir, err)
}

// FolderFor returns the folder in parent for a new world with a name as the user typed it.
func FolderFor(parent, name string) (string, error) {
	const maxNameBytes = 120
	name = strings.TrimSpace(name)
	unfit := func(r rune) bool { return r == '/' || r == '\\' || unicode.IsControl(r) }
	if name == "" || name[0] == '.' || len(name) > maxNameBytes || strings.ContainsFunc(name, unfit) {
		return "", &Error{Code: CodeBadName, Dir: parent, Cause: fmt.Sprintf("%q cannot name a world", name),
			Expected: fmt.Sprintf("1 to %d bytes, with no slash and no dot at the start", maxNameBytes), Hint: "type another name"}
	}
	dir := filepath.Join(parent, name)
	if _, err := os.Lstat(dir); err == nil {
		return "", &Error{Code: CodeExists, Dir: parent, Cause: fmt.Sprintf("there is already a world called %q", name),
			Expected: "a name that is not taken", Hint: "type another name"}
	}
	return dir, nil
}
