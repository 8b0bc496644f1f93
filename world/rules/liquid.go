package rules

import (
	"slices"
	"strconv"

	"github.com/yonder/yonder/world"
)

// A liquid's depth is Minecraft's level: 1 to 7 grow shallower.
const (
	source     = 0
	shallowest = 7
	falling    = 8
)

// liquid returns the source block of the liquid in this one, or nil, and its depth.
func (b *block) liquid() (kind *block, depth int) {
	switch {
	case b.flow > 0:
		depth, _ = strconv.Atoi(b.get("level"))
		return parse(b.name()), min(depth, falling)
	case b.Liquid || b.cell.Flooded():
		return parse("water"), source
	}
	return nil, 0
}

// washesAway reports whether the block is dry, and too slight to stop a liquid.
func (b *block) washesAway() bool {
	return (!b.Solid || b.thin && b.givesWay()) && !b.dam && !b.Liquid && !b.cell.Flooded()
}

// admits reports whether a liquid could be in this block's place.
func (b *block) admits(kind *block) bool {
	own, _ := b.liquid()
	return b.washesAway() || own == kind
}

// offers returns the depth of a kind of liquid that a block holds and lets out of one side.
func (b *block) offers(kind *block, side world.Face) (depth int, ok bool) {
	own, depth := b.liquid()
	return depth, own == kind && !b.covers(side, wholeSide)
}

// flowed returns what a block becomes in one step of the liquids round it.
func (e *edit) flowed(pos world.Pos) *block {
	b := e.at(pos)
	if cooled := e.cooled(pos, b); cooled != nil {
		return cooled
	}
	if kind, depth := b.liquid(); kind != nil && depth != source {
		return e.fed(pos, kind, parse("air"))
	}
	if !b.washesAway() {
		return b
	}
	for _, side := range allSides[:5] {
		if kind, _ := e.at(beside(pos, side)).liquid(); kind != nil {
			if next := e.fed(pos, kind, b); next != b {
				return next
			}
		}
	}
	return b
}

// cooled returns the stone that forms where lava meets water, or nil.
func (e *edit) cooled(pos world.Pos, b *block) *block {
	if above := e.at(beside(pos, world.Up)); above.cools != nil && b.refill {
		return parse(above.cools[2])
	}
	if b.cools == nil {
		return nil
	}
	for _, side := range allSides[:5] {
		if _, wet := e.at(beside(pos, side)).offers(parse("water"), side.Opposite()); wet {
			_, depth := b.liquid()
			return parse(b.cools[min(depth, 1)])
		}
	}
	return nil
}

// fed returns the liquid that a place's neighbours keep in it, or dry if they keep none.
func (e *edit) fed(pos world.Pos, kind, dry *block) *block {
	wet, best, sources := e.at(pos).Liquid, shallowest+1, 0
	for _, side := range compass {
		from := beside(pos, side)
		depth, ok := e.at(from).offers(kind, side.Opposite())
		if ok && depth == source {
			sources++
		}
		if next := depth%falling + kind.flow; ok && next < best && (wet || e.spreads(from, kind, depth, side.Opposite())) {
			best = next
		}
	}
	below := e.at(beside(pos, world.Down))
	under, underDepth := below.liquid()
	if kind.refill && sources >= 2 && (below.Solid || under == kind && underDepth == source) {
		return kind
	}
	if _, ok := e.at(beside(pos, world.Up)).offers(kind, world.Down); ok {
		return kind.with("level", strconv.Itoa(falling))
	}
	if best > shallowest {
		return dry
	}
	return kind.with("level", strconv.Itoa(best))
}

// spreads reports whether liquid runs out of one side of a place. It falls if it can, and otherwise makes for the nearest drop.
func (e *edit) spreads(pos world.Pos, kind *block, depth int, side world.Face) bool {
	below := e.at(beside(pos, world.Down))
	if below.washesAway() || depth != source && below.admits(kind) {
		return false
	}
	own := e.stepsToDrop(pos, side, kind)
	return !slices.ContainsFunc(compass[:], func(other world.Face) bool { return other != side && e.stepsToDrop(pos, other, kind) < own })
}

// stepsToDrop counts the blocks that a liquid must cross, setting out by one side, before it can fall. It looks only a few ahead.
func (e *edit) stepsToDrop(from world.Pos, side world.Face, kind *block) (steps int) {
	sight := 4 / kind.flow
	seen, front := []world.Pos{from}, []world.Pos{beside(from, side)}
	for ; steps <= sight; steps++ {
		var next []world.Pos
		for _, pos := range front {
			_, depth := e.at(pos).liquid()
			if b := e.at(pos); slices.Contains(seen, pos) || !b.washesAway() && (!b.admits(kind) || depth == source) {
				continue
			}
			if e.at(beside(pos, world.Down)).admits(kind) {
				return steps
			}
			seen = append(seen, pos)
			for _, onward := range compass {
				next = append(next, beside(pos, onward))
			}
		}
		front = next
	}
	return steps
}

// wouldBeAirPocket reports whether a hole would be shut in, under the surface of a
// lake. Flowing water would leave air at the top of a tunnel, so it is filled with still water.
func (e *edit) wouldBeAirPocket(hole world.Pos) bool {
	const smallestLake, mostSearched = 4, 512
	if slices.ContainsFunc(allSides[:], func(side world.Face) bool { return e.at(beside(hole, side)).washesAway() }) {
		return false
	}
	water := parse("water")
	found, seen, higher := []world.Pos{hole}, map[world.Pos]bool{hole: true}, false
	for i := 0; i < len(found) && i < mostSearched; i++ {
		for _, side := range allSides[:5] {
			pos := beside(found[i], side)
			if depth, ok := e.at(pos).offers(water, side.Opposite()); ok && depth == source && !seen[pos] {
				found, seen[pos], higher = append(found, pos), true, higher || pos.Y > hole.Y
			}
		}
		if higher && len(found) > smallestLake {
			return true
		}
	}
	return false
}
