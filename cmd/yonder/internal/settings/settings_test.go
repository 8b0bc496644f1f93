package settings

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/render"
)

func fileHolding(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.toml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func loaded(t *testing.T, path string) Settings {
	t.Helper()
	choices, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return choices.Resolve(Low)
}

func TestFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "preset = \"high\"\nhorizon = 100000\ngpu_memory = \"64MiB\"\n[effects]\nbloom = false\n[keys]\nforward = \"up\"\n"
	want := Defaults(High)
	want.HorizonBlocks, want.GPUMemoryBytes, want.Effects.Bloom, want.Keys[input.Forward] = 100_000, 64<<20, false, 265
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":  clean,
		"BOM":    "\ufeff" + clean,
		"CRLF":   strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16": utf16,
		"loose":  "# mine\npreset='High'\n\thorizon = 100_000 # far\ngpu_memory=\"64 mib\"\neffects = {bloom = \"off\"}\nkeys.forward = \"Up\"",
	} {
		if diff := cmp.Diff(want, loaded(t, fileHolding(t, text))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestBrokenFileIsNamedAndLeftAlone(t *testing.T) {
	for _, c := range []struct {
		text, key string
		line      int
	}{
		{"fov = 80\nhorizon = 5\n", "horizon", 2},
		{"\n\n[effects]\r\nblom = true\r\n", "effects.blom", 4},
		{"fov = nan\n", "fov", 1},
		{"detail = 100.5\n", "detail", 1},
		{"vsync = true\ngpu_memory = 64MiB\n", "gpu_memory", 2},
		{"gpu_memory = \"1,5GiB\"\n", "gpu_memory", 1},
		{"fov = 80\nfov = 90\n", "fov", 2},
		{"texture_pack = [\"a\"]\n", "texture_pack", 1},
		{"[keys]\njump = \"escape\"\n", "keys.jump", 2},
	} {
		path := fileHolding(t, c.text)
		_, err := Load(path)
		if got, ok := errors.AsType[*problem.Error](err); !ok || got.Key != c.key || got.Line != c.line || !got.BadInput {
			t.Errorf("%q: want %s on line %d, got %v", c.text, c.key, c.line, err)
		}
		err = Save(path, Defaults(Low), Defaults(High))
		if after, _ := os.ReadFile(path); err == nil || string(after) != c.text {
			t.Errorf("%q: saving gave %v and left %q", c.text, err, after)
		}
	}
}

func TestSaveChangesOnlyWhatChanged(t *testing.T) {
	path := fileHolding(t, "# Mine\nfov = 80 # wide\nvsync = false\nhorizon = 4096\n\n[effects]\nwaves = false")
	before := loaded(t, path)
	after := before
	after.FieldOfViewDegrees, after.VSync, after.Effects.Clouds, after.TexturePack = 95, true, render.Off, `C:\"packs" é`
	after.Keys.Rebind(input.Jump, input.Enter)
	if err := Save(path, before, after); err != nil {
		t.Fatal(err)
	}
	want := "# Mine\nfov = 95 # wide\nhorizon = 4096\n\n" + `texture_pack = "C:\\\"packs\" é"` +
		"\nkeys.jump = \"enter\"\n[effects]\nclouds = \"off\"\nwaves = false\n"
	if text, _ := os.ReadFile(path); string(text) != want {
		t.Errorf("the file holds\n%s\nwant\n%s", text, want)
	}
	if diff := cmp.Diff(after, loaded(t, path)); diff != "" {
		t.Error(diff)
	}
}

func TestChosenPresetIsSavedByNameAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "settings.toml")
	if err := Save(path, Defaults(Low), Defaults(High)); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(path); string(text) != "preset = \"high\"\n" {
		t.Errorf("the file holds %q", text)
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range Names() {
		if inner := name[strings.LastIndex(name, ".")+1:]; !strings.Contains(string(page), "`"+inner+"`") {
			t.Errorf("docs/settings.md does not mention %s", name)
		}
	}
}

func TestEveryEffectHasAKey(t *testing.T) {
	for field := range reflect.TypeFor[render.Effects]().Fields() {
		if name := "effects." + field.Tag.Get("toml"); !slices.Contains(Names(), name) {
			t.Errorf("there is no setting %s", name)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add("fov = 80\n[effects]\nbloom = true\n")
	f.Add("keys = {jump = 'x'}\n[[effects]]")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := parseDocument([]byte(text))
		if err != nil {
			return
		}
		doc.choices.Resolve(Low)
		changed, err := parseDocument(doc.with("fov", "33"))
		if err != nil && len(doc.tables) == 0 || err == nil && changed.choices["fov"] != "33" {
			t.Fatalf("setting fov in %q failed: %v", text, err)
		}
	})
}

func TestAMachineWithMoreCoresThanAnEngineTakesStillStarts(t *testing.T) {
	defer func(actual int) { cores = actual }(cores)
	cores = 384
	if got := Defaults(Low).Workers(); got != actors.MaxThreads {
		t.Errorf("got %d workers, want %d", got, actors.MaxThreads)
	}
}
