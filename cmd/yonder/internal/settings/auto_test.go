package settings

import (
	"image"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yonder/yonder/rhi"
)

func TestAutoGoesByKindMemoryAndSize(t *testing.T) {
	hd, uhd, huge := image.Pt(1920, 1080), image.Pt(3840, 2160), image.Pt(7680, 4320)
	for _, c := range []struct {
		kind        rhi.AdapterKind
		mebibytes   int64
		size        image.Point
		watched     bool
		preset      string
		scale       float64
		reasonHolds string
	}{
		{rhi.AdapterDiscrete, 8000, uhd, true, High, 1, "discrete GPU with 7.8 GiB"},
		{rhi.AdapterDiscrete, 4000, uhd, true, High, 0.7, "for speed at 3840×2160"},
		{rhi.AdapterDiscrete, 4000, huge, false, High, 0.9, "for memory"},
		{rhi.AdapterDiscrete, 2000, hd, true, Medium, 1, "not too large"},
		{rhi.AdapterDiscrete, 1000, hd, true, Medium, 1, "1000 MiB"},
		{rhi.AdapterDiscrete, 1000, uhd, true, Low, 0.5, "too little for medium at 3840×2160"},
		{rhi.AdapterIntegrated, 8000, uhd, true, Medium, 0.5, "integrated"},
		{rhi.AdapterIntegrated, 512, hd, true, Low, 1, "too little for medium"},
		{rhi.AdapterSoftware, 2048, hd, true, Low, 0.7, "software"},
		{rhi.AdapterSoftware, 2048, huge, false, Low, 1, "software"},
	} {
		adapter := rhi.Adapter{Kind: c.kind, MemoryBytes: c.mebibytes * miB}
		preset, why := PresetFor(adapter, c.size)
		scale, whyScale := Defaults(preset).ScaleFor(adapter, c.size, c.watched)
		if preset != c.preset || scale != c.scale || !strings.Contains(why+whyScale, c.reasonHolds) {
			t.Errorf("%+v gave %s (%s) at %v (%s)", c, preset, why, scale, whyScale)
		}
	}
}

func TestNumbersWithAWordForZeroAreCheckedAndSaved(t *testing.T) {
	for pair, valid := range map[string]bool{
		"render_scale=Auto": true, "render_scale=0.5": true, "render_scale=0": false, "render_scale=1.5": false, "render_scale=50%": false,
		"cell_pixels=0": true, "cell_pixels=0.0": true, "cell_pixels=1.5": true, "cell_pixels=0.1": false, "cell_pixels=-1": false,
	} {
		if err := (Choices{}).Override(pair); (err == nil) != valid {
			t.Errorf("%s gave %v", pair, err)
		}
	}
	path, before := filepath.Join(t.TempDir(), "settings.toml"), Defaults(High)
	for _, scale := range []float64{0.5, 0} {
		after := before
		after.RenderScale, after.CellPixels, after.GPU = scale, 4*scale, "Intel"
		if err := Save(path, before, after); err != nil {
			t.Fatal(err)
		}
		if choices, err := Load(path); err != nil || choices.Resolve(High) != after {
			t.Errorf("scale %v came back as %v, %v", scale, choices, err)
		}
		before = after
	}
}
