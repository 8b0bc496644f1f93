package minecraft

import (
	_ "embed"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
)

//go:embed properties.txt
var propertiesText string

// Rule says what one property of a block may be.
type Rule struct {
	Key string
	// Values are valid in Release, the default first. Others are valid only in other releases or with a mod.
	Values, Others []string
}

type family struct {
	patterns []string
	rules    []Rule
}

var families = sync.OnceValue(func() (all []family) {
	shorthands := map[string][]Rule{}
	for line := range strings.Lines(propertiesText) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		var rules []Rule
		for _, field := range fields[1:] {
			key, values, listed := strings.Cut(field, "=")
			switch current, others, _ := strings.Cut(values, "/"); {
			case key[0] == '$':
				rules = append(rules, shorthands[key]...)
			case listed:
				rules = append(rules, Rule{key, parseValues(current), parseValues(others)})
			default:
				rules = append(rules, Rule{Key: key, Values: []string{"false", "true"}})
			}
		}
		if fields[0][0] == '$' {
			shorthands[fields[0]] = rules
		} else {
			all = append(all, family{strings.Split(fields[0], ","), rules})
		}
	}
	return all
})

func parseValues(list string) (values []string) {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == '|' }) {
		from, to, isRange := strings.Cut(item, "..")
		if !isRange {
			values = append(values, item)
			continue
		}
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(to)
		for n := first; n <= last; n++ {
			if value := strconv.Itoa(n); !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}

func matches(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // The patterns are our own.
		return matched
	})
}

// Rules returns the properties that the game gives a block, by any name that it
// has had. It returns none for a block that Yonder does not know. Do not change them.
func Rules(name string) []Rule {
	block, known := world.BlockByName(name)
	if !known {
		return nil
	}
	for _, f := range families() {
		if matches(block.Name(), f.patterns...) {
			return f.rules
		}
	}
	return nil
}
