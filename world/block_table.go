package world

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

//go:embed data/blocks.txt
var blockData string

//go:embed data/shapes.txt
var shapeData string

var blockTable = loadBlocks(shapeData + blockData)

// blockKind is every row that shares a name: they follow first, one for each variant of the form.
type blockKind struct {
	first Block
	form  *form
}

type table struct {
	rows    [MaxBlocks]BlockInfo
	count   int
	kinds   map[string]blockKind
	names   []string
	boxes   []Box
	palette []Block
}

func (t *table) kind(name string) (blockKind, bool) {
	if kind, ok := t.kinds[plainName(name)]; ok {
		return kind, true
	}
	return t.kinds["unknown"], false
}

// tableLoader reads data/blocks.txt, whose header describes the format. The
// text is part of the program, so a fault in it panics.
type tableLoader struct {
	*table
	lists  map[string]string
	forms  map[string]*form
	boxIDs map[Box]BoxID
	cubes  map[[SideCount]string]Block
	bulky  []Block // Rows that need a cube to stand for them far away.
}

func loadBlocks(text string) *table {
	l := tableLoader{
		table: &table{kinds: map[string]blockKind{}},
		lists: map[string]string{}, forms: map[string]*form{},
		boxIDs: map[Box]BoxID{}, cubes: map[[SideCount]string]Block{},
	}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0 || fields[0][0] == '#':
		case fields[0][0] == '@':
			l.lists[fields[0]] = strings.Join(l.members(strings.Join(fields[1:], ",")), ",")
		case fields[0] == "shape":
			l.forms[fields[1]] = newForm(parseShape(fields[2:]), l.boxID)
		case fields[0] == "alias":
			l.kinds[fields[1]] = l.kinds[fields[2]]
		case fields[0] == "palette":
			l.addToPalette(fields[1:])
		default:
			l.expand(fields[0], func(name, member string) { l.addLine(name, member, fields[1:]) })
		}
	}
	l.findFarCubes()
	return l.table
}

func (l *tableLoader) members(list string) []string {
	var all []string
	for member := range strings.SplitSeq(list, ",") {
		if strings.HasPrefix(member, "@") {
			all = append(all, l.members(l.lists[member])...)
		} else {
			all = append(all, member)
		}
	}
	return all
}

// expand calls visit with each name of a pattern, and the member of its last braces.
func (l *tableLoader) expand(pattern string, visit func(name, member string)) {
	head, rest, found := strings.Cut(pattern, "{")
	if !found {
		visit(pattern, "")
		return
	}
	list, tail, _ := strings.Cut(rest, "}")
	for _, member := range l.members(list) {
		if strings.Contains(tail, "{") {
			l.expand(head+member+tail, visit)
		} else {
			visit(head+member+tail, member)
		}
	}
}

func (l *tableLoader) addToPalette(patterns []string) {
	for _, pattern := range patterns {
		l.expand(pattern, func(name, _ string) {
			kind, ok := l.kinds[name]
			if !ok {
				panic("world: the palette names no block: " + name)
			}
			l.palette = append(l.palette, kind.first)
		})
	}
}

func (l *tableLoader) addLine(name, member string, columns []string) {
	textures, flags := "~", []string(nil)
	if len(columns) > 1 {
		textures, flags = columns[1], columns[2:]
	}
	plain := strings.TrimPrefix(strings.TrimPrefix(name, "waxed_"), "infested_")
	textures = strings.ReplaceAll(strings.ReplaceAll(textures, "~", plain), "$", member)
	suffixes, isFamily := strings.CutPrefix(columns[0], "+")
	if !isFamily {
		l.addKind(name, l.form(columns[0]), strings.Split(textures, "/"), flags)
		return
	}
	for entry := range strings.SplitSeq(suffixes, "+") {
		suffix, formName, _ := strings.Cut(entry, ":")
		l.addKind(name+"_"+suffix, l.form(cmp.Or(formName, suffix)), strings.Split(textures, "/"), flags)
	}
}

func (l *tableLoader) form(name string) *form {
	if l.forms[name] == nil {
		spec, ok := codedForms[name]
		if !ok {
			panic("world: no form is called " + name)
		}
		l.forms[name] = newForm(spec, l.boxID)
	}
	return l.forms[name]
}

