//go:build unix

package main

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// unreadable lists the text that is small, cut off or outside the window.
const unreadable = `all("header *, main *").filter((e) => e.checkVisibility() && !e.matches("#world, #graph *:not(.line, .node), #graph") && (
	e.scrollWidth > e.clientWidth + 1 && e.clientWidth || e.getBoundingClientRect().right > innerWidth)
).concat(all("main *").filter((e) => e.textContent && parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1) < 11.9)
).map((e) => e.outerHTML.slice(0, 120))`

func (p tab) checkReadable() {
	p.t.Helper()
	for _, width := range []int64{600, 1280} {
		p.do(chromedp.EmulateViewport(width, 800))
		p.await(`Math.abs(Math.max(...all(".node").map((e) => e.getBoundingClientRect().right)) - innerWidth) < innerWidth / 3 &&
			all(".node").every((e) => e.getBoundingClientRect().right <= innerWidth)`)
		if found := p.read(unreadable); found != "" {
			p.t.Errorf("at %d px these cannot be read: %s", width, found)
		}
	}
}

func TestInspectorShowsMailboxesAndNeverStaleDataAsLive(t *testing.T) {
	page := openTab(t)
	flood, address := startInspected(newUser(t), "stress", "--requests", "100000000", "--set", "threads=2",
		"--terrain", "flat", "--fault", "slow-mesh@150", "--fault", "slow-coordinator@1", "--window", "64")
	signal := func(s os.Signal) {
		if err := flood.Process.Signal(s); err != nil {
			t.Fatal(err)
		}
	}
	page.do(chromedp.Navigate(address))

	// The burst of requests is long gone from the mailbox, and still shown.
	page.await(`/depth \d+.*peak (\d{2,})/.test(text(".node[data-value=coordinator]")) && /busy\s*\d+%/.test(text(".node[data-value=coordinator]"))`)
	page.press(".node[data-value=mesh]", kb.Enter)
	page.await(`text("#mailboxes .link") === "mesh-0 mesh-1" && all("#mailboxes .depths path").some((e) => e.getBBox().height > 0)`)
	page.await(`text("#waits").includes("workers") && document.activeElement.dataset.value === "mesh"`)

	page.fill("tail-actor", "nobody")
	page.await(`text("#tail-note").includes('No actor is called "nobody"') && !text("#tail")`)
	page.fill("tail-actor", "mesh")
	page.fill("tail-type", "Request")
	page.await(`text("#tail-note").includes("matches this filter")`)
	page.fill("tail-chunk", "1,2")
	page.await(`text("#tail-note").includes("Name a chunk as")`)
	page.fill("tail-chunk", "")
	page.fill("tail-type", "Mesh")
	page.await(`/^(Mesh ?)+$/.test(text("#tail [data-action=tail-type]"))`)

	page.press("#tail [data-action=open]", kb.Enter)
	page.await(`text("#phase") === "paused" && all(".chunks .link").length === parseInt(text("[aria-expanded=true]"))`)
	page.press(".chunks .link", kb.Enter)
	page.await(`/Request.*Load.*Generate.*Mesh/.test(text("#journey")) && /s for .*s of work/.test(text("#journey")) && document.activeElement.id === "pick"`)
	page.read(`import("./server.js").then(({ session }) => import("./panels.js").then(({ showPanels }) => showPanels(Object.assign(session.state, {
		players: [{ name: "<img src=x>", role: "owner", round_trip_ms: 20, bytes_sent: 1, bytes_received: 2048, edits: 3 }] }))))`)
	page.await(`all("#players td")[0]?.checkVisibility() && text("#players td").startsWith("<img src=x> owner 20.0 ms 1 B 2 KiB 3")`)
	page.checkReadable()

	const everything = `text("#verdict, #graph, #mailboxes, #messages, #memory, #levels, #tail")`
	paused := page.read(everything)
	page.fill("tail-type", "MeshDone")
	page.await(`/^(MeshDone ?)+$/.test(text("#tail [data-action=tail-type]"))`)
	page.fill("tail-type", "Mesh")
	page.await(everything + " === " + strconv.Quote(paused))

	page.press("#pause", kb.Enter)
	page.await(`text("#phase") === "serving" && !text("#notice") && ` + everything + " !== " + strconv.Quote(paused))
	page.fill("tail-type", "")
	page.fill("tail-actor", "questions")
	page.await(`text("#tail-note") && !text("#tail") && !/Explain|ListChunks|Story/.test(text("#type-names, #messages"))`)
	page.fill("tail-actor", "")
	page.await(`text("#tail")`)

	signal(syscall.SIGSTOP)
	page.await(`/^no answer for \d+ s$/.test(text("#phase")) && text("#notice").includes("frozen")`)
	signal(syscall.SIGCONT)
	page.await(`text("#phase") === "serving"`)

	page.press("#pause", kb.Enter)
	page.await(`text("#phase") === "paused"`)
	paused = page.read(everything)
	signal(os.Interrupt)
	_ = flood.Wait() // An interrupted flood does not exit with 0.
	page.await(`text("#phase") === "paused, ended" && text("#notice").includes("The run has ended")`)
	page.press("#pause", kb.Enter)
	page.await(`text("#phase") === "ended"`)
	if page.read(everything) != paused || !page.holds(`all("main, section").every((e) => getComputedStyle(e).opacity === "1")`) {
		t.Error("the last view did not stay whole and readable")
	}
}

