package render

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"reflect"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/rhi/vulkan"
	"github.com/yonder/yonder/world"
)

// oddValues returns the values that a careless caller might leave in a field.
func oddValues(t reflect.Type) (values []reflect.Value) {
	var numbers []any
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		numbers = []any{0, -1, 1 << 20, math.MaxInt32, math.MinInt32, math.MaxInt64, math.MinInt64}
	case zero.CanUint():
		numbers = []any{0, 200, math.MaxInt64}
	case zero.CanFloat():
		numbers = []any{0.0, -1.0, 1e300, math.NaN(), math.Inf(1), math.Inf(-1)}
	case t.Kind() == reflect.Pointer:
		return []reflect.Value{zero, reflect.New(t.Elem())}
	case t.Kind() == reflect.Slice:
		return []reflect.Value{zero, reflect.MakeSlice(t, 1, 1)}
	}
	for _, n := range numbers {
		values = append(values, reflect.ValueOf(n).Convert(t))
	}
	return values
}

// spoilEach gives every exported field under v each odd value in turn, and calls try.
func spoilEach(v reflect.Value, path string, try func(what string)) {
	if !v.CanSet() {
		return
	}
	was := reflect.New(v.Type()).Elem()
	was.Set(v)
	for _, odd := range oddValues(v.Type()) {
		v.Set(odd)
		try(fmt.Sprintf("%s = %.40v", path, odd))
	}
	v.Set(was)
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			spoilEach(v.Field(i), path+"."+v.Type().Field(i).Name, try)
		}
	case reflect.Pointer:
		spoilEach(v.Elem(), path, try)
	case reflect.Slice, reflect.Array:
		if v.Len() > 0 {
			spoilEach(v.Index(0), path+"[0]", try)
		}
	}
}

func triangle(picture *image.NRGBA) *Overlay {
	return &Overlay{
		Vertices: []OverlayVertex{{Colour: 0xff0000ff}, {X: 90, Colour: 0xff0000ff}, {Y: 50, Colour: 0xff0000ff}}, Indices: []uint16{0, 1, 2},
		Draws: []OverlayDraw{{Image: picture, Clip: image.Rect(0, 0, 96, 54), IndexCount: 3}},
	}
}

func TestNoValueInAnyFieldPanicsOrBreaksTheRenderer(t *testing.T) {
	s := newSurvivor(t, Config{})
	input := struct {
		View     View
		Settings Settings
		Key      world.ChunkKey
		Mesh     *world.Mesh
	}{terracesView, Settings{Effects: HighEffects()}, terracesKey, new(*terraces())}
	input.Mesh.Quads = slices.Clone(input.Mesh.Quads)
	input.View.Overlay, input.View.Outlined = triangle(image.NewNRGBA(image.Rect(0, 0, 2, 2))), true
	model, material := input.Settings.Textures.BlockModel(world.MustBlock("stone"))
	input.View.Models = &ModelList{Instances: []ModelInstance{{Model: model, Material: material, At: terracesView.Eye, Transform: mgl32.Ident4()}}}
	refusals := 0
	spoilEach(reflect.ValueOf(&input).Elem(), "", func(what string) {
		defer func() {
			if value := recover(); value != nil {
				t.Fatalf("%s: %v\n%s", what, value, debug.Stack())
			}
		}()
		s.Configure(input.Settings)
		if s.Upload(input.Key, input.Mesh, 0, terraces().Words()) == nil {
			s.Publish(input.Key)
		}
		s.Show(input.Key, 255, 255)
		if s.Frame(input.View) != nil {
			refusals++
		}
		s.Release(input.Key)
		if err := s.Frame(terracesView); err != nil {
			t.Fatalf("after %s: %v", what, err)
		}
	})
	if refusals == 0 {
		t.Error("no view was refused")
	}
}

func TestZeroValuesWork(t *testing.T) {
	var r Renderer
	if r.Frame(View{}) == nil || r.FaultsPending() || r.Stats().Frames != 0 || r.Close() != nil {
		t.Error("a zero Renderer is not like a closed one")
	}
	var pack TexturePack
	if pack.Icon(math.MaxUint16, -1).Rect.Dx() != 0 || pack.Icon(math.MaxUint16, 4).Rect.Dx() != 4 || pack.TopColour(math.MaxUint32).A != 255 {
		t.Error("a zero TexturePack is not like the built-in one")
	}
	for _, config := range []Config{{PhaseBound: -1}, {Width: -1}} {
		config.Instance = nullWindow(t, nil)
		if _, err := New(config); !errors.As(err, new(*LimitError)) {
			t.Errorf("%+v gave %v", config, err)
		}
		config.Instance.Close()
	}
}

func TestAnOverlayDrawsWithNoImageAndWithPartOfOne(t *testing.T) {
	instance, err := vulkan.Open(vulkan.Options{Options: reportTo(t), Validate: true})
	gputest.Must(t, err)
	s, sheet := newSurvivor(t, Config{Instance: instance}), image.NewNRGBA(image.Rect(0, 0, 4, 4))
	sheet.SetNRGBA(2, 2, color.NRGBA{128, 0, 0, 255})
	for picture, red := range map[*image.NRGBA]uint8{nil: 255, sheet.SubImage(image.Rect(2, 2, 4, 4)).(*image.NRGBA): 128} {
		gputest.Must(t, s.Frame(View{Overlay: triangle(picture)}))
		got, err := s.Capture()
		if gputest.Must(t, err); got.RGBAAt(5, 5) != (color.RGBA{red, 0, 0, 255}) {
			t.Errorf("a red triangle is %v, want a red of %d", got.RGBAAt(5, 5), red)
		}
	}
}
