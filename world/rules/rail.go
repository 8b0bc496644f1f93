package rules

import (
	"slices"
	"strings"

	"github.com/yonder/yonder/world"
)

// railOrder is the order in which a rail's shape names its two ends.
var railOrder = [4]world.Face{world.North, world.South, world.East, world.West}

// link is a rail beside another: level with it, or a block higher or lower.
type link struct {
	side world.Face
	pos  world.Pos
}

func (b *block) railEnds() []world.Face {
	first, second, _ := strings.Cut(b.get("shape"), "_")
	if first == "ascending" {
		return []world.Face{sideCalled(second), sideCalled(second).Opposite()}
	}
	return []world.Face{sideCalled(first), sideCalled(second)}
}

func (b *block) curves() bool { return b.allows("shape", "north_east") }

// railsBeside returns the rail on each of the given sides that has one.
func (e *edit) railsBeside(pos world.Pos, sides []world.Face) (links []link) {
	for _, side := range sides {
		next := beside(pos, side)
		for _, p := range [...]world.Pos{next, beside(next, world.Up), beside(next, world.Down)} {
			if e.at(p).join == "rail" {
				links = append(links, link{side, p})
				break
			}
		}
	}
	return links
}

func (e *edit) pointsBack(l link) bool {
	return slices.Contains(e.at(l.pos).railEnds(), l.side.Opposite())
}

// linksOf returns the rails that the one at pos is joined to.
func (e *edit) linksOf(pos world.Pos) []link {
	return slices.DeleteFunc(e.railsBeside(pos, e.at(pos).railEnds()), func(l link) bool { return !e.pointsBack(l) })
}

// fitsWith reports whether a rail with some links can take one more. It cannot curve and climb at once, nor climb both ways.
func fitsWith(pos world.Pos, rail *block, links []link, next link) bool {
	if len(links) != 1 {
		return len(links) == 0
	}
	firstClimbs, nextClimbs := links[0].pos.Y > pos.Y, next.pos.Y > pos.Y
	if sameAxis(links[0].side, next.side) {
		return links[0].side != next.side && (!firstClimbs || !nextClimbs)
	}
	return rail.curves() && !firstClimbs && !nextClimbs
}

// layRail joins a new rail to the first two beside it that have a free end, and those that point at it come first.
func (e *edit) layRail(pos world.Pos, rail *block) {
	var links []link
	for _, pointing := range [...]bool{true, false} {
		for _, l := range e.railsBeside(pos, railOrder[:]) {
			theirs, back := e.linksOf(l.pos), link{l.side.Opposite(), pos}
			if e.pointsBack(l) == pointing && fitsWith(pos, rail, links, l) && fitsWith(l.pos, e.at(l.pos), theirs, back) {
				links = append(links, l)
				e.set(l.pos, shapedRail(l.pos, e.at(l.pos), append(theirs, back)))
			}
		}
	}
	e.set(pos, shapedRail(pos, rail, links))
}

// releaseRails straightens and levels the rails that were joined to one that has gone.
func (e *edit) releaseRails(pos world.Pos, gone *block) {
	for _, l := range e.railsBeside(pos, gone.railEnds()) {
		if e.pointsBack(l) {
			e.set(l.pos, shapedRail(l.pos, e.at(l.pos), e.linksOf(l.pos)))
		}
	}
}

func shapedRail(pos world.Pos, rail *block, links []link) *block {
	ends := []world.Face{rail.railEnds()[0]}
	for i, l := range links {
		if l.pos.Y > pos.Y {
			return rail.with("shape", "ascending_"+sideNames[l.side])
		}
		ends = append(ends[:i], l.side)
	}
	if len(ends) == 1 {
		ends = append(ends, ends[0].Opposite())
	}
	slices.SortFunc(ends, func(a, b world.Face) int { return slices.Index(railOrder[:], a) - slices.Index(railOrder[:], b) })
	return rail.with("shape", sideNames[ends[0]]+"_"+sideNames[ends[1]])
}
