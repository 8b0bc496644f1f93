package world

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

//go:embed data/blocks.txt
var blockData string

//go:embed data/shapes.txt
var shapeData string

var blockTable = loadBlocks(shapeData + blockData)

// blockKind is every look that shares a name.
type blockKind struct {
	form   *form
	shared BlockInfo // What its looks have in common.
	looks  []Block   // One for each state of the form.
}

// first returns the look of the default state.
func (k *blockKind) first() Block { return k.looks[k.form.stateFor(nil)] }

// table holds the looks: first the rows, then their built-in variants, then the
// registered blocks. It may be read while blocks are added.
type table struct {
	looks     [MaxLooks]atomic.Pointer[BlockInfo]
	variants  [MaxBlocks]atomic.Pointer[[]Block]
	lookCount atomic.Int32
	revision  atomic.Int32
	palette   atomic.Pointer[[]Block]

	// These are fixed once the built-in blocks are loaded.
	rowCount        int
	firstRegistered Block
	kinds           map[string]*blockKind
	names           []string
	boxes           []Box
	clues           map[string]string // From a word in a mod's name to the block that it suggests.

	registry registry
}

func (t *table) kind(name string) (*blockKind, bool) {
	name = plainName(name)
	if kind, ok := t.kinds[name]; ok {
		return kind, true
	}
	if kind, ok := t.registry.kinds.Load(name); ok {
		return kind.(*blockKind), true
	}
	return t.kinds["unknown"], false
}

func (t *table) info(b Block) *BlockInfo { return t.looks[b].Load() }

// addLook numbers a look whose cell has the given row and variant.
func (t *table) addLook(info *BlockInfo, cell Cell) Block {
	if info.cell = cell.WithFill(info.Fill); info.Flooded {
		info.cell = info.cell.WithFlood()
	}
	b := Block(t.lookCount.Load())
	t.looks[b].Store(info)
	t.lookCount.Add(1)
	return b
}

func (t *table) variantsOf(row Block) []Block {
	if list := t.variants[row].Load(); list != nil {
		return *list
	}
	return nil
}

// addVariant adds a look to a row that has room for it.
func (t *table) addVariant(info *BlockInfo, row Block) Block {
	list := t.variantsOf(row)
	if len(list) == maxVariants {
		panic("world: a row has too many variants at " + info.name)
	}
	list = append(list, t.addLook(info, Cell(row)|Cell(len(list)+1)<<variantShift))
	t.variants[row].Store(&list)
	return list[len(list)-1]
}

// tableLoader reads data/blocks.txt, whose header describes the format. The
// text is part of the program, so a fault in it panics.
type tableLoader struct {
	*table
	lists   map[string]string
	forms   map[string]*form
	boxIDs  map[Box]BoxID
	cubes   map[[SideCount]string]Block
	colours map[string]string
	bulky   []Block // Rows that need a cube to stand for them far away.
	offered []Block
}

func loadBlocks(text string) *table {
	l := tableLoader{
		table: &table{kinds: map[string]*blockKind{}, clues: map[string]string{}},
		lists: map[string]string{}, forms: map[string]*form{}, colours: map[string]string{},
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
		case fields[0] == "colours":
			maps.Copy(l.colours, parseProperties(strings.Join(fields[1:], ",")))
		case fields[0] == "guess":
			for _, word := range fields[2:] {
				l.clues[word] = fields[1]
			}
		case fields[0] == "alias":
			l.kinds[fields[1]] = l.kinds[fields[2]]
		case fields[0] == "palette":
			l.addToPalette(fields[1:])
		default:
			l.expand(fields[0], func(name, member string) { l.addLine(name, member, fields[1:]) })
		}
	}
	for eighths := range uint8(8) { // What a cube with a registered model collides by.
		l.boxID(box(0, 0, 0, 16, 2*eighths+2, 16))
	}
	l.findFarCubes()
	l.rowCount = int(l.lookCount.Load())
	l.addVariants()
	l.firstRegistered = Block(l.lookCount.Load())
	l.palette.Store(&l.offered)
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
			l.offered = append(l.offered, kind.first())
		})
	}
}

