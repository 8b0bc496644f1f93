package ui

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
)

// worldForms holds what has been entered on the screens that make, delete and import worlds.
type worldForms struct {
	name, seed string
	terrain    int
	chosen     save.Info // The world being edited or deleted.
	surround   surround.Kind
	source     string
	dropped    string // The last path dropped on the window.
	dimension  int
}

// footer draws a dialog's two buttons, and reports a click on the one that acts.
func (u *UI) footer(body *box, l look, action string) bool {
	cancel, confirm := halves(body.CutBottom(rowHeight))
	body.CutBottom(gap)
	if u.button(cancel, plain, "Cancel") {
		u.back()
	}
	return u.button(confirm, l, action)
}

func (u *UI) fieldTitle(body *box, title string) {
	u.label(body.CutTop(24), imgui.Small, mist, left, title)
}

func (u *UI) drawNewWorld(whole box) {
	const usualName = "New world"
	form := &u.worldForms
	if u.fresh {
		form.name, form.seed, form.terrain = "", "", 0
	}
	_, body := u.dialog(whole, 460, 376, "New world")
	u.fieldTitle(&body, "Name")
	entered := u.field("name", nextRow(&body), usualName, &form.name, u.fresh)
	u.fieldTitle(&body, "Terrain")
	if clicked := u.segments("terrain", nextRow(&body), form.terrain, "Natural", "Flat", "Void"); clicked >= 0 {
		form.terrain = clicked
	}
	terrain := [...]string{"natural", "flat", "void"}[form.terrain]
	if terrain == "natural" { // The others have no seed.
		u.fieldTitle(&body, "Seed")
		entered = u.field("seed", nextRow(&body), "A number, a word, or empty for a surprise", &form.seed, false) || entered
	}
	if u.footer(&body, primary, "Create") || entered {
		u.ask(Create{Name: cmp.Or(strings.TrimSpace(form.name), usualName), Seed: seedFor(form.seed), Terrain: terrain})
	}
}

// seedFor reads a number as it is, and makes one from any other text.
func seedFor(text string) int64 {
	if text = strings.TrimSpace(text); text == "" {
		return int64(rand.Int32())
	}
	if seed, err := strconv.ParseInt(text, 10, 64); err == nil {
		return seed
	}
	hash := fnv.New32a()
	hash.Write([]byte(text))
	return int64(hash.Sum32())
}

func (u *UI) drawDeleteWorld(whole box) {
	doomed := u.worldForms.chosen
	_, body := u.dialog(whole, 460, 214, "Delete this world?")
	u.label(body.CutTop(26), imgui.Body, amber, left, doomed.Name)
	u.paragraph(&body, mist, "Everything built in it will be gone for good.")
	if u.footer(&body, danger, "Delete") {
		u.ask(Delete{Dir: doomed.Dir})
		u.Show(Start)
	}
}

func (u *UI) drawImport(whole box) {
	if u.Importing != nil {
		u.drawImportProgress(whole, u.Importing)
		return
	}
	const saveHeight = 34
	form := &u.worldForms
	if u.fresh {
		form.surround = ""
	}
	savesHeight := float64(len(u.MinecraftSaves)) * saveHeight
	_, body := u.dialog(whole, 580, 340+min(savesHeight, 4.5*saveHeight), "Import a Minecraft world")
	u.paragraph(&body, mist, "Give the path of a Java Edition save folder, region file or archive, or drop one on this window. The original is only read.")
	body.CutTop(14)
	row := nextRow(&body)
	if u.browseButton("source", &row) {
		u.browseForSource()
	}
	// A field being typed in keeps its own text, so a drop replaces the field.
	entered := u.field("source"+form.dropped, row, "~/.minecraft/saves/My world", &form.source, u.fresh)
	if (u.footer(&body, primary, "Import") || entered) && strings.TrimSpace(form.source) != "" {
		u.ask(StartImport{Source: form.source, Dimension: [...]string{"", "nether", "end"}[form.dimension], Surround: form.surround})
	}
	if row := body.CutBottom(38); form.dimension == 0 {
		form.surround = cmp.Or(u.surroundChoice(row, cmp.Or(form.surround, surround.Natural)), form.surround)
	} else {
		form.surround = ""
		u.label(row, imgui.Small, mist, left, "Only the overworld has surroundings.")
	}
	body.CutBottom(gap)
	if clicked := u.segments("dimension", body.CutBottom(38), form.dimension, "Overworld", "Nether", "End"); clicked >= 0 {
		form.dimension = clicked
	}
	body.CutBottom(gap)
	if len(u.MinecraftSaves) == 0 {
		return
	}
	u.g.Scroll("saves", body, savesHeight, func(list box) {
		for _, path := range u.MinecraftSaves {
			if u.namedButton(path, list.CutTop(saveHeight).Inset(0, 2), plain, filepath.Base(path)) {
				form.source = path
			}
		}
	})
}

func (u *UI) browseForSource() {
	form := &u.worldForms
	u.browse(browser{title: "Choose a Minecraft world", endings: append([]string{".mca", "level.dat"}, archiveEndings...), folders: true,
		chosen: func(path string) { form.source, form.dropped = path, path }}, form.source)
}

func (u *UI) drawImportProgress(whole box, p *ImportProgress) {
	_, body := u.dialog(whole, 520, 218, "Importing")
	bar := body.CutTop(12)
	u.g.Fill(bar, paper.Faded(0.14), 6)
	u.g.Fill(bar.CutLeft(max(bar.W*p.Share, bar.H)), amber, 6)
	status := body.CutTop(44)
	u.label(status, imgui.Small, mist, left, humanize.Comma(int64(p.Chunks))+" chunks")
	if p.Remaining >= time.Second {
		u.label(status, imgui.Small, mist, right, fmt.Sprintf("About %v to go", p.Remaining.Round(time.Second)))
	}
	if u.button(body.CutBottom(rowHeight), plain, "Stop, and keep what is done") {
		u.back()
	}
}
