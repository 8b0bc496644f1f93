package ui

import (
	"fmt"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/builder"
	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
)

// slowTask is how long a tool works before its progress is shown.
const slowTask = 200 * time.Millisecond

type toolKey struct {
	text    string
	actions []input.Action
}

func keyFor(text string, actions ...input.Action) toolKey { return toolKey{text, actions} }

var radiusKey = keyFor("Radius", input.Smaller, input.Larger)

var toolTexts = [builder.ToolCount]struct {
	about string
	keys  []toolKey
}{
	builder.Hand: {about: "Breaks, places and opens one block at a time. The other tools reach any ground in sight."},
	builder.Select: {"Marks two corners of a box. Fill, Walls and Replace use the block in hand.", []toolKey{
		keyFor("First corner", input.Break), keyFor("Second corner", input.Place), keyFor("Top", input.Smaller, input.Larger), keyFor("Copy, paste", input.Copy, input.PasteTool),
	}},
	builder.Paste: {"Puts the clipboard down where its ghost stands. A schematic can be dropped on the window too.", []toolKey{
		keyFor("Paste", input.Place), keyFor("Turn, mirror", input.TurnPaste, input.MirrorPaste), keyFor("Height", input.Smaller, input.Larger),
	}},
	builder.Sphere:   {"Builds a ball of the block in hand, or carves one out.", []toolKey{keyFor("Build", input.Place), keyFor("Carve", input.Break), radiusKey}},
	builder.Cylinder: {"Builds a tower of the block in hand, or sinks a shaft.", []toolKey{keyFor("Build", input.Place), keyFor("Carve", input.Break), radiusKey}},
	builder.Raise:    {"Lifts the land into a hill, with whatever stands on it.", []toolKey{keyFor("Raise", input.Place), keyFor("Lower", input.Break), radiusKey}},
	builder.Lower:    {"Sinks the land into a hollow, with whatever stands on it.", []toolKey{keyFor("Lower", input.Place), keyFor("Raise", input.Break), radiusKey}},
	builder.Smooth:   {"Evens out cliffs and pits.", []toolKey{keyFor("Smooth", input.Place), radiusKey}},
	builder.Paint:    {"Covers the ground with the block in hand.", []toolKey{keyFor("Paint", input.Place), radiusKey}},
}

var everyToolsKeys = [...]toolKey{keyFor("All tools", input.Tools), keyFor("Put away", input.Hand)}

// taskShown reports whether a tool has been at work for long enough to show it.
func (u *UI) taskShown() bool {
	return u.Builder != nil && u.Builder.Task != "" && time.Since(u.Builder.Started) > slowTask
}

// drawToolHUD shows the tool in hand with its keys, and the progress of a long task.
func (u *UI) drawToolHUD(whole box) {
	if u.taskShown() {
		u.drawTask(whole.Middle(320, 58).Moved(0, 90))
	}
	if u.Builder == nil || u.Builder.Tool == builder.Hand {
		return
	}
	const lineHeight = 28
	keys := toolTexts[u.Builder.Tool].keys
	height := float64(len(keys)+len(everyToolsKeys)+1)*lineHeight + 20
	b := box{X: whole.W - 250, Y: whole.H - height - 14, W: 236, H: height}
	u.card(b, 0.72)
	b = b.Inset(14, 10)
	title := b.CutTop(lineHeight)
	u.label(title, imgui.Body, amber, left, u.Builder.Tool.String())
	u.label(title, imgui.Small, paper, right, toolReading(u.Builder))
	for _, list := range [...][]toolKey{keys, everyToolsKeys[:]} {
		for _, key := range list {
			line := b.CutTop(lineHeight)
			u.label(line.CutLeft(112), imgui.Small, paper, left, key.text)
			for _, action := range key.actions {
				u.keyCap(&line, u.KeyLabel(u.Settings.Keys[action]))
			}
		}
	}
}

func toolReading(b *builder.Builder) string {
	switch {
	case b.Tool == builder.Select && b.Selected:
		return builder.Dimensions(b.Selection())
	case b.Tool == builder.Paste && b.Clipboard == nil:
		return "Nothing copied"
	case b.Tool == builder.Paste && b.Lift != 0:
		return fmt.Sprintf("%d°, height %+d", 90*b.Transform.Quarters, b.Lift)
	case b.Tool == builder.Paste:
		return fmt.Sprintf("%d°", 90*b.Transform.Quarters)
	case b.Tool >= builder.Sphere:
		return fmt.Sprint("Radius ", b.Radius)
	}
	return ""
}

func (u *UI) drawTask(b box) {
	u.card(b, 0.85)
	b = b.Inset(14, 8)
	title, note := b.CutTop(26), "Esc cancels"
	if !u.Builder.Cancellable() {
		note = "Finishing"
	}
	u.label(title, imgui.Body, paper, left, u.Builder.Task)
	u.label(title, imgui.Small, mist, right, note)
	track := b.Middle(b.W, 6)
	u.g.Fill(track, paper.Faded(0.14), 3)
	u.g.Fill(track.CutLeft(track.W*u.Builder.Progress), amber, 3)
}
