package anvil

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/nbt"
	"github.com/yonder/yonder/world/save"
)

const (
	// sectionCells is the number of blocks in a section.
	sectionCells = chunkBlocks * chunkBlocks * chunkBlocks
	maxSections  = 512
	// From this DataVersion, in 1.16, an index never straddles two longs.
	firstPaddedVersion = 2529
)

// Chunk is one Minecraft chunk.
type Chunk struct {
	// Finished is false for a chunk that the game is still generating. Its
	// sections are then left out.
	Finished bool
	// Sections holds those that may have a block in them, in no order.
	Sections []Section

	claimedX, claimedZ int32
	biomes             biomes
}

// Section is a cube of blocks.
type Section struct {
	// Y counts sections.
	Y int32
	// Palette has nil for air.
	Palette []*save.State
	// Cells holds indices into Palette, at y*256 + z*16 + x.
	Cells *[sectionCells]uint16
}

// rawSection is where a section's parts lie in the chunk's bytes. Fields come
// in any order, so none can be decoded until all have been seen.
type rawSection struct {
	y                int64
	hasY             bool
	blocks, biomes   rawPaletted
	ids, data, extra []byte // The numeric layout.
}

type rawPaletted struct{ palette, packed []byte }

// decoder decodes chunks of any version, reusing its memory.
type decoder struct {
	chunk    Chunk
	raw      []rawSection
	cells    []*[sectionCells]uint16
	palettes []*save.State
	states   stateCache
	numeric  numericDecoder

	version                int64
	status, retrogen       []byte
	hasStatus, hasSections bool
}

var errNoTerrain = errors.New("it has neither sections nor a status")

func (d *decoder) decode(plain []byte) (*Chunk, error) {
	d.chunk = Chunk{Sections: d.chunk.Sections[:0], biomes: d.chunk.biomes.emptied()}
	d.raw, d.palettes = d.raw[:0], d.palettes[:0]
	d.version, d.status, d.retrogen, d.hasStatus, d.hasSections = 0, nil, nil, false, false
	r := nbt.Open(plain)
	if d.readFields(&r, true); r.Err() != nil {
		return nil, r.Err()
	}
	if !d.hasStatus && !d.hasSections {
		return nil, errNoTerrain
	}
	d.chunk.Finished = !d.hasStatus || isFinished(d.status) || isFinished(d.retrogen)
	if !d.chunk.Finished {
		return &d.chunk, nil
	}
	for i := range d.raw {
		if err := d.decodeSection(&d.raw[i]); err != nil {
			return nil, fmt.Errorf("its section %d %w", d.raw[i].y, err)
		}
	}
	if d.numeric.used {
		d.numeric.finish(&d.chunk)
	}
	return &d.chunk, nil
}

// isFinished is true from the status at which every block is in place. An upgrade
// of the game leaves old, lived-in land short of full until a player comes by.
// A change here needs a new value of land's unfinishedSalt.
func isFinished(status []byte) bool {
	switch string(bytes.TrimPrefix(status, []byte("minecraft:"))) {
	case "spawn", "heightmaps", "full", "mobs_spawned", "finalized", "fullchunk", "postprocessed": //nolint:misspell // The game's spelling.
		return true
	}
	return false
}

// readFields reads the root, and the Level compound that wraps it before 1.18.
func (d *decoder) readFields(r *nbt.Reader, root bool) {
	for tag, name := r.Field(); tag != nbt.End; tag, name = r.Field() {
		switch field := string(name); {
		case field == "Level" && root && r.Enter(tag):
			d.readFields(r, false)
		case field == "DataVersion":
			d.version = r.Integer(tag)
		case field == "xPos":
			d.chunk.claimedX = int32(r.Integer(tag))
		case field == "zPos":
			d.chunk.claimedZ = int32(r.Integer(tag))
		case field == "Status" || field == "status":
			d.status, d.hasStatus = r.Text(tag), true
		case field == "below_zero_retrogen" && r.Enter(tag):
			d.readRetrogen(r)
		case field == "Sections" || field == "sections":
			d.readSections(r, tag)
		case field == "Biomes" && (tag == nbt.ByteArray || tag == nbt.IntArray):
			d.chunk.biomes.numbered, d.chunk.biomes.wide = r.Array(tag, tag), tag == nbt.IntArray
		default:
			r.Skip(tag)
		}
	}
}

