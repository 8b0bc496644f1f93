package save

import (
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
)

// MaxStateBytes bounds the length of a block's name with its properties.
const MaxStateBytes = 1024

// State is a block as the save names it. Equal texts share one State, so
// pointers can be compared. Do not change one.
type State struct {
	// Text is the name and properties, such as "oak_log[axis=x]". It has a
	// namespace only if that is not Minecraft's.
	Text string
	// Cell is how this release draws the block at level 0.
	Cell world.Cell
	// Known is false if Cell is only a guess from the name, or the stand-in.
	Known bool
}

var states = struct {
	sync.RWMutex
	byText map[string]*State
}{byText: map[string]*State{}}

// StateOf returns the State with the given text.
func StateOf(text string) *State {
	states.RLock()
	state := states.byText[text]
	states.RUnlock()
	if state != nil {
		return state
	}
	states.Lock()
	defer states.Unlock()
	if state = states.byText[text]; state == nil {
		state = &State{Text: text}
		if state.Cell, state.Known = world.CellForState(text); !state.Known {
			state.Cell, _ = world.GuessCell(text)
		}
		states.byText[text] = state
	}
	return state
}

// Name returns the block's name without its properties.
func (s *State) Name() string {
	name, _, _ := strings.Cut(s.Text, "[")
	return name
}
