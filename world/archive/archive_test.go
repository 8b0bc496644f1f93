package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	at "github.com/yonder/yonder/world/archive/testdata/archivetest"
)

func file(name, text string) at.File { return at.File{Name: name, Data: []byte(text)} }

func mustOpen(t *testing.T, name string) *Archive {
	t.Helper()
	a, err := Open(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func TestNamesAsProgramsWriteThem(t *testing.T) {
	for form, files := range map[string][]at.File{
		"clean":            {file("Über/a/b.txt", "right")},
		"backslashes":      {file(`Über\a\b.txt`, "right")},
		"code page":        {file("\x9aber/a/b.txt", "right")},
		"repeated":         {file("Über/a/b.txt", "older"), file("Über/a/b.txt", "right")},
		"capitals":         {file("ÜBER/A/B.TXT", "right")},
		"both cases":       {file("Über/a/b.txt", "right"), file("Über/a/B.txt", "stray")},
		"dots and slashes": {file("/./x/../Über//a/b.txt", "right")},
		"folder as a file": {file("Über/a", ""), file("Über/a/b.txt", "right"), file("Über", "")},
		"macOS":            {file("Über/a/b.txt", "right"), file("Über/a/._b.txt", "fork"), file("__MACOSX/Über/c", "fork")},
	} {
		for _, data := range [][]byte{at.Zip(t, files...), at.TarGz(t, files...)} {
			a := mustOpen(t, at.Write(t, "download", data))
			all, _ := fs.Glob(a, "*/*/*")
			if text, err := fs.ReadFile(a, "über/a/b.txt"); string(text) != "right" || len(all) != 1 {
				t.Errorf("%s gives %q, %v, among %q", form, text, err, all)
			} else if err := fstest.TestFS(a, all[0]); err != nil {
				t.Errorf("%s: %v", form, err)
			}
		}
	}
}

func TestFoldersInAnyCaseAndCodePage(t *testing.T) {
	a := mustOpen(t, at.Folder(t, file("\x9aber/A/B.txt", "right"), file("x", "small"), file("X", "capital")))
	for name, want := range map[string]string{"\x9aber/a/b.TXT": "right", "x": "small", "X": "capital", "y/z": "", "../x": ""} {
		if got, err := fs.ReadFile(a, name); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v", name, got, err)
		}
	}
}

func TestAFileThatCannotBeReadIsListedAndSaysWhy(t *testing.T) {
	a := mustOpen(t, at.Write(t, "a.zip", at.Zip(t, file("W/a", "one"), file("w/a", "another"),
		at.File{Name: "w/b", Data: []byte("x"), Method: 9}, at.File{Name: "w/c", Data: []byte("x"), Flags: 1})))
	for name, want := range map[string]string{"w/a": "letter case", "w/b": "Deflate64", "w/c": "password"} {
		_, statErr := fs.Stat(a, name)
		if _, err := fs.ReadFile(a, name); statErr != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v and %v; want %q", name, statErr, err, want)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	text := file("a", strings.Repeat("some text ", 200))
	zipped, tarred := at.Zip(t, text), at.TarGz(t, text)
	flipped := slices.Clone(tarred)
	flipped[len(flipped)-6] ^= 1
	var bomb bytes.Buffer
	if err := tar.NewWriter(&bomb).WriteHeader(&tar.Header{Name: "a", Size: 1 << 32}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a valid zip"},
		{[]byte("<html>Not found</html>"), "not a valid zip"},
		{zipped[:len(zipped)/2], "cut short"},
		{tarred[:len(tarred)/2], "cut short"},
		{flipped, "checksum"},
		{bomb.Bytes(), "times its size"},
		{[]byte("7z\xbc\xaf\x27\x1c"), "7z"},
		{at.Zip(t, file("w/", ""), at.File{Name: "w/a", Data: []byte("x"), Flags: 1}), "password"},
		{at.Zip(t, file(strings.Repeat("a/", maxNameBytes)+"a", "x")), "name longer"},
	} {
		if _, err := Open(at.Write(t, "a.zip", c.data)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v; want %q", err, c.want)
		}
	}
	nested := mustOpen(t, at.Write(t, "a.zip", at.Zip(t, text, file("maps/World.ZIP", "x")))).Nested()
	if !errors.Is(nested, ErrNested) || !strings.Contains(nested.Error(), "maps/World.ZIP") {
		t.Errorf("a zip in a zip gives %v", nested)
	}
}

func TestATarballLeavesNothingBehind(t *testing.T) {
	name, scratch := at.Write(t, "a.tgz", at.TarGz(t, file("a", "x"))), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	err := mustOpen(t, name).Close()
	if left, _ := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func FuzzArchive(f *testing.F) {
	f.Add(at.Zip(f, file(`a\b`, "x"), file("A/B", "y"), file("a", "")))
	f.Add(at.TarGz(f, file("a/b", "x"), file("../c", "y")))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := Open(at.Write(t, "a", data))
		if err != nil {
			return
		}
		defer a.Close()
		err = fs.WalkDir(a, ".", func(name string, _ fs.DirEntry, err error) error {
			_, statErr := fs.Stat(a, name)
			return errors.Join(err, statErr)
		})
		if err != nil {
			t.Fatalf("something is listed that cannot be found: %v", err)
		}
	})
}
