package light

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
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

// Lane is how a pixel finds its point lights.
type Lane uint8

// The lanes.
const (
	NoLamps Lane = iota
	AutoLane
	DirectLane
	ClusteredLane
)

// lampData is the twin of Lamp in lamps.glsl.
type lampData struct{ position, colour mgl32.Vec4 }

type rankedLamp struct {
	lamp
	rangeSquared int32
}

// Lamps picks the point lights.
type Lamps struct {
	*pass.Context
	lane     Lane
	clusters *gpu.Buffer
	mark     *gpu.Pipeline

	inRange  []rankedLamp // Nearest first.
	rankedAt volumeSource
	data     [maxLamps]lampData
}

// Configure sets the lane.
func (l *Lamps) Configure(ctx *pass.Context, lane Lane) {
	l.Context, l.lane, l.inRange, l.rankedAt = ctx, lane, l.inRange[:0], volumeSource{}
	ctx.Slots[pass.SlotLamps], ctx.Slots[pass.SlotClusters] = ctx.BlankBuffer, ctx.BlankBuffer
	if lane == AutoLane || lane == ClusteredLane {
		ctx.Scope.FitBuffer(&l.clusters, "lamp clusters", clustersAcross*clustersHigh*clustersAcross*maxLamps/8)
		l.mark, ctx.Slots[pass.SlotClusters] = ctx.Scope.Compute("light/clusters.comp"), l.clusters.Whole()
	}
}

func (l *Lamps) rank(store *voxelStore, eye world.Pos) {
	l.inRange, l.rankedAt = l.inRange[:0], volumeSource{eye, store.revision}
	for i := range store.ring {
		for _, candidate := range store.ring[i].lamps {
			off := pass.FromEye(candidate.at, world.Point{Block: eye})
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

// Choose uploads the nearest lamps, and reports whether there were too many.
func (l *Lamps) Choose(d *pass.FrameData, volume *Volume, eye world.Point) (crowded bool) {
	if l.lane == NoLamps {
		return false
	}
	store := &volume.store
	if l.rankedAt != (volumeSource{eye.Block, store.revision}) {
		l.rank(store, eye.Block)
	}
	// Lamps fade out before they drop off the list, so that none pops.
	limit, count := float64(lampRangeBlocks), min(len(l.inRange), maxLamps)
	if crowded = len(l.inRange) > maxLamps; crowded {
		limit = math.Sqrt(float64(l.inRange[maxLamps].rangeSquared))
	}
	for i, chosen := range l.inRange[:count] {
		position := pass.FromEye(chosen.at, eye).Add(mgl32.Vec3{0.5, 0.6, 0.5})
		fade := pass.Ramp(float64(lampRange(position)), limit-1, limit*0.7-1)
		l.data[i] = lampData{position.Vec4(0), mgl32.Vec3(chosen.block.Info().Emission).Mul(float32(fade)).Vec4(0)}
	}
	d.PointRange = float32(limit)
	d.LampCount, l.Slots[pass.SlotLamps] = uint32(count), l.BlankBuffer
	if count > 0 {
		l.Slots[pass.SlotLamps] = l.Frame().Constants(rhi.SliceBytes(l.data[:count]))
		d.Switches |= pass.Clustered.When(l.lane == ClusteredLane || l.lane == AutoLane && count > mostDirectLamps)
	}
	return crowded
}

// MarkClusters notes which lamps reach each cluster.
func (l *Lamps) MarkClusters() {
	l.Frame().Pass("light-clusters")
	l.Run(l.mark, pass.Over(clustersAcross, clustersHigh, clustersAcross), nil, l.clusters.Whole())
}
