// Package input turns a window's events into a player's actions. It knows no
// window system, so that its rules are tested without one.
package input

import (
	"fmt"
	"strings"
)

// Key is a mouse button, or a physical key named by what it bears on a US
// keyboard. Keys have GLFW's numbers.
type Key int

// The keys that have a fixed meaning, and the mouse buttons.
const (
	NoKey     Key = 0
	Digit1    Key = '1'
	Escape    Key = 256
	Enter     Key = 257
	Tab       Key = 258
	Backspace Key = 259
	Delete    Key = 261
	Right     Key = 262
	Left      Key = 263
	Home      Key = 268
	End       Key = 269
	f1, f12   Key = 290, 301
	PadEnter  Key = 335
	LeftShift Key = 340
	LeftCtrl  Key = 341
	// MouseLeft is the first mouse button. The others follow it.
	MouseLeft Key = 400
	// KeyCount is one more than the last key.
	KeyCount = MouseLeft + 8
)

var keyNames = func() (names [KeyCount]string) {
	for first, run := range map[Key]string{
		' ': "space", '\'': "apostrophe", ',': "comma minus period slash 0 1 2 3 4 5 6 7 8 9", ';': "semicolon", '=': "equal",
		'A': "a b c d e f g h i j k l m n o p q r s t u v w x y z left-bracket backslash right-bracket",
		'`': "grave", 161: "world-1 world-2",
		Escape: "escape enter tab backspace insert delete right left down up page-up page-down home end",
		280:    "caps-lock scroll-lock num-lock print-screen pause",
		f1:     "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12",
		320: "pad-0 pad-1 pad-2 pad-3 pad-4 pad-5 pad-6 pad-7 pad-8 pad-9 " +
			"pad-decimal pad-divide pad-multiply pad-subtract pad-add pad-enter pad-equal",
		LeftShift: "left-shift left-ctrl left-alt left-super right-shift right-ctrl right-alt right-super menu",
		MouseLeft: "mouse-left mouse-right mouse-middle mouse-4 mouse-5 mouse-6 mouse-7 mouse-8",
		NoKey:     "none",
	} {
		copy(names[first:], strings.Fields(run))
	}
	return names
}()

// String returns the key's name in the settings file, or "" if it has none.
func (k Key) String() string {
	if k < 0 || k >= KeyCount {
		return ""
	}
	return keyNames[k]
}

// Slot returns the hotbar slot, from 0, that a digit chooses.
func (k Key) Slot() (slot int, isSlot bool) { return int(k - Digit1), k >= Digit1 && k <= '9' }

// Types reports whether a key may be meant as text, while a field has the keyboard.
func (k Key) Types() bool { return k < f1 || k > f12 }

// Bindable reports whether an action may have the key. Escape always opens and closes menus.
func (k Key) Bindable() bool { return k != Escape && k.String() != "" }

// UnmarshalText reads the name of a key that an action may have.
func (k *Key) UnmarshalText(text []byte) error {
	name := strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(string(text)))
	for key := range KeyCount {
		if key.Bindable() && key.String() == name {
			*k = key
			return nil
		}
	}
	return fmt.Errorf("no key is called %q", text)
}

// Label returns the key's name as a menu shows it.
func (k Key) Label() string {
	if k >= MouseLeft && k < MouseLeft+3 {
		return [...]string{"Left click", "Right click", "Middle click"}[k-MouseLeft]
	}
	words := strings.Split(k.String(), "-")
	for i, word := range words {
		if word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, " ")
}