func (l *tableLoader) addLine(name, member string, columns []string) {
	textures, flags := "~", []string(nil)
	if len(columns) > 1 {
		textures, flags = columns[1], strings.Fields(strings.ReplaceAll(strings.Join(columns[2:], " "), "$", l.colours[member]))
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
	row := l.lookCount.Load()
	if row == MaxBlocks {
		panic("world: the block table is full at " + info.name)
	}
	return l.addLook(&info, Cell(row))
}

// addKind adds a block's rows. Until addVariants, each of its states has the look of its row.
func (l *tableLoader) addKind(name string, f *form, textures, flags []string) {
	if _, taken := l.kinds[name]; taken {
		panic("world: the block table repeats " + name)
	}
	kind := &blockKind{form: f, shared: BlockInfo{name: name, Solid: !f.passable, Roughness: 0.9, Motion: f.motion, Pictures: everySlot(textures)}}
	if l.kinds[name] = kind; !strings.HasPrefix(name, "far_") { // Those are for coarse cells alone.
		l.names = append(l.names, name)
	}
	if f.cutout {
		kind.shared.Layer = Cutout
	}
	for _, flag := range flags {
		applyFlag(&kind.shared, flag)
	}
	first := Block(l.lookCount.Load())
	for i := range f.all {
		kind.looks = append(kind.looks, first+Block(f.all[i].row))
	}
	for _, state := range f.rows {
		b := l.addRow(f.all[state].describe(kind.shared))
		switch info := l.info(b); {
		case slices.Contains(flags, "slight"):
		case info.isFullCube() && !f.all[state].running:
			info.Far = b
			if _, seen := l.cubes[info.Textures]; !seen {
				l.cubes[info.Textures] = b
			}
		case f.bulky || slices.Contains(flags, "bulky"):
			l.bulky = append(l.bulky, b)
		}
	}
}

func (info *BlockInfo) isFullCube() bool { return info.Shape == ShapeCube && info.Fill == Full }

// farCube returns the cube that stands for a bulky look far away.
func (info BlockInfo) farCube(name string) BlockInfo {
	info.Shape, info.Boxes, info.Model, info.Fill, info.Flooded = ShapeCube, nil, nil, Full, false
	info.Occludes, info.name, info.state = info.Layer == Opaque, name, ""
	return info
}

// findFarCubes gives each bulky shape the cube with its textures, adding a row where there is none.
func (l *tableLoader) findFarCubes() {
	for _, b := range l.bulky {
		usual := l.info(l.kinds[l.info(b).name].first())
		far, ok := l.cubes[usual.Textures]
		if !ok {
			cube := usual.farCube("far_" + usual.name)
			far = l.addRow(cube)
			l.info(far).Far = far
			l.cubes[cube.Textures], l.kinds[cube.name] = far, &blockKind{l.form("cube"), cube, []Block{far}}
		}
		l.info(b).Far = far
	}
}

// addVariants gives a look of its own to each state that is not a row.
func (l *tableLoader) addVariants() {
	for _, name := range l.names {
		kind := l.kinds[name]
		infos := make([]BlockInfo, 0, len(kind.looks)-len(kind.form.rows))
		for state, row := range kind.looks {
			if s := &kind.form.all[state]; kind.form.rows[s.row] != state {
				infos = append(infos, s.describe(kind.shared))
				info := &infos[len(infos)-1]
				info.Far = l.info(row).Far
				kind.looks[state] = l.addVariant(info, row)
			}
		}
	}
}

func applyFlag(info *BlockInfo, flag string) {
	key, value, _ := strings.Cut(flag, "=")
	switch key {
	case "cutout":
		info.Layer = Cutout
	case "clear":
		info.Layer, info.Translucent, info.Filter = Cutout, true, linearColour(uint32(mustNumber(strconv.ParseUint(value, 16, 24))))
	case "cloudy":
		info.Cloudy = true
	case "motion":
		info.Motion = Motion(slices.Index(motionNames, value))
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
		info.Metal, info.Roughness = 1, 0.25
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
