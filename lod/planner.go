package lod

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

const (
	// A node merges farther out than it splits, so a camera hovering at the
	// boundary does not remesh it every frame.
	mergeDistanceRatio = 1.125
	// Cover is loaded this much beyond the horizon, to be there before it is seen.
	coverAheadRatio = 1.125
)

// Planner keeps a sparse octree round a camera. It asks for chunks in Plans,
// learns what came of them, and says in Scenes which to draw.
//
// A chunk's children are wanted once it is known to hold surface, so detail
// grows from coarse to fine. Every ancestor of a drawn chunk stays resident, up
// to the cover level, and detail can therefore be dropped at once. From a cold
// start the settled set depends on the camera and the settings alone,
// unless its Sight goes by Sightings.
//
// A Planner belongs to one goroutine.
type Planner struct {
	distances  Distances
	coverLevel int32
	memory     memoryLimit
	roots      forest

	camera Camera
	eye    mgl64.Vec3
	placed bool
	// odometer is the length of the eye's path, which bounds how much any
	// distance has changed. Subtrees are skipped until it reaches their due.
	odometer float64
	// strict makes the next refresh visit every node, with no hysteresis.
	strict bool

	surroundings surroundings
	ranking      ranking
	refinement   refinement

	lastTicket        Ticket
	pending, unmeshed int
	plan              Plan

	touched []*node // May be drawn differently in the next Scene.
	holes   []*node // In the cut, and not resident.
	hides   []world.ChunkKey
}

// NewPlanner returns a planner whose wanted meshes fit a geometry budget.
// A budget of zero means no limit.
func NewPlanner(distances Distances, budgetBytes int64) (*Planner, error) {
	p := &Planner{memory: newMemoryLimit(budgetBytes)}
	return p, p.Configure(distances)
}

// Configure changes the distances. Chunks that keep their level keep their mesh.
func (p *Planner) Configure(distances Distances) error {
	if err := distances.Validate(); err != nil {
		return err
	}
	if distances != p.distances {
		p.memory.keepDetail(p.distances.DetailBlocks, distances.DetailBlocks)
		p.distances, p.coverLevel, p.strict = distances, distances.coverLevel(), true
	}
	return nil
}

// Move tells the planner where the camera is.
func (p *Planner) Move(camera Camera) {
	eye := camera.Eye.Vec()
	if p.placed {
		p.odometer += eye.Sub(p.eye).Len()
	}
	p.camera, p.eye, p.placed = camera, eye, true
	p.ranking.moves++
}

// Meshed tells the planner what came of a Want.
func (p *Planner) Meshed(o Outcome) {
	n := p.claimed(o.Claim)
	if n == nil {
		return
	}
	p.setMeshed(n, true)
	p.setSize(n, o.SizeBytes)
	n.survey, n.open, n.failed = o.Survey, o.Open, o.Failed
	if o.Failed {
		// Finer chunks may yet stand in for it.
		n.survey = Survey{Finer: true}
		p.setPending(n, false)
	}
	n.markDirty()
	p.surroundings.noteMeshed(n.key)
}

// Resident tells the planner that a wanted chunk can be drawn.
func (p *Planner) Resident(c Claim) {
	n := p.claimed(c)
	if n == nil {
		return
	}
	p.setPending(n, false)
	n.resident, n.hollow = true, n.dig || n.survey.Kind == Surface
	n.markDirty()
	p.touch(n)
}

// DeviceLost tells the planner that nothing is resident or drawn any more.
// What is wanted stays wanted, under the same tickets.
func (p *Planner) DeviceLost() {
	p.hides = nil
	p.memory.liftCeiling()
	for _, root := range p.roots {
		root.each(func(n *node) {
			n.resident, n.opened, n.shown, n.active, n.dirty = false, false, false, n.parent == nil, true
			n.visible = false
			if n.ticket != 0 && !n.failed {
				p.setPending(n, true)
			}
		})
		p.touch(root)
	}
	p.ranking.overdue = true
}

