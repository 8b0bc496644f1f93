package anvil

import (
	"bytes"
	"encoding/binary"
	"path"
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil/internal/nbt"
)

// readLevel takes nothing from a faulty level.dat, as the file is optional.
func (s *Source) readLevel() {
	packed, err := readLimited(s.files, path.Join(s.saveDir, "level.dat"), new(bytes.Buffer))
	if err != nil {
		return
	}
	plain, err := new(inflater).inflate(compressionGzip, packed)
	if err != nil {
		return
	}
	level, r := levelFields{dimension: Overworld}, nbt.Open(plain)
	if level.read(&r, ""); r.Err() != nil {
		return
	}
	if s.Seed = level.seed; level.found && level.pos.Valid() && level.dimension == s.Dimension {
		s.Spawn = &level.pos
	}
}

type levelFields struct {
	pos       world.Pos
	dimension string
	found     bool
	seed      *int64
}

// read knows both places of each field: the seed moved in 1.16, and the spawn in 1.21.9.
func (f *levelFields) read(r *nbt.Reader, parent string) {
	for tag, name := r.Field(); tag != nbt.End; tag, name = r.Field() {
		switch field := parent + "/" + string(name); field {
		case "/Data", "/Data/spawn", "/Data/WorldGenSettings":
			if r.Enter(tag) {
				f.read(r, field)
			}
		case "/Data/RandomSeed", "/Data/WorldGenSettings/seed":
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
		default:
			r.Skip(tag)
		}
	}
}
