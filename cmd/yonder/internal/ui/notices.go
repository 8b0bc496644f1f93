package ui

import (
	"slices"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

const (
	maxNotices  = 4
	noticeWidth = 380
	fadeTime    = 400 * time.Millisecond
)

// notice is a message that shows for a while in the top right corner.
type notice struct {
	text   string
	accent imgui.Colour
	until  time.Duration
}

// Notify shows a message.
func (u *UI) Notify(text string) { u.addNotice(text, moss) }

// Warn shows a message about something that went wrong.
func (u *UI) Warn(text string) { u.addNotice(text, ember) }

// Fail shows an error and its remedy.
func (u *UI) Fail(err error) {
	report := problem.Describe(err)
	u.Warn(report.Message + "\n" + sentence(report.Hint))
}

func (u *UI) addNotice(text string, accent imgui.Colour) {
	const glance, perLetter = 2500 * time.Millisecond, 45 * time.Millisecond
	u.notices = slices.DeleteFunc(u.notices, func(n notice) bool { return n.text == text })
	u.notices = append(u.notices, notice{text, accent, u.now + glance + time.Duration(len(text))*perLetter})
	u.notices = u.notices[max(len(u.notices)-maxNotices, 0):]
}

// opacityUntil fades out what is shown until a given time.
func (u *UI) opacityUntil(until time.Duration) float64 {
	return min(max(float64(until-u.now)/float64(fadeTime), 0), 1)
}

func (u *UI) drawNotices(whole box) {
	column := whole.Inset(16, 16)
	column = column.CutRight(noticeWidth)
	if u.Warning != "" {
		u.drawNotice(&column, u.Warning, ember, 1)
	}
	u.notices = slices.DeleteFunc(u.notices, func(n notice) bool { return n.until <= u.now })
	for _, n := range u.notices {
		if u.screen != Bare {
			u.drawNotice(&column, n.text, n.accent, u.opacityUntil(n.until))
		}
	}
}

func (u *UI) drawNotice(column *box, text string, accent imgui.Colour, opacity float64) {
	const indent, padding = 26, 12
	wrap := column.W - indent - padding
	w, h := u.g.Measure(imgui.Small, text, wrap)
	row := column.CutTop(h + 2*padding)
	column.CutTop(8)
	b := row.CutRight(w + indent + padding)
	u.card(b, 0.9*opacity)
	u.g.Fill(box{X: b.X + 11, Y: b.Y + padding - 1, W: 4, H: h + 2}, accent.Faded(opacity), 2)
	u.g.Text(imgui.Small, b.X+indent, b.Y+padding, paper.Faded(opacity), text, wrap)
}
