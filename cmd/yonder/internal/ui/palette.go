package ui

import (
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/world"
)

// palette is the state of the block palette.
type palette struct {
	search   string
	category int
	// focus asks for the search field to take the keyboard. It selects what the field holds.
	focus bool
	// pressed is set once a key has gone down here, as the text of the key that opened the palette follows it in.
	pressed bool

	listed struct {
		search string
		blocks []world.Block
	}
}

func (p *palette) reset() { *p = palette{category: p.category, focus: true} }

func (p *palette) blocks() []world.Block {
	if strings.TrimSpace(p.search) == "" {
		return categoryBlocks()[p.category]
	}
	if p.listed.search != p.search {
		p.listed.search, p.listed.blocks = p.search, matchingBlocks(p.search)
	}
	return p.listed.blocks
}

// handlePalette reports whether it used an event up. Digits choose a slot, as no block has one in its name, and other text goes to the search.
func (u *UI) handlePalette(e input.Event) bool {
	switch p := &u.palette; {
	case e.Kind == input.Press && u.Player.ChooseSlot(e.Key):
		p.pressed = false
		return true
	case e.Kind == input.Press && e.Key < input.MouseLeft && e.Key.Types():
		p.pressed = true
		u.focusSearch()
	case e.Kind == input.Type:
		return !p.pressed
	}
	return false
}

// focusSearch gives the search the keyboard now, so that no letter is lost however slowly frames are drawn.
func (u *UI) focusSearch() {
	const framesToTakeFocus = 3
	u.palette.focus = u.palette.focus || !u.typing
	for frame := 0; frame < framesToTakeFocus && !u.typing; frame++ {
		u.catchUp()
	}
}

func (u *UI) drawPalette(whole box) {
	const columns, cell = 13, 52
	p := &u.palette
	header, body := u.dialog(whole, columns*cell+2*margin+16, 646, "Blocks")
	if u.button(header.CutRight(90), plain, "Done") {
		u.Show(Playing)
	}
	header.CutRight(gap)
	entered := u.field("search", header.CutRight(260), "Search every block", &p.search, p.focus)
	p.focus = false
	u.drawCategories(body.CutTop(36))
	body.CutTop(gap)
	u.drawHotbar(body.CutBottom(slotSize+8).Middle(hotbarWidth, slotSize+8), true)
	captionRow := body.CutBottom(38)

	blocks := p.blocks()
	caption, colour := "Choose a slot below, then a block for it", mist
	switch {
	case len(blocks) == 0:
		caption = "No block has that in its name"
	case p.search == "":
	case entered:
		u.Player.Hotbar[u.Player.Slot] = blocks[0]
		u.Show(Playing)
	default:
		caption = "Enter takes " + blockTitle(blocks[0])
	}
	// Each list has a scroll position of its own.
	u.g.Scroll(categories[p.category].title+p.search, body, float64((len(blocks)+columns-1)/columns*cell), func(grid box) {
		for i, block := range blocks {
			b := box{X: grid.X + float64(i%columns*cell), Y: grid.Y + float64(i/columns*cell), W: cell, H: cell}
			if b.Y+b.H < body.Y || b.Y > body.Y+body.H {
				continue
			}
			if u.paletteCell(b, block) {
				caption, colour = blockTitle(block), paper
			}
		}
	})
	u.label(captionRow, imgui.Body, colour, centre, caption)
}

func (u *UI) drawCategories(b box) {
	var titles [len(categories)]string
	for i, c := range categories {
		titles[i] = c.title
	}
	chosen := u.palette.category
	if u.palette.search != "" {
		chosen = -1
	}
	if clicked := u.segments("category", b, chosen, titles[:]...); clicked >= 0 {
		u.palette.category, u.palette.search = clicked, ""
	}
}

func (u *UI) paletteCell(b box, block world.Block) (hovered bool) {
	item := u.g.Item(block.State(), b)
	if item.Clicked {
		u.Player.Hotbar[u.Player.Slot] = block
	}
	face := paper.Faded(0.05)
	if item.Hovered {
		face = paper.Faded(0.18)
	}
	u.g.Fill(b.Inset(2, 2), face, corner-1)
	if block == u.Player.Held() {
		u.g.Stroke(b.Inset(2, 2), amber, corner-1, 2)
	}
	u.blockIcon(b.Inset(7, 7), block)
	return item.Hovered
}
