package input

// Action is something that a player does with a key.
type Action int

// The actions, in the order that menus list them. Of two that share a key the first has it,
// so a new one goes last: its default must not take a key that someone has chosen.
const (
	Forward Action = iota
	Back
	StrafeLeft
	StrafeRight
	Jump
	Sneak
	Sprint
	Fly
	Faster
	Slower
	Break
	Place
	Pick
	Undo
	Redo
	Palette
	Map
	Lamp
	Zoom
	HideInterface
	Screenshot
	Timings
	Record
	LoseDevice
	FullScreen
	Tools
	Hand
	Select
	Copy
	PasteTool
	TurnPaste
	MirrorPaste
	Smaller
	Larger
	Viewpoint
	Chat
	Players
	Photo
	ActionCount
)

var actions = [ActionCount]struct{ name, title, key string }{
	Forward:       {"forward", "Forward", "w"},
	Back:          {"back", "Back", "s"},
	StrafeLeft:    {"left", "Left", "a"},
	StrafeRight:   {"right", "Right", "d"},
	Jump:          {"jump", "Jump, swim or rise", "space"},
	Sneak:         {"sneak", "Sneak or sink", "left-shift"},
	Sprint:        {"sprint", "Sprint", "left-ctrl"},
	Fly:           {"fly", "Fly or walk", "f"},
	Faster:        {"faster", "Fly faster", "equal"},
	Slower:        {"slower", "Fly slower", "minus"},
	Break:         {"break", "Break a block", "mouse-left"},
	Place:         {"place", "Place a block", "mouse-right"},
	Pick:          {"pick", "Pick a block", "mouse-middle"},
	Undo:          {"undo", "Undo", "z"},
	Redo:          {"redo", "Redo", "y"},
	Palette:       {"palette", "Block palette", "e"},
	Map:           {"map", "Map and go to", "m"},
	Lamp:          {"lamp", "Hand lamp", "l"},
	Zoom:          {"zoom", "Spyglass (hold)", "c"},
	HideInterface: {"hide_interface", "Hide the interface", "f1"},
	Screenshot:    {"screenshot", "Screenshot", "f2"},
	Timings:       {"timings", "Timing overlay", "f3"},
	Record:        {"record", "Save a trace", "f8"},
	LoseDevice:    {"lose_device", "Force a device loss", "f9"},
	FullScreen:    {"fullscreen", "Full screen", "f11"},
	Tools:         {"tools", "Building tools", "b"},
	Hand:          {"hand", "Put the tool away", "q"},
	Select:        {"select", "Select a box", "x"},
	Copy:          {"copy", "Copy the selection", "k"},
	PasteTool:     {"paste", "Paste", "v"},
	TurnPaste:     {"turn", "Turn the paste", "r"},
	MirrorPaste:   {"mirror", "Mirror the paste", "g"},
	Smaller:       {"smaller", "Tool smaller or lower", "left-bracket"},
	Larger:        {"larger", "Tool larger or higher", "right-bracket"},
	Viewpoint:     {"viewpoint", "First or third person", "f5"},
	Chat:          {"chat", "Chat", "t"},
	Players:       {"players", "List of players", "tab"},
	Photo:         {"photo", "Photo mode", "p"},
}

// String returns the action's name in the settings file.
func (a Action) String() string { return actions[a].name }

// Title describes the action in a menu.
func (a Action) Title() string { return actions[a].title }

// Bindings holds the key of each action.
type Bindings [ActionCount]Key

// DefaultBindings returns the keys that a new player has.
func DefaultBindings() (b Bindings) {
	for action := range ActionCount {
		if err := b[action].UnmarshalText([]byte(actions[action].key)); err != nil {
			panic(err)
		}
	}
	return b
}

// Rebind gives an action a key. An action that had that key takes the other's old one, so none is left without.
func (b *Bindings) Rebind(action Action, key Key) {
	if other, taken := b.Rival(action, key); taken {
		b[other] = b[action]
	}
	b[action] = key
}

// Rival returns the first other action that has a key, if one does.
func (b *Bindings) Rival(action Action, key Key) (Action, bool) {
	for other := range ActionCount {
		if other != action && key != NoKey && b[other] == key {
			return other, true
		}
	}
	return 0, false
}
