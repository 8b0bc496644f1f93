package export

import (
	"bytes"
	"context"
	"math/bits"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/internal/nbt"
	"github.com/yonder/yonder/world/save"
)

const (
	sectionShift = 4
	sectionSide  = 1 << sectionShift
	side         = world.ChunkSize
)

// gameState is a state as the game has it.
type gameState struct {
	minecraft.State
	text         string
	isSubstitute bool
	// entity names the block entity without which the game draws nothing, if there is one.
	entity string
}

var air = &gameState{State: minecraft.State{Name: "air"}, text: "air"}

// drawnByEntity gives a block's entity by the end of its name. The first that fits counts.
var drawnByEntity = [][2]string{
	{"piston_head", ""}, {"ender_chest", "ender_chest"}, {"trapped_chest", "trapped_chest"}, {"chest", "chest"}, {"_bed", "bed"},
	{"hanging_sign", "hanging_sign"}, {"_sign", "sign"}, {"_banner", "banner"}, {"_skull", "skull"}, {"_head", "skull"},
	{"shulker_box", "shulker_box"}, {"golem_statue", "copper_golem_statue"}, {"bell", "bell"}, {"decorated_pot", "decorated_pot"},
	{"conduit", "conduit"}, {"enchanting_table", "enchanting_table"}, {"end_portal", "end_portal"}, {"end_gateway", "end_gateway"},
}

func (e *exporter) gameStateOf(state *save.State) *gameState {
	if state == nil {
		return air
	}
	if known, ok := e.leaving.Load(state); ok {
		return known.(*gameState)
	}
	g := new(gameState)
	g.State, g.isSubstitute = minecraft.ForWorld(state.Text)
	g.text = g.String()
	if at := slices.IndexFunc(drawnByEntity, func(pair [2]string) bool { return strings.HasSuffix(g.Name, pair[0]) }); at >= 0 {
		g.entity = drawnByEntity[at][1]
	}
	e.leaving.Store(state, g)
	return g
}

// column holds one column of the source's chunks, which is four of the game's. It belongs to one goroutine.
type column struct {
	*exporter
	key     world.ChunkKey
	palette []*gameState // The first is air.
	indices map[string]uint16
	// blocks is by z, x and the height above lowestY.
	blocks      [side][side][gameHeight]uint16
	biomes      [side / biomeSide][side / biomeSide]string
	substitutes map[string]string

	writer nbt.Writer
	packer *zlib.Writer
}

func newColumn(e *exporter) *column {
	return &column{exporter: e, indices: map[string]uint16{}, substitutes: map[string]string{}, packer: zlib.NewWriter(nil)}
}

func (c *column) index(state *save.State) uint16 {
	g := c.gameStateOf(state)
	if g.isSubstitute {
		c.substitutes[state.Name()] = g.Name
	}
	index, known := c.indices[g.text]
	if !known {
		index, c.palette = uint16(len(c.palette)), append(c.palette, g)
		c.indices[g.text] = index
	}
	return index
}

func (c *column) read(ctx context.Context, key world.ChunkKey) error {
	c.key, c.palette, c.blocks = key, c.palette[:0], [side][side][gameHeight]uint16{}
	clear(c.indices)
	c.index(nil)
	for key.Y = c.low.Y >> world.ChunkShift; key.Y <= c.high.Y>>world.ChunkShift; key.Y++ {
		grid, err := c.source.ReadBlocks(ctx, key)
		if err != nil {
			return err
		}
		indices := make([]uint16, len(grid.Palette))
		c.eachRun(key, grid, c.low.Y, c.high.Y, func(x, z int, low, high int32, entry uint16) {
			if indices[entry] == 0 {
				indices[entry] = c.index(grid.Palette[entry].State)
			}
			run := c.blocks[z][x][low+c.ShiftY-lowestY : high+c.ShiftY-lowestY+1]
			for i := range run {
				run[i] = indices[entry]
			}
		})
	}
	// The player starts on top of the middle of the box.
	if middle := (world.Pos{X: (c.low.X + c.high.X) >> 1, Z: (c.low.Z + c.high.Z) >> 1}); middle.Chunk(0) == c.key {
		x, _, z := middle.Cell(0)
		c.spawn = world.Pos{X: middle.X, Y: int32(c.top(x, z)) + lowestY + 1, Z: middle.Z}
	}
	return c.chooseBiomes(ctx)
}

