package textures

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"

	"github.com/yonder/yonder/world"
)

func layerOf(s *Set, state string, side world.Face) *Layer {
	return &s.Layers[s.Materials[world.MustBlock(state)].Layers[side]]
}

func coverage(s *Set, l *Layer, level int) float64 {
	start, end, edge := s.MipRange(level)
	solid := 0
	for at := start; at < end; at += 4 {
		solid += int(l.Colour[at+3] / 255)
	}
	return float64(solid) / float64(edge*edge)
}

func TestEveryMipKeepsItsCoverage(t *testing.T) {
	s := Builtin()
	if t.Log(len(s.Layers), "layers"); len(s.Layers)+world.MaxTextures > MaxLayers {
		t.Fatalf("%d layers leave too little room for registered ones", len(s.Layers))
	}
	for i := range s.Layers {
		l := &s.Layers[i]
		full := coverage(s, l, 0)
		if l.Translucent {
			continue
		}
		if full == 0 {
			t.Errorf("%s is blank", l.Name)
		}
		for level := range s.MipCount {
			_, _, edge := s.MipRange(level)
			if got := coverage(s, l, level); math.Abs(got-full) > 0.501/float64(edge*edge) {
				t.Errorf("%s covers %.3f at mip %d and %.3f near by", l.Name, got, level, full)
			}
		}
	}
}

func TestFacesSuitTheirBlocks(t *testing.T) {
	s := Builtin()
	for b := range world.Block(world.LookCount()) {
		info := b.Info()
		for _, number := range s.Materials[b].Layers {
			l := &s.Layers[number]
			if info.Occludes && coverage(s, l, 0) < 1 {
				t.Errorf("%s hides its neighbours, but %s has holes", b, l.Name)
			}
			if info.Tinted == world.TintNone && l.Surface[len(l.Surface)-4] > 0 {
				t.Errorf("%s has no tint, so %s would be grey", b, l.Name)
			}
		}
	}
}

func TestFarColourIsTheMeanOfNear(t *testing.T) {
	s := Builtin()
	for _, name := range []string{"grass_block", "oak_leaves", "stone", "sand", "poppy"} {
		b := world.MustBlock(name)
		l, tint := layerOf(s, name, world.North), b.Info().Tinted.Colour(world.MildTint)
		var sum world.RGB
		var count float32
		for at := 0; at < 4*s.Size*s.Size; at += 4 {
			if l.Colour[at+3] != 0 {
				c := l.albedo(at, tint)
				sum, count = world.RGB{sum[0] + c[0], sum[1] + c[1], sum[2] + c[2]}, count+1
			}
		}
		for i, far := range s.MeanColour(b, world.North, world.MildTint) {
			if near := sum[i] / count; math.Abs(float64(far-near)) > 0.02*float64(near)+0.001 {
				t.Errorf("%s, channel %d: %.4f far away and %.4f near by", name, i, far, near)
			}
		}
	}
}

func TestNaturalAlbedosAreBelievable(t *testing.T) {
	for name, want := range map[string][2]float32{
		"snow_block": {0.75, 0.9}, "sand": {0.35, 0.6}, "stone": {0.15, 0.3}, "dirt": {0.07, 0.17},
		"grass_block": {0.1, 0.22}, "oak_leaves": {0.07, 0.17}, "spruce_leaves": {0.04, 0.12},
	} {
		c := Builtin().MeanColour(world.MustBlock(name), world.Up, world.MildTint)
		if luminance := 0.2126*c[0] + 0.7152*c[1] + 0.0722*c[2]; luminance < want[0] || luminance > want[1] {
			t.Errorf("%s reflects %.3f, want %v", name, luminance, want)
		}
	}
}

func TestGrassSlopesAreAsGreenAsFlats(t *testing.T) {
	grass := world.MustBlock("grass_block")
	top, side := Builtin().MeanColour(grass, world.Up, world.MildTint), Builtin().MeanColour(grass, world.East, world.MildTint)
	if side[1] < 1.6*side[0] || side[1] < 0.85*top[1] || side[1] > 1.1*top[1] {
		t.Errorf("the side is %v and the top %v", side, top)
	}
}

func TestFallenLogsTurnTheirBark(t *testing.T) {
	s := Builtin()
	standing, fallen := layerOf(s, "oak_log", world.North), layerOf(s, "oak_log[axis=x]", world.North)
	for y := range s.Size {
		for x := range s.Size {
			if standing.Colour[4*(y*s.Size+x)] != fallen.Colour[4*(x*s.Size+s.Size-1-y)] {
				t.Fatalf("texel %d,%d did not turn", x, y)
			}
		}
	}
}

func TestPaintingIsRepeatable(t *testing.T) {
	for i, again := range paintBuiltin().Layers {
		if first := Builtin().Layers[i]; !bytes.Equal(first.Colour, again.Colour) || !bytes.Equal(first.Surface, again.Surface) {
			t.Errorf("%s differs", first.Name)
		}
	}
}

func TestMaterialRowsAreAsDocumented(t *testing.T) {
	s, leaves, lamp := Builtin(), world.MustBlock("spruce_leaves"), world.MustBlock("blue_lamp")
	table, _ := s.Tables()
	word := func(b world.Block, i int) uint32 {
		return binary.LittleEndian.Uint32(table[int(b)*int(MaterialSizeBytes)+4*i:])
	}
	if name := s.Layers[word(leaves, 2)>>16].Name; name != "spruce_leaves" {
		t.Errorf("the north side is %s", name)
	}
	if bits := word(leaves, 3); world.TintClass(bits) != world.TintConifer || bits>>24&1 == 0 {
		t.Errorf("the bits are %#x", bits)
	}
	if light := math.Float32frombits(word(lamp, 6)); light != lamp.Info().Emission[2] {
		t.Errorf("the blue light is %v", light)
	}
}

func TestIconsShowShapeAndColour(t *testing.T) {
	area := func(name string) (pixels int) {
		icon := Builtin().Icon(world.MustBlock(name), 24)
		for at := 3; at < len(icon.Pix); at += 4 {
			pixels += int(icon.Pix[at] / 128)
		}
		return pixels
	}
	if cube, slab, torch := area("stone"), area("stone_slab"), area("torch"); cube <= slab || slab <= torch || torch == 0 || area("air") != 0 {
		t.Errorf("a cube covers %d pixels, a slab %d and a torch %d", cube, slab, torch)
	}
	// Half of a pixel counts, and a pane is fainter than that only within its frame.
	if pane, stained, fence := area("glass_pane"), area("red_stained_glass_pane"), area("oak_fence"); pane < 4*20 || stained < 24*24 || fence <= 3*area("torch") {
		t.Errorf("a pane covers %d pixels, a stained one %d and a fence %d", pane, stained, fence)
	}
	if top := Builtin().Icon(world.MustBlock("grass_block"), 24).NRGBAAt(12, 6); top.G <= top.R || top.G <= top.B {
		t.Errorf("grass is %v", top)
	}
}

func BenchmarkPaintBuiltin(b *testing.B) {
	for b.Loop() {
		paintBuiltin()
	}
}
