package main

import (
	"bytes"
	"os"
	"testing"
)

func TestBenchMeshReportsItsFacesAndRates(t *testing.T) {
	got := report[meshReport](newUser(t), "bench", "mesh", "--set", "simd=off")
	if got.Faces != 306_279 || got.Quads > 200_000 || got.SIMD != "off" || got.MillionPerSecond <= 0 || got.MillionPerSecondWithAO <= 0 {
		t.Errorf("got %+v", got)
	}
}

func TestGPUMesherDrawsTheSamePicture(t *testing.T) {
	type shotReport struct {
		Meshed           int
		MeshedOnGPU      int `json:"meshed_on_gpu"`
		ValidationErrors int `json:"validation_errors"`
		Recovery         struct{ Recovered int }
		Upload           struct {
			MaxFrameBytes int `json:"max_frame_bytes"`
		}
	}
	u := newUser(t)
	shoot := func(args ...string) (shotReport, []byte) {
		common := []string{"shot", "--out", u.path("shot.png"), "--size", "160x90", "--preset", "low", "--set", "detail=32", "--set", "horizon=1024"}
		got := report[shotReport](u, append(common, args...)...)
		picture, err := os.ReadFile(u.path("shot.png"))
		if err != nil {
			t.Fatal(err)
		}
		return got, picture
	}
	onCPU, want := shoot()
	onGPU, got := shoot("--set", "mesher=gpu", "--set", "upload_budget=16KiB", "--fault", "device-lost@20", "--validate")
	if onCPU.MeshedOnGPU != 0 || onGPU.MeshedOnGPU < onGPU.Meshed/2 || onGPU.Recovery.Recovered != 1 ||
		onGPU.ValidationErrors != 0 || onGPU.Upload.MaxFrameBytes > 16<<10 {
		t.Errorf("mesher=cpu reports %+v, and mesher=gpu %+v", onCPU, onGPU)
	}
	if !bytes.Equal(got, want) {
		t.Error("the pictures differ")
	}
}
