package input

// Kind is what an Event reports.
type Kind uint8

// The kinds of event.
const (
	Press     Kind = iota // Key went down. Held keys do not repeat.
	Release               // Key came up.
	Type                  // Text was typed.
	Paste                 // Text is the clipboard, and a paste is about to be pressed.
	Point                 // The free pointer moved to X, Y, in pixels.
	Turn                  // The captured mouse moved by X, Y, in counts.
	Scroll                // The wheel moved Y notches away from the user.
	Drop                  // A file, whose path is Text, was dropped on the window.
	LoseFocus             // Another window has the keyboard now.
)

// Event is one thing that the user did.
type Event struct {
	Kind Kind
	Key  Key
	X, Y float64
	Text string
}

// Keys follows which keys are down. A key that goes down and up within one
// frame counts as down for that frame, so that slow frames lose no taps.
type Keys struct{ down, tapped [KeyCount]bool }

// Handle takes note of an event.
func (k *Keys) Handle(e Event) {
	switch e.Kind {
	case Press:
		k.down[e.Key], k.tapped[e.Key] = true, true
	case Release:
		k.down[e.Key] = false
	case LoseFocus:
		*k = Keys{}
	}
}

// Down reports whether a key is down, or has been since EndFrame.
func (k *Keys) Down(key Key) bool { return k.down[key] || k.tapped[key] }

// EndFrame forgets the keys that have come up again.
func (k *Keys) EndFrame() { k.tapped = [KeyCount]bool{} }
