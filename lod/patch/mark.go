package patch

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	slicesPerCell = 8
	allCleared    = 15
	maxCount      = 1<<16 - 1
)

// mark sums up the edits within one cell, knowing nothing of the terrain.
type mark struct {
	// block is the placed block that is seen from above; nil if none was placed.
	block *save.State
	// top is how far it reaches above the bottom of the cell, in blocks.
	top uint16
	// count is the number of placed blocks, up to maxCount.
	count uint16
	// cleared says how much of each eighth of the cell's height was made empty,
	// in four bits each from the bottom up.
	cleared uint32
}

func markOf(e save.Entry, level int32) mark {
	switch {
	case level > 0:
		return mark{e.State, uint16(e.Shape), uint16(e.Shape >> 16), uint32(e.Shape >> 32)}
	case e.State == nil:
		return mark{}
	case e.State.Cell.Info().Far == world.Air:
		return mark{cleared: 1<<32 - 1}
	}
	return mark{block: e.State, top: 1, count: 1}
}

func (m mark) entry() save.Entry {
	return save.Entry{State: m.block, Shape: uint64(m.top) | uint64(m.count)<<16 | uint64(m.cleared)<<32}
}

func (m mark) clearedSlice(i int) uint32 { return m.cleared >> (4 * i) & allCleared }

// shows reports whether the placed blocks would make a line a quarter as long
// as the cell. So a mast or a wall is seen from afar, while one stray block
// does not swell into a hill.
func (m mark) shows(level int32) bool { return m.block != nil && int(m.count) >= 1<<level/4 }

func (m mark) isLeaves() bool { return m.block != nil && IsLeaves(m.block.Cell.Info().Far) }

func (m mark) isThinSnow() bool {
	return m.block != nil && ThinSnow(m.block.Cell.Info().Far, m.block.Cell.Fill())
}

// merge sums up the eight cells of one level that make a cell of the next. The
// first four are the lower half.
func merge(children *[8]mark, level int32) (parent mark) {
	var count, bestRank uint64
	var cleared [slicesPerCell]uint32
	for i, child := range children {
		half := i / 4
		for slice := 0; child.cleared != 0 && slice < slicesPerCell; slice++ {
			cleared[(half*slicesPerCell+slice)/2] += child.clearedSlice(slice)
		}
		if child.block == nil {
			continue
		}
		count += uint64(child.count)
		top := child.top + uint16(half<<level)
		rank := uint64(top)<<16 | uint64(child.count)
		if child.shows(level) {
			rank |= 1 << 32
		}
		if rank > bestRank {
			bestRank, parent.block, parent.top = rank, child.block, top
		}
	}
	if loneLamp(children, parent.block) {
		others := *children
		for i, child := range others {
			if child.block == parent.block {
				others[i] = mark{cleared: child.cleared}
			}
		}
		return merge(&others, level)
	}
	parent.count = uint16(min(count, maxCount))
	for slice, sum := range cleared {
		parent.cleared |= (sum + 4) / 8 << (4 * slice)
	}
	return parent
}
