package world

// Layer is the way that a quad is drawn.
type Layer uint8

// The layers.
const (
	Opaque Layer = iota
	Cutout       // Texels below the alpha cut-off are holes.
	Water        // Drawn over the other two, and seen from both sides.
)

// Group is a run of a mesh's quads that are drawn or skipped together.
type Group uint8

const (
	groupsPerLayer = SideCount + 1 // Both diagonals share one.
	firstCap       = 3 * groupsPerLayer
	firstPlug      = firstCap + SideCount
	// GroupCount is the number of groups in a mesh.
	GroupCount = firstPlug + SideCount
)

// FaceGroup returns the group of a layer's quads that look one way.
func FaceGroup(layer Layer, face Face) Group {
	return Group(layer)*groupsPerLayer + Group(min(face, Diagonal))
}

// CapGroup returns the group of outward faces on one side of the chunk that
// only its apron hides. A neighbour of another level need not match the apron,
// so drawing these beside one closes the seam with nothing remeshed.
func CapGroup(side Face) Group { return firstCap + Group(side) }

// PlugGroup returns the group that walls off one open side of the chunk,
// looking inward from the apron. It stands in for a buried neighbour that is not
// loaded, so that a cave never ends in a void.
func PlugGroup(side Face) Group { return firstPlug + Group(side) }

// Mesh is what draws one chunk. It is immutable once it has been sent.
type Mesh struct {
	// Quads holds the groups one after another.
	Quads []Quad
	// Source stands in for Quads in a mesh that the GPU makes: it is the chunk,
	// packed. The other fields are zero until the GPU has counted the quads.
	Source []uint64
	// Ends holds, for each group, the index in Quads just past its last quad.
	Ends [GroupCount]uint32
	// Open holds the sides where a cell on the chunk's border can be seen through.
	Open Sides
	// Min and Max bound every quad but the caps and plugs, in cells from 0 to ChunkSize.
	Min, Max [3]uint8
	// Lamps light this chunk and those round it while it is shown. Most terrain has none.
	Lamps []Lamp
}

// Group returns the quads of one group.
func (m *Mesh) Group(g Group) []Quad {
	if g == 0 {
		return m.Quads[:m.Ends[0]]
	}
	return m.Quads[m.Ends[g-1]:m.Ends[g]]
}

// SizeBytes returns the room that the quads take, on the CPU and the GPU alike.
func (m *Mesh) SizeBytes() int64 { return int64(max(len(m.Quads), int(m.Ends[GroupCount-1]))) * 8 }

// Words returns how many 8-byte words are uploaded: the quads, or else the source.
func (m *Mesh) Words() int { return len(m.Quads) + len(m.Source) }

// Uncounted reports whether the mesh is a source whose quads the GPU has yet to count.
func (m *Mesh) Uncounted() bool { return m.Source != nil && m.Ends[GroupCount-1] == 0 }