// top returns the height above lowestY of the highest block, or -1.
func (c *column) top(x, z int) int {
	height := gameHeight - 1
	for height >= 0 && c.blocks[z][x][height] == 0 {
		height--
	}
	return height
}

// packedChunk is one of the game's chunks, in zlib's form.
type packedChunk struct {
	x, z int32
	data []byte
}

func (c *column) chunks() (chunks []packedChunk) {
	o := c.key.Origin()
	for z := max(o.Z, c.low.Z) >> sectionShift; z <= min(o.Z+side-1, c.high.Z)>>sectionShift; z++ {
		for x := max(o.X, c.low.X) >> sectionShift; x <= min(o.X+side-1, c.high.X)>>sectionShift; x++ {
			c.writeChunk(x, z)
			var packed bytes.Buffer
			c.packer.Reset(&packed)
			_, _ = c.packer.Write(c.writer.Data) // Writing to memory cannot fail.
			_ = c.packer.Close()
			chunks = append(chunks, packedChunk{x, z, packed.Bytes()})
		}
	}
	return chunks
}

type blockEntity struct {
	world.Pos
	name string
}

// writeChunk leaves out light and heightmaps, which the game works out for a chunk that lacks them.
func (c *column) writeChunk(x, z int32) {
	w := &c.writer
	w.Data = w.Data[:0]
	w.Compound("", func() {
		w.Number(nbt.Int, "DataVersion", minecraft.DataVersion)
		w.Number(nbt.Int, "xPos", int64(x))
		w.Number(nbt.Int, "yPos", lowestY>>sectionShift)
		w.Number(nbt.Int, "zPos", int64(z))
		w.Text("Status", "minecraft:full")
		w.Number(nbt.Long, "LastUpdate", 0)
		w.Number(nbt.Long, "InhabitedTime", 0)
		w.Number(nbt.Byte, "isLightOn", 0)
		var entities []blockEntity
		w.Compounds("sections", gameHeight/sectionSide, func(i int) {
			corner := world.Pos{X: x << sectionShift, Y: int32(lowestY + i*sectionSide), Z: z << sectionShift}
			w.Number(nbt.Byte, "Y", int64(corner.Y>>sectionShift))
			w.Compound("block_states", func() { entities = c.writeBlocks(corner, entities) })
			w.Compound("biomes", func() { c.writeBiomes(corner) })
		})
		w.Compounds("block_entities", len(entities), func(i int) {
			w.Text("id", "minecraft:"+entities[i].name)
			w.Number(nbt.Int, "x", int64(entities[i].X))
			w.Number(nbt.Int, "y", int64(entities[i].Y))
			w.Number(nbt.Int, "z", int64(entities[i].Z))
		})
		w.Compound("Heightmaps", func() {})
		w.Compound("structures", func() {})
	})
}

func (c *column) writeBlocks(corner world.Pos, entities []blockEntity) []blockEntity {
	var cells [sectionSide * sectionSide * sectionSide]uint16
	var palette []*gameState
	places := make([]uint16, len(c.palette)) // One more than each state's place in palette.
	x0, _, z0 := corner.Cell(0)
	for z := range sectionSide {
		for x := range sectionSide {
			for y, index := range c.blocks[z0+z][x0+x][corner.Y-lowestY:][:sectionSide] {
				state := c.palette[index]
				if places[index] == 0 {
					palette = append(palette, state)
					places[index] = uint16(len(palette))
				}
				if cells[(y*sectionSide+z)*sectionSide+x] = places[index] - 1; state.entity != "" {
					entities = append(entities, blockEntity{corner.Add(world.Pos{X: int32(x), Y: int32(y), Z: int32(z)}), state.entity})
				}
			}
		}
	}
	c.writer.Compounds("palette", len(palette), func(i int) { palette[i].WriteFields(&c.writer) })
	const leastBits = 4
	c.writeIndices(cells[:], len(palette), leastBits)
	return entities
}

// writeIndices packs from the low bit, and lets no index straddle two longs. A palette of one needs none.
func (c *column) writeIndices(cells []uint16, paletteLength, leastBits int) {
	if paletteLength == 1 {
		return
	}
	width := max(leastBits, bits.Len(uint(paletteLength-1)))
	longs := make([]uint64, 0, len(cells)/(64/width)+1)
	for some := range slices.Chunk(cells, 64/width) {
		long := uint64(0)
		for i, index := range some {
			long |= uint64(index) << (i * width)
		}
		longs = append(longs, long)
	}
	c.writer.Longs("data", longs)
}
