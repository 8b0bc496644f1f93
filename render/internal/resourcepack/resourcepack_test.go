package resourcepack

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/world"
	at "github.com/yonder/yonder/world/archive/testdata/archivetest"
)

func text(name, content string) at.File {
	return at.File{Name: "assets/" + name, Data: []byte(content)}
}

// strip is an image whose squares have the given amounts of red.
func strip(name string, reds ...uint8) at.File {
	picture := image.NewNRGBA(image.Rect(0, 0, 4, 4*len(reds)))
	for i, red := range reds {
		draw.Draw(picture, image.Rect(0, 4*i, 4, 4*i+4), image.NewUniform(color.NRGBA{R: red, A: 255}), image.Point{}, draw.Src)
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // A buffer does not fail.
	return text(name, encoded.String())
}

func open(t testing.TB, paths ...string) *Stack {
	s, err := Open(paths...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func noBuiltin(string) image.Image { return nil }

func infoOf(t *testing.T, state string) *world.BlockInfo {
	t.Helper()
	cell, known := world.CellForState(state)
	if !known {
		t.Fatalf("%s was not registered", state)
	}
	return cell.Info()
}

func redOf(texture string) uint8 {
	return world.RegisteredTexture(strings.ReplaceAll(texture, world.TurnedSuffix, "")).Pix[0]
}

func boundsOf(info *world.BlockInfo) [2]mgl32.Vec3 {
	var faces []face
	for _, f := range info.Model {
		faces = append(faces, face{ModelFace: f})
	}
	low, high := bounds(faces)
	return [2]mgl32.Vec3{low, high}
}

func boxModel(from, to, more string) string {
	faces := `"up":%[1]s,"down":%[1]s,"north":%[1]s,"south":%[1]s,"east":%[1]s,"west":%[1]s`
	return fmt.Sprintf(`{"parent":"block/block","textures":{"all":"#wood"},"elements":[{"from":[%s],"to":[%s],%s"faces":{%s}}]}`,
		from, to, more, fmt.Sprintf(faces, `{"texture":"#all"}`))
}

func TestAFolderOfModsUnderAPack(t *testing.T) {
	child := func(parent string) string { return `{"parent":"` + parent + `","textures":{"wood":"mod:block/a"}}` }
	jar := at.Zip(t,
		strip("mod/textures/block/a.png", 10), strip("mod/textures/block/b.png", 20),
		text("mod/blockstates/fir_log.json", "\ufeff"+`{"variants":{"axis=x":{"model":"mod:block/log","x":90,"y":90},"axis=y":[{"model":"mod:block/log"},{"model":"none"}]}}`),
		text("mod/models/block/log.json", `{"parent":"block/cube_column","textures":{"side":"mod:block/a","end":{"sprite":"mod:block/b"}}}`),
		text("mod/blockstates/fir_steps.json", `{"variants":{"":{"model":"mod:block/steps"}}}`),
		text("mod/models/block/steps.json", `{"parent":"minecraft:block/inner_stairs","textures":{"side":"mod:block/a"}}`),
		text("mod/blockstates/herb.json", `{"variants":{"age=0":{"model":"mod:block/herb"}}}`),
		text("mod/models/block/herb.json", `{"parent":"block/cross","textures":{"cross":"mod:block/b"}}`),
		text("mod/blockstates/pipe.json", `{"multipart":[{"apply":{"model":"mod:block/hub"}},{"when":{"north":true},"apply":{"model":"mod:block/arm"}},
			{"when":{"OR":[{"east":"true"},{"kind":"wide|huge"}]},"apply":{"model":"mod:block/arm","y":90,"uvlock":true}}]}`),
		text("mod/models/block/hub.json", child("mod:block/hub_shape")), text("mod/models/block/hub_shape.json", boxModel("6,6,6", "10,10,10", "")),
		text("mod/models/block/arm.json", child("mod:block/arm_shape")), text("mod/models/block/arm_shape.json", boxModel("7,7,0", "9,9,6", "")),
		text("mod/blockstates/pole.json", `{"variants":{"normal":{"model":"mod:pole"}}}`),
		text("mod/models/block/pole.json", child("mod:block/pole_shape")),
		text("mod/models/block/pole_shape.json", boxModel("8,0,7", "8,32,9", `"rotation":{"origin":[8,0,8],"axis":"z","angle":-45},`)),
	)
	mods := at.Folder(t, at.File{Name: "mod.jar", Data: jar}, at.File{Name: "library.jar", Data: at.Zip(t, at.File{Name: "Main.class"})})
	s := open(t, at.Folder(t, strip("mod/textures/block/b.png", 30)), mods)
	s.Register(noBuiltin)
	if skipped := s.Skipped(); len(skipped) != 1 || !strings.Contains(skipped[0].Error(), "library.jar") {
		t.Errorf("skipped %v", skipped)
	}
	upright, fallen := infoOf(t, "mod:fir_log"), infoOf(t, "mod:fir_log[axis=x]")
	if !fallen.Occludes || redOf(upright.Textures[world.Up]) != 30 || redOf(fallen.Textures[world.East]) != 30 || fallen.Textures[world.North] != upright.Textures[world.North]+world.TurnedSuffix {
		t.Errorf("the log has %v upright, and %v fallen", upright.Textures, fallen.Textures)
	}
	if got := infoOf(t, "mod:fir_steps[facing=east]").Boxes; !slices.Equal(got, infoOf(t, "oak_stairs[facing=east]").Boxes) {
		t.Errorf("the stairs have the boxes %v", got)
	}
	if herb := infoOf(t, "mod:herb"); herb.Shape != world.ShapeCross || herb.Solid {
		t.Errorf("the herb is %+v", herb)
	}
	for state, want := range map[string][2]mgl32.Vec3{
		"mod:pipe": {{6, 6, 6}, {10, 10, 10}}, "mod:pipe[north=true]": {{6, 6, 0}, {10, 10, 10}}, "mod:pipe[kind=huge]": {{6, 6, 6}, {16, 10, 10}},
		"mod:pole": {{8, 0, 7}, {30.63, 22.63, 9}},
	} {
		if got := boundsOf(infoOf(t, state)); got[0].Sub(want[0]).Len()+got[1].Sub(want[1]).Len() > 0.02 {
			t.Errorf("%s spans %v, want %v", state, got, want)
		}
	}
}

func TestAPackReshapesABuiltInBlock(t *testing.T) {
	id, boxes := world.TableID(), infoOf(t, "ladder[facing=east]").Boxes
	s := open(t, at.Folder(t, strip("minecraft/textures/block/rung.png", 40), strip("minecraft/textures/block/rock/1.png", 50),
		text("minecraft/models/block/ladder.json", strings.Replace(boxModel("2,0,13", "14,16,16", ""), "#wood", "block/rung", 1)),
		text("minecraft/models/block/stone.json", `{"parent":"block/cube_all","textures":{"all":"block/rock/1"}}`)))
	s.Register(noBuiltin)
	ladder := infoOf(t, "ladder[facing=east]")
	if got := boundsOf(ladder); got != [2]mgl32.Vec3{{0, 0, 2}, {3, 16, 14}} || !slices.Equal(ladder.Boxes, boxes) || world.TableID() == id {
		t.Errorf("the ladder spans %v, and collides by %v", got, ladder.Boxes)
	}
	if renamed := s.Renamed(); renamed["stone"] != "minecraft:block/rock/1" || infoOf(t, "stone").Model != nil {
		t.Errorf("renamed %v", renamed)
	}
}

func TestBrokenBlocksAreNamedAndTheRestLoad(t *testing.T) {
	files, causes := []at.File{strip("bad/textures/block/a.png", 1)}, map[string]string{}
	for name, c := range map[string]struct{ states, model, cause string }{
		"sound":    {model: `{"parent":"block/cube_all","textures":{"all":"bad:block/a"}}`},
		"comma":    {states: `{"variants":{,}}`, cause: "at byte 14"},
		"empty":    {states: " ", cause: "it is empty"},
		"forge":    {states: `{"forge_marker":1,"variants":{"facing":{"north":{}}}}`, cause: "names no model"},
		"loop":     {model: `{"parent":"bad:block/loop"}`, cause: "is its own"},
		"imageles": {model: `{"parent":"block/cube_all","textures":{"all":"bad:block/../../../../a"}}`, cause: "no pack has a sound image"},
		"huge":     {model: strings.Replace(boxModel("0,0,0", "400,400,16", ""), "#wood", "bad:block/a", 1), cause: "more than 255 faces"},
		"strange":  {model: `{"parent":"other:block/machine"}`, cause: "its shape is not in any pack"},
		"deep":     {states: `{"multipart":[{"when":` + strings.Repeat(`{"OR":[`, 20) + strings.Repeat(`]}`, 20) + `}]}`, cause: "deep"},
	} {
		if causes[name] = c.cause; c.states == "" {
			c.states = `{"variants":{"":{"model":"bad:block/` + name + `"}}}`
		}
		files = append(files, text("bad/blockstates/"+name+".json", c.states), text("bad/models/block/"+name+".json", c.model))
	}
	s := open(t, at.Folder(t, files...))
	s.Register(noBuiltin)
	for name, cause := range causes {
		named := slices.ContainsFunc(s.Skipped(), func(err error) bool {
			return strings.Contains(err.Error(), "/"+name+".json") && strings.Contains(err.Error(), cause)
		})
		if _, known := world.BlockByName("bad:" + name); known != (cause == "") || named == known {
			t.Errorf("%s: known is %t, and want %q in %v", name, known, cause, s.Skipped())
		}
	}
}

func TestAnimationsFollowTheirFiles(t *testing.T) {
	for meta, want := range map[string]string{
		``:                              "[{0 1}] 0",
		`{"animation":{}}`:              "[{0 1} {1 1} {2 1}] 0",
		`{"animation":{"frames":[3]}}`:  "[{0 1}] 1",
		`{"texture":{"blur":true}}`:     "[{0 1}] 0",
		`{"animation":{"frametime":"x"`: "[{0 1}] 1",
		`{"animation":{"frametime":5,"frames":[1,2,3,-1]}}`:               "[{1 5} {2 5}] 0",
		`{"animation":{"frametime":4,"frames":[2,{"index":0,"time":8}]}}`: "[{2 4} {0 8}] 0",
	} {
		files := []at.File{strip("minecraft/textures/block/a.png", 1, 2, 3)}
		if meta != "" {
			files = append(files, text("minecraft/textures/block/a.png.mcmeta", meta))
		}
		s := open(t, at.Folder(t, files...))
		if got := fmt.Sprint(s.Read(s.Texture("block/a")).Frames, len(s.Skipped())); got != want {
			t.Errorf("%s gives the frames and faults %s, want %s", meta, got, want)
		}
	}
}

func FuzzModels(f *testing.F) {
	f.Add(`{"multipart":[{"when":{"AND":[{"a":"!1|2"}]},"apply":[{"model":"m","x":90,"uvlock":true}]}]}`,
		boxModel("0,-16,0", "16,32,9", `"rotation":{"axis":"x","angle":22.5,"rescale":true},`), `{"animation":{"frames":[0,{"index":1,"time":3}]}}`)
	folder := at.Folder(f, text("minecraft/blockstates/b.json", ""), text("minecraft/models/m.json", ""), strip("minecraft/textures/a.png", 1, 2))
	f.Fuzz(func(t *testing.T, states, model, meta string) {
		for name, content := range map[string]string{"blockstates/b.json": states, "models/m.json": strings.Replace(model, "#wood", "a", 1), "textures/a.png.mcmeta": meta} {
			if err := os.WriteFile(filepath.Join(folder, "assets/minecraft", name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		s := open(t, folder)
		if size := s.Read(s.Texture("a")).strip().Rect.Size(); size.Y > size.X*world.MaxTextureFrames {
			t.Fatalf("the strip is %v", size)
		}
		if b, err := readStates(s.find("blockstates", ".json", "b")); err == nil {
			states, _ := combinations(b.properties())
			for _, state := range states {
				if faces, _ := s.facesOf(b, state); len(faces) > world.MaxModelFaces {
					t.Fatalf("%d faces", len(faces))
				}
			}
		}
	})
}
