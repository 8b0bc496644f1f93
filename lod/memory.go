package lod

import (
	"fmt"
	"math"
)

const (
	// Meshes may fill this share of the budget. The rest is for the gaps between
	// them, and for those that frames in flight still use.
	usableEighths = 7
	// Detail halves in this many steps, each of which frees about an eighth.
	stepsPerHalving = 10
	// Below this reach only the cover is left.
	leastDetailBlocks = 4
	// Detail rises again when the next step is likely to fit, and the eye has
	// moved since one did not.
	relaxBelowShare  = 0.8
	relaxAfterBlocks = 32
	// A limit that the driver imposed is tried again after this much travel.
	ceilingBlocks = 4096
	// The planner gives up once the driver has refused the bare cover this often.
	mostCoverRefusals = 8
	// A chunk that is not meshed yet is guessed at this size.
	typicalMeshBytes = 8 << 10
)

// memoryLimit trades detail for memory, in steps. A step is taken only once
// the meshes already made overflow the one before. So the planner comes to rest
// on the first step that fits, in whatever order the meshes arrive.
type memoryLimit struct {
	budgetBytes  int64
	ceilingBytes int64 // What the wanted meshes may take.
	wantedBytes  int64
	step         int
	scale        float64
	// The odometer when a step last overflowed, and when the driver last refused.
	tightenedAt, refusedAt float64
	coverRefusals          int
	// The octree's splits, of eight chunks each, and the most that the CPU's memory allows.
	splits, mostSplits int
	// tooMany says that the last step was taken for their number, and not for the size of meshes.
	tooMany bool
}

// LimitChunks makes detail drop rather than let the planner hold more than so
// many chunks, each of which costs memory even if it is air. The cover always stays.
func (p *Planner) LimitChunks(most int) { p.memory.mostSplits = most / 8 }

func newMemoryLimit(budgetBytes int64) memoryLimit {
	m := memoryLimit{budgetBytes: budgetBytes, scale: 1, mostSplits: math.MaxInt32}
	m.liftCeiling()
	return m
}

func (m *memoryLimit) liftCeiling() {
	m.ceilingBytes, m.coverRefusals = math.MaxInt64, 0
	if m.budgetBytes > 0 {
		m.ceilingBytes = m.budgetBytes / 8 * usableEighths
	}
}

func (m *memoryLimit) setStep(step int) {
	m.step, m.scale = step, math.Exp2(-float64(step)/stepsPerHalving)
}

// keepDetail holds the reach in force across a change of the setting, if memory
// was what limited it, and lets it rise from there.
func (m *memoryLimit) keepDetail(oldBlocks, newBlocks int) {
	if m.step > 0 {
		m.setStep(max(0, m.step+int(math.Round(stepsPerHalving*math.Log2(float64(newBlocks)/float64(oldBlocks))))))
		m.tightenedAt = math.Inf(-1)
	}
}

// detailBlocks returns the reach of level 0 that is in force.
func (p *Planner) detailBlocks() float64 {
	if blocks := float64(p.distances.DetailBlocks) * p.memory.scale; blocks >= leastDetailBlocks {
		return blocks
	}
	return 0
}

// tightenMemory drops a step of detail if the wanted meshes do not fit, or the chunks are too many.
func (p *Planner) tightenMemory() bool {
	m := &p.memory
	tooMany := m.splits-p.refinement.splits > m.mostSplits
	if !tooMany && m.wantedBytes-p.refinement.sizeBytes <= m.ceilingBytes || p.detailBlocks() == 0 {
		return false
	}
	m.tooMany = tooMany
	m.setStep(m.step + 1)
	m.tightenedAt, p.strict = p.odometer, true
	return true
}

// relaxMemory takes back a step of detail if there seems to be room.
func (p *Planner) relaxMemory() bool {
	m := &p.memory
	if p.odometer-m.refusedAt > ceilingBlocks {
		m.liftCeiling()
	}
	expected := float64(m.wantedBytes + int64(p.unmeshed)*typicalMeshBytes)
	if m.step == 0 || p.odometer-m.tightenedAt <= relaxAfterBlocks || expected >= relaxBelowShare*float64(m.ceilingBytes) || m.crowded() {
		return false
	}
	m.setStep(m.step - 1)
	p.strict = true
	return true
}

// crowded reports whether one more step of detail is likely to make too many chunks.
func (m *memoryLimit) crowded() bool {
	return float64(m.splits) >= relaxBelowShare*float64(m.mostSplits)
}

// NoRoom tells the planner that the device keeps refusing meshes although they
// are within the budget. It then makes do with a little less than is resident.
func (p *Planner) NoRoom() {
	var residentBytes int64
	for _, root := range p.roots {
		root.each(func(n *node) {
			if !n.pending {
				residentBytes += int64(n.sizeBytes)
			}
		})
	}
	m := &p.memory
	if p.detailBlocks() == 0 {
		m.coverRefusals++
	}
	m.ceilingBytes, m.refusedAt = min(m.ceilingBytes, residentBytes/16*15), p.odometer
}

// CheckBudget returns a *PlanError once it is known that not even the cover fits.
func (p *Planner) CheckBudget() error {
	m := &p.memory
	const kibibyte, mebibyte = 1 << 10, 1 << 20
	if p.detailBlocks() > 0 || p.unmeshed > 0 {
		return nil
	}
	needed := (m.wantedBytes + usableEighths - 1) / usableEighths * 8
	if m.budgetBytes == 0 || needed <= m.budgetBytes {
		return p.checkDevice(needed)
	}
	least := (needed + kibibyte - 1) / kibibyte
	return &PlanError{
		Code: CodeBudgetTooSmall, Setting: "gpu_memory", Got: m.budgetBytes, Least: least * kibibyte,
		Expected: fmt.Sprintf("at least %dKiB, to hold the coarsest cover of the horizon", least),
		Hint:     fmt.Sprintf("try --set gpu_memory=%dMiB", needed/mebibyte+1),
	}
}

func (p *Planner) checkDevice(neededBytes int64) error {
	if p.memory.coverRefusals < mostCoverRefusals || p.pending == 0 {
		return nil
	}
	return &PlanError{
		Code: CodeDeviceFull, Setting: "the device's free memory", Got: p.memory.ceilingBytes, Least: neededBytes,
		Expected: fmt.Sprintf("at least %d bytes, to hold the coarsest cover of the horizon", neededBytes),
		Hint:     "close other programs that use the GPU, or lower gpu_memory, which makes its pages smaller",
	}
}
