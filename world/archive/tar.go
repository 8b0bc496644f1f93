package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	tarBlockBytes  = 512
	tarMagicOffset = 257
	// A tarball may unpack to freeBytes, and maxExpansion times its own size. A superflat world expands about 100 times.
	freeBytes    = 256 << 20
	maxExpansion = 300
	// zstd's window when it is run with --long.
	maxWindowBytes = 128 << 20
)

var errExpands = fmt.Errorf("it unpacks to more than %d times its size", maxExpansion)

type decompressor func(io.Reader) (io.ReadCloser, error)

// tarDecompressor returns nil for a file that does not begin as a tarball may.
func tarDecompressor(head []byte) decompressor {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case bytes.HasPrefix(head, []byte("BZh")):
		return func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return func(r io.Reader) (io.ReadCloser, error) {
			decoder, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxWindowBytes))
			if err != nil {
				return nil, err
			}
			return decoder.IOReadCloser(), nil
		}
	case bytes.HasPrefix(head[tarMagicOffset:], []byte("ustar")):
		return func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(r), nil }
	}
	return nil
}

// readTar copies every file into one temporary file, so that no name in the archive ever reaches the disk.
func (a *Archive) readTar(file io.Reader, sizeBytes int64, decompress decompressor) error {
	plain, err := decompress(bufio.NewReader(file))
	if err != nil {
		return damagedTar(err)
	}
	defer plain.Close()
	unpacked, err := os.CreateTemp("", "yonder-unpacked-")
	if err != nil {
		return damagedTar(err)
	}
	// Where an open file can be removed, even a kill leaves nothing behind.
	closeFile, removed := a.close, os.Remove(unpacked.Name()) == nil
	a.close = func() error {
		err := errors.Join(closeFile(), unpacked.Close())
		if !removed {
			err = errors.Join(err, os.Remove(unpacked.Name()))
		}
		return err
	}
	limit := freeBytes + maxExpansion*sizeBytes
	stream := &io.LimitedReader{R: plain, N: limit}
	u := unpacker{tree: treeBuilder{root: a.root}, into: unpacked, roomBytes: limit}
	if err = u.unpack(tar.NewReader(stream)); err == nil {
		_, err = io.Copy(io.Discard, stream) // The checksum comes last.
		err = damagedTar(err)
	}
	if stream.N == 0 {
		return errExpands
	}
	return err
}

func damagedTar(err error) error {
	if _, ofTheDisk := errors.AsType[*fs.PathError](err); ofTheDisk {
		return fmt.Errorf("it cannot be unpacked: %w", err)
	} else if err != nil {
		return fmt.Errorf("it is a tarball that is cut short or damaged: %w", err)
	}
	return nil
}

type unpacker struct {
	tree                   treeBuilder
	into                   *os.File
	offsetBytes, roomBytes int64
}

func (u *unpacker) unpack(r *tar.Reader) error {
	for first := true; ; first = false {
		header, err := r.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case first && errors.Is(err, tar.ErrHeader):
			return ErrNotArchive
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return damagedTar(err)
		}
		c := faulty(0, errLink)
		switch header.Typeflag {
		case tar.TypeReg, tar.TypeGNUSparse:
			if c, err = u.copy(r, header.Size); err != nil {
				return err
			}
		case tar.TypeLink:
			if target := u.tree.root.find(cleanName(header.Linkname)); target != nil && !target.IsDir() {
				c = target.content
			}
		case tar.TypeSymlink:
		default:
			continue
		}
		if err := u.tree.addFile(header.Name, c); err != nil {
			return err
		}
	}
}

func (u *unpacker) copy(r io.Reader, sizeBytes int64) (content, error) {
	if sizeBytes > u.roomBytes-u.offsetBytes {
		return content{}, errExpands
	}
	into, start, sum := u.into, u.offsetBytes, crc32.NewIEEE()
	_, err := io.Copy(io.MultiWriter(into, sum), r)
	u.offsetBytes += sizeBytes
	return content{sizeBytes: sizeBytes, checksum: sum.Sum32(), reader: func() (io.ReadCloser, error) {
		return section{io.NewSectionReader(into, start, sizeBytes)}, nil
	}}, damagedTar(err)
}

type section struct{ *io.SectionReader }

func (section) Close() error { return nil }