// Plan brings the octree up to date, and returns how what is wanted has
// changed. A chunk that is still drawn is not given up until a Scene has hidden
// it, so call Plan again after a Scene with Hides.
func (p *Planner) Plan() Plan {
	if !p.placed {
		return Plan{}
	}
	p.followSight()
	p.rerank()
	p.refreshAll()
	for p.hurryMerges() || p.tightenMemory() || p.tightenRefinement() || p.relaxMemory() || p.relaxRefinement() {
		p.refreshAll()
	}
	p.refinement.hurried = false
	plan := p.plan
	p.plan = Plan{}
	if len(p.hides) > 0 {
		p.plan.Unwants, plan.Unwants = plan.Unwants, nil
	}
	return plan
}

// HoldsBack reports whether the next Plan will give up chunks that the last one could not.
func (p *Planner) HoldsBack() bool { return len(p.plan.Unwants) > 0 }

func (p *Planner) claimed(c Claim) *node {
	if n := p.roots.find(c.Key); n != nil && n.ticket == c.Ticket && c.Ticket != 0 {
		return n
	}
	return nil
}

func (p *Planner) refreshAll() {
	p.refinement.mergesWait = false
	p.plantRoots()
	for _, root := range p.roots {
		p.refresh(root)
	}
	p.followSurroundings()
	p.strict, p.refinement.revisit = false, false
}

// plantRoots keeps a root wherever cover may be wanted.
func (p *Planner) plantRoots() {
	const span = world.ChunkSize << world.MaxLevel
	reach := float64(p.distances.HorizonBlocks) * coverAheadRatio * mergeDistanceRatio
	lowX, highX := int32(math.Floor((p.eye[0]-reach)/span)), int32(math.Floor((p.eye[0]+reach)/span))
	lowZ, highZ := int32(math.Floor((p.eye[2]-reach)/span)), int32(math.Floor((p.eye[2]+reach)/span))
	p.roots = slices.DeleteFunc(p.roots, func(root *node) bool {
		gone := root.key.X < lowX || root.key.X > highX || root.key.Z < lowZ || root.key.Z > highZ
		if gone {
			p.free(root)
		}
		return gone
	})
	for x := lowX; x <= highX; x++ {
		for z := lowZ; z <= highZ; z++ {
			for y := int32(-1); y <= 0; y++ {
				if key := (world.ChunkKey{X: x, Y: y, Z: z, Level: world.MaxLevel}); p.roots.rootOf(key) == nil {
					p.roots = append(p.roots, &node{key: key, active: true, dirty: true})
				}
			}
		}
	}
}

// refresh decides whether n is wanted, split and opened, and likewise beneath it.
func (p *Planner) refresh(n *node) {
	if !n.dirty && !p.strict && !p.refinement.revisit && p.odometer <= n.due {
		return
	}
	n.dirty = false
	n.awaitsSight = false
	wanted, split, refined, slack := p.judge(n)
	wasRefined := n.refined
	p.setRefined(n, refined)
	n.due = p.odometer + slack
	if wanted && n.ticket == 0 {
		p.want(n)
	}
	switch {
	case split && n.children == nil:
		p.split(n)
	case !split && n.children != nil && (n.resident || !n.opened || !wanted):
		if !p.mergeInTurn(n) {
			p.setRefined(n, wasRefined) // Or it would pass for a split that Distances made, which merges farther out.
			return
		}
	}
	if n.children != nil {
		p.refreshChildren(n)
	}
	// A drawn node above a new, finer cover level waits for its children.
	if !wanted && n.ticket != 0 && (n.children == nil || n.opened || !n.resident) {
		p.unwant(n)
		p.touch(n)
		if n.children != nil && !n.opened {
			p.openUp(n)
		}
	}
}

func (p *Planner) refreshChildren(n *node) {
	allReady := true
	for i := range n.children {
		child := &n.children[i]
		p.refresh(child)
		n.due = min(n.due, child.due)
		allReady = allReady && child.ready()
	}
	if !n.opened && (n.ticket == 0 || allReady && (n.resident || n.failed)) {
		p.openUp(n)
	}
}

