package rules

import "github.com/yonder/yonder/world"

// maxKnockOns bounds the blocks that one click can break or reshape through their neighbours.
const maxKnockOns = 1024

// Blocks returns the state at a place, such as "oak_door[half=upper]", or "" if that is not known.
type Blocks func(world.Pos) string

// Change gives one block a new state.
type Change struct {
	Pos   world.Pos
	State string
}

// edit is the world as it will be after the changes made so far.
type edit struct {
	source        Blocks
	before, after map[world.Pos]*block
	order         []world.Pos
	unsettled     []world.Pos // Changes that their neighbours have not yet answered.
}

func newEdit(source Blocks) *edit {
	return &edit{source: source, before: map[world.Pos]*block{}, after: map[world.Pos]*block{}}
}

func (e *edit) at(pos world.Pos) *block {
	if b := e.after[pos]; b != nil {
		return b
	}
	b := e.before[pos]
	if b == nil {
		if b = parse(""); pos.Valid() {
			b = parse(e.source(pos))
		}
		e.before[pos] = b
	}
	return b
}

func (e *edit) set(pos world.Pos, b *block) {
	if old := e.at(pos); old.equals(b) || old.text == "" {
		return
	}
	if e.after[pos] == nil {
		e.order = append(e.order, pos)
	}
	e.after[pos], e.unsettled = b, append(e.unsettled, pos)
}

// remove breaks one block, and leaves the water that it stood in.
func (e *edit) remove(pos world.Pos) {
	left := "air"
	if e.at(pos).cell.Flooded() {
		left = "water"
	}
	e.set(pos, parse(left))
}

// finish lets each change's neighbours answer it, and returns all that has changed.
func (e *edit) finish() (changes []Change) {
	for most := len(e.unsettled) + maxKnockOns; len(e.unsettled) > 0 && most > 0; most-- {
		pos := e.unsettled[0]
		e.unsettled = e.unsettled[1:]
		if e.before[pos].join == "rail" && e.at(pos).join != "rail" {
			e.releaseRails(pos, e.before[pos])
		}
		for _, side := range allSides {
			e.answer(beside(pos, side), side.Opposite())
		}
	}
	for _, pos := range e.order {
		if !e.after[pos].equals(e.before[pos]) {
			changes = append(changes, Change{pos, e.after[pos].text})
		}
	}
	return changes
}

// answer brings a block up to date with a change on one of its sides.
func (e *edit) answer(pos world.Pos, changed world.Face) {
	b := e.at(pos)
	if side, paired := b.partnerSide(); paired && side == changed && e.at(beside(pos, side)).name() != b.name() {
		e.remove(pos)
	} else if side, needed := b.supportSide(); needed && side == changed && !e.supported(pos, b) {
		e.remove(pos)
	} else {
		e.set(pos, e.joined(pos, b))
	}
}

// partnerSide returns where the other half of a door, a bed or a tall plant lies.
func (b *block) partnerSide() (side world.Face, paired bool) {
	if side = world.Up; b.pair == "ahead" {
		side = b.facingSide()
	}
	if b.isSecondHalf() {
		side = side.Opposite()
	}
	return side, b.pair != ""
}

func (b *block) isSecondHalf() bool { return b.get("half") == "upper" || b.get("part") == "head" }

// supportSide returns the side on which a block needs another.
func (b *block) supportSide() (side world.Face, needed bool) {
	on := b.on
	if on == "mount" {
		if on = b.get("face"); b.is("hanging") {
			on = "ceiling"
		}
	}
	switch on {
	case "wall":
		return b.facingSide().Opposite(), true
	case "ceiling":
		return world.Up, true
	}
	return world.Down, b.on != "" && !b.isSecondHalf()
}

func (e *edit) supported(pos world.Pos, b *block) bool {
	side, needed := b.supportSide()
	if !needed {
		return true
	}
	support := e.at(beside(pos, side))
	if b.on == "ground" {
		stacked := b.Flooded && support.Flooded || b.dam && support.rule == b.rule // Kelp, sugar cane and signs.
		return support.Solid || stacked
	}
	// Signs and banners hold to any solid block, and what needs only a post stands on a wall of any height.
	return support.covers(side.Opposite(), middleOfSide) ||
		side != world.Down && support.Solid && b.dam && !b.climb || side == world.Down && b.post && support.join == "wall"
}

// Break returns the changes that breaking a block makes: it goes with its other
// half and whatever it held up, and its neighbours let go of it.
func Break(blocks Blocks, pos world.Pos) []Change {
	e := newEdit(blocks)
	if !e.at(pos).Liquid && e.wouldBeAirPocket(pos) {
		e.set(pos, parse("water"))
	} else {
		e.remove(pos)
	}
	return e.finish()
}

// Use returns the changes that a click on a door, a trapdoor, a gate or a lever makes, and none for any other block.
func Use(blocks Blocks, click Click) []Change {
	e := newEdit(blocks)
	b := e.at(click.Pos)
	if b.toggle == "" {
		return nil
	}
	on := !b.is(b.toggle)
	if side, paired := b.partnerSide(); paired {
		if other := beside(click.Pos, side); e.at(other).name() == b.name() {
			e.set(other, e.at(other).withFlag(b.toggle, on))
		}
	}
	if b.join == "gate" && on && b.facingSide() == click.heading().Opposite() { // A gate swings away from the player.
		b = b.with("facing", sideNames[click.heading()])
	}
	e.set(click.Pos, b.withFlag(b.toggle, on))
	return e.finish()
}
