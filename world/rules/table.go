// Package rules says what a player's click does: how blocks are placed, joined,
// opened and broken, and how liquids flow afterwards. The rules are the data in
// rules.txt. It reads blocks through a function and returns changes, so it knows
// no save and no clock, and any number of goroutines may call it.
package rules

import (
	_ "embed"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
)

//go:embed rules.txt
var rulesText string

// rule is one line of rules.txt, whose header says what each word means.
type rule struct {
	patterns []string

	facing, on, wall, pair, place, join, stack, toggle string
	thin, loose, post, climb, high, dam, tree, refill  bool
	flow, pace                                         int
	cools                                              []string
}

// table is part of the program, so a fault in it panics.
var table = sync.OnceValue(func() (all []*rule) {
	for line := range strings.Lines(rulesText) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "#" {
			r := &rule{patterns: strings.Split(fields[0], ",")}
			for _, word := range fields[1:] {
				r.read(word)
			}
			all = append(all, r)
		}
	}
	return all
})

func (r *rule) read(word string) {
	texts := map[string]*string{
		"facing": &r.facing, "on": &r.on, "wall": &r.wall, "pair": &r.pair, "place": &r.place, "join": &r.join, "stack": &r.stack, "toggle": &r.toggle,
	}
	flags := map[string]*bool{
		"thin": &r.thin, "loose": &r.loose, "post": &r.post, "climb": &r.climb, "high": &r.high, "dam": &r.dam, "tree": &r.tree, "refill": &r.refill,
	}
	numbers := map[string]*int{"flow": &r.flow, "pace": &r.pace}
	key, value, _ := strings.Cut(word, "=")
	switch number, err := strconv.Atoi(value); {
	case texts[key] != nil:
		*texts[key] = value
	case flags[key] != nil:
		*flags[key] = true
	case numbers[key] != nil && err == nil:
		*numbers[key] = number
	case key == "cools":
		r.cools = strings.Split(value, "/")
	default:
		panic("rules: rules.txt has the unknown word " + word)
	}
}

func (r *rule) matches(name string) bool {
	return slices.ContainsFunc(r.patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // The patterns are our own.
		return matched
	})
}

var (
	noRule      rule
	rulesByName sync.Map
)

func ruleOf(name string) *rule {
	if r, known := rulesByName.Load(name); known {
		return r.(*rule)
	}
	r := &noRule
	if at := slices.IndexFunc(table(), func(r *rule) bool { return r.matches(name) }); at >= 0 {
		r = table()[at]
	}
	rulesByName.Store(name, r)
	return r
}

// Climbable reports whether a player can climb in a cell, given the one below it: a ladder goes on through a trapdoor.
func Climbable(cell, below world.Cell) bool {
	r := ruleOf(cell.Exact().Name())
	return r.climb || r.place == "trapdoor" && ruleOf(below.Exact().Name()).climb
}

// High reports whether a cell is a fence, a wall or a gate, which stops a player half a block above its top.
func High(cell world.Cell) bool { return ruleOf(cell.Exact().Name()).high }

// Ground reports whether a cell is part of the land, and not something that grows or lies on it.
func Ground(cell world.Cell) bool {
	info, r := cell.Info(), ruleOf(cell.Exact().Name())
	return info.Solid && info.Shape == world.ShapeCube && !r.tree && !r.thin
}

// Item returns the block to hold in order to place another like b: a torch, for one on a wall.
func Item(b world.Block) world.Block {
	if item, known := world.BlockByName(strings.Replace(b.Name(), "wall_", "", 1)); known {
		return item
	}
	item, _ := world.BlockByName(b.Name())
	return item
}
