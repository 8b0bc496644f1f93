package gen

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/land"
	"github.com/yonder/yonder/world/internal/noise"
)

const (
	// caveLevels is the coarsest level with caves. Above level 0 only their mouths are cut.
	caveLevels = 1
	mouthCells = 9

	// Caves stay roofBlocks below closed ground, and may rise as far above open ground.
	roofBlocks     = 12
	tunnelBore     = 0.052
	pillarStrength = 0.5
	mouthFlare     = 4.5
	// hallFloor is the value of the hall noise above which there is a hall.
	hallFloor = 0.46

	// Below deepslateY every storey has a sealed floor, on which lies water in the first storey and lava in the rest.
	storeyBlocks, poolFloor, poolBlocks = 128, 100, 3

	// Caves are found some layers beyond the apron, as ornaments reach into it from floors and ceilings there.
	caveMargin = noise.SlabLayers
	caveLayers = world.ChunkSize + 2*caveMargin
	slabCount  = caveLayers / noise.SlabLayers

	sharedSlabs      = 2 * caveMargin / noise.SlabLayers
	sharedLayersMask = 1<<(2*caveMargin) - 1
)

var lava = world.MustBlock("lava").Cell()

// The volumes of noise that caves are cut by.
const (
	firstVolume = iota
	secondVolume
	hallVolume
	roughVolume
	volumeCount
)

var caveVolumes = [volumeCount]noise.Volume{
	firstVolume:  {WavelengthBlocks: [3]int32{89, 53, 89}, Amplitude: 1},
	secondVolume: {WavelengthBlocks: [3]int32{79, 59, 79}, Amplitude: 1},
	hallVolume:   {WavelengthBlocks: [3]int32{113, 61, 113}, Amplitude: 1},
	roughVolume:  {WavelengthBlocks: [3]int32{13, 11, 13}, Amplitude: 0.04},
}

// setRoofs works out how high caves may reach beneath each stack, and where pillars stand.
func (c *column) setRoofs(sites []land.Site) {
	highest, hasMouths := int32(world.MinY), false
	for i := range sites[:stackCount] {
		site := &sites[i]
		roof := site.HeightBlocks - float32(site.SunkBlocks) - roofBlocks + noise.Mul(site.Openness, 2*roofBlocks)
		c.roofs[i], c.flares[i] = roof, noise.Mul(site.Openness, mouthFlare)
		c.pillars[i] = noise.Mul(noise.Mul(site.Knolls, site.Knolls), pillarStrength)
		highest, hasMouths = max(highest, int32(roof)+1), hasMouths || roof > float32(c.stacks[i].topY)
	}
	c.highestRoof, c.hasMouths = highest, hasMouths
}

// caveCutter holds the memory that cutting caves needs.
type caveCutter struct {
	planes [2][volumeCount][paddedStackCount]float32
	// halves holds, for each stack, a bit a layer: the lower layers, then the upper.
	halves [2][paddedStackCount]int32
	// found holds both halves for the chunk foundIn, if there has been one.
	found [paddedStackCount]uint64
	// grids comes after the rows, which leaves them aligned for vectors.
	grids    [volumeCount]noise.Grid
	foundIn  world.ChunkKey
	hasFound bool
}

// cut hollows out the chunk that w is building.
func (cutter *caveCutter) cut(w *Worker, c *column, key world.ChunkKey) {
	bottom := key.Y * world.ChunkSize
	if key.Level > 0 && !c.hasMouths || (bottom-caveMargin)<<key.Level > c.highestRoof {
		return
	}
	cutter.find(w.generator, c, key)
	open, pooled := storeyMasks(bottom, key.Level)
	liquid := lava
	if bottom >= deepslateY-storeyBlocks/2 {
		liquid = water
	}
	for i := range c.stacks {
		marked := cutter.found[i] & open
		if marked == 0 {
			continue
		}
		s := &c.stacks[i]
		end := int(int32(s.end) - bottom)
		caves := caveStack{&w.builder, i%side - 1, i/side - 1, marked & layersBelow(end), pooled}
		if key.Level == 0 {
			uprooted := caves.cave &^ layersBelow(end-1) << 1
			caves.set(caves.cave|uprooted, 0)
			caves.set(caves.cave&pooled, liquid)
			caves.adorn(s.ornament, end)
		} else if c.roofs[i] > float32(s.topY) {
			caves.set(caves.cave&^layersBelow(end-mouthCells), 0)
		}
	}
}

