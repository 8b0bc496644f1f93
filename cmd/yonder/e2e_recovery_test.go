package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
)

type recoveryFigures struct {
	ValidationErrors int `json:"validation_errors"`
	DeviceIdleWaits  int `json:"device_idle_waits"`
	QuadsDrawn       int `json:"quads_drawn"`
	Recovery         render.RecoveryReport
}

func faultyShot(faults ...string) []string {
	args := []string{"shot", "--out", "shot.png", "--size", "160x90", "--preset", "low", "--set", "horizon=2048", "--set", "detail=32"}
	for _, fault := range faults {
		args = append(args, "--fault", fault)
	}
	return args
}

func TestAShotIsTheSameAfterLossesSoak(t *testing.T) {
	losses, extra := 3, []string{"--validate"}
	if os.Getenv("YONDER_SOAK") == "1" {
		losses, extra = 20, append(extra, "--preset", "high")
	}
	faults := []string{"recover@2", "out-of-memory@3", "surface-lost@1"}
	for n := range losses {
		faults = append(faults, fmt.Sprintf("device-lost@%d", 2+4*n*n)) // The first few fall among the uploads.
	}
	u := newUser(t)
	take := func(faults ...string) (recoveryFigures, []byte) {
		figures := report[recoveryFigures](u, slices.Concat(faultyShot(faults...), extra)...)
		picture, err := os.ReadFile(u.path("shot.png"))
		if err != nil || figures.ValidationErrors != 0 || figures.DeviceIdleWaits != 0 || figures.QuadsDrawn == 0 {
			t.Fatalf("%v, with %+v", err, figures)
		}
		return figures, picture
	}
	_, want := take()
	figures, got := take(faults...)
	if r := figures.Recovery; r.Losses != losses || r.Recovered != losses || r.Generation != uint64(losses+1) || len(r.Failures) != 1 {
		t.Errorf("the report is %+v", r)
	}
	if !bytes.Equal(got, want) {
		t.Error("the picture after the losses differs")
	}
}

func TestAGPUThatDoesNotComeBackEndsWithAMessage(t *testing.T) {
	series := func(kind string, count int) (faults []string) {
		for n := range count {
			faults = append(faults, fmt.Sprintf("%s@%d", kind, n+1))
		}
		return faults
	}
	for want, faults := range map[render.RecoveryCode][]string{
		render.CodeRecoverExhausted: append(series("recover", 6), "device-lost@2"),
		render.CodeDeviceUnstable:   series("device-lost", 11),
	} {
		t.Run(string(want), func(t *testing.T) {
			t.Parallel() // The first mostly waits out its back-off.
			got := newUser(t).fail(1, append(faultyShot(faults...), "--backend", "null")...)
			if detail := decode[render.RecoveryDetail](t, string(got.Detail)); got.Code != string(want) || detail.Guidance != render.GuidanceRebuildRenderer {
				t.Errorf("got %s with %s", got.Code, got.Detail)
			}
		})
	}
}

func TestEachMissingFeatureIsNamedOrDoneWithout(t *testing.T) {
	u := newUser(t)
	for _, name := range rhi.RequiredFeatures.Names() {
		if got := u.fail(1, append(faultyShot(), "--without", name)...); got.Code != string(rhi.CodeUnsupported) || !strings.Contains(got.Expected, name) {
			t.Errorf("without %s: %+v", name, got)
		}
	}
	args := append(faultyShot(), "--validate", "--preset", "high", "--set", "culling=gpu")
	for _, name := range (rhi.AllFeatures &^ rhi.RequiredFeatures).Names() {
		args = append(args, "--without", name)
	}
	if figures := report[recoveryFigures](u, args...); figures.QuadsDrawn == 0 || figures.ValidationErrors != 0 {
		t.Errorf("with no optional feature: %+v", figures)
	}
}
