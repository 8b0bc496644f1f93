package meter

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world/gen"
)

// Report is what shot, the scenarios and play print. docs/commands.md describes its fields.
type Report struct {
	Device        string       `json:"device"`
	SIMD          string       `json:"simd"`
	Preset        string       `json:"preset"`
	Threads       int          `json:"threads"`
	Lanes         render.Lanes `json:"lanes"`
	Pos           [3]float64   `json:"pos"`
	Look          [3]float64   `json:"look"`
	HorizonBlocks int          `json:"horizon_blocks"`
	DetailBlocks  int          `json:"detail_blocks"`

	CellPixels  render.CellPixels  `json:"cell_pixels"`
	RenderScale float64            `json:"render_scale"`
	Auto        settings.Automatic `json:"auto"`

	StartupMS   float64 `json:"startup_ms"`
	CoverMS     float64 `json:"cover_ms"`
	SettleMS    float64 `json:"settle_ms"`
	Frames      int     `json:"frames"`
	QuadsDrawn  int64   `json:"quads_drawn"`
	Generated   int64   `json:"generated"`
	MeshedOnGPU int64   `json:"meshed_on_gpu"`
	Overflowed  int64   `json:"mesh_overflows"`
	Meshed      int64   `json:"meshed"`
	Restarts    int64   `json:"restarts"`

	FrameMS Percentiles        `json:"frame_ms"`
	CPUMS   Percentiles        `json:"cpu_ms"`
	GPUMS   Percentiles        `json:"gpu_ms"`
	Passes  map[string]float64 `json:"passes"`

	Levels []Level       `json:"levels"`
	Total  render.Counts `json:"total"`
	Memory render.Memory `json:"memory"`
	Upload Upload        `json:"upload"`
	Cache  Cache         `json:"cache"`

	DeviceIdleWaits  int64                 `json:"device_idle_waits"`
	TexturesPending  int                   `json:"textures_pending"`
	ValidationErrors int64                 `json:"validation_errors"`
	Recovery         render.RecoveryReport `json:"recovery"`
	CoverAfterLossMS float64               `json:"cover_after_loss_ms"`
	Shading          render.ShadingReport  `json:"shading"`
	Network          *session.Network      `json:"network,omitempty"`
	Workers          cli.WorkerReport      `json:"workers,omitempty"`
}

// Level is the chunks of one level.
type Level struct {
	Level int `json:"level"`
	render.Counts
}

// Upload is the geometry that frames have carried.
type Upload struct {
	BudgetBytes   int64 `json:"budget_bytes"`
	MaxFrameBytes int64 `json:"max_frame_bytes"`
}

// Cache is the answers of cache I/O.
type Cache struct {
	MemoryHits  int64 `json:"memory_hits"`
	DiskHits    int64 `json:"disk_hits"`
	Misses      int64 `json:"misses"`
	MemoryBytes int64 `json:"memory_bytes"`
}

// lookBlocks is how far along the line of sight the report's point is.
const lookBlocks = 1000

// Report describes the session now, at the view that it last drew.
func (m *Meter) Report(view render.View) Report {
	s := m.session
	stats, status := s.Screen().Stats(), s.Status()
	r := Report{
		Device: stats.Adapter.Name, SIMD: simd(s.Settings), Preset: s.Settings.Preset, Threads: status.Threads, Lanes: stats.Lanes,
		Pos: view.Eye.Vec(), Look: view.Eye.Vec().Add(view.Forward().Mul(lookBlocks)),
		HorizonBlocks: s.Settings.HorizonBlocks, DetailBlocks: status.DetailBlocks,
		StartupMS: milliseconds(s.Lead), CoverMS: m.sinceLaunch(status.CoverTime), SettleMS: m.sinceLaunch(status.SettleTime),
		Frames: m.frame.count, QuadsDrawn: stats.Total.Quads, Generated: status.Generated, Meshed: status.Meshed, Restarts: status.Restarts,
		FrameMS: m.frame.Percentiles(), CPUMS: m.cpu.Percentiles(), GPUMS: m.gpu.Percentiles(), Passes: map[string]float64{},
		MeshedOnGPU: status.MeshedOnGPU, Overflowed: status.Overflowed,
		Levels: []Level{}, Total: stats.Total, Memory: stats.Memory,
		Upload:          Upload{status.UploadBudgetBytes, stats.MaxFrameUploadBytes},
		DeviceIdleWaits: stats.IdleWaits, TexturesPending: stats.TexturesPending, ValidationErrors: stats.ValidationErrors,
		Recovery: s.Screen().Recovery(), CoverAfterLossMS: milliseconds(status.CoverAfterLoss),
		Shading: stats.Shading, Network: s.World.Network(), Workers: s.Workers(), Cache: Cache(s.World.CacheStats()),
	}
	r.Auto, r.RenderScale = s.Auto(), s.Auto().RenderScale
	r.CellPixels, _ = s.Screen().MeasureCells() // With no device there is no picture to measure.
	for name, times := range m.passes {
		r.Passes[name] = times.Percentiles().P50
	}
	for level, counts := range stats.Levels {
		for counts.Resident > 0 && len(r.Levels) <= level {
			r.Levels = append(r.Levels, Level{len(r.Levels), stats.Levels[len(r.Levels)]})
		}
	}
	return r
}

