package archive

import (
	"archive/zip"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"

	"github.com/klauspost/compress/zstd"
)

const (
	zipEncryptedFlag = 1
	zipBzip2         = 12
)

var unreadMethods = map[uint16]string{9: "Deflate64", 14: "LZMA", 95: "xz", 98: "PPMd"}

func (a *Archive) readZip(file io.ReaderAt, sizeBytes int64, startsAsZip bool) error {
	r, err := zip.NewReader(file, sizeBytes)
	switch {
	case err == nil || errors.Is(err, zip.ErrInsecurePath): // Nothing is written under these names.
	case startsAsZip:
		return errors.New("it is a zip that is cut short or damaged, or one part of a split zip")
	case errors.Is(err, zip.ErrFormat):
		return ErrNotArchive
	default:
		return err
	}
	r.RegisterDecompressor(zipBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	r.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	tree, locked, open := treeBuilder{root: a.root}, 0, 0
	for _, f := range r.File {
		if strings.HasSuffix(f.Name, "/") || strings.HasSuffix(f.Name, `\`) {
			continue
		}
		if f.Flags&zipEncryptedFlag != 0 {
			locked++
		} else if f.UncompressedSize64 > 0 {
			open++
		}
		if err := tree.addFile(f.Name, zipContent(f)); err != nil {
			return err
		}
	}
	if locked > 0 && open == 0 {
		return fmt.Errorf("%w, so it must be unpacked first", ErrPassword)
	}
	return nil
}

func zipContent(f *zip.File) content {
	sizeBytes := int64(min(f.UncompressedSize64, math.MaxInt64))
	switch {
	case f.Flags&zipEncryptedFlag != 0:
		return faulty(sizeBytes, ErrPassword)
	case f.Mode()&fs.ModeSymlink != 0:
		return faulty(sizeBytes, errLink)
	case unreadMethods[f.Method] != "":
		return faulty(sizeBytes, fmt.Errorf("it is compressed with %s, so the zip must be unpacked first", unreadMethods[f.Method]))
	}
	return content{sizeBytes: sizeBytes, checksum: f.CRC32, reader: f.Open}
}
