package lod

import (
	"cmp"
	"math"
	"slices"
)

// refinement splits chunks beyond the reach of Distances while they are seen. It has only the
// memory that Distances leaves. When that is full, what was seen least recently is merged, and
// once all that is left is seen, cells may be wider, step by step.
type refinement struct {
	// sight and frustum are the camera's, as of the last time that it had changed enough.
	sight   Sight
	frustum frustum
	view    uint32 // Counts those times.

	sizeBytes int64 // Of the meshes of the refined nodes' children.
	splits    int   // The nodes that are refined.
	step      int
	weighed   uint32 // The view in which the step was last chosen.
	// reach is the distance within which a cell of one block is too wide.
	reach float64
	// revisit makes the next refresh visit every node, with no hysteresis in refinement.
	revisit bool
	// mergesWait says that some are left for a later Scene, and hurried that none may be.
	mergesWait, hurried bool
}

const (
	refinementStepsPerHalving = 24
	// At this step cells may be 4,096 times as wide, so nothing is refined.
	lastRefinementStep = 12 * refinementStepsPerHalving
)

// refinedCeilingBytes lets refinement use half of what memoryLimit leaves for gaps, since a refusal then costs little.
func (m *memoryLimit) refinedCeilingBytes() int64 {
	if m.budgetBytes == 0 || m.ceilingBytes < m.budgetBytes/8*usableEighths {
		return m.ceilingBytes
	}
	return m.ceilingBytes + m.budgetBytes/16
}

func (r *refinement) setStep(step int) {
	was := r.reach
	if r.step, r.reach = step, 0; r.sight.CellWidth > 0 && step < lastRefinementStep {
		r.reach = math.Exp2(-float64(step)/refinementStepsPerHalving) / r.sight.CellWidth
	}
	r.revisit = r.revisit || r.reach != was
}

// followSight takes the camera's sight, if that has changed enough.
func (p *Planner) followSight() {
	r, now := &p.refinement, &p.camera.Sight
	was := r.sight
	if now.CellWidth == 0 && was.CellWidth == 0 {
		return
	}
	drift := frustumMargin / 2 * min(now.HalfWidth, now.HalfHeight)
	if now.Rule == ByViewAlone {
		drift = 0
	}
	newLens := now.CellWidth != was.CellWidth || now.HalfWidth != was.HalfWidth || now.HalfHeight != was.HalfHeight
	moved := newLens || now.Forward.Sub(was.Forward).Len() > drift || now.Up.Sub(was.Up).Len() > drift ||
		p.eye.Sub(r.frustum.eye).Len() > drift*float64(p.distances.DetailBlocks)
	if moved {
		r.sight, r.frustum, r.view = *now, newFrustum(p.eye, now), r.view+1
	}
	newRule := now.Rule != was.Rule
	r.sight.Rule, r.revisit = now.Rule, r.revisit || newRule
	afresh := now.Rule == ByViewAlone && (moved || newRule)
	if p.strict = p.strict || afresh; afresh || newLens {
		r.weighed = r.view
		r.setStep(0)
	}
	if now.Rule == ByFrustum && (moved || newRule) {
		for _, root := range p.roots {
			p.lookOver(root)
		}
	}
}

// refines says whether n, which Distances leaves whole, is split for being seen.
func (p *Planner) refines(n *node, distance float64, t *thresholds) bool {
	r := &p.refinement
	if r.reach == 0 || !n.survey.Finer || p.memory.step > 0 ||
		!t.within(distance, r.reach*float64(n.key.CellBlocks()), n.children != nil && !r.revisit) {
		return false
	}
	if n.opened && r.sight.Rule != ByViewAlone {
		return true
	}
	if n.awaitsSight = !p.sees(n); !n.awaitsSight {
		n.seenAt = r.view
	}
	return !n.awaitsSight
}

func (p *Planner) setRefined(n *node, refined bool) {
	if refined && !n.refined {
		p.refinement.splits++
	} else if !refined && n.refined {
		p.refinement.splits--
	}
	if refined != n.refined && n.children != nil {
		for i := range n.children {
			if sizeBytes := int64(n.children[i].sizeBytes); refined {
				p.refinement.sizeBytes += sizeBytes
			} else {
				p.refinement.sizeBytes -= sizeBytes
			}
		}
	}
	n.refined = refined
}

