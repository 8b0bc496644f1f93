package ui

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/world/save"
)

const worldRowHeight = 58

func (u *UI) drawStart(whole box) {
	const fixedHeight = 290
	listHeight := min(float64(len(u.Worlds))*worldRowHeight, whole.H-fixedHeight-70, 5.5*worldRowHeight)
	column := u.sidebar(whole, fixedHeight+listHeight)
	u.drawLogo(column.CutTop(76))
	u.label(column.CutTop(28), imgui.Body, mist, left, "Every mountain you can see, you can dig into.")
	column.CutTop(26)

	play := "Play"
	if len(u.Worlds) > 0 {
		play = "Continue"
	}
	if u.button(nextRow(&column), primary, play) {
		u.playLatest()
	}
	if len(u.Worlds) > 0 {
		u.g.Scroll("worlds", column.CutTop(listHeight), float64(len(u.Worlds))*worldRowHeight, func(list box) {
			for _, info := range u.Worlds {
				u.worldRow(list.CutTop(worldRowHeight), info)
			}
		})
		column.CutTop(4)
	}
	row := nextRow(&column)
	if u.button(row.CutLeft(row.W*0.4-gap), plain, "New world") {
		u.Show(NewWorld)
	}
	row.CutLeft(gap)
	first, second := halves(row)
	if u.button(first, plain, "Join") {
		u.Show(Join)
	}
	if u.button(second, plain, "Import") {
		u.Show(Import)
	}
	first, second = halves(nextRow(&column))
	if u.button(first, plain, "Settings") {
		u.Show(Settings)
	}
	if u.button(second, plain, "Quit") {
		u.ask(Quit{})
	}
}

func (u *UI) playLatest() {
	var open Open
	if len(u.Worlds) > 0 {
		open.Dir = u.Worlds[0].Dir
	}
	u.ask(open)
}

func describeWorld(info save.Info) string {
	played := sentence(humanize.Time(info.Played))
	switch {
	case info.ID == "":
		return "It cannot be opened. Click to see why"
	case info.Imported:
		return played + "  ·  From Minecraft"
	}
	return fmt.Sprintf("%s  ·  Seed %d", played, info.Seed)
}

func (u *UI) worldRow(row box, info save.Info) {
	row.CutBottom(6)
	face := row
	edit := row.CutRight(64).Inset(8, 10)
	item := u.g.Item(info.Dir, row)
	if item.Clicked {
		u.ask(Open{Dir: info.Dir})
	}
	u.g.Fill(face, slate.Faded(0.7), corner)
	if item.Hovered {
		u.g.Fill(face, paper.Faded(0.08), corner)
		u.g.Stroke(face, amber, corner, 1)
	}
	u.thumbnail(row.CutLeft(77).Middle(71, 40).Moved(3, 0), info)
	text := row.Inset(10, 6)
	text.W += 14
	u.label(text.CutTop(22), imgui.Body, paper, left, info.Name)
	u.label(text, imgui.Small, mist, left, describeWorld(info))
	if u.namedButton("edit "+info.Dir, edit, quiet, "Edit") {
		u.worldForms.chosen = info
		u.Show(EditWorld)
	}
}
