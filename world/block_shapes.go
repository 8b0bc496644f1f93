package world

import "strconv"

func formSpecFor(spec string) formSpec {
	cube := func(fill int) look { return look{shape: ShapeCube, fill: Fill(fill & 7), slots: upright} }
	switch spec {
	case "none":
		return formSpec{passable: true, look: func(properties) look { return look{} }}
	case "cube":
		return formSpec{look: func(properties) look { return cube(8) }}
	case "pillar":
		return formSpec{states: "axis=y|x|z", look: func(p properties) look {
			l := cube(8)
			switch p["axis"] {
			case "x":
				l.slots = [SideCount]slot{topSlot, topSlot, turned, turned, turned, turned}
			case "z":
				l.slots = [SideCount]slot{turned, turned, sideSlot, sideSlot, topSlot, topSlot}
			}
			return l
		}}
	case "layers":
		return formSpec{bulky: true, states: "layers=1|2|3|4|5|6|7|8", look: func(p properties) look { return cube(mustNumber(strconv.Atoi(p["layers"]))) }}
	case "fluid":
		return formSpec{bulky: true, states: "level=0|1|2|3|4|5|6|7", look: func(p properties) look { return cube(8 - mustNumber(strconv.Atoi(p["level"]))) }}
	case "cross":
		return formSpec{passable: true, cutout: true, look: func(properties) look { return look{shape: ShapeCross} }}
	case "tall":
		return formSpec{passable: true, cutout: true, states: "half=lower|upper", look: func(p properties) look {
			if p["half"] == "upper" {
				return look{shape: ShapeCross, slots: [SideCount]slot{1, 1, 1, 1, 1, 1}}
			}
			return look{shape: ShapeCross}
		}}
	case "pad":
		return formSpec{passable: true, cutout: true, look: func(properties) look {
			return look{shape: ShapeBoxes, boxes: []Box{{Max: [3]uint8{16, 1, 16}}}}
		}}
	}
	panic("world: no form is called " + spec)
}
