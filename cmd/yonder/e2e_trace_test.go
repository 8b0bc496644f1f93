package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

type traceSummary struct {
	Bottleneck struct{ Stage string }
	Events     int
}

// startInspected starts a command with the inspector on a free port, and returns the page's address.
func startInspected(u *user, args ...string) (*exec.Cmd, string) {
	cmd := u.command(append(args, "--inspect", ":0")...)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		u.t.Fatal(err)
	}
	lines := bufio.NewReader(stderr)
	first, _ := lines.ReadString('\n')
	address, found := strings.CutPrefix(strings.TrimSpace(first), "The inspector is at ")
	if !found || !strings.HasPrefix(address, "http://127.0.0.1:") {
		u.t.Fatalf("want the inspector on loopback, got %q", first)
	}
	go func() { _, _ = io.Copy(io.Discard, lines) }()
	return cmd, address
}

func TestInspectorNamesTheSlowedStage(t *testing.T) {
	const worldName = "<img src=x> & co"
	u := newUser(t)
	u.withInput("0 0 0 stone\n").succeed("block", "set", "--world", worldName)
	flood, address := startInspected(u, "stress", "--requests", "1000000", "--fault", "slow-mesh@2000", "--fault", "panic-generate@2",
		"--set", "threads=2", "--trace", "flood.json", "--world", worldName)
	page := openTab(t)
	page.do(chromedp.Navigate(address))

	page.await(`text("#bottleneck") === "mesh" && document.querySelector("#graph .held")?.dataset.value === "mesh"`)
	page.await(`text("#world") === "` + worldName + `" && !document.querySelector("#world img")`)
	page.await(`text("#notes").includes("panic-generate@2") && text("#messages").includes("GenerateDone") && text("#memory").includes("GPU geometry")`)

	page.fill("tail-type", "request")
	page.await(`/^(Request ?)+$/.test(text("#tail [data-action=tail-type]"))`)
	newest := page.read(`all("#tail [data-action=pick]")[0].textContent`)
	page.fill("pick", newest)
	page.await(`text("#why").startsWith("` + newest + `") && /waits for|is being|no camera/.test(text("#why"))`)

	if err := flood.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_ = flood.Wait() // An interrupted flood does not exit with 0.
	page.await(`text("#phase") === "ended"`)
	if text, err := os.ReadFile(u.path("flood.json")); err != nil || !json.Valid(text) {
		t.Fatalf("the trace is not JSON after Ctrl-C: %v", err)
	}
	if got := report[traceSummary](u, "trace", "summary", "flood.json"); got.Bottleneck.Stage != "mesh" {
		t.Errorf("the summary is %+v", got)
	}
	flights, err := os.ReadDir(u.path("data", "yonder", "flights"))
	if err != nil || len(flights) != 1 {
		t.Fatalf("the crash left the recordings %v, %v", flights, err)
	}
}

func TestTracingRefusesBadInput(t *testing.T) {
	u := newUser(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	if err := os.WriteFile(u.path("cut.json"), []byte(`{"traceEvents":[{"ph":`), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"stress --requests 1 --inspect " + taken.Addr().String(): "already in use",
		"stress --requests 1 --inspect :port":                    "not a port",
		"stress --requests 1 --inspect :0 --inspect-token short": "at least 16",
		"stress --requests 1 --trace missing/trace.json":         "no such file",
		"trace summary cut.json":                                 "cut short",
		"trace summary gone.json":                                "no such file",
	} {
		if got := u.fail(2, strings.Fields(line)...); !strings.Contains(got.Message, want) {
			t.Errorf("yonder %s says %q, want %q", line, got.Message, want)
		}
	}
}
