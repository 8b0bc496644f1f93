package ui

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
)

// The requests of the photo mode.
type (
	// OpenPhotoMode starts it from the player's view.
	OpenPhotoMode struct{ request }
	// TakePicture renders the camera's picture.
	TakePicture struct{ request }
	// SavePath writes the camera path, and with Render makes its film too.
	SavePath struct {
		request
		Render bool
	}
)

// photoPanel is the state of the photo mode's panel.
type photoPanel struct {
	hidden bool
	tab    int
}

const photoRowHeight = 34

var longSides = []int{0, 3840, 7680, photo.MaxSide}

// TogglePhotoPanel hides the photo mode's panel, or shows it again.
func (u *UI) TogglePhotoPanel() { u.photoPanel.hidden = !u.photoPanel.hidden }

func (u *UI) drawPhoto(whole box) {
	if u.fresh {
		u.photoPanel.hidden = false
	}
	if u.photoPanel.hidden {
		return
	}
	rest := whole.Inset(12, 12)
	panel := rest.CutLeft(284)
	panel.H = leastHeight - 24
	u.drawPhotoHint(rest.CutBottom(36))

	u.card(panel, 0.86)
	panel = panel.Inset(14, 12)
	tabs := photoRow(&panel)
	if u.button(tabs.CutRight(64), quiet, "Done") {
		u.Show(Playing)
	}
	tabs.CutRight(6)
	if clicked := u.segments("tab", tabs, u.photoPanel.tab, "Picture", "Film"); clicked >= 0 {
		u.photoPanel.tab = clicked
	}
	last := panel.CutBottom(photoRowHeight + 4)
	panel.CutBottom(8)
	if u.photoPanel.tab == 0 {
		u.drawLens(panel)
		u.drawRenderButton(last, "Take the picture", true, TakePicture{})
	} else {
		u.drawKeyframes(panel)
		u.drawRenderButton(last, "Render the film", len(u.Photo.Path) > 1, SavePath{Render: true})
	}
}

func photoRow(column *box) box {
	row := column.CutTop(photoRowHeight)
	column.CutTop(6)
	return row
}

func (u *UI) drawPhotoHint(b box) {
	b = b.Middle(580, b.H)
	u.card(b, 0.62)
	b = b.Inset(12, 0)
	hint := func(text string, keys ...input.Key) {
		for _, key := range keys {
			u.keyCap(&b, u.KeyLabel(key))
		}
		width, _ := u.g.Measure(imgui.Small, text, 0)
		u.label(b.CutLeft(width+16).Moved(2, 0), imgui.Small, paper, left, text)
	}
	keys := &u.Settings.Keys
	hint("fly", keys[input.Forward], keys[input.StrafeLeft], keys[input.Back], keys[input.StrafeRight])
	hint("hold to look", input.MouseLeft+1)
	hint(fmt.Sprintf("%.4g m/s", u.Photo.Speed), keys[input.Slower], keys[input.Faster])
	hint("hide this", keys[input.HideInterface])
}

// photoSlider draws a slider under its name and value.
func (u *UI) photoSlider(column *box, name, shown string, value *float64, least, most, step float64) (changed bool) {
	title := column.CutTop(20)
	u.label(title, imgui.Small, paper, left, name)
	u.label(title, imgui.Small, amber, right, shown)
	return u.slider(name, column.CutTop(24), value, least, most, step)
}

