package minecraft

import (
	_ "embed"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed numeric.txt
var numericText string

const colours = "white,orange,magenta,light_blue,yellow,lime,pink,gray,light_gray,cyan,purple,blue,brown,green,red,black"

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

// NumericState returns the modern state for an id and its data, from before 1.13.
func NumericState(id, data int) string {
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
