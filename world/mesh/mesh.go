// Package mesh turns chunks into quads. It imports only world and lamps. A chunk holds its
// own apron, so its mesh depends on nothing else.
package mesh

import (
	"math"
	"slices"
	"unsafe"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
	"github.com/yonder/yonder/world/lamps"
	"github.com/yonder/yonder/world/mesh/internal/planes"
)

// Options configures a Mesher. The zero value is what the game uses.
type Options struct {
	NoSIMD      bool // Use plain Go. The quads are the same.
	NoOcclusion bool // Leave every corner open, which merges more faces.
}

// Mesher holds the scratch memory for meshing, about a megabyte. It belongs to one goroutine.
type Mesher struct {
	merge                               planes.Merge
	fullCells, solidCells, shadingCells planes.Volume
	cells                               planes.Volume    // Those of the layer at hand.
	own                                 planes.Plane     // Those of them that are not in the apron.
	same                                [3]planes.Plane  // By axis: the cell equals the next.
	changes                             [3]planes.Volume // By axis: the next cell is shaded differently.
	alike                               [2]planes.Plane  // These stand in for same where more or less may merge.
	partial                             planes.Plane     // The chunk's own solid cells that are not full.
	covered                             [4]planes.Plane  // Those that are no higher than the next to the east, west, south and north.

	kernels   planes.Kernels
	occlusion bool
	source    source
	lamps     lamps.Finder
	// These point at the planes above. Classes that are the same in this chunk share one.
	full, solid, shade *planes.Volume
	brush              planes.Brush
	set                planes.Set
	exposed            [world.SideCount]planes.Sheet // The opaque faces on each side of the chunk.
	parts              [world.Water][world.SideCount + 1][]uint64
	quads              []uint64
	ends               [world.GroupCount]uint32
}

// New returns a mesher.
func New(options Options) *Mesher {
	m := &Mesher{kernels: planes.Fastest(), occlusion: !options.NoOcclusion}
	if options.NoSIMD {
		m.kernels = planes.Portable{}
	}
	return m
}

// SIMD names the instructions in use: "avx2" or "off".
func (m *Mesher) SIMD() string { return m.kernels.Name() }

const everySide world.Sides = 1<<world.SideCount - 1

// Mesh returns the chunk's quads. The result, its quads and any lamps are all that it allocates.
func (m *Mesher) Mesh(key world.ChunkKey, chunk *world.Chunk) *world.Mesh {
	m.source.load(key, chunk)
	if m.source.empty() {
		return &world.Mesh{Open: everySide}
	}
	m.quads, m.exposed = m.quads[:0], [world.SideCount]planes.Sheet{}
	m.classify()
	m.findParts()
	m.addLayer(world.Opaque, m.beginOpaque(), (*Mesher).addOpaque)
	m.addLayer(world.Cutout, m.begin(cutout), (*Mesher).addCutout)
	m.addLayer(world.Water, m.begin(wet), (*Mesher).addWater)
	mesh := &world.Mesh{Lamps: m.lamps.InChunk(key, chunk)}
	mesh.Min, mesh.Max = m.bounds()
	mesh.Open = m.addBorders()
	mesh.Ends = m.ends
	mesh.Quads = slices.Clone(unsafe.Slice((*world.Quad)(unsafe.SliceData(m.quads)), len(m.quads)))
	return mesh
}

// addLayer writes a layer's groups: its cubes' faces, if it has any, and its parts.
func (m *Mesher) addLayer(layer world.Layer, hasCubes bool, addFaces func(*Mesher, world.Face)) {
	for face := range world.Diagonal + 1 {
		if hasCubes && face < world.Diagonal {
			addFaces(m, face)
		}
		if layer != world.Water {
			m.quads = append(m.quads, m.parts[layer][face]...)
		}
		m.endGroup(world.FaceGroup(layer, face))
	}
}

func (m *Mesher) endGroup(group world.Group) { m.ends[group] = uint32(len(m.quads)) }

func (m *Mesher) add(quad world.Quad) { m.quads = append(m.quads, uint64(quad)) }

// axes holds the unit steps along x, y and z. A side's axis is its Face halved.
var axes = [3]planes.Step{planes.X, planes.Y, planes.Z}

const axisX, axisY, axisZ = 0, 1, 2

// outward returns the step out of a side.
func outward(side world.Face) planes.Step { return axes[side>>1].Times(1 - 2*int(side&1)) }

// mergeAxes returns the axis along which a side's faces link into runs, and the
// one along which runs then join. They are a quad's height and width.
func mergeAxes(side world.Face) (run, join int) {
	pair := [3][2]int{{axisY, axisZ}, {axisZ, axisX}, {axisY, axisX}}[side>>1]
	return pair[0], pair[1]
}

// mergeFaces writes m.merge.Faces as quads, and returns those.
func (m *Mesher) mergeFaces(side world.Face, sameRun, sameJoin *planes.Plane) []uint64 {
	first := len(m.quads)
	m.quads = slices.Grow(m.quads, planes.MaxQuads)
	m.brush.Face = uint64(world.NewQuad(-1, -1, -1, 1, 1, side, 0, 0))
	if run, join := mergeAxes(side); run == axisY {
		m.quads = m.kernels.Upright(m.quads, &m.merge, sameRun, sameJoin, axes[join], &m.brush)
	} else {
		m.quads = m.kernels.Flat(m.quads, &m.merge, sameRun, sameJoin, &m.brush)
	}
	return m.quads[first:]
}

// keepOwn puts the cells that are not in the apron in m.own, and reports whether there are any.
func (m *Mesher) keepOwn(cells *planes.Volume) bool {
	return m.kernels.Without(&m.own, cells.Words(), apron.Words(), nil, nil)
}

// apron marks the columns that belong to the chunk's neighbours, and all beyond them.
var apron = func() *planes.Plane {
	p := new(planes.Plane)
	for _, words := range []*planes.Words{p.Words(), p.Beside(grid.Side)} {
		for column := range words {
			words[column] = math.MaxUint32
		}
	}
	for z := range world.ChunkSize {
		clear(p.Words()[grid.Column(0, z):][:world.ChunkSize])
	}
	return p
}()

// offsetOf returns the offset of the cell at y in a column.
func offsetOf(column, y int) int { return column*grid.Side + y + 1 }
