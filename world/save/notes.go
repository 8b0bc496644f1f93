package save

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/yonder/yonder/world"
)

// A note is a small named record, in JSON.
const (
	originNote = "origin"
	playerNote = "player"
	spawnNote  = "spawn"
	// callersNote keeps the names in Batch.Notes apart from these.
	callersNote = "note "
)

// origin is what a world was made from. It never changes.
type origin struct {
	ID               string `json:"id"`
	Seed             int64  `json:"seed"`
	GeneratorVersion int    `json:"generator_version"`
	Dimension        string `json:"dimension,omitempty"`
	MinecraftSeed    *int64 `json:"minecraft_seed,omitempty"`
	// Terrain is nil for the natural one, which Seed and GeneratorVersion describe.
	Terrain *world.TerrainID `json:"terrain,omitempty"`
}

func originOf(opts Options) origin {
	o := origin{ID: rand.Text(), Dimension: opts.Dimension, MinecraftSeed: opts.MinecraftSeed}
	switch {
	case opts.Dimension != "":
	case opts.Terrain.Name != "" && opts.Terrain.Name != world.NaturalTerrain:
		o.Terrain, o.Seed = &opts.Terrain, opts.Terrain.Seed
	default:
		o.Seed, o.GeneratorVersion = cmp.Or(opts.Terrain.Seed, opts.DefaultSeed), cmp.Or(opts.Terrain.Version, opts.GeneratorVersion, 1)
		if opts.Seed != nil {
			o.Seed = *opts.Seed
		}
	}
	return o
}

// Info describes a world.
type Info struct {
	// Name is the folder's, and Dir its absolute path.
	Name, Dir string
	// ID tells worlds apart. A backup has its original's.
	ID            string
	FormatVersion int
	// Seed and GeneratorVersion give the terrain, unless it is Imported.
	Seed             int64
	GeneratorVersion int
	// Terrain is what lies beneath the edits. It is zero for an imported world.
	Terrain world.TerrainID
	// Imported is set for land from one Dimension of a Minecraft world.
	Imported  bool
	Dimension string
	// Spawn is where an imported world starts; nil for a generated one.
	Spawn *Spawn
	// Played is when the save was last written.
	Played time.Time

	minecraftSeed *int64
}

// Spawn is a place to stand, and a fine view.
type Spawn struct {
	Feet, Eye, Look world.Pos
	// Own is set if the Minecraft world named the place.
	Own bool
}

// Player is what play resumes from.
type Player struct {
	Feet       world.Point
	Yaw, Pitch float64
	Flying     bool
	// DayFraction is the time of day, from 0 at midnight to 1.
	DayFraction float64
	// Hotbar holds block states, and Slot is the one in hand.
	Hotbar []string
	Slot   int
}

// Info describes the world as it was when it was opened.
func (s *Save) Info() Info { return s.info }

// Player returns the saved player. It reports false if there is none or it is
// damaged, which Check reports: play then starts from the spawn.
func (s *Save) Player() (Player, bool) {
	var player Player
	found, err := s.note(playerNote, &player)
	return player, found && err == nil
}

// Note reads into value what Batch.Notes stored under a name.
func (s *Save) Note(name string, value any) (found bool, err error) {
	return s.note(callersNote+name, value)
}

func (s *Save) loadInfo() error {
	var o origin
	found, err := s.note(originNote, &o)
	if err != nil {
		return err
	}
	if !found {
		return damagedSave(s.info.Dir, "it does not say what it was made from")
	}
	i := &s.info
	i.ID, i.Seed, i.GeneratorVersion, i.Dimension, i.Imported = o.ID, o.Seed, o.GeneratorVersion, o.Dimension, o.Dimension != ""
	i.minecraftSeed = o.MinecraftSeed
	if o.Terrain != nil {
		i.Terrain = *o.Terrain
	} else if !i.Imported {
		// A save that names no version was made by the first, and must not follow the latest.
		i.GeneratorVersion = max(o.GeneratorVersion, 1)
		i.Terrain = world.TerrainID{Name: world.NaturalTerrain, Version: i.GeneratorVersion, Seed: i.Seed}
	}
	if i.Imported {
		i.Spawn = new(Spawn)
		if found, err := s.note(spawnNote, i.Spawn); !found || err != nil { // A world plays without it.
			above := world.Pos{Y: 256}
			*i.Spawn = Spawn{Feet: above, Eye: above, Look: world.Pos{X: 256, Y: world.SeaLevel}}
		}
	}
	for _, name := range []string{databaseName, logName} {
		if stat, err := os.Stat(s.path(name)); err == nil && stat.Size() > 0 && stat.ModTime().After(i.Played) {
			i.Played = stat.ModTime()
		}
	}
	return nil
}

