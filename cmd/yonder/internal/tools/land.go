package tools

import (
	"cmp"
	"math"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world/rules"
	"github.com/yonder/yonder/world/save"
)

// land is the ground under a brush, as seen from above.
type land struct {
	*reader
	isGround func(*save.State) bool
	spans    []span
	// waterLevel is the height of the widest water that the survey met, if water is not nil.
	water      *save.State
	waterLevel int32
}

// sight is how far above and below its centre a brush looks for ground. Trees must fit, and steep slopes.
func (b Brush) sight() int32 { return b.Radius*3/2 + 40 }

func (b Brush) land(j Job, margin int32) *land {
	return &land{
		reader:   j.reader(inWorld(grown(b.box(b.sight()), margin, 0))),
		isGround: remembered(func(s *save.State) bool { return rules.Ground(s.Cell) }),
	}
}

// ground returns a column, and which of its spans is the highest ground with room above. They are good until the next call.
func (l *land) ground(x, z int32) (spans []span, top int, found bool) {
	l.spans = l.column(x, z, 0, l.spans[:0])
	for top = len(l.spans) - 2; top >= 0; top-- {
		if l.isGround(l.spans[top].state) && !l.isGround(l.spans[top+1].state) {
			return l.spans, top, true
		}
	}
	return nil, 0, false
}

// liquidOn returns the liquid that lies on the ground, or nil, and the height of its surface.
func liquidOn(above []span) (liquid *save.State, level int32) {
	for _, s := range above {
		switch {
		case s.state.Cell.Info().Liquid:
			liquid, level = s.state, s.to
		case s.state.Cell.Flooded():
			liquid, level = save.StateOf("water"), s.to
		default:
			return liquid, level
		}
	}
	return liquid, level
}

// heightMap holds, for each corner between columns, the sum and the count of the heights before it both ways.
type heightMap struct {
	box  patch.Box
	sums [][2]float64
}

func (h *heightMap) at(x, z int32) *[2]float64 {
	size := Size(h.box)
	return &h.sums[min(max(z-h.box.Min.Z, 0), size.Z)*(size.X+1)+min(max(x-h.box.Min.X, 0), size.X)]
}

// mean returns the mean height within reach of a column that has ground.
func (h *heightMap) mean(x, z, reach int32) float64 {
	a, b, c, d := h.at(x+reach+1, z+reach+1), h.at(x-reach, z+reach+1), h.at(x+reach+1, z-reach), h.at(x-reach, z-reach)
	return (a[0] - b[0] - c[0] + d[0]) / (a[1] - b[1] - c[1] + d[1])
}

// survey measures every column.
func (l *land) survey(j Job) (*heightMap, error) {
	h := &heightMap{l.box, make([][2]float64, (Size(l.box).X+1)*(Size(l.box).Z+1))}
	areas := map[int32]int{}
	for piece := range j.columnsOf(l.box) {
		for x, z := range eachColumn(piece) {
			spans, top, found := l.ground(x, z)
			if !found {
				continue
			}
			*h.at(x+1, z+1) = [2]float64{float64(spans[top].to), 1}
			if liquid, level := liquidOn(spans[top+1:]); liquid != nil && liquid.Text == "water" {
				if areas[level]++; l.water == nil || areas[level] > areas[l.waterLevel] {
					l.water, l.waterLevel = liquid, level
				}
			}
		}
	}
	for x, z := range eachColumn(l.box) {
		for i := range 2 {
			h.at(x+1, z+1)[i] += h.at(x, z+1)[i] + h.at(x+1, z)[i] - h.at(x, z)[i]
		}
	}
	return h, cmp.Or(l.err, j.Context.Err())
}

// reshape moves the ground of each column of a brush, and whatever stands on it. Water keeps its level.
func (l *land) reshape(j Job, b Brush, rise func(x, z int32) float64) (patch.Layers, error) {
	return j.write(b.box(b.sight()+max(b.Height, -b.Height)), l.reader, func(x, z int32, into []span) []span {
		if b.spare(x, z) < 0 {
			return into
		}
		spans, top, found := l.ground(x, z)
		if !found {
			return into
		}
		if by := int32(math.Round(rise(x, z))); by != 0 {
			return l.shifted(spans, top, by, into)
		}
		return into
	})
}

func (l *land) shifted(spans []span, top int, by int32, into []span) []span {
	surface, above := spans[top], spans[top+1:]
	before, after, subsoil := surface.to, surface.to+by, surface.state
	if surface.to-surface.from == 1 && top > 0 && l.isGround(spans[top-1].state) {
		subsoil = spans[top-1].state
	}
	// Lowered ground gets one block of its subsoil, so that its steps show no rock.
	into = append(into, span{min(before-1, after-2), after - 1, subsoil}, span{after - 1, after, surface.state})
	liquid, level := liquidOn(above)
	if liquid == nil && l.water != nil && before >= l.waterLevel && after < l.waterLevel { // A bank sinks into the water beside it.
		liquid, level = l.water, l.waterLevel
	}
	if last := len(above) - 1; isAir(above[last].state) {
		above = above[:last]
	}
	end := before // Of what stood on the ground.
	if len(above) > 0 {
		end = above[len(above)-1].to
	}
	if liquid != nil {
		return append(into, span{after, level, liquid}, span{max(after, level), end, air})
	}
	for _, s := range above {
		into = append(into, span{s.from + by, s.to + by, s.state})
	}
	return append(into, span{end + by, end, air})
}
