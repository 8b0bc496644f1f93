// Package minecraft knows which block states Minecraft Java has, and turns
// Yonder's states into ones that the game reads as the same block.
package minecraft

import (
	"slices"
	"strings"

	"github.com/yonder/yonder/world"
)

const (
	// Release is the version of the game that files are written for.
	Release = "1.21.11"
	// DataVersion is that release's number in its files.
	DataVersion = 4671
)

// State is a block's name, with no namespace if that is Minecraft's, and its properties.
type State struct {
	Name       string
	Properties []Property
}

// Property is one KEY=VALUE of a state.
type Property struct{ Key, Value string }

// Split takes a state such as "oak_log[axis=x]" apart. It checks nothing.
func Split(text string) State {
	name, list, _ := strings.Cut(text, "[")
	s := State{Name: strings.TrimPrefix(name, "minecraft:")}
	if list = strings.TrimSuffix(list, "]"); list != "" {
		for pair := range strings.SplitSeq(list, ",") {
			key, value, _ := strings.Cut(pair, "=")
			s.Properties = append(s.Properties, Property{key, value})
		}
	}
	return s
}

func (s State) String() string {
	if len(s.Properties) == 0 {
		return s.Name
	}
	pairs := make([]string, len(s.Properties))
	for i, p := range s.Properties {
		pairs[i] = p.Key + "=" + p.Value
	}
	return s.Name + "[" + strings.Join(pairs, ",") + "]"
}

// Qualified returns the state with a namespace, as files have it.
func (s State) Qualified() State {
	if !strings.Contains(s.Name, ":") {
		s.Name = "minecraft:" + s.Name
	}
	return s
}

// Get returns a property's value, or "" if the state leaves it out.
func (s State) Get(key string) string {
	for _, p := range s.Properties {
		if p.Key == key {
			return p.Value
		}
	}
	return ""
}

// With returns the state with one property set, and all in the game's order.
func (s State) With(key, value string) State {
	s.Properties = append(s.Without(key).Properties, Property{key, value})
	return s.Sorted()
}

// Without returns the state with one property left out.
func (s State) Without(key string) State {
	s.Properties = slices.DeleteFunc(slices.Clone(s.Properties), func(p Property) bool { return p.Key == key })
	return s
}

// Sorted returns the state with its properties in the game's order.
func (s State) Sorted() State {
	s.Properties = slices.SortedStableFunc(slices.Values(s.Properties), func(a, b Property) int { return strings.Compare(a.Key, b.Key) })
	return s
}

// Implied returns the value that Yonder shows for a property that the state
// leaves out. It is not always the game's default: a bare button lies on the
// floor here, and hangs on a wall there.
func (s State) Implied(rule Rule) string {
	shown, _ := world.CellForState(s.String())
	for _, value := range rule.Values {
		if cell, _ := world.CellForState(s.With(rule.Key, value).String()); cell == shown {
			return value
		}
	}
	return rule.Values[0]
}
