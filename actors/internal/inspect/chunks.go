package inspect

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

var errBadChunk = errors.New("name a chunk as L2:5,0,-3, or a block in one as 160,64,-96")

// parseChunk reads a ChunkKey as it is printed, or the position of a block at level 0.
func parseChunk(text string) (world.ChunkKey, error) {
	text, isKey := strings.CutPrefix(strings.ToUpper(strings.TrimSpace(text)), "L")
	var n []int32
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ':' || unicode.IsSpace(r) }) {
		value, err := strconv.ParseInt(field, 10, 32)
		if err != nil {
			return world.ChunkKey{}, errBadChunk
		}
		n = append(n, int32(value))
	}
	switch {
	case isKey && len(n) == 4:
		return world.ChunkKey{Level: n[0], X: n[1], Y: n[2], Z: n[3]}, nil
	case !isKey && len(n) == 3:
		return world.Pos{X: n[0], Y: n[1], Z: n[2]}.Chunk(0), nil
	}
	return world.ChunkKey{}, errBadChunk
}

// mapColumn is a level, the x, y and z of the chunk that stands for its column, and that chunk's state.
type mapColumn [5]int32

// columnsOf sees chunks from above, coarsest first. A column shows its least
// finished chunk, or else its highest.
func columnsOf(chunks []messages.ChunkState) []mapColumn {
	byPlace := map[[3]int32]mapColumn{}
	for _, c := range chunks {
		place, column := [3]int32{c.Key.Level, c.Key.X, c.Key.Z}, mapColumn{c.Key.Level, c.Key.X, c.Key.Y, c.Key.Z, int32(c.State)}
		if shown, seen := byPlace[place]; !seen || cmp.Or(cmp.Compare(column[4], shown[4]), cmp.Compare(shown[2], column[2])) < 0 {
			byPlace[place] = column
		}
	}
	columns := slices.AppendSeq([]mapColumn{}, maps.Values(byPlace))
	slices.SortFunc(columns, func(a, b mapColumn) int { return cmp.Compare(b[0], a[0]) })
	return columns
}

// story is a chunk's history, and why it is or is not on screen.
type story struct {
	Chunk     string      `json:"chunk"`
	State     string      `json:"state"`
	Why       []string    `json:"why"`
	MeshBytes int64       `json:"mesh_bytes"`
	History   []storyStep `json:"history"`
}

type storyStep struct {
	Seconds float64 `json:"seconds"`
	Event   string  `json:"event"`
	State   string  `json:"state"`
}

func storyOf(s *messages.Story) story {
	told := story{Chunk: s.Key.String(), State: s.State.String(), MeshBytes: s.MeshBytes, History: []storyStep{}}
	if !s.Known {
		told.State, told.Why = "not held", []string{"nothing asks for it now"}
	}
	for _, reason := range []string{s.Waiting, s.Plan} {
		if reason != "" {
			told.Why = append(told.Why, reason)
		}
	}
	for _, step := range s.History {
		told.History = append(told.History, storyStep{step.At.Seconds(), step.Event.String(), step.State.String()})
	}
	return told
}
