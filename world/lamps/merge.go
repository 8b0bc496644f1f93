package lamps

import (
	"math"
	"slices"

	"github.com/yonder/yonder/world"
)

// roomLevels is the number of levels whose cells are small enough for a room to show.
const roomLevels = 3

// strength is a light's brightest part, no longer as a root.
func strength(light [3]uint8) uint64 {
	root := uint64(max(light[0], light[1], light[2]))
	return root * root
}

// Moved returns a lamp as a chunk sees it whose origin is this many blocks before that of the lamp's own.
func Moved(l world.Lamp, by [3]int32) world.Lamp {
	for axis, d := range by {
		l.Min[axis], l.Max[axis], l.LitMin[axis], l.LitMax[axis] = l.Min[axis]+d, l.Max[axis]+d, l.LitMin[axis]+d, l.LitMax[axis]+d
	}
	return l
}

// Coarsen returns the lamps of a chunk of the given level, from those of its children in the order of
// ChunkKey.Child. Lamps in one cell become one, and rooms go dark once they are too small to show.
func Coarsen(children *[8][]world.Lamp, level int32) []world.Lamp {
	var all []world.Lamp
	for octant, child := range children {
		o, span := int32(octant), int32(world.ChunkSize)<<(level-1)
		for _, l := range child {
			if !l.Indoors || level < roomLevels {
				all = append(all, Moved(l, [3]int32{o & 1 * span, o >> 1 & 1 * span, o >> 2 * span}))
			}
		}
	}
	return Fit(merge(all, level), world.MaxLamps)
}

// Fit merges lamps in ever larger cubes until there are no more than most, which must be at least 64. It reorders them.
func Fit(lamps []world.Lamp, most int) []world.Lamp {
	for shift := int32(2); len(lamps) > most; shift++ {
		lamps = merge(lamps, shift)
	}
	return lamps
}

// merge joins the lamps in each cube of 2^shift blocks. It works in whole numbers, so the result does not depend on their order.
func merge(lamps []world.Lamp, shift int32) []world.Lamp {
	cube := func(l *world.Lamp) (at [4]int32) {
		for axis := range l.Min {
			at[axis] = (l.Min[axis] + l.Max[axis] - 1) >> 1 >> shift
		}
		if shift < roomLevels && l.Indoors {
			at[3] = 1
		}
		return at
	}
	slices.SortFunc(lamps, func(a, b world.Lamp) int {
		x, y := cube(&a), cube(&b)
		return slices.Compare(x[:], y[:])
	})
	merged := lamps[:0]
	for len(lamps) > 0 {
		count := 1
		for count < len(lamps) && cube(&lamps[count]) == cube(&lamps[0]) {
			count++
		}
		merged, lamps = append(merged, join(lamps[:count])), lamps[count:]
	}
	return slices.Clip(merged)
}

// join keeps the brightest lamp's strength, the mean colour, and the sum of the light.
func join(lamps []world.Lamp) world.Lamp {
	joined := lamps[0]
	if len(lamps) == 1 {
		return joined
	}
	var colour [3]uint64
	var peak, power, glow uint64
	for _, l := range lamps {
		extend(&joined.Min, &joined.Max, l.Min, l.Max)
		extend(&joined.LitMin, &joined.LitMax, l.LitMin, l.LitMax)
		joined.Window, joined.Indoors = joined.Window && l.Window, joined.Indoors && l.Indoors
		count := uint64(min(l.Count, 1<<24))
		for i, root := range l.Light {
			colour[i] += count * uint64(root) * uint64(root)
		}
		own := count * strength(l.Light)
		peak, power, glow = max(peak, strength(l.Light)), power+own, glow+own*uint64(l.Glow)
	}
	if power == 0 {
		return joined
	}
	for i, sum := range colour {
		joined.Light[i] = uint8(math.Round(math.Sqrt(float64(sum) / float64(slices.Max(colour[:])) * float64(peak))))
	}
	joined.Count, joined.Glow = uint32(min((power+peak/2)/peak, 1<<30)), uint8(glow/power)
	return joined
}

// FromAbove appends those lamps of the chunk above that stand low enough to light this one.
// That chunk may hold nothing else, and is then never drawn.
func FromAbove(lamps, above []world.Lamp, level int32) []world.Lamp {
	for _, l := range above {
		if l.Min[1] < max(int32(1)<<level, ReachBlocks/2) {
			lamps = append(lamps, Moved(l, [3]int32{0, world.ChunkSize << level, 0}))
		}
	}
	return lamps
}

// Ground returns the height of the coarse ground that a lamp stands on or is buried in, in
// blocks from the chunk's bottom. It looks two cells up and one down, and reports whether it found any.
func Ground(l *world.Lamp, key world.ChunkKey, at func(x, y, z int) world.Cell) (height int32, found bool) {
	cell := func(axis int) int {
		return int(min(max((l.Min[axis]+l.Max[axis]-1)>>1>>key.Level, -1), world.ChunkSize))
	}
	x, z, own := cell(0), cell(2), int(l.Min[1]>>key.Level)
	for y := max(own-1, -1); y <= min(own+2, world.ChunkSize); y++ {
		c, bottom := at(x, y, z), int32(y)<<key.Level
		if info := c.Info(); info.Shape == world.ShapeCube && !info.Liquid {
			height, found = bottom+int32(math.Ceil(c.Fill().HeightBlocks(int(key.Level), key.Origin().Y+bottom))), true
		} else if y >= own {
			break
		}
	}
	return height, found
}

// settle fits a lamp to a coarse chunk's cells, which may lie above or below the blocks that they stand for.
func settle(l *world.Lamp, key world.ChunkKey, chunk *world.Chunk) {
	const postBlocks = 5
	cell := key.CellBlocks()
	if ground, found := Ground(l, key, chunk.At); found && key.Level >= roomLevels {
		rise := ground - l.Min[1]
		if rise < -postBlocks {
			rise = max(rise+postBlocks, -cell/4)
		} else {
			rise = max(rise, 0)
		}
		*l = Moved(*l, [3]int32{0, rise, 0})
	}
	for axis := range l.Min {
		if l.Window {
			l.LitMin[axis], l.LitMax[axis] = l.LitMin[axis]-cell/2, l.LitMax[axis]+cell/2
		}
	}
	l.LitMin[1] -= cell / 2
}
