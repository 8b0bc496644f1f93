package anvil

import (
	_ "embed"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yonder/yonder/world/save"
)

//go:embed numeric.txt
var numericText string

const (
	numericIDs = 1 << 12
	dataValues = 16
	colours    = "white,orange,magenta,light_blue,yellow,lime,pink,gray,light_gray,cyan,purple,blue,brown,green,red,black"
)

// numericRules holds, for each id, its names and then its properties, as numeric.txt writes them.
var numericRules = sync.OnceValue(func() map[int][]string {
	rules, shorthands := map[int][]string{}, map[string][]string{}
	for line := range strings.Lines(numericText) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		var rule []string
		for _, field := range fields[1:] {
			switch field[0] {
			case '$':
				rule = append(rule, shorthands[field]...)
			case '*':
				rule = append(rule, strings.ReplaceAll(colours, ",", field[1:]+",")+field[1:])
			default:
				rule = append(rule, field)
			}
		}
		if id, err := strconv.Atoi(fields[0]); err == nil {
			rules[id] = rule
		} else {
			shorthands[fields[0]] = rule
		}
	}
	return rules
})

// pick returns the choice that the low bits of data select, or the first if it selects none.
func pick(choices string, data int) string {
	list := strings.Split(choices, ",")
	if index := data & (1<<bits.Len(uint(len(list)-1)) - 1); index < len(list) {
		return list[index]
	}
	return list[0]
}

// numericState returns the modern state for an id and its data, from before 1.13.
func numericState(id, data int) string {
	rule, known := numericRules()[id]
	if !known {
		return fmt.Sprintf("legacy:%d[data=%d]", id, data)
	}
	var properties []string
	for _, property := range rule[1:] {
		key, choices, _ := strings.Cut(property, "=")
		key, shift, _ := strings.Cut(key, "@")
		by, _ := strconv.Atoi(shift) // None means 0.
		if value := pick(choices, data>>by); value != "-" {
			properties = append(properties, key+"="+value)
		}
	}
	return joinState(pick(rule[0], data), properties)
}

func joinState(name string, properties []string) string {
	if len(properties) == 0 {
		return name
	}
	slices.Sort(properties)
	return name + "[" + strings.Join(properties, ",") + "]"
}

// numericDecoder gives sections of ids and data a palette.
type numericDecoder struct {
	states    map[uint16]*save.State
	modBlocks map[int]string
	// places holds one more than the palette index of each id<<4|data in the section in hand.
	places *[numericIDs * dataValues]uint16
	codes  []uint16
	used   bool // The chunk in hand has such a section.
}

func (n *numericDecoder) text(id, data int) string {
	if name, ofAMod := n.modBlocks[id]; ofAMod {
		return fmt.Sprintf("%s[data=%d]", name, data)
	}
	return numericState(id, data)
}

func nibble(array []byte, cell int) uint16 { return uint16(array[cell>>1] >> (cell & 1 * 4) & 15) }

var noNibbles = make([]byte, sectionCells/2)

func (n *numericDecoder) decode(raw *rawSection, cells *[sectionCells]uint16, palette []*save.State) ([]*save.State, error) {
	extra := raw.extra
	if extra == nil {
		extra = noNibbles
	}
	if len(raw.ids) != sectionCells || len(raw.data) != len(noNibbles) || len(extra) != len(noNibbles) {
		return palette, errors.New("has ids or data of the wrong length")
	}
	if n.places == nil {
		n.places, n.states = new([numericIDs * dataValues]uint16), map[uint16]*save.State{}
	}
	n.codes, n.used = n.codes[:0], true
	for i, id := range raw.ids {
		code := nibble(extra, i)<<12 | uint16(id)<<4 | nibble(raw.data, i)
		if n.places[code] == 0 {
			n.codes = append(n.codes, code)
			n.places[code] = uint16(len(n.codes))
		}
		cells[i] = n.places[code] - 1
	}
	for _, code := range n.codes {
		state, known := n.states[code]
		if !known {
			state = stateOf(n.text(int(code>>4), int(code&15)))
			n.states[code] = state
		}
		n.places[code], palette = 0, append(palette, state)
	}
	return palette, nil
}
