package ui

import (
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
)

func (u *UI) drawPause(whole box) {
	column := u.sidebar(whole, 372)
	u.label(column.CutTop(20), imgui.Small, amber, left, "PAUSED")
	u.label(column.CutTop(36), imgui.Heading, paper, left, u.WorldName)
	column.CutTop(18)
	if u.button(nextRow(&column), primary, "Resume") {
		u.Show(Playing)
	}
	row := nextRow(&column)
	if u.button(row.CutRight((row.W-2*gap)/3), plain, "Photo") {
		u.ask(OpenPhotoMode{})
	}
	row.CutRight(gap)
	first, second := halves(row)
	if u.button(first, plain, "Map") {
		u.Show(Map)
	}
	if u.button(second, plain, "Blocks") {
		u.Show(Palette)
	}
	first, second = halves(nextRow(&column))
	if u.button(first, plain, "Settings") {
		u.Show(Settings)
	}
	if joined := u.Sharing.Active && u.Sharing.Invites == nil; joined && u.button(second, plain, "Players") {
		u.Show(Players)
	} else if !joined && u.button(second, plain, "Invite friends") {
		u.Show(Invite)
	}
	first, second = halves(nextRow(&column))
	if u.button(first, plain, "Save and leave") {
		u.ask(Leave{})
	}
	if u.button(second, plain, "Save and quit") {
		u.ask(Quit{})
	}
	column.CutTop(18)
	u.drawTimeOfDay(column, &u.TimeOfDay)
}

// skyByHour colours the slider, at every second hour from midnight to midnight.
var skyByHour = [...]uint32{
	0x141c3a, 0x141c3a, 0x2a2f5e, 0xf29a5e, 0x9ccbf0, 0x78bbf5, 0x6db6f7, 0x78bbf5, 0x9ccbf0, 0xf2834e, 0x352c60, 0x141c3a, 0x141c3a,
}

func (u *UI) drawTimeOfDay(b box, timeOfDay *time.Duration) {
	title := b.CutTop(24)
	u.label(title, imgui.Body, paper, left, "Time of day")
	u.label(title, imgui.Body, amber, right, coords.FormatTime(*timeOfDay))
	row := b.CutTop(36).Inset(1, 0)
	if share, held := u.dragged("time", row); held {
		*timeOfDay = time.Duration(share * float64(coords.Day-time.Minute))
	}
	track := row.Middle(row.W, 10)
	rest := track
	for i := range len(skyByHour) - 1 {
		from, to := imgui.RGB(skyByHour[i]), imgui.RGB(skyByHour[i+1])
		u.g.Gradient(rest.CutLeft(track.W/float64(len(skyByHour)-1)), [4]imgui.Colour{from, to, to, from})
	}
	u.g.Stroke(track.Inset(-1, -1), paper.Faded(0.3), 2, 1)
	u.knob(track, float64(*timeOfDay)/float64(coords.Day))
}
