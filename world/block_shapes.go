package world

import (
	"slices"
	"strconv"
	"strings"
)

const (
	facings    = "facing=north|east|south|west"
	neighbours = "north=false|true east=false|true south=false|true west=false|true"
)

// compass lists the level directions clockwise, seen from above.
var compass = []string{"north", "east", "south", "west"}

// codedForms are the forms whose states do more than turn a fixed set of boxes.
// The rest are the shape lines of data/shapes.txt.
var codedForms = map[string]formSpec{
	"none":          {passable: true, look: func(properties) look { return look{} }},
	"layers":        {bulky: true, states: "layers=1|2|3|4|5|6|7|8", look: func(p properties) look { return filled(p.number("layers")) }},
	"fluid":         {bulky: true, states: "level=0|1|2|3|4|5|6|7", look: func(p properties) look { return filled(8 - p.number("level")) }},
	"trodden":       {bulky: true, look: func(properties) look { return filled(7) }},
	"switch":        {states: "lit=false|true", look: switchLook},
	"slab":          {bulky: true, states: "type=bottom|top|double", look: slabLook},
	"stairs":        {bulky: true, states: facings + " half=bottom|top", look: stairsLook},
	"cornered":      {bulky: true, states: facings + " half=bottom|top shape=straight|inner_left|inner_right|outer_left|outer_right", look: stairsLook},
	"fence":         {states: neighbours, look: fenceLook},
	"wall":          {bulky: true, states: neighbours, look: wallLook},
	"plain_wall":    {bulky: true, states: neighbours, look: simplified(wallLook)},
	"pane":          {cutout: true, states: neighbours, look: paneLook},
	"plain_pane":    {cutout: true, states: neighbours, look: simplified(paneLook)},
	"fence_gate":    {states: facings + " open=false|true", look: gateLook},
	"door":          {cutout: true, states: facings + " half=lower|upper open=false|true hinge=left|right", look: doorLook},
	"trapdoor":      {cutout: true, states: facings + " half=bottom|top open=false|true", look: trapdoorLook},
	"rail":          {cutout: true, passable: true, states: railStates, look: railLook},
	"vine":          {cutout: true, passable: true, states: neighbours, look: vineLook},
	"crust":         {cutout: true, passable: true, states: neighbours + " up=false|true down=false|true", look: crustLook},
	"cross":         plant("", func(properties) slot { return 0 }),
	"tall":          plant("half=lower|upper", func(p properties) slot { return p.pick("half", "upper", 1) }),
	"crop":          plant("age=0|1|2|3|4|5|6|7", func(p properties) slot { return slot(p.number("age") / 2) }),
	"short_crop":    plant("age=0|1|2|3", func(p properties) slot { return slot(p.number("age")) }),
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

func spikeSlot(p properties) slot {
	return 1 - p.pick("thickness", "tip", 1) + p.pick("vertical_direction", "down", 2)
}

func berriedLook(p properties) look {
	return look{shape: ShapeCross, slots: everySide(p.pick("berries", "true", 1)), dark: p["berries"] != "true"}
}

func switchLook(p properties) look {
	return look{shape: ShapeCube, slots: everySide(p.pick("lit", "true", 1)), dark: p["lit"] != "true"}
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

// joined adds a copy of the northward arm towards each connected neighbour.
func joined(p properties, centre []Box, arm ...Box) look {
	l := parts(centre...)
	for turns, direction := range compass {
		if p[direction] == "true" {
			l.boxes = append(l.boxes, parts(arm...).turnedBy(turns).boxes...)
		}
	}
	return l
}

// straightRun reports whether exactly two opposite neighbours are connected, and how far to turn for them.
func straightRun(p properties) (turns int, ok bool) {
	ok = p["north"] == p["south"] && p["east"] == p["west"] && p["north"] != p["east"]
	return int(p.pick("east", "true", 1)), ok
}

// simplified draws an end as a run and a junction as a crossing, which halves
// the rows that a rarely built connecting block takes.
func simplified(full func(properties) look) func(properties) look {
	return func(p properties) look {
		count := 0
		for _, direction := range compass {
			count += int(p.pick(direction, "true", 1))
		}
		if count%2 == 0 {
			return full(p)
		}
		mirrored := properties{}
		for i, direction := range compass {
			mirrored[direction] = strconv.FormatBool(p[direction] == "true" || p[compass[i^2]] == "true")
		}
		return full(mirrored)
	}
}

func fenceLook(p properties) look {
	return joined(p, []Box{box(6, 0, 6, 10, 16, 10)}, box(7, 6, 0, 9, 9, 6), box(7, 12, 0, 9, 15, 6))
}

func wallLook(p properties) look {
	if turns, ok := straightRun(p); ok {
		return parts(box(5, 0, 0, 11, 16, 16)).turnedBy(turns)
	}
	return joined(p, []Box{box(4, 0, 4, 12, 16, 12)}, box(5, 0, 0, 11, 16, 4))
}

func paneLook(p properties) look {
	if turns, ok := straightRun(p); ok {
		return parts(box(7, 0, 0, 9, 16, 16)).turnedBy(turns)
	}
	return joined(p, []Box{box(7, 0, 7, 9, 16, 9)}, box(7, 0, 0, 9, 16, 7))
}

func gateLook(p properties) look {
	l := parts(box(0, 5, 7, 2, 16, 9), box(14, 5, 7, 16, 16, 9))
	if p["open"] != "true" {
		l.boxes = append(l.boxes, box(2, 6, 7, 14, 9, 9), box(2, 12, 7, 14, 15, 9), box(6, 9, 7, 10, 12, 9))
	}
	return l.turnedBy(p.quarterTurns())
}

// panel is a door's leaf against the south side, where one that faces north stands.
func panel() look { return parts(box(0, 0, 13, 16, 16, 16)) }

func doorLook(p properties) look {
	turns := p.quarterTurns()
	if p["open"] == "true" {
		turns += 1 + int(p.pick("hinge", "right", 2))
	}
	l := panel().turnedBy(turns)
	l.slots = everySide(p.pick("half", "upper", 1))
	return l
}

func trapdoorLook(p properties) look {
	switch {
	case p["open"] == "true":
		return panel().turnedBy(p.quarterTurns())
	case p["half"] == "top":
		return parts(box(0, 13, 0, 16, 16, 16))
	}
	return parts(box(0, 0, 0, 16, 3, 16))
}

const railStates = "shape=north_south|east_west|ascending_north|ascending_east|ascending_south|ascending_west|" +
	"south_east|south_west|north_west|north_east"

func railLook(p properties) look {
	l := parts(box(0, 1, 0, 16, 1, 16))
	texture := p.pick("shape", "east_west", turned)
	if direction, climbs := strings.CutPrefix(p["shape"], "ascending_"); climbs {
		l.boxes = nil
		for z := uint8(0); z < 16; z += 2 { // Boxes cannot slope, so the track climbs in strips.
			l.boxes = append(l.boxes, box(0, 16-z, z, 16, 16-z, z+2))
		}
		turns := slices.Index(compass, direction)
		l, texture = l.turnedBy(turns), slot(turns&1)*turned
	}
	if turns := slices.Index([]string{"south_east", "south_west", "north_west", "north_east"}, p["shape"]); turns >= 0 {
		texture = topSlot + slot(turns)*turned
	}
	l.slots = everySide(texture)
	return l
}

func vineLook(p properties) look {
	if l := joined(p, nil, box(0, 0, 1, 16, 16, 1)); len(l.boxes) > 0 {
		return l
	}
	return look{shape: ShapeCross}
}

// crustLook draws the first of the sides that a lichen covers, and the floor if none is named.
func crustLook(p properties) look {
	floor := parts(box(0, 1, 0, 16, 1, 16))
	if p["down"] == "true" {
		return floor
	}
	if l := vineLook(p); len(l.boxes) > 0 {
		return parts(l.boxes[0])
	}
	if p["up"] == "true" {
		return floor.upsideDown()
	}
	return floor
}
