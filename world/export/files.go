package export

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/internal/nbt"
)

const (
	regionShift = 5
	sectorBytes = 4096
	mostSectors = 255
	// A chunk's data starts with how it is packed, and whether it is too large and so in a file of its own.
	packedByZlib, inOwnFile = 2, 128
)

func writeRegion(dir string, x, z int32, chunks []packedChunk) error {
	const mask = 1<<regionShift - 1
	file, now := make([]byte, 2*sectorBytes), uint32(time.Now().Unix())
	for _, c := range chunks {
		start, kind := len(file), byte(packedByZlib)
		if len(c.data)+5 > mostSectors*sectorBytes {
			if err := writeNew(filepath.Join(dir, fmt.Sprintf("c.%d.%d.mcc", c.x, c.z)), c.data); err != nil {
				return err
			}
			c.data, kind = nil, kind+inOwnFile
		}
		file = append(append(binary.BigEndian.AppendUint32(file, uint32(len(c.data)+1)), kind), c.data...)
		file = append(file, make([]byte, -len(file)&(sectorBytes-1))...)
		slot := 4 * (c.z&mask<<regionShift | c.x&mask)
		binary.BigEndian.PutUint32(file[slot:], uint32(start/sectorBytes<<8|(len(file)-start)/sectorBytes))
		binary.BigEndian.PutUint32(file[sectorBytes+slot:], now)
	}
	return writeNew(filepath.Join(dir, fmt.Sprintf("r.%d.%d.mca", x, z)), file)
}

// level returns level.dat for a creative world with nothing beyond the box.
func (e *exporter) level(name string) []byte {
	const anvilFormat, creative, morning = 19133, 1, 1000
	name = strings.Map(func(r rune) rune { return min(r, '\uFFFD') }, name) // Java writes the higher planes its own way.
	w := new(nbt.Writer)
	w.Compound("", func() {
		w.Compound("Data", func() {
			w.Number(nbt.Int, "DataVersion", minecraft.DataVersion)
			w.Number(nbt.Int, "version", anvilFormat)
			w.Compound("Version", func() {
				w.Number(nbt.Int, "Id", minecraft.DataVersion)
				w.Text("Name", minecraft.Release)
				w.Text("Series", "main")
				w.Number(nbt.Byte, "Snapshot", 0)
			})
			w.Text("LevelName", name)
			w.Number(nbt.Int, "GameType", creative)
			w.Number(nbt.Byte, "allowCommands", 1)
			w.Number(nbt.Byte, "Difficulty", 0)
			w.Number(nbt.Byte, "initialized", 1)
			w.Number(nbt.Long, "LastPlayed", time.Now().UnixMilli())
			w.Number(nbt.Long, "Time", 0)
			w.Number(nbt.Long, "DayTime", morning)
			w.Compound("spawn", func() {
				w.Text("dimension", "minecraft:overworld")
				w.Ints(nbt.IntArray, "pos", e.spawn.X, e.spawn.Y, e.spawn.Z)
				w.Number(nbt.Float, "yaw", 0)
				w.Number(nbt.Float, "pitch", 0)
			})
			w.Compound("DataPacks", func() {
				w.Texts("Enabled", "vanilla")
				w.Texts("Disabled")
			})
			w.Compound("WorldGenSettings", func() { e.writeGenerators(w) })
		})
	})
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(w.Data) // Writing to memory cannot fail.
	_ = packer.Close()
	return packed.Bytes()
}

func (e *exporter) writeGenerators(w *nbt.Writer) {
	dimension := func(name, generator string, fill func()) {
		w.Compound(name, func() {
			w.Text("type", name)
			w.Compound("generator", func() {
				w.Text("type", generator)
				fill()
			})
		})
	}
	w.Number(nbt.Long, "seed", e.Seed)
	w.Number(nbt.Byte, "generate_features", 0)
	w.Number(nbt.Byte, "bonus_chest", 0)
	w.Compound("dimensions", func() {
		dimension("minecraft:overworld", "minecraft:flat", func() {
			w.Compound("settings", func() {
				w.Text("biome", "minecraft:the_void")
				w.Number(nbt.Byte, "features", 0)
				w.Number(nbt.Byte, "lakes", 0)
				w.Texts("structure_overrides")
				w.Compounds("layers", 1, func(int) {
					w.Text("block", "minecraft:air")
					w.Number(nbt.Int, "height", 1)
				})
			})
		})
		dimension("minecraft:the_nether", "minecraft:noise", func() {
			w.Text("settings", "minecraft:nether")
			w.Compound("biome_source", func() {
				w.Text("type", "minecraft:multi_noise")
				w.Text("preset", "minecraft:nether")
			})
		})
		dimension("minecraft:the_end", "minecraft:noise", func() {
			w.Text("settings", "minecraft:end")
			w.Compound("biome_source", func() { w.Text("type", "minecraft:the_end") })
		})
	})
}
