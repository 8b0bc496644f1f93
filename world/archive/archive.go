// Package archive reads a folder, a zip or a tarball as one kind of file system,
// for Minecraft worlds and texture packs alike. Names are found as Windows
// finds them, in any letter case, because that is where most archives are made.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// The causes that a caller may want to tell apart.
var (
	ErrNotArchive = errors.New("it is not a valid zip or tarball")
	ErrPassword   = errors.New("it is protected by a password")
	ErrNested     = errors.New("it holds another archive")
)

// Archive is an open folder, zip or tarball. Any goroutine may read it.
type Archive struct {
	folder string // Empty unless it is a folder.
	root   *entry
	close  func() error
}

// Open opens a folder, a zip or a tarball, which may be compressed with gzip,
// bzip2 or zstd. It goes by a file's contents, not its name. A tarball is
// unpacked into a temporary file, as it can only be read in order.
func Open(name string) (*Archive, error) {
	stat, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case stat.IsDir():
		return &Archive{folder: name}, nil
	case !stat.Mode().IsRegular():
		return nil, errors.New("it is neither a file nor a folder")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	a := &Archive{root: newFolder("."), close: file.Close}
	if err := a.read(file, stat.Size()); err != nil {
		_ = a.Close() // It was only read.
		return nil, err
	}
	return a, nil
}

var unsupported = map[string]string{"7z\xbc\xaf": "7z", "Rar!": "RAR", "\xfd7zXZ": "xz"}

func (a *Archive) read(file *os.File, sizeBytes int64) error {
	head := make([]byte, tarBlockBytes)
	if _, err := file.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for magic, format := range unsupported {
		if bytes.HasPrefix(head, []byte(magic)) {
			return fmt.Errorf("it is in the %s format, which must be unpacked first", format)
		}
	}
	if decompress := tarDecompressor(head); decompress != nil {
		return a.readTar(file, sizeBytes, decompress)
	}
	return a.readZip(file, sizeBytes, bytes.HasPrefix(head, []byte("PK")))
}

// Close releases the archive. Its files cannot be read afterwards.
func (a *Archive) Close() error {
	if a.close == nil {
		return nil
	}
	return a.close()
}

// Open implements fs.FS. A file of a zip returns an error at its end if it fails its checksum.
func (a *Archive) Open(name string) (fs.File, error) {
	if a.root == nil {
		return inFolder(a.folder, name, openFile)
	}
	e, err := a.find(name)
	if err != nil {
		return nil, err
	}
	return e.open()
}

// Stat implements fs.StatFS.
func (a *Archive) Stat(name string) (fs.FileInfo, error) {
	if a.root == nil {
		return inFolder(a.folder, name, os.Stat)
	}
	e, err := a.find(name)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// ReadDir implements fs.ReadDirFS.
func (a *Archive) ReadDir(name string) ([]fs.DirEntry, error) {
	if a.root == nil {
		return inFolder(a.folder, name, os.ReadDir)
	}
	e, err := a.find(name)
	if err != nil {
		return nil, err
	}
	return e.list()
}

// Find returns the shallowest folders that match, from dir itself to depth
// folders beneath it. Of hidden folders it enters only the game's own.
func Find(files fs.FS, dir string, depth int, match func(dir string) bool) (found []string) {
	for level := []string{dir}; depth >= 0 && len(level) > 0; depth-- {
		if found = slices.DeleteFunc(slices.Clone(level), func(dir string) bool { return !match(dir) }); len(found) > 0 {
			return found
		}
		var deeper []string
		for _, parent := range level {
			entries, _ := fs.ReadDir(files, parent) // A folder that is shut holds nothing for us.
			for _, e := range entries {
				if name := e.Name(); e.IsDir() && name != macFolder && (name[0] != '.' || strings.EqualFold(name, ".minecraft")) {
					deeper = append(deeper, path.Join(parent, name))
				}
			}
		}
		level = deeper
	}
	return nil
}

var archiveEndings = []string{".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.zst", ".tar.xz", ".7z", ".rar", ".mcworld"}

// TrimEnding returns a file's name without the ending of an archive, if it has one.
func TrimEnding(name string) string {
	for _, ending := range archiveEndings {
		if cut := len(name) - len(ending); cut > 0 && strings.EqualFold(name[cut:], ending) {
			return name[:cut]
		}
	}
	return name
}

// Nested returns an ErrNested that names an archive within a zip or tarball, or
// nil if it has none. It explains why what was sought is not there.
func (a *Archive) Nested() (err error) {
	if a.root != nil {
		_ = fs.WalkDir(a, ".", func(name string, e fs.DirEntry, _ error) error { // A tree in memory cannot fail.
			if e.IsDir() || TrimEnding(name) == name {
				return nil
			}
			err = fmt.Errorf("%w, %q, which must be taken out first", ErrNested, name)
			return fs.SkipAll
		})
	}
	return err
}
