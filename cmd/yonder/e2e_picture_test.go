package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// takeAgain gives a picture's command to a shell, and returns what that takes.
func (u *user) takeAgain(name string) *image.RGBA {
	u.t.Helper()
	yonder := u.command()
	shell := exec.Command("sh", "-c", u.succeed("picture", name))
	shell.Dir, shell.Env = u.home, append(yonder.Env, "PATH="+filepath.Dir(yonder.Path))
	if output, err := shell.CombinedOutput(); err != nil {
		u.t.Fatalf("%s: %v\n%s", shell, err, output)
	}
	return u.picture("again.png")
}

func TestAPicturesCommandTakesItAgain(t *testing.T) {
	u := newUser(t)
	u.withInput("0 3000 -4 gold_block").succeed("block", "set", "--world", "Zoë's $world")
	u.smallShot(strings.Split("--world|Zoë's $world|--pos=0,3001,0|--look=0.5,3000,-4|--time=17:20:30|--fov=50|--exposure=1|--cloud=0.5|--haze=-1|--clock=1m|--lamp", "|")...)
	if !bytes.Equal(u.takeAgain("shot.png").Pix, u.picture("shot.png").Pix) {
		t.Errorf("this takes another picture: %s", u.succeed("picture", "shot.png"))
	}
	if got := u.fail(2, "picture", "Zoë's $world/world.db"); got.Code != "no-command" {
		t.Errorf("a file that is no picture gives %+v", got)
	}
}

func TestShotStartsFromAWaypoint(t *testing.T) {
	u := newUser(t)
	s, err := save.Open(u.path("w"), save.Options{Create: true, GeneratorVersion: 1})
	if err != nil {
		t.Fatal(err)
	}
	note, _ := json.Marshal(places.Places{Waypoints: []places.Waypoint{{Name: "Camp", Place: places.Place{Feet: world.Point{Block: world.Pos{X: 70, Y: 3000, Z: -9}}}}}})
	if err := errors.Join(s.Commit(&save.Batch{Notes: map[string]json.RawMessage{places.NoteName: note}}), s.Close()); err != nil {
		t.Fatal(err)
	}
	args := append([]string{"shot", "--world=w", "--out=a.png", "--backend=null"}, tinyWorld...)
	if got := report[drawn](u, append(args, "--waypoint=camp")...).Pos; got[0] != 70 || int(got[1]) != 3001 || got[2] != -9 {
		t.Errorf("the eye is at %v", got)
	}
	if got := u.fail(2, append(args, "--waypoint=Mine")...); !strings.Contains(got.Expected, "Camp") {
		t.Errorf("an unknown waypoint gives %+v", got)
	}
}

func TestPicturesLargerThanTheDeviceAreTiled(t *testing.T) {
	u := newUser(t)
	u.smallShot("--backend=null", "--size=16384x64")
	if got := u.picture("shot.png").Rect.Size(); got != image.Pt(16_384, 64) {
		t.Errorf("the picture is %v", got)
	}
	u.smallShot()
	whole := u.picture("shot.png")
	u.smallShot("--tile=64", "--validate")
	if share := changedShare(whole, u.picture("shot.png"), whole.Rect); share > 0.01 {
		t.Errorf("tiles change %.1f%% of the picture", 100*share)
	}
}

func TestPanoramaHasTheSkyAboveAndTheGroundBelow(t *testing.T) {
	u := newUser(t)
	encoded := u.smallShot("--panorama", "--size=64x32", "--terrain=flat", "--view=level", "--pos=0,70,0")
	if below, all := blackShare(t, encoded, 0.55), blackShare(t, encoded, 0); below != 0 || all < 0.45 {
		t.Errorf("the sky is %v of the lower part, and %v of the whole", below, all)
	}
}

const shortPath = `
[[keyframe]]
pos = [0, 3000, 0]
facing = [0, 20]

[[keyframe]]
at = 1
pos = [0, 3400, -900]
time = "17:00"

[[keyframe]]
at = 2
facing = [90, -20]
`

type filmed struct{ Film struct{ Frames, Kept int } }

