package photo

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
)

// compass paints each direction its own colour.
type compass struct{ longest, wholeViews int }

func colourOf(direction mgl64.Vec3) color.RGBA {
	d := direction.Normalize()
	return color.RGBA{uint8(128 + 127*d[0]), uint8(128 + 127*d[1]), uint8(128 + 127*d[2]), 255}
}

func (c *compass) Fits(size image.Point) bool { return max(size.X, size.Y) <= c.longest }

func (c *compass) Draw(view render.View, size image.Point) (*image.RGBA, error) {
	if !view.Lens.HoldExposure {
		c.wholeViews++
	}
	f, height := newFace(view.Yaw, view.Pitch), 2*math.Tan(mgl64.DegToRad(view.FieldOfViewDegrees)/2)
	picture := image.NewRGBA(image.Rectangle{Max: size})
	for i := range size.X * size.Y {
		x, y := i%size.X, i/size.X
		at := mgl64.Vec2{float64(2*x + 1 - size.X), float64(2*y + 1 - size.Y)}.Mul(0.5 / float64(size.Y)).Add(view.Lens.Shift).Mul(height)
		picture.SetRGBA(x, y, colourOf(f.forward.Add(f.right.Mul(at[0])).Sub(f.up.Mul(at[1]))))
	}
	return picture, nil
}

func checkPixels(t *testing.T, p Picture, want func(x, y int) color.RGBA) {
	t.Helper()
	device, done := &compass{longest: 4096}, 0.0
	got, err := p.Take(device, render.View{}, func(share float64) { done = share })
	if err != nil || got.Rect.Size() != p.Size || done != 1 || device.wholeViews != 1 {
		t.Fatalf("got %v at %v, progress %v, and %d views that set the exposure", err, got.Rect, done, device.wholeViews)
	}
	for i := range p.Size.X * p.Size.Y {
		a, b := got.RGBAAt(i%p.Size.X, i/p.Size.X), want(i%p.Size.X, i/p.Size.X)
		if off := max(max(a.R, b.R)-min(a.R, b.R), max(a.G, b.G)-min(a.G, b.G), max(a.B, b.B)-min(a.B, b.B)); off > 2 || a.A != 255 {
			t.Fatalf("pixel %d, %d is %v, want %v", i%p.Size.X, i/p.Size.X, a, b)
		}
	}
}

func TestTilesMakeThePictureOfOneView(t *testing.T) {
	p := Picture{Camera: CameraOf(render.View{Yaw: 1, Pitch: -0.4}), Size: image.Pt(301, 133)}
	whole, _ := p.Take(&compass{longest: 4096}, render.View{}, nil)
	p.Tile = TileUnit
	checkPixels(t, p, whole.RGBAAt)
}

func TestPanoramaShowsEveryDirectionInItsPlace(t *testing.T) {
	for _, tile := range []int{0, TileUnit} {
		p := Picture{Camera: CameraOf(render.View{Yaw: 2, Pitch: 0.5}), Size: image.Pt(360, 180), Panorama: true, Tile: tile}
		checkPixels(t, p, func(x, y int) color.RGBA {
			view := render.View{Yaw: 2 + mgl64.DegToRad(float64(x)-179.5), Pitch: mgl64.DegToRad(89.5 - float64(y))}
			return colourOf(view.Forward())
		})
	}
}

func TestShellReadsJoinedWordsAsTheyWere(t *testing.T) {
	words := []string{"--world=Zoë's $(world) \"1\"", "", "a\\b;`c`*", "--pos=1,-2.5,3"}
	got, err := exec.Command("sh", "-c", `printf '%s\n' `+Join(words)).Output()
	if want := strings.Join(words, "\n") + "\n"; err != nil || string(got) != want {
		t.Errorf("the shell read %q (%v), want %q", got, err, want)
	}
}

func encoded(t testing.TB, command string) []byte {
	var file bytes.Buffer
	if err := encode(&file, image.NewRGBA(image.Rect(0, 0, 4, 2)), command, true); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestPictureRecordsItsCommandAndIsStillAPNG(t *testing.T) {
	const command = `yonder shot '--saved=Zoë'\''s'`
	file := encoded(t, command)
	if _, err := png.Decode(bytes.NewReader(file)); err != nil {
		t.Error(err)
	}
	if got, err := readCommand(bytes.NewReader(file)); got != command {
		t.Errorf("read %q (%v), want %q", got, err, command)
	}
	if _, err := readCommand(bytes.NewReader(file[:50])); !errors.Is(err, errNotPNG) {
		t.Errorf("a cut file gives %v", err)
	}
	for _, comment := range []string{"Our holiday", "yonder shot --lamp; date", "yonder shot $(date)", "yonder shot '\x1b[2J'"} {
		if _, err := readCommand(bytes.NewReader(encoded(t, comment))); !errors.Is(err, errNoCommand) {
			t.Errorf("the comment %q gives %v", comment, err)
		}
	}
}

func FuzzReadCommand(f *testing.F) {
	f.Add(encoded(f, "yonder shot --lamp"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if command, err := readCommand(bytes.NewReader(file)); !bytes.Contains(file, []byte(command)) || (command == "") == (err == nil) {
			t.Errorf("read %q, with error %v", command, err)
		}
	})
}
