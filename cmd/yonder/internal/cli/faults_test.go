package cli

import (
	"slices"
	"testing"
)

func TestEveryKindOfFaultReachesOneOwner(t *testing.T) {
	kinds := slices.Clone(plainFaults)
	for _, kind := range actorFaults {
		for _, target := range faultTargets {
			kinds = append(kinds, kind+target)
		}
	}
	for _, kind := range kinds {
		faults, err := new(Faults).with(kind + "@7")
		r := faults.OfRenderer()
		reached := len(faults.OfActors()) + len(faults.OfDisk()) + len(r.DeviceLost) + len(r.OutOfMemory) + len(r.SurfaceLost) + len(r.Recover) + len(r.Hang)
		if err != nil || reached != 1 || !slices.Equal(faults.Unfired(), []string{kind + "@7"}) {
			t.Errorf("%s is injected in %d places: %v", kind, reached, err)
		}
	}
}

func TestMalformedFaultsAreRefused(t *testing.T) {
	for _, text := range []string{"", "panic-nobody@1", "slow-@1", "panic-mesh", "panic-mesh@0", "slow-cache@-1", "slow-upload@1e3", "slow-generate@60001"} {
		if _, err := new(Faults).with(text); err == nil {
			t.Errorf("the fault %q was accepted", text)
		}
	}
}
