package film

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/pelletier/go-toml/v2"

	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
)

const keyframeKeys = "at, pos, facing or look, time, lamp, fov, exposure, focus, blur, cloud, haze"

// entry is a keyframe as it is written. What it leaves out stays as it was in the one before.
type entry struct {
	At                                      *float64
	Pos, Facing, Look                       []float64
	Time                                    *string
	Lamp                                    *bool
	FOV, Exposure, Focus, Blur, Cloud, Haze *float64
}

// Load reads a camera path. start supplies whatever its first keyframe leaves out.
func Load(file string, start photo.Camera) (Path, error) {
	text, err := settings.ReadText(file)
	if err != nil {
		return nil, &problem.Error{
			Code: "unreadable-path", Message: "cannot read the camera path", Cause: err, Path: file, BadInput: true,
			Expected: "a TOML file of at most 256KiB", Hint: "save one from the photo mode, or write one as docs/pictures.md shows",
		}
	}
	path, fault := parse(text, start)
	if fault != nil {
		fault.Code, fault.Path, fault.BadInput, fault.Hint = "bad-path", file, true, "correct the file; docs/pictures.md has an example"
		return nil, fault
	}
	return path, nil
}

func parse(text []byte, camera photo.Camera) (Path, *problem.Error) {
	var document struct{ Keyframe []entry }
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&document); err != nil {
		return nil, decodeError(text, err)
	}
	if count := len(document.Keyframe); count < 2 || count > MaxKeyframes {
		return nil, &problem.Error{
			Message:  fmt.Sprintf("the number of keyframes is %d", count),
			Expected: fmt.Sprintf("from 2 to %d, each under a line [[keyframe]]", MaxKeyframes),
		}
	}
	var path Path
	for i, e := range document.Keyframe {
		at, fault := e.moment(path)
		if fault = cmp.Or(fault, e.place(&camera, i == 0), e.adjust(&camera)); fault != nil {
			fault.Message = fmt.Sprintf("keyframe %d: %s", i+1, fault.Message)
			return nil, fault
		}
		path = append(path, Keyframe{at, camera})
	}
	return path, nil
}

func decodeError(text []byte, err error) *problem.Error {
	fault := &problem.Error{
		Message:  strings.TrimPrefix(err.Error(), "toml: "),
		Expected: `TOML: [[keyframe]] tables with ` + keyframeKeys + `, written like at = 2.5, pos = [0, 80, 0] and time = "18:30"`,
	}
	why := fault.Message
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		err, why = &unknown.Errors[0], "there is no such key"
	} else if strings.HasPrefix(why, "cannot decode") || strings.HasPrefix(why, "cannot store") {
		why = "that is the wrong kind of value"
	}
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		fault.Line, _ = decode.Position()
		if lines := strings.Split(string(text), "\n"); fault.Line > 0 && fault.Line <= len(lines) {
			fault.Message = fmt.Sprintf("cannot read %q: %s", problem.Clip(strings.TrimSpace(lines[fault.Line-1])), why)
		}
	}
	return fault
}

func badValue(key, got, expected string) *problem.Error {
	return &problem.Error{Message: key + " cannot be " + problem.Clip(got), Expected: expected, Key: key, Got: problem.Clip(got)}
}

func (e *entry) moment(before Path) (time.Duration, *problem.Error) {
	const expected = "the seconds from the film's start, up to 3600 and later than the keyframe before"
	switch {
	case e.At == nil && before == nil:
		return 0, nil
	case e.At == nil:
		return 0, badValue("at", "left out", expected)
	}
	at := time.Duration(math.Round(*e.At*1000)) * time.Millisecond
	if !(*e.At >= 0 && *e.At <= MaxDuration.Seconds()) || before != nil && at <= before.Duration() {
		return 0, badValue("at", fmt.Sprint(*e.At), expected)
	}
	return at, nil
}

func (e *entry) place(camera *photo.Camera, first bool) *problem.Error {
	isPlace := func(numbers []float64) bool { return len(numbers) == 3 && coords.Within(mgl64.Vec3(numbers)) }
	if e.Pos != nil || first {
		if !isPlace(e.Pos) {
			return badValue("pos", list(e.Pos...), "[X, Y, Z], with "+coords.Limits)
		}
		camera.Pos = mgl64.Vec3(e.Pos)
	}
	switch {
	case e.Look != nil && e.Facing != nil:
		return badValue("look", "given with facing", "one or the other")
	case e.Look != nil:
		if !isPlace(e.Look) || mgl64.Vec3(e.Look) == camera.Pos {
			return badValue("look", list(e.Look...), "[X, Y, Z] other than pos, with "+coords.Limits)
		}
		var view render.View
		view.LookAlong(mgl64.Vec3(e.Look).Sub(camera.Pos))
		camera.YawDegrees, camera.PitchDegrees = mgl64.RadToDeg(view.Yaw), mgl64.RadToDeg(view.Pitch)
	case e.Facing != nil:
		if !coords.IsFacing(e.Facing) {
			return badValue("facing", list(e.Facing...), "[YAW, PITCH] "+coords.FacingLimits)
		}
		camera.YawDegrees, camera.PitchDegrees = e.Facing[0], e.Facing[1]
	}
	return nil
}

func (e *entry) adjust(camera *photo.Camera) *problem.Error {
	if e.Lamp != nil {
		camera.Lamp = *e.Lamp
	}
	if e.Time != nil {
		var ok bool
		if camera.TimeOfDay, ok = coords.ParseTime(strings.TrimSpace(*e.Time)); !ok {
			return badValue("time", strconv.Quote(*e.Time), `"HH:MM", from 00:00 to 24:00`)
		}
	}
	given := map[string]*float64{"fov": e.FOV, "exposure": e.Exposure, "focus": e.Focus, "blur": e.Blur, "cloud": e.Cloud, "haze": e.Haze}
	for _, control := range photo.Controls {
		if value := given[control.Name]; value != nil {
			if !control.Allows(*value) {
				return badValue(control.Name, fmt.Sprint(*value), fmt.Sprintf("a number from %g to %g", control.Least, control.Most))
			}
			*control.Of(camera) = *value
		}
	}
	return nil
}

func list(numbers ...float64) string {
	if numbers == nil {
		return "left out"
	}
	var texts []string
	for _, number := range numbers {
		texts = append(texts, strconv.FormatFloat(number, 'f', -1, 64))
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// Text returns the path's file. After the first keyframe it writes the time and the lens only where they change.
func (p Path) Text() []byte {
	text := []byte("# A camera path for `yonder film`. What a keyframe leaves out stays as it was in the one before.\n" +
		"# at is in seconds. facing is in degrees: clockwise from north, and above the level.\n")
	var before photo.Camera
	for i, keyframe := range p {
		camera := keyframe.Camera.Rounded()
		text = fmt.Appendf(text, "\n[[keyframe]]\nat = %g\npos = %s\nfacing = %s\n",
			keyframe.At.Seconds(), list(camera.Pos[:]...), list(camera.YawDegrees, camera.PitchDegrees))
		if i == 0 || camera.TimeOfDay != before.TimeOfDay {
			text = fmt.Appendf(text, "time = %q\n", photo.FormatTime(camera.TimeOfDay))
		}
		if camera.Lamp != before.Lamp {
			text = fmt.Appendf(text, "lamp = %t\n", camera.Lamp)
		}
		for _, control := range photo.Controls {
			if value := *control.Of(&camera); i == 0 || value != *control.Of(&before) {
				text = fmt.Appendf(text, "%s = %g\n", control.Name, value)
			}
		}
		before = camera
	}
	return text
}
