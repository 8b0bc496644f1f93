package main

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yonder/yonder/render"
)

// drawn is the part of a shot's or a scenario's report that these tests read.
type drawn struct {
	Frames           int
	Pos              [3]float64
	CoverMS          float64 `json:"cover_ms"`
	SettleMS         float64 `json:"settle_ms"`
	QuadsDrawn       int64   `json:"quads_drawn"`
	IdleWaits        int     `json:"device_idle_waits"`
	TexturesPending  int     `json:"textures_pending"`
	ValidationErrors int     `json:"validation_errors"`
	Levels           []render.Counts
	Total            render.Counts
	Memory           render.Memory
	Upload           struct {
		BudgetBytes   int64 `json:"budget_bytes"`
		MaxFrameBytes int64 `json:"max_frame_bytes"`
	}
}

// check holds a report to what every run promises.
func (r drawn) check(t *testing.T) {
	t.Helper()
	var resident, quads int64
	for _, level := range r.Levels {
		resident, quads = resident+level.Visible+level.Rejected+level.Covered, quads+level.Quads
	}
	for promise, kept := range map[string]bool{
		"frames are drawn":          r.Frames > 0,
		"cover comes before settle": r.CoverMS > 0 && r.CoverMS <= r.SettleMS,
		"the levels add up":         resident == r.Total.Resident && quads == r.QuadsDrawn,
		"nothing waits or is wrong": r.IdleWaits == 0 && r.TexturesPending == 0 && r.ValidationErrors == 0,
		"geometry keeps its budget": r.Memory.GeometryPeakBytes > 0 && r.Memory.GeometryPeakBytes <= r.Memory.GeometryBudgetBytes,
		"uploads keep their budget": r.Upload.MaxFrameBytes > 0 && r.Upload.MaxFrameBytes <= r.Upload.BudgetBytes,
	} {
		if !kept {
			t.Errorf("it is not so that %s: %+v", promise, r)
		}
	}
}

func (u *user) picture(name string) *image.RGBA {
	u.t.Helper()
	encoded, readErr := os.ReadFile(u.path(name))
	decoded, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		u.t.Fatal(readErr, err)
	}
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture
}

// smallShot takes a small picture of a small world, and returns it as a PNG that records no command.
func (u *user) smallShot(args ...string) []byte {
	u.t.Helper()
	report[drawn](u, slices.Concat([]string{"shot", "--out", "shot.png", "--size", "96x54"}, tinyWorld, args)...).check(u.t)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, u.picture("shot.png")); err != nil {
		u.t.Fatal(err)
	}
	return encoded.Bytes()
}

// blackShare returns the share of pure black pixels in a PNG, from a share of the way down it.
func blackShare(t *testing.T, encoded []byte, from float64) float64 {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	size := picture.Bounds().Size()
	area, black := image.Rect(0, int(from*float64(size.Y)), size.X, size.Y), 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := range size.X {
			if r, g, b, _ := picture.At(x, y).RGBA(); r|g|b == 0 {
				black++
			}
		}
	}
	return float64(black) / float64(area.Dx()*area.Dy())
}

func TestShotIsTheSameHoweverItIsComputed(t *testing.T) {
	u := newUser(t)
	want := u.smallShot("--validate")
	if blackShare(t, want, 0) > 0.01 {
		t.Error("the picture is black")
	}
	for _, how := range []string{"--set threads=4 --set upload_budget=16KiB", "--set simd=off"} {
		if !bytes.Equal(u.smallShot(strings.Fields(how)...), want) {
			t.Errorf("%s changes the picture", how)
		}
	}
	if bytes.Equal(u.smallShot("--seed", "7"), want) {
		t.Error("another seed gives the same picture")
	}
}

func TestShotValidatesAtTheHigherPresets(t *testing.T) {
	for _, preset := range []string{"medium", "high"} {
		newUser(t).smallShot("--validate", "--preset", preset, "--overlay", "--frames", "2")
	}
}

func TestShotLooksStraightDownAndUp(t *testing.T) {
	u := newUser(t)
	above := []string{"--view", "level", "--pos", "-0.5,4090,0.5", "--set", "horizon=8192"}
	if share := blackShare(t, u.smallShot(append(above, "--look", "-0.5,0,0.5")...), 0); share != 0 {
		t.Errorf("looking down, %.0f%% of the picture is not land", 100*share)
	}
	if share := blackShare(t, u.smallShot(append(above, "--look", "-0.5,9000,0.5")...), 0); share != 1 {
		t.Errorf("looking up, only %.0f%% of the picture is sky", 100*share)
	}
}

// framesWithHoles flies a scenario, and says of each frame whether it has a hole below the horizon.
func framesWithHoles(t *testing.T, flight string) (holed []bool) {
	t.Helper()
	u := newUser(t)
	got := report[drawn](u, slices.Concat([]string{"bench"}, strings.Fields(flight), tinyWorld,
		strings.Fields("--set horizon=16384 --set frame_cap=15 --view level --size 96x54 --capture frames"))...)
	got.check(t)
	paths, _ := filepath.Glob(u.path("frames/*.png"))
	if len(paths) != got.Frames {
		t.Errorf("%s captured %d of %d frames", flight, len(paths), got.Frames)
	}
	for _, path := range paths {
		encoded, _ := os.ReadFile(path)
		holed = append(holed, blackShare(t, encoded, 0.5) > 0)
	}
	return holed
}

func TestSoakScenariosLeaveNoHoleBelowTheHorizon(t *testing.T) {
	flights := []string{"stationary --duration 700ms", "traversal --duration 700ms", "rapid-turn --duration 700ms"}
	if os.Getenv("YONDER_SOAK") == "1" { // Ten kilometres, low and high.
		flights = append(flights, "traversal --duration 50s --pos 0,64,0", "traversal --duration 50s --pos 0,3500,0 --look 0,1500,-4000")
	}
	for _, flight := range flights {
		if frame := slices.Index(framesWithHoles(t, flight), true); frame >= 0 {
			t.Errorf("%s has a hole in frame %d", flight, frame)
		}
	}
}

func TestSoakATeleportLeavesHolesOnlyUntilItsCover(t *testing.T) {
	teleports := rounds(1, 20) // They come every two seconds.
	holed := framesWithHoles(t, fmt.Sprintf("teleport --duration %dms", 2000*teleports+1500))
	if spells := len(slices.Compact(slices.Clone(holed))) / 2; holed[0] || spells > teleports {
		t.Errorf("%d teleports brought %d spells of holes: %v", teleports, spells, holed)
	}
}
