package world

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// moved returns the look after a quarter turn or a mirroring about the block's centre.
func (l look) moved(by mgl32.Mat3) look {
	move := func(c [3]uint8) mgl32.Vec3 {
		return by.Mul3x1(mgl32.Vec3{float32(c[0]), float32(c[1]), float32(c[2])}.Sub(blockCentre)).Add(blockCentre)
	}
	l.boxes, l.model = slices.Clone(l.boxes), l.model.moved(blockCentre, by)
	for i, b := range l.boxes {
		p, q := move(b.Min), move(b.Max)
		for axis := range p {
			l.boxes[i].Min[axis], l.boxes[i].Max[axis] = uint8(min(p[axis], q[axis])), uint8(max(p[axis], q[axis]))
		}
	}
	return l
}

// Each lists where the x, y and z axes go.
var (
	clockwise     = mgl32.Mat3{0, 0, 1, 0, 1, 0, -1, 0, 0}
	topToBottom   = mgl32.Mat3{1, 0, 0, 0, -1, 0, 0, 0, 1}
	topToTheNorth = mgl32.Mat3{1, 0, 0, 0, 0, -1, 0, 1, 0}
)

// turnedBy turns the look clockwise, seen from above, by quarters.
func (l look) turnedBy(quarters int) look {
	if quarters&3 == 0 {
		return l
	}
	by, s := mgl32.Ident3(), &l.slots
	for range quarters & 3 {
		by = clockwise.Mul3(by)
		s[East], s[South], s[West], s[North] = s[North], s[East], s[South], s[West]
	}
	return l.moved(by)
}

// upsideDown mirrors the look from top to bottom, and leaves its boxes' textures be.
func (l look) upsideDown() look { return l.moved(topToBottom) }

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
	l = l.moved(topToTheNorth)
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
	"standing": {"rotation=0|1|2|3|4|5|6|7|8|9|10|11|12|13|14|15", func(l look, p properties) look {
		rotation := p.number("rotation")
		nearest := l.turnedBy((rotation + 2) / 4 & 1)
		if rotation%4 != 0 {
			nearest.model = l.modelled().model.turnedBy(22.5 * float32(rotation))
		}
		return nearest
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
