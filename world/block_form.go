package world

import (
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
	slotCount
	// turned is added to a slot once for each quarter turn, clockwise.
	turned slot = 0x10
)

// everySlot completes a list of textures. A missing bottom is the top, and anything else the side.
func everySlot(listed []string) []string {
	for len(listed) < int(slotCount) {
		from := sideSlot
		if len(listed) == int(bottomSlot) {
			from = topSlot
		}
		listed = append(slices.Clip(listed), listed[from])
	}
	return listed
}

func (s slot) texture(pictures []string) string {
	if s < turned {
		return pictures[s]
	}
	return pictures[s%turned] + strings.Repeat(TurnedSuffix, int(s/turned))
}

var upright = [SideCount]slot{Up: topSlot, Down: bottomSlot}

// look is how one state of a form appears.
type look struct {
	shape   Shape
	fill    Fill
	boxes   []Box
	model   model // Drawn in place of the boxes, if there is one.
	slots   [SideCount]slot
	dark    bool // Switched off: it gives no light.
	running bool // A liquid that is not its own source.
	snowy   bool // Turf under snow, which looks the same whatever its kind.
}

// formSpec describes a family of shapes, such as stairs.
type formSpec struct {
	// states lists the properties that pick a row, as "key=default|other ...".
	states string
	// finer lists those that only pick a variant of the row.
	finer string
	// plainer, if set, changes a state into the one whose row it shares.
	plainer func(p properties)
	// implied, if set, gives the default of the last property from the others.
	implied func(p properties) string
	look    func(p properties) look

	passable bool
	cutout   bool
	bulky    bool // Big enough to be seen as a cube from far away.
	motion   Motion
}

type property struct {
	key    string
	values []string
}

func parseStates(states string) (list []property) {
	for field := range strings.FieldsSeq(states) {
		key, values, _ := strings.Cut(field, "=")
		list = append(list, property{key, strings.Split(values, "|")})
	}
	return list
}

// synonyms let fences read a wall's values, and walls those that they had before Minecraft 1.16.
// A liquid falls at every level from 8 up.
var synonyms = map[string]string{
	"low": "true", "tall": "true", "true": "tall", "9": "8", "10": "8", "11": "8", "12": "8", "13": "8", "14": "8", "15": "8",
}

// index returns the place of a value, or -1.
func (p property) index(value string) int {
	if at := slices.Index(p.values, value); at >= 0 {
		return at
	}
	return slices.Index(p.values, synonyms[value])
}

// formState is one combination of a form's values.
type formState struct {
	look
	boxIDs []BoxID
	text   string
	row    int // Which of the form's rows it is, or is a variant of.
}

// form is a formSpec worked out for every state.
type form struct {
	formSpec
	properties []property
	all        []formState
	rows       []int // The state that each row is.
}

func newForm(spec formSpec, boxID func(Box) BoxID) *form {
	f := &form{formSpec: spec, properties: parseStates(spec.states + " " + spec.finer)}
	f.all = make([]formState, 0, f.stateCount())
	plainer, finer := make([]int, f.stateCount()), parseStates(f.finer)
	for i := range plainer {
		values := f.valuesOf(i)
		s := formState{look: f.look(values), text: f.spell(values)}
		for _, box := range s.boxes {
			s.boxIDs = append(s.boxIDs, boxID(box))
		}
		slices.Sort(s.boxIDs)
		for _, p := range finer {
			delete(values, p.key)
		}
		if f.plainer != nil {
			f.plainer(values)
		}
		f.all, plainer[i] = append(f.all, s), f.stateFor(values)
	}
	f.shareRows(plainer)
	return f
}

// stateCount stops counting once it is past MaxStates.
func (f *form) stateCount() int {
	count := 1
	for _, p := range f.properties {
		count = min(count*len(p.values), MaxStates+1)
	}
	return count
}

// shareRows gives one row to all the states whose plainer forms have the same boxes and textures.
func (f *form) shareRows(plainer []int) {
	for i, plain := range plainer {
		row := slices.IndexFunc(f.rows, func(own int) bool { return f.all[own].resembles(&f.all[plain]) })
		if row < 0 {
			row, f.rows = len(f.rows), append(f.rows, plain)
		}
		f.all[i].row = row
	}
}

func (s *formState) resembles(o *formState) bool {
	return s.shape == o.shape && s.fill == o.fill && s.slots == o.slots && s.dark == o.dark && s.running == o.running && s.snowy == o.snowy &&
		slices.Equal(s.boxIDs, o.boxIDs)
}

func (f *form) valuesOf(state int) properties {
	values := properties{}
	for _, p := range f.properties {
		values[p.key] = p.values[state%len(p.values)]
		state /= len(p.values)
	}
	return values
}

// spell writes out the values that are not defaults.
func (f *form) spell(values properties) string {
	var changed []string
	for i, p := range f.properties {
		usual := p.values[0]
		if f.implied != nil && i == len(f.properties)-1 {
			usual = f.implied(values)
		}
		if values[p.key] != usual {
			changed = append(changed, p.key+"="+values[p.key])
		}
	}
	if changed == nil {
		return ""
	}
	return "[" + strings.Join(changed, ",") + "]"
}

// stateFor returns the state with the given values. One that is missing or unknown takes its default.
func (f *form) stateFor(given properties) int {
	state, stride := 0, 1
	for i, p := range f.properties {
		at := p.index(given[p.key])
		if at < 0 && f.implied != nil && i == len(f.properties)-1 {
			at = p.index(f.implied(f.valuesOf(state)))
		}
		state += stride * max(at, 0)
		stride *= len(p.values)
	}
	return state
}

// describe completes a look from what all the looks of its kind share.
func (s *formState) describe(info BlockInfo) BlockInfo {
	info.Shape, info.Fill, info.Boxes, info.Model, info.state = s.shape, s.fill, s.boxIDs, s.model, s.text
	info.Occludes = s.shape == ShapeCube && info.Layer == Opaque
	if s.dark {
		info.Emission = RGB{}
	}
	if s.running {
		info.Motion = Flow
	}
	if s.shape != ShapeNone {
		for side, slot := range s.slots {
			info.Textures[side] = slot.texture(info.Pictures)
		}
	}
	if side := "grass_block_snow"; s.snowy {
		info.Textures = [SideCount]string{East: side, West: side, South: side, North: side, Up: "snow", Down: info.Textures[Down]}
	}
	return info
}
