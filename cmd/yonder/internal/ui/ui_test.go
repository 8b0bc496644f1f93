package ui

import (
	"image"
	"slices"
	"testing"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/builder"
	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/photomode"
	"github.com/yonder/yonder/cmd/yonder/internal/player"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

func newTestUI(t *testing.T) *UI {
	model := &Model{
		Settings: settings.Defaults(settings.High), WorldName: "My world", KeyLabel: input.Key.Label,
		Worlds: []save.Info{{Name: "100% ##mine", Dir: "a", ID: "a", Seed: 1 << 31, Played: time.Now().Add(-50 * time.Minute)}},
		Icon:   func(_ world.Block, size int) *image.NRGBA { return image.NewNRGBA(image.Rect(0, 0, size, size)) },
	}
	model.Player = player.New(nil, &model.Settings, render.View{})
	model.Builder = &builder.Builder{Radius: 128, Height: 128}
	model.Photo = photomode.New(&model.Settings)
	model.Photo.Add()
	model.Photo.Add()
	u := New(model)
	t.Cleanup(u.Close)
	return u
}

// ellipsisCorner returns a vertex that only the ellipsis of a font has.
func (u *UI) ellipsisCorner(font imgui.Font, size image.Point, scale float64) render.OverlayVertex {
	u.g.Begin(size, scale, 0)
	u.g.Text(font, 10, 10, paper, "…", 0)
	return u.g.End().Vertices[0]
}

func TestNoTextIsCutOffAtAnyScale(t *testing.T) {
	u := newTestUI(t)
	for _, scale := range []float64{1, 1.5, 2} {
		size := image.Pt(int(leastWidth*scale), int(leastHeight*scale))
		var ellipses [][2]float32
		for font := range imgui.Mono + 1 {
			corner := u.ellipsisCorner(font, size, scale)
			ellipses = append(ellipses, [2]float32{corner.U, corner.V})
		}
		cutShort := func() bool {
			u.Draw(size, scale, time.Second)
			return slices.ContainsFunc(u.Draw(size, scale, time.Second).Vertices, func(v render.OverlayVertex) bool {
				return slices.Contains(ellipses, [2]float32{v.U, v.V}) || v.X < -3 || v.X > float32(size.X)+3
			})
		}
		for screen := Playing; screen <= Settings; screen++ {
			u.Show(screen)
			for tab := range tabs {
				if u.options.tab, u.photoPanel.tab = tab, tab%2; cutShort() {
					t.Errorf("text is cut off on the %v screen at scale %v", screen, scale)
				}
			}
		}
		u.WorldName = "A name that is far too long for the pause menu"
		if u.Show(Paused); !cutShort() {
			t.Error("the test cannot see text that is cut off")
		}
		u.WorldName = ""
	}
}

func TestEveryScreenSurvivesTinyWindows(t *testing.T) {
	u := newTestUI(t)
	u.Timings, u.Warning = new(Timings), "The disk is full"
	for _, size := range []image.Point{{1, 1}, {3, 900}, {900, 3}, {100, 60}} {
		for screen := Bare; screen <= Settings; screen++ {
			u.Show(screen)
			overlay := u.Draw(size, 1, 0)
			for _, draw := range overlay.Draws {
				for _, index := range overlay.Indices[draw.FirstIndex:][:draw.IndexCount] {
					if draw.FirstVertex+int(index) >= len(overlay.Vertices) {
						t.Fatalf("the %v screen at %v draws a vertex that it lacks", screen, size)
					}
				}
			}
		}
	}
}

func TestSteadyHeadUpDisplayAllocatesNothing(t *testing.T) {
	u := newTestUI(t)
	u.Settings.ShowHint = false
	u.Show(Playing)
	if allocations := testing.AllocsPerRun(20, func() { u.Draw(image.Pt(1920, 1080), 1, time.Millisecond) }); allocations > 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}

func TestDroppedPathReplacesWhatIsBeingTyped(t *testing.T) {
	u := newTestUI(t)
	u.Player, u.Builder = nil, nil
	u.Show(Import)
	u.Draw(image.Pt(leastWidth, leastHeight), 1, 0)
	for _, e := range []input.Event{{Kind: input.Type, Text: "half a pa"}, {Kind: input.Drop, Text: "/saves/Home"}, {Kind: input.Press, Key: input.Enter}} {
		for range 3 {
			u.catchUp()
		}
		u.Handle(e)
	}
	if got := u.Requests(); len(got) != 1 || got[0] != (StartImport{Source: "/saves/Home"}) {
		t.Errorf("the requests are %+v", got)
	}
}
