package lod

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	// Chunks are ranked from where the eye will be by the time they are made.
	lookAheadSeconds = 0.25
	// Waiting chunks are ranked again once the camera has turned or moved this
	// much, but at most every few moves, as there may be thousands.
	rerankCosine = 0.94
	rerankBlocks = 24
	rerankMoves  = 6
)

// ranking remembers the camera that the waiting chunks were last ranked for.
type ranking struct {
	waiting  []*node // Every pending node, and some that were.
	forward  mgl64.Vec3
	odometer float64
	moves    int
	overdue  bool
}

// priority ranks n by the screen error that it and its siblings remove, which
// is their parent's. Siblings thus finish together, and are of use together.
func (p *Planner) priority(n *node) float32 {
	if n.key.Level >= p.coverLevel {
		return CoverPriority
	}
	parent := n.parent
	from := p.eye.Add(p.camera.Velocity.Mul(lookAheadSeconds))
	gap := gapTo(from, parent.key)
	if s := parent.survey; s.LowY != s.HighY && gap.Len() > p.caveReachBlocks() {
		gap[1] = gapOn(from[1], float64(s.LowY), float64(s.HighY))
	}
	span, distance := float64(parent.key.SpanBlocks()), gap.Len()
	inView := 1.0
	if distance > span {
		inView = max(0, gap.Dot(p.camera.Forward)/distance)
	}
	if parent.refined {
		return p.refinedPriority(span/(distance+span/8), inView)
	}
	// The level breaks the tie between the chunks that hold the eye.
	return float32((1+inView)*span/(distance+span/8) + float64(n.key.Level)/1024)
}

// rerank asks again for the chunks that still wait, if the camera has changed enough.
func (p *Planner) rerank() {
	r := &p.ranking
	travelled := p.odometer - r.odometer
	changed := travelled > rerankBlocks || r.forward.Dot(p.camera.Forward) < rerankCosine
	due := r.overdue || changed && r.moves >= rerankMoves || travelled > math.Max(p.detailBlocks(), rerankBlocks)
	if due || len(r.waiting) > 2*p.pending {
		r.waiting = slices.DeleteFunc(r.waiting, func(n *node) bool { return !n.pending })
	}
	if !due {
		return
	}
	r.forward, r.odometer, r.moves, r.overdue = p.camera.Forward, p.odometer, 0, false
	for _, n := range r.waiting {
		p.plan.Wants = append(p.plan.Wants, Want{n.claim(), p.priority(n), n.dig})
	}
}
