package textures

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/world"
)

// Face is a face of a model, and the layer that it shows.
type Face struct {
	world.ModelFace
	Layer uint16
}

// UVAt returns the place in the layer, from 0 to 1, that lies so many shares of the way across and down the face.
func (f *Face) UVAt(across, down float32) mgl32.Vec2 {
	return f.UV[0].Add(f.UV[1].Sub(f.UV[0]).Mul(across)).Add(f.UV[2].Sub(f.UV[0]).Mul(down)).Mul(1.0 / 16)
}

// FaceCount returns how many faces the looks' models have between them.
func (s *Set) FaceCount() (count int) {
	for i := range s.Materials {
		count += len(s.Materials[i].Model)
	}
	return count
}

// Variants returns those of a row's variants that a quad can name and the set has.
func (s *Set) Variants(row world.Block) []world.Block {
	if row.Info().Tinted != world.TintNone {
		return nil
	}
	list := row.Variants()
	for len(list) > 0 && int(list[len(list)-1]) >= len(s.Materials) {
		list = list[:len(list)-1]
	}
	return list
}

// materialRow is the twin of Material in material/surface.glsl.
type materialRow struct {
	layers                          [world.SideCount]uint16
	tinted, roughness, metal, flags uint8
	emission                        world.RGB
	mean                            [4]uint8 // In sRGB.
	variants                        uint32   // The first one's row, and in the low byte how many there are.
	firstFace                       uint32
	passes                          [4]uint8 // The linear colour that a translucent block passes, and then 255.
	motion                          uint32
}

// The flags of a materialRow.
const (
	flagFoliage = 1 << iota
	flagLoose
	flagSnowyTrees
)

// faceRow is the twin of ModelFace in material/surface.glsl. Lengths are in blocks.
type faceRow struct {
	centre   mgl32.Vec3
	layer    uint32
	toU, toV mgl32.Vec4 // From a place's offset from the centre, and a 1.
	normal   mgl32.Vec4
}

// MaterialSizeBytes is the stride of the materials that Tables returns.
const MaterialSizeBytes = int64(unsafe.Sizeof(materialRow{}))

// Tables returns Materials and Details as material/surface.glsl reads them. The first
// world.MaxBlocks materials are the block table's rows. Their variants follow, row by row.
func (s *Set) Tables() (materials, details []byte) {
	rows, faceRows := make([]materialRow, world.MaxBlocks, world.MaxBlocks+len(s.Materials)), make([]faceRow, 0, s.FaceCount())
	firstCopy := map[*world.ModelFace]int{} // Of each model, which many looks share.
	describe := func(b world.Block) materialRow {
		row := s.rowOf(b)
		row.firstFace = uint32(len(faceRows))
		m := &s.Materials[b]
		if m.Model == nil {
			return row
		}
		at, known := firstCopy[&m.Model[0]]
		if !known {
			firstCopy[&m.Model[0]] = len(faceRows)
		}
		for i := range m.Model {
			if known {
				faceRows = append(faceRows, faceRows[at+i])
			} else {
				faceRows = append(faceRows, (&Face{ModelFace: m.Model[i]}).row())
			}
			faceRows[len(faceRows)-1].layer = uint32(m.Pictures[m.Model[i].Picture])
		}
		return row
	}
	for b := range world.Block(world.BlockCount()) {
		variants := s.Variants(b)
		rows[b] = describe(b)
		rows[b].variants = uint32(len(rows)<<8 | len(variants))
		for _, variant := range variants {
			rows = append(rows, describe(variant))
		}
	}
	return bytesOf(rows), slices.Concat(s.tintBytes(), bytesOf(s.layerRows()), bytesOf(faceRows))
}

func bytesOf[T any](rows []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&rows[0])), len(rows)*int(unsafe.Sizeof(rows[0])))
}

func (s *Set) rowOf(b world.Block) materialRow {
	m, info := &s.Materials[b], b.Info()
	row := materialRow{
		layers: m.Layers, tinted: uint8(m.Tinted), roughness: m.Roughness, metal: m.Metal, emission: m.Emission,
		mean: [4]uint8{m.Mean[0], m.Mean[1], m.Mean[2], 255}, motion: uint32(m.Motion),
	}
	if m.Foliage {
		row.flags |= flagFoliage
	}
	if info.Textures[world.Up] == "snow_cover" && strings.HasSuffix(info.Textures[world.East], "_leaves") {
		row.flags = flagSnowyTrees // It is lit as snow is, not as leaves.
	}
	if m.Loose {
		row.flags |= flagLoose
	}
	if info.Translucent {
		row.passes = [4]uint8{unorm(info.Filter[0]), unorm(info.Filter[1]), unorm(info.Filter[2]), 255}
	}
	return row
}

func (f *Face) row() faceRow {
	across, down, middle := f.Across.Mul(1/f.Across.LenSqr()), f.Down.Mul(1/f.Down.LenSqr()), f.UVAt(0.5, 0.5)
	gradient := func(i int) mgl32.Vec4 {
		return across.Mul(f.UV[1][i] - f.UV[0][i]).Add(down.Mul(f.UV[2][i] - f.UV[0][i])).Vec4(middle[i])
	}
	return faceRow{f.Corner.Add(f.Across.Add(f.Down).Mul(0.5)).Mul(1.0 / 16), uint32(f.Layer), gradient(0), gradient(1), f.Normal().Vec4(0)}
}

// layerRow is the twin of LayerInfo in material/surface.glsl.
type layerRow struct {
	firstLater, frames uint32
	framesPerSecond    float32
	motion, cloudy     uint16
}

func (s *Set) layerRows() []layerRow {
	rows := make([]layerRow, MaxLayers)
	for i, l := range s.Layers[:s.textureCount] {
		if rows[i].motion = uint16(l.motion); l.frames > 1 {
			rows[i] = layerRow{firstLater: uint32(l.firstLater), frames: uint32(l.frames), framesPerSecond: float32(l.frames) / l.loopSeconds}
		}
		if l.Cloudy {
			rows[i].cloudy = 1
		}
	}
	return rows
}

// tintTable holds the colour of each class in each climate.
type tintTable [world.TintClassCount][256]world.RGB

var builtinTints = sync.OnceValue(func() *tintTable {
	var table tintTable
	for class := range table {
		for tint := range table[class] {
			table[class][tint] = world.TintClass(class).Colour(world.Tint(tint))
		}
	}
	return &table
})

// tintBytes returns a linear vec4 for each tint class and climate, at class*256 + tint.
func (s *Set) tintBytes() []byte {
	var table []mgl32.Vec4
	for _, class := range s.tints {
		for _, colour := range class {
			table = append(table, mgl32.Vec3(colour).Vec4(1))
		}
	}
	return bytesOf(table)
}
