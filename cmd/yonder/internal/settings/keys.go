package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
)

// key is one setting, bound to its field in a Settings.
type key struct {
	name     string
	expected string
	quoted   bool // Written to the file as a string.
	set      func(text string) bool
	get      func() string
}

// keys is the table of every setting, with its limits.
func (s *Settings) keys() []key {
	keys := []key{
		choice("preset", &s.Preset, Auto, Low, Medium, High),
		whole("horizon", &s.HorizonBlocks, lod.MinHorizonBlocks, lod.MaxHorizonBlocks, "blocks"),
		whole("detail", &s.DetailBlocks, lod.MinDetailBlocks, lod.MaxDetailBlocks, "blocks"),
		numberOr("cell_pixels", &s.CellPixels, render.MinCellPixels, 16, "0"),
		numberOr("render_scale", &s.RenderScale, render.MinRenderScale, 1, Auto),
		words("gpu", &s.GPU, "a device's index or part of its name, as yonder doctor lists them"),
		size("gpu_memory", &s.GPUMemoryBytes, render.MinGeometryBudgetBytes, render.MaxGeometryBudgetBytes),
		size("memory", &s.MemoryBytes, actors.MinMemoryBudgetBytes, actors.MaxMemoryBudgetBytes),
		size("upload_budget", &s.UploadBudgetBytes, kiB, 256*miB),
		size("cache_size", &s.CacheSizeBytes, 0, 1024*giB),
		whole("threads", &s.Threads, 0, actors.MaxThreads, "threads (0 is one for each core)"),
		choice("simd", &s.SIMD, Auto, "off"),
		named("culling", &s.Culling, "one of auto, gpu, cpu, off"),
		named("raster", &s.Raster, "one of auto, compute, hardware"),
		choice("mesher", &s.Mesher, "cpu", "gpu"),
		path("texture_pack", &s.TexturePack),
		choice("sky", &s.Sky, "auto", "overworld", "nether", "end"),
		path("skin", &s.Skin),
		playerName(&s.Name),
		number("fov", &s.FieldOfViewDegrees, 10, 120),
		number("mouse_sensitivity", &s.MouseSensitivity, 0.05, 10),
		toggle("invert_look", &s.InvertLook),
		toggle("vsync", &s.VSync),
		whole("frame_cap", &s.FrameCap, 0, 1000, "frames a second (0 is no cap)"),
		toggle("fullscreen", &s.FullScreen),
		toggle("raw_mouse", &s.RawMouse),
		number("interface_scale", &s.InterfaceScale, 0.5, 3),
		whole("day_minutes", &s.DayMinutes, 0, 1440, "minutes (0 stops the sun)"),
		toggle("show_coordinates", &s.ShowCoordinates),
		toggle("show_hint", &s.ShowHint),
	}
	keys = append(keys, effectKeys(&s.Effects)...)
	for action := range input.ActionCount {
		keys = append(keys, named("keys."+action.String(), &s.Keys[action], "a key as a US keyboard names it, such as w, space, left-shift, f5, mouse-left or none"))
	}
	return keys
}

func effectKeys(e *render.Effects) []key {
	const qualities = "one of off, low, medium, high"
	return []key{
		toggle("effects.textures", &e.Textures),
		toggle("effects.ambient_occlusion", &e.AmbientOcclusion),
		toggle("effects.haze", &e.Haze),
		named("effects.clouds", &e.Clouds, qualities),
		named("effects.light_volume", &e.LightVolume, qualities),
		named("effects.far_shadows", &e.FarShadows, qualities),
		toggle("effects.waves", &e.Waves),
		path("effects.lamp_cookie", &e.LampCookie),
		number("effects.brightness", &e.Brightness, -4, 4),
		toggle("effects.hdr", &e.HDR),
		named("effects.shadows", &e.Shadows, qualities),
		toggle("effects.light_shafts", &e.LightShafts),
		named("effects.point_lights", &e.PointLights, "one of off, auto, direct, clustered"),
		toggle("effects.refraction", &e.Refraction),
		toggle("effects.reflections", &e.Reflections),
		toggle("effects.probe", &e.Probe),
		toggle("effects.taa", &e.TAA),
		toggle("effects.bloom", &e.Bloom),
		toggle("effects.auto_exposure", &e.AutoExposure),
		toggle("effects.motion_blur", &e.MotionBlur),
	}
}

// Names returns the name of every setting.
func Names() []string {
	var names []string
	for _, k := range new(Settings).keys() {
		names = append(names, k.name)
	}
	return names
}

// set gives one setting the value that text spells.
func (s *Settings) set(name, text string) *problem.Error {
	keys := s.keys()
	at := slices.IndexFunc(keys, func(k key) bool { return k.name == name })
	if at < 0 {
		return unknownKey(name)
	}
	if k := keys[at]; !k.set(strings.TrimSpace(text)) {
		return &problem.Error{
			Code: "bad-setting", Message: fmt.Sprintf("%s cannot be %q", name, problem.Clip(text)),
			Expected: k.expected, Hint: "correct " + name + ", or leave it out to get its default",
			BadInput: true, Key: name, Got: problem.Clip(text),
		}
	}
	return nil
}

func unknownKey(name string) *problem.Error {
	name = problem.Clip(name)
	hint := "remove it, or find its name in docs/settings.md"
	if nearest := nearestName(name); nearest != "" {
		hint = "did you mean " + nearest + "?"
	}
	return &problem.Error{
		Code: "unknown-setting", Message: fmt.Sprintf("there is no setting %q", name),
		Expected: "one of " + strings.Join(namesBeside(name), ", "), Hint: hint, BadInput: true, Key: name,
	}
}

// namesBeside lists the settings in the same table as name, and the other tables.
func namesBeside(name string) []string {
	names := Names()
	for i, known := range names {
		if table, _, inTable := strings.Cut(known, "."); inTable && !strings.HasPrefix(name, table+".") {
			names[i] = table + ".*"
		}
	}
	return slices.Compact(names)
}

// nearestName returns the setting that shares most pairs of letters with a
// mistyped name, if one shares at least half.
func nearestName(typed string) string {
	typed = strings.ToLower(typed)
	nearest, best := "", 0.5
	for _, name := range Names() {
		if strings.HasSuffix(name, "."+typed) {
			return name
		}
		shared := 0
		for i := range len(name) - 1 {
			if strings.Contains(typed, name[i:i+2]) {
				shared++
			}
		}
		if score := 2 * float64(shared) / float64(len(name)+len(typed)-2); score >= best {
			nearest, best = name, score
		}
	}
	return nearest
}
