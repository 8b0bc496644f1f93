package land

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/save"
)

const (
	// A tile is one column of chunks of this level.
	tileLevel = 3
	// finishedBit replaces the lowest bit of a stored fingerprint.
	finishedBit = 1
	// unfinishedSalt marks the fingerprint of a chunk that was found unfinished. It
	// changes with the rule for that, so that the next import looks at such chunks again.
	unfinishedSalt = 1 << 1
	// Ground is the top of this many blocks in a row that hide what is beneath, which a roof is not.
	groundBlocks = 6
)

var errTooManyStates = fmt.Errorf("it and its neighbours hold more than %d block states", mostStates)

// Report says what came of some Minecraft chunks.
type Report struct {
	anvil.Counts
	// Unchanged counts the finished chunks that the world had already.
	Unchanged int
	// Damage names the damaged chunks, and Unknown the blocks with no look of their own.
	Damage  []anvil.Damage
	Unknown []string
}

// Built is one tile's land, from level 0 to the tile's own.
type Built struct {
	X, Z   int32
	Batch  save.Batch
	Report Report
	// Finished says which slots the source has a finished chunk in.
	Finished [anvil.TileSlots]bool
}

// SizeBytes returns about the memory that it takes.
func (b *Built) SizeBytes() (total int64) {
	for _, record := range b.Batch.Records {
		total += int64(len(record.Data)) + 48
	}
	return total + 4<<10
}

// TileBuilder turns tiles of a source into land. It reads the save, where it
// finds what it need not read again, but never writes. It belongs to one goroutine.
type TileBuilder struct {
	pyramid
	reader *anvil.Reader
	// hollow is set for a dimension whose land floats or has a roof, where no height buries anything.
	hollow       bool
	everything   bool
	built        *Built
	fingerprints [anvil.TileSlots]uint64
	unknown      map[string]bool
	rows         []id
	tops         [save.GridColumns]int32 // Of the stack of level 0.
}

// NewTileBuilder returns a builder. With everything set it reads unchanged chunks too.
func NewTileBuilder(source *anvil.Source, into *save.Save, everything bool) *TileBuilder {
	b := &TileBuilder{everything: everything}
	b.save = into
	b.start(source.NewReader(), source.Dimension)
	return b
}

func (b *TileBuilder) start(reader *anvil.Reader, dimension string) {
	b.reader, b.hollow = reader, dimension != anvil.Overworld
	b.leaf, b.mayChange = b.importColumn, func(save.ColumnKey) bool { return true }
}

// Build reads one tile. Only a fault of the save is an error.
func (b *TileBuilder) Build(tile anvil.Tile) (*Built, error) {
	record, err := b.save.Tile(tile.X, tile.Z)
	if b.err = nil; err != nil {
		return nil, err
	}
	if _, err := binary.Decode(record.Fingerprints, binary.LittleEndian, b.fingerprints[:]); err != nil || b.everything {
		clear(b.fingerprints[:])
	}
	b.reader.Load(tile)
	built := b.build(b.savedColumn(save.ColumnKey{X: tile.X, Z: tile.Z, Level: tileLevel}))
	return built, b.err
}

// build brings a tile's column up to date with what the reader has loaded.
func (b *TileBuilder) build(old save.Column) *Built {
	b.built, b.unknown = &Built{X: old.X, Z: old.Z}, map[string]bool{}
	b.batch = &b.built.Batch
	b.table.resetIfLarge()
	before := b.fingerprints
	if b.grow(old); b.fingerprints != before {
		fingerprints, _ := binary.Append(nil, binary.LittleEndian, b.fingerprints[:]) // It cannot fail.
		b.batch.Tiles = []save.Tile{{X: old.X, Z: old.Z, Fingerprints: fingerprints}}
	}
	b.built.Report.Unknown = slices.Sorted(maps.Keys(b.unknown))
	return b.built
}

// importColumn makes a column of level 0 from its four Minecraft chunks. Where
// the source has nothing new, the land stays as it is.
func (b *TileBuilder) importColumn(old save.Column) (save.Column, bool) {
	const tileMask = 1<<tileLevel - 1
	b.stacks[0].reset()
	var kept [4]bool
	for quarter := range kept {
		x, z := 2*int(old.X&tileMask)+quarter%2, 2*int(old.Z&tileMask)+quarter/2
		slot := z*anvil.TileChunks + x
		imported, err := b.importChunk(slot, quarter)
		if kept[quarter] = !imported; err != nil {
			b.built.Report.Damaged++
			b.built.Report.Damage = append(b.built.Report.Damage, b.reader.Damage(slot, err))
		}
	}
	if kept == [4]bool{true, true, true, true} {
		return old, false
	}
	b.restore(old, kept)
	for quarter := range kept {
		if kept[quarter] {
			b.stacks[0].findTops(quarter, &b.tops)
		}
	}
	now := b.measure(old.ColumnKey)
	b.store(old, now)
	b.stacks[0].dropUnderground(&b.tops)
	return now, true
}

