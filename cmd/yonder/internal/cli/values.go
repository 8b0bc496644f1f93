package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// parsed is a flag whose text a function turns into a T.
type parsed[T any] struct {
	target *T
	parse  func(string) (T, error)
	text   string
}

func (p *parsed[T]) String() string { return p.text }
func (p *parsed[T]) Type() string   { return "value" }

func (p *parsed[T]) Set(text string) error {
	value, err := p.parse(strings.TrimSpace(text))
	if err == nil {
		*p.target, p.text = value, text
	}
	return err
}

// Var declares a flag that parse reads. A Problem that parse returns reaches the user as it is.
func Var[T any](flags *pflag.FlagSet, target *T, name string, parse func(string) (T, error), usage string) {
	flags.Var(&parsed[T]{target: target, parse: parse}, name, usage)
}

// ChoiceVar declares a flag that takes one of a few words. The target's value is its default.
func ChoiceVar(flags *pflag.FlagSet, target *string, name, usage string, choices ...string) {
	parse := func(text string) (string, error) { return parseChoice(name, text, choices...) }
	usage = fmt.Sprintf("%s (`%s`)", usage, strings.Join(choices, "|"))
	flags.Var(&parsed[string]{target: target, parse: parse, text: *target}, name, usage)
}

func parseChoice(flag, text string, choices ...string) (string, error) {
	if word := strings.ToLower(text); slices.Contains(choices, word) {
		return word, nil
	}
	return "", problem.BadFlag("--"+flag, text, "one of "+strings.Join(choices, ", "), fmt.Sprintf("try --%s %s", flag, choices[0]))
}

// parseSeed reads base ten only, where pflag would take a leading zero for octal.
func parseSeed(text string) (int64, error) {
	seed, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, problem.BadFlag("--seed", text, "a whole number that fits 64 bits, with its sign", "try --seed 12345")
	}
	return seed, nil
}

// CountVar declares a flag that takes a whole number, which may have underscores between its digits.
func CountVar(flags *pflag.FlagSet, target *int, name string, least, most int, usage string) {
	Var(flags, target, name, func(text string) (int, error) {
		n, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
		if err != nil || n < least || n > most {
			expected := fmt.Sprintf("a whole number from %d to %d", least, most)
			return 0, problem.BadFlag("--"+name, text, expected, fmt.Sprintf("try --%s %d", name, min(max(n, least), most)))
		}
		return n, nil
	}, usage)
}