func TestInspectorSaysWhyABlockIsNotOnScreen(t *testing.T) {
	page := openTab(t)
	_, address := startInspected(newUser(t), strings.Fields("bench stationary --backend null --terrain flat --preset low --duration 10m --set horizon=2048 --set detail=64 --set frame_cap=5 --pos 0,90,0")...)
	page.do(chromedp.Navigate(address))
	page.await(`text("#phase") === "settled"`)

	eventually(t, "the keyboard picks a coarse chunk", func() bool { // The map arrives apart from the phase, and may be later.
		page.press("#fit", kb.Enter)
		page.press("#map", strings.Repeat(kb.ArrowRight, 6)+kb.Enter)
		time.Sleep(time.Second)
		return page.holds(`/^L[1-9]:\S+ is on screen/.test(text("#why"))`)
	})

	page.fill("pick", "(900.5, 63, -96.2)")
	page.await(`/^The block at 900, 63, -97 is not drawn in full detail: it is too far off, .* 16-block cells that starts at 512, 0, -512 is drawn/.test(text("#why"))`)
	page.press("#why [data-action=pick]", kb.Enter)
	page.await(`text("#why").startsWith("L4:1,0,-1 is on screen")`)
	page.await(`/Plan.*Generate.*Mesh.*Batch/.test(text("#journey")) && !text("#journey").includes("Explain")`)
	page.checkReadable()

	page.fill("pick", "L99:0,0,0")
	page.await(`text("#why").startsWith("A chunk's level is")`)
	page.fill("pick", "12, 64")
	page.await(`text("#why").includes("Name a chunk as") && !text("#journey")`)
}

func TestInspectorShowsALostGPUAtOnce(t *testing.T) {
	page := openTab(t)
	args := strings.Fields("bench traversal --backend null --preset low --duration 10m --fault device-lost@5")
	for attempt := range 100 {
		args = append(args, "--fault", "recover@"+strconv.Itoa(attempt+1))
	}
	_, address := startInspected(newUser(t), args...)
	page.do(chromedp.EmulateViewport(600, 800), chromedp.Navigate(address))
	page.await(`text("#alarm").includes("The GPU is lost") && all("#alarm")[0].getBoundingClientRect().bottom < 200 && text("#bottleneck") === "device"`)
}

// Chromium carries the reader that its Performance panel uses, which owes nothing to ours.
func TestChromiumsOwnReaderLoadsATrace(t *testing.T) {
	u := newUser(t)
	u.succeed(strings.Fields("bench traversal --backend null --preset low --duration 300ms --set horizon=1024 --set detail=64 --trace run.json")...)
	text, err := os.ReadFile(u.path("run.json"))
	if err != nil {
		t.Fatal(err)
	}
	const reader = "devtools://devtools/bundled/models/trace/trace.js"
	page := openTab(t)
	page.do(chromedp.Navigate(reader))
	page.read(`import("` + reader + `").then(async ({ TraceModel }) => {
		const model = TraceModel.Model.createWithAllHandlers();
		await model.parse((` + string(text) + `).traceEvents);
		const parsed = model.parsedTrace(), threads = [...(parsed.data ?? parsed).Renderer.processes.get(1).threads.values()];
		window.outcome = JSON.stringify(Object.fromEntries(threads.map((t) => [t.name, t.entries.filter((e) => e.cat === "message" || e.cat === "frame").length])));
	}).catch((error) => { window.outcome = error.stack; })`)
	page.await("window.outcome")
	slices := decode[map[string]int](t, page.read("window.outcome"))
	ours := report[struct {
		Frames   int
		Messages []struct{ Count int }
	}](u, "trace", "summary", "run.json")
	unread := ours.Frames
	for _, m := range ours.Messages {
		unread += m.Count
	}
	for _, count := range slices {
		unread -= count
	}
	if unread != 0 || slices["frames"] != ours.Frames || slices["coordinator"] == 0 || slices["mesh-0"] == 0 {
		t.Errorf("Chromium finds the slices %v, and the summary %+v", slices, ours)
	}
}
