package world

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The limits on registered blocks.
const (
	// MaxTextures is the most different images that registered blocks may have
	// between them. One that is also shown turned, as on a fallen log, counts again.
	MaxTextures = 1024
	// MaxTextureWidth bounds an image's width, and MaxTextureFrames the squares in its strip.
	MaxTextureWidth, MaxTextureFrames = 1024, 64
	// MaxStates is the most combinations of values that one block's States may have.
	MaxStates = 1024
)

// TextureFrameTicks is for how many twentieths of a second each square of a strip shows.
const TextureFrameTicks = 2

// farSuffix ends the name of the cube that stands for a registered block far away. No name that can be registered has it.
const farSuffix = "@far"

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
	// The block collides as Like does in that state, and looks so too if there are no faces.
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
		if err := info.addPicture(source, textures); err != nil {
			return nil, nil, err
		}
	}
	return kind, textures, nil
}

// looks describes each state. Until they are added, Far is that of Like.
func (def *BlockDef) looks(t *table, kind, like *blockKind) (looks []*BlockInfo, err *BlockError) {
	if kind.form.stateCount() > MaxStates {
		return nil, refusal(fmt.Sprintf("at most %d", MaxStates), "it has too many states")
	}
	for state := range kind.form.stateCount() {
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

// add puts a block in the table, or changes nothing.
func (t *table) add(kind *blockKind, looks []*BlockInfo, textures map[string]*image.NRGBA) (Block, *BlockError) {
	r, name, states := &t.registry, kind.shared.name, len(looks)
	if _, taken := t.kind(name); taken {
		return Air, refusal("a name that is not in use", "it is registered already")
	}
	unmet, err := t.roomForTextures(looks)
	if err != nil {
		return Air, err
	}
	if slices.ContainsFunc(looks, func(info *BlockInfo) bool { return info.Far != Air && !info.isFullCube() }) {
		far := looks[0].farCube(name + farSuffix)
		far.Layer, far.Occludes = kind.shared.Layer, kind.shared.Layer == Opaque
		looks = append(looks, &far)
	}
	rows, ok := t.findHosts(looks)
	first := int(t.lookCount.Load())
	if !ok || first+len(looks) > MaxLooks {
		return Air, refusal(fmt.Sprintf("at most %d in all", MaxLooks), "there is no room for its %d looks beside the %d that there are", len(looks), first)
	}
	r.keep(textures, unmet)
	for i, info := range looks {
		if info.isFullCube() {
			info.Far = Block(first + i)
		} else if info.Far != Air {
			info.Far = Block(first + states)
		}
		kind.looks = append(kind.looks, t.addVariant(info, rows[i]))
	}
	if len(looks) > states {
		r.kinds.Store(name+farSuffix, &blockKind{form: new(form), looks: kind.looks[states:]})
	}
	r.kinds.Store(name, kind)
	t.revision.Add(1)
	palette := append(*t.palette.Load(), kind.first())
	t.palette.Store(&palette)
	return kind.first(), nil
}
