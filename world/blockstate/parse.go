// Package blockstate checks and turns block states, which are Minecraft's:
// a name and its properties, such as "oak_stairs[facing=east,half=top]".
package blockstate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
)

// maxBytes is the longest state that a save holds.
const maxBytes = 1024

// Error says why a typed state was refused.
type Error struct {
	// Code is "bad-line" for one that is missing or malformed, "unknown-block" or "bad-state".
	Code     string `json:"-"`
	Message  string `json:"-"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// Problem describes the error for a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return e.Code, e.Expected, e.Hint, true
}

var wellFormed = regexp.MustCompile(`^[^\[\]]+(\[(\w+=\w+(,\w+=\w+)*)?\])?$`)

// Parse reads a state as a person types it: in any case, with spaces, with or
// without "minecraft:". It accepts every state that a release of Minecraft Java
// has, every one that Yonder names, and a mod's, which has a namespace and cannot
// be checked. Any other gets an *Error.
func Parse(typed string) (state string, err error) {
	const expected = "a Minecraft block name such as stone, or a state such as oak_log[axis=x]"
	state = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(typed)), "minecraft:")
	if name, properties, has := strings.Cut(state, "["); has {
		state = strings.TrimSuffix(strings.TrimSpace(name)+"["+strings.Join(strings.Fields(properties), ""), "[]")
	}
	if state == "" {
		return "", &Error{"bad-line", "the block's name is missing", expected, "write X Y Z NAME"}
	}
	if len(state) > maxBytes || !wellFormed.MatchString(state) {
		return "", &Error{"bad-line", fmt.Sprintf("%.80q is malformed", typed), expected, "write NAME or NAME[key=value,key=value]"}
	}
	s := minecraft.Split(state)
	block, known := world.BlockByName(s.Name)
	if !known && ofAMod(s.Name) {
		return state, nil
	} else if !known {
		hint := "names are Minecraft's, such as gold_block or oak_planks"
		if suggestion := world.SuggestBlock(state); suggestion != "" {
			hint = fmt.Sprintf("did you mean %s?", suggestion)
		}
		return "", &Error{"unknown-block", fmt.Sprintf("no block is called %.80q", typed), expected, hint}
	}
	for i, p := range s.Properties {
		if slices.ContainsFunc(s.Properties[:i], func(earlier minecraft.Property) bool { return earlier.Key == p.Key }) {
			return "", &Error{"bad-state", fmt.Sprintf("%s is given %s twice", s.Name, p.Key), "each property once", "remove one of the two"}
		}
		if !drawn()[namedProperty{block.Name(), p}] {
			if err := check(s.Name, p); err != nil {
				return "", err
			}
		}
	}
	return state, nil
}

var namespaced = regexp.MustCompile(`^([a-z0-9_.-]+):[a-z0-9_./-]+$`)

// ofAMod reports whether a name has a namespace, and not one that is a slip for the game's own.
func ofAMod(name string) bool {
	const game, slips = "minecraft", 2
	match := namespaced.FindStringSubmatch(name)
	return match != nil && match[1] != "mc" && lettersInCommon(match[1], game) < max(len(match[1]), len(game))-slips
}

type namedProperty struct {
	name string
	minecraft.Property
}

// drawn holds the properties by which the block table names its rows. A few are not the game's.
var drawn = sync.OnceValue(func() map[namedProperty]bool {
	all := map[namedProperty]bool{}
	for row := range world.BlockCount() {
		s := minecraft.Split(world.Block(row).State())
		for _, p := range s.Properties {
			all[namedProperty{s.Name, p}] = true
		}
	}
	return all
})

func check(name string, p minecraft.Property) error {
	var keys []string
	for _, rule := range minecraft.Rules(name) {
		if rule.Key != p.Key {
			if len(rule.Values) > 0 {
				keys = append(keys, rule.Key)
			}
			continue
		}
		values := slices.Concat(rule.Values, rule.Others)
		if slices.Contains(values, p.Value) {
			return nil
		}
		return &Error{"bad-state", fmt.Sprintf("the %s of %s cannot be %.80q", p.Key, name, p.Value),
			"one of " + strings.Join(values, ", "), fmt.Sprintf("did you mean %s=%s?", p.Key, nearest(p.Value, values))}
	}
	message := fmt.Sprintf("%s has no property %.80q", name, p.Key)
	if len(keys) == 0 {
		return &Error{"bad-state", message, "no properties, as this block has none", "write " + name + " alone"}
	}
	return &Error{"bad-state", message, "one of " + strings.Join(keys, ", "), fmt.Sprintf("did you mean %s?", nearest(p.Key, keys))}
}

// nearest returns the choice that is most like word: by value among numbers, and otherwise by spelling.
func nearest(word string, choices []string) string {
	distance := func(choice string) float64 {
		a, errA := strconv.ParseFloat(word, 64)
		b, errB := strconv.ParseFloat(choice, 64)
		if errA == nil && errB == nil {
			return max(a-b, b-a)
		}
		return 1 - 2*float64(lettersInCommon(word, choice))/float64(len(word)+len(choice))
	}
	best := choices[0]
	for _, choice := range choices {
		if distance(choice) < distance(best) {
			best = choice
		}
	}
	return best
}

// lettersInCommon returns the length of the longest common subsequence.
func lettersInCommon(a, b string) int {
	lengths := make([]int, len(b)+1)
	for i := range len(a) {
		for j := len(b); j > 0; j-- {
			if a[i] == b[j-1] {
				lengths[j] = max(lengths[j], slices.Max(lengths[:j])+1)
			}
		}
	}
	return slices.Max(lengths)
}
