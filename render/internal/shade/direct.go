package shade

import (
	"unsafe"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

// tileKind is what a tile of the picture shows: the twin of the constants in tiles.glsl.
type tileKind uint32

const (
	tileSky tileKind = iota
	tileFar
	tileNear
	tileFarWater
	tileMixed
	tileKinds

	tileSide     = 8
	groupsAcross = 4
)

const (
	// nearSwitches have no effect beyond a short distance.
	nearSwitches = lightVolume | handLamp | outline
	// rareSwitches cost enough to be compiled in only while they are on.
	rareSwitches        = handLamp | underwater | nightSky
	handLampReachBlocks = 64
	cloudBaseBlocks     = 4100 // The twin of CLOUD_BASE in weather.glsl.
)

// lacking holds the switches that each kind of tile has no use for.
var lacking = [tileKinds]Switches{
	tileSky:      nearSwitches | underwater | farShadows,
	tileFar:      nearSwitches | underwater | nightSky | flatClouds,
	tileNear:     underwater | nightSky | flatClouds,
	tileFarWater: nearSwitches | underwater | nightSky | flatClouds,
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
	*kit
	on    Switches
	sort  *gpu.Pipeline
	tiles *gpu.Buffer
	lists [tileKinds]tileList
}

func (p *directPath) configure(k *kit, on Switches) {
	p.kit, p.on = k, on|outline
	if on.has(HDR) {
		p.tiles.Retire()
		p.tiles = nil
		return
	}
	p.sort = k.scope.Compute("shade/tiles.comp")
	for kind := range tileKinds {
		p.lists[kind] = tileList{groupsAcross: groupsAcross, groupRows: 0, one: 1, count: 0}
		p.pipeline(kind, 0)
	}
}

func (p *directPath) pipeline(kind tileKind, now Switches) *gpu.Pipeline {
	return p.scope.Compute("shade/direct.comp", uint32((p.on|now&rareSwitches)&^lacking[kind]), uint32(kind))
}

func (p *directPath) draw(d *frameData, picture *gpu.Texture) {
	const listBytes = int64(unsafe.Sizeof(tileList{}))
	f, grid := p.frame(), gpu.Cover(picture.Desc().Width, picture.Desc().Height, tileSide, tileSide)
	p.scope.FitBuffer(&p.tiles, "tiles", int64(tileKinds)*(listBytes+4*int64(grid[0]*grid[1])))
	sorting := sortingData{nearBlocks: max(d.volumeSize.Len()/2, d.outlineMin.Len()+2)}
	if d.switches.has(handLamp) {
		sorting.nearBlocks = max(sorting.nearBlocks, handLampReachBlocks+1)
	}
	if d.switches.has(underwater) || d.place[1] > cloudBaseBlocks {
		sorting.allMixed = 1 // Water or clouds lie over everything.
	}
	f.Pass("shade-tiles")
	f.Write(p.tiles, 0, rhi.SliceBytes(p.lists[:]))
	p.run(p.sort, over(grid[0], grid[1], 1), rhi.Bytes(&sorting), p.tiles.Whole())

	f.Pass("shade")
	p.slots[slotOwn], p.slots[slotOwn+1] = p.tiles.Whole(), picture.Storage(0).Shared()
	for kind := range tileKinds {
		f.DispatchIndirect(p.pipeline(kind, d.switches), p.tiles, int64(kind)*listBytes, nil, p.slots[:]...)
	}
}
