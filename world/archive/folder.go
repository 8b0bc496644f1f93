package archive

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func openFile(name string) (fs.File, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// inFolder does something to a file of a folder, by its exact name or else in
// another letter case. Unlike os.DirFS it takes names that are not UTF-8, which
// unpacking a zip from Windows leaves behind.
func inFolder[T any](folder, name string, do func(string) (T, error)) (result T, err error) {
	if !fs.ValidPath(strings.ToValidUTF8(name, "_")) {
		return result, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	exact := filepath.Join(folder, filepath.FromSlash(name))
	if result, err = do(exact); errors.Is(err, fs.ErrNotExist) {
		if other := respell(filepath.Clean(folder), exact); other != exact {
			return do(other)
		}
	}
	return result, err
}

// respell returns a path under folder as the disk spells it, as far as it exists.
func respell(folder, name string) string {
	if _, err := os.Lstat(name); err == nil || name == folder || filepath.Dir(name) == name {
		return name
	}
	dir, base := respell(folder, filepath.Dir(name)), filepath.Base(name)
	entries, _ := os.ReadDir(dir) // The caller reports what is missing.
	if at := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), base) }); at >= 0 {
		base = entries[at].Name()
	}
	return filepath.Join(dir, base)
}
