package world

import (
	"slices"
	"strconv"
	"strings"
)

// moved returns the look with each corner of its boxes mapped.
func (l look) moved(move func(p [3]uint8) [3]uint8) look {
	l.boxes = slices.Clone(l.boxes)
	for i, b := range l.boxes {
		p, q := move(b.Min), move(b.Max)
		for axis := range p {
			l.boxes[i].Min[axis], l.boxes[i].Max[axis] = min(p[axis], q[axis]), max(p[axis], q[axis])
		}
	}
	return l
}

// turnedBy turns the look clockwise, seen from above, by quarters.
func (l look) turnedBy(quarters int) look {
	for range quarters & 3 {
		l = l.moved(func(p [3]uint8) [3]uint8 { return [3]uint8{16 - p[2], p[1], p[0]} })
		s := &l.slots
		s[East], s[South], s[West], s[North] = s[North], s[East], s[South], s[West]
	}
	return l
}

// upsideDown mirrors the boxes from top to bottom, and leaves the textures be.
func (l look) upsideDown() look {
	return l.moved(func(p [3]uint8) [3]uint8 { return [3]uint8{p[0], 16 - p[1], p[2]} })
}

// pointed tips a look that points up so that it points in a direction.
func (l look) pointed(direction string) look {
	switch direction {
	case "up":
		return l
	case "down":
		l.slots[Up], l.slots[Down] = l.slots[Down], l.slots[Up]
		return l.upsideDown()
	}
	turns := slices.Index(compass, direction)
	top, bottom, along := l.slots[Up], l.slots[Down], slot(turns&1)*turned
	l = l.moved(func(p [3]uint8) [3]uint8 { return [3]uint8{p[0], p[2], 16 - p[1]} })
	l.slots = [SideCount]slot{East: turned, West: turned, Up: along, Down: along, North: top, South: bottom}
	return l.turnedBy(turns)
}

// turningRule says how the states of a shape line place its boxes.
type turningRule struct {
	states string
	place  func(l look, p properties) look
}

var turningRules = map[string]turningRule{
	"fixed": {"", func(l look, _ properties) look { return l }},
	"facing": {facings, func(l look, p properties) look {
		l.slots[North] = frontSlot
		return l.turnedBy(p.quarterTurns())
	}},
	"crosswise": {facings, func(l look, p properties) look { return l.turnedBy(p.quarterTurns() & 1) }},
	"pointing":  {"facing=up|down|north|east|south|west", func(l look, p properties) look { return l.pointed(p["facing"]) }},
	"axis": {"axis=y|x|z", func(l look, p properties) look {
		return l.pointed(map[string]string{"y": "up", "x": "east", "z": "south"}[p["axis"]])
	}},
	"mounted": {"face=floor|wall|ceiling " + facings, func(l look, p properties) look {
		l = l.pointed(map[string]string{"floor": "up", "wall": p["facing"], "ceiling": "down"}[p["face"]])
		l.slots = upright
		return l
	}},
	"standing": {"rotation=0|1|2|3|4|5|6|7|8|9|10|11|12|13|14|15", func(l look, p properties) look {
		return l.turnedBy((p.number("rotation") + 2) / 4 & 1)
	}},
	"hanging": {"hanging=false|true", func(l look, p properties) look {
		if p["hanging"] != "true" {
			l.boxes = l.boxes[:len(l.boxes)-1]
		}
		return l
	}},
}

// parseShape reads the columns of a shape line that follow its name.
func parseShape(columns []string) formSpec {
	options := strings.Split(columns[0], ",")
	rule, ok := turningRules[options[0]]
	if !ok {
		panic("world: no turning rule is called " + options[0])
	}
	drawn := filled(8)
	for _, column := range columns[1:] {
		var n [6]uint8
		for i, number := range strings.Split(column, ",") {
			n[i] = uint8(mustNumber(strconv.ParseUint(number, 10, 5)))
		}
		drawn = parts(append(drawn.boxes, Box{[3]uint8(n[:3]), [3]uint8(n[3:])})...)
	}
	return formSpec{
		states:   rule.states,
		look:     func(p properties) look { return rule.place(drawn, p) },
		passable: slices.Contains(options, "passable"),
		cutout:   slices.Contains(options, "cutout"),
		bulky:    slices.Contains(options, "bulky"),
	}
}
