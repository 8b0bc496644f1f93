package receipt

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

func TestEachFaultInAMaterialHasItsCode(t *testing.T) {
	set := textures.Builtin()
	hazy := textures.Set{Size: set.Size, MipCount: set.MipCount, Layers: slices.Clone(set.Layers), Materials: set.Materials}
	leaves := &hazy.Layers[set.Materials[world.MustBlock("oak_leaves")].Layers[world.Up]]
	leaves.Colour = bytes.Repeat([]byte{100}, len(leaves.Colour))

	for name, c := range map[string]struct {
		want  Code
		spoil func(*Layers, *Masks)
	}{
		"no textures":   {MissingMaterial, func(l *Layers, _ *Masks) { *l = Layers{} }},
		"no masks":      {MissingMaterial, func(_ *Layers, m *Masks) { *m = Masks{} }},
		"neither":       {MissingMaterial, func(l *Layers, m *Masks) { *l, *m = Layers{}, Masks{} }},
		"old textures":  {StaleGeneration, func(l *Layers, _ *Masks) { l.Generation = 1 }},
		"old masks":     {StaleGeneration, func(_ *Layers, m *Masks) { m.Generation = 1 }},
		"staged layers": {ResourceNotReady, func(l *Layers, _ *Masks) { l.Waiting = 1 }},
		"a short array": {ResourceNotReady, func(l *Layers, _ *Masks) { l.Array.Depth-- }},
		"another set":   {AlphaMaskMismatch, func(_ *Layers, m *Masks) { m.Set = &hazy }},
		"partial alpha": {AlphaMaskMismatch, func(l *Layers, m *Masks) { l.Set, m.Set = &hazy, &hazy }},
	} {
		layers := Layers{Generation: 2, Set: set, Array: rhi.TextureDesc{Width: set.Size, Depth: len(set.Layers), Mips: set.MipCount}}
		masks := Masks{Generation: 2, Set: set}
		var material Material
		if err := material.Renew(2, layers, masks); err != nil {
			t.Fatal(err)
		}
		c.spoil(&layers, &masks)
		for range 2 { // A refusal is not remembered as a pass.
			e, ok := errors.AsType[*Error](material.Renew(2, layers, masks))
			if !ok || e.Code != c.want || e.Expected == "" || e.Hint == "" || e.Got == "" {
				t.Errorf("%s: want %s with advice, got %#v", name, c.want, e)
			}
		}
	}
}
