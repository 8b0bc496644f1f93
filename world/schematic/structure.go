package schematic

import (
	"errors"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/internal/nbt"
)

// maxStructureBlocks keeps a structure, at 36 bytes a block, within MaxFileBytes.
const maxStructureBlocks = 1 << 23

func readTriple(r *nbt.Reader, tag nbt.Tag) world.Pos {
	element, length := r.List(tag)
	if length != 3 || element != nbt.Int {
		r.Fail(errors.New("a place is not three ints"))
	}
	return world.Pos{X: int32(r.Integer(element)), Y: int32(r.Integer(element)), Z: int32(r.Integer(element))}
}

func (d *decoder) structure(root compound) *Schematic {
	var size world.Pos
	var indices []uint16
	if d.readVersion(root, "DataVersion"); d.dataVersion == 0 && root.has("version") { // Minecraft 1.10 had only this.
		d.dataVersion = 1
	}
	d.read(root, "size", func(r *nbt.Reader, tag nbt.Tag) { size = readTriple(r, tag) })
	s := d.newSchematic(int64(size.X), int64(size.Y), int64(size.Z))
	if root.has("palettes") { // The game picks one at random, as for a shipwreck's wood.
		d.read(root, "palettes", func(r *nbt.Reader, tag nbt.Tag) {
			element, length := r.List(tag)
			indices = d.palette(s, r, element)
			s.noteLeftOut(length-1, "other choice of materials", "other choices of materials")
		})
	} else {
		d.read(root, "palette", func(r *nbt.Reader, tag nbt.Tag) { indices = d.palette(s, r, tag) })
	}
	d.entities = d.length(root, "entities")
	d.read(root, "blocks", func(r *nbt.Reader, tag nbt.Tag) {
		for element, length := r.List(tag); length > 0 && r.Enter(element); length-- {
			place, id := d.structureBlock(r)
			if s.holds(place) && uint64(id) < uint64(len(indices)) {
				s.blocks[s.offset(place)] = indices[id]
			} else {
				r.Fail(errors.New("one is outside the box, or is not in the palette"))
			}
		}
	})
	return s
}

func (d *decoder) structureBlock(r *nbt.Reader) (place world.Pos, id int64) {
	place.X, id = -1, -1
	for tag, name := r.Field(); tag != nbt.End; tag, name = r.Field() {
		switch string(name) {
		case "pos":
			place = readTriple(r, tag)
		case "state":
			id = r.Integer(tag)
		case "nbt":
			d.blockEntities++
			fallthrough
		default:
			r.Skip(tag)
		}
	}
	return place, id
}

func (e *encoder) structure() {
	var placed []world.Pos
	for i, p := range places(e.size) {
		if e.Schematic.palette[e.blocks[i]] != nil {
			placed = append(placed, p)
		}
	}
	e.Compound("", func() {
		e.Number(nbt.Int, "DataVersion", minecraft.DataVersion)
		e.Ints(nbt.List, "size", e.size.X, e.size.Y, e.size.Z)
		e.palette("palette")
		e.Compounds("blocks", len(placed), func(i int) {
			p := placed[i]
			e.Ints(nbt.List, "pos", p.X, p.Y, p.Z)
			e.Number(nbt.Int, "state", int64(e.ids[e.blocks[e.offset(p)]]))
		})
		e.Compounds("entities", 0, nil)
	})
}
