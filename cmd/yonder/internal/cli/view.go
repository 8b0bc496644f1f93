package cli

import (
	"cmp"
	"fmt"
	"image"
	"strconv"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/spf13/pflag"

	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// ViewFlags are the flags of a command that draws. One that was not given is zero or nil.
type ViewFlags struct {
	Size      image.Point
	Pos, Look *mgl64.Vec3
	TimeOfDay *time.Duration
	// MaxSide, if it is set before AddFlags, bounds Size in place of what one view can be.
	MaxSide int

	facing []float64
	view   string
}

// AddSizeFlag declares --size alone.
func (v *ViewFlags) AddSizeFlag(flags *pflag.FlagSet) {
	Var(flags, &v.Size, "size", v.parseSize, "the picture's size in pixels, as `WxH` (default 1280x720)")
}

// AddFlags declares the flags.
func (v *ViewFlags) AddFlags(flags *pflag.FlagSet) {
	v.AddSizeFlag(flags)
	Var(flags, &v.Pos, "pos", placeParser("--pos"), "the eye, as `X,Y,Z` with Y up (default a fine view from the spawn)")
	Var(flags, &v.Look, "look", placeParser("--look"), "the point looked at, as `X,Y,Z`")
	Var(flags, &v.facing, "facing", parseFacing, "in place of --look, as `YAW,PITCH` in degrees from north and from the level")
	Var(flags, &v.TimeOfDay, "time", parseTimeOfDay, "the time of day, as `HH:MM`")
	parseView := func(text string) (string, error) {
		return parseChoice("view", strings.Replace(text, "color", "colour", 1), "colour", "level")
	}
	Var(flags, &v.view, "view", parseView, "level paints each level one flat colour (`colour|level`)")
}

// LevelView reports whether each level is to be painted one flat colour.
func (v *ViewFlags) LevelView() bool { return v.view == "level" }

// Turned reports whether a flag says which way to look.
func (v *ViewFlags) Turned() bool { return v.Look != nil || v.facing != nil }

// Apply changes a view by the flags that were given.
func (v *ViewFlags) Apply(view *render.View) error {
	if v.Pos != nil {
		view.Eye = world.PointAt(*v.Pos)
	}
	if v.TimeOfDay != nil {
		view.TimeOfDay = *v.TimeOfDay
	}
	if v.facing != nil {
		if v.Look != nil {
			return problem.BadFlag("--facing", "given with --look", "one or the other", "leave one of them out")
		}
		view.Yaw, view.Pitch = mgl64.DegToRad(v.facing[0]), mgl64.DegToRad(v.facing[1])
	}
	if v.Look == nil {
		return nil
	}
	direction := world.PointAt(*v.Look).Sub(view.Eye)
	if direction == (mgl64.Vec3{}) {
		return problem.BadFlag("--look", fmt.Sprintf("%v,%v,%v", v.Look[0], v.Look[1], v.Look[2]), "a point other than the eye", "move --look away from --pos")
	}
	view.LookAlong(direction)
	return nil
}

func parseFacing(text string) ([]float64, error) {
	numbers := coords.Numbers(text)
	if !coords.IsFacing(numbers) {
		return nil, problem.BadFlag("--facing", text, "YAW,PITCH "+coords.FacingLimits, "try --facing 90,-10")
	}
	return numbers, nil
}

func (v *ViewFlags) parseSize(text string) (image.Point, error) {
	most := cmp.Or(v.MaxSide, render.MaxPictureSide)
	width, height, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(text), "x")
	x, errX := strconv.Atoi(width)
	y, errY := strconv.Atoi(height)
	if errX != nil || errY != nil || min(x, y) < 1 || max(x, y) > most {
		return image.Point{}, problem.BadFlag("--size", text, fmt.Sprintf("WxH, each from 1 to %d pixels", most), "try --size 1280x720")
	}
	return image.Pt(x, y), nil
}

func placeParser(flag string) func(string) (*mgl64.Vec3, error) {
	return func(text string) (*mgl64.Vec3, error) {
		numbers := coords.Numbers(text)
		if len(numbers) != 3 || !coords.Within(mgl64.Vec3(numbers)) {
			return nil, problem.BadFlag(flag, text, "three numbers X,Y,Z, with "+coords.Limits, "try "+flag+" 0,200,0")
		}
		return (*mgl64.Vec3)(numbers), nil
	}
}

func parseTimeOfDay(text string) (*time.Duration, error) {
	timeOfDay, ok := coords.ParseTime(text)
	if !ok {
		return nil, problem.BadFlag("--time", text, "HH:MM, from 00:00 to 24:00", "try --time 18:30")
	}
	return &timeOfDay, nil
}