func (b *TileBuilder) importChunk(slot, quarter int) (imported bool, err error) {
	fingerprint, err := b.reader.Fingerprint(slot)
	if fingerprint == 0 {
		return false, err
	}
	known := &b.fingerprints[slot]
	if fingerprint &^= finishedBit; *known != fingerprint|finishedBit && *known != fingerprint^unfinishedSalt {
		chunk, err := b.reader.Decode(slot)
		if chunk == nil {
			return false, err
		}
		if chunk.Finished {
			if err := b.place(chunk, quarter); err != nil {
				return false, err
			}
			*known, imported = fingerprint|finishedBit, true
		} else {
			*known = fingerprint ^ unfinishedSalt
		}
	}
	b.built.Finished[slot] = *known&finishedBit != 0
	switch report := &b.built.Report; {
	case imported:
		report.Chunks++
	case b.built.Finished[slot]:
		report.Unchanged++
	default:
		report.Unfinished++
	}
	return imported, nil
}

// place copies a chunk into an empty quarter of the stack of level 0.
func (b *TileBuilder) place(chunk *anvil.Chunk, quarter int) error {
	b.rows = b.rows[:0]
	for _, section := range chunk.Sections {
		for _, state := range section.Palette {
			if len(b.table.entries) >= mostStates {
				return errTooManyStates
			}
			if state != nil && !state.Known {
				b.unknown[state.Name()] = true
			}
			b.rows = append(b.rows, b.table.idOf(save.Entry{State: state}))
		}
	}
	s, rows := &b.stacks[0], b.rows
	x0, z0 := quarterOrigin(quarter)
	for _, section := range chunk.Sections {
		to := s.make(section.Y >> 1)
		for z := range half {
			placeRow(to[save.CellIndex(x0, int(section.Y&1)*half, z0+z):], section.Cells[z*half:], rows)
		}
		rows = rows[len(section.Palette):]
	}
	s.findTops(quarter, &b.tops)
	for i := range half * half {
		x, z := i%half, i/half
		if column := (z0+z)*size + x0 + x; b.tops[column] != noTop {
			s.tints[column] = chunk.Tint(x, int(b.tops[column]), z)
		}
	}
	return nil
}

// placeRow turns 16 columns of a section, where y runs slowest, so that it runs fastest.
func placeRow(to []id, from []uint16, rows []id) {
	const layer = half * half
	for x := range half {
		out, in := (*[half]id)(to[x*size:]), (*[15*layer + 1]uint16)(from[x:])
		out[0], out[1], out[2], out[3] = rows[in[0]], rows[in[layer]], rows[in[2*layer]], rows[in[3*layer]]
		out[4], out[5], out[6], out[7] = rows[in[4*layer]], rows[in[5*layer]], rows[in[6*layer]], rows[in[7*layer]]
		out[8], out[9], out[10], out[11] = rows[in[8*layer]], rows[in[9*layer]], rows[in[10*layer]], rows[in[11*layer]]
		out[12], out[13], out[14], out[15] = rows[in[12*layer]], rows[in[13*layer]], rows[in[14*layer]], rows[in[15*layer]]
	}
}

// measure returns the heights of the stack of level 0.
func (b *TileBuilder) measure(key save.ColumnKey) save.Column {
	s, column := &b.stacks[0], noLand(key)
	low, high := s.span()
	for low <= high && *s.at(low) == (cube{}) {
		for low++; low <= high && s.at(low) == nil; low++ {
		}
	}
	for i, top := range b.tops {
		ground := int32(world.MinY)
		if top != noTop {
			column.Bottom, column.Top = low*size, max(column.Top, top)
			ground = b.groundBelow(i%size, i/size, top, column.Bottom)
		}
		column.Ground = min(column.Ground, ground)
	}
	column.Ground = max(column.Ground, column.Bottom)
	return column
}

func (b *TileBuilder) groundBelow(x, z int, top, bottom int32) int32 {
	for y, inARow := top, int32(0); y >= bottom && !b.hollow; y-- {
		if c := b.stacks[0].at(y >> world.ChunkShift); c == nil || c.column(x, z)[y&(size-1)]&hidingBit == 0 {
			inARow = 0
		} else if inARow++; inARow == groundBlocks {
			return y + groundBlocks - 1
		}
	}
	return bottom
}
