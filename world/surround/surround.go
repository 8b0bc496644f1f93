// Package surround sets imported land in generated terrain or in an ocean. The
// save records only the choice; the rest follows from the edge of the land, so a
// later import moves the surroundings back by itself.
package surround

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

// Kind is what lies beyond imported land.
type Kind string

// The kinds.
const (
	None    Kind = "none"
	Ocean   Kind = "ocean"
	Natural Kind = "natural"
)

const (
	// version names the blend, and the generator beneath it. A released one gives the same blocks for ever.
	version, generatorVersion = 1, 1
	noteName                  = "surround"
)

// choice is what the save records.
type choice struct {
	Kind    Kind `json:"kind"`
	Version int  `json:"version"`
	// Seed outlasts a change of Kind, so that the same country comes back beneath the player's edits.
	Seed *int64 `json:"seed,omitempty"`
}

func (c choice) id() world.TerrainID {
	id := world.TerrainID{Name: "surround-" + string(c.Kind), Version: c.Version}
	if c.Kind == Natural && c.Seed != nil {
		id.Seed = *c.Seed
	}
	return id
}

// Error is the refusal of a kind.
type Error struct {
	Kind Kind `json:"kind"`
	// Dimension is set if the kind is sound, but not for this.
	Dimension string `json:"dimension,omitempty"`
}

func (e *Error) Error() string {
	if e.Dimension != "" {
		return fmt.Sprintf("%s cannot have surroundings, which are the overworld's", e.Dimension)
	}
	return fmt.Sprintf("there are no surroundings called %q", e.Kind)
}

// Problem explains the error to a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	if e.Dimension != "" {
		return "bad-surround", "none, for the Nether and the End", "leave out --surround", true
	}
	return "bad-surround", "none, ocean or natural", "try --surround natural", true
}

// Parse reads a kind as it is typed, and checks it against a dimension. Nothing gives the empty Kind.
func Parse(typed, dimension string) (Kind, error) {
	switch kind := Kind(strings.ToLower(strings.TrimSpace(typed))); {
	case kind == "" || kind == None:
		return kind, nil
	case kind != Ocean && kind != Natural:
		return "", &Error{Kind: Kind(typed)}
	case dimension == "the_nether" || dimension == "the_end":
		return "", &Error{Kind: kind, Dimension: dimension}
	default:
		return kind, nil
	}
}

func chosen(s *save.Save) (choice, error) {
	c := choice{Kind: None, Version: version}
	if !s.Info().Imported {
		return c, nil
	}
	_, err := s.Note(noteName, &c)
	return c, err
}

// KindOf returns the surroundings that a world has.
func KindOf(s *save.Save) (Kind, error) {
	c, err := chosen(s)
	return c.Kind, err
}

// Choose gives an imported world surroundings, from the next time that it is
// opened. The first Natural picks a seed to suit the land that the world then has.
func Choose(s *save.Save, kind Kind) error {
	c, err := chosen(s)
	if save.HasCode(err, save.CodeDamagedSave) { // Choosing again is how the record is mended.
		c = choice{Version: version}
	} else if err != nil || c.Kind == kind {
		return err
	}
	if c.Kind = kind; kind == Natural && c.Seed == nil {
		land, err := measureAll(s)
		if err != nil || len(land.tiles) == 0 {
			return err
		}
		c.Seed = new(gen.SeedAround(land.outline()))
	}
	data, _ := json.Marshal(c) // It holds only numbers and text.
	return s.Commit(&save.Batch{Notes: map[string]json.RawMessage{noteName: data}})
}

// Open returns a world's surroundings, or nil if it has none. It reads the edge of the land.
func Open(s *save.Save, noSIMD bool) (*Terrain, error) {
	c, err := chosen(s)
	if err != nil || c.Kind == None {
		return nil, err
	}
	if c.Version != version || c.Kind != Natural && c.Kind != Ocean {
		return nil, &terrain.UnknownError{Terrain: c.id()}
	}
	plain, err := gen.New(gen.Options{Seed: c.id().Seed, Version: generatorVersion, NoSIMD: noSIMD})
	if err != nil {
		return nil, err
	}
	land, err := measureAll(s)
	if err != nil {
		return nil, err
	}
	return newTerrain(c, plain, land), nil
}
