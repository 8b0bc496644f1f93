package schematic

import (
	"encoding/binary"
	"maps"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/internal/nbt"
)

// region is one of a litematic's boxes. The file gives it by either corner, so its size there may be negative.
type region struct {
	compound
	low, size [3]int64
}

func (d *decoder) litematic(root compound) *Schematic {
	const firstOfMinecraft113 = 5
	if d.readVersion(root, "MinecraftDataVersion"); d.dataVersion == 0 && d.number(root, "Version") < firstOfMinecraft113 {
		d.dataVersion = 1
	}
	var regions []region
	var blocks int64
	low, high := [3]int64{math.MaxInt32, math.MaxInt32, math.MaxInt32}, [3]int64{math.MinInt32, math.MinInt32, math.MinInt32}
	byName := d.child(root, "Regions")
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		r := region{compound: d.compound(byName[name])}
		corner, extent := d.child(r.compound, "Position"), d.child(r.compound, "Size")
		for i, axis := range [...]string{"x", "y", "z"} {
			if r.low[i], r.size[i] = int64(int32(d.number(corner, axis))), int64(int32(d.number(extent, axis))); r.size[i] < 0 {
				r.low[i], r.size[i] = r.low[i]+r.size[i]+1, -r.size[i]
			}
		}
		if slices.Min(r.size[:]) > 0 {
			for i := range low {
				low[i], high[i] = min(low[i], r.low[i]), max(high[i], r.low[i]+r.size[i])
			}
			regions = append(regions, r)
		}
		d.entities, d.blockEntities = d.entities+d.length(r.compound, "Entities"), d.blockEntities+d.length(r.compound, "TileEntities")
	}
	s := d.newSchematic(max(high[0]-low[0], 0), max(high[1]-low[1], 0), max(high[2]-low[2], 0))
	for _, r := range regions {
		if blocks += r.size[0] * r.size[1] * r.size[2]; blocks > 2*MaxBlocks {
			d.fail(tooLarge("its regions overlap too much", "regions that together hold at most twice the limit of blocks"))
		}
		d.region(s, r, world.Pos{X: int32(r.low[0] - low[0]), Y: int32(r.low[1] - low[1]), Z: int32(r.low[2] - low[2])})
	}
	return s
}

// litematicBits is the width of an index. They are packed from the low bit, and straddle longs.
func litematicBits(states int) int { return max(2, bits.Len(uint(states-1))) }

func (d *decoder) region(s *Schematic, r region, at world.Pos) {
	var indices []uint16
	d.read(r.compound, "BlockStatePalette", func(list *nbt.Reader, tag nbt.Tag) { indices = d.palette(s, list, tag) })
	packed, width := d.array(r.compound, "BlockStates", nbt.LongArray), litematicBits(max(len(indices), 1))
	if d.err == nil && int64(len(packed)) < (r.size[0]*r.size[1]*r.size[2]*int64(width)+63)/64*8 {
		d.fail(damaged("a region has fewer blocks than its box holds"))
	}
	if d.err != nil {
		return
	}
	air := d.index(s, "air")
	for i, p := range places(world.Pos{X: int32(r.size[0]), Y: int32(r.size[1]), Z: int32(r.size[2])}) {
		long, shift := i*width/64*8, i*width%64
		id := binary.BigEndian.Uint64(packed[long:]) >> shift
		if shift+width > 64 {
			id |= binary.BigEndian.Uint64(packed[long+8:]) << (64 - shift)
		}
		if id &= 1<<width - 1; id >= uint64(len(indices)) {
			d.fail(damaged("a region has a block that is not in its palette"))
			return
		}
		// Where regions overlap, the air of one does not cut into another.
		if block := &s.blocks[s.offset(at.Add(p))]; *block == 0 || indices[id] != air && indices[id] != 0 {
			*block = indices[id]
		}
	}
}

func (e *encoder) litematic() {
	const version, name = 7, "Yonder"
	triple := func(name string, p world.Pos) {
		e.Compound(name, func() {
			e.Number(nbt.Int, "x", int64(p.X))
			e.Number(nbt.Int, "y", int64(p.Y))
			e.Number(nbt.Int, "z", int64(p.Z))
		})
	}
	width, solid := litematicBits(len(e.states)), int64(0)
	packed := make([]uint64, (len(e.blocks)*width+63)/64)
	for i, index := range e.blocks {
		id, long, shift := e.ids[index], i*width/64, i*width%64
		if packed[long] |= id << shift; shift+width > 64 {
			packed[long+1] |= id >> (64 - shift)
		}
		solid += int64(min(id, 1))
	}
	e.Compound("", func() {
		e.Number(nbt.Int, "Version", version)
		e.Number(nbt.Int, "SubVersion", 1)
		e.Number(nbt.Int, "MinecraftDataVersion", minecraft.DataVersion)
		e.Compound("Metadata", func() {
			e.Text("Name", name)
			e.Text("Author", "")
			e.Text("Description", "")
			e.Number(nbt.Int, "RegionCount", 1)
			e.Number(nbt.Int, "TotalVolume", int64(len(e.blocks)))
			e.Number(nbt.Int, "TotalBlocks", solid)
			e.Number(nbt.Long, "TimeCreated", time.Now().UnixMilli())
			e.Number(nbt.Long, "TimeModified", time.Now().UnixMilli())
			triple("EnclosingSize", e.size)
		})
		e.Compound("Regions", func() {
			e.Compound(name, func() {
				triple("Position", world.Pos{})
				triple("Size", e.size)
				e.palette("BlockStatePalette")
				e.Longs("BlockStates", packed)
				for _, list := range [...]string{"Entities", "TileEntities", "PendingBlockTicks", "PendingFluidTicks"} {
					e.Compounds(list, 0, nil)
				}
			})
		})
	})
}