func (u *UI) drawLens(b box) {
	m, effects := u.Photo, &u.Settings.Effects
	c := &m.Camera
	percent := func(format string, value float64, possible bool, needs string) string {
		if !possible {
			return "needs " + needs + " in Settings"
		}
		return fmt.Sprintf(format, 100*value)
	}
	u.drawTimeOfDay(b.CutTop(62), &c.TimeOfDay)
	u.photoSlider(&b, "Field of view", fmt.Sprintf("%.0f°", c.FieldOfViewDegrees), &c.FieldOfViewDegrees, 5, 120, 1)
	u.photoSlider(&b, "Exposure", fmt.Sprintf("%+.2f stops", c.ExposureStops), &c.ExposureStops, photo.Exposure.Least, photo.Exposure.Most, 0.25)
	u.photoSlider(&b, "Blur", percent("%.0f%%", c.Blur, effects.HDR, "HDR"), &c.Blur, 0, 1, 0.05)
	if doublings := math.Log2(c.FocusBlocks); u.photoSlider(&b, "Focus", fmt.Sprintf("%.1f m", c.FocusBlocks), &doublings, -1, 11, 0.125) {
		c.FocusBlocks = math.Exp2(doublings)
	}
	u.photoSlider(&b, "Cloud", percent("%+.0f%%", c.Cloud, effects.Clouds > 0, "clouds"), &c.Cloud, -1, 1, 0.0625)
	u.photoSlider(&b, "Haze", percent("%+.0f%%", c.Haze, effects.Haze, "haze"), &c.Haze, -1, 1, 0.0625)

	b.CutTop(6)
	if clicked := u.segments("size", photoRow(&b), slices.Index(longSides, m.LongSide), "Same", "4K", "8K", "16K"); clicked >= 0 {
		m.LongSide = longSides[clicked]
	}
	size := m.Picture(u.size).Size
	u.label(b, imgui.Small, mist, left, fmt.Sprintf("%d × %d", size.X, size.Y))
	panorama := b.CutRight(84)
	u.label(panorama, imgui.Small, paper, left, "360°")
	u.toggle("panorama", panorama, &m.Panorama)
}

func (u *UI) drawKeyframes(b box) {
	m := u.Photo
	if u.button(photoRow(&b), plain, "Add a keyframe here") && m.CanAdd() {
		m.Add()
	}
	if len(m.Path) == 0 {
		b.CutTop(8)
		u.paragraph(&b, mist, "Fly to where the film starts, and add a keyframe. Then fly on and add more. "+
			"Each keeps the time of day and all else under Picture.\n\nTo go on with a saved path, drop its file on this window.")
		return
	}
	u.drawKeyframeEditor(b.CutBottom(44 + 2*photoRowHeight + 14))
	const rowHeight = 30
	u.g.Scroll("keyframes", b, float64(len(m.Path))*rowHeight, func(list box) {
		for i, keyframe := range m.Path {
			row, l := list.CutTop(rowHeight).Inset(0, 1), quiet
			if i == m.Chosen {
				l = plain
			}
			if u.namedButton(fmt.Sprint("keyframe ", i), row, l, "") {
				m.Choose(i)
			}
			u.label(row.Inset(10, 0), imgui.Small, l.text, left, fmt.Sprint("Keyframe ", i+1))
			u.label(row.Inset(10, 0), imgui.Small, l.text, right, fmt.Sprintf("%.1f s", keyframe.At.Seconds()))
		}
	})
}

func (u *UI) drawKeyframeEditor(b box) {
	m, top := u.Photo, b.CutTop(52).Inset(0, 4)
	if gap := m.Gap().Seconds(); m.Chosen > 0 && u.photoSlider(&top, "Time from the one before", fmt.Sprintf("%.1f s", gap), &gap, 0.5, 20, 0.5) {
		m.SetGap(time.Duration(gap * float64(time.Second)))
	}
	first, second := halves(photoRow(&b))
	if u.button(first, plain, "Move here") {
		m.Replace()
	}
	if u.button(second, plain, "Remove") {
		m.Remove()
	}
	if len(m.Path) < 2 {
		return
	}
	first, second = halves(photoRow(&b))
	text := "Preview"
	if m.Previewing() {
		text = fmt.Sprintf("Stop, %.0f s", m.Camera.Clock.Seconds())
	}
	if u.namedButton("preview", first, plain, text) {
		m.Preview(!m.Previewing())
	}
	if u.button(second, plain, "Save the path") {
		u.ask(SavePath{})
	}
}

// drawRenderButton shows the job's progress in its place while there is one.
func (u *UI) drawRenderButton(b box, text string, ready bool, r Request) {
	job := u.Photo.Job
	switch {
	case job != nil:
		if u.button(b.CutRight(72), quiet, "Cancel") {
			job.Cancel()
		}
		u.g.Fill(b, paper.Faded(0.1), corner)
		u.g.Fill(box{X: b.X, Y: b.Y, W: b.W * job.Share(), H: b.H}, amber.Faded(0.45), corner)
		u.label(b, imgui.Small, paper, centre, fmt.Sprintf("Rendering, %.0f%%", 100*job.Share()))
	case ready && u.button(b, primary, text):
		u.ask(r)
	}
}