// SettleMS returns the time from launch until the view first settled, or zero if it has not.
func (m *Meter) SettleMS() float64 { return m.sinceLaunch(m.session.Status().SettleTime) }

func (m *Meter) sinceLaunch(sinceStart time.Duration) float64 {
	if sinceStart == 0 {
		return 0
	}
	return milliseconds(m.session.Lead + sinceStart)
}

// simd asks a generator of its own, since an imported world has none.
func simd(s settings.Settings) string {
	generator, err := gen.New(gen.Options{NoSIMD: s.NoSIMD()})
	if err != nil {
		return "off"
	}
	return generator.SIMD()
}

// WriteText writes the main figures for a person to read.
func (r *Report) WriteText(out io.Writer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	size := func(bytes int64) string { return humanize.IBytes(uint64(bytes)) }
	place := func(v [3]float64) string {
		return fmt.Sprintf("%.0f,%.0f,%.0f", math.Floor(v[0]), math.Floor(v[1]), math.Floor(v[2]))
	}
	fmt.Fprintf(w, "device\t%s, preset %s, culling %v, simd %s\n", r.Device, r.Preset, r.Lanes.Culling, r.SIMD)
	fmt.Fprintf(w, "auto\tpreset %s (%s); render scale %g (%s)\n", r.Auto.Preset, r.Auto.PresetReason, r.RenderScale, r.Auto.RenderScaleReason)
	fmt.Fprintf(w, "view\t--pos %s --look %s\n", place(r.Pos), place(r.Look))
	fmt.Fprintf(w, "horizon\t%s blocks, covered in %.0f ms, settled in %.0f ms\n", humanize.Comma(int64(r.HorizonBlocks)), r.CoverMS, r.SettleMS)
	fmt.Fprintf(w, "chunks\t%s generated, %s resident, %s visible with %s quads\n",
		humanize.Comma(r.Generated), humanize.Comma(r.Total.Resident), humanize.Comma(r.Total.Visible), humanize.Comma(r.QuadsDrawn))
	if r.CellPixels.P99 > 0 {
		fmt.Fprintf(w, "far cells\t%.2f pixels wide, and %.2f at p99\n", r.CellPixels.P50, r.CellPixels.P99)
	}
	fmt.Fprintf(w, "geometry\t%s at most, of %s\n", size(r.Memory.GeometryPeakBytes), size(r.Memory.GeometryBudgetBytes))
	if r.Network != nil {
		fmt.Fprintf(w, "network\t%s received, %s sent\n", size(r.Network.BytesReceived), size(r.Network.BytesSent))
	}
	r.Workers.WriteText(w, "worker\t")
	fmt.Fprintf(w, "frames\t%d\n", r.Frames)
	for i, times := range []Percentiles{r.FrameMS, r.CPUMS, r.GPUMS} {
		fmt.Fprintf(w, "  %s\tp50 %.2f ms, p99 %.2f ms, max %.2f ms\n", []string{"whole", "CPU", "GPU"}[i], times.P50, times.P99, times.Max)
	}
	for _, name := range slices.SortedFunc(maps.Keys(r.Passes), func(a, b string) int { return cmp.Compare(r.Passes[b], r.Passes[a]) }) {
		if r.Passes[name] >= 0.005 {
			fmt.Fprintf(w, "    %s\t%.2f ms\n", name, r.Passes[name])
		}
	}
}
