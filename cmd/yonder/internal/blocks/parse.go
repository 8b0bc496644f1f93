// Package blocks reads and edits a world from a script: the work of `yonder block`.
package blocks

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

var statePattern = regexp.MustCompile(`^[^\[\]]+(\[(\w+=\w+(,\w+=\w+)*)?\])?$`)

func badInput(code, message, got, expected, hint string) *problem.Error {
	return &problem.Error{Code: code, Message: message, Got: problem.Clip(got), Expected: expected, Hint: hint, BadInput: true}
}

func isSeparator(r rune) bool { return r == ',' || r == ';' || r == '"' || unicode.IsSpace(r) }

// cutPos reads three coordinates from the start of text.
func cutPos(text string) (pos world.Pos, rest string, err *problem.Error) {
	rest = text
	for i, axis := range [...]*int32{&pos.X, &pos.Y, &pos.Z} {
		field := strings.TrimLeftFunc(rest, isSeparator)
		rest = ""
		if end := strings.IndexFunc(field, isSeparator); end >= 0 {
			field, rest = field[:end], field[end:]
		}
		value, failure := strconv.ParseInt(strings.TrimSuffix(field, ".0"), 10, 32)
		if errors.Is(failure, strconv.ErrSyntax) {
			return pos, "", badInput("bad-line", fmt.Sprintf("%c is %q, which is not a whole number", "XYZ"[i], problem.Clip(field)), text,
				"three whole numbers, X Y Z, apart by spaces, tabs or commas", "mend the numbers, or remove a heading")
		}
		*axis = int32(value) // One that is out of range is clamped, to a value that is not valid.
	}
	if !pos.Valid() {
		return pos, "", badInput("out-of-range", "no block can be there", text,
			fmt.Sprintf("X and Z within ±%d, and Y from %d to %d", world.MaxXZ, world.MinY, world.MaxY), "choose a place inside the world")
	}
	return pos, strings.TrimFunc(rest, isSeparator), nil
}

func parsePos(text string) (world.Pos, *problem.Error) {
	pos, rest, err := cutPos(text)
	if err == nil && rest != "" {
		err = badInput("bad-line", fmt.Sprintf("%q follows the position", problem.Clip(rest)), text, "X Y Z alone", "remove what follows Z")
	}
	return pos, err
}

// ParsePos reads a block's position, such as "10,64,-3".
func ParsePos(text string) (world.Pos, error) {
	pos, err := parsePos(text)
	if err != nil {
		return pos, err
	}
	return pos, nil
}

func parseState(text string) (*save.State, *problem.Error) {
	const expected = "a Minecraft block name such as stone, or a state such as oak_log[axis=x]"
	plain := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "minecraft:")
	if name, properties, has := strings.Cut(plain, "["); has {
		plain = strings.TrimSuffix(strings.TrimSpace(name)+"["+strings.Join(strings.Fields(properties), ""), "[]")
	}
	if plain == "" {
		return nil, badInput("bad-line", "the block's name is missing", text, expected, "write X Y Z NAME")
	}
	if len(plain) > save.MaxStateBytes || !statePattern.MatchString(plain) {
		return nil, badInput("bad-line", fmt.Sprintf("%q is malformed", problem.Clip(text)), text, expected, "write NAME or NAME[key=value,key=value]")
	}
	if state := save.StateOf(plain); state.Known {
		return state, nil
	}
	message, hint := fmt.Sprintf("no block is called %q", problem.Clip(text)), "names are Minecraft's, such as gold_block or oak_planks"
	if suggestion := world.SuggestBlock(plain); suggestion != "" {
		hint = fmt.Sprintf("did you mean %s?", suggestion)
	}
	return nil, badInput("unknown-block", message, text, expected, hint)
}

// ParseState reads a block's name, which may have properties.
func ParseState(text string) (*save.State, error) {
	state, err := parseState(text)
	if err != nil {
		return nil, err
	}
	return state, nil
}