// judge says whether n's own mesh and its children are wanted, whether those only for
// being seen, and how far the eye can move before any answer can change.
func (p *Planner) judge(n *node) (wanted, split, refined bool, slack float64) {
	t := thresholds{strict: p.strict, slack: math.Inf(1)}
	gap, horizon := gapTo(p.eye, n.key), float64(p.distances.HorizonBlocks)
	across, wasSplit := levelLength(gap), n.children != nil
	switch {
	case !inWorld(n.key):
	case n.key.Level > p.coverLevel:
		split = t.within(across, horizon*coverAheadRatio, wasSplit)
	default:
		// Below the cover level a node has all eight children or none, so the world
		// ends beyond the horizon and never in the middle of a drawn parent.
		wanted = n.key.Level < p.coverLevel || t.within(across, horizon*coverAheadRatio, n.ticket != 0)
		if !wanted || n.key.Level == 0 {
			break
		}
		distance := gap.Len()
		near := t.within(distance, p.splitReach(n), wasSplit && !n.refined)
		split = (near || p.refines(n, distance, &t)) && t.within(across, horizon, wasSplit)
		refined = split && !near
	}
	return wanted, split, refined, t.slack
}

// thresholds compares distances with hysteresis, and keeps the least that any
// must change by to give another answer.
type thresholds struct {
	strict bool
	slack  float64
}

func (t *thresholds) within(distance, reach float64, wasWithin bool) bool {
	outer := reach * mergeDistanceRatio
	if distance < reach || wasWithin && !t.strict && distance < outer {
		t.slack = min(t.slack, outer-distance)
		return true
	}
	t.slack = min(t.slack, distance-reach)
	return false
}

// splitReach returns the distance within which n gives way to its children.
func (p *Planner) splitReach(n *node) float64 {
	if n.survey.Finer {
		return p.detailBlocks() * float64(n.key.CellBlocks()/2)
	}
	// Near the eye everything splits without waiting to be surveyed: the ground
	// underfoot then comes at once, and caves can be followed at level 0.
	return p.caveReachBlocks()
}

func (p *Planner) split(n *node) {
	n.children = new([8]node)
	p.memory.splits++
	for i := range n.children {
		n.children[i] = node{key: n.key.Child(i), parent: n, dirty: true}
	}
	if n.key.Level == 1 {
		p.surroundings.noteMeshed(n.children[0].key)
	}
}

func (p *Planner) merge(n *node) {
	for i := range n.children {
		p.free(&n.children[i])
	}
	p.uncount(n)
	n.children = nil
	if n.opened {
		n.opened = false
		p.touch(n)
	}
}

func (p *Planner) free(root *node) {
	root.each(func(n *node) {
		if n.ticket != 0 {
			p.unwant(n)
		}
		n.freed = true
	})
	root.each(p.uncount) // Only now, as a child's mesh counts by whether its parent is refined.
}

// uncount forgets that n is split. Its children must hold no mesh.
func (p *Planner) uncount(n *node) {
	if p.setRefined(n, false); n.children != nil {
		p.memory.splits--
	}
}

// want asks for n under a new ticket.
func (p *Planner) want(n *node) {
	if p.lastTicket++; p.lastTicket == 0 {
		p.lastTicket++
	}
	if n.ticket == 0 {
		p.unmeshed++
	} else {
		p.setMeshed(n, false)
	}
	n.ticket, n.failed = p.lastTicket, false
	p.setPending(n, true)
	p.touch(n)
	p.plan.Wants = append(p.plan.Wants, Want{n.claim(), p.priority(n), n.dig})
}

func (p *Planner) unwant(n *node) {
	p.plan.Unwants = append(p.plan.Unwants, n.claim())
	if n.shown {
		p.hides = append(p.hides, n.key)
	}
	p.setPending(n, false)
	p.setMeshed(n, true)
	p.setSize(n, 0)
	n.ticket, n.survey = 0, Survey{}
	n.meshed, n.resident, n.failed, n.shown, n.visible = false, false, false, false, false
}

func (p *Planner) setPending(n *node, pending bool) {
	switch {
	case pending && !n.pending:
		p.pending++
		p.ranking.waiting = append(p.ranking.waiting, n)
	case !pending && n.pending:
		p.pending--
	}
	n.pending = pending
}

func (p *Planner) setMeshed(n *node, meshed bool) {
	switch {
	case meshed && !n.meshed:
		p.unmeshed--
	case !meshed && n.meshed:
		p.unmeshed++
	}
	n.meshed = meshed
}

func (p *Planner) setSize(n *node, sizeBytes int32) {
	p.memory.wantedBytes += int64(sizeBytes - n.sizeBytes)
	if n.parent != nil && n.parent.refined {
		p.refinement.sizeBytes += int64(sizeBytes - n.sizeBytes)
	}
	n.sizeBytes = sizeBytes
}
