package noise

// SlabLayers is the number of layers of cells from one CavePlane to the next.
const SlabLayers = slabLayers

// CavePlane is the noise at one height, as rows with one value a column. A
// tunnel runs where First and Second are both near zero, a hall opens where
// Hall is high, and Rough roughens the walls of both.
type CavePlane struct {
	First, Second, Hall, Rough []float32
	Y                          float32
}

// Hollows turns planes of noise into caves.
type Hollows struct {
	SIMD bool
	// Roof holds, for each column, the height at which tunnels have narrowed to nothing. Halls stay well below it.
	Roof []float32
	// Flare is how much a tunnel's cross-section grows on its way up to the roof.
	Flare []float32
	// Pillar is added to the floor of the hall noise in each column, which props up wide halls.
	Pillar []float32
	// Bore is a tunnel's radius, in units of noise.
	Bore float32
	// HallFloor is the value of the hall noise above which there is a hall.
	HallFloor float32
}

// Mark shifts SlabLayers bits into each column's, set where there is a cave.
// They stand for the layers from just below high down to low, between which the noise is taken as straight.
func (h *Hollows) Mark(bits []int32, low, high *CavePlane) {
	args := hollowArgs{
		bits, h.Roof, h.Flare, h.Pillar, low.First, low.Second, low.Hall, low.Rough, high.First, high.Second, high.Hall, high.Rough,
		Mul(h.Bore, h.Bore), h.HallFloor, low.Y, high.Y,
	}
	args.hollow(h.SIMD, len(bits))
}
