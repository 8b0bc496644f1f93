package main

import (
	"os"
	"strings"
	"testing"

	"github.com/yonder/yonder/rhi"
)

func (f failure) mentions(text string) bool {
	return strings.Contains(f.Message+f.Expected+f.Hint, text)
}

func TestBadUsageNamesItsCause(t *testing.T) {
	u := newUser(t)
	for _, c := range []struct{ args, code, names string }{
		{"bench", "bad-usage", "needs a command"},
		{"bench sprint --duration 1s", "bad-usage", "sprint"},
		{"fly", "bad-usage", "fly"},
		{"shot --colour red", "bad-usage", "--colour"},
		{"shot view.png", "bad-usage", "view.png"},
		{"shot", "missing-flag", "--out"},
		{"shot --preset ultra", "bad-flag", "low, medium, high"},
		{"shot --backend metal", "bad-flag", "vulkan, null"},
		{"shot --seed 1.5", "bad-flag", "--seed"},
		{"shot --size 0x0", "bad-flag", "16384"},
		{"play --size 100000x10", "bad-flag", "8192"},
		{"shot --pos NaN,0,0", "bad-flag", "three numbers"},
		{"shot --pos 1,,2,3", "bad-flag", "three numbers"},
		{"shot --pos 2e9,100,0", "bad-flag", "1000000000"},
		{"shot --look 0,Inf,0", "bad-flag", "--look"},
		{"shot --time 25:00", "bad-flag", "HH:MM"},
		{"shot --view wire", "bad-flag", "level"},
		{"shot --without wings", "bad-flag", "atomics64"},
		{"shot --fault device-lost", "bad-flag", "device-lost@N"},
		{"shot --fault gremlins@3", "bad-flag", "disk-full"},
		{"shot --set horizon", "bad-flag", "KEY=VALUE"},
		{"shot --set horizn=4096", "unknown-setting", "did you mean horizon?"},
		{"shot --set bloom=false", "unknown-setting", "did you mean effects.bloom?"},
		{"shot --set horizon=2000000", "bad-setting", "1048576"},
		{"shot --config missing.toml", "unreadable-settings", "missing.toml"},
		{"shot --out no/such/folder.png", "unwritable-output", "no/such/folder.png"},
		{"shot --out .", "unwritable-output", "directory"},
		{"shot --out a.png --world nowhere", "not-a-world", "nowhere"},
		{"shot --out a.png --backend null --pos 1,2,3 --look 1,2,3", "bad-flag", "other than the eye"},
		{"shot --set gpu_memory=1KiB", "bad-setting", "from 1MiB"},
		{"bench teleport --duration 10", "bad-flag", "10s"},
		{"bench teleport --duration -1s", "bad-flag", "above zero"},
	} {
		if got := u.fail(2, strings.Fields(c.args)...); got.Code != c.code || !got.mentions(c.names) {
			t.Errorf("yonder %s: want %s naming %q, got %+v", c.args, c.code, c.names, got)
		}
	}
	if _, err := os.Stat(u.path("a.png")); !os.IsNotExist(err) {
		t.Errorf("a refused shot left its file behind: %v", err)
	}
}

func TestMissingDisplayDriverOrFeatureIsExplained(t *testing.T) {
	u := newUser(t)
	if got := u.fail(1, "play"); got.Code != "no-display" || !got.mentions("yonder shot") {
		t.Errorf("with no display: %+v", got)
	}
	for _, feature := range rhi.RequiredFeatures.Names() {
		for _, command := range []string{"doctor", "shot --out a.png"} {
			if got := u.fail(1, append(strings.Fields(command), "--without", feature)...); !got.mentions(feature) {
				t.Errorf("%s without %s: %+v", command, feature, got)
			}
		}
	}
	if text := u.succeed("doctor", "--without", "hdr"); !strings.Contains(text, "lacks hdr, so") {
		t.Errorf("doctor does not explain a missing optional feature:\n%s", text)
	}
	u.env = []string{"VK_DRIVER_FILES=" + u.path("none.json"), "VK_ICD_FILENAMES=" + u.path("none.json")}
	for _, command := range []string{"doctor", "shot --out a.png"} {
		if got := u.fail(1, strings.Fields(command)...); !got.mentions("mesa-vulkan-drivers") {
			t.Errorf("%s with no driver: %+v", command, got)
		}
	}
}

func TestBrokenSettingsStopTheClientUntouched(t *testing.T) {
	const broken = "fov = 80\r\nvsync = maybe\r\n"
	u := newUser(t)
	path := u.path("config/yonder/settings.toml")
	if err := os.MkdirAll(u.path("config/yonder"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(broken), 0o644); err != nil {
		t.Fatal(err)
	}
	got := u.fail(2, "play")
	if after, _ := os.ReadFile(path); !got.mentions("line 2") || !got.mentions("vsync") || string(after) != broken {
		t.Errorf("got %+v, and the file holds %q", got, after)
	}
}
