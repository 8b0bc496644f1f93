package world

import (
	"strings"
)

// Shape is the kind of geometry that draws a block.
type Shape uint8

// The shapes.
const (
	ShapeNone  Shape = iota // Nothing is drawn.
	ShapeCube               // A cube, as high as its cell's Fill.
	ShapeCross              // The two diagonal planes of a plant.
	ShapeBoxes              // The parts listed in BlockInfo.Boxes.
)

// Motion is the way that a block's picture moves.
type Motion uint8

// The motions.
const (
	Still   Motion = iota
	Sway           // A plant bends in the wind.
	Rustle         // Leaves stir.
	Flicker        // Flames.
	Flow           // Lava, and running water.
	Swirl          // A portal.
)

var motionNames = []string{"still", "sway", "rustle", "flicker", "flow", "swirl"}

// RGB is a colour or a light in linear units, where 1 is white or a torch-bright lamp.
type RGB [3]float32

// BlockInfo describes one look of a block. It is shared: do not change it.
type BlockInfo struct {
	Layer Layer
	Shape Shape
	// Occludes is set for a cube that cannot be seen through, as high as its cell's Fill.
	Occludes bool
	// Solid blocks stop the player: a cube up to its Fill, and otherwise by its Boxes.
	Solid bool
	// Liquid blocks can be swum in.
	Liquid bool
	// Replaceable blocks give way to one that is placed in their cell.
	Replaceable bool
	// Flooded blocks always stand in water, as kelp does.
	Flooded bool
	// Fill is the height of the block at level 0: half for a slab, an eighth for thin snow.
	Fill Fill
	// Tinted names the colours that the cell's Tint picks from.
	Tinted TintClass
	// Far is the full cube that stands for the block in a coarse cell, or Air
	// for something too slight to be seen from there.
	Far Block
	// Boxes lists the parts of a ShapeBoxes block. A box may have no thickness.
	Boxes []BoxID
	// Emission is the light that the block gives off.
	Emission RGB
	// Roughness and Metal describe the surface, each from 0 to 1.
	Roughness, Metal float32
	// Textures names each side's picture, as in a Minecraft resource pack. A
	// name that ends in TurnedSuffix is that picture after a quarter turn
	// clockwise, once for each time that the suffix is repeated.
	Textures [SideCount]string

	// Model, if the look has one, is drawn in place of its Boxes, which it still collides by.
	Model []ModelFace
	// Pictures names the textures of the Model's faces.
	Pictures []string
	// Translucent blocks are blended over what lies behind them. They are in the
	// Cutout layer, and pass the share of each colour of light that Filter gives.
	Translucent bool
	Filter      RGB
	// Cloudy blocks, like ice, are translucent near by and opaque from afar.
	Cloudy bool
	Motion Motion

	name, state string
	cell        Cell
}

// TurnedSuffix marks a texture that lies on its side, like a fallen log's bark.
const TurnedSuffix = "@turned"

// Info describes the block. A value beyond the table is described as air.
func (b Block) Info() *BlockInfo {
	if info := blockTable.looks[b].Load(); info != nil {
		return info
	}
	return &noBlock
}

var noBlock BlockInfo

// Variants returns the other looks that share a row. Do not change it.
func (b Block) Variants() []Block {
	if list := blockTable.variants[b&(MaxBlocks-1)].Load(); list != nil && b < MaxBlocks {
		return *list
	}
	return nil
}

// variant returns a row's variant by its number from 1, or the row if it has no such.
func (b Block) variant(number int) Block {
	if list := b.Variants(); uint(number-1) < uint(len(list)) {
		return list[number-1]
	}
	return b
}

// Name returns the block's name without a state. Only a registered block's has a namespace.
func (b Block) Name() string { return b.Info().name }

// State returns the name with the properties that pick this look, such as
// "oak_log[axis=x]". CellForState turns it back into the same block.
func (b Block) State() string { return b.Name() + b.Info().state }

func (b Block) String() string { return b.State() }

// Cell returns the level-0 cell that holds b, with its own fill and flooding.
func (b Block) Cell() Cell { return b.Info().cell }

// BlockCount returns the number of rows in the block table.
func BlockCount() int { return blockTable.rowCount }

// LookCount returns the number of looks: every Block below it is one. It grows as blocks are registered.
func LookCount() int { return int(blockTable.lookCount.Load()) }

// TableRevision rises whenever a block is registered or remodelled.
func TableRevision() int { return int(blockTable.revision.Load()) }

// Boxes returns the table that a BoxID indexes. Do not change it.
func Boxes() []Box { return blockTable.boxes }

// Palette returns the blocks offered for building, in the order to show them,
// with the registered ones last. Do not change it.
func Palette() []Block { return *blockTable.palette.Load() }

// BlockByName returns the named block in its default state. The name may have
// upper case and "minecraft:". For an unknown name it returns the stand-in and false.
func BlockByName(name string) (Block, bool) {
	kind, known := blockTable.kind(name)
	return kind.first(), known
}

// MustBlock returns the block for a name or state written in the program, and
// panics if there is none. For a built-in block it is the nearest row.
func MustBlock(state string) Block {
	cell, known := CellForState(state)
	if !known {
		panic("world: no block is called " + state)
	}
	if exact := cell.Exact(); exact >= blockTable.firstRegistered {
		return exact
	}
	return cell.Block()
}

// CellForState returns the level-0 cell for a state such as
// "oak_stairs[facing=east,half=top]". Properties that do not change the look
// are ignored. For an unknown name it returns the stand-in and false.
func CellForState(state string) (cell Cell, known bool) {
	name, list, _ := strings.Cut(strings.ToLower(state), "[")
	kind, known := blockTable.kind(name)
	given := parseProperties(strings.TrimSuffix(strings.TrimSpace(list), "]"))
	cell = kind.looks[kind.form.stateFor(given)].Cell()
	if given["waterlogged"] == "true" {
		cell = cell.WithFlood()
	}
	return cell, known
}

// SuggestBlock returns the known name that is most like name, or "" if none is close.
func SuggestBlock(name string) string {
	name, _, _ = strings.Cut(plainName(name), "[")
	name = strings.NewReplacer(" ", "_", "-", "_").Replace(name)
	const longestName = 64
	if name == "" || len(name) > longestName {
		return ""
	}
	if _, ok := blockTable.kind(name + "_block"); ok {
		return name + "_block"
	}
	best, bestCost := "", len(name)/3+2
	for _, candidate := range blockTable.names {
		cost := editDistance(name, candidate)
		if len(name) > 2 && strings.Contains("_"+candidate+"_", "_"+name+"_") {
			cost = min(cost, 1+strings.Count(candidate, "_")/2) // A whole word is a better clue than a like spelling.
		}
		if cost < bestCost {
			best, bestCost = candidate, cost
		}
	}
	return best
}

func plainName(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "minecraft:")
}

// editDistance counts the insertions, deletions and changes that turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			change := diagonal
			if a[i] != b[j] {
				change++
			}
			diagonal = row[j+1]
			row[j+1] = min(change, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
