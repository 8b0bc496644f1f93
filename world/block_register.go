package world

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"image"
	"image/draw"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The limits on registered blocks.
const (
	// MaxTextures is the most different images that registered blocks may have
	// between them. One that is also shown turned, as on a fallen log, counts again.
	MaxTextures = 768
	// MaxTextureWidth bounds an image's width, and MaxTextureFrames the squares in its strip.
	MaxTextureWidth, MaxTextureFrames = 1024, 64
	// MaxStates is the most combinations of values that one block's States may have.
	MaxStates = 1024
)

// BlockDef describes a block that a program adds to the built-in ones.
type BlockDef struct {
	// Name is what the block is saved by. It needs a namespace, as in "demo:ruby".
	Name string
	// Like names the built-in block whose shape, states and behaviour it takes,
	// such as "oak_stairs" or "glass". The default is "stone".
	Like string
	// Side is the block's texture: a square, or an upright strip of squares to
	// animate. Top and Front default to it, and Bottom to Top. The upper half of a
	// door or a tall plant shows Top.
	Side, Top, Bottom, Front image.Image
	// Light is what the block gives off, from 0 to 1. Its brighter texels then glow.
	// Like Roughness and Metal, it stays as in Like if it is zero.
	Light            RGB
	Roughness, Metal float32

	// Model, if set, returns the faces to draw in each state, in place of Like's
	// shape. Their Picture counts Side, Top, Bottom and Front from 0, and then More.
	// The block collides as Like does in that state.
	Model func(state map[string]string) []ModelFace
	More  []image.Image
	// States, with a Model, replaces Like's properties, as in "facing=north|south lit=false|true".
	// The first value of each is its default.
	States string
}

// BlockError says why a block was not registered.
type BlockError struct {
	Name          string
	Got, Expected string
}

func (e *BlockError) Error() string {
	return fmt.Sprintf("block %q cannot be registered: %s; expected %s", e.Name, e.Got, e.Expected)
}

// Problem describes the error for a user.
func (e *BlockError) Problem() (code, expected, hint string, badInput bool) {
	return "block-invalid", e.Expected, "mend the block's definition", true
}

func refusal(expected, got string, args ...any) *BlockError {
	return &BlockError{Got: fmt.Sprintf(got, args...), Expected: expected}
}

// registry holds what has been added to the built-in blocks.
type registry struct {
	kinds    sync.Map // From a name to its *blockKind.
	textures sync.Map // From a name to its *image.NRGBA.

	mutex  sync.Mutex      // Held by whoever adds to the table, and for the rest.
	inUse  map[string]bool // The textures' names, turned ones too.
	hosts  map[hostClass][]Block
	digest digest
}

// RegisterBlock adds a block for the life of the program, and returns its default
// look. Call it before opening a world that holds the block: saves hold names,
// and show a stand-in for one that was unknown when it was first read. An error
// is a *BlockError, and leaves the table as it was.
func RegisterBlock(def BlockDef) (Block, error) {
	b, err := blockTable.register(&def)
	if err != nil {
		err.Name = def.Name
		return Air, err
	}
	return b, nil
}

// RegisteredTexture returns the image behind a name in a registered block's
// Textures or Pictures, or nil. Do not change it.
func RegisteredTexture(name string) *image.NRGBA {
	found, _ := blockTable.registry.textures.Load(name)
	picture, _ := found.(*image.NRGBA)
	return picture
}

var (
	namePattern   = regexp.MustCompile(`^[a-z0-9_.-]{1,64}:[a-z0-9_./-]{1,128}$`)
	statesPattern = regexp.MustCompile(`^( *[a-z0-9_]+=[a-z0-9_]+(\|[a-z0-9_]+)*( |$))*$`)
)

func (t *table) register(def *BlockDef) (Block, *BlockError) {
	if !namePattern.MatchString(def.Name) || strings.HasPrefix(def.Name, "minecraft:") {
		return Air, refusal(`a namespace of your own and a name, in lower case, such as "demo:ruby"`, "its name is not allowed")
	}
	like, known := t.kinds[plainName(cmp.Or(def.Like, "stone"))]
	if !known || like.shared.Layer == Water || t.info(like.first()).Shape == ShapeNone {
		return Air, refusal(`a built-in block other than air or water, such as "stone"`, "it cannot be like %q", def.Like)
	}
	kind, textures, err := def.kind(like)
	if err != nil {
		return Air, err
	}
	looks, err := def.looks(t, kind, like)
	if err != nil {
		return Air, err
	}
	t.registry.mutex.Lock()
	defer t.registry.mutex.Unlock()
	return t.add(kind, looks, textures)
}

