package rules

import (
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// Click is where a player's aim meets a block.
type Click struct {
	Pos  world.Pos
	Face world.Face
	// Within is the point aimed at, from the block's lowest corner.
	Within mgl64.Vec3
	// Yaw is the player's, in radians clockwise from north, and Pitch in radians above the level.
	Yaw, Pitch float64
}

// turns returns the yaw in whole steps, of which a circle has count.
func (c Click) turns(count int) int {
	return int(math.Round(c.Yaw/(2*math.Pi)*float64(count))) & (count - 1)
}

// heading returns the level direction that is nearest to the player's view.
func (c Click) heading() world.Face { return compass[c.turns(4)] }

// view returns the nearest of all six directions.
func (c Click) view() world.Face {
	switch {
	case c.Pitch > math.Pi/4:
		return world.Up
	case c.Pitch < -math.Pi/4:
		return world.Down
	}
	return c.heading()
}

func (c Click) half() string {
	if c.Face == world.Down || c.Face != world.Up && c.Within[1] > 0.5 {
		return "top"
	}
	return "bottom"
}

// Place returns the changes that placing a block makes, or none if it has no room or nothing to hold it.
func Place(blocks Blocks, click Click, held world.Block) []Change {
	e, item := newEdit(blocks), parse(Item(held).Name())
	pos := click.Pos
	if e.addTo(pos, item, click.Face) {
		return e.finish()
	}
	if clicked := e.at(pos); !clicked.givesWay() || clicked.name() == item.name() && !item.Liquid {
		pos = beside(pos, click.Face)
	} else if click.Face = world.Up; clicked.place == "cling" {
		click.Face = click.heading().Opposite()
	}
	if !e.at(pos).givesWay() {
		e.addTo(pos, item, world.Diagonal)
		return e.finish()
	}
	// What cannot hold to the face that was clicked takes the next that will do.
	ahead := click.heading()
	for _, click.Face = range [...]world.Face{click.Face, world.Up, ahead.Opposite(), leftOf(ahead), rightOf(ahead), ahead, world.Down} {
		if b := e.oriented(pos, item, click); e.supported(pos, b) {
			e.put(pos, b)
			break
		}
	}
	return e.finish()
}

// addTo merges an item into the block at pos, if that takes it. The face is a diagonal if the click was on a neighbour.
func (e *edit) addTo(pos world.Pos, item *block, face world.Face) bool {
	there := e.at(pos)
	count, _ := strconv.Atoi(there.get(there.stack))
	switch half := there.get("type"); {
	case item.name() == "water" && there.get("waterlogged") == "false" && half != "double":
		e.set(pos, there.withFlag("waterlogged", true))
	case there.name() != item.name():
		return false
	case item.place == "slab" && (half == "bottom" && face == world.Up || half == "top" && face == world.Down || face == world.Diagonal):
		e.set(pos, item.with("type", "double"))
	case item.stack != "" && there.allows(item.stack, strconv.Itoa(count+1)):
		e.set(pos, there.with(item.stack, strconv.Itoa(count+1)))
	default:
		return false
	}
	return true
}

// put sets a block that has been turned to suit, with its other half, unless either has no room.
func (e *edit) put(pos world.Pos, b *block) {
	first, fits := e.soaked(pos, b)
	if side, paired := b.partnerSide(); paired && fits {
		key, values := "half", [2]string{"lower", "upper"}
		if b.pair == "ahead" {
			key, values = "part", [2]string{"foot", "head"}
		}
		other := beside(pos, side)
		second, secondFits := e.soaked(other, b.with(key, values[1]))
		if secondFits && e.at(other).givesWay() {
			e.set(pos, first.with(key, values[0]))
			e.set(other, second)
		}
		return
	}
	switch {
	case !fits:
	case b.join == "rail":
		e.layRail(pos, first)
	default:
		e.set(pos, e.joined(pos, first))
	}
}

// soaked returns a block as it stands in whatever water is at pos, and whether it can stand there.
func (e *edit) soaked(pos world.Pos, b *block) (_ *block, fits bool) {
	liquid, depth := e.at(pos).liquid()
	still := liquid != nil && liquid.refill && depth == source
	switch {
	case b.Flooded:
		return b, still
	case still && b.allows("waterlogged", "true"):
		return b.withFlag("waterlogged", true), true
	}
	return b, liquid == nil || !b.washesAway()
}

// oriented turns an item to suit a click.
func (e *edit) oriented(pos world.Pos, b *block, click Click) *block {
	if b.wall != "" && level(click.Face) {
		b = parse(strings.TrimSuffix(b.name(), b.wall) + "wall_" + b.wall)
	}
	rotation, mount := click.turns(16), "wall"
	if b.facing == "away" {
		rotation ^= 8
	}
	if !level(click.Face) {
		mount = map[world.Face]string{world.Up: "floor", world.Down: "ceiling"}[click.Face]
	}
	b = b.ifAllowed("facing", sideNames[b.facingFor(click)]).ifAllowed("face", mount).ifAllowed("rotation", strconv.Itoa(rotation)).
		ifAllowed("axis", "xyz"[click.Face/2:][:1]).ifAllowed("half", click.half()).ifAllowed("type", click.half()).
		ifAllowed("hanging", strconv.FormatBool(click.Face == world.Down))
	switch {
	case b.place == "door":
		return b.with("hinge", e.hinge(pos, b, click)).withFlag("open", false)
	case b.place == "cling":
		return b.ifAllowed(sideNames[click.Face.Opposite()], "true")
	case b.join == "rail" && sameAxis(click.heading(), world.East):
		return b.with("shape", "east_west")
	}
	return b
}

func (b *block) facingFor(click Click) world.Face {
	onWall, upright := level(click.Face), b.allows("facing", "down")
	switch {
	case b.place == "bracket":
		return rightOf(click.Face)
	case onWall && (b.place == "trapdoor" || b.allows("face", "wall")), b.facing == "face" && (onWall || upright):
		return click.Face
	case b.facing == "into" && (onWall || upright):
		return click.Face.Opposite()
	case b.facing == "right":
		return rightOf(click.heading())
	}
	ahead := click.heading()
	if upright {
		ahead = click.view()
	}
	if b.facing == "away" {
		return ahead
	}
	return ahead.Opposite()
}

// hinge makes a door the pair of one beside it. A lone door hangs on its firmer side, or else on the side that was clicked.
func (e *edit) hinge(pos world.Pos, door *block, click Click) string {
	pull := func(side world.Face) (firmness int) {
		next := beside(pos, side)
		if other := e.at(next); other.place == "door" && other.facingSide() == door.facingSide() {
			return -3
		}
		for _, p := range [...]world.Pos{next, beside(next, world.Up)} {
			if e.at(p).covers(side.Opposite(), wholeSide) {
				firmness++
			}
		}
		return firmness
	}
	right := rightOf(door.facingSide())
	aimed := world.Point{Block: click.Pos}.Sub(world.Point{Block: pos}).Add(click.Within)
	offCentre := (aimed[0]-0.5)*float64(right.Normal().X) + (aimed[2]-0.5)*float64(right.Normal().Z)
	if lead := pull(right) - pull(right.Opposite()); lead > 0 || lead == 0 && offCentre > 0 {
		return "right"
	}
	return "left"
}
