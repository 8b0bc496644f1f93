package schematic

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// A scene may use a group many times over, so its walk is bounded and not only its size.
const maxVoxVisits, maxVoxDepth = 1 << 18, 128

// voxBytes reads MagicaVoxel's little-endian values. Once it runs out it gives zeros.
type voxBytes struct {
	rest     []byte
	cutShort bool
}

func (b *voxBytes) take(n int) []byte {
	if n < 0 || n > len(b.rest) {
		b.rest, b.cutShort = nil, true
		return nil
	}
	taken := b.rest[:n]
	b.rest = b.rest[n:]
	return taken
}

func (b *voxBytes) number() int {
	if data := b.take(4); data != nil {
		return int(int32(binary.LittleEndian.Uint32(data)))
	}
	return 0
}

// dictionary keeps the only keys that matter here.
func (b *voxBytes) dictionary() (d struct{ hidden, turn, shift, material string }) {
	fields := map[string]*string{"_hidden": &d.hidden, "_r": &d.turn, "_t": &d.shift, "_type": &d.material}
	for count := b.number(); count > 0 && !b.cutShort; count-- {
		if field, value := fields[string(b.take(b.number()))], b.take(b.number()); field != nil {
			*field = string(value)
		}
	}
	return d
}

type voxModel struct {
	size   [3]int
	voxels []byte // Four bytes each: x, y, z and colour.
}

// placement turns and then shifts. Each row of turn has a single 1 or -1.
type placement struct {
	turn  [3][3]int
	shift [3]int
}