// kind returns the block without its looks, and its images by name.
func (def *BlockDef) kind(like *blockKind) (*blockKind, map[string]*image.NRGBA, *BlockError) {
	kind := &blockKind{form: like.form, shared: like.shared}
	info := &kind.shared
	info.name, info.Pictures = def.Name, nil
	info.Emission, info.Roughness, info.Metal = cmp.Or(def.Light, info.Emission), cmp.Or(def.Roughness, info.Roughness), cmp.Or(def.Metal, info.Metal)
	for _, v := range append(def.Light[:3:3], def.Roughness, def.Metal) {
		if !(v >= 0 && v <= 1) {
			return nil, nil, refusal("Light, Roughness and Metal from 0 to 1", "it has the value %v", v)
		}
	}
	if def.States != "" {
		if def.Model == nil || !statesPattern.MatchString(def.States) {
			return nil, nil, refusal(`a Model, and States such as "lit=false|true age=0|1|2"`, "its States are %q", def.States)
		}
		kind.form = &form{properties: parseStates(def.States)}
	}
	textures := map[string]*image.NRGBA{}
	for i, source := range append([]image.Image{def.Side, def.Top, def.Bottom, def.Front}, def.More...) {
		if source == nil && i > 0 && i < int(slotCount) {
			info.Pictures = everySlot(info.Pictures)[:i+1]
			continue
		}
		name, picture, err := copyTexture(source)
		if err != nil {
			return nil, nil, err
		}
		// Blocks share a texture only if they shade it alike.
		name += fmt.Sprint("-", info.Layer, info.Tinted, info.Translucent, info.Cloudy, info.Motion, info.Emission != RGB{}, def.Model != nil)
		textures[name], info.Pictures = picture, append(info.Pictures, name)
	}
	return kind, textures, nil
}

// copyTexture names an image by its content, so that blocks share equal ones.
func copyTexture(source image.Image) (string, *image.NRGBA, *BlockError) {
	if source == nil {
		return "", nil, refusal("an image in Side, and in each place of More", "a texture is missing")
	}
	size := source.Bounds().Size()
	if size.X < 1 || size.X > MaxTextureWidth || size.Y < size.X || size.Y%size.X != 0 || size.Y/size.X > MaxTextureFrames {
		return "", nil, refusal(fmt.Sprintf("a square, or a strip of up to %d squares, at most %d wide", MaxTextureFrames, MaxTextureWidth),
			"a texture is %dx%d", size.X, size.Y)
	}
	picture := image.NewNRGBA(image.Rectangle{Max: size})
	draw.Draw(picture, picture.Rect, source, source.Bounds().Min, draw.Src)
	sum := sha256.Sum256(picture.Pix)
	return fmt.Sprintf("#%d-%x", size.X, sum[:10]), picture, nil
}

// looks describes each state. Until they are added, Far is that of Like.
func (def *BlockDef) looks(t *table, kind, like *blockKind) (looks []*BlockInfo, err *BlockError) {
	count := 1
	for _, p := range kind.form.properties {
		if count *= len(p.values); count > MaxStates {
			return nil, refusal(fmt.Sprintf("at most %d", MaxStates), "it has too many states")
		}
	}
	for state := range count {
		values := kind.form.valuesOf(state)
		nearest := like.form.stateFor(values)
		info := like.form.all[nearest].describe(kind.shared)
		info.state, info.Far = kind.form.spell(values), t.info(like.looks[nearest]).Far
		if def.Model != nil {
			if err := t.setModel(&info, def.Model(values)); err != nil {
				return nil, err
			}
		}
		looks = append(looks, &info)
	}
	return looks, nil
}

// setModel makes a look of any shape one of boxes, drawn by the faces.
func (t *table) setModel(info *BlockInfo, faces []ModelFace) *BlockError {
	if len(faces) == 0 || len(faces) > MaxModelFaces {
		return refusal(fmt.Sprintf("1 to %d", MaxModelFaces), "its model%s has %d faces", info.state, len(faces))
	}
	for i, f := range faces {
		if !f.valid() || f.Picture < 0 || f.Picture >= len(info.Pictures) {
			return refusal("a rectangle that spans at most 16 along each axis, lies from -16 to 32, and shows one of the block's textures",
				"face %d of its model%s is %v", i, info.state, f)
		}
	}
	if info.Shape != ShapeBoxes {
		height := uint8(16 * info.Fill.HeightBlocks(0, 0))
		info.Boxes = []BoxID{BoxID(slices.Index(t.boxes, box(0, 0, 0, 16, height, 16)))}
	}
	info.Shape, info.Fill, info.Occludes, info.Layer, info.Model = ShapeBoxes, Full, false, Cutout, slices.Clone(faces)
	return nil
}

