package gen

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen/internal/land"
	"github.com/yonder/yonder/world/internal/noise"
)

const (
	// caveLevels is the coarsest level with caves. Above level 0 only their mouths are cut.
	caveLevels = 1
	mouthCells = 6

	// Caves stay roofBlocks below closed ground, and may rise as far above open ground.
	roofBlocks     = 12
	tunnelBore     = 0.052
	pillarStrength = 0.5
	// hallFloor is the value of the hall noise above which there is a hall. By lava it is lower.
	hallFloor, lavaHallFloor = 0.46, 0.42

	// Below deepslateY every storey has a sealed floor, on which lava pools.
	storeyBlocks, lavaFloor, lavaBlocks = 128, 100, 3

	// Caves are found for one more layer each way than the apron, as floors and ceilings depend on those.
	caveLayers = side + 2
	slabCount  = world.ChunkSize/noise.SlabLayers + 2
)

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

// ornament is what adorns the cave floors and ceilings beneath a place.
type ornament uint8

const (
	bareCave ornament = iota
	mossyCave
	drippingCave
	glowingVines
	glowingRock
	crystals
	stalagmites
)

var (
	lava = world.MustBlock("lava").Cell()

	// ornaments holds each kind's floor and ceiling, and what stands on the one and hangs from the other. Air means no change.
	ornaments = [...]struct{ floor, ceiling, standing, hanging world.Block }{
		mossyCave:    {floor: world.MustBlock("moss_block")},
		drippingCave: {floor: world.MustBlock("dripstone_block")},
		glowingVines: {floor: world.MustBlock("moss_block"), hanging: world.MustBlock("cave_vines")},
		glowingRock:  {ceiling: world.MustBlock("glowstone")},
		crystals:     {floor: world.MustBlock("amethyst_block"), standing: world.MustBlock("amethyst_cluster")},
		stalagmites:  {floor: world.MustBlock("dripstone_block"), standing: world.MustBlock("pointed_dripstone")},
	}
)

func ornamentFor(site *land.Site, chance noise.Seed) ornament {
	draw := chance.Unit(3)
	switch {
	case site.Patch > 0.15 && draw < 0.04:
		return glowingVines
	case site.Patch > 0.15:
		return mossyCave
	case draw < 0.006:
		return glowingRock
	case site.Patch < -0.3 && draw < 0.08:
		return stalagmites
	case site.Patch < -0.3:
		return drippingCave
	case draw < 0.012:
		return crystals
	}
	return bareCave
}

// setRoofs works out how high caves may reach beneath each stack, and where pillars stand.
func (c *column) setRoofs(sites []land.Site) {
	c.highestRoof, c.hasMouths = world.MinY, false
	for i := range c.stacks {
		site := &sites[i]
		c.roofs[i] = site.HeightBlocks - roofBlocks + noise.Mul(site.Openness, 2*roofBlocks)
		c.highestRoof = max(c.highestRoof, int32(c.roofs[i])+1)
		c.pillars[i] = noise.Mul(noise.Mul(site.Knolls, site.Knolls), pillarStrength)
		c.hasMouths = c.hasMouths || c.roofs[i] > float32(c.stacks[i].topY)
	}
}

// caveCutter holds the memory that cutting caves needs.
type caveCutter struct {
	planes [2][volumeCount][paddedStackCount]float32
	// halves holds, for each stack, a bit a layer: the lower layers, then the upper.
	halves [2][paddedStackCount]int32
	// grids comes last, which leaves the rows above aligned for vectors.
	grids [volumeCount]noise.Grid
}

// cut hollows out the chunk that w is building.
func (cutter *caveCutter) cut(w *Worker, c *column, key world.ChunkKey) {
	bottom := key.Y * world.ChunkSize
	if key.Level > 0 && !c.hasMouths || (bottom-2)<<key.Level > c.highestRoof {
		return
	}
	cutter.find(w.generator, c, key)
	open, molten := storeyMasks(bottom, key.Level)
	for i := range c.stacks {
		marked := uint64(cutter.halves[1][i])<<(slabCount/2*noise.SlabLayers) | uint64(cutter.halves[0][i])
		cave := marked >> (noise.SlabLayers - 2) & open
		if cave == 0 {
			continue
		}
		s, x, z := &c.stacks[i], i%side-1, i/side-1
		end := int(int32(s.end) - bottom)
		if key.Level == 0 {
			hollowStack(&w.builder, s, x, z, end, cave, molten)
		} else if c.roofs[i] > float32(s.topY) {
			w.builder.SetMasked(x, z, cave>>1&span(end-min(mouthCells, 1+int(s.soilCells)+int(s.rockCells(1))), end), 0)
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
			Y: float32(y), HallFloor: hallFloorAt(y),
		}
	}
	clear(cutter.halves[:])
	hollows := noise.Hollows{SIMD: g.simd, Roof: c.roofs[:], Pillar: c.pillars[:], Bore: tunnelBore}
	top := min(slabCount, int((c.highestRoof-box.Origin[1])/slabBlocks)+1)
	high := plane(top)
	for slab := top - 1; slab >= 0; slab-- {
		low := plane(slab)
		hollows.Mark(cutter.halves[slab/(slabCount/2)][:], &low, &high)
		high = low
	}
}

// hallFloorAt widens halls towards the height of a storey's lava.
func hallFloorAt(y int32) float32 {
	const fadeBlocks = 24
	above := y&(storeyBlocks-1) - lavaFloor
	if y >= deepslateY || above < 0 || above > fadeBlocks {
		return hallFloor
	}
	return lavaHallFloor + noise.Mul(float32(above), (hallFloor-lavaHallFloor)/fadeBlocks)
}

// storeyMasks returns the layers in which a cave may be, and those in which it holds lava.
func storeyMasks(bottom, level int32) (open, molten uint64) {
	for layer := range int32(caveLayers) {
		y := (bottom - 2 + layer) << level
		above := y&(storeyBlocks-1) - lavaFloor
		if y > world.MinY+1 && (y >= deepslateY || above != 0) {
			open |= 1 << layer
		}
		if y < deepslateY && above > 0 && above <= lavaBlocks {
			molten |= 1 << layer
		}
	}
	return open, molten
}

// hollowStack cuts and adorns the caves of one stack at level 0. Bit y+2 of cave and molten stands for y.
func hollowStack(b *world.Builder, s *stack, x, z, end int, cave, molten uint64) {
	below := func(y int) uint64 { return 1<<min(max(y+2, 0), caveLayers) - 1 }
	cave &= below(end)
	fallen := cave & below(end) &^ below(end-1) << 1 // The place of a plant whose ground is gone.
	b.SetMasked(x, z, (cave|fallen)>>1, 0)
	b.SetMasked(x, z, cave&molten>>1, lava)
	if s.ornament == bareCave {
		return
	}
	const bareBlocks = 8 // Ornaments keep out of the daylight.
	kind, air, deep := &ornaments[s.ornament], cave&^molten, below(end-bareBlocks)
	floors, ceilings := air>>1&^cave&deep, air<<1&^cave&deep
	adorn := func(mask uint64, block world.Block) {
		if block != world.Air {
			b.SetMasked(x, z, mask>>1, world.CellOf(block))
		}
	}
	adorn(floors, kind.floor)
	adorn(ceilings, kind.ceiling)
	adorn(floors<<1, kind.standing)
	adorn(ceilings>>1, kind.hanging)
}
