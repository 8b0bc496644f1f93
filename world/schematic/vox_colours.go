package schematic

import "math"

// dyes has about the mean colour of each dyed block, as 0xRRGGBB.
var dyes = []struct {
	name                       string
	concrete, wool, terracotta uint32
}{
	{"white", 0xcfd5d6, 0xeaeced, 0xd2b2a1}, {"light_gray", 0x7d7d73, 0x8e8e87, 0x876b62},
	{"gray", 0x373a3e, 0x3f4448, 0x3a2a24}, {"black", 0x080a0f, 0x15151a, 0x251710},
	{"brown", 0x603c20, 0x724829, 0x4d3324}, {"red", 0x8e2121, 0xa12723, 0x8f3d2f},
	{"orange", 0xe06101, 0xf17614, 0xa25426}, {"yellow", 0xf1af15, 0xf9c628, 0xba8523},
	{"lime", 0x5ea919, 0x70b91a, 0x687635}, {"green", 0x495b24, 0x556e1c, 0x4c532a},
	{"cyan", 0x157788, 0x158a91, 0x575b5b}, {"light_blue", 0x2489c7, 0x3aafd9, 0x716d8a},
	{"blue", 0x2d2f8f, 0x35399d, 0x4a3c5b}, {"purple", 0x64209c, 0x7a2aad, 0x764656},
	{"magenta", 0xa9309f, 0xbe45b4, 0x96586d}, {"pink", 0xd6658f, 0xee8dac, 0xa24e4f},
}

// undyed fills the pale gaps between the dyes.
var undyed = []struct {
	name   string
	colour uint32
}{{"smooth_sandstone", 0xe0d6aa}, {"clay", 0xa1a7b3}, {"packed_ice", 0x8eb4fa}, {"terracotta", 0x985e44}, {"snow_block", 0xf9fefe}}

// blockOfColour returns the block that is most like a colour of a MagicaVoxel material.
func blockOfColour(colour [3]uint8, material string) (name string) {
	nearest := math.MaxInt
	try := func(block string, hex uint32) {
		distance := 0
		for i, weight := range [...]int{3, 4, 2} { // The eye sees green best.
			difference := int(colour[i]) - int(hex>>(16-8*i)&255)
			distance += weight * difference * difference
		}
		if distance < nearest {
			name, nearest = block, distance
		}
	}
	if suffix, special := map[string]string{"_glass": "_stained_glass", "_emit": "_lamp"}[material]; special {
		for _, dye := range dyes {
			try(dye.name+suffix, dye.wool)
		}
		return name
	}
	for _, dye := range dyes {
		try(dye.name+"_concrete", dye.concrete)
		try(dye.name+"_wool", dye.wool)
		try(dye.name+"_terracotta", dye.terracotta)
	}
	for _, block := range undyed {
		try(block.name, block.colour)
	}
	return name
}

// defaultVoxColours is the palette of a file that has none: a cube of six steps
// without its black, and then ramps of red, green, blue and grey.
func defaultVoxColours() (colours [256][3]uint8) {
	for i := range 215 {
		colours[1+i] = [3]uint8{uint8(255 - i/36*51), uint8(255 - i/6%6*51), uint8(255 - i%6*51)}
	}
	for i, v := range [...]uint8{0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11} {
		colours[216+i], colours[226+i], colours[236+i], colours[246+i] = [3]uint8{v, 0, 0}, [3]uint8{0, v, 0}, [3]uint8{0, 0, v}, [3]uint8{v, v, v}
	}
	return colours
}
