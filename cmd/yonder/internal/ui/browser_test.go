package ui

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
)

// click presses the mouse at a point of the smallest window, where a point is a pixel.
func (u *UI) click(x, y float64) {
	u.Draw(image.Pt(leastWidth, leastHeight), 1, 0)
	for _, e := range []input.Event{{Kind: input.Point, X: x, Y: y}, {Kind: input.Press, Key: input.MouseLeft}, {Kind: input.Release, Key: input.MouseLeft}} {
		u.Handle(e)
		u.catchUp()
	}
}

func (u *UI) listed() (names []string) {
	for u.browser.pending != nil {
		u.Draw(image.Pt(leastWidth, leastHeight), 1, 0)
	}
	for _, e := range u.browser.entries {
		names = append(names, e.name)
	}
	return names
}

func TestBrowsingToAWorld(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{".minecraft/a", "maps/Castle.ZIP", "maps/notes.txt", "Zoo/a", "b.tar.gz"} {
		if path := filepath.Join(home, name); os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, nil, 0o644) != nil {
			t.Fatal("cannot write " + path)
		}
	}
	u := newTestUI(t)
	u.Show(Import)
	u.browseForSource()
	if got := u.listed(); !slices.Equal(got, []string{"maps", "Zoo", "b.tar.gz", ".minecraft"}) {
		t.Fatalf("home lists %q", got)
	}
	const firstX, firstY = 400, 155
	u.click(firstX, firstY)
	if got := u.listed(); !slices.Equal(got, []string{"Castle.ZIP"}) {
		t.Fatalf("maps lists %q", got)
	}
	if u.click(firstX, firstY); u.browser != nil || u.worldForms.source != filepath.Join(home, "maps/Castle.ZIP") {
		t.Fatalf("the source is %q", u.worldForms.source)
	}
	u.browseForSource()
	if u.listed(); u.browser.dir != filepath.Join(home, "maps") {
		t.Errorf("it opens again at %s", u.browser.dir)
	}
	if u.Handle(input.Event{Kind: input.Press, Key: input.Escape}); u.browser != nil || u.Screen() != Import {
		t.Errorf("Escape leads to %v", u.Screen())
	}
}
