package main

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/yonder/yonder/render"
)

type detailFigures struct {
	CellPixels       render.CellPixels `json:"cell_pixels"`
	RenderScale      float64           `json:"render_scale"`
	DetailBlocks     int               `json:"detail_blocks"`
	ValidationErrors int               `json:"validation_errors"`
	Generated        int
	Lanes            render.Lanes
	Recovery         render.RecoveryReport
}

var levelShot = []string{"shot", "--out", "shot.png", "--size", "192x108", "--view", "level", "--preset", "low", "--set", "horizon=4096", "--set", "detail=32"}

func (u *user) shoot(args ...string) (detailFigures, []byte) {
	u.t.Helper()
	figures := report[detailFigures](u, slices.Concat(levelShot, args)...)
	if figures.ValidationErrors != 0 {
		u.t.Fatalf("got %+v", figures)
	}
	return figures, u.picture("shot.png").Pix
}

func TestRefinedShotsAreSharpAndTheSameInEveryLane(t *testing.T) {
	u := newUser(t)
	plain, _ := u.shoot()
	for memory, fits := range map[string]bool{"128MiB": true, "2MiB": false} {
		refined := []string{"--set", "cell_pixels=1", "--set", "gpu_memory=" + memory}
		figures, want := u.shoot(refined...)
		// What lies just past the horizon is drawn, and not refined.
		if p99 := figures.CellPixels.P99; p99 >= plain.CellPixels.P99 || (p99 <= 1.1) != fits || figures.DetailBlocks != 32 {
			t.Errorf("in %s: %+v, against %+v without", memory, figures, plain)
		}
		other, got := u.shoot(append(refined, "--set", "culling=gpu", "--set", "threads=5", "--frames", "12", "--without", "atomics64", "--validate", "--fault", "device-lost@9")...)
		if !bytes.Equal(got, want) || other.Lanes.Visibility != "two-pass" || other.Recovery.Recovered != 1 {
			t.Errorf("in %s the picture differs, with %+v", memory, other)
		}
	}
}

func TestAScaledShotIsTheSameAfterAHang(t *testing.T) {
	t.Parallel() // It mostly waits for the hang to be declared.
	u := newUser(t)
	_, want := u.shoot("--set", "render_scale=0.5")
	figures, got := u.shoot("--set", "render_scale=0.5", "--set", "gpu=0", "--fault", "hang@3")
	if figures.RenderScale != 0.5 || figures.Recovery.Recovered != 1 || !strings.Contains(figures.Recovery.History[0].Cause, "hung") || !bytes.Equal(got, want) {
		t.Errorf("the picture differs, or %+v", figures)
	}
}

func TestAnUnknownGPUIsRefusedWithTheKnownOnes(t *testing.T) {
	if got := newUser(t).fail(2, append(levelShot, "--backend", "null", "--set", "gpu=Voodoo")...); got.Code != "unknown-gpu" || !strings.Contains(got.Expected, "0 (null)") {
		t.Errorf("got %+v", got)
	}
}
