package film

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/render"
)

var usual = photo.CameraOf(render.View{TimeOfDay: 9 * time.Hour})

const sample = `
[[keyframe]]
pos = [0, 80, 0]
facing = [350, 0]
time = "23:00:00"

[[keyframe]]
at = 4
pos = [10.5, 80, 0]
look = [20.5, 80, -10]
time = "01:00"
fov = 40
`

func TestPathTurnsTheShortWayAndPassesMidnight(t *testing.T) {
	path, err := parse([]byte(sample), usual)
	if err != nil {
		t.Fatal(err)
	}
	want := usual
	want.Pos, want.YawDegrees, want.FieldOfViewDegrees, want.TimeOfDay, want.Clock = mgl64.Vec3{5.25, 80, 0}, 17.5, 55, 0, 2*time.Second
	if difference := cmp.Diff(want, path.At(2*time.Second)); difference != "" {
		t.Error(difference)
	}
}

func TestPathsAreSmoothNeverOvershootAndSurviveTheirFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var path Path
		for i := range rapid.IntRange(2, 6).Draw(t, "keyframes") {
			keyframe := Keyframe{Camera: usual}
			if i > 0 {
				keyframe.At = path.Duration() + time.Duration(rapid.IntRange(500, 9000).Draw(t, "ms"))*time.Millisecond
			}
			keyframe.Camera.Pos[1], keyframe.Camera.Lamp = float64(rapid.IntRange(0, 5000).Draw(t, "y")), rapid.Bool().Draw(t, "lamp")
			keyframe.Camera.Blur = float64(rapid.IntRange(0, 4).Draw(t, "blur")) / 4
			path = append(path, keyframe)
		}
		height := func(at time.Duration) float64 { return path.At(at).Pos[1] }
		for i, keyframe := range path {
			const step = 100 * time.Microsecond
			here := keyframe.Camera.Pos[1]
			if jolt := (height(keyframe.At+step) - 2*here + height(keyframe.At-step)) / step.Seconds(); height(keyframe.At) != here || math.Abs(jolt) > 20 {
				t.Fatalf("at keyframe %d the height is %v, and its speed jumps by %v", i, height(keyframe.At), jolt)
			}
			before := path[max(i-1, 0)]
			for at := before.At; at < keyframe.At; at += 50 * time.Millisecond {
				if y := height(at); y < min(here, before.Camera.Pos[1]) || y > max(here, before.Camera.Pos[1]) {
					t.Fatalf("at %v the height overshoots to %v", at, y)
				}
			}
		}
		if again, err := parse(path.Text(), usual); err != nil || !cmp.Equal(again, path) {
			t.Fatalf("%s\nreads as %v (%v)", path.Text(), again, err)
		}
	})
}

func TestMistakesInAPathAreNamed(t *testing.T) {
	for _, c := range []struct{ was, typed, want string }{
		{"fov = 40", "fvo = 40", `cannot read "fvo = 40": there is no such key`},
		{"fov = 40", "fov = 400", "keyframe 2: fov cannot be 400"},
		{"fov = 40", "fov = nan", "keyframe 2: fov cannot be NaN"},
		{"at = 4", `at = "4s"`, "wrong kind of value"},
		{"at = 4", "at = 0", "keyframe 2: at cannot be 0"},
		{"at = 4", "at = inf", "keyframe 2: at cannot be +Inf"},
		{"at = 4", "", "keyframe 2: at cannot be left out"},
		{"pos = [0, 80, 0]", "", "keyframe 1: pos cannot be left out"},
		{"[0, 80, 0]", "[0, 80]", "keyframe 1: pos cannot be [0, 80]"},
		{"[350, 0]", "[0, 91]", "keyframe 1: facing cannot be [0, 91]"},
		{"[20.5, 80, -10]", "[10.5, 80, 0]", "keyframe 2: look cannot be"},
		{`"01:00"`, `"dusk"`, `keyframe 2: time cannot be "dusk"`},
		{sample, "", "the number of keyframes is 0"},
	} {
		if _, err := parse([]byte(strings.Replace(sample, c.was, c.typed, 1)), usual); err == nil || !strings.Contains(err.Message, c.want) {
			t.Errorf("%q gives %v, want %q", c.typed, err, c.want)
		}
	}
}

func FuzzPath(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, text []byte) {
		path, err := parse(text, usual)
		if err != nil {
			return
		}
		camera := path.At(path.Duration() / 3)
		if sum := camera.Pos.Len() + camera.YawDegrees + camera.PitchDegrees; math.IsNaN(sum) || !photo.FieldOfView.Allows(camera.FieldOfViewDegrees) {
			t.Errorf("the camera is %+v", camera)
		}
	})
}
