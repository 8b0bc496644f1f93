package schematic

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/internal/nbt"
	"github.com/yonder/yonder/world/save"
)

// The game's data versions at which blocks got today's names and properties, and at which stone_slab became another block.
const flattening, smoothStoneSlab = 1451, 1802

func unknownFormat(cause, hint string) *Error {
	return &Error{"bad-schematic", cause, "a Sponge .schem, a .litematic, a numeric .schematic, a structure .nbt or a MagicaVoxel .vox", hint}
}

// Read reads a Sponge, Litematica, numeric or structure file, or a MagicaVoxel
// model. It goes by what the file holds. One that it refuses gets an *Error.
func Read(r io.Reader) (*Schematic, error) {
	data, err := unpack(bufio.NewReader(r))
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(data, []byte("VOX ")):
		return readVox(data)
	case len(data) == 0:
		return nil, unknownFormat("the file is empty", "download or save it again")
	}
	d := &decoder{}
	head := nbt.Within(data)
	tag, name := head.Field()
	root := d.compound(value{tag, data[min(len(data), 3+len(name)):]})
	if inner, wrapped := root["Schematic"]; wrapped {
		root = d.compound(inner)
	}
	var s *Schematic
	switch {
	case d.err != nil:
	case root.has("Regions"):
		s = d.litematic(root)
	case root["Blocks"].tag == nbt.ByteArray:
		s = d.numeric(root)
	case root.has("Width") && (root.has("Version") || root.has("Palette")):
		s = d.sponge(root)
	case root.has("size") && root.has("blocks"):
		s = d.structure(root)
	default:
		return nil, unknownFormat("the file holds Minecraft data, but no schematic", "for a whole world use `yonder import`")
	}
	if d.err != nil {
		return nil, d.err
	}
	s.noteLeftOut(d.entities, "entity", "entities")
	s.noteLeftOut(d.blockEntities, "block's contents, such as a chest's items or a sign's text", "blocks' contents, such as chests' items and signs' text")
	if d.biomes {
		s.LeftOut = append(s.LeftOut, "biomes")
	}
	return s, nil
}

func (s *Schematic) noteLeftOut(count int, one, many string) {
	if count == 1 {
		many = one
	}
	if count > 0 {
		s.LeftOut = append(s.LeftOut, fmt.Sprint(count, " ", many))
	}
}

// unpack refuses a foreign file by its first bytes, however long it is.
func unpack(r *bufio.Reader) ([]byte, error) {
	packed := false
	if head, _ := r.Peek(2); string(head) == "\x1f\x8b" {
		inflated, err := gzip.NewReader(r)
		if err != nil {
			return nil, damaged("%v", err)
		}
		r, packed = bufio.NewReader(inflated), true
	}
	switch head, _ := r.Peek(4); {
	case string(head) == "PK\x03\x04":
		return nil, unknownFormat("the file is a zip", "unpack it, and name the schematic inside")
	case string(head) == "\x0a\x00\x00\x03" && !packed && isBedrock(r):
		return nil, unknownFormat("the file is a structure of Bedrock Edition", "convert it to one of Java Edition's formats")
	case len(head) > 0 && head[0] != byte(nbt.Compound) && string(head) != "VOX ":
		return nil, unknownFormat("the file is not a schematic", "check that it is the download itself, and not its web page")
	}
	data, err := io.ReadAll(io.LimitReader(r, MaxFileBytes+1))
	switch {
	case len(data) > MaxFileBytes:
		return nil, tooLarge("the file is too large", fmt.Sprintf("at most %d MiB, unpacked", MaxFileBytes>>20))
	case err != nil && packed:
		return nil, damaged("%v", err)
	}
	return data, err
}

func isBedrock(r *bufio.Reader) bool {
	head, _ := r.Peek(20)
	return bytes.HasSuffix(head, []byte("\x0e\x00format_version"))
}

// value is a tag's type and its bytes. The zero value is a missing one.
type value struct {
	tag  nbt.Tag
	data []byte
}

type compound map[string]value

func (c compound) has(name string) bool { return c[name].tag != nbt.End }