func (i *Info) agreeWith(opts Options) error {
	mismatch := func(cause, expected, hint string) error {
		return &Error{Code: CodeMismatch, Dir: i.Dir, Cause: cause, Expected: expected, Hint: hint}
	}
	switch {
	case opts.Dimension != "" && !i.Imported:
		return mismatch("the world has generated terrain, which an import cannot join",
			"a new folder, or a world made by an earlier import", "import into a new folder")
	case opts.Dimension != "" && opts.Dimension != i.Dimension:
		return mismatch(fmt.Sprintf("the world holds the dimension %s, not %s", i.Dimension, opts.Dimension),
			"one dimension to a world", "import into a new folder")
	case opts.MinecraftSeed != nil && i.minecraftSeed != nil && *opts.MinecraftSeed != *i.minecraftSeed:
		return mismatch("the world was imported from a Minecraft world with another seed",
			"the same source as before", "import into a new folder; to join the two, import a copy of the region folder alone")
	case opts.Terrain.Name != "" && opts.Dimension == "" && i.Imported:
		return mismatch("the world was imported, and its terrain cannot be chosen", "no terrain", "leave out --terrain")
	case opts.Terrain.Name != "" && !i.Imported && opts.Terrain.Name != i.Terrain.Name:
		return mismatch(fmt.Sprintf("the world has the terrain %q, not %q", i.Terrain.Name, opts.Terrain.Name),
			fmt.Sprintf("the terrain %q", i.Terrain.Name), "leave out --terrain, or name a new folder")
	case opts.Seed != nil && i.Imported:
		return mismatch("the world was imported, and has no seed", "no seed", "leave out --seed")
	case opts.Seed != nil && *opts.Seed != i.Seed && (i.Terrain.Name == world.NaturalTerrain || i.Seed != 0): // Some terrains have no seed.
		return mismatch(fmt.Sprintf("the world has seed %d, not %d", i.Seed, *opts.Seed),
			fmt.Sprintf("seed %d", i.Seed), "leave out --seed, or name a new folder")
	case opts.GeneratorVersion != 0 && i.GeneratorVersion > opts.GeneratorVersion:
		return &Error{Code: CodeNewerVersion, Dir: i.Dir,
			Cause:    fmt.Sprintf("the terrain has generator version %d, from a newer Yonder", i.GeneratorVersion),
			Expected: fmt.Sprintf("generator version %d or lower", opts.GeneratorVersion), Hint: "update Yonder"}
	}
	return nil
}

// note takes whichever of the two copies is sound.
func (s *Save) note(name string, value any) (found bool, err error) {
	var data []byte
	var differ bool
	err = s.eachOfBoth("notes", `SELECT data, checksum FROM %s WHERE name=?1`, []any{name}, func(r row) {
		if found = true; s.noteIsSound(name, r.bytes(0), r[1]) {
			data, differ = r.bytes(0), differ || data != nil && !bytes.Equal(data, r.bytes(0))
		}
	})
	if err != nil || !found {
		return false, err
	}
	if differ || json.Unmarshal(data, value) != nil {
		return false, damagedSave(s.info.Dir, fmt.Sprintf("the record %q fails its checksum", name))
	}
	return true, nil
}

func noteChecksum(name string, data []byte) int64 {
	return checksum(data, int32(checksum([]byte(name))))
}

// noteIsSound takes either checksum in format 1, as another program may migrate the save while this one reads it.
func (s *Save) noteIsSound(name string, data []byte, sum any) bool {
	return data != nil && (sum == noteChecksum(name, data) || s.info.FormatVersion == 1 && sum == checksum(data))
}

// Tile records which Minecraft chunks one square of the land was imported from.
type Tile struct {
	X, Z int32
	// Fingerprints is the importer's own record of each chunk.
	Fingerprints []byte
}

func tileNote(x, z int32) string { return fmt.Sprintf("tile %d %d", x, z) }

// Tile returns what was imported into a square. It has no fingerprints if
// nothing was, or if the record is damaged, so that it is imported again.
func (s *Save) Tile(x, z int32) (Tile, error) {
	tile := Tile{X: x, Z: z}
	if _, err := s.note(tileNote(x, z), &tile.Fingerprints); err != nil && !HasCode(err, CodeDamagedSave) {
		return tile, err
	}
	return tile, nil
}
