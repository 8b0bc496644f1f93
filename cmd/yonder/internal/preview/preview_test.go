package preview

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/tools"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
)

var white = color.NRGBA{255, 255, 255, 255}

// sketchFrom looks north with a right angle of view, in a picture 200 pixels square.
func sketchFrom(x, y, z float64) *Sketch {
	s := new(Sketch)
	s.Begin(&render.View{Eye: world.PointAt(mgl64.Vec3{x, y, z}), FieldOfViewDegrees: 90}, image.Pt(200, 200))
	return s
}

func (s *Sketch) extent() (r image.Rectangle) {
	for _, v := range s.overlay.Vertices {
		p := image.Pt(int(math.Round(float64(v.X))), int(math.Round(float64(v.Y))))
		r = r.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
	}
	return r
}

func TestABoxIsDrawnWhereItIsSeenAndCutOffBehindTheEye(t *testing.T) {
	s := sketchFrom(0, 0, 11)
	if s.Box(patch.Box{Max: world.Pos{X: 4, Y: 1}}, white, 10); s.extent() != image.Rect(98, 78, 153, 103) {
		t.Errorf("the box covers %v", s.extent())
	}
	s = sketchFrom(0, 0, 0)
	if s.Box(patch.Box{Min: world.Pos{Z: 1}, Max: world.Pos{Z: 9}}, white, 10); len(s.overlay.Vertices) > 0 {
		t.Errorf("a box behind the eye covers %v", s.extent())
	}
	s.Box(patch.BoxBetween(world.Pos{X: 1, Y: -3, Z: world.MaxXZ}, world.Pos{X: 9, Y: -2, Z: -world.MaxXZ}), white, 10)
	if got := s.extent(); got.Empty() || !got.In(image.Rect(97, 97, 304, 304)) {
		t.Errorf("a box that passes the eye, below and to the right, covers %v", got)
	}
}

func clipboardOf(box patch.Box, filled ...patch.Box) *tools.Clipboard {
	layers := patch.Layers{}
	layers.Fill(save.StateOf("stone"), filled...)
	return &tools.Clipboard{Box: box, Grids: layers}
}

func TestAGhostStandsWhereThePasteWill(t *testing.T) {
	size, block, corner := world.Pos{X: 5, Y: 2, Z: 3}, world.Pos{X: 1, Y: 1}, world.Pos{X: -2, Y: -4, Z: -12}
	plain := func(world.Cell) color.NRGBA { return white }
	ghost := NewGhost(clipboardOf(tools.BoxAt(world.Pos{}, size), patch.Box{Min: block, Max: block}), plain)
	for i := range 8 {
		turn, got, want := blockstate.Transform{Quarters: i & 3, MirrorX: i >= 4}, sketchFrom(0.2, 0.3, 0), sketchFrom(0.2, 0.3, 0)
		got.Ghost(ghost, corner, turn)
		want.Ghost(NewGhost(clipboardOf(patch.Box{}, patch.Box{}), plain), corner.Add(turn.Move(block, size)), blockstate.Transform{})
		if got.extent().Empty() || got.extent() != want.extent() || len(got.overlay.Indices) != len(want.overlay.Indices) {
			t.Errorf("with %+v the ghost covers %v, want %v", turn, got.extent(), want.extent())
		}
	}
}

func TestALongDrawingKeepsItsIndicesAndThoseOfTheInterface(t *testing.T) {
	s := sketchFrom(0, 5, 20)
	for range 200 {
		s.Ring(world.Pos{}, 3, 0, white)
	}
	top := &render.Overlay{Vertices: []render.OverlayVertex{{}, {X: -7}}, Indices: []uint16{1, 1, 1}, Draws: []render.OverlayDraw{{IndexCount: 3}}}
	o := s.Under(top)
	for i, draw := range o.Draws {
		last := o.Vertices[draw.FirstVertex+int(slices.Max(o.Indices[draw.FirstIndex:][:draw.IndexCount]))]
		if last.X == -7 != (i == len(o.Draws)-1) || len(o.Draws) != 3 {
			t.Errorf("draw %d of %d ends at %v", i, len(o.Draws), last)
		}
	}
}
