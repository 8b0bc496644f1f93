// Package archivetest writes archives as real programs do, faults and all. It
// lies under testdata so that it is no part of Yonder's API.
package archivetest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"
)

// File is one entry. Its name is written as it is.
type File struct {
	Name string
	Data []byte
	// Method and Flags are a zip's. The data is stored, whatever they claim.
	Method, Flags uint16
}

// Zip returns the bytes of a zip.
func Zip(t testing.TB, files ...File) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, f := range files {
		size := uint64(len(f.Data))
		to, err := w.CreateRaw(&zip.FileHeader{Name: f.Name, Method: f.Method, Flags: f.Flags,
			CRC32: crc32.ChecksumIEEE(f.Data), CompressedSize64: size, UncompressedSize64: size})
		check(t, err)
		_, err = to.Write(f.Data)
		check(t, err)
	}
	check(t, w.Close())
	return data.Bytes()
}

// TarGz returns the bytes of a compressed tarball.
func TarGz(t testing.TB, files ...File) []byte {
	var data bytes.Buffer
	packed := gzip.NewWriter(&data)
	w := tar.NewWriter(packed)
	for _, f := range files {
		check(t, w.WriteHeader(&tar.Header{Name: f.Name, Size: int64(len(f.Data)), Format: tar.FormatGNU}))
		_, err := w.Write(f.Data)
		check(t, err)
	}
	check(t, errors.Join(w.Close(), packed.Close()))
	return data.Bytes()
}

// Write writes a file into a new folder, and returns its path.
func Write(t testing.TB, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, data, 0o644))
	return path
}

// Folder writes files into a new folder, and returns it.
func Folder(t testing.TB, files ...File) string {
	dir := t.TempDir()
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, f.Data, 0o644)))
	}
	return dir
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
