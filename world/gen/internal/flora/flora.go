// Package flora holds the shapes of trees, and of the bushes, boulders and cacti
// that are placed like them. They are grown once, with integers, and are the same in every world.
package flora

import (
	"math/bits"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/noise"
)

const (
	// ReachBlocks is the farthest that a shape spreads from its trunk.
	ReachBlocks = 7
	// RootBlocks is how far a shape reaches below its site, to meet sloping ground.
	RootBlocks = 2

	side         = 2*ReachBlocks + 1
	variantCount = 12
)

// Strand is one upright column of a shape. Bit n of a mask is the block n-RootBlocks above the ground.
type Strand struct {
	X, Z        int32
	Crown, Wood uint64
}

// Shape is one tree.
type Shape struct {
	// Crown is the leaves, or a boulder's rock.
	Crown, Wood world.Block
	// Strands holds the columns that are not empty.
	Strands []Strand
	// Trunk is the wood of the middle column.
	Trunk uint64
	// HeightBlocks is the height of the top, and CanopyBlocks the mean height of the crown seen from above.
	HeightBlocks, CanopyBlocks int32

	crowns    [side][side]uint64
	crownArea int
}

// CrownAt returns the crown's mask at a place within ReachBlocks of the trunk.
func (s *Shape) CrownAt(x, z int32) uint64 { return s.crowns[z+ReachBlocks][x+ReachBlocks] }

// Top returns the height above the ground that a mask reaches to.
func Top(mask uint64) int32 { return int32(bits.Len64(mask)) - RootBlocks }

// Species is the variants of one kind of tree.
type Species [variantCount]Shape

func newSpecies(crown, wood string, grow func(*sketch)) *Species {
	var species Species
	for variant := range species {
		s := sketch{random: noise.Seed(variant).With(int64(len(crown)))}
		grow(&s)
		species[variant] = s.shape(world.MustBlock(crown), world.MustBlock(wood))
	}
	return &species
}

// Stand is a mixture of species.
type Stand struct {
	shapes []*Shape
	// seen holds shapes in proportion to the ground that they shade.
	seen []*Shape
	// CrownArea is the mean number of blocks that a tree shades.
	CrownArea float32
}

// NewStand returns an even mixture. A species named twice is twice as common.
func NewStand(mixture ...*Species) *Stand {
	const areaPerEntry = 16
	stand, area := &Stand{}, 0
	for _, species := range mixture {
		for variant := range species {
			shape := &species[variant]
			stand.shapes = append(stand.shapes, shape)
			for area += shape.crownArea; len(stand.seen)*areaPerEntry < area; {
				stand.seen = append(stand.seen, shape)
			}
		}
	}
	stand.CrownArea = float32(area) / float32(len(stand.shapes))
	return stand
}

// Pick returns the tree for 16 random bits.
func (s *Stand) Pick(random uint16) *Shape { return s.shapes[int(random)*len(s.shapes)>>16] }

// PickSeen returns the tree whose crown is over a random place in the canopy.
func (s *Stand) PickSeen(random uint16) *Shape { return s.seen[int(random)*len(s.seen)>>16] }
