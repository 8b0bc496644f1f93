package schematic

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/internal/nbt"
)

// Format is a kind of file that Write makes, named by its ending.
type Format string

// The formats.
const (
	Sponge    Format = ".schem" // Version 3.
	Litematic Format = ".litematic"
	Structure Format = ".nbt"
)

// FormatOf returns the format that a file's ending asks for.
func FormatOf(path string) (Format, error) {
	switch format := Format(strings.ToLower(filepath.Ext(path))); format {
	case Sponge, Litematic, Structure:
		return format, nil
	}
	return "", &Error{"bad-schematic", fmt.Sprintf("no schematic can be written as %.80q", filepath.Base(path)),
		"a name that ends in .schem, .litematic or .nbt", "use .schem for WorldEdit, .litematic for Litematica, or .nbt for a structure block"}
}

// encoder writes a schematic with the game's states, of which the first is air.
type encoder struct {
	nbt.Writer
	*Schematic
	states []minecraft.State
	ids    []uint64 // For each index of the schematic, its place in states.
}

// Write writes a schematic. A block that Minecraft lacks leaves as a substitute,
// and the result has the name of each by the name of the block. Nil leaves as air, except in a Structure.
func Write(w io.Writer, s *Schematic, format Format) (substitutes map[string]string, err error) {
	if format, err = FormatOf(string(format)); err != nil {
		return nil, err
	}
	if format == Structure && len(s.blocks) > maxStructureBlocks {
		return nil, &Error{"schematic-too-large", fmt.Sprintf("the box has %d blocks", len(s.blocks)),
			fmt.Sprintf("at most %d blocks in a structure", maxStructureBlocks), "write a .schem or a .litematic"}
	}
	e := &encoder{Schematic: s, states: []minecraft.State{{Name: "air"}}, ids: make([]uint64, len(s.palette))}
	substitutes = map[string]string{}
	ids := map[string]uint64{"air": 0}
	counts := s.Counts()
	for index, state := range s.palette {
		if counts[state] == 0 {
			continue
		}
		leaving, isSubstitute := minecraft.ForSchematic(state.Text)
		if isSubstitute {
			substitutes[state.Name()] = leaving.Name
		}
		if _, known := ids[leaving.String()]; !known {
			ids[leaving.String()], e.states = uint64(len(e.states)), append(e.states, leaving)
		}
		e.ids[index] = ids[leaving.String()]
	}
	map[Format]func(){Sponge: e.sponge, Litematic: e.litematic, Structure: e.structure}[format]()
	packer := gzip.NewWriter(w)
	_, err = packer.Write(e.Data)
	return substitutes, errors.Join(err, packer.Close())
}

func (e *encoder) palette(name string) {
	e.Compounds(name, len(e.states), func(id int) { e.states[id].WriteFields(&e.Writer) })
}
