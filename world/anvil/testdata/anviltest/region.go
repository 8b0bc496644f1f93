package anviltest

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

// The compressions that Store can write.
const (
	Gzip byte = 1 + iota
	Zlib
	None
)

// Stored is a chunk as a region file holds it.
type Stored struct {
	Compression byte
	Data        []byte
}

// Store compresses a chunk.
func Store(compression byte, plain []byte) Stored {
	var packed bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case Gzip:
		w = gzip.NewWriter(&packed)
	case Zlib:
		w, _ = zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	default:
		return Stored{compression, plain}
	}
	_, _ = w.Write(plain)
	_ = w.Close()
	return Stored{compression, packed.Bytes()}
}

// World holds chunks by their x and z.
type World map[[2]int]Stored

// Put stores a chunk with zlib.
func (w World) Put(x, z int, chunk Compound) { w[[2]int{x, z}] = Store(Zlib, chunk.Encode()) }

// Square returns the chunks with x and z from first to last, and y from 0 to 95.
func Square(first, last int, terrain Terrain) World {
	w := World{}
	for x := first; x <= last; x++ {
		for z := first; z <= last; z++ {
			w.Put(x, z, Flat.Chunk(x, z, 0, 5, terrain))
		}
	}
	return w
}

// Part returns the chunks that keep accepts.
func (w World) Part(keep func(x, z int) bool) World {
	part := World{}
	for at, chunk := range w {
		if keep(at[0], at[1]) {
			part[at] = chunk
		}
	}
	return part
}

// Write writes the region files into a folder, and returns it. A file's last sector is not padded.
func (w World) Write(t testing.TB, dir ...string) string {
	files := map[string][]byte{}
	for at, chunk := range w {
		name := fmt.Sprintf("r.%d.%d.mca", at[0]>>5, at[1]>>5)
		file := files[name]
		file = append(file, make([]byte, max(8192-len(file), -len(file)&4095))...)
		sectors := (len(chunk.Data) + 5 + 4095) / 4096
		binary.BigEndian.PutUint32(file[4*(at[1]&31*32+at[0]&31):], uint32(len(file)/4096<<8|sectors))
		files[name] = append(append(number(file, int32(len(chunk.Data)+1)), chunk.Compression), chunk.Data...)
	}
	for name, file := range files {
		WriteFile(t, file, filepath.Join(dir...), name)
	}
	return filepath.Join(dir...)
}

// WriteFile writes a file, making its folders, and returns its path.
func WriteFile(t testing.TB, data []byte, parts ...string) string {
	t.Helper()
	path := filepath.Join(parts...)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// WriteLevel writes a level.dat.
func WriteLevel(t testing.TB, dir string, data Compound) {
	WriteFile(t, Store(Gzip, Compound{"Data": data}.Encode()).Data, dir, "level.dat")
}

// ReadRegion returns the chunks of a sound region file, in the order of its header.
func ReadRegion(file []byte) (chunks []Stored) {
	for slot := range min(1024, len(file)/4) {
		if at := int(binary.BigEndian.Uint32(file[4*slot:])>>8) * 4096; at != 0 {
			chunks = append(chunks, Stored{file[at+4], file[at+5 : at+4+int(binary.BigEndian.Uint32(file[at:]))]})
		}
	}
	return chunks
}
