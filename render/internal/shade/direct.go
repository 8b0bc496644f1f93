package shade

import (
	"unsafe"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
)

// tileKind is what a tile of the picture shows: the twin of the constants in tiles.glsl.
type tileKind uint32

const (
	tileSky     tileKind = iota
	tileDistant          // So far off that a texture shows only its mean.
	tileFar
	tileNear
	tileFarWater
	tileMixed
	tileFull // Mixed, and it alone pays for fullSwitches.
	tileKinds

	tileSide     = 8
	groupsAcross = 4
)

const (
	// nearSwitches have no effect beyond a short distance.
	nearSwitches = pass.LightVolume | pass.HandLamp | pass.Outline
	// fullSwitches touch few tiles, if any.
	fullSwitches = pass.Models | pass.FarLamps | pass.Glass | pass.ModelFaces
	// rareSwitches cost enough to be compiled in only while they are on.
	rareSwitches        = pass.Sunless | pass.HandLamp | pass.Underwater | pass.NightSky
	handLampReachBlocks = 64
	cloudBaseBlocks     = 4100 // The twin of CLOUD_BASE in weather.glsl.
)

// unusedSwitches holds the switches that each kind of tile has no use for.
var unusedSwitches = [tileKinds]pass.Switches{
	tileSky:      nearSwitches | pass.Underwater | pass.FarShadows,
	tileDistant:  nearSwitches | pass.Underwater | pass.NightSky | pass.FlatClouds | pass.MovingTextures | pass.Texels | pass.Sway,
	tileFar:      nearSwitches | pass.Underwater | pass.NightSky | pass.FlatClouds | pass.Sway,
	tileNear:     pass.Underwater | pass.NightSky | pass.FlatClouds,
	tileFarWater: nearSwitches | pass.Underwater | pass.NightSky | pass.FlatClouds | pass.MovingTextures | pass.Sway,
}

// tileList is the twin of TileList in tiles.glsl.
type tileList struct{ groupsAcross, groupRows, one, count uint32 }

// sortingData is the twin of Sorting in tiles.comp.
type sortingData struct {
	nearBlocks float32
	allMixed   uint32
}

// directPath makes the picture straight from the visibility buffer.
type directPath struct {
	*pass.Context
	on    pass.Switches
	sort  *gpu.Pipeline
	tiles *gpu.Buffer
	lists [tileKinds]tileList
}

func (p *directPath) configure(ctx *pass.Context, on pass.Switches) {
	p.Context, p.on = ctx, on|pass.Outline|pass.Texels|pass.MovingTextures|pass.Sway
	if on.Has(pass.HDR) {
		p.tiles.Retire()
		p.tiles = nil
		return
	}
	p.sort = ctx.Scope.Compute("shade/tiles.comp")
	for kind := range tileKinds {
		p.lists[kind] = tileList{groupsAcross: groupsAcross, groupRows: 0, one: 1, count: 0}
		if kind != tileFull {
			p.pipeline(kind, 0)
		}
	}
}

func (p *directPath) pipeline(kind tileKind, now pass.Switches) *gpu.Pipeline {
	compiled := (p.on|now&rareSwitches)&^unusedSwitches[kind] | (fullSwitches&^pass.Glass | now&pass.Glass).When(kind == tileFull)
	return p.Scope.Compute("shade/direct.comp", uint32(compiled), uint32(kind))
}

func (p *directPath) draw(d *pass.FrameData, picture *gpu.Texture) {
	const listBytes = int64(unsafe.Sizeof(tileList{}))
	f, grid := p.Frame(), gpu.Cover(picture.Desc().Width, picture.Desc().Height, tileSide, tileSide)
	p.Scope.FitBuffer(&p.tiles, "tiles", int64(tileKinds)*(listBytes+4*int64(grid[0]*grid[1])))
	sorting := sortingData{nearBlocks: max(d.VolumeSize.Len()/2, d.OutlineMin.Len()+2)}
	if d.Switches.Has(pass.HandLamp) {
		sorting.nearBlocks = max(sorting.nearBlocks, handLampReachBlocks+1)
	}
	if d.Switches.Has(pass.Underwater) || d.Place[1] > cloudBaseBlocks {
		sorting.allMixed = 1 // Water or clouds lie over everything.
	}
	f.Pass("shade-tiles")
	f.Write(p.tiles, 0, rhi.SliceBytes(p.lists[:]))
	p.Run(p.sort, pass.Over(grid[0], grid[1], 1), rhi.Bytes(&sorting), p.tiles.Whole())

	f.Pass("shade")
	p.Slots[pass.SlotOwn], p.Slots[pass.SlotOwn+1] = p.tiles.Whole(), picture.Storage(0).Shared()
	for kind := range tileKinds {
		if kind != tileFull || d.Switches&fullSwitches != 0 {
			f.DispatchIndirect(p.pipeline(kind, d.Switches), p.tiles, int64(kind)*listBytes, nil, p.Slots[:]...)
		}
	}
}