func (l *tableLoader) boxID(box Box) BoxID {
	id, ok := l.boxIDs[box]
	if !ok {
		if id = BoxID(len(l.boxes)); id == MaxBoxes {
			panic("world: the block table has too many boxes")
		}
		l.boxIDs[box], l.boxes = id, append(l.boxes, box)
	}
	return id
}

func (l *tableLoader) addRow(info BlockInfo) Block {
	if l.count == MaxBlocks {
		panic("world: the block table is full at " + info.name)
	}
	l.rows[l.count] = info
	l.count++
	return Block(l.count - 1)
}

func (l *tableLoader) addKind(name string, f *form, textures, flags []string) {
	if _, taken := l.kinds[name]; taken {
		panic("world: the block table repeats " + name)
	}
	l.kinds[name] = blockKind{Block(l.count), f}
	l.names = append(l.names, name)
	base := BlockInfo{name: name, Solid: !f.passable, Roughness: 0.9}
	if f.cutout {
		base.Layer = Cutout
	}
	for _, flag := range flags {
		applyFlag(&base, flag)
	}
	for _, v := range f.variants {
		b := l.addRow(v.describe(base, textures))
		info := &l.rows[b]
		switch {
		case slices.Contains(flags, "slight"):
		case info.Shape == ShapeCube && info.Fill == Full:
			info.Far = b
			if _, seen := l.cubes[info.Textures]; !seen {
				l.cubes[info.Textures] = b
			}
		case f.bulky || slices.Contains(flags, "bulky"):
			l.bulky = append(l.bulky, b)
		}
	}
}

// findFarCubes gives each bulky shape the cube with its textures, adding a row where there is none.
func (l *tableLoader) findFarCubes() {
	for _, b := range l.bulky {
		cube := l.rows[l.kinds[l.rows[b].name].first]
		far, ok := l.cubes[cube.Textures]
		if !ok {
			cube.Shape, cube.Boxes, cube.Fill, cube.Flooded = ShapeCube, nil, Full, false
			cube.Occludes, cube.Far = cube.Layer == Opaque, Block(l.count)
			cube.name, cube.state = "far_"+cube.name, ""
			far = l.addRow(cube)
			l.cubes[cube.Textures], l.kinds[cube.name] = far, blockKind{far, l.form("cube")}
		}
		l.rows[b].Far = far
	}
}

func applyFlag(info *BlockInfo, flag string) {
	key, value, _ := strings.Cut(flag, "=")
	switch key {
	case "cutout":
		info.Layer = Cutout
	case "water":
		info.Layer = Water
	case "liquid":
		info.Liquid, info.Replaceable, info.Solid = true, true, false
	case "soft":
		info.Replaceable, info.Solid = true, false
	case "passable":
		info.Solid = false
	case "wet":
		info.Flooded = true
	case "metal":
		info.Metal, info.Roughness = 1, 0.35
	case "rough":
		info.Roughness = float32(mustNumber(strconv.ParseFloat(value, 32)))
	case "tint":
		info.Tinted = TintClass(slices.Index(tintClassNames[:], value))
	case "light":
		colour, level, _ := strings.Cut(value, "*")
		share := float32(mustNumber(strconv.Atoi(level))) / 15
		for i, c := range linearColour(uint32(mustNumber(strconv.ParseUint(colour, 16, 24)))) {
			info.Emission[i] = c * share * share
		}
	case "slight", "bulky": // These decide Far, once the row exists.
	default:
		panic(fmt.Sprintf("world: %s has the unknown flag %q", info.name, flag))
	}
}

func mustNumber[T any](n T, err error) T {
	if err != nil {
		panic(fmt.Errorf("world: built-in data: %w", err))
	}
	return n
}

// linearColour converts 0xRRGGBB in sRGB.
func linearColour(hex uint32) (c RGB) {
	for i := range c {
		v := float64(hex>>(16-8*i)&255) / 255
		if v <= 0.04045 {
			c[i] = float32(v / 12.92)
		} else {
			c[i] = float32(math.Pow((v+0.055)/1.055, 2.4))
		}
	}
	return c
}
