package lod

import (
	"slices"

	"github.com/yonder/yonder/world"
)

// openUp draws n's children in its place.
func (p *Planner) openUp(n *node) {
	n.opened = true
	if n.active {
		p.activate(n)
	}
}

func (p *Planner) activate(n *node) {
	n.active = true
	p.touch(n)
	if n.opened {
		for i := range n.children {
			p.activate(&n.children[i])
		}
	}
}

// touch makes the next Scene look at n again.
func (p *Planner) touch(n *node) {
	if n.active && !n.touched {
		n.touched = true
		p.touched = append(p.touched, n)
	}
}

// Scene returns how what is drawn has changed, as of the latest Plan.
func (p *Planner) Scene() Scene {
	p.touchNeighbours()
	scene := Scene{Hides: p.hides}
	for _, n := range p.touched {
		n.touched = false
		if !n.freed {
			p.restage(n, &scene)
		}
	}
	clear(p.touched)
	p.touched, p.hides = p.touched[:0], nil
	p.holes = slices.DeleteFunc(p.holes, func(n *node) bool { return !n.hole() })
	return scene
}

func (n *node) hole() bool { return n.inCut() && n.pending && !n.resident }

// touchNeighbours adds the nodes whose seams and plugs depend on a touched one.
func (p *Planner) touchNeighbours() {
	for _, n := range p.touched[:len(p.touched):len(p.touched)] {
		if n.freed || !n.active {
			continue
		}
		for side := range world.Face(world.SideCount) {
			if other := p.roots.beside(n, side); other != nil && other.key.Level == n.key.Level {
				p.touchSide(other, side.Opposite(), !n.opened)
			}
		}
	}
}

// touchSide touches n and, if deep, the finer nodes along one of its sides.
func (p *Planner) touchSide(n *node, side world.Face, deep bool) {
	if !n.opened {
		p.touch(n)
		return
	}
	if !deep {
		return
	}
	axis, half := int(side/2), 1-int(side&1)
	for i := range n.children {
		if i>>axis&1 == half {
			p.touchSide(&n.children[i], side, true)
		}
	}
}

// restage adds to the scene whatever it takes to draw n as it should be.
func (p *Planner) restage(n *node, scene *Scene) {
	if n.hole() && !slices.Contains(p.holes, n) {
		p.holes = append(p.holes, n)
	}
	// An empty chunk near the eye counts as drawn, so that a block placed in it
	// appears without a word from the planner.
	if !n.inCut() || !n.resident || !n.hollow {
		if n.shown {
			p.setVisible(n, false)
			n.shown = false
			scene.Hides = append(scene.Hides, n.key)
		}
		return
	}
	seams, plugs := p.sidesOf(n)
	if !n.shown || seams != n.seams || plugs != n.plugs {
		n.shown, n.seams, n.plugs = true, seams, plugs
		scene.Shows = append(scene.Shows, Show{n.key, seams, plugs})
	}
}

func (p *Planner) sidesOf(n *node) (seams, plugs world.Sides) {
	for side := range world.Face(world.SideCount) {
		switch other := p.roots.beside(n, side); {
		case other == nil || other.ticket == 0 && !other.opened: // The world ends here.
		case !other.opened && other.solid():
			plugs = plugs.With(side)
		case other.opened || other.key.Level != n.key.Level:
			seams = seams.With(side)
		}
	}
	return seams, plugs
}

// Progress sums up the planner. Call it just after Scene.
func (p *Planner) Progress() Progress {
	inSight := func(n *node) bool {
		return levelLength(gapTo(p.eye, n.key)) < float64(p.distances.HorizonBlocks)
	}
	return Progress{
		Covered:      len(p.roots) > 0 && !slices.ContainsFunc(p.holes, inSight),
		Underfoot:    p.underfoot(),
		Pending:      p.pending,
		DetailBlocks: int(p.detailBlocks()),
		WantedBytes:  p.memory.wantedBytes,
	}
}

func (p *Planner) underfoot() bool {
	eye := p.camera.Eye.Block
	key := eye.Chunk(0)
	n := p.roots.rootOf(key)
	for n != nil && n.opened {
		n = n.toward(key)
	}
	if n == nil || p.pending == 0 || n.children == nil && !n.pending {
		return true
	}
	return n.resident && (n.survey.Kind == Air || n.survey.LowY != n.survey.HighY && eye.Y > n.survey.HighY)
}

// Explain says in a few words why a chunk is or is not drawn.
func (p *Planner) Explain(key world.ChunkKey) string {
	n := p.roots.deepest(key)
	switch {
	case !inWorld(key):
		return "it lies above or below the world"
	case key.Level > p.coverLevel && (n == nil || n.ticket == 0):
		return "it is coarser than the horizon needs"
	case n == nil || n.ticket == 0:
		return "it lies beyond the horizon"
	case n.key != key:
		return p.explainUnsplit(n)
	case n.failed:
		return "it kept failing, and was set aside"
	case n.opened:
		return "finer chunks are drawn in its place"
	case n.pending && !n.resident:
		return "it is wanted, and is not resident yet"
	case n.survey.Kind == Air:
		return "it is all air"
	case n.solid():
		return "it is buried, and no open face near the eye leads to it"
	case !n.active:
		return "it is resident, and waits for its siblings so that they can replace " + n.key.Parent().String() + " together"
	case n.sizeBytes == 0:
		return "it has no visible face"
	}
	return "it is drawn whenever it is in view"
}

func (p *Planner) explainUnsplit(ancestor *node) string {
	name := ancestor.key.String()
	fullReach := float64(p.distances.DetailBlocks) * float64(ancestor.key.CellBlocks()/2)
	switch {
	case !ancestor.meshed:
		return "it lies in " + name + ", which must be made first"
	case !ancestor.survey.Finer:
		return "it lies in " + name + ", which is all " + ancestor.survey.Kind.String()
	case ancestor.awaitsSight:
		return "it is out of sight, so " + name + " is drawn in its place"
	case p.refinement.step > 0 && gapTo(p.eye, ancestor.key).Len()*p.refinement.sight.CellWidth < float64(ancestor.key.CellBlocks()),
		p.memory.step > 0 && gapTo(p.eye, ancestor.key).Len() < fullReach:
		if p.memory.tooMany {
			return "the memory budget is full, so " + name + " is drawn in its place"
		}
		return "gpu_memory is full, so " + name + " is drawn in its place"
	}
	return "it is too far off, so " + name + " is drawn in its place"
}
