package schematic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/internal/nbt"
	"github.com/yonder/yonder/world/save"
)

// numeric reads MCEdit's format, which has the ids and data of Minecraft before 1.13.
func (d *decoder) numeric(root compound) *Schematic {
	if root.has("Materials") {
		d.read(root, "Materials", func(r *nbt.Reader, tag nbt.Tag) {
			if materials := string(r.Text(tag)); materials != "Alpha" {
				d.fail(unknownFormat(fmt.Sprintf("the file has the blocks of %.40q, and not of Java Edition", materials), "convert it with MCEdit or Amulet"))
			}
		})
	}
	ids, data := d.array(root, "Blocks", nbt.ByteArray), d.array(root, "Data", nbt.ByteArray)
	var extra []byte
	if root.has("AddBlocks") {
		extra = d.array(root, "AddBlocks", nbt.ByteArray)
	}
	d.entities, d.blockEntities, d.biomes = d.length(root, "Entities"), d.length(root, "TileEntities"), root.has("Biomes")
	mods := d.modBlocks(root)
	s := d.widthHeightLength(root)
	if d.err == nil && (len(ids) != len(s.blocks) || len(data) != len(s.blocks)) {
		d.fail(damaged("it has %d ids and %d data for %d blocks", len(ids), len(data), len(s.blocks)))
	}
	if d.err != nil {
		return nil
	}
	// WorldEdit puts an even block's extra bits in the low half of their byte, and Schematica in the high.
	flip := 0
	if mods != nil {
		flip = 1
	}
	indices := make([]uint16, 1<<16)
	for i, id := range ids {
		code := int(id)<<4 | int(data[i]&15)
		if i/2 < len(extra) {
			code |= int(extra[i/2]>>((i&1^flip)*4)&15) << 12
		}
		if indices[code] == 0 {
			text := minecraft.NumericState(code>>4, code&15)
			if name, ofAMod := mods[code>>4]; ofAMod {
				text = fmt.Sprintf("%s[data=%d]", name, code&15)
			}
			indices[code] = d.index(s, text)
		}
		s.blocks[i] = indices[code]
	}
	d.complete(s, data)
	return s
}

// modBlocks names the ids that Schematica says are a mod's. It is nil for a file of another program.
func (d *decoder) modBlocks(root compound) map[int]string {
	if !root.has("SchematicaMapping") {
		return nil
	}
	names, mapping := map[int]string{}, d.child(root, "SchematicaMapping")
	for name := range mapping {
		if len(name) < save.MaxStateBytes/2 && statePattern.MatchString(name+"[]") && strings.Contains(name, ":") && !strings.HasPrefix(name, "minecraft:") {
			names[int(d.number(mapping, name))] = strings.ToLower(name)
		}
	}
	return names
}

// complete adds what the game worked out from a block's neighbours. It goes upwards, so a door's upper half follows its lower.
func (d *decoder) complete(s *Schematic, data []byte) {
	fixes := make([]func(*save.State, world.Pos) string, len(s.palette))
	for i, state := range s.palette {
		switch {
		case minecraft.IsIncomplete(state):
			fixes[i] = func(state *save.State, p world.Pos) string {
				return minecraft.Completed(state, func(side world.Face) *save.State { return s.At(p.Add(side.Normal())) }).Text
			}
		case state != nil && strings.HasSuffix(state.Name(), "_stairs"):
			fixes[i] = s.cornered
		case state != nil && strings.HasSuffix(state.Name(), "_door"):
			fixes[i] = func(state *save.State, p world.Pos) string {
				if above := p.Add(world.Up.Normal()); s.holds(above) && data[s.offset(above)]&9 == 9 {
					return minecraft.Split(state.Text).With("hinge", "right").String()
				}
				return state.Text
			}
		}
	}
	for i, p := range places(s.size) {
		if fix := fixes[s.blocks[i]]; fix != nil {
			s.blocks[i] = d.index(s, fix(s.palette[s.blocks[i]], p))
		}
	}
}

// cornered bends a stair that meets another at a right angle, unless it is part of a straight row.
func (s *Schematic) cornered(state *save.State, p world.Pos) string {
	names, sides := []string{"north", "east", "south", "west"}, [...]world.Face{world.North, world.East, world.South, world.West}
	own := minecraft.Split(state.Text)
	facing := slices.Index(names, own.Get("facing"))
	// turnOf gives the quarter turns from this stair to the one some turns round from its back, or -1 for none.
	turnOf := func(round int) int {
		if other := s.At(p.Add(sides[(facing+round)&3].Normal())); other != nil && strings.HasSuffix(other.Name(), "_stairs") {
			if o := minecraft.Split(other.Text); o.Get("half") == own.Get("half") {
				return (slices.Index(names, o.Get("facing")) - facing) & 3
			}
		}
		return -1
	}
	hands := map[int]string{1: "right", 3: "left"}
	if turn := turnOf(0); hands[turn] != "" && turnOf(turn+2) != 0 {
		return own.With("shape", "outer_"+hands[turn]).String()
	}
	if turn := turnOf(2); hands[turn] != "" && turnOf(turn) != 0 {
		return own.With("shape", "inner_"+hands[turn]).String()
	}
	return state.Text
}
