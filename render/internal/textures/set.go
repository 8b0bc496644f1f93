// Package textures makes the pictures on blocks' faces and the material table
// that shaders find them by. The built-in pictures are painted at start-up from
// recipes.txt; a Minecraft resource pack can replace them. It touches no GPU,
// and its only sibling import is world.
package textures

import (
	"encoding/binary"
	"math"
	"math/bits"
	"runtime"
	"strings"
	"sync"

	"github.com/yonder/yonder/world"
)

// MaxLayers is the most layers that a Set may have.
const MaxLayers = 2048

// Set is every block's look. It is immutable. All sets number their layers alike.
type Set struct {
	// Size is the edge of each layer in texels, a power of two.
	Size int
	// MipCount is the number of mip levels, down to one texel.
	MipCount int
	Layers   []Layer
	// Materials is indexed by world.Block.
	Materials []Material
}

// Layer is one picture, as two RGBA8 planes that each hold every mip level,
// largest first. A texel's albedo is Colour.rgb + Surface.r * tint, which stays
// true when the texels are filtered.
type Layer struct {
	Name string
	// Colour is the part that no climate tints, in sRGB. Alpha is 0 in a hole
	// and else 255. A hole holds a colour from round it.
	Colour []byte
	// Surface is linear: the tinted grey, how much the texel glows, and the x
	// and y of its normal, which run along u and v from -1 to 1.
	Surface []byte

	loose bool
}

// Material is how one row of the block table is shaded.
type Material struct {
	Layers           [world.SideCount]uint16
	Tinted           world.TintClass
	Roughness, Metal uint8
	// Foliage is thin enough to let light through.
	Foliage bool
	// Loose marks a top that has no grain, and may be turned to hide its tiling.
	Loose    bool
	Emission world.RGB
	// Mean is the sRGB colour of the top from far away, in a mild climate.
	Mean [3]uint8
}

// MaterialSizeBytes is the stride of the table that MaterialBytes returns.
const MaterialSizeBytes = 32

// Builtin returns Yonder's own textures, painting them on the first call.
var Builtin = sync.OnceValue(paintBuiltin)

func paintBuiltin() *Set {
	book := readRecipes(recipeText)
	return newSet(canvasSize, func(name string) *picture { return book.paint(name).picture() })
}

// newSet builds the layers that the block table names. It calls draw from several goroutines.
func newSet(size int, draw func(name string) *picture) *Set {
	s := &Set{Size: size, MipCount: bits.Len(uint(size)), Materials: make([]Material, world.BlockCount())}
	s.numberLayers()
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() {
			for i := first; i < len(s.Layers); i += workers {
				name := s.Layers[i].Name
				p := draw(strings.ReplaceAll(name, world.TurnedSuffix, ""))
				for range strings.Count(name, world.TurnedSuffix) {
					p = p.turned()
				}
				s.Layers[i] = p.layer(name)
			}
		})
	}
	group.Wait()
	for b := range s.Materials {
		s.describe(world.Block(b))
	}
	return s
}

func (s *Set) numberLayers() {
	// Layer 0 is what a block with no faces would show.
	s.Layers = []Layer{{Name: "unknown"}}
	numbers := map[string]uint16{"": 0, "unknown": 0}
	for b := range s.Materials {
		for side, name := range &world.Block(b).Info().Textures {
			number, seen := numbers[name]
			if !seen {
				number = uint16(len(s.Layers))
				numbers[name], s.Layers = number, append(s.Layers, Layer{Name: name})
			}
			s.Materials[b].Layers[side] = number
		}
	}
}

func (s *Set) describe(b world.Block) {
	info, m := b.Info(), &s.Materials[b]
	m.Tinted, m.Emission = info.Tinted, info.Emission
	m.Roughness, m.Metal = unorm(info.Roughness), unorm(info.Metal)
	m.Foliage = info.Shape == world.ShapeCross || info.Layer == world.Cutout && (info.Tinted != world.TintNone || strings.HasSuffix(b.Name(), "_leaves"))
	m.Loose = s.Layers[m.Layers[world.Up]].loose
	for i, v := range s.MeanColour(b, world.Up, world.MildTint) {
		m.Mean[i] = encodeSRGB(v)
	}
}

// MipRange returns where a mip level lies in a layer's planes, and its edge.
func (s *Set) MipRange(level int) (offsetBytes, endBytes, edgeTexels int) {
	for l := range level + 1 {
		edgeTexels = s.Size >> l
		offsetBytes, endBytes = endBytes, endBytes+4*edgeTexels*edgeTexels
	}
	return offsetBytes, endBytes, edgeTexels
}

// MeanColour returns the albedo of one side of a block, seen from far away.
func (s *Set) MeanColour(b world.Block, side world.Face, tint world.Tint) world.RGB {
	layer := &s.Layers[s.Materials[b].Layers[side]]
	return layer.albedo(len(layer.Colour)-4, tintTable()[b.Info().Tinted][tint])
}

func (l *Layer) albedo(offsetBytes int, tint world.RGB) (c world.RGB) {
	for i := range c {
		c[i] = linearOf[l.Colour[offsetBytes+i]] + float32(l.Surface[offsetBytes])/255*tint[i]
	}
	return c
}

// MaterialBytes returns world.MaxBlocks rows, each laid out as
//
//	uint layers[3]; // Side f is layers[f >> 1] >> 16 * (f & 1) & 0xffff.
//	uint bits;      // Tint class 0-7, roughness 8-15, metal 16-23, foliage 24, loose 25.
//	vec3 emission;
//	uint mean;      // sRGB, red lowest.
func (s *Set) MaterialBytes() []byte {
	table := make([]byte, world.MaxBlocks*MaterialSizeBytes)
	row := table[:0]
	for _, m := range s.Materials {
		for _, layer := range m.Layers {
			row = binary.LittleEndian.AppendUint16(row, layer)
		}
		var flags uint8
		if m.Foliage {
			flags |= 1
		}
		if m.Loose {
			flags |= 2
		}
		row = appendRGB(append(row, uint8(m.Tinted), m.Roughness, m.Metal, flags), m.Emission)
		row = append(row, m.Mean[0], m.Mean[1], m.Mean[2], 255)
	}
	return table
}

var tintTable = sync.OnceValue(func() *[world.TintClassCount][256]world.RGB {
	var table [world.TintClassCount][256]world.RGB
	for class := range table {
		for tint := range table[class] {
			table[class][tint] = world.TintClass(class).Colour(world.Tint(tint))
		}
	}
	return &table
})

// TintBytes returns a linear vec4 for each tint class and climate, at class*256 + tint.
func TintBytes() []byte {
	var table []byte
	for _, class := range tintTable() {
		for _, colour := range class {
			table = binary.LittleEndian.AppendUint32(appendRGB(table, colour), math.Float32bits(1))
		}
	}
	return table
}

func appendRGB(to []byte, c world.RGB) []byte {
	for _, v := range c {
		to = binary.LittleEndian.AppendUint32(to, math.Float32bits(v))
	}
	return to
}