var unmoved = placement{turn: [3][3]int{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}

func (p placement) turned(v [3]int) (result [3]int) {
	for i, row := range p.turn {
		result[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return result
}

func (p placement) after(inner placement) (both placement) {
	for i, shift := range p.turned(inner.shift) {
		both.shift[i] = p.shift[i] + shift
		for row, value := range p.turned([3]int{inner.turn[0][i], inner.turn[1][i], inner.turn[2][i]}) {
			both.turn[row][i] = value
		}
	}
	return both
}

// voxNode is a transform, a group or a shape.
type voxNode struct {
	placement
	hidden      bool
	layer       int
	children    []int
	model       int // Negative unless it is a shape.
	laterFrames int
}

type placedModel struct {
	voxModel
	placement
}

// place returns where a voxel is in Yonder's axes. A model turns about its middle, and its z is up.
func (m placedModel) place(x, y, z int) [3]int {
	// In half voxels, so that it is the voxel's centre that turns.
	v := m.turned([3]int{2*(x-m.size[0]/2) + 1, 2*(y-m.size[1]/2) + 1, 2*(z-m.size[2]/2) + 1})
	return [3]int{v[0]>>1 + m.shift[0], v[2]>>1 + m.shift[2], -(v[1]>>1 + m.shift[1])}
}

type voxFile struct {
	models       []voxModel
	nodes        map[int]voxNode
	hiddenLayers map[int]bool
	colours      [256][3]uint8
	materials    [256]string

	placed                        []placedModel
	visits, voxels, hidden, later int
}

func readVox(data []byte) (*Schematic, error) {
	f := voxFile{nodes: map[int]voxNode{}, hiddenLayers: map[int]bool{}, colours: defaultVoxColours()}
	b := voxBytes{rest: data}
	b.take(8)
	if string(b.take(4)) != "MAIN" {
		return nil, damaged("it has no MAIN chunk")
	}
	ownBytes, childBytes := b.number(), b.number()
	b.take(ownBytes)
	if b.rest = b.take(childBytes); b.cutShort {
		return nil, damaged("it is cut short")
	}
	for len(b.rest) > 0 {
		name, ownBytes, childBytes := string(b.take(4)), b.number(), b.number()
		content := voxBytes{rest: b.take(ownBytes)}
		b.take(childBytes)
		if ok := f.readChunk(name, &content); !ok || b.cutShort || content.cutShort {
			return nil, damaged("its chunk %q is malformed", name)
		}
		if len(f.models)+len(f.nodes) > maxVoxVisits {
			return nil, errSceneTooLarge()
		}
	}
	if len(f.nodes) == 0 && len(f.models) > 0 { // With no scene, the models are the frames of an animation.
		f.nodes[0] = voxNode{placement: unmoved, layer: -1, laterFrames: len(f.models) - 1}
	}
	if err := f.walk(0, unmoved, 0); err != nil {
		return nil, err
	}
	return f.schematic()
}

func errSceneTooLarge() error {
	return tooLarge("the scene is too large, or holds itself", fmt.Sprintf("at most %d parts, %d deep, with %d voxels", maxVoxVisits, maxVoxDepth, MaxBlocks))
}

func (f *voxFile) readChunk(name string, b *voxBytes) (ok bool) {
	switch name {
	case "SIZE":
		size := [3]int{b.number(), b.number(), b.number()}
		f.models = append(f.models, voxModel{size: size})
		return min(size[0], size[1], size[2]) >= 0
	case "XYZI":
		if len(f.models) == 0 {
			return false
		}
		f.models[len(f.models)-1].voxels = b.take(4 * b.number())
	case "RGBA":
		for i := range f.colours[1:] {
			copy(f.colours[i+1][:], b.take(4))
		}
	case "MATL":
		if id, properties := b.number(), b.dictionary(); id > 0 && id < len(f.materials) {
			f.materials[id] = properties.material
		}
	case "LAYR":
		f.hiddenLayers[b.number()] = b.dictionary().hidden == "1"
	case "nTRN", "nGRP", "nSHP":
		return f.readNode(name, b)
	}
	return true
}

func (f *voxFile) readNode(kind string, b *voxBytes) (ok bool) {
	id, node := b.number(), voxNode{placement: unmoved, hidden: b.dictionary().hidden == "1", layer: -1, model: -1}
	switch ok = true; kind {
	case "nTRN":
		node.children = []int{b.number()}
		_, node.layer, _ = b.number(), b.number(), b.number()
		first := b.dictionary()
		node.placement, ok = parsePlacement(first.turn, first.shift)
	case "nGRP":
		for count := b.number(); count > 0 && !b.cutShort && len(node.children) <= maxVoxVisits; count-- {
			node.children = append(node.children, b.number())
		}
	default:
		node.laterFrames, node.model = b.number()-1, b.number()
		ok = node.model >= 0
	}
	f.nodes[id] = node
	return ok
}

func parsePlacement(turn, shift string) (p placement, ok bool) {
	p = unmoved
	if turn != "" {
		bits, err := strconv.ParseUint(turn, 10, 8)
		first, second := int(bits&3), int(bits>>2&3)
		if err != nil || first == second || max(first, second) > 2 {
			return p, false
		}
		p.turn = [3][3]int{}
		for row, column := range [...]int{first, second, 3 - first - second} {
			p.turn[row][column] = 1 - 2*int(bits>>(4+row)&1)
		}
	}
	for i, field := range strings.Fields(shift) {
		n, err := strconv.ParseInt(field, 10, 32)
		if err != nil || i >= len(p.shift) {
			return p, false
		}
		p.shift[i] = int(n)
	}
	return p, true
}

func (f *voxFile) walk(id int, outer placement, depth int) error {
	node, exists := f.nodes[id]
	here := outer.after(node.placement)
	switch f.visits++; {
	case !exists || node.model >= len(f.models):
		return damaged("a model or a part of its scene is missing")
	case f.visits > maxVoxVisits || depth > maxVoxDepth || f.voxels > MaxBlocks:
		return errSceneTooLarge()
	case node.hidden || node.layer >= 0 && f.hiddenLayers[node.layer]:
		f.hidden++
		return nil
	case node.model >= 0:
		model := f.models[node.model]
		f.placed, f.voxels, f.later = append(f.placed, placedModel{model, here}), f.voxels+len(model.voxels)/4, f.later+node.laterFrames
	}
	for _, child := range node.children {
		if err := f.walk(child, here, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (f *voxFile) schematic() (*Schematic, error) {
	low, high := [3]int{math.MaxInt, math.MaxInt, math.MaxInt}, [3]int{math.MinInt, math.MinInt, math.MinInt}
	for _, m := range f.placed {
		for _, corner := range [...][3]int{m.place(0, 0, 0), m.place(m.size[0]-1, m.size[1]-1, m.size[2]-1)} {
			for i, n := range corner {
				low[i], high[i] = min(low[i], n), max(high[i], n)
			}
		}
	}
	if f.voxels == 0 {
		return nil, &Error{"bad-schematic", "the model is empty, or all of it is hidden", "at least one voxel", "show its layers, and save it again"}
	}
	s, err := newOfSize(int64(high[0]-low[0]+1), int64(high[1]-low[1]+1), int64(high[2]-low[2]+1))
	if err != nil {
		return nil, err
	}
	var indices [256]uint16
	for _, m := range f.placed {
		for v := m.voxels; len(v) > 0; v = v[4:] {
			if int(v[0]) >= m.size[0] || int(v[1]) >= m.size[1] || int(v[2]) >= m.size[2] {
				return nil, damaged("a voxel is outside its model")
			}
			if colour := v[3]; indices[colour] == 0 {
				indices[colour], _ = s.index(save.StateOf(blockOfColour(f.colours[colour], f.materials[colour]))) // There are few.
			}
			p := m.place(int(v[0]), int(v[1]), int(v[2]))
			s.blocks[s.offset(world.Pos{X: int32(p[0] - low[0]), Y: int32(p[1] - low[1]), Z: int32(p[2] - low[2])})] = indices[v[3]]
		}
	}
	s.noteLeftOut(f.later, "later frame of an animation", "later frames of an animation")
	s.noteLeftOut(f.hidden, "hidden part", "hidden parts")
	s.LeftOut = append(s.LeftOut, "exact colours, for which the nearest blocks stand")
	return s, nil
}