// mergeInTurn merges n from the bottom up, and reports false if the rest must wait for the next Scene. A teleport
// gives up tens of thousands of refined chunks, and hiding them all in one frame would stall it.
func (p *Planner) mergeInTurn(n *node) bool {
	const mostHides = 320
	if r := &p.refinement; r.sight.Rule != ByViewAlone && !r.hurried && !p.strict && n.ticket != 0 {
		for i := 0; i < len(n.children) && len(p.hides) < mostHides; i++ {
			if child := &n.children[i]; child.children != nil && child.resident {
				child.markDirty()
				p.mergeInTurn(child)
			}
		}
		if len(p.hides) >= mostHides {
			r.mergesWait = true
			n.markDirty()
			return false
		}
	}
	p.merge(n)
	return true
}

// hurryMerges ends the wait once memory is short, since the limits must not count what is on its way out.
func (p *Planner) hurryMerges() bool {
	r, m := &p.refinement, &p.memory
	short := m.wantedBytes > m.refinedCeilingBytes() || m.wantedBytes-r.sizeBytes > m.ceilingBytes || m.splits > m.mostSplits
	r.hurried = r.hurried || r.mergesWait && short
	return r.mergesWait && short
}

// unseenSplit is a refined node of which nothing has been seen in the current view.
type unseenSplit struct {
	*node
	lastSeen uint32
}

// unseenSplits lists them, and sums their children's meshes.
type unseenSplits struct {
	splits    []unseenSplit
	sizeBytes int64
}

// gather returns the last view in which anything of n was seen.
func (u *unseenSplits) gather(n *node, view uint32) uint32 {
	if n.visible {
		return view
	}
	lastSeen, sizeBytes := n.seenAt, int64(0)
	if n.children == nil {
		return lastSeen
	}
	for i := range n.children {
		lastSeen = max(lastSeen, u.gather(&n.children[i], view))
		sizeBytes += int64(n.children[i].sizeBytes)
	}
	if n.refined && lastSeen != view && n.resident {
		u.splits, u.sizeBytes = append(u.splits, unseenSplit{n, lastSeen}), u.sizeBytes+sizeBytes
	}
	return lastSeen
}

func (p *Planner) unseen() (u unseenSplits) {
	if p.refinement.sight.Rule != ByViewAlone {
		for _, root := range p.roots {
			u.gather(root, p.refinement.view)
		}
	}
	return u
}

// tightenRefinement makes room if the wanted meshes do not fit and any of them is refinement.
func (p *Planner) tightenRefinement() bool {
	r, m := &p.refinement, &p.memory
	ceilingBytes := m.refinedCeilingBytes()
	if (m.wantedBytes <= ceilingBytes || r.sizeBytes == 0) && (m.splits <= m.mostSplits || r.splits == 0) || r.reach == 0 {
		return false
	}
	// Children come before their parents. A little more than is needed goes, since finding it takes a walk of the whole tree.
	splits := p.unseen().splits
	slices.SortStableFunc(splits, func(a, b unseenSplit) int { return cmp.Compare(a.lastSeen, b.lastSeen) })
	for _, split := range splits {
		if m.wantedBytes <= ceilingBytes/64*63 && m.splits <= m.mostSplits/32*31 {
			break
		}
		p.merge(split.node)
		split.markDirty()
	}
	if m.wantedBytes > ceilingBytes || m.splits > m.mostSplits {
		r.weighed, m.tooMany = r.view, m.splits > m.mostSplits
		r.setStep(r.step + 1)
	}
	return true
}

// relaxRefinement takes back as many steps as are likely to fit, once in each view.
func (p *Planner) relaxRefinement() bool {
	const mostUnmeshed = 256
	r, m := &p.refinement, &p.memory
	if r.step == 0 || r.weighed == r.view || p.unmeshed > mostUnmeshed || m.crowded() {
		return false
	}
	r.weighed = r.view
	roomBytes := max(m.refinedCeilingBytes()-(m.wantedBytes-r.sizeBytes), 1)
	seenBytes := r.sizeBytes - p.unseen().sizeBytes + int64(p.unmeshed+1)*typicalMeshBytes
	// Memory goes with the square of the reach.
	steps := int(math.Log2(float64(roomBytes)/float64(seenBytes)) * refinementStepsPerHalving / 2)
	if steps <= 0 {
		return false
	}
	r.setStep(max(r.step-steps, 0))
	return true
}

// refinedPriority ranks below all that Distances wants, and from the middle of the picture outward.
func (p *Planner) refinedPriority(screenError, cosine float64) float32 {
	const belowDistances = 1e-3
	offCentre := math.Sqrt(max(1-cosine*cosine, 0)) / (cosine + 1e-6) / p.refinement.sight.HalfWidth
	return float32(belowDistances * screenError / (1 + offCentre))
}