func (d *decoder) readRetrogen(r *nbt.Reader) {
	for tag, name := r.Field(); tag != nbt.End; tag, name = r.Field() {
		if string(name) == "target_status" {
			d.retrogen = r.Text(tag)
		} else {
			r.Skip(tag)
		}
	}
}

func (d *decoder) readSections(r *nbt.Reader, tag nbt.Tag) {
	element, count := r.List(tag)
	if d.hasSections = true; len(d.raw)+count > maxSections {
		r.Fail(fmt.Errorf("it has more than %d sections", maxSections))
	}
	for ; count > 0 && r.Enter(element); count-- {
		var s rawSection
		for tag, name := r.Field(); tag != nbt.End; tag, name = r.Field() {
			switch string(name) {
			case "Y":
				s.y, s.hasY = r.Integer(tag), true
			case "block_states":
				s.blocks = readPaletted(r, tag)
			case "biomes":
				s.biomes = readPaletted(r, tag)
			case "Palette":
				s.blocks.palette = skipList(r, tag)
			case "BlockStates":
				s.blocks.packed = r.Array(tag, nbt.LongArray)
			case "Blocks":
				s.ids = r.Array(tag, nbt.ByteArray)
			case "Data":
				s.data = r.Array(tag, nbt.ByteArray)
			case "Add":
				s.extra = r.Array(tag, nbt.ByteArray)
			default:
				r.Skip(tag)
			}
		}
		d.raw = append(d.raw, s)
	}
}

func skipList(r *nbt.Reader, tag nbt.Tag) []byte {
	if tag != nbt.List {
		r.Fail(errors.New("a palette is not a list"))
	}
	return r.Skip(tag)
}

func readPaletted(r *nbt.Reader, tag nbt.Tag) (p rawPaletted) {
	if !r.Enter(tag) {
		return p
	}
	for tag, name := r.Field(); tag != nbt.End; tag, name = r.Field() {
		switch string(name) {
		case "palette":
			p.palette = skipList(r, tag)
		case "data":
			p.packed = r.Array(tag, nbt.LongArray)
		default:
			r.Skip(tag)
		}
	}
	return p
}

func (d *decoder) decodeSection(raw *rawSection) (err error) {
	d.chunk.biomes.add(raw)
	if raw.ids == nil && raw.blocks.palette == nil && raw.blocks.packed == nil {
		return nil // It holds only light.
	}
	if !raw.hasY {
		return errors.New("has no Y")
	}
	if len(d.cells) == len(d.chunk.Sections) {
		d.cells = append(d.cells, new([sectionCells]uint16))
	}
	s := Section{Y: int32(raw.y), Cells: d.cells[len(d.chunk.Sections)]}
	first := len(d.palettes)
	if raw.ids != nil && raw.blocks.palette == nil {
		d.palettes, err = d.numeric.decode(raw, s.Cells, d.palettes)
	} else if d.palettes, err = d.states.appendPalette(d.palettes, raw.blocks.palette); err == nil {
		err = unpack(raw.blocks.packed, len(d.palettes)-first, d.version >= firstPaddedVersion, s.Cells)
	}
	s.Palette = slices.Clip(d.palettes[first:])
	switch {
	case err != nil || len(s.Palette) == 1 && s.Palette[0] == nil:
		return err
	case raw.y < world.MinY/chunkBlocks || raw.y > world.MaxY/chunkBlocks:
		return errors.New("lies outside the world's height")
	}
	d.chunk.Sections = append(d.chunk.Sections, s)
	return nil
}
