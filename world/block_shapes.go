package world

import (
	"slices"
	"strconv"
	"strings"
)

const (
	facings = "facing=north|east|south|west"
	corners = "shape=straight|inner_left|inner_right|outer_left|outer_right"
	powered = "powered=false|true"
)

// compass lists the level directions clockwise, seen from above.
var compass = []string{"north", "east", "south", "west"}

// codedForms are the forms whose states do more than turn a fixed set of boxes.
// The rest are the shape lines of data/shapes.txt.
var codedForms = map[string]formSpec{
	"none":          {passable: true, look: func(properties) look { return look{} }},
	"layers":        {bulky: true, states: "layers=1|2|3|4|5|6|7|8", look: func(p properties) look { return filled(p.number("layers")) }},
	"fluid":         {bulky: true, states: "level=0|1|2|3|4|5|6|7|8", look: fluidLook},
	"trodden":       {bulky: true, look: func(properties) look { return filled(7) }},
	"switch":        {states: "lit=false|true", look: switchLook},
	"turf":          {states: "snowy=false|true", look: turfLook},
	"slab":          {bulky: true, states: "type=bottom|top|double", look: slabLook},
	"stairs":        {bulky: true, states: facings + " half=bottom|top", finer: corners, look: stairsLook},
	"cornered":      {bulky: true, states: facings + " half=bottom|top " + corners, look: stairsLook},
	"fence":         {states: neighbours, look: fenceLook},
	"wall":          wall(tallArms),
	"plain_wall":    wall(throughRuns),
	"pane":          {cutout: true, states: neighbours, look: paneLook},
	"plain_pane":    {cutout: true, states: neighbours, plainer: throughRuns, look: paneLook},
	"fence_gate":    {states: facings + " open=false|true", finer: "in_wall=false|true", plainer: northOrEast, look: gateLook},
	"door":          {cutout: true, states: facings + " half=lower|upper open=false|true hinge=left|right", look: doorLook},
	"trapdoor":      {cutout: true, states: facings + " half=bottom|top open=false|true", look: trapdoorLook},
	"bed":           {finer: facings + " part=foot|head", look: bedLook},
	"rail":          {cutout: true, passable: true, states: railStates, finer: powered, look: railLook},
	"wire":          {cutout: true, passable: true, finer: wireArms, look: wireLook},
	"wall_torch":    {passable: true, states: facings, look: wallTorchLook},
	"button":        {passable: true, states: mounts, finer: powered, plainer: turnsOnlyOnWalls, look: buttonLook},
	"lever":         {passable: true, states: mounts, finer: powered, plainer: turnsOnlyOnWalls, look: leverLook},
	"gateway":       {passable: true, finer: "axis=x|z", look: portalLook},
	"vine":          {cutout: true, passable: true, states: neighbours, finer: "up=false|true", look: vineLook},
	"crust":         {cutout: true, passable: true, states: neighbours + " up=false|true down=false|true", plainer: firstSideOnly, look: crustLook},
	"cross":         swaying(plant("", func(properties) slot { return 0 })),
	"tall":          swaying(plant("half=lower|upper", func(p properties) slot { return p.pick("half", "upper", 1) })),
	"crop":          swaying(plant("age=0|1|2|3|4|5|6|7", func(p properties) slot { return slot(p.number("age") / 2) })),
	"short_crop":    swaying(plant("age=0|1|2|3", func(p properties) slot { return slot(p.number("age")) })),
	"bud":           plant("facing=up|down", func(p properties) slot { return p.pick("facing", "down", 2*turned) }),
	"spike":         plant("vertical_direction=up|down thickness=tip|frustum|middle|base", spikeSlot),
	"berried_plant": {cutout: true, passable: true, states: "berries=true|false", look: berriedLook},
}

func (p properties) number(key string) int { return mustNumber(strconv.Atoi(p[key])) }

// pick returns s if the property has the value, and else the side slot.
func (p properties) pick(key, value string, s slot) slot {
	if p[key] == value {
		return s
	}
	return sideSlot
}

func (p properties) quarterTurns() int { return slices.Index(compass, p["facing"]) }

func everySide(s slot) [SideCount]slot { return [SideCount]slot{s, s, s, s, s, s} }

func filled(eighths int) look { return look{shape: ShapeCube, fill: Fill(eighths & 7), slots: upright} }

func box(x0, y0, z0, x1, y1, z1 uint8) Box { return Box{[3]uint8{x0, y0, z0}, [3]uint8{x1, y1, z1}} }

func parts(boxes ...Box) look { return look{shape: ShapeBoxes, boxes: boxes, slots: upright} }

func plant(states string, texture func(properties) slot) formSpec {
	return formSpec{cutout: true, passable: true, states: states, look: func(p properties) look {
		return look{shape: ShapeCross, slots: everySide(texture(p))}
	}}
}

func swaying(spec formSpec) formSpec {
	spec.motion = Sway
	return spec
}

func spikeSlot(p properties) slot {
	return 1 - p.pick("thickness", "tip", 1) + p.pick("vertical_direction", "down", 2)
}

func berriedLook(p properties) look {
	return look{shape: ShapeCross, slots: everySide(p.pick("berries", "true", 1)), dark: p["berries"] != "true"}
}

func switchLook(p properties) look {
	return look{shape: ShapeCube, slots: everySide(p.pick("lit", "true", 1)), dark: p["lit"] != "true"}
}

func turfLook(p properties) look {
	return look{shape: ShapeCube, slots: upright, snowy: p["snowy"] == "true"}
}

// fluidLook is a source at level 0, ever shallower up to 7, and falling at 8.
func fluidLook(p properties) look {
	l := filled(8 - p.number("level"))
	l.running = p["level"] != "0"
	return l
}

func slabLook(p properties) look {
	switch p["type"] {
	case "top":
		return parts(box(0, 8, 0, 16, 16, 16))
	case "double":
		return filled(8)
	}
	return filled(4)
}

func stairsLook(p properties) look {
	l := parts(box(0, 0, 0, 16, 8, 16))
	step := box(0, 8, 0, 16, 16, 8)
	kind, side, _ := strings.Cut(p["shape"], "_")
	turns := p.quarterTurns()
	if side == "right" { // A right corner is the next direction's left one.
		turns++
	}
	switch kind {
	case "inner":
		l.boxes = append(l.boxes, box(0, 8, 8, 8, 16, 16))
	case "outer":
		step.Max[0] = 8
	}
	l.boxes = append(l.boxes, step)
	if p["half"] == "top" {
		l = l.upsideDown()
	}
	return l.turnedBy(turns)
}
