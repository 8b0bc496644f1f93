package main

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yonder/yonder/cmd/yonder/internal/flood"
	"github.com/yonder/yonder/world"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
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

func TestStressReachesEveryLevelTheDiskAndSeveralViewers(t *testing.T) {
	u := newUser(t)
	u.env = []string{"TMPDIR=" + t.TempDir()}
	if r := stress(u, 32*(world.MaxLevel+1), "--pattern", "levels", "--clients", "1"); slices.Contains(r.Levels, 0) || r.Quads == 0 {
		t.Errorf("levels: %+v", r)
	}
	r := stress(u, 300, "--pattern", "durable", "--terrain", "flat", "--fault", "disk-full@1", "--fault", "slow-writer@20", "--fault", "panic-editor@9")
	if left, _ := os.ReadDir(strings.TrimPrefix(u.env[0], "TMPDIR=")); r.Edits != 300 || r.EditLatency.P50 < 20 || r.Restarts != 1 || len(r.UnfiredFaults)+len(left) > 0 {
		t.Errorf("durable left %v: %+v", left, r)
	}
	r = stress(u, 600, "--pattern", "viewers", "--terrain", "flat", "--clients", "3")
	if third := slices.IndexFunc(r.Mailboxes, func(m flood.Mailbox) bool { return m.Name == "render@3" && m.Handled > 0 }); r.Viewers != 3 || r.Edits != 75 || third < 0 {
		t.Errorf("viewers: %+v", r)
	}
}

func TestStressTakesAnImportedWorldAndLeavesItAsItWas(t *testing.T) {
	u := newUser(t)
	mc.Square(0, 1, mc.Hills).Write(t, u.path("mc", "region"))
	u.succeed("import", "mc", "--world", "imported")
	before := u.succeed("world", "info", "--world", "imported", "--json")
	for _, pattern := range []string{"distinct", "durable"} {
		if r := stress(u, 100, "--world", "imported", "--pattern", pattern); r.Completed != 100 || r.Quads == 0 {
			t.Errorf("%s: %+v", pattern, r)
		}
	}
	if after := u.succeed("world", "info", "--world", "imported", "--json"); after != before {
		t.Errorf("the world was %s, and is %s", before, after)
	}
}

func TestStressFailsOnALeakedCreditAndNamesAFaultThatNeverFired(t *testing.T) {
	got := newUser(t).run(strings.Fields("stress --json --requests 200 --terrain flat --fault leak-credit@1 --fault panic-writer@1")...)
	r := decode[flood.Report](t, got.stdout)
	if got.status != 1 || len(r.Violations) != 1 || !strings.Contains(r.Violations[0], "uploads were 1 short") || !slices.Equal(r.UnfiredFaults, []string{"panic-writer@1"}) {
		t.Errorf("with status %d: %+v", got.status, r)
	}
	got = newUser(t).run(strings.Fields("shot --backend null --terrain void --out a.png --size 64x36 --fault slow-streamer@1 --fault out-of-memory@999999 --fault disk-full@1")...)
	if said := got.stderr; got.status != 0 || strings.Contains(said, "streamer") || !strings.Contains(said, "out-of-memory@999999 never fired") || !strings.Contains(said, "disk-full@1 never") {
		t.Errorf("with status %d it says %q", got.status, said)
	}
}
