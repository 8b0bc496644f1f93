package textures

import (
	"archive/zip"
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yonder/yonder/render/internal/resourcepack"
	"github.com/yonder/yonder/world"
	at "github.com/yonder/yonder/world/archive/testdata/archivetest"
)

const blockFolder = "assets/minecraft/textures/block/"

// pngFile is one colour in its top rows, and another below.
func pngFile(width, height, topRows int, top, rest color.NRGBA) *fstest.MapFile {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.NewUniform(rest), image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, 0, width, topRows), image.NewUniform(top), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // A buffer does not fail.
	return &fstest.MapFile{Data: encoded.Bytes()}
}

func plainFile(size int, c color.NRGBA) *fstest.MapFile { return pngFile(size, size, 0, c, c) }

var magenta, grey, brown = color.NRGBA{200, 0, 200, 255}, color.NRGBA{150, 150, 150, 255}, color.NRGBA{120, 80, 40, 255}

func asFolder(t *testing.T, files fstest.MapFS) string {
	folder := filepath.Join(t.TempDir(), "my pack [é]")
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	return folder
}

func asZip(t *testing.T, files fstest.MapFS) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	path := filepath.Join(t.TempDir(), "pack.zip")
	if err := errors.Join(w.AddFS(files), w.Close(), os.WriteFile(path, archive.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustLoad(t *testing.T, path string) (*Set, []error) {
	t.Helper()
	set, skipped, err := LoadPack(path)
	if err != nil {
		t.Fatal(err)
	}
	return set, skipped
}

func meanOf(s *Set, name string) [3]uint8 { return s.Materials[world.MustBlock(name)].Mean }

func TestPackReplacesOnlyWhatItHas(t *testing.T) {
	stone := plainFile(16, magenta)
	named := func(name string) at.File { return at.File{Name: name + "stone.png", Data: stone.Data} }
	zipOf := func(files ...at.File) string { return at.Write(t, "pack.zip", at.Zip(t, files...)) }
	for form, path := range map[string]string{
		"backslashes": zipOf(named(strings.ReplaceAll(blockFolder, "/", `\`))),
		"repeated":    zipOf(at.File{Name: blockFolder + "stone.png"}, named(blockFolder)),
		"code page":   zipOf(named("Sch\x94nes/" + blockFolder)),
		"capitals":    at.Folder(t, named(strings.ToUpper(blockFolder))),
		".minecraft":  zipOf(named(".minecraft/resourcepacks/Pack/" + blockFolder)),
		"tarball":     at.Write(t, "pack.tar.gz", at.TarGz(t, named("./"+blockFolder))),
		"folder":      asFolder(t, fstest.MapFS{blockFolder + "stone.png": stone}),
		"zip":         asZip(t, fstest.MapFS{blockFolder + "stone.png": stone}),
		"old layout":  asZip(t, fstest.MapFS{"assets/minecraft/textures/blocks/Stone.PNG": stone}),
		"zip of the folder": asZip(t, fstest.MapFS{
			"Pack/" + blockFolder + "stone.png": stone, "__MACOSX/" + blockFolder + "._stone.png": {Data: []byte("fork")},
		}),
	} {
		set, skipped := mustLoad(t, path)
		if got := meanOf(set, "stone_stairs"); got != [3]uint8{200, 0, 200} || len(skipped) > 0 {
			t.Errorf("%s: stone is %v, and %v was skipped", form, got, skipped)
		}
		if !bytes.Equal(layerOf(set, "dirt", world.Up).Colour, layerOf(Builtin(), "dirt", world.Up).Colour) {
			t.Errorf("%s: dirt is not the built-in one", form)
		}
	}
}

func TestBadImagesAreNamedAndTheRestLoad(t *testing.T) {
	whole := plainFile(16, magenta).Data
	set, skipped := mustLoad(t, asZip(t, fstest.MapFS{
		blockFolder + "stone.png":   plainFile(16, magenta),
		blockFolder + "dirt.png":    {Data: []byte("not a picture")},
		blockFolder + "gravel.png":  pngFile(resourcepack.MaxImageWidth+1, 1, 0, grey, grey),
		blockFolder + "oak_log.png": {Data: whole[:len(whole)-30]},
		blockFolder + "sand.png":    pngFile(16, 20, 0, grey, grey),
		blockFolder + "tuff.png":    {Data: make([]byte, resourcepack.MaxImageBytes+1)},
	}))
	var named []string
	for _, err := range skipped {
		var bad *resourcepack.Error
		if errors.As(err, &bad) && strings.Contains(err.Error(), bad.Image) {
			named = append(named, strings.TrimPrefix(bad.Image, blockFolder))
		}
	}
	if want := []string{"dirt.png", "gravel.png", "oak_log.png", "sand.png", "tuff.png"}; !slices.Equal(named, want) {
		t.Errorf("skipped %v, want %v", skipped, want)
	}
	if meanOf(set, "stone") == meanOf(Builtin(), "stone") || meanOf(set, "sand") != meanOf(Builtin(), "sand") {
		t.Error("stone should be the pack's and sand built in")
	}
}

func TestSharpAndAnimatedImages(t *testing.T) {
	for width, wantSize := range map[int]int{8: 16, 24: 32, 256: resourcepack.MaxSize} {
		set, _ := mustLoad(t, asFolder(t, fstest.MapFS{blockFolder + "lava_still.png": pngFile(width, 3*width, width, magenta, grey)}))
		if _, end, edge := set.MipRange(set.MipCount - 1); set.Size != wantSize || edge != 1 || len(set.Layers[0].Colour) != end {
			t.Errorf("a pack %d wide gives layers of %d, want %d", width, set.Size, wantSize)
		}
		if got := meanOf(set, "lava"); got != [3]uint8{200, 0, 200} || layerOf(set, "lava", world.Up).Surface[1] == 0 {
			t.Errorf("lava %d wide is %v, want its first frame, glowing", width, got)
		}
	}
}

func TestPackGrassIsTinted(t *testing.T) {
	set, _ := mustLoad(t, asFolder(t, fstest.MapFS{
		blockFolder + "grass_block_side.png":         plainFile(16, brown),
		blockFolder + "grass_block_side_overlay.png": pngFile(16, 16, 4, grey, color.NRGBA{}),
		blockFolder + "grass.png":                    pngFile(16, 16, 8, color.NRGBA{}, grey),
	}))
	grass := world.MustBlock("grass_block")
	turf, _ := set.texelAt(grass, set.Materials[grass].Layers[world.North], 0.5, 0.1)
	soil, _ := set.texelAt(grass, set.Materials[grass].Layers[world.North], 0.5, 0.9)
	if turf[1] < 1.5*turf[0] || encodeSRGB(soil[0]) != brown.R {
		t.Errorf("the turf is %v and the soil %v", turf, soil)
	}
	if got := coverage(set, layerOf(set, "short_grass", world.North), 0); got != 0.5 {
		t.Errorf("short_grass, under its old name, covers %v", got)
	}
}

func TestWhatIsNoPackIsRefused(t *testing.T) {
	folder := asFolder(t, fstest.MapFS{"notes.txt": {Data: []byte("hello")}})
	for path, want := range map[string]string{
		folder: "no block textures", filepath.Join(folder, "notes.txt"): "not a valid zip", filepath.Join(folder, "gone"): "no such file",
		at.Write(t, "a.zip", at.Zip(t, at.File{Name: "pack.zip"})):                          "another archive",
		at.Write(t, "a.zip", at.Zip(t, at.File{Name: blockFolder + "stone.png", Flags: 1})): "password",
	} {
		var refusal *resourcepack.Error
		if _, _, err := LoadPack(path); !errors.As(err, &refusal) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", path, err, want)
		}
	}
}

func TestAPackThatChangesNothingSaysSo(t *testing.T) {
	_, skipped := mustLoad(t, asZip(t, fstest.MapFS{blockFolder + "no_such_block.png": plainFile(16, magenta)}))
	if len(skipped) != 1 || !errors.Is(skipped[0], errChangesNothing) {
		t.Errorf("got %v", skipped)
	}
}

func TestASecondPackInOneArchiveIsNamed(t *testing.T) {
	set, skipped := mustLoad(t, asZip(t, fstest.MapFS{
		"a/" + blockFolder + "stone.png": plainFile(16, magenta), "b/" + blockFolder + "stone.png": plainFile(16, grey),
	}))
	if len(skipped) != 1 || !strings.Contains(skipped[0].Error(), `"b" is not`) || meanOf(set, "stone") != [3]uint8{200, 0, 200} {
		t.Errorf("stone is %v, and %v was skipped", meanOf(set, "stone"), skipped)
	}
}

func TestColourMapsTintByClimate(t *testing.T) {
	// The map is brown where it is wet and warm, at its top, and magenta elsewhere. The image has a hue of its own.
	set, _ := mustLoad(t, asFolder(t, fstest.MapFS{
		"assets/minecraft/textures/colormap/grass.png": pngFile(256, 256, 64, brown, magenta),
		blockFolder + "grass_block_top.png":            plainFile(16, color.NRGBA{200, 255, 200, 255}),
	}))
	grass := world.MustBlock("grass_block")
	jungle, plains := set.MeanColour(grass, world.Up, world.TintForBiome("jungle")), set.MeanColour(grass, world.Up, world.MildTint)
	if jungle[0] < 2*jungle[2] || plains[1] > 0.01 || plains[0] < 0.25 {
		t.Errorf("grass is %v in a jungle and %v on plains", jungle, plains)
	}
}

func TestTheFirstOfAStackWinsAndAnimationsGetTheirFrames(t *testing.T) {
	set, skipped, err := LoadPack(asZip(t, fstest.MapFS{blockFolder + "stone.png": plainFile(16, magenta)}), asFolder(t, fstest.MapFS{
		blockFolder + "stone.png": plainFile(16, grey), blockFolder + "magma.png": pngFile(16, 32, 16, brown, grey),
		blockFolder + "magma.png.mcmeta": {Data: []byte(`{"animation":{"frametime":10,"frames":[0,{"index":1,"time":30}]}}`)},
	}))
	if err != nil || len(skipped) > 0 || meanOf(set, "stone") != [3]uint8{200, 0, 200} {
		t.Fatalf("got %v and %v", err, skipped)
	}
	row := set.layerRows()[set.numbers["magma"]]
	if row.frames != 4 || row.framesPerSecond != 2 || layerOf(set, "magma_block", world.Up).Colour[0] != brown.R || set.Layers[row.firstLater+2].Colour[0] != grey.R {
		t.Errorf("magma runs as %+v", row)
	}
}

func TestAnimationsAreThinnedToFit(t *testing.T) {
	files := fstest.MapFS{}
	for _, layer := range Builtin().Layers[:100] {
		files[blockFolder+layer.Name+".png"] = pngFile(2, 2*MaxFrames, 2, brown, grey)
		files[blockFolder+layer.Name+".png.mcmeta"] = &fstest.MapFile{Data: []byte(`{"animation":{}}`)}
	}
	if set, _ := mustLoad(t, asZip(t, files)); len(set.Layers) > MaxLayers || len(set.Layers) < MaxLayers-200 {
		t.Errorf("there are %d layers", len(set.Layers))
	}
}
