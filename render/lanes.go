package render

import (
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
)

// Lanes says how terrain is being drawn, and why.
type Lanes struct {
	Culling       Culling `json:"culling"`
	CullingReason string  `json:"culling_reason"`
	Raster        Raster  `json:"raster"`
	RasterReason  string  `json:"raster_reason"`
	// Visibility is "atomics64", or "two-pass" on a device without those.
	Visibility       string `json:"visibility"`
	VisibilityReason string `json:"visibility_reason"`
}

const reasonAsked = "set by the user"

// chooseLanes settles each automatic choice by what the adapter can do, and by
// what measures faster on its kind: see docs/performance.md.
func chooseLanes(s Settings, adapter rhi.Adapter) Lanes {
	s.Culling, s.Raster = known(s.Culling, cullingNames, CullingAuto), known(s.Raster, rasterNames, RasterAuto)
	l := Lanes{s.Culling, reasonAsked, s.Raster, reasonAsked, "atomics64", "the device has 64-bit atomics"}
	if terrain.NeedsTwoPasses(adapter) {
		l.Visibility, l.VisibilityReason = "two-pass", "the device lacks 64-bit atomics"
	}
	switch {
	case s.Culling > CullingGPU:
	case !adapter.Features.Has(rhi.FeatureIndirectCount):
		l.Culling, l.CullingReason = CullingCPU, "the device lacks "+rhi.FeatureIndirectCount.String()
	case s.Culling == CullingGPU:
	case adapter.Kind == rhi.AdapterSoftware:
		l.Culling, l.CullingReason = CullingCPU, "measured faster on software devices"
	default:
		l.Culling, l.CullingReason = CullingGPU, "the device has every feature, and it measured faster on GPUs"
	}
	if s.Raster == RasterAuto {
		l.Raster, l.RasterReason = RasterCompute, "measured faster on quads a few pixels wide"
	}
	return l
}

func (l Lanes) terrain() terrain.Lanes {
	lanes := terrain.Lanes{Hardware: l.Raster == RasterHardware}
	switch l.Culling {
	case CullingCPU:
		lanes.Culling = terrain.CullOnCPU
	case CullingOff:
		lanes.Culling = terrain.CullNothing
	}
	return lanes
}
