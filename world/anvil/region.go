package anvil

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/yonder/yonder/world"
)

const (
	// chunkBlocks is the width of a Minecraft chunk, and the height of a section.
	chunkBlocks = 16
	// TileChunks is the width of a Tile, and TileSlots the number of chunks in
	// one. The chunk at x, z within it has the slot z*TileChunks+x.
	TileChunks = 16
	TileSlots  = TileChunks * TileChunks

	regionShift  = 5
	regionChunks = 1 << regionShift
	sectorBytes  = 4096
	headerBytes  = 2 * sectorBytes
	// maxRegionBytes is twice what 1,024 chunks of the largest size take.
	maxRegionBytes = 2 << 30
	externalFlag   = 128
)

var errCutShort = errors.New("it is cut short")

type regionFile struct {
	name string
	x, z int32
	size int64
	// modified is in nanoseconds, and busy says that it was only just now.
	modified int64
	busy     bool
	// fault says why it cannot be read, if listing it has shown that.
	fault string
}

// fileError is a fault of a whole region file.
type fileError struct{ error }

// Tile is a quarter of a region file: the unit of work.
type Tile struct {
	// X and Z count tiles.
	X, Z int32
	// SizeBytes is its share of the file.
	SizeBytes int64
	file      regionFile
}

func (f regionFile) tiles() (tiles []Tile) {
	for quarter := int32(0); quarter < 4 && (f.size > 0 || f.fault != ""); quarter++ {
		tiles = append(tiles, Tile{X: 2*f.x + quarter%2, Z: 2*f.z + quarter/2, SizeBytes: f.size/4 + 1, file: f})
	}
	return tiles
}

// Reader reads one tile after another, reusing its memory. It belongs to one goroutine.
type Reader struct {
	source   *Source
	tile     Tile
	detached *Detached // Set in place of a source's files.
	slots    [TileSlots]slot
	sectors  bytes.Buffer // Those of the tile's chunks.
	external bytes.Buffer
	inflater inflater
	decoder  decoder
}

type slot struct {
	start, end int64 // In the file.
	at, limit  int   // In sectors: its first byte, and the end of the stretch that was read with it.
	err        error
}

// NewReader returns a reader with no tile loaded.
func (s *Source) NewReader() *Reader {
	r := &Reader{source: s}
	r.decoder.numeric.modBlocks = s.modBlocks.names
	return r
}

// Load reads a tile's chunks, still compressed. A fault of the file becomes a
// fault of the chunks that it hides.
func (r *Reader) Load(tile Tile) {
	r.tile, r.slots = tile, [TileSlots]slot{}
	r.sectors.Reset()
	// A fault of the whole file is reported once, by its first tile.
	if err := r.load(tile.X&1 == 0 && tile.Z&1 == 0); err != nil {
		r.slots[max(slices.Index(r.slots[:], slot{}), 0)].err = fileError{err}
	}
}

func (r *Reader) load(first bool) error {
	file, err := r.openFile()
	if err != nil && first {
		return fmt.Errorf("the whole region was skipped, as it cannot be read: %w", causeOf(err))
	} else if err != nil {
		return nil //nolint:nilerr // The first tile has reported it.
	}
	defer file.Close()
	r.readSectors(file)
	// Chunks have checksums of their own, but the header that places them has only the zip's.
	if _, seeks := file.(io.Seeker); first && !seeks {
		if _, err := io.Copy(io.Discard, file); err != nil {
			return fmt.Errorf("chunks may be missing, as the archive is damaged: %w", err)
		}
	}
	return nil
}

// openFile reads the header, and leaves the file just after it.
func (r *Reader) openFile() (fs.File, error) {
	if r.tile.file.fault != "" {
		return nil, errors.New(r.tile.file.fault)
	}
	file, err := r.source.files.Open(r.tile.file.name)
	if err != nil {
		return nil, err
	}
	if err := r.readHeader(file); err != nil {
		_ = file.Close() // It was only read.
		return nil, err
	}
	return file, nil
}

func (r *Reader) readHeader(file io.Reader) error {
	const tileBlocks = TileChunks * chunkBlocks
	f := r.tile.file
	switch {
	case f.size > maxRegionBytes:
		return fmt.Errorf("it is larger than %d GiB", maxRegionBytes>>30)
	case max(r.tile.X, -r.tile.X, r.tile.Z, -r.tile.Z) >= world.MaxXZ/tileBlocks:
		return errors.New("it lies beyond the edge of the world")
	}
	var header [sectorBytes]byte
	if _, err := io.ReadFull(file, header[:]); err != nil {
		return err
	}
	for i := range r.slots {
		x, z := int(r.tile.X&1)*TileChunks+i%TileChunks, int(r.tile.Z&1)*TileChunks+i/TileChunks
		entry := int64(binary.BigEndian.Uint32(header[4*(z*regionChunks+x):]))
		switch s, start := &r.slots[i], entry>>8*sectorBytes; {
		case entry == 0:
		case start < headerBytes:
			s.err = errors.New("it points into the file's header")
		case start >= f.size:
			s.err = errors.New("it points outside the file")
		default:
			s.start, s.end = start, min(start+max(entry&255, 1)*sectorBytes, f.size)
		}
	}
	return nil
}

