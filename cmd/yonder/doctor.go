package main

import (
	"fmt"
	"image"
	"io"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/rhi"
)

type diagnosis struct {
	Version  string          `json:"version"`
	Devices  []device        `json:"devices"` // The one that Yonder would use comes first, unless the gpu setting names another.
	Display  string          `json:"display"`
	Settings string          `json:"settings"`
	Worlds   string          `json:"worlds"`
	Cache    string          `json:"cache"`
	Error    *problem.Report `json:"error,omitempty"`
}

type device struct {
	Index        int      `json:"index"` // For the gpu setting.
	Name         string   `json:"name"`
	Kind         string   `json:"kind"`
	Driver       string   `json:"driver"`
	MemoryBytes  int64    `json:"memory_bytes"`
	Usable       bool     `json:"usable"`
	Preset       string   `json:"preset"`
	PresetReason string   `json:"preset_reason"`
	Features     []string `json:"features"`
	Missing      []string `json:"missing"`
	Optional     []string `json:"missing_optional"`
	Remedy       string   `json:"remedy,omitempty"`
}

// fallbacks says what happens on a device without an optional feature.
var fallbacks = map[string]string{
	rhi.FeatureInt64.String():         "terrain is rasterised in two passes",
	rhi.FeatureAtomics64.String():     "terrain is rasterised in two passes",
	rhi.FeatureIndirectCount.String(): "culling runs on the CPU",
	rhi.FeatureHDR.String():           "light is plainer, with no shadows or reflections",
	rhi.FeatureTimestamps.String():    "GPU times are not measured",
	rhi.FeatureAnisotropy.String():    "textures blur at a slant",
}

func newDoctorCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "List the graphics devices and what each lacks", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			instance, err := session.OpenInstance(app, nil)
			if err != nil {
				return err
			}
			defer instance.Close()
			adapters, err := instance.Adapters()
			if err != nil {
				return err
			}
			d, unusable := diagnose(adapters), adapters[0].Check()
			if unusable != nil {
				d.Error = new(problem.Describe(unusable))
			}
			if err := app.Print(d, d.writeText); err != nil {
				return err
			}
			return unusable
		},
	}
}

func diagnose(adapters []rhi.Adapter) diagnosis {
	d := diagnosis{
		Version: cli.Version(), Display: os.Getenv("DISPLAY"),
		Settings: settings.DefaultFile(), Worlds: settings.WorldsDir(), Cache: settings.CacheDir(),
	}
	for index, a := range adapters {
		entry := device{
			Name: a.Name, Kind: a.Kind.String(), Driver: a.Driver, MemoryBytes: a.MemoryBytes, Usable: a.Missing == 0,
			Index: index, Features: a.Features.Names(), Missing: a.Missing.Names(),
			Optional: (rhi.AllFeatures &^ rhi.RequiredFeatures &^ rhi.FeaturePresent &^ a.Features).Names(),
		}
		entry.Preset, entry.PresetReason = settings.PresetFor(a, image.Pt(1920, 1080))
		if err := a.Check(); err != nil {
			entry.Remedy = problem.Describe(err).Hint
		} else if a.Kind == rhi.AdapterSoftware {
			entry.Remedy = "it draws on the CPU, which is slow; if this machine has a GPU, install that GPU's Vulkan driver"
		}
		d.Devices = append(d.Devices, entry)
	}
	return d
}

func (d diagnosis) writeText(w io.Writer) {
	fmt.Fprintf(w, "Yonder %s\n", d.Version)
	for _, device := range d.Devices {
		fmt.Fprintf(w, "\n%s\n  gpu = %d: %s, %s, driver %s\n", device.Name, device.Index, device.Kind, humanize.IBytes(uint64(device.MemoryBytes)), device.Driver)
		if device.Usable {
			fmt.Fprintf(w, "  usable, at preset %s in 1920×1080 (%s)\n", device.Preset, device.PresetReason)
		} else {
			fmt.Fprintf(w, "  NOT USABLE: it lacks %s\n", strings.Join(device.Missing, ", "))
		}
		fmt.Fprintf(w, "  has %s\n", strings.Join(device.Features, ", "))
		for _, feature := range device.Optional {
			fmt.Fprintf(w, "  lacks %s, so %s\n", feature, fallbacks[feature])
		}
		if device.Remedy != "" {
			fmt.Fprintf(w, "  remedy: %s\n", device.Remedy)
		}
	}
	if d.Display == "" {
		d.Display = "none: DISPLAY is not set. The client needs one; every other command works without"
	}
	fmt.Fprintf(w, "\ndisplay   %s\nsettings  %s\nworlds    %s\ncache     %s\n", d.Display, d.Settings, d.Worlds, d.Cache)
}