func (u *user) writePath(text string) {
	if err := os.WriteFile(u.path("path.toml"), []byte(text), 0o644); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) film(args ...string) filmed {
	u.t.Helper()
	return report[filmed](u, slices.Concat([]string{"film", "path.toml", "--size=96x54", "--fps=3"}, tinyWorld, args)...)
}

func TestFilmResumesAndEachFrameIsTheShotOfItsView(t *testing.T) {
	u := newUser(t)
	u.writePath(shortPath)
	if got := u.film("--out=frames", "--fault=device-lost@40").Film; got.Frames != 6 || got.Kept != 0 {
		t.Errorf("the first run gives %+v", got)
	}
	last := u.picture("frames/000005.png")
	if !bytes.Equal(u.takeAgain("frames/000005.png").Pix, last.Pix) {
		t.Error("the last frame depends on those before it")
	}
	if changedShare(u.picture("frames/000000.png"), last, last.Rect) < 0.2 {
		t.Error("the camera has not moved")
	}

	u.writePath(strings.Replace(shortPath, "at = 2", "at = 1.67", 1))
	if got := u.film("--out=frames").Film; got.Frames != 5 || got.Kept != 4 {
		t.Errorf("after a change to the path's end, a run gives %+v", got)
	}
	if left, _ := os.ReadDir(u.path("frames")); len(left) != 5 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestFilmWritesTheSameVideoTwiceAndTidiesUp(t *testing.T) {
	u := newUser(t)
	u.writePath(shortPath)
	u.film("--out=a.mp4")
	u.film("--out=-b.mp4", "--set=threads=3")
	first, _ := os.ReadFile(u.path("a.mp4"))
	second, _ := os.ReadFile(u.path("-b.mp4"))
	count, err := exec.Command("ffprobe", "-v", "error", "-show_entries", "stream=nb_frames", "-of", "csv=p=0", u.path("a.mp4")).Output()
	if err != nil || string(count) != "6\n" || !bytes.Equal(first, second) {
		t.Errorf("the video has %q frames (%v), and the second is the same: %v", count, err, bytes.Equal(first, second))
	}
	if left, _ := filepath.Glob(u.path("*a*.mp4*")); len(left) != 1 {
		t.Errorf("these are left: %v", left)
	}

	u.env = append(u.env, "PATH=/nowhere")
	if got := u.fail(1, "film", "path.toml", "--out=a.mp4"); got.Code != "no-ffmpeg" {
		t.Errorf("with no ffmpeg the error is %+v", got)
	}
}

func TestBenchFliesAPath(t *testing.T) {
	u := newUser(t)
	u.writePath(strings.NewReplacer("at = 1", "at = 0.001", "at = 2", "at = 1").Replace(shortPath))
	got := report[drawn](u, append([]string{"bench", "path", "path.toml", "--backend=null"}, tinyWorld...)...)
	if got.check(t); got.Frames > 1 && got.Pos != [3]float64{0, 3400, -900} {
		t.Errorf("the flight ended at %v", got.Pos)
	}
}

func TestPictureFlagsThatCannotGoTogetherAreRefused(t *testing.T) {
	u := newUser(t)
	u.writePath(shortPath)
	for args, want := range map[string]string{
		"shot --out=a.png --panorama --size=640x360":                "twice as wide",
		"shot --out=a.png --panorama --lamp":                        "no lamp",
		"shot --out=a.png --tile=100":                               "multiple of 64",
		"shot --out=a.png --blur=2":                                 "from 0 to 1",
		"shot --out=a.png --backend=null --player":                  "a world with a player",
		"shot --out=a.png --backend=null --facing=0,0 --look=1,2,3": "one or the other",
		"film path.toml --out=a.gif":                                ".mp4",
		"film path.toml --out=a.mp4 --size=101x100":                 "even",
		"film missing.toml --out=a.mp4":                             "TOML",
	} {
		if got := u.fail(2, strings.Fields(args)...); !strings.Contains(got.Expected, want) {
			t.Errorf("%s gives %+v", args, got)
		}
	}
}
