package blockstate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
)

// Transform mirrors a build, and then turns it about the upright axis.
type Transform struct {
	// MirrorX swaps east and west, and MirrorZ north and south.
	MirrorX, MirrorZ bool
	// Quarters counts quarter turns, clockwise as seen from above.
	Quarters int
}

// Size returns the size that a box has after the transform.
func (t Transform) Size(size world.Pos) world.Pos {
	if t.Quarters&1 == 1 {
		size.X, size.Z = size.Z, size.X
	}
	return size
}

// Move returns where a block of a box goes. Both places count from the box's lowest corner.
func (t Transform) Move(p, size world.Pos) world.Pos {
	if t.MirrorX {
		p.X = size.X - 1 - p.X
	}
	if t.MirrorZ {
		p.Z = size.Z - 1 - p.Z
	}
	for range t.Quarters & 3 {
		p.X, p.Z, size.X, size.Z = size.Z-1-p.Z, p.X, size.Z, size.X
	}
	return p
}

// Turn returns the state that a block has once its build is transformed. It goes
// by the game's words for directions, so it turns most modded blocks too. A
// direction that the state left to its default is spelt out if it changes.
func Turn(state string, t Transform) string {
	s := minecraft.Split(state)
	turned, moved := minecraft.State{Name: s.Name}, false
	for _, p := range s.Properties {
		key := t.value("", p.Key)
		turned.Properties = append(turned.Properties, minecraft.Property{Key: key, Value: t.value(p.Key, p.Value)})
		moved = moved || key != p.Key
	}
	if moved {
		turned = turned.Sorted()
	}
	for _, rule := range minecraft.Rules(s.Name) {
		if len(rule.Values) == 0 || s.Get(rule.Key) != "" {
			continue
		}
		if implied := s.Implied(rule); t.value(rule.Key, implied) != implied {
			turned = turned.With(rule.Key, t.value(rule.Key, implied))
		}
	}
	return turned.String()
}

var compass = []string{"north", "east", "south", "west"}

// heading transforms an angle that runs clockwise from north or south, in steps of which there are count.
func (t Transform) heading(angle, count int) int {
	if t.MirrorX {
		angle = -angle
	}
	if t.MirrorZ {
		angle = count/2 - angle
	}
	return (angle + t.Quarters*count/4) & (count - 1)
}

// direction transforms a point of the compass, and returns any other word as it is.
func (t Transform) direction(word string) string {
	if angle := slices.Index(compass, word); angle >= 0 {
		return compass[t.heading(angle, len(compass))]
	}
	return word
}

func (t Transform) value(key, value string) string {
	if angle, err := strconv.Atoi(value); key == "rotation" && err == nil && angle >= 0 && angle < 16 {
		return strconv.Itoa(t.heading(angle, 16))
	}
	if other, level := map[string]string{"x": "z", "z": "x"}[value]; key == "axis" && level && t.Quarters&1 == 1 {
		return other
	}
	words := strings.Split(value, "_")
	for i, word := range words {
		words[i] = t.direction(word)
		if other, handed := map[string]string{"left": "right", "right": "left"}[word]; handed && t.MirrorX != t.MirrorZ {
			words[i] = other
		}
	}
	// A rail names its two ends in this order.
	ends := []string{"north", "south", "east", "west"}
	if len(words) == 2 && slices.Contains(ends, words[1]) && slices.Index(ends, words[0]) > slices.Index(ends, words[1]) {
		slices.Reverse(words)
	}
	return strings.Join(words, "_")
}
