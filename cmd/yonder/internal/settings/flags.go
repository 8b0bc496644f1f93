package settings

import (
	"slices"
	"strings"
)

// shows reports whether a setting can change a still picture. The camera has a field of view of its own.
func shows(name string) bool {
	return slices.Contains([]string{"horizon", "detail", "cell_pixels", "gpu_memory", "render_scale", "texture_pack", "sky"}, name) ||
		strings.HasPrefix(name, "effects.") && name != "effects.motion_blur"
}

// PictureFlags returns the flags that make another command draw a still as these settings do.
func (s Settings) PictureFlags() []string {
	flags, preset := []string{"--preset=" + s.Preset}, Defaults(s.Preset)
	usual := preset.keys()
	for i, k := range s.keys() {
		if shows(k.name) && k.get() != usual[i].get() {
			flags = append(flags, "--set="+k.name+"="+k.get())
		}
	}
	return flags
}
