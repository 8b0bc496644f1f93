package render

import (
	"image"
	"testing"

	"github.com/yonder/yonder/rhi"
)

func TestFitPictureShrinksOnlyWhatTheDeviceRefuses(t *testing.T) {
	adapter := rhi.Adapter{Limits: rhi.Limits{TextureSize: 16384, StorageRangeBytes: 128 << 20}}
	for _, size := range []image.Point{{}, {1, 1}, {3840, 2160}, {5120, 2880}, {11520, 2160}, {20000, 1}} {
		fitted := FitPicture(size, adapter)
		if err := checkPicture(fitted.X, fitted.Y, adapter); err != nil {
			t.Errorf("%v: %v", size, err)
		}
		if refused := checkPicture(size.X, size.Y, adapter) != nil; refused == (fitted == size) {
			t.Errorf("%v became %v", size, fitted)
		}
	}
	if got, want := FitPicture(image.Pt(16384, 1000), adapter), image.Pt(8192, 500); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
