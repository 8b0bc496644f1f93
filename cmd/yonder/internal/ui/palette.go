package ui

import (
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/world"
)

func (u *UI) drawPalette(whole box) {
	const columns, cell = 13, 52
	header, body := u.dialog(whole, columns*cell+2*margin+16, 600, "Blocks")
	if u.fresh {
		u.search = ""
	}
	if u.button(header.CutRight(90), plain, "Done") {
		u.Show(Playing)
	}
	header.CutRight(gap)
	u.field("search", header.CutRight(260), "Search every block", &u.search, false)
	u.drawHotbar(body.CutBottom(slotSize+8).Middle(hotbarWidth, slotSize+8), true)
	captionRow := body.CutBottom(38)

	blocks := matchingBlocks(u.search)
	caption, colour := "Choose a slot below, then a block for it", mist
	if len(blocks) == 0 {
		caption = "No block has that in its name"
	}
	u.g.Scroll("blocks", body, float64((len(blocks)+columns-1)/columns*cell), func(grid box) {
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

// matchingBlocks returns the palette, or every block whose name holds search.
func matchingBlocks(search string) []world.Block {
	search = strings.Join(strings.Fields(strings.ToLower(search)), "_")
	if search == "" {
		return world.Palette()
	}
	var found []world.Block
	for block := range world.Block(world.BlockCount()) {
		if strings.Contains(block.Name(), search) && block.Info().Shape != world.ShapeNone {
			if usual, _ := world.BlockByName(block.Name()); usual == block {
				found = append(found, block)
			}
		}
	}
	return found
}
