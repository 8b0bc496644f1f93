package shade

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

const (
	maxLamps = 128
	// mostDirectLamps is where finding clusters starts to pay.
	mostDirectLamps = 8
	// lampRangeBlocks is how far off a lamp is a point light. Height counts double,
	// which keeps its reach within the clusters.
	lampRangeBlocks = 40
	// The grid of clusters: the twin of CLUSTERS in lamps.glsl.
	clustersAcross, clustersHigh = 16, 8
)

// lampData is the twin of Lamp in lamps.glsl.
type lampData struct{ position, colour mgl32.Vec4 }

type rankedLamp struct {
	lamp
	rangeSquared int32
}

// lamps picks the point lights.
type lamps struct {
	*kit
	lane     Lane
	clusters *gpu.Buffer
	mark     *gpu.Pipeline

	inRange  []rankedLamp // Nearest first.
	rankedAt volumeSource
	data     [maxLamps]lampData
}

func (l *lamps) configure(k *kit, lane Lane) {
	l.kit, l.lane, l.inRange, l.rankedAt = k, lane, l.inRange[:0], volumeSource{}
	k.slots[slotLamps], k.slots[slotClusters] = k.blankBuffer, k.blankBuffer
	if lane == AutoLane || lane == ClusteredLane {
		k.scope.FitBuffer(&l.clusters, "lamp clusters", clustersAcross*clustersHigh*clustersAcross*maxLamps/8)
		l.mark, k.slots[slotClusters] = k.scope.Compute("light/clusters.comp"), l.clusters.Whole()
	}
}

func (l *lamps) rank(store *voxelStore, eye world.Pos) {
	l.inRange, l.rankedAt = l.inRange[:0], volumeSource{eye, store.revision}
	for i := range store.ring {
		for _, candidate := range store.ring[i].lamps {
			off := fromEye(candidate.at, world.Point{Block: eye})
			if r := lampRange(off); r < lampRangeBlocks {
				l.inRange = append(l.inRange, rankedLamp{candidate, int32(r*r + 0.5)})
			}
		}
	}
	slices.SortFunc(l.inRange, func(a, b rankedLamp) int {
		return cmp.Or(cmp.Compare(a.rangeSquared, b.rangeSquared), cmp.Compare(a.at.X, b.at.X), cmp.Compare(a.at.Y, b.at.Y), cmp.Compare(a.at.Z, b.at.Z))
	})
}

func lampRange(off mgl32.Vec3) float32 { return mgl32.Vec3{off[0], 2 * off[1], off[2]}.Len() }

// choose uploads the nearest lamps, and reports whether there were too many.
func (l *lamps) choose(d *frameData, store *voxelStore, eye world.Point) (crowded bool) {
	if l.lane == NoLamps {
		return false
	}
	if l.rankedAt != (volumeSource{eye.Block, store.revision}) {
		l.rank(store, eye.Block)
	}
	// Lamps fade out before they drop off the list, so that none pops.
	limit, count := float64(lampRangeBlocks), min(len(l.inRange), maxLamps)
	if crowded = len(l.inRange) > maxLamps; crowded {
		limit = math.Sqrt(float64(l.inRange[maxLamps].rangeSquared))
	}
	for i, chosen := range l.inRange[:count] {
		position := fromEye(chosen.at, eye).Add(mgl32.Vec3{0.5, 0.6, 0.5})
		fade := ramp(float64(lampRange(position)), limit-1, limit*0.7-1)
		l.data[i] = lampData{position.Vec4(0), mgl32.Vec3(chosen.block.Info().Emission).Mul(float32(fade)).Vec4(0)}
	}
	d.lampCount, l.slots[slotLamps] = uint32(count), l.blankBuffer
	if count > 0 {
		l.slots[slotLamps] = l.frame().Constants(rhi.SliceBytes(l.data[:count]))
		d.switches |= clustered.When(l.lane == ClusteredLane || l.lane == AutoLane && count > mostDirectLamps)
	}
	return crowded
}

func (l *lamps) markClusters() {
	l.frame().Pass("light-clusters")
	l.run(l.mark, over(clustersAcross, clustersHigh, clustersAcross), nil, l.clusters.Whole())
}
