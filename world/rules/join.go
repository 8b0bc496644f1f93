package rules

import (
	"slices"

	"github.com/yonder/yonder/world"
)

// joinsWith lists, for each way of joining, the others that it reaches out to. All reach out to a full side.
var joinsWith = map[string][]string{
	"fence":       {"fence", "gate"},
	"brick_fence": {"brick_fence", "gate"},
	"pane":        {"pane", "wall"},
	"wall":        {"wall", "pane", "gate"},
}

// joined returns a block as its neighbours would have it. Rails are the exception, as a track depends on the order of its laying.
func (e *edit) joined(pos world.Pos, b *block) *block {
	switch b.join {
	case "fence", "brick_fence", "pane":
		for _, side := range compass {
			b = b.withFlag(sideNames[side], e.reaches(pos, b, side))
		}
	case "wall":
		return e.joinedWall(pos, b)
	case "gate":
		right := rightOf(b.facingSide())
		return b.withFlag("in_wall", e.at(beside(pos, right)).join == "wall" || e.at(beside(pos, right.Opposite())).join == "wall")
	case "stairs":
		return b.with("shape", e.stairShape(pos, b))
	case "turf":
		if snowy := slices.Contains([]string{"snow", "snow_block", "powder_snow"}, e.at(beside(pos, world.Up)).name()); snowy != b.is("snowy") {
			return b.withFlag("snowy", snowy)
		}
	case "wire":
		for _, side := range compass {
			arm := "none"
			if e.at(beside(pos, side)).join == "wire" {
				arm = "side"
			}
			b = b.with(sideNames[side], arm)
		}
	}
	return b
}

func (e *edit) reaches(pos world.Pos, b *block, side world.Face) bool {
	other := e.at(beside(pos, side))
	if slices.Contains(joinsWith[b.join], other.join) {
		return other.join != "gate" || !sameAxis(other.facingSide(), side)
	}
	return !other.loose && other.covers(side.Opposite(), wholeSide)
}

// armPatches is the strip that each arm of a wall has above it.
var armPatches = [world.SideCount]patch{
	world.North: {7, 0, 9, 9}, world.South: {7, 7, 9, 16}, world.West: {0, 7, 9, 9}, world.East: {7, 7, 16, 9},
}

// joinedWall raises each arm that has something on it. A straight run has no post, unless one is needed above.
func (e *edit) joinedWall(pos world.Pos, b *block) *block {
	above := e.at(beside(pos, world.Up))
	var has, tall [4]bool
	for i, side := range compass {
		arm := "none"
		if has[i] = e.reaches(pos, b, side); has[i] {
			if arm, tall[i] = "low", above.covers(world.Down, armPatches[side]); tall[i] {
				arm = "tall"
			}
		}
		b = b.with(sideNames[side], arm)
	}
	straight := has[0] == has[2] && has[1] == has[3] && (has[0] || has[1])
	spanned := tall[0] && tall[2] || tall[1] && tall[3]
	loaded := above.post || above.covers(world.Down, middleOfSide)
	return b.withFlag("up", !straight || above.join == "wall" && above.is("up") || loaded && !spanned)
}

// stairShape turns a corner towards stairs that lie crosswise before or behind, unless that would break a straight flight.
func (e *edit) stairShape(pos world.Pos, b *block) string {
	facing := b.facingSide()
	stairsAt := func(side world.Face) (world.Face, bool) {
		other := e.at(beside(pos, side))
		return other.facingSide(), other.join == "stairs" && other.get("half") == b.get("half")
	}
	for _, side := range [...]world.Face{facing, facing.Opposite()} {
		across, found := stairsAt(side)
		if !found || sameAxis(across, facing) {
			continue
		}
		corner, flight := "inner", across
		if side == facing {
			corner, flight = "outer", across.Opposite()
		}
		switch next, found := stairsAt(flight); {
		case found && next == facing:
		case across == leftOf(facing):
			return corner + "_left"
		default:
			return corner + "_right"
		}
	}
	return "straight"
}
