package world

import (
	"slices"
	"strings"
)

// GuessCell returns the built-in look that a mod's block most likely resembles,
// going by its name: "mod:fir_leaves" is leaves, and "mod:slate_stairs[facing=east]"
// stairs that face east. If nothing in the name is familiar it returns the stand-in and false.
func GuessCell(state string) (cell Cell, found bool) {
	name, list, _ := strings.Cut(plainName(state), "[")
	_, name, _ = strings.Cut(name, ":") // An unknown name with no namespace is a mistake, and should look like one.
	words := strings.FieldsFunc(strings.TrimSuffix(name, farSuffix), func(c rune) bool { return c < 'a' || c > 'z' })
	guess := blockTable.guess(words[max(len(words)-8, 0):])
	cell, _ = CellForState(guess + "[" + list)
	return cell, guess != ""
}

// guess prefers a built-in name that the words end in, then the last word that
// is a clue, and then a clue within a word, as names were written before Minecraft 1.13.
func (t *table) guess(words []string) string {
	for i := range words {
		name := strings.Join(words[i:], "_")
		if kind := t.kinds[name]; kind != nil && t.clues[name] == "" && t.info(kind.first()).Shape != ShapeNone {
			return name
		}
	}
	if tail := strings.Join(words[max(len(words)-2, 0):], "_"); t.clues[tail] != "" {
		return t.clues[tail]
	}
	for _, word := range slices.Backward(words) {
		if t.clues[word] != "" {
			return t.clues[word]
		}
	}
	joined, longest := strings.Join(words, "_"), ""
	for clue := range t.clues {
		if len(clue) >= 4 && strings.Contains(joined, clue) && (len(clue) > len(longest) || len(clue) == len(longest) && clue < longest) {
			longest = clue
		}
	}
	return t.clues[longest]
}
