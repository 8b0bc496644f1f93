package ui

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/builder"
	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/cmd/yonder/internal/tools"
	"github.com/yonder/yonder/world"
)

// maxToolCount bounds the blocks of a move and the copies of a stack, so that no place overflows.
const maxToolCount = 1000

var (
	schematicEndings = []string{".schem", ".litematic", ".schematic", ".nbt", ".vox"}
	toolSides        = [...]world.Face{world.North, world.East, world.South, world.West, world.Up, world.Down}
)

// toolForm is what has been typed and chosen on the tools screen.
type toolForm struct {
	corners      [2]string
	typedCorner  bool // Since the screen was opened.
	replaced     string
	count        string
	side         int // Of toolSides.
	file, folder string
}

func (u *UI) drawTools(whole box) {
	header, body := u.dialog(whole, 900, 520, "Tools")
	if u.button(header.CutRight(90), plain, "Done") {
		u.Show(Playing)
	}
	var names [builder.ToolCount]string
	for tool := range builder.ToolCount {
		names[tool] = tool.String()
	}
	if clicked := u.segments("tool", body.CutTop(38), int(u.Builder.Tool), names[:]...); clicked >= 0 {
		u.Builder.Tool = builder.Tool(clicked)
	}
	u.label(body.CutTop(30), imgui.Small, mist, centre, toolTexts[u.Builder.Tool].about)
	u.drawHotbar(body.CutBottom(slotSize+8).Middle(hotbarWidth, slotSize+8), true)
	body.CutTop(6)
	u.drawSelectionForm(body.CutLeft(450))
	body.CutLeft(margin)
	u.drawBrushForm(&body)
	u.drawClipboardForm(body)
}

func toolRow(column *box) box { return column.CutTop(46).Inset(0, 4) }

// share takes one of count equal parts from the left of a row.
func share(row *box, count int) box {
	part := row.CutLeft((row.W - gap*float64(count-1)) / float64(count))
	row.CutLeft(gap)
	return part
}

func (u *UI) section(column *box, title, note string) {
	row := column.CutTop(28)
	u.label(row, imgui.Body, amber, left, title)
	u.label(row, imgui.Small, mist, right, note)
}

// action is a button that goes back to the game, where its result can be seen.
func (u *UI) action(b box, text string) bool {
	clicked := u.button(b, plain, text)
	if clicked {
		u.Show(Playing)
	}
	return clicked
}

func (u *UI) drawSelectionForm(column box) {
	b, f, held, size := u.Builder, &u.toolForm, u.Player.Held(), "None yet"
	if b.Selected {
		size = builder.Dimensions(b.Selection())
	}
	u.section(&column, "Selection", size)
	u.drawCorners(toolRow(&column))
	row := toolRow(&column)
	if u.action(share(&row, 4), "Fill") {
		b.Fill(held)
	}
	if u.action(share(&row, 3), "Walls") {
		b.Walls(held)
	}
	if u.action(share(&row, 2), "Hollow") {
		b.Hollow()
	}
	if u.action(row, "Clear") {
		b.Fill(world.Air)
	}
	row = toolRow(&column)
	clicked := u.button(share(&row, 4), plain, "Replace")
	if u.field("replaced", row, "Every block, or type one's name", &f.replaced, false) || clicked {
		if err := b.Replace(strings.Join(strings.Fields(f.replaced), "_"), held); err != nil {
			u.Fail(err)
		} else {
			u.Show(Playing)
		}
	}
	u.drawMoves(&column)
}

// drawCorners shows the selection's corners, and moves one as soon as a whole place is typed.
// From then on the fields are the player's, so that an empty one stays ready to be typed in.
func (u *UI) drawCorners(row box) {
	b, f := u.Builder, &u.toolForm
	f.typedCorner = f.typedCorner && !u.fresh
	for i, hint := range [...]string{"First corner: x, y, z", "Second corner: x, y, z"} {
		if corner := b.Corners[i]; !f.typedCorner {
			if f.corners[i] = ""; b.Selected {
				f.corners[i] = fmt.Sprintf("%d, %d, %d", corner.X, corner.Y, corner.Z)
			}
		}
		before := f.corners[i]
		entered := u.field(hint, share(&row, 2-i), hint, &f.corners[i], false)
		f.typedCorner = f.typedCorner || f.corners[i] != before
		switch pos, valid := typedPos(f.corners[i]); {
		case valid && f.corners[i] != before:
			b.Tool = builder.Select
			if b.SetCorner(i == 1, pos); f.corners[1-i] == "" {
				b.SetCorner(i == 0, pos)
			}
		case !valid && entered:
			u.Warn(fmt.Sprintf("A corner is x, y, z, with y from %d to %d.", world.MinY, world.MaxY))
		}
	}
}

