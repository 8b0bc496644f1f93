package rules

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
)

// block is a state that has been taken apart. Equal texts share one, and it never changes.
type block struct {
	*rule
	*world.BlockInfo
	text       string
	state      minecraft.State
	cell       world.Cell
	properties []minecraft.Rule
	values     map[string]string // Every property that the block has, spelt out or not.
	// faces holds, for each side, the sixteenths of it that the block's solid parts touch.
	faces [world.SideCount]faceMask
}

var blocksByText sync.Map

// parse returns the block for a state. The empty text is a block that has not loaded, which nothing can change.
func parse(text string) *block {
	if b, known := blocksByText.Load(text); known {
		return b.(*block)
	}
	b := &block{text: text, state: minecraft.Split(text), values: map[string]string{}}
	b.cell, _ = world.CellForState(text)
	b.BlockInfo, b.rule = b.cell.Info(), ruleOf(b.cell.Exact().Name())
	b.properties = minecraft.Rules(b.state.Name)
	for _, property := range b.properties {
		if len(property.Values) > 0 {
			b.values[property.Key] = b.state.Implied(property)
		}
	}
	for _, p := range b.state.Properties {
		b.values[p.Key] = p.Value
	}
	if b.Solid && text != "" {
		b.faces = facesOf(b.cell)
	}
	stored, _ := blocksByText.LoadOrStore(text, b)
	return stored.(*block)
}

func (b *block) name() string          { return b.cell.Exact().Name() }
func (b *block) get(key string) string { return b.values[key] }
func (b *block) is(key string) bool    { return b.values[key] == "true" }

// allows reports whether the block has a property, and that property the value.
// A registered block, which the game lacks, has whatever changes its look.
func (b *block) allows(key, value string) bool {
	for _, property := range b.properties {
		if property.Key == key {
			return slices.Contains(property.Values, value)
		}
	}
	return strings.Contains(b.state.Name, ":") && b.with(key, value).cell != b.cell
}

// with returns the block with a property spelt out.
func (b *block) with(key, value string) *block { return parse(b.state.With(key, value).String()) }

func (b *block) withFlag(key string, on bool) *block { return b.with(key, strconv.FormatBool(on)) }

// ifAllowed is with, for a property or a value that the block may not have.
func (b *block) ifAllowed(key, value string) *block {
	if b.allows(key, value) {
		return b.with(key, value)
	}
	return b
}

// equals reports whether two blocks differ at most in what they spell out.
func (b *block) equals(other *block) bool {
	return b == other || b.state.Name == other.state.Name && maps.Equal(b.values, other.values)
}

func (b *block) facingSide() world.Face { return sideCalled(b.get("facing")) }

// givesWay reports whether a placed block may take this one's place.
func (b *block) givesWay() bool { return b.Replaceable || b.thin && b.get(b.stack) == "1" }

// faceMask has a row for each sixteenth of z on the top and bottom, and of y on the other sides.
type faceMask [16]uint16

func facesOf(cell world.Cell) (faces [world.SideCount]faceMask) {
	var boxes []world.Box
	if cell.Info().Shape == world.ShapeCube {
		boxes = append(boxes, world.Box{Max: [3]uint8{16, uint8(16 * cell.Fill().HeightBlocks(0, 0)), 16}})
	}
	for _, id := range cell.Info().Boxes {
		boxes = append(boxes, world.Boxes()[id])
	}
	for side := range faces {
		axis := side / 2
		across, rows := [3]int{2, 0, 0}[axis], [3]int{1, 2, 1}[axis]
		for _, box := range boxes {
			if side%2 == 0 && box.Max[axis] == 16 || side%2 == 1 && box.Min[axis] == 0 {
				for row := box.Min[rows]; row < box.Max[rows]; row++ {
					faces[side][row] |= bitsBetween(box.Min[across], box.Max[across])
				}
			}
		}
	}
	return faces
}

func bitsBetween(from, to uint8) uint16 { return uint16(uint32(1)<<to - uint32(1)<<from) }

// patch is a rectangle of a side, in sixteenths.
type patch struct{ left, top, right, bottom uint8 }

var wholeSide, middleOfSide = patch{0, 0, 16, 16}, patch{7, 7, 9, 9}

// covers reports whether the block's solid parts touch all of a patch of one side.
func (b *block) covers(side world.Face, p patch) bool {
	wanted := bitsBetween(p.left, p.right)
	return !slices.ContainsFunc(b.faces[side][p.top:p.bottom], func(row uint16) bool { return row&wanted != wanted })
}

var (
	sideNames = [world.SideCount]string{"east", "west", "up", "down", "south", "north"}
	// compass lists the level directions clockwise, seen from above.
	compass  = [4]world.Face{world.North, world.East, world.South, world.West}
	allSides = [world.SideCount]world.Face{world.Up, world.North, world.East, world.South, world.West, world.Down}
)

// sideCalled returns the side with a name, and north for any other word.
func sideCalled(name string) world.Face {
	if side := slices.Index(sideNames[:], name); side >= 0 {
		return world.Face(side)
	}
	return world.North
}

func level(side world.Face) bool    { return side != world.Up && side != world.Down }
func sameAxis(a, b world.Face) bool { return a/2 == b/2 }

func rightOf(side world.Face) world.Face { return compass[(slices.Index(compass[:], side)+1)%4] }
func leftOf(side world.Face) world.Face  { return rightOf(side).Opposite() }

func beside(pos world.Pos, side world.Face) world.Pos { return pos.Add(side.Normal()) }
