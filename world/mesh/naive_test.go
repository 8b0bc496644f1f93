package mesh

import (
	"github.com/yonder/yonder/world"
)

// naive says, one cell and side at a time, what a mesh must hold. It shares no code with the mesher.
type naive struct {
	key   world.ChunkKey
	chunk *world.Chunk
}

// unitFace is one side of one cell.
type unitFace struct {
	at    world.Pos
	group world.Group
	face  world.Face
	box   int // For a part, its BoxID plus one; for a model's face, minus its number.
}

type paint struct {
	cell      world.Cell
	occlusion uint8
}

func (n naive) cell(p world.Pos) world.Cell {
	cell := n.chunk.At(int(p.X), int(p.Y), int(p.Z))
	if info := cell.Info(); n.key.Level > 0 && info.Shape != world.ShapeCube {
		return cell&^world.CellOf(cell.Exact()) | world.CellOf(info.Far)
	}
	return cell
}

func (n naive) bottom(p world.Pos) int32 { return n.key.Origin().Y + p.Y*n.key.CellBlocks() }

// height returns a fill's share of the cell at p.
func (n naive) height(fill world.Fill, p world.Pos) float64 {
	return fill.HeightBlocks(int(n.key.Level), n.bottom(p)) / float64(n.key.CellBlocks())
}

// ground returns the share of a cell that is opaque.
func (n naive) ground(p world.Pos) float64 {
	info := n.cell(p).Info()
	if info.Occludes || n.key.Level > 0 && info.Shape == world.ShapeCube && info.Layer == world.Cutout && (!info.Translucent || info.Cloudy) {
		return n.height(n.cell(p).Fill(), p)
	}
	return 0
}

// water returns the water in a cell, or air.
func (n naive) water(p world.Pos) world.Cell {
	cell := n.cell(p)
	if cell.Info().Layer == world.Water {
		return cell & 0xffffff
	}
	if !cell.Flooded() || n.ground(p) == 1 {
		return 0
	}
	water := world.CellOf(world.MustBlock("water")).WithTint(cell.Tint())
	if share := n.height(world.FillSea, p); share > 0 && share < 1 {
		return water.WithFill(world.FillSea)
	}
	return water
}

// shows reports whether the ground next to p leaves the side of something so high in view.
func (n naive) shows(p world.Pos, side world.Face, height float64) bool {
	next := n.ground(p.Add(side.Normal()))
	switch side {
	case world.Up:
		return height < 1 || next == 0
	case world.Down:
		return next < 1
	default:
		return next < height
	}
}

func (n naive) showsWater(p world.Pos, side world.Face) bool {
	next, height := p.Add(side.Normal()), n.height(n.water(p).Fill(), p)
	step := n.key.Level == 0 && next.Y == p.Y && n.height(n.water(next).Fill(), next) < height
	if n.water(p) == 0 || n.water(next) != 0 && !step || n.ground(p) >= height {
		return false
	}
	if side == world.Down {
		return n.ground(p) == 0 && n.ground(next) == 0
	}
	return n.shows(p, side, height)
}

// tangents returns the steps along a quad's width and height.
func tangents(side world.Face) (u, v world.Pos) {
	switch side {
	case world.East, world.West:
		return world.Pos{Z: 1}, world.Pos{Y: 1}
	case world.Up, world.Down:
		return world.Pos{X: 1}, world.Pos{Z: 1}
	default:
		return world.Pos{X: 1}, world.Pos{Y: 1}
	}
}

func times(p world.Pos, n int) world.Pos {
	return world.Pos{X: p.X * int32(n), Y: p.Y * int32(n), Z: p.Z * int32(n)}
}

func (n naive) occlusion(p world.Pos, side world.Face) (occlusion uint8) {
	shades := func(p world.Pos) uint8 {
		if n.ground(p) == 1 || n.cell(p).Block().Name() == "oak_leaves" {
			return 1
		}
		return 0
	}
	front := p.Add(side.Normal())
	u, v := tangents(side)
	for corner := range 4 {
		du, dv := times(u, corner&1*2-1), times(v, corner&2-1)
		a, b := shades(front.Add(du)), shades(front.Add(dv))
		occlusion |= (a + b + (shades(front.Add(du).Add(dv)) | a&b)) << (2 * corner)
	}
	return occlusion
}

