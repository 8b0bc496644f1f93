package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
)

// options is the state of the settings screen.
type options struct {
	tab       int
	heights   [len(tabs)]float64 // Of each tab's rows, as last drawn.
	pack      string             // The texture pack's path, which applies only once it is typed in full.
	rebinding rebinding
}

func (o *options) commitPack(s *settings.Settings) { s.TexturePack = strings.TrimSpace(o.pack) }

var tabs = [...]string{"View", "Effects", "Controls", "Game"}

func (u *UI) drawSettings(whole box) {
	o := &u.options
	if u.fresh {
		o.pack = u.Settings.TexturePack
	}
	header, body := u.dialog(whole, 760, 642, "Settings")
	if u.button(header.CutRight(90), plain, "Done") {
		u.back()
	}
	header.CutRight(gap)
	if clicked := u.segments("tab", header.CutRight(420), o.tab, tabs[:]...); clicked >= 0 {
		o.tab, o.rebinding = clicked, rebinding{}
	}
	u.g.Scroll(tabs[o.tab], body, o.heights[o.tab], func(content box) {
		f := form{u, content}
		[len(tabs)]func(*settings.Settings){f.view, f.effects, f.controls, f.game}[o.tab](&u.Settings)
		o.heights[o.tab] = f.rest.Y - content.Y
	})
}

func (f *form) view(s *settings.Settings) {
	preset := f.row("Preset", fmt.Sprintf("Suggested: %s (%s)", f.Auto.Preset, f.Auto.PresetReason))
	if clicked := f.segments("preset", preset, slices.Index(settings.Presets, s.Preset), "Low", "Medium", "High"); clicked >= 0 {
		s.UsePreset(settings.Presets[clicked])
	}
	s.HorizonBlocks = f.doubling("Horizon", "How far you can see", s.HorizonBlocks, 1024, lod.MaxHorizonBlocks, distance)
	s.DetailBlocks = f.doubling("Full detail", "How far every single block is drawn", s.DetailBlocks, 64, 2048, distance)
	mebibytes := int(s.GPUMemoryBytes >> 20)
	if chosen := f.doubling("Terrain memory", "Applies when a world is next opened", mebibytes, 64, 4096, func(v float64) string {
		return fmt.Sprintf("%.0f MiB", v)
	}); chosen != mebibytes {
		s.GPUMemoryBytes = int64(chosen) << 20
	}
	f.number("Field of view", "", &s.FieldOfViewDegrees, 30, 110, 1, "%.0f°")
	cells := []float64{0, 3, 2, 1}
	sharpness := f.row("Far detail", "The widest that far land's cells look, in pixels")
	if clicked := f.segments("cells", sharpness, slices.Index(cells, s.CellPixels), "Off", "3", "2", "1"); clicked >= 0 {
		s.CellPixels = cells[clicked]
	}
	scales := []float64{0, 0.5, 0.75, 1}
	scale := f.row("Render scale", fmt.Sprintf("Now %.0f%%: %s", 100*f.Auto.RenderScale, f.Auto.RenderScaleReason))
	if clicked := f.segments("render-scale", scale, slices.Index(scales, s.RenderScale), "Auto", "50%", "75%", "100%"); clicked >= 0 {
		s.RenderScale = scales[clicked]
	}
	f.number("Brightness", "", &s.Effects.Brightness, -2, 2, 0.125, "%+.1f")
	f.switched("Full screen", "", &s.FullScreen)
	f.switched("Vertical sync", "Waits for the screen, so that the picture never tears", &s.VSync)
	f.count("Frame cap", "", &s.FrameCap, 240, 10, "%d a second", "None")
	pack := f.row("Texture pack", "A Minecraft resource pack, as a folder or a zip")
	if o := &f.options; f.browseButton("pack", &pack) {
		f.browse(browser{title: "Choose a texture pack", endings: append([]string{".jar"}, archiveEndings...), folders: true,
			chosen: func(path string) { o.pack, s.TexturePack = path, path }}, o.pack)
	}
	if f.field("pack", pack, "Built in", &f.options.pack, false) {
		f.options.commitPack(s)
	}
}

