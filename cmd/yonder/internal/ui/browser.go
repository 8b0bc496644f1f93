package ui

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
)

var archiveEndings = []string{".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.zst"}

// browser is the file browser, which takes the place of the screen that opened it.
type browser struct {
	title string
	// endings are those of the files to list, in lower case. With folders set, a folder may be chosen too.
	endings []string
	folders bool
	chosen  func(path string)

	dir, typed string
	shortcuts  []entry
	// A slow disk must not stop the frames, so listings arrive from another goroutine.
	pending chan listing
	listing
}

type listing struct {
	entries []entry
	err     error
	// file is set if the path was no folder.
	file bool
}

type entry struct {
	name, path string
	folder     bool
}

// browse opens the file browser at a path, or as near to it as exists.
func (u *UI) browse(b browser, start string) {
	home := settings.ExpandHome("~/")
	b.shortcuts = []entry{{name: "Home", path: home}}
	places := []entry{{name: "Downloads", path: filepath.Join(home, "Downloads")}, {name: "Desktop", path: filepath.Join(home, "Desktop")}}
	if len(u.MinecraftSaves) > 0 {
		places = append(places, entry{name: "Minecraft", path: filepath.Dir(filepath.Dir(u.MinecraftSaves[0]))})
	}
	for drive := 'C'; drive <= 'Z' && runtime.GOOS == "windows"; drive++ {
		places = append(places, entry{name: string(drive) + ":", path: string(drive) + `:\`})
	}
	b.shortcuts = append(b.shortcuts, slices.DeleteFunc(places, func(e entry) bool { return !isFolder(e.path) })...)
	for start = typedPath(cmp.Or(start, home)); !isFolder(start) && start != filepath.Dir(start); {
		start = filepath.Dir(start)
	}
	u.browser = &b
	b.enter(start)
}

func typedPath(text string) string {
	path, _ := filepath.Abs(settings.ExpandHome(strings.Trim(strings.TrimSpace(text), `"'`))) // A listing says what is wrong with it.
	return path
}

func isFolder(path string) bool {
	stat, err := os.Stat(path)
	return err == nil && stat.IsDir()
}

func (b *browser) enter(dir string) {
	pending, endings := make(chan listing, 1), b.endings
	b.dir, b.typed, b.listing, b.pending = dir, dir, listing{}, pending
	go func() { pending <- list(dir, endings) }()
}

// list puts folders first, and what is hidden last.
func list(dir string, endings []string) (l listing) {
	if stat, err := os.Stat(dir); err == nil && !stat.IsDir() {
		return listing{file: true}
	}
	found, err := os.ReadDir(dir)
	for _, f := range found {
		e := entry{name: strings.ToValidUTF8(f.Name(), "?"), path: filepath.Join(dir, f.Name())}
		e.folder = f.IsDir() || !f.Type().IsRegular() && isFolder(e.path)
		if e.folder || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(e.name), ending) }) {
			l.entries = append(l.entries, e)
		}
	}
	slices.SortFunc(l.entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(strings.ToLower(a.name), strings.ToLower(b.name)))
	})
	l.err = cmp.Or(errors.Unwrap(err), err)
	return l
}

func (e entry) rank() int {
	switch {
	case e.name[0] == '.':
		return 2
	case e.folder:
		return 0
	}
	return 1
}

func (u *UI) choose(path string) {
	u.browser.chosen(path)
	u.browser = nil
}

func (u *UI) drawBrowser(whole box) {
	b := u.browser
	select {
	case b.listing = <-b.pending:
		b.pending = nil
	default:
	}
	_, body := u.dialog(whole, 760, 520, b.title)
	top, next := nextRow(&body), ""
	if u.button(top.CutLeft(64), plain, "Up") {
		next = filepath.Dir(b.dir)
	}
	top.CutLeft(gap)
	// A field being typed in keeps its own text, so each folder has a field of its own.
	if u.field("path"+b.dir, top, "", &b.typed, false) {
		next = typedPath(b.typed)
	}
	cancel, confirm := halves(body.CutBottom(rowHeight))
	body.CutBottom(gap)
	cancelled, picked := u.button(cancel, plain, "Cancel"), entry{}
	if b.file || b.folders && b.err == nil && u.button(confirm, primary, "Choose this folder") {
		picked.path = b.dir
	}
	side := body.CutLeft(130)
	body.CutLeft(gap)
	for _, place := range b.shortcuts {
		if side.H >= entryHeight && u.button(side.CutTop(entryHeight).Inset(0, 2), quiet, place.name) {
			next = place.path
		}
	}
	switch picked = cmp.Or(picked, u.drawEntries(body)); {
	case cancelled:
		u.browser = nil
	case picked.folder:
		b.enter(picked.path)
	case picked.path != "":
		u.choose(picked.path)
	case next != "":
		b.enter(next)
	}
}

const entryHeight = 34

// drawEntries returns the one that was clicked, if any.
func (u *UI) drawEntries(frame box) (clicked entry) {
	b := u.browser
	u.g.Fill(frame, slate.Faded(0.6), corner)
	switch {
	case b.err != nil:
		u.label(frame, imgui.Body, ember, centre, sentence(b.err.Error()))
	case b.pending == nil && len(b.entries) == 0:
		u.label(frame, imgui.Body, mist, centre, "There is nothing to open here")
	}
	frame = frame.Inset(4, 4)
	u.g.Scroll("entries"+b.dir, frame, float64(len(b.entries))*entryHeight, func(rest box) {
		for _, e := range b.entries {
			if row := rest.CutTop(entryHeight); row.Y+row.H > frame.Y && row.Y < frame.Y+frame.H && u.drawEntry(row, e) {
				clicked = e
			}
		}
	})
	return clicked
}

func (u *UI) drawEntry(row box, e entry) (clicked bool) {
	item, opacity := u.g.Item(e.path, row), 1.0
	if item.Hovered {
		u.g.Fill(row, paper.Faded(0.1), corner)
	}
	if e.name[0] == '.' {
		opacity = 0.55
	}
	if icon := row.CutLeft(38); e.folder {
		u.g.Fill(icon.Middle(8, 6).Moved(-5, -5), amber.Faded(opacity), 2)
		u.g.Fill(icon.Middle(18, 12).Moved(0, 1), amber.Faded(opacity), 2)
	} else {
		u.g.Fill(icon.Middle(12, 16), lake.Faded(opacity), 2)
	}
	u.label(row, imgui.Body, paper.Faded(opacity), left, e.name)
	return item.Clicked
}

// browseButton draws a button at the right of a path's row, takes its room, and reports a click.
func (u *UI) browseButton(id string, row *box) bool {
	button := row.CutRight(92)
	row.CutRight(6)
	return u.namedButton("browse "+id, button, plain, "Browse")
}