// faces returns every face of the chunk. Caps have no paint, as theirs is not exact.
func (n naive) faces(shaded bool) map[unitFace]paint {
	faces := map[unitFace]paint{}
	for i := range int32(world.ChunkSize * world.ChunkSize * world.ChunkSize) {
		p := world.Pos{X: i & 31, Y: i >> 5 & 31, Z: i >> 10}
		if n.cell(p) == 0 {
			continue
		}
		for side := range world.Face(world.SideCount) {
			n.addCubeSide(faces, p, side, shaded)
		}
		n.addParts(faces, p)
	}
	return faces
}

func (n naive) addCubeSide(faces map[unitFace]paint, p world.Pos, side world.Face, shaded bool) {
	if n.showsWater(p, side) {
		faces[unitFace{p, world.FaceGroup(world.Water, side), side, 0}] = paint{cell: n.water(p)}
	}
	cell, ground, next := n.cell(p), n.ground(p), p.Add(side.Normal())
	info := cell.Info()
	layer, look := world.Opaque, paint{cell: cell.ForQuad()}
	switch {
	case ground > 0 && !n.shows(p, side, ground):
		if next.Chunk(0) != (world.ChunkKey{}) {
			faces[unitFace{p, world.CapGroup(side), side, 0}] = paint{}
		}
		return
	case ground > 0:
	case info.Shape == world.ShapeCube && info.Layer == world.Cutout && n.shows(p, side, 1) && n.cell(next) != cell:
		layer = world.Cutout
	default:
		return
	}
	// Equal cells of coarse glass are one body, whose fill lowers only its top.
	above := p.Add(world.Up.Normal())
	joined := side>>1 != axisY && p.Y < last && n.cell(above) == cell && n.shows(above, side, 1) && n.cell(above.Add(side.Normal())) != cell
	if ground == 0 && (n.key.Level == 0 || joined) || ground == 1 {
		look.cell = look.cell.WithFill(world.Full)
	}
	if shaded {
		look.occlusion = n.occlusion(p, side)
	}
	faces[unitFace{p, world.FaceGroup(layer, side), side, 0}] = look
}

func (n naive) addParts(faces map[unitFace]paint, p world.Pos) {
	info := n.cell(p).Info()
	look := paint{cell: n.cell(p).WithFill(world.Full).ForQuad()}
	if info.Shape == world.ShapeCross {
		for _, face := range []world.Face{world.Diagonal, world.AntiDiagonal} {
			faces[unitFace{p, world.FaceGroup(info.Layer, face), face, 0}] = look
		}
	}
	if info.Shape != world.ShapeBoxes {
		return
	}
	for i, f := range info.Model {
		side, square := f.Side()
		group, depth := world.FaceGroup(info.Layer, side), f.Corner[side/2]
		if !square || depth < 0 || depth > 16 {
			group = world.FaceGroup(info.Layer, world.Diagonal)
		}
		if flush := square && depth == [2]float32{16, 0}[side%2]; !flush || n.ground(p.Add(side.Normal())) < 1 {
			faces[unitFace{p, group, side, -1 - i}] = look
		}
	}
	if info.Model != nil {
		return
	}
	for _, id := range info.Boxes {
		box := world.Boxes()[id]
		for side := range world.Face(world.SideCount) {
			axis := int(side / 2)
			a, b := (axis+1)%3, (axis+2)%3
			flush := side%2 == 0 && box.Max[axis] == 16 || side%2 == 1 && box.Min[axis] == 0
			if box.Max[a] > box.Min[a] && box.Max[b] > box.Min[b] && (!flush || n.ground(p.Add(side.Normal())) < 1) {
				faces[unitFace{p, world.FaceGroup(info.Layer, side), side, int(id) + 1}] = look
			}
		}
	}
}