func (f *form) effects(s *settings.Settings) {
	e := &s.Effects
	f.switched("Textures", "", &e.Textures)
	f.switched("Ambient occlusion", "Darkens corners and valleys", &e.AmbientOcclusion)
	f.switched("Haze", "Air that turns far hills blue", &e.Haze)
	f.quality("Clouds", "", &e.Clouds)
	f.quality("Light volume", "Sky light and lamp light that spread and bounce", &e.LightVolume)
	f.switched("Waves", "", &e.Waves)
	f.quality("Far shadows", "Mountains shade valleys out to the horizon", &e.FarShadows)
	f.switched("High dynamic range", "Everything below needs it", &e.HDR)
	f.quality("Shadows", "", &e.Shadows)
	f.switched("Light shafts", "Shadows of mountains and clouds in the haze", &e.LightShafts)
	lane := f.row("Point lights", "Highlights and sharp shadows from lamps")
	if clicked := f.segments("lights", lane, int(e.PointLights), "Off", "Auto", "Direct", "Cluster"); clicked >= 0 {
		e.PointLights = render.LightLane(clicked)
	}
	f.switched("Refraction", "Bends what is seen through water", &e.Refraction)
	f.switched("Anti-aliasing", "Calms far terrain", &e.TAA)
	f.switched("Reflections", "They need anti-aliasing", &e.Reflections)
	f.switched("Reflection probe", "Reflects what is off the screen", &e.Probe)
	f.switched("Bloom", "", &e.Bloom)
	f.switched("Eye adaptation", "", &e.AutoExposure)
	f.switched("Motion blur", "", &e.MotionBlur)
}

func (f *form) controls(s *settings.Settings) {
	f.number("Mouse sensitivity", "", &s.MouseSensitivity, 0.125, 4, 0.125, "%.2f×")
	f.switched("Invert look", "", &s.InvertLook)
	f.switched("Raw mouse", "Turn it off if the view spins in a virtual machine", &s.RawMouse)
	for action := range input.ActionCount {
		f.binding(&s.Keys, action)
	}
	if control := f.row("All keys", ""); f.button(control.CutRight(180), plain, "Reset") {
		s.Keys = input.DefaultBindings()
	}
}

func (f *form) game(s *settings.Settings) {
	f.count("Length of a day", "", &s.DayMinutes, 120, 5, "%d minutes", "Endless")
	// A slider would move under the pointer as it changed the scale.
	scales := []float64{0.75, 1, 1.25, 1.5}
	size := f.row("Interface size", "On top of the desktop's own scale")
	if clicked := f.segments("scale", size, slices.Index(scales, s.InterfaceScale), "75%", "100%", "125%", "150%"); clicked >= 0 {
		s.InterfaceScale = scales[clicked]
	}
	f.switched("Coordinates", "", &s.ShowCoordinates)
	f.switched("Hint of the controls", "It goes away once you have played for a minute", &s.ShowHint)
}

// form lays settings out one under another.
type form struct {
	*UI
	rest box
}

// row draws a setting's title and note, and returns the room for its control.
func (f *form) row(title, note string) box { return f.noted(title, note, mist) }

func (f *form) noted(title, note string, colour imgui.Colour) box {
	row := f.rest.CutTop(52)
	f.g.Fill(box{X: row.X, Y: row.Y, W: row.W, H: 1}, paper.Faded(0.07), 0)
	control := row.CutRight(330).Inset(0, 8)
	if row = row.Inset(0, 7); note != "" {
		f.label(row.CutBottom(17), imgui.Small, colour, left, note)
	}
	f.label(row, imgui.Body, paper, left, title)
	return control
}

func (f *form) switched(title, note string, on *bool) { f.toggle(title, f.row(title, note), on) }

func (f *form) quality(title, note string, q *render.Quality) {
	if clicked := f.segments(title, f.row(title, note), int(*q), "Off", "Low", "Medium", "High"); clicked >= 0 {
		*q = render.Quality(clicked)
	}
}

// reading draws a slider's row and its value, and returns the room for the slider.
func (f *form) reading(title, note, value string) box {
	control := f.row(title, note)
	f.label(control.CutRight(100), imgui.Small, amber, right, value)
	return control
}

func (f *form) number(title, note string, value *float64, least, most, step float64, format string) {
	f.slider(title, f.reading(title, note, fmt.Sprintf(format, *value)), value, least, most, step)
}

// count is a slider from zero, which has a word of its own.
func (f *form) count(title, note string, value *int, most, step float64, format, zero string) {
	text, moved := zero, float64(*value)
	if *value != 0 {
		text = fmt.Sprintf(format, *value)
	}
	f.slider(title, f.reading(title, note, text), &moved, 0, most, step)
	*value = int(moved)
}

// doubling is a slider whose value doubles in two steps.
func (f *form) doubling(title, note string, value int, least, most float64, spell func(float64) string) int {
	exponent := math.Log2(float64(max(value, 1)))
	if !f.slider(title, f.reading(title, note, spell(float64(value))), &exponent, math.Log2(least), math.Log2(most), 0.5) {
		return value
	}
	whole, half := math.Modf(exponent)
	return int(math.Exp2(whole) * (1 + half))
}