func (f ModelFace) valid() bool {
	const slack = 0.01
	for axis, low := range f.Corner {
		span := math.Abs(float64(f.Across[axis])) + math.Abs(float64(f.Down[axis]))
		if !(span <= 16+slack && low >= -16-slack && low <= 32+slack) {
			return false
		}
	}
	for _, uv := range f.UV {
		if !(uv.Len() < 1e3) {
			return false
		}
	}
	return !f.empty() && math.Abs(float64(f.Across.Normalize().Dot(f.Down.Normalize()))) < slack
}

// add puts a block in the table, or changes nothing.
func (t *table) add(kind *blockKind, looks []*BlockInfo, textures map[string]*image.NRGBA) (Block, *BlockError) {
	r, name, states := &t.registry, kind.shared.name, len(looks)
	if _, taken := t.kind(name); taken {
		return Air, refusal("a name that is not in use", "it is registered already")
	}
	if r.hosts == nil {
		t.listHosts()
		r.inUse = map[string]bool{}
	}
	unmet := map[string]bool{}
	for _, info := range looks {
		for _, name := range slices.Concat(info.Textures[:], info.Pictures) {
			if !r.inUse[name] {
				unmet[name] = true
			}
		}
	}
	if len(r.inUse)+len(unmet) > MaxTextures {
		return Air, refusal(fmt.Sprintf("at most %d different ones in all registered blocks", MaxTextures), "there is no room for its textures")
	}
	if slices.ContainsFunc(looks, func(info *BlockInfo) bool { return info.Far != Air && !info.isFullCube() }) {
		far := looks[0].farCube(name + "@far") // No name that can be registered has an @.
		far.Layer, far.Occludes = kind.shared.Layer, kind.shared.Layer == Opaque
		looks = append(looks, &far)
	}
	rows, ok := t.findHosts(looks)
	first := int(t.lookCount.Load())
	if !ok || first+len(looks) > MaxLooks {
		return Air, refusal(fmt.Sprintf("at most %d in all", MaxLooks), "there is no room for its %d looks beside the %d that there are", len(looks), first)
	}
	for name, picture := range textures {
		r.textures.LoadOrStore(name, picture)
	}
	maps.Copy(r.inUse, unmet)
	for i, info := range looks {
		if info.isFullCube() {
			info.Far = Block(first + i)
		} else if info.Far != Air {
			info.Far = Block(first + states)
		}
		kind.looks = append(kind.looks, t.addVariant(info, rows[i]))
	}
	if len(looks) > states {
		r.kinds.Store(name+"@far", &blockKind{form: new(form), looks: kind.looks[states:]})
	}
	r.kinds.Store(name, kind)
	palette := append(*t.palette.Load(), kind.first())
	t.palette.Store(&palette)
	return kind.first(), nil
}

// hostClass is what a registered look shares with the row that it is a variant
// of, so that code which knows only rows treats it about right.
type hostClass struct {
	shape Shape
	solid bool
	// The rest are zero in the class of last resort.
	layer Layer
	fill  Fill
	boxes string
	exact bool
}

func classesOf(info *BlockInfo) [2]hostClass {
	return [2]hostClass{
		{info.Shape, info.Solid, info.Layer, info.Fill, fmt.Sprint(info.Boxes, info.Liquid), true},
		{shape: info.Shape, solid: info.Solid},
	}
}

// findHosts returns a row with room for each look.
func (t *table) findHosts(looks []*BlockInfo) (rows []Block, ok bool) {
	r := &t.registry
	taken := map[Block]int{}
	hasRoom := func(row Block) bool { return len(t.variantsOf(row))+taken[row] < maxVariants }
	for _, info := range looks {
		for _, class := range classesOf(info) {
			if at := slices.IndexFunc(r.hosts[class], hasRoom); at >= 0 {
				rows = append(rows, r.hosts[class][at])
				taken[r.hosts[class][at]]++
				break
			}
		}
	}
	return rows, len(rows) == len(looks)
}

// listHosts puts the stand-in first, and the common blocks last. A quad has room
// for a tint or a variant, so tinted rows are left out.
func (t *table) listHosts() {
	t.registry.hosts = map[hostClass][]Block{}
	list := func(row Block) {
		if info := t.info(row); info.Tinted == TintNone {
			for _, class := range classesOf(info) {
				t.registry.hosts[class] = append(t.registry.hosts[class], row)
			}
		}
	}
	list(t.kinds["unknown"].first())
	for row := Block(t.rowCount - 1); row > Air; row-- {
		list(row)
	}
}
