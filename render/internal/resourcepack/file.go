package resourcepack

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on a pack's files. The sharpest packs are 1,024 texels wide.
const (
	MaxImageBytes  = 32 << 20
	MaxImageWidth  = 2048
	MaxImageTexels = 1 << 25 // An animation's frames count together.
	MaxJSONBytes   = 4 << 20
	maxFrameTicks  = 1 << 16
)

func decode[T any](f File, limitBytes int64, read func(io.Reader) (T, error)) (decoded T, err error) {
	info, err := fs.Stat(f.pack.files, f.name)
	switch {
	case err != nil:
		return decoded, err
	case !info.Mode().IsRegular():
		return decoded, errors.New("it is not a file")
	case info.Size() > limitBytes:
		return decoded, fmt.Errorf("it takes %d bytes, and the limit is %d", info.Size(), limitBytes)
	}
	file, err := f.pack.files.Open(f.name)
	if err != nil {
		return decoded, err
	}
	defer file.Close()
	return read(file)
}

func decodeJSON[T any](f File) (T, error) {
	return decode(f, MaxJSONBytes, func(r io.Reader) (value T, err error) {
		err = json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop))).Decode(&value)
		if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
			err = fmt.Errorf("at byte %d: %w", syntax.Offset, err)
		} else if errors.Is(err, io.EOF) {
			err = errors.New("it is empty")
		}
		return value, err
	})
}

// Width returns an image's width, having checked the limits without decoding it.
func (f File) Width() (int, error) {
	config, err := decode(f, MaxImageBytes, png.DecodeConfig)
	switch {
	case err != nil:
		return 0, err
	case config.Width > MaxImageWidth || config.Height > MaxImageTexels/config.Width:
		return 0, fmt.Errorf("it is %dx%d, and the limit is %d wide and %d texels in all", config.Width, config.Height, MaxImageWidth, MaxImageTexels)
	case config.Height%config.Width != 0:
		return 0, fmt.Errorf("it is %dx%d, which is neither a square nor a strip of squares", config.Width, config.Height)
	}
	return config.Width, nil
}

// Animation is an upright strip of squares, and the order in which they show. A still image has one frame.
type Animation struct {
	Strip  image.Image
	Frames []Frame
	// Blended frames fade into one another.
	Blended bool
}

// Frame is a square of a strip, counted from the top, and for how many of the game's ticks it shows.
type Frame struct {
	Index int `json:"index"`
	Ticks int `json:"time"`
}

// UnmarshalJSON reads a bare index too.
func (f *Frame) UnmarshalJSON(data []byte) error {
	type plain Frame
	if json.Unmarshal(data, &f.Index) == nil {
		return nil
	}
	return json.Unmarshal(data, (*plain)(f))
}

// Evenly shows each square of a strip in turn.
func Evenly(strip image.Image, ticks int) *Animation {
	a := &Animation{Strip: strip}
	for i := range strip.Bounds().Dy() / strip.Bounds().Dx() {
		a.Frames = append(a.Frames, Frame{i, ticks})
	}
	return a
}

// Square returns where a frame lies in the strip.
func (a *Animation) Square(f Frame) image.Rectangle {
	side := a.Strip.Bounds().Dx()
	return image.Rect(0, f.Index*side, side, (f.Index+1)*side)
}

// Ticks returns the length of the loop, and of its shortest frame.
func (a *Animation) Ticks() (total, shortest int) {
	shortest = a.Frames[0].Ticks
	for _, f := range a.Frames {
		total, shortest = total+f.Ticks, min(shortest, f.Ticks)
	}
	return total, shortest
}

// At returns the frame that shows at a share of the loop below 1, the one after it, and how far it has gone towards that.
func (a *Animation) At(share float64) (now, next Frame, progress float64) {
	total, _ := a.Ticks()
	tick, i := share*float64(total)+1e-6, 0
	for ; i < len(a.Frames)-1 && tick >= float64(a.Frames[i].Ticks); i++ {
		tick -= float64(a.Frames[i].Ticks)
	}
	return a.Frames[i], a.Frames[(i+1)%len(a.Frames)], tick / float64(a.Frames[i].Ticks)
}

// Read returns an image with its animation, or nil if there is none or it has had to be skipped.
func (s *Stack) Read(f File) *Animation {
	if !f.Exists() {
		return nil
	}
	var strip image.Image
	_, err := f.Width()
	if err == nil {
		strip, err = decode(f, MaxImageBytes, png.Decode)
	}
	if err != nil {
		s.Skip(f, err)
		return nil
	}
	meta := File{f.pack, f.name + ".mcmeta"}
	a, err := animate(strip, meta)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.Skip(meta, err)
	}
	if a == nil {
		return &Animation{Strip: strip, Frames: []Frame{{0, 1}}}
	}
	return a
}

func animate(strip image.Image, meta File) (*Animation, error) {
	file, err := decodeJSON[struct {
		Animation *struct {
			FrameTime   int     `json:"frametime"`
			Frames      []Frame `json:"frames"`
			Interpolate bool    `json:"interpolate"`
		} `json:"animation"`
	}](meta)
	if err != nil || file.Animation == nil {
		return nil, err
	}
	ticks := min(max(file.Animation.FrameTime, 1), maxFrameTicks)
	a := Evenly(strip, ticks)
	squares := len(a.Frames)
	if len(file.Animation.Frames) > 0 {
		a.Frames = file.Animation.Frames
	}
	// Real packs list frames that their image lacks, and the game plays the rest.
	first := a.Frames[0].Index
	if a.Frames = slices.DeleteFunc(a.Frames, func(f Frame) bool { return f.Index < 0 || f.Index >= squares }); len(a.Frames) == 0 {
		return nil, fmt.Errorf("it shows frame %d of an image that has %d", first, squares)
	}
	for i, f := range a.Frames {
		if a.Frames[i].Ticks = min(f.Ticks, maxFrameTicks); f.Ticks < 1 {
			a.Frames[i].Ticks = ticks
		}
	}
	a.Blended = file.Animation.Interpolate && len(a.Frames) > 1
	return a, nil
}