func typedPos(text string) (pos world.Pos, valid bool) {
	n := coords.Numbers(text)
	if len(n) != 3 || max(math.Abs(n[0]), math.Abs(n[1]), math.Abs(n[2])) > world.MaxXZ {
		return pos, false
	}
	pos = world.PointAt([3]float64(n)).Block
	return pos, pos.Valid()
}

func (u *UI) drawMoves(column *box) {
	f := &u.toolForm
	if u.fresh {
		f.side = int(math.Round(u.Player.Yaw/(math.Pi/2))) & 3
	}
	if clicked := u.segments("side", toolRow(column), f.side, "North", "East", "South", "West", "Up", "Down"); clicked >= 0 {
		f.side = clicked
	}
	row := toolRow(column)
	u.field("count", share(&row, 4), "1", &f.count, false)
	for i, move := range [...]struct {
		text string
		do   func(world.Face, int32)
	}{{"Move", u.Builder.Move}, {"Stack", u.Builder.Stack}, {"Grow", u.Builder.Grow}} {
		if !u.button(share(&row, 3-i), plain, move.text) {
			continue
		}
		count, err := strconv.Atoi(cmp.Or(strings.TrimSpace(f.count), "1"))
		if err != nil || count < 1 || count > maxToolCount {
			u.Warn(fmt.Sprintf("The count must be a whole number from 1 to %d.", maxToolCount))
			continue
		}
		move.do(toolSides[f.side], int32(count))
		u.Show(Playing)
	}
	u.label(column.CutTop(20), imgui.Small, mist, left, "The number is of blocks to move or grow by, or of copies to stack")
}

func (u *UI) drawBrushForm(column *box) {
	u.section(column, "Brush", "")
	for _, s := range [...]struct {
		title string
		value *int32
	}{{"Radius", &u.Builder.Radius}, {"Height", &u.Builder.Height}} {
		row, root := column.CutTop(27), math.Sqrt(float64(*s.value)) // Small sizes get more of the track.
		u.label(row.CutLeft(70), imgui.Body, paper, left, s.title)
		u.label(row.CutRight(36), imgui.Small, amber, right, strconv.Itoa(int(*s.value)))
		if u.slider(s.title, row, &root, 1, math.Sqrt(tools.MaxRadius), 0.01) {
			*s.value = int32(math.Round(root * root))
		}
	}
}

func (u *UI) drawClipboardForm(column box) {
	b, f, size := u.Builder, &u.toolForm, "Empty"
	if b.Clipboard != nil {
		size = builder.Dimensions(b.Clipboard.Box)
	}
	column.CutTop(gap)
	u.section(&column, "Clipboard", size)
	row, folder := toolRow(&column), filepath.Join(settings.DataDir(), "schematics")
	for i, text := range [...]string{"Copy", "Cut"} {
		if u.action(share(&row, 3-i), text) {
			b.Copy(text == "Cut")
			b.Tool = builder.Paste
		}
	}
	if u.button(row, plain, "Open a file") {
		if f.folder == "" && isFolder(folder) {
			f.folder = folder
		}
		u.browse(browser{title: "Choose a schematic", endings: schematicEndings, chosen: u.openSchematic}, f.folder)
	}
	row, withAir := toolRow(&column), !b.SkipAir
	u.label(row, imgui.Body, paper, left, "Paste its air too")
	u.toggle("air", row, &withAir)
	b.SkipAir = !withAir

	const usualFile = "build.schem"
	row = toolRow(&column)
	clicked := u.button(row.CutRight(114), plain, "Save as")
	row.CutRight(gap)
	if u.field("file", row, usualFile, &f.file, false) || clicked {
		path := settings.ExpandHome(cmp.Or(strings.TrimSpace(f.file), usualFile))
		if filepath.Ext(path) == "" {
			path += filepath.Ext(usualFile)
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		b.Save(path)
	}
}

func (u *UI) openSchematic(path string) {
	u.toolForm.folder = filepath.Dir(path)
	u.Builder.Open(path)
	u.Show(Playing)
}
