package save

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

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

// Delete removes a world that is not in use, with its automatic backups. Other files in its folder stay.
func Delete(dir string) error {
	if err := checkFolder(dir, false); err != nil {
		return diskError(dir, err)
	}
	s := newSave(dir)
	if err := s.takeLock(); err != nil {
		return diskError(dir, err)
	}
	var err error
	for _, b := range backupsOf(dir) {
		err = errors.Join(err, removeBackup(b.dir))
	}
	_ = os.Remove(s.path(backupsName)) // It fails if other files are there, as it should.
	for _, name := range []string{logName, databaseName + "-shm", databaseName, serverName} {
		err = errors.Join(err, os.RemoveAll(s.path(name)))
	}
	err = errors.Join(err, s.Close(), os.RemoveAll(s.path(lockName))) // Windows cannot remove a lock that is held.
	_ = os.Remove(dir)                                                // It fails if other files are there, as it should.
	return diskError(dir, err)
}

var reservedOnWindows = regexp.MustCompile(`(?i)[<>:"|?*]|\.$|^(CON|PRN|AUX|NUL|CON(IN|OUT)\$|(COM|LPT)[0-9¹²³]) *(\.|$)`)

// FolderFor returns the folder in parent for a new world with a name as the user typed it.
func FolderFor(parent, name string) (string, error) {
	const maxNameBytes = 120
	name = strings.TrimSpace(name)
	unfit := func(r rune) bool { return r == '/' || r == '\\' || unicode.IsControl(r) }
	if name == "" || name[0] == '.' || len(name) > maxNameBytes || strings.ContainsFunc(name, unfit) {
		return "", &Error{Code: CodeBadName, Dir: parent, Cause: fmt.Sprintf("%q cannot name a world", name),
			Expected: fmt.Sprintf("1 to %d bytes, with no slash and no dot at the start", maxNameBytes), Hint: "type another name"}
	}
	if runtime.GOOS == "windows" && reservedOnWindows.MatchString(name) {
		return "", &Error{Code: CodeBadName, Dir: parent, Cause: fmt.Sprintf("Windows does not let %q name a folder", name),
			Expected: `a name with none of < > : " | ? *, no dot at the end, and no device's name such as CON`, Hint: "type another name"}
	}
	dir := filepath.Join(parent, name)
	if _, err := os.Lstat(dir); err == nil {
		return "", &Error{Code: CodeExists, Dir: parent, Cause: fmt.Sprintf("there is already a world called %q", name),
			Expected: "a name that is not taken", Hint: "type another name"}
	}
	return dir, nil
}
