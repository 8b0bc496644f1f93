package anvil

import (
	"bytes"
	"errors"
	"path"
)

// Detached is a tile's chunks as they are stored, with all that it takes to read them away from their source.
type Detached struct {
	X, Z int32
	// File is the name of its region file, with no folder.
	File string
	// ModBlocks names the numeric ids of mods' blocks. Do not change it.
	ModBlocks map[int]string
	// ModBlocksHash is their part in each fingerprint.
	ModBlocksHash uint64
	Chunks        [TileSlots]DetachedChunk
}

// DetachedChunk is what one slot holds. The zero value is nothing.
type DetachedChunk struct {
	Compression byte
	Data        []byte
	// Fault says why it could not be read, and WholeFile is as in Damage.
	Fault     string
	WholeFile bool
}

// Detach reads a tile. It reports false if its chunks take more than mostBytes.
func (s *Source) Detach(tile Tile, mostBytes int) (*Detached, bool) {
	r := s.NewReader()
	r.sectors.Grow(min(int(tile.SizeBytes+tile.SizeBytes/8), mostBytes))
	r.Load(tile)
	p := &Detached{X: tile.X, Z: tile.Z, File: path.Base(tile.file.name), ModBlocks: s.modBlocks.names, ModBlocksHash: s.modBlocks.hash}
	for slot := range p.Chunks {
		c := &p.Chunks[slot]
		var err error
		if c.Compression, c.Data, err = r.packed(slot); err != nil {
			damage := r.Damage(slot, err)
			c.Fault, c.WholeFile = damage.Reason, damage.WholeFile
		}
		r.external = bytes.Buffer{} // The chunk keeps that memory.
		if mostBytes -= len(c.Data); mostBytes < 0 {
			return nil, false
		}
	}
	return p, true
}

// NewReader returns a reader that has the tile loaded, and can load no other.
func (p *Detached) NewReader() *Reader {
	r := (&Source{modBlocks: modBlocks{p.ModBlocks, p.ModBlocksHash}}).NewReader()
	r.tile, r.detached = Tile{X: p.X, Z: p.Z, file: regionFile{name: p.File}}, p
	return r
}

func (c *DetachedChunk) open() (compression byte, data []byte, err error) {
	switch {
	case c.WholeFile:
		return 0, nil, fileError{errors.New(c.Fault)}
	case c.Fault != "":
		return 0, nil, errors.New(c.Fault)
	}
	return c.Compression, c.Data, nil
}
