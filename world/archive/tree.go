package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const (
	// maxEntries bounds the files and folders of an archive. A server with a web map has some 100,000.
	maxEntries = 1 << 21
	// maxNameBytes is the longest path that Linux has.
	maxNameBytes = 4096
	// macFolder holds the resource forks that macOS adds to a zip.
	macFolder = "__MACOSX"
)

var errLink = errors.New("it is a link, whose target the archive does not hold")

// entry is a file or a folder of a zip or a tarball.
type entry struct {
	path     string            // As the archive spells it.
	children map[string]*entry // By their names in lower case; nil for a file.
	content
}

// content is a file's bytes.
type content struct {
	sizeBytes int64
	checksum  uint32
	reader    func() (io.ReadCloser, error)
}

func newFolder(name string) *entry { return &entry{path: name, children: map[string]*entry{}} }

// faulty is the content of a file that cannot be read. The file is still
// listed, so that whoever wants it learns why.
func faulty(sizeBytes int64, err error) content {
	return content{sizeBytes: max(sizeBytes, 1), reader: func() (io.ReadCloser, error) { return nil, err }}
}

// cleanName returns a name as a path within the archive. A name that is not
// UTF-8 is in a code page that the archive does not state; the zip format's
// default is 437. Any page gives the same ASCII, which is all that is looked for.
func cleanName(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // Every byte has a character.
	}
	return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
}

// treeBuilder files entries under their names.
type treeBuilder struct {
	root    *entry
	entries int
}

func (b *treeBuilder) addFile(name string, c content) error {
	if len(name) > maxNameBytes {
		return fmt.Errorf("it has a name longer than %d bytes", maxNameBytes)
	}
	name = cleanName(name)
	dir, base := path.Split(name)
	if name == "" || strings.HasPrefix(base, "._") || strings.Contains("/"+dir, "/"+macFolder+"/") {
		return nil
	}
	folder, end := b.root, 0
	for part := range strings.FieldsFuncSeq(dir, func(c rune) bool { return c == '/' }) {
		key := strings.ToLower(part)
		// Some programs write a folder as an empty file, which then gives way.
		if end += len(part) + 1; folder.children[key] == nil || !folder.children[key].IsDir() {
			folder.children[key], b.entries = newFolder(name[:end-1]), b.entries+1
		}
		folder = folder.children[key]
	}
	key := strings.ToLower(base)
	folder.children[key] = settle(folder.children[key], &entry{path: name, content: c})
	if b.entries++; b.entries > maxEntries {
		return fmt.Errorf("it holds more than %d files", maxEntries)
	}
	return nil
}

// settle picks one of two entries with a name in common. The later one wins, as it does when the archive is unpacked.
func settle(earlier, later *entry) *entry {
	switch {
	case earlier == nil || earlier.path == later.path && !earlier.IsDir():
		return later
	case earlier.IsDir(), earlier.sizeBytes == later.sizeBytes && earlier.checksum == later.checksum:
		return earlier
	case path.Dir(earlier.path) != path.Dir(later.path): // Such as two worlds, which must not be mixed.
		later.content = faulty(later.sizeBytes, fmt.Errorf("the archive holds both %q and %q, whose names differ only in letter case", earlier.path, later.path))
	case earlier.Name() == strings.ToLower(earlier.Name()): // The game reads only this one.
		return earlier
	}
	return later
}

func (e *entry) find(name string) *entry {
	for part := range strings.SplitSeq(name, "/") {
		if part != "." && e != nil {
			e = e.children[strings.ToLower(part)]
		}
	}
	return e
}

func (a *Archive) find(name string) (*entry, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	if e := a.root.find(name); e != nil {
		return e, nil
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func (e *entry) list() (entries []fs.DirEntry, err error) {
	if !e.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: e.path, Err: errors.New("not a folder")}
	}
	for _, child := range e.children {
		entries = append(entries, fs.FileInfoToDirEntry(child))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

func (e *entry) open() (fs.File, error) {
	if e.IsDir() {
		entries, err := e.list()
		return &openFolder{entry: e, rest: entries}, err
	}
	reader, err := e.reader()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: e.path, Err: err}
	}
	if seeker, can := reader.(io.Seeker); can {
		return seekableFile{openEntry{reader, e}, seeker}, nil
	}
	return openEntry{reader, e}, nil
}

func (e *entry) Name() string       { return path.Base(e.path) }
func (e *entry) Size() int64        { return e.sizeBytes }
func (e *entry) IsDir() bool        { return e.children != nil }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) Sys() any           { return nil }

func (e *entry) Mode() fs.FileMode {
	if e.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type openEntry struct {
	io.ReadCloser
	entry *entry
}

func (f openEntry) Stat() (fs.FileInfo, error) { return f.entry, nil }

type seekableFile struct {
	openEntry
	io.Seeker
}

type openFolder struct {
	entry *entry
	rest  []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *openFolder) Close() error               { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.entry.path, Err: errors.New("it is a folder")}
}

func (f *openFolder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.rest) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.rest) {
		count = len(f.rest)
	}
	entries := f.rest[:count]
	f.rest = f.rest[count:]
	return entries, nil
}
