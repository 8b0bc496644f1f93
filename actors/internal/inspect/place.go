package inspect

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/yonder/yonder/world"
)

var errBadPlace = errors.New("name a chunk as L2:5,0,-3, or a block in one as 160, 64, -96")

// place is a chunk that was asked about, by its own name or by a block in it.
type place struct {
	key     world.ChunkKey
	block   world.Pos
	isBlock bool
}

// axisLabels are what games and programs print round coordinates, as in "XYZ: 1 / 2 / 3" and "{x=1, y=2, z=3}".
var axisLabels = regexp.MustCompile(`^(?:XYZ|BLOCK)\s*:?|\b[XYZ]\s*[:=]?`)

// teleport is the command that Minecraft copies with F3+C, which may end in a direction, or our own flag.
var teleport = regexp.MustCompile(`^(?:/.*@[A-Z]|/TP|--POS)[ =]+([^ ,]+[ ,]+[^ ,]+[ ,]+[^ ,]+).*`)

// parsePlace reads a ChunkKey as it is printed, or a position as people paste it.
func parsePlace(text string) (place, error) {
	text = strings.Trim(strings.ToUpper(strings.TrimSpace(text)), "()[]{}<>\"'` ")
	text, isKey := strings.CutPrefix(strings.ReplaceAll(teleport.ReplaceAllString(text, "$1"), "−", "-"), "L")
	var n []int32
	separates := func(r rune) bool { return strings.ContainsRune(",:;/()[]", r) || unicode.IsSpace(r) }
	for field := range strings.FieldsFuncSeq(axisLabels.ReplaceAllString(text, " "), separates) {
		value, err := strconv.ParseFloat(field, 64)
		whole := math.Floor(value)
		if err != nil || !(whole >= math.MinInt32 && whole <= math.MaxInt32) || isKey && whole != value {
			return place{}, errBadPlace
		}
		n = append(n, int32(whole))
	}
	switch {
	case isKey && len(n) == 4 && n[0] >= 0 && n[0] <= world.MaxLevel:
		return place{key: world.ChunkKey{Level: n[0], X: n[1], Y: n[2], Z: n[3]}}, nil
	case isKey && len(n) == 4:
		return place{}, fmt.Errorf("a chunk's level is from 0 to %d", world.MaxLevel)
	case isKey || len(n) != 3:
		return place{}, errBadPlace
	}
	block := world.Pos{X: n[0], Y: n[1], Z: n[2]}
	if !block.Valid() {
		return place{}, fmt.Errorf("the block at %s is outside the world, which has x and z within ±%d and y from %d to %d",
			formatBlock(block), world.MaxXZ, world.MinY, world.MaxY)
	}
	return place{block.Chunk(0), block, true}, nil
}

func formatBlock(p world.Pos) string { return fmt.Sprintf("%d, %d, %d", p.X, p.Y, p.Z) }

// name calls a chunk by the units in which the place was typed.
func (p place) name(key world.ChunkKey) string {
	switch {
	case !p.isBlock:
		return key.String()
	case key == p.key:
		return "the block at " + formatBlock(p.block)
	}
	return fmt.Sprintf("the chunk of %d-block cells that starts at %s", key.CellBlocks(), formatBlock(key.Origin()))
}
