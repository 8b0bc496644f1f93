package lod

import "github.com/yonder/yonder/world"

// Kind says where a chunk lies against the ground.
type Kind uint8

// The kinds of chunk.
const (
	Surface Kind = iota // It may have something to show.
	Air                 // It lies above everything.
	Buried              // It lies below the ground, and at most holds caves.
)

func (k Kind) String() string { return [...]string{"surface", "air", "buried"}[k] }

// Survey is what can be told of a chunk before any of its cells is made.
type Survey struct {
	Kind Kind
	// Finer says that finer chunks within this one may be Surface.
	Finer bool
	// LowY and HighY bound the ground in the chunk's column. Chunks of a column
	// are ranked by them, so that one worker makes them in a row and shares the
	// column's heights. Both are zero when they are not known.
	LowY, HighY int32
}

// finerMargins returns how far below and above a level's bounds finer levels
// may find surface. A coarse level samples the ground too sparsely to meet every
// pit, peak and cliff foot, and from level 2 a canopy stands for trees that may tower over it.
func finerMargins(level int32) (below, above int32) {
	const marginCells, marginBlocks, firstCanopyLevel, treeBlocks, cliffBlocks = 2, 8, 2, 40, 16
	margin := int32(marginCells<<level + marginBlocks)
	if level < firstCanopyLevel {
		return margin, margin
	}
	return margin + cliffBlocks, margin + treeBlocks
}

// SurveyColumn places a chunk against its column's bounds: all below lowY is
// buried, and all above highY is air.
func SurveyColumn(key world.ChunkKey, lowY, highY int32) Survey {
	bottom := key.Origin().Y
	top := bottom + key.SpanBlocks() - 1
	below, above := finerMargins(key.Level)
	s := Survey{LowY: lowY, HighY: highY, Finer: bottom <= highY+above && top >= lowY-below}
	switch {
	case bottom > highY:
		s.Kind = Air
	case top < lowY:
		s.Kind = Buried
	}
	return s
}
