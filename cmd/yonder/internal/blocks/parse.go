// Package blocks reads and edits a world from a script: the work of `yonder block`.
package blocks

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
)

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
	state, err := blockstate.Parse(text)
	if refusal, refused := errors.AsType[*blockstate.Error](err); refused {
		return nil, badInput(refusal.Code, refusal.Message, text, refusal.Expected, refusal.Hint)
	}
	return save.StateOf(state), nil
}

// ParseState reads a block's name, which may have properties.
func ParseState(text string) (*save.State, error) {
	state, err := parseState(text)
	if err != nil {
		return nil, err
	}
	return state, nil
}
