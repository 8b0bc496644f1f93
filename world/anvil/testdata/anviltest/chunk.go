package anviltest

import (
	"math"
	"math/bits"
	"strings"
)

// Layout is a way that the game has stored blocks with a palette, named by a DataVersion that has it.
type Layout int32

// The layouts.
const (
	Straddling Layout = 1631 // 1.13
	Padded     Layout = 2566 // 1.16
	Flat       Layout = 2865 // 1.18
	Terse      Layout = 5100 // 26.3: entries are {"": name} or {id, properties}.
)

// Terrain gives the state of every block, such as "oak_log[axis=x]" or "air".
type Terrain func(x, y, z int) string

// Hills is land from y = 0 to 95 with a sea, beaches and trees.
func Hills(x, y, z int) string {
	ground := 64 + int(14*math.Sin(float64(x)/37)*math.Cos(float64(z)/29))
	switch tree := x&7 < 3 && z&7 < 3 && ground > 66; {
	case y < 0:
	case y < ground-3 && (x*7+y*13+z*5)%23 == 0:
		return "coal_ore"
	case y < ground-3:
		return "stone"
	case y < ground && ground < 65:
		return "sand"
	case y < ground-1:
		return "dirt"
	case y < ground:
		return "grass_block[snowy=false]"
	case y < 63:
		return "water[level=0]"
	case tree && y < ground+3 && x&7 == 1 && z&7 == 1:
		return "oak_log[axis=y]"
	case tree && y >= ground+3 && y < ground+6:
		return "oak_leaves[distance=1,persistent=false]"
	}
	return "air"
}

// Pack packs indices of the given width, from the low bit.
func Pack(indices []int, width int, straddle bool) (longs []uint64) {
	bit := 0
	for _, index := range indices {
		if !straddle && bit%64+width > 64 {
			bit += 64 - bit%64
		}
		for i := range width {
			if bit/64 == len(longs) {
				longs = append(longs, 0)
			}
			longs[bit/64] |= uint64(index>>i&1) << (bit % 64)
			bit++
		}
	}
	return longs
}

func (l Layout) entry(state string) Compound {
	name, list, has := strings.Cut(strings.TrimSuffix(state, "]"), "[")
	if !strings.Contains(name, ":") {
		name = "minecraft:" + name
	}
	properties := Compound{}
	for pair := range strings.SplitSeq(list, ",") {
		key, value, _ := strings.Cut(pair, "=")
		properties[key] = value
	}
	switch {
	case l == Terse && has:
		return Compound{"id": name, "properties": properties}
	case l == Terse:
		return Compound{"": name}
	case has:
		return Compound{"Name": name, "Properties": properties}
	}
	return Compound{"Name": name}
}

// Section returns one section of a chunk.
func (l Layout) Section(chunkX, sectionY, chunkZ int, terrain Terrain) Compound {
	var palette List
	places, indices := map[string]int{}, make([]int, 4096)
	for i := range indices {
		state := terrain(chunkX*16+i%16, sectionY*16+i/256, chunkZ*16+i/16%16)
		if _, known := places[state]; !known {
			places[state], palette = len(palette), append(palette, l.entry(state))
		}
		indices[i] = places[state]
	}
	if l >= Flat && len(palette) == 1 {
		return Compound{"Y": int8(sectionY), "block_states": Compound{"palette": palette}}
	}
	data := Pack(indices, max(4, bits.Len(uint(len(palette)-1))), l == Straddling)
	if l >= Flat {
		return Compound{"Y": int8(sectionY), "block_states": Compound{"palette": palette, "data": data}}
	}
	return Compound{"Y": int8(sectionY), "Palette": palette, "BlockStates": data}
}

// Chunk returns a finished chunk with the sections from low to high.
func (l Layout) Chunk(x, z, low, high int, terrain Terrain) Compound {
	var sections List
	for y := high; y >= low; y-- {
		sections = append(sections, l.Section(x, y, z, terrain))
	}
	if l >= Flat {
		return Compound{"DataVersion": int32(l), "xPos": int32(x), "zPos": int32(z), "Status": "minecraft:full", "sections": sections}
	}
	return Compound{"DataVersion": int32(l), "Level": Compound{"xPos": int32(x), "zPos": int32(z), "Status": "full", "Sections": sections}}
}