// find marks the cells that noise makes cave, in whole slabs from one below the chunk to one above it.
func (cutter *caveCutter) find(g *Generator, c *column, key world.ChunkKey) {
	origin, step, middle := key.Origin(), key.CellBlocks(), c.key.sampleOffset()
	slabBlocks := noise.SlabLayers * step
	box := noise.Box{
		Origin: [3]int32{origin.X - step + middle, origin.Y - slabBlocks + middle, origin.Z - step + middle},
		Count:  [3]int{side, slabCount + 1, side}, StepBlocks: [3]int32{step, slabBlocks, step},
	}
	for i, volume := range caveVolumes {
		volume.Seed = g.caveSeed.With(int64(i))
		cutter.grids[i].Start(g.simd, volume, box)
	}
	plane := func(index int) noise.CavePlane {
		rows, y := &cutter.planes[index&1], box.Origin[1]+int32(index)*slabBlocks
		for i := range cutter.grids {
			cutter.grids[i].Plane(index, rows[i][:])
		}
		return noise.CavePlane{
			First: rows[firstVolume][:], Second: rows[secondVolume][:], Hall: rows[hallVolume][:], Rough: rows[roughVolume][:],
			Y: float32(y),
		}
	}
	clear(cutter.halves[:])
	hollows := noise.Hollows{SIMD: g.simd, Roof: c.roofs[:], Flare: c.flares[:], Pillar: c.pillars[:], HallFloor: hallFloor, Bore: tunnelBore}
	bottom, top := 0, min(slabCount, int((c.highestRoof-box.Origin[1])/slabBlocks)+1)
	// Chunks above one another overlap by their margins, which need finding only once.
	var fromBelow, fromAbove uint64
	switch {
	case cutter.hasFound && cutter.foundIn == key.Neighbour(world.Down):
		bottom, fromBelow = sharedSlabs, sharedLayersMask
	case cutter.hasFound && cutter.foundIn == key.Neighbour(world.Up):
		top, fromAbove = min(top, slabCount-sharedSlabs), sharedLayersMask
	}
	high := plane(top)
	for slab := top - 1; slab >= bottom; slab-- {
		low := plane(slab)
		hollows.Mark(cutter.halves[slab/(slabCount/2)][:], &low, &high)
		high = low
	}
	skipped := uint(bottom*noise.SlabLayers) & 63
	for i, last := range &cutter.found {
		cutter.found[i] = uint64(cutter.halves[1][i])<<(caveLayers/2) | uint64(cutter.halves[0][i])<<skipped |
			last>>world.ChunkSize&fromBelow | last&fromAbove<<world.ChunkSize
	}
	cutter.foundIn, cutter.hasFound = key, true
}

// storeyMasks returns the layers in which a cave may be, and those in which it holds a pool.
func storeyMasks(bottom, level int32) (open, pooled uint64) {
	for layer := range int32(caveLayers) {
		y := (bottom - caveMargin + layer) << level
		above := y&(storeyBlocks-1) - poolFloor
		if y > world.MinY+1 && (y >= deepslateY || above != 0) {
			open |= 1 << layer
		}
		if y < deepslateY && above > 0 && above <= poolBlocks {
			pooled |= 1 << layer
		}
	}
	return open, pooled
}

// layersBelow returns the mask of the cave layers under a chunk's cell y.
func layersBelow(y int) uint64 { return 1<<min(max(y+caveMargin, 0), caveLayers) - 1 }

// caveStack is the caves of one stack. Bit y+caveMargin of a mask stands for the cell y.
type caveStack struct {
	builder      *world.Builder
	x, z         int
	cave, pooled uint64
}

func (c *caveStack) set(mask uint64, cell world.Cell) {
	c.builder.SetMasked(c.x, c.z, mask>>(caveMargin-1), cell)
}
