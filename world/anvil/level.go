package anvil

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/nbt"
)

// From 26.1 the seed has a file of its own. Some servers keep one for each dimension.
const settingsName = "data/minecraft/world_gen_settings.dat"

// readLevel reads what the save says of itself, none of which is needed.
func (s *Source) readLevel() {
	level, found := s.readFields(s.saveDir, levelName)
	if !found { // The game falls back on this too.
		level, _ = s.readFields(s.saveDir, levelName+"_old")
	}
	for _, dir := range []string{s.saveDir, path.Dir(s.regionDir), path.Join(s.saveDir, "dimensions/minecraft/overworld")} {
		if level.seed == nil {
			settings, _ := s.readFields(dir, settingsName)
			level.seed = settings.seed
		}
	}
	if s.Seed, s.modBlocks = level.seed, level.modBlocks; level.found && level.pos.Valid() && level.dimension == s.Dimension {
		s.Spawn = &level.pos
	}
}

// readFields takes nothing from a faulty file, and names it as skipped.
func (s *Source) readFields(dir, name string) (fields levelFields, found bool) {
	fields.dimension = Overworld
	data, err := readLimited(s.files, path.Join(dir, name), new(bytes.Buffer))
	if err == nil {
		data, err = new(inflater).inflate(compressionGzip, data)
	}
	if err == nil {
		r := nbt.Open(data)
		fields.read(&r, "")
		err = r.Err()
	}
	if err == nil {
		return fields, true
	}
	if skipped := (SkippedFile{name, causeOf(err).Error()}); !errors.Is(err, fs.ErrNotExist) && !slices.Contains(s.Skipped, skipped) {
		s.Skipped = append(s.Skipped, skipped)
	}
	return levelFields{}, false
}

type levelFields struct {
	pos       world.Pos
	dimension string
	found     bool
	seed      *int64
	modBlocks modBlocks
}

// read knows every place of each field: the seed moved in 1.16 and 26.1, and the spawn in 1.21.9.
func (f *levelFields) read(r *nbt.Reader, parent string) {
	for tag, name := r.Field(); tag != nbt.End; tag, name = r.Field() {
		switch field := parent + "/" + string(name); field {
		case "/Data", "/Data/spawn", "/Data/WorldGenSettings", "/data",
			"/FML", "/FML/Registries", "/FML/Registries/minecraft:blocks", "/FML/Registries/fml:blocks":
			if r.Enter(tag) {
				f.read(r, field)
			}
		case "/Data/RandomSeed", "/Data/WorldGenSettings/seed", "/data/seed":
			f.seed = new(r.Integer(tag))
		case "/Data/SpawnX":
			f.pos.X, f.found = int32(r.Integer(tag)), true
		case "/Data/SpawnY":
			f.pos.Y = int32(r.Integer(tag))
		case "/Data/SpawnZ":
			f.pos.Z = int32(r.Integer(tag))
		case "/Data/spawn/pos":
			_, err := binary.Decode(r.Array(tag, nbt.IntArray), binary.BigEndian, &f.pos)
			f.found = err == nil
		case "/Data/spawn/dimension":
			f.dimension = strings.TrimPrefix(string(r.Text(tag)), "minecraft:")
		case "/FML/Registries/minecraft:blocks/ids", "/FML/Registries/fml:blocks/ids":
			f.modBlocks.read(r, tag, "")
		case "/FML/ItemData": // In 1.7 blocks and items share a list, and a first byte tells them apart.
			f.modBlocks.read(r, tag, "\x01")
		default:
			r.Skip(tag)
		}
	}
}
