package resourcepack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// stateFile is a file of blockstates/: which models show in which states.
type stateFile struct {
	Variants  map[string]placement `json:"variants"`
	Multipart []struct {
		When  condition `json:"when"`
		Apply placement `json:"apply"`
	} `json:"multipart"`
}

// placement is a model, and how it is turned.
type placement struct {
	Model string `json:"model"`
	angles
	UVLock bool `json:"uvlock"`
}

// UnmarshalJSON takes the first of a list, from which the game would pick at random.
func (p *placement) UnmarshalJSON(data []byte) error {
	type plain placement
	if data[0] != '[' {
		return json.Unmarshal(data, (*plain)(p))
	}
	var first [1]plain
	err := json.Unmarshal(data, &first)
	*p = placement(first[0])
	return err
}

// condition holds if all its tests, all of allOf, and any of anyOf do.
type condition struct {
	// tests gives the values that a property may have, parted by |. After a ! it may have any other.
	tests        map[string]string
	allOf, anyOf []condition
}

const maxConditionDepth = 8

// UnmarshalJSON reads a multipart's "when", whose values may be written as numbers or booleans.
func (c *condition) UnmarshalJSON(data []byte) error { return c.read(data, maxConditionDepth) }

func (c *condition) read(data []byte, depth int) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil || depth == 0 {
		return cmp.Or(err, fmt.Errorf("its conditions lie more than %d deep", maxConditionDepth))
	}
	c.tests = map[string]string{}
	for key, value := range fields {
		list, nested := map[string]*[]condition{"AND": &c.allOf, "OR": &c.anyOf}[key]
		if !nested {
			c.tests[strings.ToLower(key)] = strings.ToLower(strings.Trim(string(value), `"`))
			continue
		}
		var members []json.RawMessage
		err := json.Unmarshal(value, &members)
		*list = make([]condition, len(members))
		for i := 0; i < len(members) && err == nil; i++ {
			err = (*list)[i].read(members[i], depth-1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holds passes any test of a property that the state does not have, if that property may be at rest.
func (c *condition) holds(state map[string]string) bool {
	for key, test := range c.tests {
		test, negated := strings.CutPrefix(test, "!")
		values := strings.Split(test, "|")
		value, has := state[key]
		if (has && slices.Contains(values, value) || !has && slices.ContainsFunc(values, usual)) == negated {
			return false
		}
	}
	holds := func(c condition) bool { return c.holds(state) }
	return !slices.ContainsFunc(c.allOf, func(c condition) bool { return !holds(c) }) && (c.anyOf == nil || slices.ContainsFunc(c.anyOf, holds))
}

// usual reports whether a value is one that properties mostly start with.
func usual(value string) bool {
	return slices.Contains([]string{"false", "none", "0", "north", "y", "bottom", "lower", "straight", "left", "foot", "floor", "single"}, value)
}

func (c *condition) eachTest(visit func(key, value string)) {
	for key, test := range c.tests {
		for value := range strings.SplitSeq(strings.TrimPrefix(test, "!"), "|") {
			visit(key, value)
		}
	}
	for _, inner := range slices.Concat(c.allOf, c.anyOf) {
		inner.eachTest(visit)
	}
}

// rule shows a model in some states.
type rule struct {
	when condition
	placement
}

// blockStates is a block's rules. Of variants the first that holds shows, and of a multipart all do.
type blockStates struct {
	from      File
	rules     []rule
	multipart bool
}

func readStates(from File) (*blockStates, error) {
	file, err := decodeJSON[stateFile](from)
	if err != nil {
		return nil, err
	}
	b := &blockStates{from: from, multipart: file.Variants == nil}
	for _, part := range file.Multipart {
		b.rules = append(b.rules, rule{part.When, part.Apply})
	}
	for _, list := range slices.Sorted(maps.Keys(file.Variants)) {
		r := rule{condition{tests: map[string]string{}}, file.Variants[list]}
		for pair := range strings.SplitSeq(strings.ToLower(list), ",") {
			if key, value, found := strings.Cut(pair, "="); found {
				r.when.tests[strings.TrimSpace(key)] = strings.TrimSpace(value)
			}
		}
		if list != "inventory" {
			b.rules = append(b.rules, r)
		}
	}
	if b.rules = slices.DeleteFunc(b.rules, func(r rule) bool { return r.Model == "" }); len(b.rules) == 0 {
		return nil, errors.New("it names no model in a way that the game itself reads")
	}
	return b, nil
}

// properties returns the values that the rules tell apart, the likeliest default first.
func (b *blockStates) properties() map[string][]string {
	all := map[string][]string{}
	for _, r := range b.rules {
		r.when.eachTest(func(key, value string) { all[key] = append(all[key], value) })
	}
	for key, values := range all {
		// A multipart names only the values in which a part shows.
		switch {
		case !b.multipart:
		case slices.Contains(values, "true") || slices.Contains(values, "false"):
			values = append(values, "false", "true")
		case !slices.ContainsFunc(values, usual):
			values = append(values, "none")
		}
		slices.Sort(values)
		values = slices.Compact(values)
		first := max(slices.IndexFunc(values, usual), 0)
		values[0], values[first] = values[first], values[0]
		all[key] = values
	}
	return all
}

func (b *blockStates) placements(state map[string]string) (shown []placement) {
	for _, r := range b.rules {
		if r.when.holds(state) {
			if shown = append(shown, r.placement); !b.multipart {
				break
			}
		}
	}
	return shown
}
