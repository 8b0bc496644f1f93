package world

import (
	"fmt"
	"slices"
	"strings"
)

// properties are a block state's values by key.
type properties map[string]string

func parseProperties(list string) properties {
	if list == "" {
		return nil
	}
	given := properties{}
	for pair := range strings.SplitSeq(list, ",") {
		key, value, _ := strings.Cut(pair, "=")
		given[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return given
}

// slot picks one of the textures that a line of the table lists.
type slot uint8

const (
	sideSlot slot = iota
	topSlot
	bottomSlot
	frontSlot
	// turned is added to a slot once for each quarter turn, clockwise.
	turned slot = 0x10
)

// texture returns the slot's name. A missing bottom is the top, and anything else the side.
func (s slot) texture(listed []string) string {
	i := int(s % turned)
	if i == int(bottomSlot) && i >= len(listed) {
		i = int(topSlot)
	}
	if i >= len(listed) {
		i = 0
	}
	return listed[i] + strings.Repeat(TurnedSuffix, int(s/turned))
}

var upright = [SideCount]slot{Up: topSlot, Down: bottomSlot}

// look is how one state of a form appears.
type look struct {
	shape Shape
	fill  Fill
	boxes []Box
	slots [SideCount]slot
	dark  bool // Switched off: it gives no light.
}

// formSpec describes a family of shapes, such as stairs.
type formSpec struct {
	// states lists the properties that change the look, as "key=default|other ...".
	states   string
	look     func(p properties) look
	passable bool
	cutout   bool
	bulky    bool // Big enough to be seen as a cube from far away.
}

type property struct {
	key    string
	values []string
}

type variant struct {
	look
	boxIDs []BoxID
	state  string
}

// form is a formSpec worked out for every state. States that look alike share a variant.
type form struct {
	formSpec
	properties []property
	variants   []variant
	byState    []Block // For each combination of values, its variant.
}

func newForm(spec formSpec, boxID func(Box) BoxID) *form {
	f := &form{formSpec: spec}
	combinations := 1
	for field := range strings.FieldsSeq(f.states) {
		key, values, _ := strings.Cut(field, "=")
		p := property{key, strings.Split(values, "|")}
		f.properties, combinations = append(f.properties, p), combinations*len(p.values)
	}
	for combination := range combinations {
		values, state := f.stateAt(combination)
		v := variant{look: f.look(values), state: state}
		for _, box := range v.boxes {
			v.boxIDs = append(v.boxIDs, boxID(box))
		}
		slices.Sort(v.boxIDs)
		at := slices.IndexFunc(f.variants, v.looksLike)
		if at < 0 {
			at, f.variants = len(f.variants), append(f.variants, v)
		}
		f.byState = append(f.byState, Block(at))
	}
	return f
}

func (v variant) looksLike(o variant) bool {
	return v.shape == o.shape && v.fill == o.fill && v.slots == o.slots && v.dark == o.dark && slices.Equal(v.boxIDs, o.boxIDs)
}

// stateAt spells out a combination, leaving default values out of the text.
func (f *form) stateAt(combination int) (properties, string) {
	values, changed := properties{}, []string(nil)
	for _, p := range f.properties {
		i := combination % len(p.values)
		combination /= len(p.values)
		if values[p.key] = p.values[i]; i > 0 {
			changed = append(changed, p.key+"="+p.values[i])
		}
	}
	if changed == nil {
		return values, ""
	}
	return values, fmt.Sprintf("[%s]", strings.Join(changed, ","))
}

// variantFor returns how far after a kind's first row the given state lies.
func (f *form) variantFor(given properties) Block {
	combination, stride := 0, 1
	for _, p := range f.properties {
		value := given[p.key]
		if value == "low" || value == "tall" { // Walls have said so, in place of true, since 1.16.
			value = "true"
		}
		combination += stride * max(0, slices.Index(p.values, value))
		stride *= len(p.values)
	}
	return f.byState[combination]
}

// describe completes a row from what all the rows of its kind share.
func (v variant) describe(info BlockInfo, textures []string) BlockInfo {
	info.Shape, info.Fill, info.Boxes, info.state = v.shape, v.fill, v.boxIDs, v.state
	info.Occludes = v.shape == ShapeCube && info.Layer == Opaque
	if v.dark {
		info.Emission = RGB{}
	}
	if v.shape != ShapeNone {
		for side, s := range v.slots {
			info.Textures[side] = s.texture(textures)
		}
	}
	return info
}
