package schematic

import (
	"encoding/binary"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/internal/nbt"
	"github.com/yonder/yonder/world/save"
)

var statePattern = regexp.MustCompile(`^[\w:./-]+(\[([\w.-]+=[\w.-]+(,[\w.-]+=[\w.-]+)*)?\])?$`)

func (d *decoder) sponge(root compound) *Schematic {
	blocks, dataName, version := root, "BlockData", int64(1)
	if root.has("Version") {
		version = d.number(root, "Version")
	}
	switch version {
	case 1, 2:
	case 3:
		blocks, dataName = d.child(root, "Blocks"), "Data"
	default:
		d.fail(unknownFormat(fmt.Sprintf("the file has Sponge's version %d", version), "save it as version 1, 2 or 3"))
	}
	d.readVersion(root, "DataVersion")
	d.entities, d.blockEntities = d.length(root, "Entities"), d.length(blocks, "BlockEntities")+d.length(blocks, "TileEntities")
	d.biomes = root.has("Biomes") || root.has("BiomeData")
	palette, data := d.child(blocks, "Palette"), d.array(blocks, dataName, nbt.ByteArray)
	s := d.widthHeightLength(root)
	indices := map[uint64]uint16{}
	for _, text := range slices.Sorted(maps.Keys(palette)) {
		id := uint64(d.number(palette, text))
		if _, taken := indices[id]; taken || len(text) > save.MaxStateBytes || !statePattern.MatchString(text) {
			d.fail(damaged("its palette's entry %.80q is malformed, or has another's number", text))
		}
		indices[id] = d.index(s, text)
	}
	if d.err != nil {
		return nil
	}
	lastID, index, listed := uint64(0), uint16(0), false
	for i := range s.blocks {
		id, size := binary.Uvarint(data)
		if id != lastID || !listed { // Most blocks are like the one before.
			index, listed = indices[id]
		}
		if size <= 0 || !listed {
			d.fail(damaged("block %d of %d is missing, or is not in its palette", i+1, len(s.blocks)))
			return nil
		}
		s.blocks[i], lastID, data = index, id, data[size:]
	}
	if len(data) > 0 {
		d.fail(damaged("it has more blocks than its box holds"))
	}
	return s
}

func (e *encoder) sponge() {
	e.Compound("", func() {
		e.Compound("Schematic", func() {
			e.Number(nbt.Int, "Version", 3)
			e.Number(nbt.Int, "DataVersion", minecraft.DataVersion)
			e.Number(nbt.Short, "Width", int64(e.size.X))
			e.Number(nbt.Short, "Height", int64(e.size.Y))
			e.Number(nbt.Short, "Length", int64(e.size.Z))
			e.Ints(nbt.IntArray, "Offset", 0, 0, 0)
			e.Compound("Blocks", func() {
				e.Compound("Palette", func() {
					for id, state := range e.states {
						e.Number(nbt.Int, state.Qualified().String(), int64(id))
					}
				})
				data := make([]byte, 0, len(e.blocks))
				for _, index := range e.blocks {
					data = binary.AppendUvarint(data, e.ids[index])
				}
				e.Bytes("Data", data)
				e.Compounds("BlockEntities", 0, nil)
			})
		})
	})
}
