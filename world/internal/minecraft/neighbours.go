package minecraft

import (
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Before 1.13 the game did not store what a block's neighbours decide: the kind
// of a tall plant's upper half, the facing of a door's, and the sides that a
// fence, wall or pane joins.

func isUpperHalf(state *save.State) bool { return strings.Contains(state.Text, "half=upper") }

func joins(state *save.State) bool {
	name := state.Name()
	return name == "iron_bars" || strings.HasSuffix(name, "_fence") || strings.HasSuffix(name, "_pane") || strings.HasSuffix(name, "_wall")
}

// IsIncomplete reports whether a state from NumericState needs Completed.
func IsIncomplete(state *save.State) bool {
	return state != nil && (isUpperHalf(state) || joins(state))
}

var sideNames = map[world.Face]string{world.East: "east", world.West: "west", world.South: "south", world.North: "north"}

// Completed adds what a block's neighbours decide. beside gives each, or nil for air.
func Completed(state *save.State, beside func(world.Face) *save.State) *save.State {
	if isUpperHalf(state) {
		if below := beside(world.Down); below != nil && strings.Contains(below.Text, "half=lower") {
			return save.StateOf(strings.Replace(below.Text, "half=lower", "half=upper", 1))
		}
		return state
	}
	joined := "=true"
	if strings.HasSuffix(state.Name(), "_wall") {
		joined = "=low"
	}
	var properties []string
	for side, name := range sideNames {
		if other := beside(side); other != nil && (joins(other) || strings.HasSuffix(other.Name(), "_gate") || isWholeCube(other.Cell)) {
			properties = append(properties, name+joined)
		}
	}
	return save.StateOf(joinState(state.Name(), properties))
}

func isWholeCube(c world.Cell) bool { return c.Block().Info().Occludes && c.Fill() == world.Full }