// readSectors goes forwards only, as a file in a zip must, and reads no byte
// twice, however the chunks overlap.
func (r *Reader) readSectors(file io.Reader) {
	order := make([]*slot, 0, TileSlots)
	for i := range r.slots {
		if r.slots[i].end > 0 {
			order = append(order, &r.slots[i])
		}
	}
	slices.SortFunc(order, func(a, b *slot) int { return cmp.Compare(a.start, b.start) })
	position := int64(sectorBytes)
	var err error
	for len(order) > 0 {
		start, end, together := order[0].start, order[0].end, 1
		for ; together < len(order) && order[together].start <= end; together++ {
			end = max(end, order[together].end)
		}
		base := r.sectors.Len()
		if err == nil {
			if err = skip(file, start-position); err == nil {
				_, err = io.CopyN(&r.sectors, file, end-start)
			}
		}
		for _, s := range order[:together] {
			if s.at, s.limit = base+int(s.start-start), r.sectors.Len(); s.at >= s.limit {
				s.err = fmt.Errorf("it cannot be read: %w", err)
			}
		}
		order, position = order[together:], end
	}
}

func skip(file io.Reader, count int64) (err error) {
	if seeker, ok := file.(io.Seeker); ok {
		_, err = seeker.Seek(count, io.SeekCurrent)
	} else {
		_, err = io.CopyN(io.Discard, file, count)
	}
	return err
}

func (r *Reader) position(slot int) (x, z int32) {
	return r.tile.X*TileChunks + int32(slot%TileChunks), r.tile.Z*TileChunks + int32(slot/TileChunks)
}

// Damage names the chunk in a slot.
func (r *Reader) Damage(slot int, reason error) Damage {
	x, z := r.position(slot)
	_, wholeFile := errors.AsType[fileError](reason)
	return Damage{File: path.Base(r.tile.file.name), ChunkX: x, ChunkZ: z, Reason: reason.Error(), WholeFile: wholeFile}
}

// packed returns a chunk's compression and bytes, which are nil if the slot is empty.
func (r *Reader) packed(slot int) (compression byte, data []byte, err error) {
	if r.detached != nil {
		return r.detached.Chunks[slot].open()
	}
	s := &r.slots[slot]
	if s.err != nil || s.end == 0 {
		return 0, nil, s.err
	}
	const headBytes = 5
	data = r.sectors.Bytes()[s.at:s.limit]
	if len(data) < headBytes {
		return 0, nil, errCutShort
	}
	length, compression := int64(binary.BigEndian.Uint32(data)), data[4]
	switch {
	case length == 0:
		return 0, nil, errors.New("its length is zero")
	case length+4 > int64(len(data)):
		return 0, nil, errCutShort
	case compression < externalFlag:
		return compression, data[headBytes : length+4], nil
	}
	x, z := r.position(slot)
	name := fmt.Sprintf("c.%d.%d.mcc", x, z)
	if data, err = readLimited(r.source.files, path.Join(path.Dir(r.tile.file.name), name), &r.external); err != nil {
		return 0, nil, fmt.Errorf("its file %s cannot be read: %w", name, causeOf(err))
	}
	return compression - externalFlag, data, nil
}

func readLimited(files fs.FS, name string, into *bytes.Buffer) ([]byte, error) {
	stat, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return nil, err
	case !stat.Mode().IsRegular() || stat.Size() == 0:
		return nil, errors.New("it is empty")
	case stat.Size() > maxChunkBytes:
		return nil, errTooLarge
	}
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	into.Reset()
	_, err = io.CopyN(into, file, stat.Size())
	return into.Bytes(), err
}

// Fingerprint returns a hash of a chunk as it is stored, without decoding it.
// It is zero only if the slot is empty. It covers the names of a mod's ids too.
func (r *Reader) Fingerprint(slot int) (uint64, error) {
	_, data, err := r.packed(slot)
	if data == nil {
		return 0, err
	}
	return xxhash.Sum64(data) ^ r.source.modBlocks.hash | 1<<63, nil
}

// Decode returns the chunk in a slot, or nil if there is none. An error means
// that it is damaged. The chunk is good until the next call.
func (r *Reader) Decode(slot int) (*Chunk, error) {
	compression, data, err := r.packed(slot)
	if data == nil {
		return nil, err
	}
	plain, err := r.inflater.inflate(compression, data)
	if err != nil {
		return nil, err
	}
	return r.decoder.decode(plain)
}
