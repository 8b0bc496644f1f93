package main

import "testing"

func TestTerrainBenchesReportARateOnEitherPath(t *testing.T) {
	u := newUser(t)
	noise, generate := report[terrainReport](u, "bench", "noise", "--set", "simd=off"), report[terrainReport](u, "bench", "generate")
	if noise.SIMD != "off" || generate.SIMD == "" || noise.MillionPerSecond <= 0 || generate.MillionPerSecond <= 0 {
		t.Errorf("noise gave %+v, and generate %+v", noise, generate)
	}
}
