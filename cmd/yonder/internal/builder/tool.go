package builder

import (
	"context"
	"image/color"
	"math"
	"slices"

	"github.com/yonder/yonder/cmd/yonder/internal/player"
	"github.com/yonder/yonder/cmd/yonder/internal/preview"
	"github.com/yonder/yonder/cmd/yonder/internal/tools"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Tool is what the mouse buttons do.
type Tool int

// The tools. Those from Sphere on are brushes.
const (
	Hand Tool = iota
	Select
	Paste
	Sphere
	Cylinder
	Raise
	Lower
	Smooth
	Paint
	ToolCount
)

func (t Tool) String() string {
	return [ToolCount]string{"Hand", "Select", "Paste", "Sphere", "Cylinder", "Raise", "Lower", "Smooth", "Paint"}[t]
}

// repeats reports whether a held button goes on acting. A sphere would grow towards the player.
func (t Tool) repeats() bool { return t >= Raise }

var radii = []int32{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, tools.MaxRadius}

// resize takes the tool in hand a step up or down: a brush's radius, a paste's height or the selection's top.
func (b *Builder) resize(steps int32) {
	switch b.Tool {
	case Hand:
	case Select:
		b.Grow(world.Up, steps)
	case Paste:
		b.Lift += steps
	default:
		at, listed := slices.BinarySearch(radii, b.Radius)
		if !listed && steps > 0 {
			at--
		}
		b.Radius = radii[min(max(at+int(steps), 0), len(radii)-1)]
	}
}

// useTool acts where the player aims now, however long that takes to find. The button that places is the forward one.
func (b *Builder) useTool(p *player.Player, forward bool) {
	tool, ray, held := b.Tool, b.ray(p), save.StateOf(p.Held().Name())
	brush, placement := tools.Brush{Radius: b.Radius, Height: b.Height}, b.placement(world.Pos{})
	if tool == Paste && !forward {
		return
	}
	b.ask(b.toolContext, tool.String(), func(ctx context.Context, w *worker) error {
		target, aimed, err := w.aim.At(ray)
		switch {
		case err != nil:
			return err
		case tool == Paste && w.status.Clipboard == nil:
			return errNoClipboard
		case !aimed:
			return hint("Aim at some ground first.")
		case tool == Select:
			w.setCorner(forward, target.Pos)
			return nil
		case tool != Paste:
			return w.operate(ctx, stroke(tool, brush, target, held, forward))
		}
		placement.Foot = placement.Foot.Add(target.Before())
		return w.operate(ctx, w.status.Clipboard.Paste(placement))
	})
}

func (b *Builder) placement(ground world.Pos) tools.Placement {
	return tools.Placement{Foot: ground.Add(world.Pos{Y: b.Lift}), Transform: b.Transform, SkipAir: b.SkipAir}
}

// stroke returns what a brush does. The button that breaks does the opposite, where there is one.
func stroke(tool Tool, brush tools.Brush, target tools.Target, held *save.State, forward bool) tools.Operation {
	brush.Centre = target.Pos
	switch {
	case tool == Smooth:
		return brush.Smooth()
	case tool == Paint:
		return brush.Paint(held)
	case tool == Cylinder && forward:
		brush.Centre = target.Before()
	case forward == (tool == Lower):
		brush.Height, held = -brush.Height, save.StateOf("air")
	}
	switch tool {
	case Sphere:
		return brush.Sphere(held)
	case Cylinder:
		return brush.Cylinder(held)
	}
	return brush.Raise()
}

// Turn gives the paste a quarter turn clockwise.
func (b *Builder) Turn() { b.Transform.Quarters = (b.Transform.Quarters + 1) % 4 }

// Mirror swaps the left and right of the paste, as the player sees it.
func (b *Builder) Mirror(p *player.Player) {
	t := &b.Transform
	t.MirrorX, t.Quarters = !t.MirrorX, -t.Quarters&3
	if ahead := p.Forward(); math.Abs(ahead[0]) > math.Abs(ahead[2]) {
		t.Quarters ^= 2
	}
}

var (
	selectionColour = color.NRGBA{0xff, 0xc1, 0x63, 0xff}
	aimColour       = color.NRGBA{0xf6, 0xf1, 0xe7, 0xff}
	pasteColour     = color.NRGBA{0x74, 0xb9, 0xf0, 0xff}
	cornerColours   = [2]color.NRGBA{{0xf0, 0x70, 0x5a, 0xff}, {0x8f, 0xd1, 0x8a, 0xff}}
)

// Sketch draws what the tool in hand would do.
func (b *Builder) Sketch(s *preview.Sketch) {
	if b.Tool == Select && b.Selected {
		s.Box(b.Selection(), selectionColour, 28)
		for i, corner := range b.Corners {
			s.Box(patch.Box{Min: corner, Max: corner}, cornerColours[i], 90)
		}
	}
	if !b.Aimed || b.Tool == Hand {
		return
	}
	at, radius := b.Target.Pos, float64(b.Radius)+0.5
	switch {
	case b.Tool == Paste && b.Clipboard != nil:
		box := b.Clipboard.Target(b.placement(b.Target.Before()))
		s.Ghost(b.Ghost, box.Min, b.Transform)
		s.Box(box, pasteColour, 0)
		return
	case b.Tool == Sphere:
		s.Globe(at, radius, aimColour)
	case b.Tool == Cylinder:
		s.Ring(b.Target.Before(), radius, -0.5, aimColour)
		s.Ring(b.Target.Before(), radius, float64(b.Height)-0.5, aimColour)
	case b.Tool > Cylinder:
		s.Ring(at, radius, 0.5, aimColour)
	}
	s.Box(patch.Box{Min: at, Max: at}, aimColour, 50)
}
