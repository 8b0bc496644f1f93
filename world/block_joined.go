package world

import (
	"slices"
	"strconv"
)

// This file has the forms that reach out to their neighbours.

const (
	neighbours = "north=false|true east=false|true south=false|true west=false|true"
	wallArms   = "north=none|tall|low east=none|tall|low south=none|tall|low west=none|tall|low"
	wireArms   = "north=none|side|up east=none|side|up south=none|side|up west=none|side|up"
)

func (p properties) joins(direction string) bool {
	return p[direction] != "false" && p[direction] != "none"
}

// joined adds an arm, drawn northward, towards each connected neighbour.
func joined(p properties, l look, arm func(value string) look) look {
	for turns, direction := range compass {
		if p.joins(direction) {
			turned := arm(p[direction]).turnedBy(turns)
			l.boxes, l.model = slices.Concat(l.boxes, turned.boxes), slices.Concat(l.model, turned.model)
		}
	}
	return l
}

func always(l look) func(string) look { return func(string) look { return l } }

// straightRun reports whether exactly two opposite neighbours are connected, and alike, and how far to turn for them.
func straightRun(p properties) (turns int, ok bool) {
	if p.joins("east") {
		turns = 1
	}
	return turns, p["north"] == p["south"] && p["east"] == p["west"] && p.joins("north") != p.joins("east")
}

// throughRuns makes an end a run and a junction a crossing, which halves the
// rows that a rarely built connecting block takes.
func throughRuns(p properties) {
	var arms [4]bool
	odd := false
	for i, direction := range compass {
		arms[i] = p.joins(direction)
		odd = odd != arms[i]
	}
	for i, direction := range compass {
		p[direction] = strconv.FormatBool(arms[i] || odd && arms[i^2])
	}
}

func fenceLook(p properties) look {
	return joined(p, parts(box(6, 0, 6, 10, 16, 10)), always(parts(box(7, 6, 0, 9, 9, 6), box(7, 12, 0, 9, 15, 6))))
}

func wall(plainer func(properties)) formSpec {
	return formSpec{
		bulky: true, states: wallArms, finer: "up=true|false", plainer: plainer, look: wallLook,
		implied: func(p properties) string {
			_, straight := straightRun(p)
			return strconv.FormatBool(!straight)
		},
	}
}

func tallArms(p properties) {
	for _, direction := range compass {
		p[direction] = strconv.FormatBool(p.joins(direction))
	}
}

func wallLook(p properties) look {
	arm := func(value string, length uint8) look {
		if value == "low" {
			return parts(box(5, 0, 0, 11, 14, length))
		}
		return parts(box(5, 0, 0, 11, 16, length))
	}
	if p["up"] == "true" || !slices.ContainsFunc(compass, p.joins) {
		return joined(p, parts(box(4, 0, 4, 12, 16, 12)), func(value string) look { return arm(value, 4) })
	}
	if turns, ok := straightRun(p); ok {
		return arm(p[compass[turns]], 16).turnedBy(turns)
	}
	return joined(p, parts(), func(value string) look { return arm(value, 8) })
}

// paneLook leaves out the faces within the glass, which would show through it.
// The edges have the top's texture.
func paneLook(p properties) look {
	sheet := func(length uint8) look {
		l := parts(box(7, 0, 0, 9, 16, length))
		l.model = slices.Concat(l.boxes[0].faces(East, West), l.boxes[0].faces(Up, Down).showing(topSlot))
		return l
	}
	if turns, ok := straightRun(p); ok {
		return sheet(16).turnedBy(turns)
	}
	post := parts(box(7, 0, 7, 9, 16, 9))
	post.model = post.boxes[0].faces(Up, Down).showing(topSlot)
	for turns, direction := range compass {
		if !p.joins(direction) {
			face := post.boxes[0].faces(North).turnedBy(90 * float32(turns))
			if !p.joins(compass[turns^1]) && !p.joins(compass[turns^3]) {
				face = face.showing(topSlot)
			}
			post.model = append(post.model, face...)
		}
	}
	return joined(p, post, always(sheet(7)))
}

func clinging(p properties) look {
	l := joined(p, parts(), always(parts(box(0, 0, 1, 16, 16, 1))))
	if p["up"] == "true" {
		l.boxes = append(l.boxes, box(0, 15, 0, 16, 15, 16))
	}
	return l
}

func vineLook(p properties) look {
	if l := clinging(p); len(l.boxes) > 0 {
		return l
	}
	return look{shape: ShapeCross}
}

// crustLook draws each side that a lichen covers, and the floor if none is named.
func crustLook(p properties) look {
	l := clinging(p)
	if p["down"] == "true" || len(l.boxes) == 0 {
		l.boxes = append(l.boxes, box(0, 1, 0, 16, 1, 16))
	}
	return l
}

func firstSideOnly(p properties) {
	found := false
	for _, side := range []string{"down", "north", "east", "south", "west", "up"} {
		covered := p.joins(side)
		p[side], found = strconv.FormatBool(covered && !found), found || covered
	}
}

// wireLook cuts a dot and its arms out of a picture of a crossing.
func wireLook(p properties) look {
	dot := look{model: box(4, 0, 4, 12, 0, 12).faces(Up).shifted(0, 0.25, 0)}
	l := joined(p, dot, func(value string) look {
		arm := box(4, 0, 0, 12, 0, 4).faces(Up).shifted(0, 0.25, 0)
		if value == "up" {
			arm = append(arm, box(7, 0, 0, 9, 16, 0).faces(South).shifted(0, 0, 0.25)...)
		}
		return look{model: arm}
	})
	sheet := parts(box(0, 1, 0, 16, 1, 16))
	sheet.model = l.model
	return sheet
}
