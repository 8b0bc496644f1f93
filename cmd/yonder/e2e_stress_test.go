package main

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/yonder/yonder/cmd/yonder/internal/flood"
)

func stress(u *user, requests int, args ...string) flood.Report {
	u.t.Helper()
	r := report[flood.Report](u, append([]string{"stress", "--requests", strconv.Itoa(requests)}, args...)...)
	if r.Requests != requests || r.Completed+r.Cancelled+r.Rejected+r.Failed != requests || r.MaxMailboxDepth == 0 || len(r.Violations) > 0 {
		u.t.Fatalf("stress %v: %+v", args, r)
	}
	return r
}

func TestStressPatternsWithASlowedStage(t *testing.T) {
	const requests = 300
	for _, c := range []struct {
		pattern, slowed string
		holds           func(flood.Report) bool
	}{
		{"distinct", "upload", func(r flood.Report) bool {
			return r.Meshed > requests*9/10 && r.Completed == requests && r.Quads > 100*requests
		}},
		{"duplicate", "cache", func(r flood.Report) bool {
			return r.Completed == requests && r.Shared > requests/2 && r.Meshed < requests/2
		}},
		{"cancel", "generate", func(r flood.Report) bool { return r.Cancelled > 0 && r.Completed >= requests/3 }},
		{"teleport", "mesh", func(r flood.Report) bool { return r.Cancelled > 0 && r.Completed > 0 }},
		{"edit", "mesh", func(r flood.Report) bool { return r.Edits > 0 && r.Completed == requests }},
	} {
		r := stress(newUser(t), requests, "--pattern", c.pattern, "--clients", "3", "--window", "16", "--fault", "slow-"+c.slowed+"@1")
		if !c.holds(r) || r.Latency.P50 < 1 || r.Latency.P50 > r.Latency.P99 || r.Latency.P99 > r.Latency.Max {
			t.Errorf("%s: %+v", c.pattern, r)
		}
	}
}

func TestStressSurvivesEveryPanic(t *testing.T) {
	r := stress(newUser(t), 300, "--window", "32", "--compare-direct",
		"--fault", "panic-generate@3", "--fault", "panic-mesh@2", "--fault", "panic-cache@2", "--fault", "panic-upload@4", "--fault", "device-lost@20")
	if r.Completed != 300 || r.Restarts != 4 || r.DirectPerSecond <= 0 {
		t.Errorf("%+v", r)
	}
}

func TestStressRejectsOrPacesOverload(t *testing.T) {
	u := newUser(t)
	if r := stress(u, 2000, "--no-wait", "--window", "8", "--fault", "slow-generate@50"); r.Rejected < 1000 || r.Completed < 8 {
		t.Errorf("--no-wait: %+v", r)
	}
	// The last of 21 requests is not due for 200 ms, however fast the machine.
	if r := stress(u, 21, "--clients", "1", "--rate", "100"); r.ElapsedMS < 200 {
		t.Errorf("--rate: %+v", r)
	}
	if text := u.succeed("stress", "--requests", "3", "--clients", "5"); !strings.Contains(text, "3 completed") {
		t.Errorf("the report reads:\n%s", text)
	}
}

func TestStressRefusesBadFlags(t *testing.T) {
	for _, args := range [][]string{
		{"--requests", "0"}, {"--requests", "1e6"}, {"--clients", "1000"}, {"--rate", "-1"}, {"--window", "0"}, {"--pattern", "storm"},
	} {
		if got := newUser(t).fail(2, append([]string{"stress"}, args...)...); !strings.Contains(got.Message, args[0]) {
			t.Errorf("%v: %+v", args, got)
		}
	}
}

func TestSoakStressMemoryIsFlat(t *testing.T) {
	const mostBytes = 512 << 20
	if os.Getenv("YONDER_SOAK") != "1" {
		if r := stress(newUser(t), 100_000, "--pattern", "duplicate", "--no-wait"); r.PeakMemoryBytes > mostBytes {
			t.Errorf("the flood took %d bytes", r.PeakMemoryBytes)
		}
		return
	}
	// One flood of a million outlasts the patience of user.run.
	peak := func(requests string) uint64 {
		output, err := newUser(t).command("stress", "--json", "--requests", requests).Output()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return decode[flood.Report](t, string(output)).PeakMemoryBytes
	}
	if few, many := peak("100000"), peak("1000000"); many > mostBytes || many > few*5/4 {
		t.Errorf("100,000 requests took %d bytes, and 1,000,000 took %d", few, many)
	}
}
