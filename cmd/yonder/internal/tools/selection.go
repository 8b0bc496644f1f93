package tools

import (
	"strings"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
)

// Fill sets every block of a box.
func Fill(box patch.Box, state *save.State) Operation { return filling(box, state, box) }

// Walls sets the four upright sides of a box.
func Walls(box patch.Box, state *save.State) Operation {
	west, east, north, south := box, box, box, box
	west.Max.X, east.Min.X, north.Max.Z, south.Min.Z = box.Min.X, box.Max.X, box.Min.Z, box.Max.Z
	return filling(box, state, west, east, north, south)
}

func filling(whole patch.Box, state *save.State, parts ...patch.Box) Operation {
	return func(Job) (patch.Layers, error) {
		if err := check(whole); err != nil {
			return nil, err
		}
		layers := patch.Layers{}
		layers.Fill(state, parts...)
		return layers, nil
	}
}

// Replace changes the blocks in a box that have a name, or if that is empty all but air.
// Each keeps its properties if the new block has them too, so stairs still face the same way.
func Replace(box patch.Box, name string, with *save.State) Operation {
	return func(j Job) (patch.Layers, error) {
		r, replacement := j.reader(box), remembered(func(old *save.State) *save.State {
			if name == "" && isAir(old) || name != "" && old.Cell.Exact().Name() != name {
				return nil
			}
			if _, properties, has := strings.Cut(old.Text, "["); has {
				if alike, err := blockstate.Parse(with.Text + "[" + properties); err == nil {
					return save.StateOf(alike)
				}
			}
			return with
		})
		return j.write(box, r, func(x, z int32, into []span) []span { return restate(r.column(x, z, 0, into), replacement) })
	}
}

func isAir(state *save.State) bool {
	return state.Text == "air" || strings.HasSuffix(state.Text, "_air")
}

// Hollow empties whatever is in a box, and leaves a shell one block thick. The sides of the box count as outside.
func Hollow(box patch.Box) Operation {
	return func(j Job) (patch.Layers, error) {
		r, whole := j.reader(box), remembered(func(s *save.State) bool {
			return s.Cell.Info().Solid && s.Cell.Info().Shape == world.ShapeCube && s.Cell.Fill() == world.Full
		})
		solidAt := func(x, z int32, into []span) []span {
			into = r.column(x, z, 0, into)
			solid := into[:0]
			for _, s := range into {
				switch last := len(solid) - 1; {
				case !whole(s.state):
				case last >= 0 && solid[last].to == s.from:
					solid[last].to = s.to
				default:
					solid = append(solid, span{s.from, s.to, air})
				}
			}
			return solid
		}
		var beside, both []span
		return j.write(box, r, func(x, z int32, inside []span) []span {
			inside = solidAt(x, z, inside)
			for i := range inside {
				inside[i].from, inside[i].to = inside[i].from+1, inside[i].to-1
			}
			for _, step := range [...][2]int32{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
				beside = solidAt(x+step[0], z+step[1], beside[:0])
				both = overlaps(inside, beside, both[:0])
				inside = append(inside[:0], both...)
			}
			return inside
		})
	}
}

// overlaps appends the parts of a's spans that b has too.
func overlaps(a, b, into []span) []span {
	for len(a) > 0 && len(b) > 0 {
		if from, to := max(a[0].from, b[0].from), min(a[0].to, b[0].to); from < to {
			into = append(into, span{from, to, a[0].state})
		}
		if a[0].to < b[0].to {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return into
}

// Moved returns a box moved some blocks towards one side.
func Moved(box patch.Box, side world.Face, blocks int32) patch.Box {
	n := side.Normal()
	by := world.Pos{X: n.X * blocks, Y: n.Y * blocks, Z: n.Z * blocks}
	return patch.Box{Min: box.Min.Add(by), Max: box.Max.Add(by)}
}

// Move takes the blocks of a box towards one side, and leaves air.
func Move(box patch.Box, side world.Face, blocks int32) Operation {
	return func(j Job) (patch.Layers, error) {
		layers, err := Fill(box, air)(j)
		if err != nil {
			return nil, err
		}
		moved, err := j.repeat(box, Moved(box, side, blocks))
		for key, grid := range moved {
			layers.Add(key, grid)
		}
		if err == nil {
			err = checkCount(int64(len(layers)))
		}
		return layers, err
	}
}

// Stack lays copies of a box in a row, beyond one of its sides.
func Stack(box patch.Box, side world.Face, copies int32) Operation {
	return func(j Job) (patch.Layers, error) {
		if err := check(box); err != nil {
			return nil, err
		}
		size := Size(box)
		length := [3]int32{size.X, size.Y, size.Z}[side/2]
		first, last := Moved(box, side, length), Moved(box, side, length*copies)
		if side%2 == 1 { // The row runs against its axis.
			first, last = last, first
		}
		return j.repeat(box, patch.Box{Min: first.Min, Max: last.Max})
	}
}

// repeat fills a box with copies of another, from its lowest corner on.
func (j Job) repeat(from, to patch.Box) (patch.Layers, error) {
	r, size := j.reader(from), Size(from)
	return j.write(to, r, func(x, z int32, into []span) []span {
		for y := to.Min.Y; y <= to.Max.Y; y += size.Y {
			into = r.column(from.Min.X+(x-to.Min.X)%size.X, from.Min.Z+(z-to.Min.Z)%size.Z, y-from.Min.Y, into)
		}
		return into
	})
}
