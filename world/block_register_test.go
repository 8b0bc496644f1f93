package world

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

// ownTable gives a test a block table of its own to add to.
func ownTable(t *testing.T) {
	shared := blockTable
	blockTable = loadBlocks(shapeData + blockData)
	t.Cleanup(func() { blockTable = shared })
}

func shade(grey int) image.Image {
	picture := image.NewGray16(image.Rect(0, 0, 2, 2))
	picture.Pix[0], picture.Pix[2] = uint8(grey), uint8(grey>>8)
	return picture
}

func TestRegisteredBlocksTakeTheStatesOfTheirLike(t *testing.T) {
	ownTable(t)
	before := TableID()
	b, err := RegisterBlock(BlockDef{Name: "demo:ruby_stairs", Like: "oak_stairs", Side: shade(1), Top: shade(2), Light: RGB{1, 0, 0}})
	if err != nil || b != MustBlock("Demo:Ruby_Stairs") || !slices.Contains(Palette(), b) || TableID() == before {
		t.Fatalf("got %v, %v; want it found by name, in the palette, and in the table's identity", b, err)
	}
	const properties = "[facing=east,half=top,shape=inner_left]"
	cell, known := CellForState("demo:ruby_stairs" + properties)
	info, far := cell.Info(), cell.Info().Far
	if !known || cell.Exact().State() != "demo:ruby_stairs"+properties || !info.Solid || info.Emission != (RGB{1, 0, 0}) {
		t.Errorf("it is %s: %+v", cell.Exact(), info)
	}
	if want := MustBlock("oak_stairs" + properties).Info().Boxes; !slices.Equal(info.Boxes, want) || !slices.Equal(cell.Block().Info().Boxes, want) {
		t.Errorf("it has the boxes %v and its row %v, want %v", info.Boxes, cell.Block().Info().Boxes, want)
	}
	if !far.Info().Occludes || far.Info().Textures != b.Info().Textures || MustBlock(far.State()) != far || far.Info().Far != far {
		t.Errorf("far away it is %s: %+v", far, far.Info())
	}
	if top := info.Textures[Up]; top != info.Textures[Down] || RegisteredTexture(top).Pix[0] != 2 {
		t.Errorf("its textures are %v", info.Textures)
	}
}

func TestThereIsRoomForEveryLook(t *testing.T) {
	ownTable(t)
	for i := LookCount(); i < MaxLooks; i++ {
		name := fmt.Sprint("many:", i)
		b, err := RegisterBlock(BlockDef{Name: name, Side: shade(i % 200)})
		quad := NewQuad(0, 0, 0, 1, 1, Up, b.Cell().WithTint(MildTint).ForQuad(), 0)
		if err != nil || b.Name() != name || b.Cell().Exact() != b || quad.Exact() != b || !b.Cell().Block().Info().Occludes {
			t.Fatalf("look %d is %s, and its quad's is %s: %v", i, b, quad.Exact(), err)
		}
	}
	if _, err := RegisterBlock(BlockDef{Name: "many:more", Side: shade(0)}); err == nil || !strings.Contains(err.Error(), "no room") {
		t.Errorf("one more gives %v", err)
	}
}

func TestBadBlocksAreRefusedAndLeaveNoTrace(t *testing.T) {
	ownTable(t)
	for i := range MaxTextures {
		if _, err := RegisterBlock(BlockDef{Name: fmt.Sprint("a:", i), Side: shade(i)}); err != nil {
			t.Fatal(err)
		}
	}
	faces := func(f ...ModelFace) func(map[string]string) []ModelFace {
		return func(map[string]string) []ModelFace { return f }
	}
	before, side, face := TableID(), shade(0), BoxFace(mgl32.Vec3{}, mgl32.Vec3{16, 16, 16}, Up)
	for want, def := range map[string]BlockDef{
		"namespace":            {Name: "ruby", Side: side},
		"name is not allowed":  {Name: "minecraft:ruby", Side: side},
		"registered already":   {Name: "a:0", Side: side},
		`like "stoen"`:         {Name: "b:c", Like: "stoen", Side: side},
		`like "water"`:         {Name: "b:c", Like: "water", Side: side},
		"texture is missing":   {Name: "b:c"},
		"is 4x6":               {Name: "b:c", Side: image.NewGray(image.Rect(0, 0, 4, 6))},
		"is 0x0":               {Name: "b:c", Side: side, Top: new(image.Gray)},
		"value NaN":            {Name: "b:c", Side: side, Metal: float32(math.NaN())},
		"for its textures":     {Name: "b:c", Side: shade(MaxTextures)},
		"its States are":       {Name: "b:c", Side: side, States: "lit", Model: faces(face)},
		"too many states":      {Name: "b:c", Side: side, States: strings.Repeat("a=0|1 ", 70), Model: faces(face)},
		"has 256 faces":        {Name: "b:c", Side: side, Model: faces(slices.Repeat([]ModelFace{face}, 256)...)},
		"face 1 of its model ": {Name: "b:c", Side: side, Model: faces(face, face.Moved(blockCentre, mgl32.Rotate3DY(0.5)))},
	} {
		if _, err := RegisterBlock(def); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), def.Name) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if TableID() != before {
		t.Error("a refusal changed the table")
	}
}

func TestDoorsKeepTheirHingeWhenTheySwing(t *testing.T) {
	// hinge returns the corner of the block at which the broad faces show the left of the picture.
	hinge := func(state string) (corner [2]bool) {
		cell, _ := CellForState(state)
		var found [][2]bool
		for _, f := range cell.Info().Model {
			if side, _ := f.Side(); side>>1 != 1 && f.Across.Len() == 16 && f.Down.Len() == 16 {
				for i, at := range []mgl32.Vec3{f.Corner, f.Corner.Add(f.Across), f.Corner.Add(f.Down)} {
					if f.UV[i][0] == 0 {
						found = append(found, [2]bool{at[0] > 8, at[2] > 8})
					}
				}
			}
		}
		if len(found) < 2 || len(slices.Compact(found)) != 1 {
			t.Fatalf("%s has hinges at %v", state, found)
		}
		return found[0]
	}
	// A door that faces north and is hinged on the left turns about its south-west corner.
	corners := [][2]bool{{false, true}, {false, false}, {true, false}, {true, true}}
	for turns, facing := range compass {
		for side, back := range map[string]int{"left": 0, "right": 3} {
			for _, open := range []bool{false, true} {
				state := fmt.Sprintf("oak_door[facing=%s,hinge=%s,open=%t]", facing, side, open)
				if got, want := hinge(state), corners[(turns+back)%4]; got != want {
					t.Errorf("%s is hinged at %v, want %v", state, got, want)
				}
			}
		}
	}
}
