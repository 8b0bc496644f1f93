package render

import (
	"time"

	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
)

// The bounds of Config's sizes.
const (
	MinGeometryBudgetBytes = terrain.MinBudgetBytes
	MaxGeometryBudgetBytes = terrain.MaxBudgetBytes
	// MaxPictureSide bounds the picture's width and height, in pixels.
	MaxPictureSide = 8192
	// MinRenderScale is the least Settings.RenderScale. A smaller one is raised to it.
	MinRenderScale = 0.25
	// MinCellPixels is the same for Settings.CellPixels.
	MinCellPixels = 0.25
)

// DefaultGeometryBudgetBytes is the budget of a Config that names none.
const DefaultGeometryBudgetBytes = 256 << 20

const defaultUploadBudgetBytes = 4 << 20

// Config describes a renderer.
type Config struct {
	// Instance is the backend. The renderer presents to its window, if it has one.
	Instance *rhi.Instance
	// GPU names the device to prefer: its index in Instance.Adapters, or part of its name. Empty means the best.
	GPU string
	// Width and Height are the picture's size in pixels. While either is 0 nothing is drawn.
	Width, Height int
	// GeometryBudgetBytes bounds the pages that hold quads. Zero means 256 MiB.
	GeometryBudgetBytes int64
	// UploadBudgetBytes is the most geometry that the caller uploads in one frame.
	// It sizes the staging ring. Zero or less means 4 MiB.
	UploadBudgetBytes int64
	Settings

	// OnRecovery, if set, is told of each loss and attempt, on the renderer's goroutine.
	OnRecovery func(RecoveryEvent)
	// PhaseBound, if set, is the longest that any phase of recovery may take.
	// Otherwise each has a bound of its own, from 10 to 60 s, or ten times that in software.
	PhaseBound time.Duration
	// HangBound, if set, replaces the 8 s after which a GPU that finishes nothing is declared lost.
	HangBound time.Duration
	Faults    Faults
}

// Settings are what may change between two frames.
type Settings struct {
	Effects Effects
	Culling Culling
	Raster  Raster
	// RenderScale is the share of the picture's width and height that the world is drawn at, from
	// MinRenderScale to 1. Zero means 1. TAA makes up the rest, and the overlay is drawn at full size.
	RenderScale float64
	// CellPixels is the widest that a seen cell may be, in drawn pixels. Zero leaves detail to lod.Distances alone.
	CellPixels float64
	// LevelView paints each level one flat colour and all else black, with no effects or overlay.
	LevelView bool
	VSync     bool
	// Textures is the pack that blocks are drawn with. Nil means the built-in one.
	Textures *TexturePack
}

// Culling is who decides what to draw. Every choice gives the same pixels.
// As text it is auto, gpu, cpu or off.
type Culling uint8

// The choices of culling.
const (
	CullingAuto Culling = iota
	CullingGPU          // Frustum, face direction and occlusion, in compute.
	CullingCPU          // Frustum and face direction.
	CullingOff
)

var cullingNames = []string{"auto", "gpu", "cpu", "off"}

func (c Culling) String() string { return nameOf(c, cullingNames) }

// MarshalText returns the choice's name.
func (c Culling) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a choice's name.
func (c *Culling) UnmarshalText(text []byte) error { return parseName(c, text, cullingNames) }

// Raster is what turns quads into pixels. As text it is auto, compute or hardware.
type Raster uint8

// The choices of rasteriser.
const (
	RasterAuto Raster = iota
	RasterCompute
	RasterHardware // Vertex pulling and indirect draws.
)

var rasterNames = []string{"auto", "compute", "hardware"}

func (r Raster) String() string { return nameOf(r, rasterNames) }

// MarshalText returns the choice's name.
func (r Raster) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a choice's name.
func (r *Raster) UnmarshalText(text []byte) error { return parseName(r, text, rasterNames) }
