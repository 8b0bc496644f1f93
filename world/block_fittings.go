package world

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// This file has the forms that swing, lean or slope. Each is drawn facing north.

func gateLook(p properties) look {
	l := parts(box(0, 5, 7, 2, 16, 9), box(14, 5, 7, 16, 16, 9))
	if p["open"] == "true" {
		for _, x := range []uint8{0, 14} {
			l.boxes = append(l.boxes, box(x, 6, 1, x+2, 15, 3), box(x, 6, 3, x+2, 9, 7), box(x, 12, 3, x+2, 15, 7))
		}
	} else {
		l.boxes = append(l.boxes, box(2, 6, 7, 14, 9, 9), box(2, 12, 7, 14, 15, 9), box(6, 9, 7, 10, 12, 9))
	}
	if p["in_wall"] == "true" {
		for i := range l.boxes {
			l.boxes[i].Min[1] -= 3
			l.boxes[i].Max[1] -= 3
		}
	}
	return l.turnedBy(p.quarterTurns())
}

func northOrEast(p properties) { p["facing"] = compass[p.quarterTurns()&1] }

// panel is a door's leaf against the south side, where one that faces north stands.
var panel = box(0, 0, 13, 16, 16, 16)

// doorLook keeps the left of the picture at the hinge, from either side.
func doorLook(p properties) look {
	turns, mirrored := p.quarterTurns(), p["hinge"] == "right"
	if p["open"] == "true" {
		turns, mirrored = turns+1+int(p.pick("hinge", "right", 2)), !mirrored
	}
	l, half := parts(panel), p.pick("half", "upper", topSlot)
	back := panel.faces(South).changed(ModelFace.reversed).shifted(0, 0, -3)
	l.model = slices.Concat(panel.faces(East, West, Up, Down, South), back).showing(half)
	if mirrored {
		l.model = l.model.moved(blockCentre, mgl32.Diag3(mgl32.Vec3{-1, 1, 1}))
	}
	l.slots = everySide(half)
	return l.turnedBy(turns)
}

func trapdoorLook(p properties) look {
	l := parts(box(0, 0, 0, 16, 3, 16)).modelled()
	if p["open"] == "true" {
		l = l.pointed("north")
		l.slots = upright
	} else if p["half"] == "top" {
		l = l.upsideDown()
	}
	return l.turnedBy(p.quarterTurns())
}

// bedLook has a frame of the bottom's texture, and linen of the front's.
func bedLook(p properties) look {
	l := parts(box(0, 0, 0, 16, 9, 16))
	frame := slices.Concat(box(0, 3, 0, 16, 5, 16).faces(East, West, Down, North), box(0, 0, 0, 3, 3, 3).faces(), box(13, 0, 0, 16, 3, 3).faces())
	l.model = frame.showing(bottomSlot)
	if p["part"] != "head" {
		l.model = slices.Concat(l.model, box(0, 5, 0, 16, 9, 16).faces(), box(0, 3, 0, 16, 5, 16).faces(South).showing(bottomSlot)).turnedBy(180)
		return l.turnedBy(p.quarterTurns())
	}
	linen := slices.Concat(box(0, 5, 0, 16, 8, 9).faces(), box(2, 8, 1, 14, 10, 7).faces()).showing(frontSlot)
	l.model = slices.Concat(l.model, linen, box(0, 5, 9, 16, 9, 16).faces(), box(0, 3, 0, 16, 5, 16).faces(South).showing(bottomSlot))
	return l.turnedBy(p.quarterTurns())
}

const railStates = "shape=north_south|east_west|ascending_north|ascending_east|ascending_south|ascending_west|" +
	"south_east|south_west|north_west|north_east"

// railLook shows the top's texture on a curve, and the bottom's when it is powered.
func railLook(p properties) look {
	l, texture := parts(box(0, 1, 0, 16, 1, 16)), p.pick("powered", "true", bottomSlot)
	if direction, climbs := strings.CutPrefix(p["shape"], "ascending_"); climbs {
		slope := l.boxes[0].faces(Up).shifted(0, 16, 0).showing(texture)
		slope[0].Down[1] = -16
		l.boxes, l.model = nil, slope.twoSided()
		for z := uint8(0); z < 16; z += 2 { // It is aimed at as a flight of strips.
			l.boxes = append(l.boxes, box(0, 16-z, z, 16, 16-z, z+2))
		}
		l = l.turnedBy(slices.Index(compass, direction))
	}
	texture += p.pick("shape", "east_west", turned)
	if turns := slices.Index([]string{"south_east", "south_west", "north_west", "north_east"}, p["shape"]); turns >= 0 {
		texture = topSlot + slot(turns)*turned
	}
	l.slots = everySide(texture)
	return l
}

// stick is a torch, or a lever's handle, as their textures show them.
var stick = box(7, 0, 7, 9, 10, 9)

func wallTorchLook(p properties) look {
	l := parts(box(7, 3, 14, 9, 8, 16), box(7, 6, 11, 9, 13, 14))
	foot := stick.faces(Down).showing(sideSlot)
	for i := range foot[0].UV {
		foot[0].UV[i][1] += 7
	}
	l.model = slices.Concat(stick.faces(East, West, Up, South, North), foot).leaning(mgl32.Vec3{8, 0, 8}, 22.5).shifted(0, 3.5, 8)
	return l.turnedBy(p.quarterTurns())
}

const mounts = "face=floor|wall|ceiling " + facings

// mounted fixes a look that lies on the floor to a floor, a wall or a ceiling.
func mounted(l look, p properties) look {
	switch p["face"] {
	case "wall":
		l = l.pointed("north")
	case "ceiling":
		l = l.upsideDown()
	}
	l = l.turnedBy(p.quarterTurns())
	l.slots = upright
	return l
}

func turnsOnlyOnWalls(p properties) {
	if p["face"] != "wall" {
		p["facing"] = "north"
	}
}

func buttonLook(p properties) look {
	return mounted(parts(box(5, 0, 6, 11, 2-uint8(p.pick("powered", "true", 1)), 10)), p)
}

// leverLook has a handle of the front's texture.
func leverLook(p properties) look {
	l, degrees := parts(box(5, 0, 4, 11, 3, 12)).modelled(), float32(-45)
	if p["powered"] == "true" {
		degrees = 45
	}
	handle := stick.faces(East, West, Up, South, North).showing(frontSlot).leaning(mgl32.Vec3{8, 0, 8}, degrees).shifted(0, 1, 0)
	l.boxes, l.model = append(l.boxes, box(7, 3, 2, 9, 8, 14)), append(l.model, handle...)
	return mounted(l, p)
}

func portalLook(p properties) look {
	l := parts(box(0, 0, 6, 16, 16, 10))
	l.model = l.boxes[0].faces(South, North)
	return l.turnedBy(int(p.pick("axis", "z", 1)))
}
