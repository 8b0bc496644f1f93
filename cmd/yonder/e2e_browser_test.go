package main

import (
	"context"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tab is a page in a real Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// openTab starts a browser with nothing in it yet.
func openTab(t *testing.T) tab {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")) // The page must work offline.
	ctx, giveUp := context.WithTimeout(context.Background(), patience)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); quit(); giveUp() })
	page := tab{t, ctx}
	page.do(chromedp.EmulateViewport(1280, 800))
	return page
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func ask[T any](p tab, action chromedp.Action[T]) T {
	p.t.Helper()
	answer, err := chromedp.Run(p.ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return answer
}

// script gives a JavaScript expression the helpers all(selector), and text(selector): what those elements say.
func script(expression string) string {
	return `{ const all = (s) => [...document.querySelectorAll(s)], text = (s) => all(s).map((e) => e.textContent).join(" "); ` + expression + ` }`
}

func (p tab) holds(condition string) bool {
	p.t.Helper()
	return ask(p, chromedp.Evaluate[bool](script("Boolean("+condition+")")))
}

// await waits until a JavaScript condition holds.
func (p tab) await(condition string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience / 4); !p.holds(condition); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting until %s\nThe page says: %.4000s", condition, p.read(`document.body.innerText.replace(/\s+/g, " ")`))
		}
	}
}

func (p tab) read(expression string) string {
	p.t.Helper()
	return ask(p, chromedp.Evaluate[string](script("String("+expression+")")))
}

// fill replaces a field's text by typing.
func (p tab) fill(id, text string) {
	p.t.Helper()
	p.read(`all("#` + id + `")[0].select()`)
	p.do(chromedp.Focus(chromedp.CSS("#"+id)), chromedp.KeyEvent(kb.Backspace+text))
}

// press uses the keyboard on the first element that is selected.
func (p tab) press(selector, keys string) {
	p.t.Helper()
	p.await("all(`" + selector + "`).some((e) => (e.focus(), e === document.activeElement && e.tabIndex >= 0))")
	p.do(chromedp.KeyEvent(keys))
}
