package ui

import (
	"image"
	"slices"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
)

// WorldDetail is what the list of worlds shows beside a save.Info.
type WorldDetail struct {
	// Thumbnail is the last view of the world, or nil.
	Thumbnail *image.NRGBA
	// Surround is empty for a world that cannot have surroundings.
	Surround surround.Kind
}

// The requests that change a world on the list.
type (
	// Rename gives a world another name.
	Rename struct {
		request
		Dir, Name string
	}
	// BackUp copies a world to a new one on the list.
	BackUp struct {
		request
		Dir string
	}
	// Surround changes what lies beyond a world's imported land.
	Surround struct {
		request
		Dir  string
		Kind surround.Kind
	}
)

var surroundKinds = []surround.Kind{surround.Natural, surround.Ocean, surround.None}

// surroundChoice draws a titled row of the kinds, and returns the one that was clicked, if any.
func (u *UI) surroundChoice(row box, chosen surround.Kind) surround.Kind {
	u.label(row.CutLeft(130), imgui.Small, mist, left, "Surroundings")
	if clicked := u.segments("surround", row, slices.Index(surroundKinds, chosen), "Natural", "Ocean", "None"); clicked >= 0 {
		return surroundKinds[clicked]
	}
	return ""
}

func (u *UI) thumbnail(b box, info save.Info) {
	if picture := u.WorldDetails[info.Dir].Thumbnail; picture != nil {
		u.g.Image(b, picture, picture.Rect)
	} else {
		u.g.Gradient(b, [4]imgui.Colour{lake.Faded(0.35), lake.Faded(0.35), moss.Faded(0.25), moss.Faded(0.25)})
	}
	u.g.Stroke(b, paper.Faded(0.15), 0, 1)
}

func (u *UI) drawEditWorld(whole box) {
	form := &u.worldForms
	info, height := form.chosen, 296.0
	if u.fresh {
		form.name = info.Name
	}
	kind := u.WorldDetails[info.Dir].Surround
	if kind != "" {
		height += rowHeight + gap
	}
	header, body := u.dialog(whole, 640, height, "Edit world")
	if u.button(header.CutRight(90), plain, "Done") {
		u.back()
	}
	top := body.CutTop(135)
	u.thumbnail(top.CutLeft(240), info)
	top.CutLeft(2 * gap)
	u.label(top.CutTop(28), imgui.Small, mist, left, describeWorld(info))
	top.CutTop(3)
	entered := u.field("name", nextRow(&top), "Name", &form.name, u.fresh)
	if name := strings.TrimSpace(form.name); name == info.Name {
		u.label(nextRow(&top), imgui.Body, mist.Faded(0.5), centre, "Rename")
	} else if u.button(nextRow(&top), primary, "Rename") || entered {
		u.ask(Rename{Dir: info.Dir, Name: name})
	}
	backUp, remove := halves(body.CutBottom(rowHeight))
	if u.button(backUp, plain, "Back up") {
		u.ask(BackUp{Dir: info.Dir})
		u.Show(Start)
	}
	if u.button(remove, plain, "Delete") {
		u.Show(DeleteWorld)
	}
	if body.CutBottom(gap + 4); kind == "" {
		return
	}
	if clicked := u.surroundChoice(body.CutBottom(38), kind); clicked != "" {
		u.ask(Surround{Dir: info.Dir, Kind: clicked})
	}
}