// decoder reads a file of tags. After a fault its reads give zero, and err has the first.
type decoder struct {
	err         error
	dataVersion int64 // Zero if the file does not say.
	states      int

	entities, blockEntities int
	biomes                  bool
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// read calls use with a reader of one field.
func (d *decoder) read(c compound, name string, use func(r *nbt.Reader, tag nbt.Tag)) {
	if d.err != nil {
		return
	}
	r := nbt.Within(c[name].data)
	if !c.has(name) {
		d.fail(damaged("it has no %s", name))
	} else if use(&r, c[name].tag); r.Err() != nil {
		d.fail(damaged("in %.40q, %v", name, r.Err()))
	}
}

func (d *decoder) compound(v value) compound {
	c, r := compound{}, nbt.Within(v.data)
	if d.err == nil && r.Enter(v.tag) {
		for tag, name := r.Field(); tag != nbt.End; tag, name = r.Field() {
			if c[string(name)] = (value{tag, r.Skip(tag)}); len(c) > MaxStates {
				d.fail(errTooManyStates())
				break
			}
		}
	}
	if r.Err() != nil {
		d.fail(damaged("%v", r.Err()))
	}
	return c
}

func (d *decoder) child(c compound, name string) (child compound) {
	d.read(c, name, func(*nbt.Reader, nbt.Tag) { child = d.compound(c[name]) })
	return child
}

func (d *decoder) number(c compound, name string) (n int64) {
	d.read(c, name, func(r *nbt.Reader, tag nbt.Tag) { n = r.Integer(tag) })
	return n
}

func (d *decoder) array(c compound, name string, want nbt.Tag) (data []byte) {
	d.read(c, name, func(r *nbt.Reader, tag nbt.Tag) { data = r.Array(tag, want) })
	return data
}

// length counts a list that may be missing.
func (d *decoder) length(c compound, name string) (length int) {
	if c.has(name) {
		d.read(c, name, func(r *nbt.Reader, tag nbt.Tag) { _, length = r.List(tag) })
	}
	return length
}

func (d *decoder) newSchematic(x, y, z int64) *Schematic {
	if d.err != nil {
		return nil
	}
	s, err := newOfSize(x, y, z)
	d.fail(err)
	return s
}

// widthHeightLength reads a size given as three unsigned shorts.
func (d *decoder) widthHeightLength(c compound) *Schematic {
	side := func(name string) int64 {
		if c[name].tag == nbt.Short {
			return int64(uint16(d.number(c, name)))
		}
		return d.number(c, name)
	}
	return d.newSchematic(side("Width"), side("Height"), side("Length"))
}

func (d *decoder) readVersion(c compound, name string) {
	if c.has(name) {
		d.dataVersion = d.number(c, name)
	}
}

// index returns the schematic's index for a state that the file names.
func (d *decoder) index(s *Schematic, text string) uint16 {
	state := minecraft.Split(text)
	if d.dataVersion > 0 && d.dataVersion < flattening {
		state = minecraft.Flattened(state)
	}
	switch state = minecraft.Modern(state); state.Name {
	case "structure_void":
		return 0
	case "cave_air", "void_air":
		state = minecraft.State{Name: "air"}
	case "stone_slab":
		if d.dataVersion >= flattening && d.dataVersion < smoothStoneSlab {
			state.Name = "smooth_stone_slab"
		}
	}
	if d.err != nil {
		return 0
	}
	index, err := s.index(save.StateOf(state.String()))
	d.fail(err)
	return index
}

// palette reads a list of {Name, Properties}.
func (d *decoder) palette(s *Schematic, r *nbt.Reader, tag nbt.Tag) (indices []uint16) {
	element, length := r.List(tag)
	if d.states += length; length > MaxStates || d.states > 32*MaxStates {
		d.fail(errTooManyStates())
	}
	for ; length > 0 && d.err == nil && r.Err() == nil; length-- {
		text, err := minecraft.ReadState(element, r.Skip(element))
		if err != nil {
			r.Fail(err)
			break
		}
		indices = append(indices, d.index(s, text))
	}
	return indices
}
